"""Checks that a CSV report has the figures of a JSON one."""

import csv
import json
import sys

with open(sys.argv[1], newline="") as table, open(sys.argv[2]) as report:
    rows, contexts = list(csv.DictReader(table)), json.load(report)["contexts"]
assert len(rows) == len(contexts) > 0
for row, context in zip(rows, contexts):
    site = context["stack"][context["site_index"]]
    expected = {**context, **site, "bytes": context["size"]["total"]}
    for key in ("size", "accesses", "lifetime_ns"):
        expected |= {f"{key}_{part}": value for part, value in context[key].items()}
    expected["accesses"] = expected["accesses_total"]
    detail = context["detail"] or {}
    for part in ("read", "written", "touched", "only_written"):
        expected[f"bytes_{part}"] = detail.get(f"bytes_{part}")
    expected["detail_complete"] = detail.get("coverage", {}).get("complete")
    expected["type"] = (detail.get("type") or {}).get("name")
    margins = {key for key in row if key.endswith("_margin")}
    errors = context.get("standard_errors", {})
    assert len(margins) == len(errors)
    for cost, error in errors.items():
        column = {"peak": "bytes_at_peak", "leaked": "leaked_bytes"}.get(cost, cost)
        assert -0.01 < int(row[f"{column}_margin"]) - 1.96 * error < 1.01, column
    for key in row.keys() - margins - {"stack", "estimated"}:
        text = "" if expected[key] is None else str(expected[key])
        assert row[key].lower() == text.lower(), (key, row[key], text)
