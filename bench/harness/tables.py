"""Turns samples into ratios, and ratios into Markdown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import geometric_mean, median

from .measure import Sample, Samples
from .variants import BASELINE

# By variant, then by workload.
Ratios = dict[str, dict[str, float]]
Cost = Callable[[Sample], float]
# Whether a target was met, and the figures that say so.
Verdict = tuple[bool, str]

MEAN = "geometric mean"


def seconds(sample: Sample) -> float:
    return sample.seconds


def peak(sample: Sample) -> float:
    return sample.peak_kib / 1024


def steady(sample: Sample) -> float:
    assert sample.steady_kib is not None
    return sample.steady_kib / 1024


def round_ratios(
    runs: Mapping[str, Sequence[Sample]], cost: Cost, variant: str, base: str
) -> list[float]:
    """The ratio of one variant to another in each round."""
    return [cost(run) / cost(other) for run, other in zip(runs[variant], runs[base])]


def ratios(samples: Samples, cost: Cost, base: str = BASELINE) -> Ratios:
    """Medians of the ratios to `base`'s run in the same round."""
    result: Ratios = {}
    for workload, runs in samples.items():
        for variant in runs:
            if variant != base:
                ratio = median(round_ratios(runs, cost, variant, base))
                result.setdefault(variant, {})[workload] = ratio
    for row in result.values():
        row[MEAN] = geometric_mean(row.values())
    return result


def markdown(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = []
    for label, *figures in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        cells = [label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def ratio_table(
    title: str, samples: Samples, cost: Cost, unit: str, base: str = BASELINE
) -> str:
    baseline = [median(map(cost, runs[base])) for runs in samples.values()]
    rows = [
        [title, *samples, MEAN],
        [base, *(f"{value:.2f} {unit}" for value in baseline), ""],
    ]
    for variant, row in ratios(samples, cost, base).items():
        rows.append([variant, *(f"{ratio:.2f}x" for ratio in row.values())])
    return markdown(rows)


def document(tables: Iterable[str], verdicts: Iterable[Verdict]) -> str:
    lines = [f"Target {'met' if met else 'MISSED'}, {claim}" for met, claim in verdicts]
    return "\n\n".join([*tables, "\n".join(lines)]).rstrip()
