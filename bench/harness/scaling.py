"""Measures profdata-heap on many files and on many contexts."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

from . import BenchError
from .builder import Builder
from .measure import Clock, Sample, time_command
from .program import PROGRAMS, Program
from .tables import Cost, Verdict, document, peak, round_ratios, seconds
from .variants import MEMPROF, PROFILED

FILES = 1000
PEER = "llvm-profdata-22"
# The least speed-up, and the most growth.
MERGE_SPEEDUP = 3
MERGE_MEMORY_TO_TENTH = 1.25
SHOW_TO_TENTH = 12


def collect(executable: Path, exponent: int, runs: int, folder: Path) -> list[str]:
    """Returns the raw files of runs with 10^exponent contexts each."""
    folder.mkdir()
    options = {"HEAPPROF_OPTIONS": "quiet=1:max_contexts=2000000"}
    for _ in range(runs):
        command = [str(executable), str(exponent)]
        subprocess.run(command, cwd=folder, env={**os.environ, **options}, check=True)
    files = sorted(map(str, folder.iterdir()))
    check_count(f"raw files of {executable}", len(files), runs)
    return files


def check_count(what: str, found: int, expected: int) -> None:
    if found != expected:
        raise BenchError(f"{what}: {found}, not {expected}")


class Scaling:
    def __init__(self, builder: Builder, rounds: int, clock: Clock) -> None:
        program = Program([PROGRAMS / "contexts.c"], [])
        self.ours = builder.add("contexts", program, PROFILED)
        self.theirs = builder.add("contexts", program, MEMPROF)
        builder.run()
        self.tool = str(builder.prefix / "bin/profdata-heap")
        self.rounds = rounds
        self.clock = clock

    def compare(self, commands: Mapping[str, Sequence[str]]) -> dict[str, list[Sample]]:
        runs: dict[str, list[Sample]] = {name: [] for name in commands}
        for _ in range(self.rounds):
            for name, command in commands.items():
                runs[name].append(time_command(command, self.clock))
        return runs

    def check_merged(self, ours: str, theirs: str) -> int:
        """Both must have every context. Returns how many runs `theirs` holds.

        llvm-profdata reads and symbolizes every raw file, but may keep only the
        first that each of its threads read.
        """
        csv = subprocess.check_output([self.tool, "show", "--format=csv", ours])
        check_count("contexts of profdata-heap", len(csv.splitlines()) - 1, 10_000)
        listing = subprocess.check_output([PEER, "show", "--memory", theirs], text=True)
        total = re.search(r"Total contexts: (\d+)", listing)
        check_count(f"contexts of {PEER}", int(total[1]) if total else 0, 10_000)
        return sum(map(int, re.findall(r"AllocCount: +(\d+)", listing))) // 10_000

    def merge(self, folder: Path) -> Iterator[Verdict]:
        ours = collect(self.ours, 4, FILES, folder / "ours")
        theirs = collect(self.theirs, 4, FILES, folder / "theirs")
        our_sum, their_sum = str(folder / "all.heapdata"), str(folder / "all.profdata")
        merge = [self.tool, "merge", "-o"]
        binary = f"--profiled-binary={self.theirs}"
        runs = self.compare(
            {
                "ours": [*merge, our_sum, *ours],
                "tenth": [*merge, str(folder / "some.heapdata"), *ours[: FILES // 10]],
                "theirs": [PEER, "merge", "-o", their_sum, binary, *theirs],
            }
        )
        kept = self.check_merged(our_sum, their_sum)
        speedup = median(round_ratios(runs, seconds, "theirs", "ours"))
        yield speedup >= MERGE_SPEEDUP, (
            f"merging {FILES} files of 10,000 contexts in"
            f" {median(map(seconds, runs['ours'])):.1f} s, against llvm-profdata's"
            f" {median(map(seconds, runs['theirs'])):.1f} s on as many of MemProf's,"
            f" of which its output holds {kept}:"
            f" {speedup:.1f} times as fast >= {MERGE_SPEEDUP}"
        )
        growth = median(round_ratios(runs, peak, "ours", "tenth"))
        yield growth <= MERGE_MEMORY_TO_TENTH, (
            f"its {median(map(peak, runs['ours'])):.0f} MiB against a tenth of the"
            f" files: {growth:.2f}x <= {MERGE_MEMORY_TO_TENTH}x"
        )

    def show(self, folder: Path) -> Iterator[Verdict]:
        commands = {}
        for name, exponent in (("million", 6), ("tenth", 5)):
            merged = str(folder / f"{name}.heapdata")
            raw = collect(self.ours, exponent, 1, folder / name)
            subprocess.run([self.tool, "merge", "-o", merged, *raw], check=True)
            commands[name] = [self.tool, "show", merged]
        runs = self.compare(commands)
        costs: dict[str, Cost] = {"s": seconds, "MiB": peak}
        for unit, cost in costs.items():
            growth = median(round_ratios(runs, cost, "million", "tenth"))
            yield growth <= SHOW_TO_TENTH, (
                f"showing a million contexts, {median(map(cost, runs['million'])):.1f}"
                f" {unit}, against 100,000: {growth:.1f}x <= {SHOW_TO_TENTH}x"
            )

    def report(self) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            return document([], [*self.merge(Path(scratch)), *self.show(Path(scratch))])
