"""Reports what profiling costs, and judges the targets for that."""

from collections.abc import Iterator

from .measure import Samples
from .tables import MEAN, Ratios, Verdict, document, peak, ratio_table, ratios, seconds
from .workloads import DEFAULT_WORKLOADS

# The most time that the profiled build may take, as a ratio.
TIME_TARGETS = {MEAN: 1.8, "numeric": 1.2}


def verdicts(times: Ratios) -> Iterator[Verdict]:
    """Whether each target that these runs can decide was met."""
    ours = times.get("heapprof", {})
    for column, limit in TIME_TARGETS.items():
        if column == MEAN and set(ours) != {*DEFAULT_WORKLOADS, MEAN}:
            continue
        if column in ours:
            yield ours[column] <= limit, f"{column}: {ours[column]:.2f}x <= {limit}x"
    for workload, theirs in times.get("memprof", {}).items():
        if workload in ours and workload in DEFAULT_WORKLOADS:
            claim = f"{workload}: {ours[workload]:.2f}x < MemProf's {theirs:.2f}x"
            yield ours[workload] < theirs, claim


def report(samples: Samples) -> str:
    tables = [
        ratio_table("Time", samples, seconds, "s"),
        ratio_table("Peak memory", samples, peak, "MiB"),
    ]
    return document(tables, verdicts(ratios(samples, seconds)))
