"""Checks a report on stdin against a schema, and then against each expression."""

import json
import sys

import jsonschema

with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
schema["additionalProperties"] = False
schema["$defs"]["figure"]["additionalProperties"] = False
report = json.load(sys.stdin)
jsonschema.validate(report, schema)


def mib(figure, side):
    return report[f"{figure}_resident_bytes"][side] / 2**20


def is_app():
    """Whether the memory is that of app.c, with room for the C library."""
    sizes = {"peak": {"on": 48, "off": 64}, "final": {"on": 32, "off": 16}}
    return all(
        -2 < mib(figure, side) - size < 8
        for figure, sides in sizes.items()
        for side, size in sides.items()
    )


# Whether the runs are short depends on the machine.
kinds = {caveat["kind"] for caveat in report["caveats"]} - {"short_runs"}
names = {**report, "kinds": kinds, "mib": mib, "is_app": is_app}
for expression in sys.argv[2:]:
    if not eval(expression, names):
        sys.exit(f"not true: {expression}\n{json.dumps(report, indent=2)}")
