"""A sweep as columns of estimates, with a row for each value of the option."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from ..link.options import spell
from . import presentation
from .findings import Estimate, Simulation, Sweep
from .measures import key_name
from .tables import Cell, ResultTable, Trend, estimate_text


@dataclass(frozen=True)
class SweptFigure:
    """A column of the table, with an estimate for each value that has one."""

    name: str
    is_share: bool
    estimates: list[Estimate | None]

    @property
    def width(self) -> int:
        return max(map(len, [self.name, *(_text(x, self.is_share) for x in self.estimates)]))

    @property
    def is_constant(self) -> bool:
        return (
            len({x and (x.value, x.value if self.is_share else x.low) for x in self.estimates}) == 1
        )


def title(found: Sweep) -> str:
    first = found.simulations[0]
    others = {name: each for name, each in first.options.items() if name != found.option}
    return f"{presentation.game_title(first.title, others)}, by {found.option}"


def setting(found: Sweep) -> list[str]:
    names = (f"{found.option}={spell(value)}" for value in found.values)
    lines = presentation.shared_setting(dict(zip(names, found.simulations, strict=True)))
    return lines if lines[1:] else [f"For each value: {lines[0]}"]


def columns(found: Sweep) -> list[SweptFigure]:
    """What was asked for comes first."""
    every = [dict(_figures(each)) for each in found.simulations]
    names = dict.fromkeys(name for each in every for name in each)
    return [SweptFigure(*name, [each.get(name) for each in every]) for name in names]


def _figures(found: Simulation) -> Iterator[tuple[tuple[str, bool], Estimate | None]]:
    expressions = [each.expression for each in found.measures]
    for each in found.measures:
        name = each.expression if expressions.count(each.expression) == 1 else each.title
        yield (name, each.is_share), each.mean
    for bot in found.by_bot:
        yield (f"{bot.name} wins", True), bot.wins
    first, is_one_sided = found.by_role[0], presentation.is_one_sided(found)
    if not found.score_only:
        yield ("Wins" if is_one_sided else "First dealer wins", True), first.wins
    if is_one_sided:
        yield (found.score_label, False), first.score
    yield ("Deals", False), found.deals.mean
    if not is_one_sided:
        yield ("Winning margin", False), found.margin.mean
        yield ("Drawn", True), found.drawn_share
    yield ("Decisions", False), found.decisions.mean
    if not is_one_sided:
        yield ("Lead changes", False), found.lead_changes.mean
    yield ("Unfinished", True), found.unfinished_share


def table(found: Sweep, width: int | None = None) -> ResultTable:
    """A terminal of some `width` gets the columns that fit, with their trends."""
    every, asked = columns(found), len(found.simulations[0].measures)
    varying = [x for at, x in enumerate(every) if at < asked or not x.is_constant] or every
    shown = varying
    if width:
        first = max(map(len, [found.option, "Trend", *map(spell, found.values)]))
        ends = accumulate(2 + each.width for each in varying)
        shown = varying[: max(asked, 1, sum(first + end <= width for end in ends))]
    rows: list[list[Cell]] = [
        [spell(value), *(_text(each.estimates[at], each.is_share) for each in shown)]
        for at, value in enumerate(found.values)
    ]
    notes = [
        f"{each.name}: {_text(constant, each.is_share)} for every value."
        for each in every
        if each not in varying and (constant := each.estimates[0]) and constant.value
    ]
    if width and len(rows) > 1:
        rows.append(["Trend", *map(_trend, shown)])
    return ResultTable([found.option, *(each.name for each in shown)], rows, notes)


def groups(found: Sweep) -> Iterator[ResultTable]:
    """For each measure that has them."""
    for at, measure in enumerate(found.simulations[0].measures):
        rows: list[list[Cell]] = [
            [key_name([value, *x.key]), f"{x.count:,}", _text(x.mean, measure.is_share)]
            for value, each in zip(found.values, found.simulations, strict=True)
            for x in each.measures[at].groups
        ]
        if measure.by:
            kind = "Share" if measure.is_share else "Mean"
            headings = [", ".join([found.option, *measure.by]), "Times", kind]
            yield ResultTable(headings, rows, caption=measure.title)


def _text(estimate: Estimate | None, is_share: bool) -> str:
    return estimate_text(estimate, is_share=is_share) if estimate else ""


def _trend(column: SweptFigure) -> Trend:
    """The scale takes in the intervals, so that noise looks level."""
    ends = [
        end
        for each in filter(None, column.estimates)
        for end in (each.value, each.low, each.high)
        if end is not None
    ]
    least, whole = min(ends, default=0), max(ends, default=0) - min(ends, default=0)
    if not whole:
        least, whole = least - 1, 2
    return Trend([(x.value - least) / whole if x else None for x in column.estimates])
