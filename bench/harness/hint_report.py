"""Reports what hints gain, apart from what the allocator does, and judges that."""

from collections.abc import Iterator, Mapping
from statistics import median

from .measure import Samples
from .tables import (
    Cost,
    Verdict,
    document,
    markdown,
    peak,
    ratio_table,
    ratios,
    round_ratios,
    seconds,
    steady,
)
from .variants import BASELINE, STOCK_ALLOCATORS
from .workloads import APPLICATIONS

# Bytes of code, by workload and then by variant.
Sizes = Mapping[str, Mapping[str, int]]

# Each is the most that a hinted build may cost, as a ratio to what is named.
SHOWCASE = "interleaved"
SHOWCASE_TO_BEST_STOCK = 0.5
TIME_TO_MIMALLOC = 1.03
CODE_TO_PLAIN = 1.02
GAINFUL_TIME_TO_CONTROL = 0.9
GAINFUL_MEMORY_TO_CONTROL = 0.8
# How many applications should gain either.
GAINFUL_APPLICATIONS = 2

# What changed, the variant with that change, and the variant without.
EFFECTS = [
    ("Allocator alone", "hints-off", BASELINE),
    ("Hints alone", "hinted", "hints-off"),
    ("Against mimalloc", "hinted", "mimalloc"),
]


def change(ratio: float) -> str:
    return f"{ratio - 1:+.1%}"


def effect_table(title: str, samples: Samples, cost: Cost) -> str:
    """The range over the rounds shows how far to trust the hints' effect."""
    rows = [[title, *(effect for effect, _, _ in EFFECTS), "Hints alone, range"]]
    for workload, runs in samples.items():
        medians = [median(round_ratios(runs, cost, *pair)) for _, *pair in EFFECTS]
        hints = round_ratios(runs, cost, "hinted", "hints-off")
        spread = f"{change(min(hints))} to {change(max(hints))}"
        rows.append([workload, *map(change, medians), spread])
    return markdown(rows)


def code_growth(sizes: Sizes) -> dict[str, float]:
    return {name: row["hinted"] / row[BASELINE] for name, row in sizes.items()}


def code_table(sizes: Sizes) -> str:
    rows = [["Code bytes", BASELINE, "hinted", "Change"]]
    for workload, ratio in code_growth(sizes).items():
        plain, hinted = sizes[workload][BASELINE], sizes[workload]["hinted"]
        rows.append([workload, f"{plain:,}", f"{hinted:,}", change(ratio)])
    return markdown(rows)


def hinted_to(base: str, samples: Samples, cost: Cost) -> dict[str, float]:
    row = ratios(samples, cost, base)["hinted"]
    return {workload: row[workload] for workload in samples}


def showcase_verdict(samples: Samples, what: str, cost: Cost) -> Verdict:
    ratio, best = max(
        (median(round_ratios(samples[SHOWCASE], cost, "hinted", stock)), stock)
        for stock in STOCK_ALLOCATORS
    )
    return ratio <= SHOWCASE_TO_BEST_STOCK, (
        f"{SHOWCASE}'s {what} against the best stock allocator ({best}):"
        f" {ratio:.2f}x <= {SHOWCASE_TO_BEST_STOCK}x"
    )


def limit_verdict(what: str, row: Mapping[str, float], limit: float) -> Verdict:
    """Names every workload over the limit, or else the closest."""
    over = [workload for workload, ratio in row.items() if ratio > limit]
    named = over or [max(row, key=row.__getitem__)]
    figures = ", ".join(f"{workload} {change(row[workload])}" for workload in named)
    return not over, f"{what} at most {change(limit)}: {figures}"


def gain_verdict(samples: Samples) -> Verdict:
    time = hinted_to("hints-off", samples, seconds)
    memory = hinted_to("hints-off", samples, peak)
    gainful = [
        name
        for name in APPLICATIONS
        if time[name] <= GAINFUL_TIME_TO_CONTROL
        or memory[name] <= GAINFUL_MEMORY_TO_CONTROL
    ]
    return len(gainful) >= GAINFUL_APPLICATIONS, (
        f"hints alone save {1 - GAINFUL_TIME_TO_CONTROL:.0%} of the time or"
        f" {1 - GAINFUL_MEMORY_TO_CONTROL:.0%} of the peak memory of"
        f" {GAINFUL_APPLICATIONS} applications: {', '.join(gainful) or 'none'}"
    )


def verdicts(samples: Samples, sizes: Sizes) -> Iterator[Verdict]:
    """Whether each target that these runs can decide was met."""
    if SHOWCASE in samples:
        yield showcase_verdict(samples, "time", seconds)
        yield showcase_verdict(samples, "steady memory", steady)
    times = hinted_to("mimalloc", samples, seconds)
    yield limit_verdict("time against mimalloc", times, TIME_TO_MIMALLOC)
    yield limit_verdict("code size", code_growth(sizes), CODE_TO_PLAIN)
    if set(APPLICATIONS) <= set(samples):
        yield gain_verdict(samples)


def tables(samples: Samples) -> Iterator[str]:
    with_steady_memory = {
        workload: runs
        for workload, runs in samples.items()
        if runs[BASELINE][0].steady_kib is not None
    }
    for title, measured, cost, unit in (
        ("Time", samples, seconds, "s"),
        ("Peak memory", samples, peak, "MiB"),
        ("Steady memory", with_steady_memory, steady, "MiB"),
    ):
        if measured:
            yield ratio_table(title, measured, cost, unit)
            yield effect_table(title, measured, cost)


def report(samples: Samples, sizes: Sizes) -> str:
    return document([*tables(samples), code_table(sizes)], verdicts(samples, sizes))
