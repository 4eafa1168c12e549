"""Tables of plain text and small charts, and how an estimate is written in one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, gcd, log10

from .findings import Distribution, Estimate


@dataclass(frozen=True)
class Bar:
    """Its ends are from 0 to 1."""

    start: float
    end: float


@dataclass(frozen=True)
class Trend:
    """How the rows of a column rise and fall, each from 0 to 1, or None if it has no value."""

    heights: list[float | None]


Cell = str | Bar | Trend | Distribution  # a distribution is drawn as a small histogram


@dataclass(frozen=True)
class ResultTable:
    """A row's first cell is its name. With no `caption`, the first heading is the table's title."""

    headings: list[str]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    striking: frozenset[int] = frozenset()  # rows
    caption: str = ""


def bars_from_zero(values: Sequence[float]) -> list[Bar]:
    least, most = min([0, *values]), max([0, *values])
    whole = most - least or 1
    return [Bar((min(x, 0) - least) / whole, (max(x, 0) - least) / whole) for x in values]


def histogram_bins(distributions: Sequence[Distribution], most_bins: int) -> tuple[int, int]:
    """The step in which the values come, and how many numbers a bin covers: whole steps."""
    values = [value for each in distributions for value, _ in each.counts] or [0]
    least = min(values)
    step = gcd(*(value - least for value in values)) or 1
    return step, step * ceil(((max(values) - least) // step + 1) / most_bins)


def estimate_text(estimate: Estimate, *, is_share: bool) -> str:
    return share_text(estimate) if is_share else mean_text(estimate)


def percent(share: float, places: int = 1) -> str:
    """With more places where that keeps a rare thing from reading as never or always."""
    nearest = min(share, 1 - share)
    if nearest > 0:
        places = max(places, ceil(-log10(100 * nearest)))
    return f"{100 * share:.{places if nearest else 0}f}%"


def decimal_places(estimate: Estimate, scale: int = 1) -> int:
    """As many decimal places as the interval bears out."""
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        return 0 if (scale * estimate.value).is_integer() else 2
    return max(0, ceil(-log10(scale * (estimate.high - estimate.low) / 2 / 3)))


def share_text(estimate: Estimate) -> str:
    assert estimate.low is not None and estimate.high is not None
    places = decimal_places(estimate, 100)
    interval = f"{100 * estimate.low:.{places}f}–{100 * estimate.high:.{places}f}"
    return f"{percent(estimate.value, places)} ({interval})"


def mean_text(estimate: Estimate, *, scale: int = 1, sign: str = "") -> str:
    places = decimal_places(estimate, scale)
    value = f"{scale * estimate.value:{sign}z,.{places}f}"
    if estimate.high is None or estimate.high == estimate.low:
        return value
    return f"{value} ± {scale * (estimate.high - estimate.value):,.{places}f}"
