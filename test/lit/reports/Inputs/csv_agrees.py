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
    for key in row.keys() - {"stack", "estimated"}:
        text = "" if expected[key] is None else str(expected[key])
        assert row[key].lower() == text.lower(), (key, row[key], text)
