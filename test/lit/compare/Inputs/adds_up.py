"""Checks that the contexts of a JSON diff on stdin add up to its totals."""

import json
import sys

report = json.load(sys.stdin)
for cost in ("allocations", "bytes", "accesses", "peak", "leaked", "temporary"):
    total = report["totals"][cost]
    assert total["delta"] == total["new"] - total["base"], cost
    for key, value in total.items():
        parts = [context[cost][key] for context in report["contexts"]]
        assert sum(parts) == value, (cost, key)
for context in report["contexts"]:
    print(context["status"], context["site"]["function"], context["bytes"]["delta"])
