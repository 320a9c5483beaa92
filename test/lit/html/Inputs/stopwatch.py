"""usage: stopwatch.py chromium|firefox PAGE...

Times how long pages take to open and to respond. No test runs this.
"""

import importlib
import os
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

ROUNDS = 3


def cpu_seconds(pid: int | str = "self") -> float:
    """Of a process and of all below it. It is steadier on a busy machine."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        paths = Path(f"/proc/{pid}").glob("task/*/children")
        lists = [path.read_text() for path in paths]
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(cpu_seconds, " ".join(lists).split()))


with importlib.import_module(sys.argv[1]).browse() as page:
    for path in sys.argv[2:]:
        actions = {
            "open": lambda: page.open(path),
            "search": lambda: page.search("step1"),
            "clear": lambda: page.search(""),
            "sort": lambda: page.click("#contexts th:nth-child(2) button"),
            "zoom": lambda: page.click("#flame", 0.01, 0.3),
            "group": lambda: page.choose("#group-by", "line"),
        }
        times = defaultdict(list)
        for _ in range(ROUNDS):
            for name, act in actions.items():
                wall, cpu = time.monotonic(), cpu_seconds()
                act()
                times[name].append((time.monotonic() - wall, cpu_seconds() - cpu))
        for name, pairs in times.items():
            wall, cpu = map(statistics.median, zip(*pairs))
            print(f"{path}: {name:6} {wall:5.2f} s, {cpu:5.2f} s of CPU")
