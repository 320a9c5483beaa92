"""Turns samples into ratios, and ratios into Markdown."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from statistics import geometric_mean, median

from .intervals import Interval, combined, of_median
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


def intervals(
    samples: Samples, cost: Cost, variant: str, base: str = BASELINE
) -> list[Interval | None]:
    """Those of a row of `ratios`."""
    row = [
        of_median(round_ratios(runs, cost, variant, base)) for runs in samples.values()
    ]
    return [*row, combined(row)]


def resolves(
    runs: Mapping[str, Sequence[Sample]], precision: float, base: str = BASELINE
) -> bool:
    """Whether each variant's ratio of time is known to within that fraction."""
    spans = (of_median(round_ratios(runs, seconds, name, base)) for name in runs)
    return all(span is not None and span.margin <= precision for span in spans)


def figure(ratio: float, span: Interval | None) -> str:
    return f"{ratio:.2f}x" + (f" ({span.low:.2f}-{span.high:.2f})" if span else "")


def among(samples: Samples, names: Collection[str]) -> Samples:
    return {name: runs for name, runs in samples.items() if name in names}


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
        spans = intervals(samples, cost, variant, base)
        rows.append([variant, *map(figure, row.values(), spans)])
    return markdown(rows)


def document(tables: Iterable[str], verdicts: Iterable[Verdict]) -> str:
    lines = [f"Target {'met' if met else 'MISSED'}, {claim}" for met, claim in verdicts]
    return "\n\n".join([*tables, "\n".join(lines)]).rstrip()
