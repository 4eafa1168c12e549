"""One page about a simulation, a comparison or a sweep. It needs no other file and no script."""

from collections.abc import Iterator, Sequence
from importlib import resources

import jinja2

from ..link.options import spell
from . import charts, presentation, trends
from .charts import Series
from .findings import Comparison, Estimate, Measured, Simulation, Sweep
from .measures import KeyPart, key_name
from .summary import GROUPS
from .tables import ResultTable

Charts = dict[str, str]  # by caption
Section = tuple[str, Charts, list[ResultTable]]


def page(found: Simulation | Comparison | Sweep) -> str:
    conclusion = []
    if isinstance(found, Sweep):
        first, sections = found.simulations[0], _of_sweep(found)
        titles, setting = [trends.title(found)], trends.setting(found)
    elif isinstance(found, Comparison):
        first, sections = found.a, _of_comparison(found)
        titles = [*map(presentation.title, (found.a, found.b))]
        setting = presentation.shared_setting({"A": found.a, "B": found.b})
        conclusion = presentation.conclusion(found)
    else:
        first, sections = found, _of_simulation(found)
        titles, setting = [presentation.title(found)], [presentation.setting(found)]
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = resources.files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        titles=titles,
        setting=[*setting, *presentation.caveats(first)],
        conclusion=conclusion,
        sections=sections,
    )


def _of_simulation(found: Simulation) -> list[Section]:
    return [
        ("What was asked", _measures([found]), [*map(presentation.measured, found.measures)]),
        ("Who wins", _wins([found]), presentation.standings(found)),
        ("How a game goes", _histograms([found]), [presentation.game_statistics(found)]),
        ("What was chosen", {}, [*map(presentation.answers, found.questions)]),
        ("What came up", {}, presentation.occurrences(found)),
    ]


def _of_comparison(found: Comparison) -> list[Section]:
    both, tables = [found.a, found.b], presentation.differences(found)
    asked = [each for each in tables if each.caption]
    length = next(at for at, each in enumerate(tables) if each.headings[0] == GROUPS["game"])
    return [
        ("What was asked", _measures(both), asked),
        ("Who wins", _wins(both), tables[len(asked) : length]),
        ("How a game goes", _histograms(both), [tables[length]]),
        ("What came up", {}, tables[length + 1 :]),
    ]


def _of_sweep(found: Sweep) -> list[Section]:
    table = trends.table(found)
    drawn = {
        column.name: charts.estimates(
            [Series("", {x: y for x, y in zip(found.values, column.estimates, strict=True) if y})],
            is_share=column.is_share,
            axis=found.option,
        )
        for column in trends.columns(found)
        if column.name in table.headings[1:] and any(column.estimates)
    }
    grouped = {}
    for at, measure in enumerate(found.simulations[0].measures):
        cells = {
            (value, group.key[0] if len(group.key) == 1 else key_name(group.key)): group.mean
            for value, each in zip(found.values, found.simulations, strict=True)
            for group in each.measures[at].groups
        }
        if measure.by and cells:
            names = found.option, ", ".join(measure.by)
            grouped[measure.title] = _of_two_keys(cells, names, measure.is_share)
    return [(f"By {found.option}", drawn, [table]), ("By group", grouped, [*trends.groups(found)])]


def _wins(matchups: Sequence[Simulation]) -> Charts:
    standings = {
        "seat": [matchup.by_seat for matchup in matchups],
        "role": [matchup.by_role for matchup in matchups],
        "bot": [matchup.by_bot for matchup in matchups],
    }
    return {
        f"Wins {GROUPS[group].lower()}": charts.estimates(
            [Series("", {each.name: each.wins for each in row}) for row in rows], is_share=True
        )
        for group, rows in standings.items()
        if all(rows)
        and not all(each.score_only for each in matchups)
        and (group == "seat" or not all(map(presentation.is_one_sided, matchups)))
    }


def _histograms(matchups: Sequence[Simulation]) -> Charts:
    spreads = [presentation.distributions(matchup) for matchup in matchups]
    return {
        name: charts.histogram(each)
        for name in spreads[0]
        if len(each := [matchup[name] for matchup in spreads if name in matchup]) == len(matchups)
        and len({value for one in each for value in (one.least, one.most)}) > 1
    }


def _measures(matchups: Sequence[Simulation]) -> Charts:
    each_measure = zip(*(matchup.measures for matchup in matchups), strict=True)
    return dict(chart for found in each_measure for chart in _of_measure(found))


def _of_measure(found: Sequence[Measured]) -> Iterator[tuple[str, str]]:
    """As each matchup found it."""
    first = found[0]
    if len(first.by) == 2:
        for letter, each in zip(("A: ", "B: ") if found[1:] else ("",), found, strict=True):
            if cells := {(x.key[0], x.key[1]): x.mean for x in each.groups}:
                yield letter + each.title, _of_two_keys(cells, each.by, each.is_share)
    elif any(each.groups for each in found):
        series = [
            Series("", {x.key[0] if x.key else key_name(None): x.mean for x in each.groups})
            for each in found
        ]
        is_share = all(each.is_share for each in found)
        yield first.title, charts.estimates(series, is_share=is_share, axis="".join(first.by))


def _of_two_keys(
    cells: dict[tuple[KeyPart, KeyPart], Estimate], names: Sequence[str], is_share: bool
) -> str:
    """A line for each value of the second key, or else of the first, if there are few."""
    for line, along in ((1, 0), (0, 1)):
        values = dict.fromkeys(key[line] for key in cells)
        if len(values) <= charts.MOST_SERIES:
            series = [
                Series(spell(value), {k[along]: x for k, x in cells.items() if k[line] == value})
                for value in values
            ]
            return charts.estimates(
                series, is_share=is_share, axis=names[along], legend=names[line]
            )
    return charts.heat_map({k: x.value for k, x in cells.items()}, names, is_share=is_share)
