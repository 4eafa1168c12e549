"""Rows of CSV, for each game or for each deal. Names from the rules follow a word of ours, so
that no spreadsheet takes one for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from ..link.options import spell
from ..machine.instructions import members
from ..machine.layout import Per, Type
from ..native.results import Column, Results, snapshot_places
from .evaluation import Readings, games_of_snapshots
from .matchup import Matchup
from .measures import key_part, query_of
from .metrics import DRAWN, LOST, UNFINISHED, Metric, MetricKey, tally_numbers

_COPIED = Column.FIRST_DEALER, Column.DEALS, Column.DECISIONS, Column.CHOICES, Column.LEAD_CHANGES


def game_heading(matchup: Matchup) -> str:
    names = [
        *("game", "seed", "result", "winners"),
        *(f"score_{seat}" for seat in range(matchup.game.players)),
        *(column.name.lower() for column in _COPIED),
        "bots",
        *(f"{kind} {name}" for kind, name in tally_numbers(matchup.program)),
    ]
    return _lines([names])


def game_rows(
    matchup: Matchup, numbers: range, results: Results, metrics: dict[MetricKey, Metric]
) -> str:
    players, sides = matchup.game.players, results.program.layout.sides
    winners = results[Column.WINNERS].tolist()
    seats = {each: " ".join(map(str, members(each))) for each in set(winners)}
    bots = [",".join(matchup.seating.names_in(x)) for x in range(len(matchup.seating.lineups))]
    lost = metrics[LOST][0] if LOST in metrics else 0
    outcomes = (metrics[DRAWN][0] + 2 * metrics[UNFINISHED][0] + 3 * lost).tolist()
    columns = [
        numbers,
        results.seeds.tolist(),
        (("won", "drawn", "unfinished", "lost")[each] for each in outcomes),
        map(seats.get, winners),
        *(results.scores[seat % sides].tolist() for seat in range(players)),
        *(results[column].tolist() for column in _COPIED),
        (bots[number % len(bots)] for number in numbers),
        *(
            metrics[MetricKey(*tally, "times")][0].tolist()
            for tally in tally_numbers(results.program)
        ),
    ]
    return _lines(zip(*columns, strict=True))


def deal_heading(matchup: Matchup) -> str:
    names = [
        *("game", "seed", "deal", "dealer"),
        *(f"score_{seat}" for seat in range(matchup.game.players)),
        *_owners(matchup),
        *(f"by {each}" for each in _keys(matchup)),
        *(f"measure {each.expression}" for each in matchup.measures),
    ]
    return _lines([names])


def deal_rows(
    matchup: Matchup, numbers: range, results: Results, readings: Sequence[Readings]
) -> str:
    """With measures, a row for each deal and owner that any of them was taken for."""
    program, layout, games = results.program, results.program.layout, games_of_snapshots(results)
    holds = np.any([x.holds for x in readings], axis=0) if readings else np.ones((len(games), 1))
    deals, owners = np.nonzero(holds)
    cells = (program.deal_cell, program.dealer_cell, *program.score_cells)
    columns: list[list[object]] = [
        (games[deals] + numbers.start).tolist(),
        results.seeds[games[deals]].tolist(),
        *(results.snapshots[deals, snapshot_places(program)[x].start].tolist() for x in cells),
    ]
    for per in _owners(matchup):
        names = [layout.show(Type[per.upper()], each) for each in range(layout.owners(per))]
        columns.append([names[each] for each in owners.tolist()])
    keys: dict[str, list[object]] = {each: [""] * len(deals) for each in _keys(matchup)}
    values: list[list[object]] = []
    for measure, each in zip(matchup.measures, readings, strict=True):
        taken = each.holds[deals, owners]
        value, *parts = each.answers[:, deals, owners]
        values.append(np.where(taken, value.astype(object), "").tolist())
        types = query_of(matchup.game, measure).types[1:]
        for expression, type, part in zip(measure.by, types, parts, strict=True):
            spelled = {x: spell(key_part(layout, type, x)) for x in np.unique(part[taken]).tolist()}
            for row, key in zip(np.flatnonzero(taken).tolist(), part[taken].tolist(), strict=True):
                keys[expression][row] = spelled[key]
    return _lines(zip(*columns, *keys.values(), *values, strict=True))


def _owners(matchup: Matchup) -> list[Per]:
    """The one `per` of all the measures, unless that is the table."""
    return [each.per for each in matchup.measures[:1] if each.per != "table"]


def _keys(matchup: Matchup) -> list[str]:
    return list(dict.fromkeys(key for each in matchup.measures for key in each.by))


def _lines(records: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(records)
    return text.getvalue()
