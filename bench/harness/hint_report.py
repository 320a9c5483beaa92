"""Reports what hints gain, apart from what the allocator does, and judges that."""

from collections.abc import Collection, Iterator, Mapping
from statistics import geometric_mean, median

from .measure import Samples
from .tables import (
    Cost,
    Verdict,
    among,
    document,
    markdown,
    peak,
    ratio_table,
    round_ratios,
    seconds,
    steady,
)
from .variants import BASELINE, STOCK_ALLOCATORS
from .workloads import REAL, SYNTHETIC

# Bytes of code, by workload and then by variant.
Sizes = Mapping[str, Mapping[str, int]]
# A ratio for each workload.
Row = Mapping[str, float]

# Each is the most that a hinted build may cost, as a ratio to what is named.
MEAN_TIME_TO_MIMALLOC = 0.85
TIME_TO_MIMALLOC = 1.03
PEAK_TO_MIMALLOC = 1.02
PEAK_ALLOWANCE_MIB = 1
MEAN_ALIGN8_PEAK_TO_MIMALLOC = 0.95
STEADY_TO_CONTROL = 1.02
CODE_TO_PLAIN = 1.02

# What counts as a gain from hints alone, and how many real programs need one.
GAINFUL_TIME_TO_CONTROL, FASTER_PROGRAMS = 0.9, 4
GAINFUL_STEADY_TO_CONTROL, SMALLER_PROGRAMS = 0.8, 1

SHOWCASE = "interleaved"
SHOWCASE_TO_BEST_STOCK = 0.5
# What it has reached, and must keep.
SHOWCASE_TIME_TO_MIMALLOC = 0.37
SHOWCASE_STEADY_MIB = 34

# What changed, the variant with that change, and the variant without.
EFFECTS = [
    ("Allocator alone", "hints-off", BASELINE),
    ("Hints alone", "hinted", "hints-off"),
    ("Against mimalloc", "hinted", "mimalloc"),
]


def change(ratio: float) -> str:
    return f"{ratio - 1:+.1%}"


def with_steady_memory(samples: Samples) -> Samples:
    return {
        name: runs
        for name, runs in samples.items()
        if runs[BASELINE][0].steady_kib is not None
    }


def compare(samples: Samples, cost: Cost, variant: str, base: str) -> Row:
    """Empty unless both variants were measured."""
    return {
        name: median(round_ratios(runs, cost, variant, base))
        for name, runs in samples.items()
        if variant in runs and base in runs
    }


def effect_tables(title: str, samples: Samples, cost: Cost) -> Iterator[str]:
    """The range over the rounds shows how far to trust the hints' effect."""
    columns = {
        effect: list(map(change, row.values()))
        for effect, variant, base in EFFECTS
        if (row := compare(samples, cost, variant, base))
    }
    if "Hints alone" in columns:
        rounds = (
            round_ratios(runs, cost, "hinted", "hints-off") for runs in samples.values()
        )
        columns["Hints alone, range"] = [
            f"{change(min(each))} to {change(max(each))}" for each in rounds
        ]
    if columns:
        yield markdown([[title, *columns], *zip(samples, *columns.values())])


def code_growth(sizes: Sizes) -> Row:
    return {
        name: row["hinted"] / row[BASELINE]
        for name, row in sizes.items()
        if "hinted" in row
    }


def code_tables(sizes: Sizes) -> Iterator[str]:
    rows = []
    for workload, ratio in code_growth(sizes).items():
        plain, hinted = sizes[workload][BASELINE], sizes[workload]["hinted"]
        rows.append([workload, f"{plain:,}", f"{hinted:,}", change(ratio)])
    if rows:
        yield markdown([["Code bytes", BASELINE, "hinted", "Change"], *rows])


def limit_verdict(what: str, row: Row, limit: float) -> Iterator[Verdict]:
    """Names every workload over the limit, or else the closest."""
    if row:
        over = [workload for workload, ratio in row.items() if ratio > limit]
        named = over or [max(row, key=row.__getitem__)]
        figures = ", ".join(f"{name} {change(row[name])}" for name in named)
        yield not over, f"{what} at most {change(limit)}: {figures}"


def mean_verdict(what: str, row: Row, limit: float) -> Iterator[Verdict]:
    """Only all of the real programs decide a mean."""
    if set(row) == set(REAL):
        mean = geometric_mean(row.values())
        yield mean <= limit, f"{what}, geometric mean: {mean:.3f}x <= {limit}x"


def gain_verdict(
    what: str, row: Row, limit: float, needed: int, complete: bool
) -> Iterator[Verdict]:
    """Some of the programs can meet this target, but only all can miss it."""
    gains = [f"{name} {change(ratio)}" for name, ratio in row.items() if ratio <= limit]
    if len(gains) >= needed or (row and complete):
        yield len(gains) >= needed, (
            f"hints alone save {1 - limit:.0%} of the {what} of {needed} of the real"
            f" programs: {', '.join(gains) or 'none'}"
        )


def peak_beyond_allowance(samples: Samples) -> Row:
    return {
        name: median(
            (peak(ours) - PEAK_ALLOWANCE_MIB) / peak(theirs)
            for ours, theirs in zip(runs["hinted"], runs["mimalloc"])
        )
        for name, runs in samples.items()
        if "hinted" in runs and "mimalloc" in runs
    }


def real_verdicts(real: Samples) -> Iterator[Verdict]:
    times = compare(real, seconds, "hinted", "mimalloc")
    yield from mean_verdict("time against mimalloc", times, MEAN_TIME_TO_MIMALLOC)
    yield from limit_verdict("time against mimalloc", times, TIME_TO_MIMALLOC)
    yield from limit_verdict(
        f"peak memory less {PEAK_ALLOWANCE_MIB} MiB against mimalloc",
        peak_beyond_allowance(real),
        PEAK_TO_MIMALLOC,
    )
    yield from mean_verdict(
        "peak memory with align=8 against mimalloc",
        compare(real, peak, "hinted-align8", "mimalloc"),
        MEAN_ALIGN8_PEAK_TO_MIMALLOC,
    )

    complete = set(real) == set(REAL)
    times = compare(real, seconds, "hinted", "hints-off")
    aged = compare(with_steady_memory(real), steady, "hinted", "hints-off")
    yield from gain_verdict(
        "time", times, GAINFUL_TIME_TO_CONTROL, FASTER_PROGRAMS, complete
    )
    yield from gain_verdict(
        "steady memory", aged, GAINFUL_STEADY_TO_CONTROL, SMALLER_PROGRAMS, complete
    )
    yield from limit_verdict("steady memory from hints alone", aged, STEADY_TO_CONTROL)


def showcase_verdicts(samples: Samples) -> Iterator[Verdict]:
    runs = samples.get(SHOWCASE, {})
    if "hinted" not in runs:
        return
    kept = round(median(map(steady, runs["hinted"])))
    yield kept <= SHOWCASE_STEADY_MIB, (
        f"{SHOWCASE}'s steady memory: {kept} MiB <= {SHOWCASE_STEADY_MIB} MiB"
    )
    yield from limit_verdict(
        f"{SHOWCASE}'s time against mimalloc",
        compare({SHOWCASE: runs}, seconds, "hinted", "mimalloc"),
        SHOWCASE_TIME_TO_MIMALLOC,
    )
    if not set(STOCK_ALLOCATORS) <= set(runs):
        return
    for what, cost in (("time", seconds), ("steady memory", steady)):
        ratio, best = max(
            (median(round_ratios(runs, cost, "hinted", stock)), stock)
            for stock in STOCK_ALLOCATORS
        )
        yield ratio <= SHOWCASE_TO_BEST_STOCK, (
            f"{SHOWCASE}'s {what} against the best stock allocator ({best}):"
            f" {ratio:.2f}x <= {SHOWCASE_TO_BEST_STOCK}x"
        )


def verdicts(samples: Samples, sizes: Sizes) -> Iterator[Verdict]:
    """Whether each target that these runs can decide was met."""
    yield from real_verdicts(among(samples, REAL))
    yield from showcase_verdicts(samples)
    yield from limit_verdict("code size", code_growth(sizes), CODE_TO_PLAIN)


def base_among(variants: Collection[str]) -> str:
    return "mimalloc" if "mimalloc" in variants else BASELINE


def tables(kind: str, samples: Samples) -> Iterator[str]:
    for what, measured, cost, unit in (
        ("Time", samples, seconds, "s"),
        ("Peak memory", samples, peak, "MiB"),
        ("Steady memory", with_steady_memory(samples), steady, "MiB"),
    ):
        if measured:
            base = base_among(next(iter(measured.values())))
            yield ratio_table(f"{what}, {kind}", measured, cost, unit, base)
            yield from effect_tables(f"{what}, {kind}", measured, cost)


def report(samples: Samples, sizes: Sizes) -> str:
    parts = [
        *tables("real", among(samples, REAL)),
        *tables("synthetic", among(samples, SYNTHETIC)),
        *code_tables(sizes),
    ]
    return document(parts, verdicts(samples, sizes))
