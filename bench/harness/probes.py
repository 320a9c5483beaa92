"""Measures single costs of profiling: a pair, start-up, threads and compiling."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from .builder import COMMON_FLAGS, Builder
from .measure import Clock, Sample, Subject, code_bytes, measure, time_command
from .program import PROGRAMS, Program
from .tables import Verdict, document, peak, round_ratios, seconds
from .variants import BASELINE, VARIANTS
from .workloads import sqlite

Runs = dict[str, list[Sample]]

PAIRS_PER_RUN = 5_000_000
# The most that each may cost.
PAIR_TO_MEMPROF = 0.25
EMPTY_ADDED_MIB = 2
TWO_THREADS_TO_ONE = 1.15
LOST_SHARE = {"heapprof": 0.01, "heapprof-atomic": 0.0}
CODE_TO_PLAIN = 1.5
COMPILE_TO_PLAIN = 1.3


def own(source: str, *arguments: str) -> Program:
    return Program([PROGRAMS / source], [], lambda _: list(arguments), ["-pthread"])


def added(runs: Runs, variant: str) -> list[float]:
    pairs = zip(runs[variant], runs[BASELINE])
    return [run.seconds - plain.seconds for run, plain in pairs]


class Probes:
    def __init__(self, builder: Builder, rounds: int, clock: Clock) -> None:
        self.builder = builder
        self.rounds = rounds
        self.clock = clock

    def build(self, program: Program, *variants: str) -> dict[str, Subject]:
        name = program.sources[0].stem
        chosen = {each: VARIANTS[each] for each in (BASELINE, *variants)}
        subjects = {
            each: Subject(variant, self.builder.add(name, program, variant.build))
            for each, variant in chosen.items()
        }
        self.builder.run()
        return subjects

    def run(self, program: Program, *variants: str, repeat: int = 1) -> Runs:
        subjects = self.build(program, *variants)
        return measure(program, subjects, self.rounds * repeat, 1, self.clock)

    def pairs(self) -> Iterator[Verdict]:
        for kind in ("malloc", "string"):
            runs = self.run(own("pairs.cpp", "1", kind), "heapprof", "memprof")
            ours, theirs = added(runs, "heapprof"), added(runs, "memprof")
            ratio = median(a / b for a, b in zip(ours, theirs))
            ns = [median(each) / PAIRS_PER_RUN * 1e9 for each in (ours, theirs)]
            yield ratio <= PAIR_TO_MEMPROF, (
                f"time added to a pair by {kind}: {ns[0]:.0f} ns against MemProf's"
                f" {ns[1]:.0f}, {ratio:.2f}x <= {PAIR_TO_MEMPROF}x"
            )

    def empty(self) -> Iterator[Verdict]:
        runs = self.run(own("empty.c"), "heapprof", "memprof", repeat=10)
        ratio = median(round_ratios(runs, seconds, "heapprof", "memprof"))
        yield ratio <= 1, f"an empty program against MemProf: {ratio:.2f}x <= 1x"
        mib = {name: median(map(peak, each)) for name, each in runs.items()}
        ours, theirs = (mib[name] - mib[BASELINE] for name in ("heapprof", "memprof"))
        yield ours <= EMPTY_ADDED_MIB, (
            f"memory added to it: {ours:.2f} MiB <= {EMPTY_ADDED_MIB}"
            f" (MemProf: {theirs:.1f})"
        )

    def lost_share(self, subject: Subject) -> float:
        """Of the accesses to the shared table, which the program knows."""
        tool = self.builder.prefix / "bin/profdata-heap"
        with tempfile.TemporaryDirectory() as scratch:
            output = subprocess.check_output([subject.executable], cwd=scratch)
            show = ["show", "--format=json", "--group-by=site", "--sort=accesses"]
            report = json.loads(subprocess.check_output([tool, *show, scratch]))
        made = int(re.findall(rb"accessed (\d+) times", output)[0])
        return 1 - int(report["groups"][0]["accesses"]["total"]) / made

    def threads(self) -> Iterator[Verdict]:
        program = own("shared.cpp")
        subjects = self.build(program, *LOST_SHARE)
        timed = {name: subjects[name] for name in (BASELINE, "heapprof")}
        overheads: dict[str, list[float]] = {"1": [], "2": []}
        for _ in range(self.rounds):
            for count, ratios in overheads.items():
                threaded = replace(program, arguments=lambda _: ["1", count])
                runs = measure(threaded, timed, 1, 1, self.clock)
                ratios += round_ratios(runs, seconds, "heapprof", BASELINE)
        one, two = overheads.values()
        ratio = median(b / a for a, b in zip(one, two))
        yield ratio <= TWO_THREADS_TO_ONE, (
            f"two threads on one table ({median(two):.2f}x) against one"
            f" ({median(one):.2f}x): {ratio:.2f}x <= {TWO_THREADS_TO_ONE}x"
        )
        for name, limit in LOST_SHARE.items():
            lost = self.lost_share(subjects[name])
            claim = f"their counts lost by {name}: {lost:.4%} <= {limit:.0%}"
            yield 0 <= lost <= limit, claim

    def compiling(self) -> Iterator[Verdict]:
        program = sqlite(self.builder.folder)
        runs: Runs = {BASELINE: [], "heapprof": []}
        with tempfile.TemporaryDirectory() as scratch:
            for _ in range(min(self.rounds, 3)):
                for name, samples in runs.items():
                    build = VARIANTS[name].build
                    command = [
                        self.builder.compiler(program, build),
                        *(*COMMON_FLAGS, *program.flags, *build.flags),
                        *("-c", str(program.sources[0]), "-o", f"{scratch}/{name}.o"),
                    ]
                    samples.append(time_command(command, self.clock))
            plain, ours = (code_bytes(Path(scratch, f"{name}.o")) for name in runs)
        size = ours / plain
        yield size <= CODE_TO_PLAIN, f"SQLite's code: {size:.2f}x <= {CODE_TO_PLAIN}x"
        time = median(round_ratios(runs, seconds, "heapprof", BASELINE))
        claim = f"its compile time: {time:.2f}x <= {COMPILE_TO_PLAIN}x"
        yield time <= COMPILE_TO_PLAIN, claim

    def report(self) -> str:
        parts = [self.pairs(), self.empty(), self.threads(), self.compiling()]
        return document([], (verdict for part in parts for verdict in part))
