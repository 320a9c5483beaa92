"""Checks that a profiler's cost follows the job, at two sizes ten times apart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

from .builder import Builder
from .measure import CLOCKS, Sample, Subject, measure
from .program import PROGRAMS, Program
from .tables import Verdict, document, markdown, round_ratios, seconds
from .variants import BASELINE, VARIANTS

# What ten times the work may take, with a margin for caches and noise.
LINEAR = 15


@dataclass(frozen=True)
class Case:
    """One of bench/programs/growth.c, with the most that it may take."""

    name: str
    # With a place for the size.
    title: str
    size: int
    most_seconds: float | None = None
    most_to_plain: float | None = None
    variant: str = "heapprof"
    clock: str = "wall"
    options: str = ""


CASES = [
    Case("realloc", "Growing to {:,} KiB by small reallocs", 65536, 1),
    Case("realloc", "Growing to {:,} KiB in detail mode", 65536, 3, variant="detail"),
    Case("scratch", "200,000 barely used blocks of {:,} KiB", 1024, 1),
    Case("scratch-after-threads", "The same, after threads: {:,} KiB", 1024, 1),
    Case("sparse", "One byte of {:,} MiB in detail mode", 16384, 0.1, variant="detail"),
    Case(
        "pause",
        "The longest pause, with dumps of {:,} objects",
        20_000_000,
        0.05,
        options="dump_interval_ms=500",
    ),
    Case("spawn", "fork and exec with {:,} objects", 20_000_000, most_to_plain=2),
    Case("stacks", "CPU time of {:,} threads on 20,000 stacks", 64, 3, clock="cpu"),
    Case("stacks", "CPU time of {:,} threads on 20,000 stacks", 500, clock="cpu"),
    Case("idle-threads", "CPU time of an exit with {:,} threads", 500, 3, clock="cpu"),
]


def cost(sample: Sample) -> float:
    return seconds(sample) if sample.own_seconds is None else sample.own_seconds


class Growth:
    def __init__(self, builder: Builder, rounds: int) -> None:
        self.program = Program([PROGRAMS / "growth.c"], [], flags=["-pthread"])
        self.executables = {
            name: builder.add("growth", self.program, VARIANTS[name].build)
            for name in (BASELINE, *(case.variant for case in CASES))
        }
        builder.run()
        self.rounds = rounds

    def run(self, case: Case, size: int) -> tuple[float, float]:
        """Returns the median cost, and the median ratio to the plain build's."""
        program = replace(self.program, arguments=lambda _: [case.name, str(size)])
        environment = {"HEAPPROF_OPTIONS": case.options}
        subjects = {
            name: Subject(
                replace(VARIANTS[name], environment=environment), self.executables[name]
            )
            for name in (BASELINE, case.variant)
        }
        runs = measure(program, subjects, self.rounds, 1, CLOCKS[case.clock])
        ratios = round_ratios(runs, cost, case.variant, BASELINE)
        return median(map(cost, runs[case.variant])), median(ratios)

    def judge(self, case: Case, rows: list[list[str]]) -> Iterator[Verdict]:
        tenth, _ = self.run(case, case.size // 10)
        whole, to_plain = self.run(case, case.size)
        title = case.title.format(case.size)
        rows.append([title, f"{whole:.3f} s", f"{to_plain:.1f}x", f"{tenth:.3f} s"])
        growth = whole / tenth
        yield growth <= LINEAR, f"{title}: {growth:.1f}x a tenth's time <= {LINEAR}x"
        if limit := case.most_seconds:
            yield whole <= limit, f"{title}: {whole:.3f} s <= {limit} s"
        if limit := case.most_to_plain:
            yield to_plain <= limit, f"{title}: {to_plain:.2f}x plain <= {limit}x"

    def report(self) -> str:
        rows = [["Case", "Time", "Against plain", "At a tenth of the size"]]
        verdicts = [verdict for case in CASES for verdict in self.judge(case, rows)]
        return document([markdown(rows)], verdicts)
