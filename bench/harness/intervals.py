"""95% confidence intervals of ratios."""

from collections.abc import Sequence
from math import comb, exp, hypot, log, sqrt
from statistics import geometric_mean
from typing import NamedTuple

# The chance that the true value lies beyond one given end.
TAIL = 0.025


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def middle(self) -> float:
        return sqrt(self.low * self.high)

    @property
    def margin(self) -> float:
        """The fraction by which the ends differ from the middle."""
        return self.high / self.middle - 1


def of_median(ratios: Sequence[float]) -> Interval | None:
    """None for fewer than six ratios.

    Each falls below the true median as a coin falls heads, so the ends are chosen by
    rank. That assumes no distribution, which suits the long tail of a busy machine.
    """
    count = len(ratios)
    rank = outcomes = 0
    while (outcomes := outcomes + comb(count, rank)) / 2**count <= TAIL:
        rank += 1
    ordered = sorted(ratios)
    return Interval(ordered[rank - 1], ordered[-rank]) if rank else None


def combined(parts: Sequence[Interval | None]) -> Interval | None:
    """That of the geometric mean of independent ratios, to a normal approximation."""
    known = [part for part in parts if part]
    if len(known) < len(parts):
        return None
    middle = geometric_mean(part.middle for part in known)
    factor = exp(hypot(*(log(1 + part.margin) for part in known)) / len(known))
    return Interval(middle / factor, middle * factor)
