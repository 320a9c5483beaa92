#!/usr/bin/env python3
"""Runs a lit suite and a folder of GoogleTest programs, and adds them up.

A test that did not run, for whatever reason, has failed. Only one that is for
another processor is left out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# A test's name, and whether it passed.
Result = tuple[str, bool]

# The features of lit that say what the tests' programs run on.
PROCESSORS = {"x86_64", "aarch64", "emulated"}


def read_lit_report(report: Any) -> Iterator[Result]:
    for test in report["tests"]:
        lacking = test.get("output", "").partition("unavailable features: ")[2]
        if test["code"] != "UNSUPPORTED" or not set(lacking.split(", ")) <= PROCESSORS:
            yield test["name"], test["code"] == "PASS"


def read_gtest_report(report: Any) -> Iterator[Result]:
    for suite in report["testsuites"]:
        for test in suite["testsuite"]:
            passed = test["result"] == "COMPLETED" and "failures" not in test
            yield f"{suite['name']}.{test['name']}", passed


def run_suite(
    command: list[str], report_flag: str, read: Callable[[Any], Iterator[Result]]
) -> list[Result]:
    """Runs a command that writes a JSON report to the path after report_flag."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        try:
            run = subprocess.run([*command, f"{report_flag}{report}"], cwd=folder)
            results = list(read(json.loads(report.read_text())))
        except (OSError, ValueError) as error:
            return [(f"{command[0]} left no report: {error}", False)]
    if not results:
        return [(f"{command[0]} has no tests", False)]
    if run.returncode != 0 and all(passed for _, passed in results):
        results.append((f"{command[0]} exited with {run.returncode}", False))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lit", required=True, help="the lit program")
    parser.add_argument("suite", type=Path, help="a configured lit suite")
    parser.add_argument("programs", type=Path, help="a folder of test programs")
    args = parser.parse_args()

    lit = [args.lit, "-sv", "--no-progress-bar", str(args.suite.resolve())]
    results = run_suite(lit, "--output=", read_lit_report)
    programs = sorted(args.programs.resolve().glob("*"))
    if not programs:
        results.append((f"{args.programs} has no test programs", False))
    for program in programs:
        gtest = [str(program), "--gtest_brief=1"]
        results += run_suite(gtest, "--gtest_output=json:", read_gtest_report)

    failures = [name for name, passed in results if not passed]
    for name in failures:
        print(f"FAILED: {name}")
    print(f"{len(results) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
