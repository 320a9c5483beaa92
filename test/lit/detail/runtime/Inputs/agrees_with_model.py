"""Runs a command, and checks its profile against the figures that it prints."""

import json
import subprocess
import sys
from pathlib import Path

TOTALS = (
    "bytes_read",
    "bytes_written",
    "bytes_touched",
    "bytes_only_written",
    "pool_accesses",
    "pool_bytes",
)
OFFSETS = 1024
NAMES = [
    "accesses",
    *TOTALS,
    *(f"{use} of {at}" for at in range(OFFSETS) for use in ("reads", "writes")),
]


def figures(context):
    detail = context["detail"]
    uses = [0] * (2 * OFFSETS)
    for row in detail["offsets"]:
        for at in range(row["offset"], min(row["offset"] + row["size"], OFFSETS)):
            uses[2 * at], uses[2 * at + 1] = row["reads"], row["writes"]
    return [context["accesses"]["total"], *(detail[key] for key in TOTALS), *uses]


def main():
    printed = subprocess.check_output(sys.argv[1:], text=True).splitlines()
    (raw,) = Path().glob("*.heapraw")
    subprocess.run(["profdata-heap", "merge", "-o", "merged", raw], check=True)
    raw.unlink()
    report = subprocess.check_output(
        ["profdata-heap", "show", "--format=json", "merged"]
    )
    contexts = json.loads(report)["contexts"]

    errors = [] if printed else ["the program printed nothing"]
    for kind, size, *expected in map(str.split, printed):
        copies = [
            figures(c)
            for c in contexts
            if c["stack"][0]["function"] in ("renew", "togglePiece")
            and (c["pool"], c["size"]["max"]) == (kind == "pool", int(size))
        ]
        counted = map(sum, zip(*copies, strict=True))
        errors += [
            f"{kind} objects of {size} B: counted {got} {name}, not {wanted}"
            for name, got, wanted in zip(NAMES, counted, expected, strict=True)
            if got != int(wanted)
        ][:5]
    sys.exit("\n".join(errors) or 0)


if __name__ == "__main__":
    main()
