"""Compares the totals of one C program under heapprof, DHAT and heaptrack."""

import json
import sys
from pathlib import Path
from typing import NamedTuple


class Totals(NamedTuple):
    allocations: int
    bytes: int
    peak_bytes: int
    leaked_bytes: int


def of_heapprof(text: str) -> Totals:
    totals = json.loads(text)["totals"]
    return Totals(*(totals[key] for key in Totals._fields))


def of_dhat(text: str) -> Totals:
    points = json.loads(text)["pps"]
    return Totals(*(sum(p[key] for p in points) for key in ("tbk", "tb", "gb", "eb")))


def of_heaptrack(text: str) -> Totals:
    """Replays the events, but for the pool of the libstdc++ that heaptrack loads."""
    sizes: list[int] = []
    changes: list[tuple[int, int]] = []
    for kind, *fields in filter(None, map(str.split, text.splitlines())):
        if kind == "a":
            sizes.append(int(fields[0], 16))
        elif kind in ("+", "-"):
            changes.append((1 if kind == "+" else -1, int(fields[0], 16)))

    pool = changes[0][1]
    assert sizes[pool] > 70_000 and changes.count((1, pool)) == 1
    allocations = total = peak = live = 0
    for sign, index in changes:
        if index != pool:
            allocations += sign > 0
            total += sizes[index] * (sign > 0)
            live += sizes[index] * sign
            peak = max(peak, live)
    return Totals(allocations, total, peak, live)


texts = [Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]]
ours, dhat, heaptrack = of_heapprof(texts[0]), of_dhat(texts[1]), of_heaptrack(texts[2])
assert ours.allocations > 1000, ours
assert ours == dhat == heaptrack, (ours, dhat, heaptrack)
