"""Reports what profiling costs, and judges the targets for that."""

from collections.abc import Iterator, Mapping

from .measure import Samples
from .tables import (
    MEAN,
    Ratios,
    Verdict,
    among,
    document,
    peak,
    ratio_table,
    ratios,
    seconds,
)
from .workloads import MANY_STACKS, TYPICAL

# The most that a variant may take, as a ratio.
TIME_TARGETS: dict[str, dict[str, float]] = {
    "heapprof": {
        **dict.fromkeys(TYPICAL, 1.8),
        "numeric": 1.05,
        "recursive": 5,
        MEAN: 1.35,
    },
    "sampled": {**dict.fromkeys(TYPICAL, 1.2), "redis": 1.1, MEAN: 1.1},
    "record": {"recursive": 5, MEAN: 1.3},
    "record-sampled": {MEAN: 1.05},
    "detail": {MEAN: 3},
}
MEMORY_TARGETS: dict[str, dict[str, float]] = {
    "heapprof": {"lua": 1.6, "sqlite": 1.6, "json": 1.6, "recursive": 2, "cppcheck": 3},
    "sampled": {"lua": 1.15, "sqlite": 1.15, "json": 1.15},
    "record": {"recursive": 2},
}
SPEEDUP_OVER_DHAT = 8


def limit_verdicts(
    what: str, measured: Ratios, targets: Mapping[str, Mapping[str, float]]
) -> Iterator[Verdict]:
    """Whether each target that these runs can decide was met."""
    for variant, row in measured.items():
        for column, limit in targets.get(variant, {}).items():
            if column == MEAN and set(row) != {*TYPICAL, MEAN}:
                continue
            if column in row:
                claim = f"{variant}'s {what}, {column}: {row[column]:.2f}x <= {limit}x"
                yield row[column] <= limit, claim


def verdicts(samples: Samples) -> Iterator[Verdict]:
    times = ratios(samples, seconds)
    yield from limit_verdicts("time", times, TIME_TARGETS)
    yield from limit_verdicts("memory", ratios(samples, peak), MEMORY_TARGETS)
    ours = times.get("heapprof", {})
    for workload, theirs in times.get("memprof", {}).items():
        if workload in ours and workload in TYPICAL:
            claim = f"{workload}: {ours[workload]:.2f}x < MemProf's {theirs:.2f}x"
            yield ours[workload] < theirs, claim
    if "detail" in times:
        for workload, theirs in times.get("dhat", {}).items():
            speedup = theirs / times["detail"][workload]
            claim = f"{workload}: {speedup:.1f} times as fast as DHAT"
            yield speedup >= SPEEDUP_OVER_DHAT, f"{claim} >= {SPEEDUP_OVER_DHAT}"


def report(samples: Samples) -> str:
    tables: list[str] = []
    judged: list[Verdict] = []
    for kind, names in (
        ("", samples.keys() - MANY_STACKS),
        (", many stacks", set(MANY_STACKS)),
    ):
        if part := among(samples, names):
            tables.append(ratio_table(f"Time{kind}", part, seconds, "s"))
            tables.append(ratio_table(f"Peak memory{kind}", part, peak, "MiB"))
            judged.extend(verdicts(part))
    return document(tables, judged)
