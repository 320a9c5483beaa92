"""Checks that a JSON report has all the values of another. It may have more."""

import argparse
import json
import sys


def differences(expected, actual, path, ignored):
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected.keys() - set(ignored):
            found = actual.get(key, "nothing")
            yield from differences(expected[key], found, f"{path}.{key}", ignored)
    elif isinstance(expected, list) and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual)):
            yield from differences(*pair, f"{path}[{index}]", ignored)
    elif expected != actual:
        yield f"{path}: expected {expected}, found {actual}"


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--ignore", action="append", default=[], help="a key to pass over")
parser.add_argument("reports", nargs=2, type=argparse.FileType())
args = parser.parse_args()
reports = map(json.load, args.reports)
sys.exit("\n".join(differences(*reports, "", args.ignore)) or 0)
