"""Compares our export with DHAT's own file, for the blocks of each function."""

import json
import re
import sys
from pathlib import Path
from typing import Any


def expand(runs: list[int]) -> list[int]:
    counts: list[int] = []
    values = iter(runs)
    for value in values:
        counts += [next(values)] * -value if value < 0 else [value]
    return counts


def by_function(path: str) -> dict[str, dict[str, Any]]:
    data = json.loads(Path(path).read_text(encoding="utf-8"))
    points = {}
    for point in data["pps"]:
        stack = " ".join(data["ftbl"][frame] for frame in point["fs"])
        if name := re.search(r"\bnew[A-Z]\w*", stack):
            assert name[0] not in points, name[0]
            points[name[0]] = {key: point[key] for key in ("tb", "tbk", "rb", "wb")}
            points[name[0]]["acc"] = expand(point.get("acc", []))
    return points


ours, theirs = by_function(sys.argv[1]), by_function(sys.argv[2])
assert ours.keys() == theirs.keys(), (ours.keys(), theirs.keys())
for function, point in sorted(ours.items()):
    assert point == theirs[function], (function, point, theirs[function])
    print(function, point["rb"], point["wb"], len(point["acc"]))
