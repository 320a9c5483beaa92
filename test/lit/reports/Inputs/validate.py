"""Checks JSON on stdin against a schema, which must name each of its keys."""

import json
import sys

import jsonschema


def keys(value):
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for element in value:
            yield from keys(element)


with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
report = json.load(sys.stdin)
jsonschema.validate(report, schema)
report.pop("thresholds", None)
sys.exit(", ".join(set(keys(report)) - set(keys(schema))) or 0)
