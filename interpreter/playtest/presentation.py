"""Findings as sentences and tables of plain text, for the terminal and the page alike."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby

from ..errors import counted, listed
from ..link.options import OptionValue, spell
from .findings import (
    Comparison,
    Difference,
    Distribution,
    Estimate,
    Measured,
    Question,
    Simulation,
    Standing,
    Verdict,
)
from .measures import key_name
from .summary import GROUPS, KINDS
from .tables import (
    Cell,
    ResultTable,
    bars_from_zero,
    decimal_places,
    estimate_text,
    mean_text,
    percent,
    share_text,
)

_STRIKING = ("higher", "lower")
_UNJUDGED: dict[Verdict, str] = {
    "only in A": "only in A",
    "only in B": "only in B",
    "too few games": "with too few games",
}
_COUNTED = [title for kind, title in KINDS.items() if kind != "end"]
_MOST_NAMED = 6


def title(found: Simulation) -> str:
    return game_title(found.title, found.options)


def game_title(name: str, options: Mapping[str, OptionValue]) -> str:
    settings = ", ".join(f"{option}={spell(value)}" for option, value in options.items())
    return f"{name} ({settings})" if settings else name


def setting(found: Simulation) -> str:
    """Who played how much."""
    if not found.by_bot:
        bots = f"{found.bots[0]} in every seat"
    elif len(found.by_bot) > len(found.bots):
        names = listed((each.name for each in found.by_bot), "and")
        bots = f"a round robin of {names}, in which each pair meets on every seed"
    elif found.duplicate:
        bots = f"{listed(found.bots, 'and')} playing each seed from every seat"
    elif found.rotated:
        bots = f"{listed(found.bots, 'and')} moving on by one seat each game"
    else:
        bots = listed((f"{bot} in seat {seat}" for seat, bot in enumerate(found.bots)), "and")
    return f"{counted(found.games, 'game')} from seed {found.seed}, with {bots}."


def shared_setting(named: Mapping[str, Simulation]) -> list[str]:
    """One line, unless their numbers of seats make the bots or the duplicate games differ."""
    settings = {name: setting(each) for name, each in named.items()}
    if len(distinct := {*settings.values()}) == 1:
        return [*distinct]
    return [f"{name}: {each}" for name, each in settings.items()]


def caveats(found: Simulation) -> list[str]:
    if found.by_bot or found.bots[0] != "random":
        return []
    return ["Random play may mislead: add --bots trained for players who try."]


def score_name(found: Simulation) -> str:
    return f"{found.score_label} ({'lowest' if found.lowest_wins else 'highest'} wins)"


def is_one_sided(found: Simulation) -> bool:
    return len(found.by_seat) == 1


def standings(found: Simulation) -> list[ResultTable]:
    def table(group: str, rows: list[Standing], notes: list[str]) -> ResultTable:
        cells: list[list[Cell]] = [
            [each.name, share_text(each.wins), share_text(each.draws), mean_text(each.score)]
            for each in rows
        ]
        headings = [GROUPS[group], "Wins", "Draws", score_name(found)]
        for column, is_idle in ((2, not found.draws), (1, found.score_only)):
            if is_idle:
                del headings[column]
                for row in cells:
                    del row[column]
        return ResultTable(headings, cells, notes)

    ends = [
        _odd_games("Drawn", found.draws, found.drawn_share, found.first_drawn_seed),
        _odd_games(
            "Unfinished", found.unfinished, found.unfinished_share, found.first_unfinished_seed
        ),
    ]
    if found.lost_share and (found.lost or is_one_sided(found)):
        name = "Lost" if is_one_sided(found) else "Lost by all"
        ends.insert(0, _odd_games(name, found.lost, found.lost_share, found.first_lost_seed))
    if is_one_sided(found):
        # Nobody draws, and the roles and the bots of a game share one result.
        del ends[-2]
        met_apart = len(found.by_bot) > len(found.bots)
        bots = [table("bot", found.by_bot, []), _pairs(found)] if met_apart else []
        return [table("seat", found.by_seat, ends), *bots]
    tables = [table("seat", found.by_seat, ends), table("role", found.by_role, [])]
    tables += [table("bot", found.by_bot, [_skill(found)])] if found.by_bot else []
    return [*tables, _pairs(found)] if found.pairs else tables


def _pairs(found: Simulation) -> ResultTable:
    rows: list[list[Cell]] = [
        [
            f"{each.a} less {each.b}",
            f"{each.games:,}",
            mean_text(each.wins, scale=100, sign="+"),
            mean_text(each.score, sign="+"),
        ]
        for each in found.pairs
    ]
    striking = (
        at for at, x in enumerate(found.pairs) if _is_not_zero(x.wins) or _is_not_zero(x.score)
    )
    note = "These intervals hold together at 95%. Wins differ by percentage points."
    headings = [GROUPS["pair"], "Games", "Wins", score_name(found)]
    if found.score_only:
        headings, rows = headings[:2] + headings[3:], [row[:2] + row[3:] for row in rows]
    return ResultTable(headings, rows, [note], frozenset(striking))


def _is_not_zero(estimate: Estimate) -> bool:
    return (estimate.low or 0) > 0 or (estimate.high or 0) < 0


def measured(found: Measured) -> ResultTable:
    headings = [", ".join(found.by), "Times", "Share" if found.is_share else "Mean", ""]
    if found.mean is None:
        return ResultTable(headings, [], ["It was never taken."], caption=found.title)
    groups = [(key_name(x.key), x.count, x.mean) for x in found.groups if found.by]
    groups.append((key_name(None), found.count, found.mean))
    drawn = bars_from_zero([mean.value for _, _, mean in groups])
    rows: list[list[Cell]] = [
        [name, f"{count:,}", estimate_text(mean, is_share=found.is_share), bar if found.by else ""]
        for (name, count, mean), bar in zip(groups, drawn, strict=True)
    ]
    return ResultTable(headings, rows, caption=found.title)


def answers(question: Question, most_rows: int | None = None) -> ResultTable:
    """If there are too many, the commonest."""
    shown, notes = question.answers, []
    if most_rows and len(shown) > most_rows:
        commonest = sorted(shown, key=lambda each: -each.count)[:most_rows]
        shown = [each for each in shown if each in commonest and each.count]
        rest = 1 - sum(each.count for each in shown) / question.count
        others = counted(len(question.answers) - len(shown), "other answer")
        notes.append(f"{others} came to {percent(rest)}.")
    rows: list[list[Cell]] = [
        [each.name, f"{each.count:,}", percent(each.share) if each.count else "never", bar]
        for each, bar in zip(shown, bars_from_zero([x.share for x in shown]), strict=True)
    ]
    caption = f'"{question.prompt}", asked {counted(question.count, "time")}'
    return ResultTable(["Answer", "Times", "Share", ""], rows, notes, caption=caption)


def distributions(found: Simulation) -> dict[str, Distribution]:
    scores = zip(found.by_seat, found.scores, strict=True)
    spreads = {
        **{f"{side.name} score": each for side, each in scores},
        "Winning margin": found.margin,
        "Deals": found.deals,
        "Decisions": found.decisions,
        "Choices per decision": found.choices,
        "Lead changes": found.lead_changes,
    }
    if is_one_sided(found):
        del spreads["Winning margin"], spreads["Lead changes"]
    return spreads


def game_statistics(found: Simulation) -> ResultTable:
    rows: list[list[Cell]] = [
        [name, mean_text(each.mean), f"{each.least:,}", f"{each.median:,}", f"{each.most:,}", each]
        for name, each in distributions(found).items()
    ]
    offered = dict(found.choices.counts)
    forced = offered.get(1, 0) / max(sum(offered.values()), 1)
    note = f"{percent(forced)} of decisions had only one legal move."
    return ResultTable([GROUPS["game"], "Mean", "Least", "Median", "Most", "Spread"], rows, [note])


def occurrences(found: Simulation) -> list[ResultTable]:
    def in_games(share: Estimate) -> str:
        return "100%" if share.value == 1 else share_text(share)

    tables = []
    for kind, group in groupby(found.occurrences, lambda each: each.kind):
        rows: list[list[Cell]] = [
            [each.name, in_games(each.games), mean_text(each.per_game), str(each.first_seed)]
            if each.count
            else [each.name, "never", "", ""]
            for each in group
        ]
        tables.append(ResultTable([KINDS[kind], "In games", "Times a game", "First seed"], rows))
    return tables


def differences(found: Comparison) -> list[ResultTable]:
    tables = []
    for group, members in groupby(found.differences, lambda each: each.group):
        rows = list(members)
        caption = "" if group in GROUPS.values() else group  # a measure
        title = "" if caption else f"{group}, times a game" if group in _COUNTED else group
        headings = [title, "A", "B", "B less A", "Verdict"]
        striking = frozenset(at for at, each in enumerate(rows) if each.verdict in _STRIKING)
        tables.append(ResultTable(headings, [*map(_difference, rows)], [], striking, caption))
    return tables


def conclusion(found: Comparison) -> list[str]:
    verdicts = Counter(each.verdict for each in found.differences)
    striking = [each for each in found.differences if each.verdict in _STRIKING]
    noisy, same = verdicts["within noise"], verdicts["same"]
    compared = len(striking) + noisy + same
    if not compared:
        return ["These are too few games to tell a difference from noise."]
    if striking:
        lines = [
            f"Of {compared} figures: {len(striking)} beyond noise, {noisy} within noise, "
            f"{same} the same in every game."
        ]
    elif noisy:
        lines = [
            "No difference is larger than noise.",
            "More games would show smaller differences: four times as many halve the intervals.",
        ]
    else:
        lines = [f"All {compared} figures that were compared were the same in every game."]
    for verdict in _STRIKING:
        names = [_named(each, found) for each in striking if each.verdict == verdict]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
        if names:
            lines.append(f"{verdict.capitalize()} in B: {listed(names, 'and')}.")
    left_out = [
        f"{verdicts[verdict]} {reason}"
        for verdict, reason in _UNJUDGED.items()
        if verdicts[verdict]
    ]
    return [*lines, f"Not compared: {listed(left_out, 'and')}."] if left_out else lines


def _named(row: Difference, found: Comparison) -> str:
    for each in found.a.measures:
        if each.title == row.group:
            return f"`{each.expression}`" + f" ({row.name})" * bool(each.by)
    return f"`{row.name}`" if row.group in KINDS.values() else row.name


def _difference(row: Difference) -> list[Cell]:
    scale, unit = (100, "%") if row.is_share else (1, "")
    change = row.change if row.verdict != "same" else None
    places = decimal_places(change, scale) if change else 1 if row.is_share else 2

    def shown(value: float | None) -> str:
        if value is None:
            return ""
        return f"{scale * value:z,.{places if change or value % 1 else 0}f}{unit}"

    difference = mean_text(change, scale=scale, sign="+") if change else ""
    return [row.name, shown(row.a), shown(row.b), difference, row.verdict]


def _odd_games(name: str, count: int, share: Estimate, seed: int | None) -> str:
    if not count:
        return f"{name}: none."
    return f"{name}: {counted(count, 'game')}, {share_text(share)}. The first has seed {seed}."


def _skill(found: Simulation) -> str:
    ranked = sorted(found.by_bot, key=lambda bot: bot.wins.value)
    worst, best = ranked[0], ranked[-1]
    even = sum(found.wins) / len(found.wins) / found.games
    apart = (worst.wins.high or 1) < (best.wins.low or 0)
    for pair in found.pairs:
        if {pair.a, pair.b} == {best.name, worst.name}:
            apart = _is_not_zero(pair.wins)
    moved = found.rotated or found.duplicate
    return (
        f"{'Skill counts' if apart else 'Within noise'}: {best.name} wins "
        f"{percent(best.wins.value)} of its games and {worst.name} {percent(worst.wins.value)}, "
        f"where equals would each win {percent(even)}."
        + ("" if moved else " The bots kept their seats, which may play a part.")
    )
