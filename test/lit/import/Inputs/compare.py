"""Checks a profile's totals against those that its own tool prints."""

import json
import re
import subprocess
import sys


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def number(pattern: str, text: str) -> int:
    match = re.search(pattern, text, re.MULTILINE)
    assert match, f"no {pattern} in {text}"
    return int(match[1])


def pprof_total(tool: str, path: str, key: str) -> int:
    option = {
        "leaked_objects": "--inuse_objects",
        "leaked_bytes": "--inuse_space",
        "allocations": "--alloc_objects",
        "bytes": "--alloc_space",
    }[key]
    # Totals need no names, and looking them up is slow.
    with open(path) as dump, open("unmapped", "w") as copy:
        copy.write(dump.read().partition("MAPPED_LIBRARIES:")[0])
    text = output(tool, "--text", "--show_bytes", option, "app", "unmapped")
    return number(r"^Total: (\d+)", text)


def heaptrack_total(path: str, key: str) -> int:
    """Its summary rounds, so this adds up its flame graph or histogram."""
    command = ["heaptrack_print", "--disable-builtin-suppressions", "-f", path]
    if key == "bytes":
        output(*command, "--print-histogram", "sizes")
        with open("sizes") as rows:
            return sum(int(size) * int(n) for size, n in map(str.split, rows))
    cost = {"leaked_bytes": "leaked", "peak_bytes": "peak"}.get(key, key)
    output(*command, "--flamegraph-cost-type", cost, "-F", "stacks")
    with open("stacks") as rows:
        return sum(int(row.split()[-1]) for row in rows)


def main(tool: str, path: str, *keys: str) -> None:
    ours = json.loads(output("profdata-heap", "show", "--format=json", path))["totals"]
    for key in keys:
        theirs = (
            heaptrack_total(path, key)
            if tool == "heaptrack_print"
            else pprof_total(tool, path, key)
        )
        assert ours[key] == theirs != 0, f"{key}: {ours[key]}, but {tool}: {theirs}"


if __name__ == "__main__":
    main(*sys.argv[1:])
