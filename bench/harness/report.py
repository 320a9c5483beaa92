"""Turns samples into Markdown tables of ratios, and judges the targets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import geometric_mean, median

from .measure import Sample
from .variants import BASELINE
from .workloads import DEFAULT_WORKLOADS

# By workload, then by variant, in the order of the rounds.
Samples = Mapping[str, Mapping[str, Sequence[Sample]]]
# By variant, then by workload.
Ratios = dict[str, dict[str, float]]
Cost = Callable[[Sample], float]

MEAN = "geometric mean"

# The most time that the profiled build may take, as a ratio.
TIME_TARGETS = {MEAN: 1.8, "numeric": 1.2}


def seconds(sample: Sample) -> float:
    return sample.seconds


def mebibytes(sample: Sample) -> float:
    return sample.peak_kib / 1024


def ratios(samples: Samples, cost: Cost) -> Ratios:
    """Medians of the ratios to the baseline's run in the same round."""
    result: Ratios = {}
    for workload, variants in samples.items():
        for variant, runs in variants.items():
            if variant != BASELINE:
                pairs = zip(runs, variants[BASELINE])
                ratio = median(cost(run) / cost(base) for run, base in pairs)
                result.setdefault(variant, {})[workload] = ratio
    for row in result.values():
        row[MEAN] = geometric_mean(row.values())
    return result


def table(title: str, samples: Samples, cost: Cost, unit: str) -> Iterator[str]:
    baseline = [median(map(cost, runs[BASELINE])) for runs in samples.values()]
    rows = [
        [title, *samples, MEAN],
        [BASELINE, *(f"{value:.2f} {unit}" for value in baseline), ""],
    ]
    for variant, row in ratios(samples, cost).items():
        rows.append([variant, *(f"{ratio:.2f}x" for ratio in row.values())])

    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    for label, *figures in rows:
        cells = [label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        yield f"| {' | '.join(cells)} |"


def verdicts(times: Ratios) -> Iterator[tuple[bool, str]]:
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
    sections = [
        table("Time", samples, seconds, "s"),
        table("Peak memory", samples, mebibytes, "MiB"),
        (
            f"Target {'met' if met else 'MISSED'}, {claim}"
            for met, claim in verdicts(ratios(samples, seconds))
        ),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections).rstrip()
