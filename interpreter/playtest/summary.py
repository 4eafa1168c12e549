"""Turn a run's totals into findings."""

from itertools import accumulate

from ..api.compiled import compiled_game
from ..api.record import portable_names
from ..machine.program import Program
from . import intervals, metrics
from .findings import (
    Comparison,
    Difference,
    Distribution,
    Estimate,
    Group,
    Measured,
    Occurrence,
    Pair,
    Simulation,
    Standing,
    Verdict,
)
from .grouping import key_of
from .intervals import RISK
from .matchup import Matchup
from .measures import Measure, key_name, key_order, query_of, title
from .metrics import MetricKey
from .questions import questions
from .totals import Totals

KINDS = {
    "end": "Endings",
    "phase": "Phases",
    "rule": "Rules that took a move away",
    "move": "Moves",
    "announcement": "Announcements",
    "row": "Table rows",
}
GROUPS = {
    "measure": "Measures",
    "seat": "By seat",
    "role": "By role",
    "bot": "By bot",
    "pair": "By pair",
    "game": "A game",
    **KINDS,
}


def simulation(totals: Totals, matchup: Matchup, place: int = 0) -> Simulation:
    """About the matchup in that place."""
    game, program, layout = matchup.game, matchup.program, matchup.program.layout
    seating = matchup.seating
    sides = metrics.seat_names(layout)
    seats = [sides[seat % layout.sides] for seat in range(layout.players)]
    sources = compiled_game(game).book.bundle.sources
    file_names = portable_names([source.name for source in sources])

    def total(name: MetricKey) -> int:
        return totals.sums[name, (place, 0)]

    def mean(name: MetricKey) -> Estimate:
        estimate = intervals.clustered if seating.games_per_seed > 1 else intervals.estimate
        return estimate(totals, name, place)

    def first_seed(name: MetricKey) -> int | None:
        number = totals.first_games.get((name, place))
        return None if number is None else matchup.seed_of(number)

    def standing(group: str, name: str) -> Standing:
        found = {what: mean(MetricKey(group, name, what)) for what in ("wins", "draws", "score")}
        return Standing(name=name, **found)

    def distribution(name: MetricKey) -> Distribution:
        counts = sorted(totals.histograms[name, place].items())
        values = [value for value, _ in counts] or [0]
        so_far = list(accumulate(count for _, count in counts))
        median = values[sum(2 * each < so_far[-1] for each in so_far)]
        return Distribution(
            mean=mean(name), least=values[0], median=median, most=values[-1], counts=counts
        )

    def occurrence(number: int) -> Occurrence:
        tally = program.tallies[number]
        times, games = (MetricKey(tally.kind, tally.name, what) for what in ("times", "games"))
        return Occurrence(
            kind=tally.kind,
            name=tally.name,
            file=file_names[tally.span.source.name],
            line=tally.span.line,
            count=total(times),
            per_game=mean(times),
            games=mean(games),
            first_seed=first_seed(games),
        )

    def pair(bots: tuple[int, int], meetings: list[int]) -> Pair:
        name, risk = metrics.pair_name(seating, bots), RISK / len(seating.pairs) / 2
        wins, score = (
            intervals.mean(totals, MetricKey("pair", name, what), place, risk)
            for what in ("wins", "score")
        )
        a, b = (seating.names[each] for each in bots)
        return Pair(a=a, b=b, games=totals.rounds * len(meetings), wins=wins, score=score)

    occurrences = [occurrence(numbers[0]) for numbers in metrics.tally_numbers(program).values()]
    return Simulation(
        title=game.title,
        options=game.options,
        games=totals.rounds * seating.games_per_seed,
        seed=matchup.seed,
        bots=seating.names_in(0),
        rotated=seating.rotated,
        wins=[total(MetricKey("seat", seat, "wins")) for seat in seats],
        draws=total(metrics.DRAWN),
        unfinished=total(metrics.UNFINISHED),
        mean_scores=[mean(MetricKey("seat", seat, "score")).value for seat in seats],
        score_label=next(each.label for each in program.values if each.role == "score"),
        lowest_wins=program.lowest_wins,
        drawn_share=mean(metrics.DRAWN),
        unfinished_share=mean(metrics.UNFINISHED),
        first_drawn_seed=first_seed(metrics.DRAWN),
        first_unfinished_seed=first_seed(metrics.UNFINISHED),
        by_seat=[standing("seat", name) for name in sides],
        by_role=[standing("role", name) for name in metrics.role_names(layout)],
        by_bot=[standing("bot", name) for name in metrics.bot_names(seating)],
        scores=[distribution(MetricKey("seat", name, "score")) for name in sides],
        margin=distribution(metrics.MARGIN),
        deals=distribution(metrics.DEALS),
        decisions=distribution(metrics.DECISIONS),
        choices=distribution(metrics.CHOICES),
        lead_changes=distribution(metrics.LEAD_CHANGES),
        occurrences=sorted(occurrences, key=lambda each: list(KINDS).index(each.kind)),
        lost=total(metrics.LOST),
        lost_share=mean(metrics.LOST) if metrics.can_all_lose(program) else None,
        first_lost_seed=first_seed(metrics.LOST),
        score_only=_is_score_only(program),
        duplicate=seating.duplicate,
        pairs=[pair(*each) for each in seating.pairs.items()],
        measures=[_measured(totals, matchup, each, place) for each in matchup.measures],
        questions=questions(program, totals.histograms[metrics.ANSWERS, place], file_names),
    )


def _measured(totals: Totals, matchup: Matchup, measure: Measure, place: int) -> Measured:
    whole = key_of(measure, query_of(matchup.game, measure))

    def count(name: MetricKey) -> int:
        return totals.sums[name, (place, 1)]

    return Measured(
        title=whole.subject,
        expression=measure.expression,
        per=measure.per,
        by=list(measure.by),
        when=list(measure.when),
        at=measure.at,
        is_share=whole.is_share,
        count=count(whole),
        mean=intervals.clustered(totals, whole, place) if count(whole) else None,
        groups=[
            Group(key=list(x.key or ()), count=count(x), mean=intervals.clustered(totals, x, place))
            for x in _groups(totals, matchup, measure)
            if count(x)
        ],
    )


def _groups(totals: Totals, matchup: Matchup, measure: Measure) -> list[MetricKey]:
    """Those that came up in any matchup, in order."""
    layout, types = matchup.program.layout, query_of(matchup.game, measure).types[1:]

    def order(name: MetricKey) -> tuple[list[tuple[int, int, str]], str]:
        parts = zip(types, name.key or (), strict=True)
        return [key_order(layout, *each) for each in parts], name.what

    subject = title(measure)
    found = {x for x, _ in totals.sums if x.subject == subject and x.key is not None}
    return sorted(found, key=order)


def _is_score_only(program: Program) -> bool:
    return program.layout.sides == 1 and not program.names_winners


def comparison(totals: Totals, a: Matchup, b: Matchup) -> Comparison:
    taken = [{name: None for name, term in totals.sums if term[0] == place} for place in (0, 1)]
    names = []
    for measure in a.measures:
        groups = _groups(totals, a, measure)
        names += [*groups, *dict.fromkeys(x._replace(key=None) for x in groups if measure.by)]
    names += sorted(
        (name for name in taken[0] | taken[1] if _is_compared(name, a.program, b.program)),
        key=lambda name: list(GROUPS).index(name.group),
    )
    # Of a hundred intervals that each held at 95%, five would show a difference where none is.
    risk = RISK / sum(name in taken[0] and name in taken[1] for name in names)
    differences = []
    for name in names:
        in_a, in_b = (
            intervals.value_of(totals, name, place) if name in taken[place] else None
            for place in (0, 1)
        )
        change = None if None in (in_a, in_b) else intervals.paired_change(totals, name, risk)
        differences.append(
            Difference(
                group=name.subject if name.group == "measure" else GROUPS[name.group],
                name=_label(name),
                is_share=name.is_share,
                a=in_a,
                b=in_b,
                change=change,
                verdict=_verdict(change, is_in_a=in_a is not None),
            )
        )
    one, other = simulation(totals, a, 0), simulation(totals, b, 1)
    games = min(one.games, other.games)
    return Comparison(games=games, seed=a.seed, a=one, b=other, differences=differences)


def _is_compared(name: MetricKey, *programs: Program) -> bool:
    """An ending comes once at most, so it is told as a share; other tallies are told as means."""
    if name.group == "measure":
        return False
    if name.group in KINDS:
        return name.is_share == (name.group == "end")
    if all(program.layout.sides == 1 for program in programs) and (
        name.group == "role" or name in (metrics.DRAWN, metrics.MARGIN, metrics.LEAD_CHANGES)
    ):
        return False
    return name.what != "draws" and not (name.what == "wins" and all(map(_is_score_only, programs)))


def _label(name: MetricKey) -> str:
    if name.group == "measure":
        return key_name(name.key)
    return f"{name.subject} {name.what}" if name.what in ("wins", "score") else name.subject


def _verdict(change: Estimate | None, *, is_in_a: bool) -> Verdict:
    if change is None:
        return "only in A" if is_in_a else "only in B"
    if change.low is None or change.high is None:
        return "too few games"
    if change.low == change.high == 0:
        return "same"
    return "higher" if change.low > 0 else "lower" if change.high < 0 else "within noise"
