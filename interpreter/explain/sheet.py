"""Lay a game's rules out as a sheet: sections of entries, one entry for each part or so."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..analyse import typed_play as play
from ..analyse.typed import Everything, Expr, plain
from ..expand.constants import constant
from ..syntax import model
from . import equipment
from .clauses import Wording
from .document import Entry, Section, Step, as_prose, item
from .glossary import Glossary, options
from .phrase import CONDITIONAL, Phrase, say, spaced, styled
from .simplify import Simplifier
from .steps import StepWording

_HOW_TO_READ = (
    "Each deal starts afresh, apart from the scores and whatever is carried from deal to deal. "
    "Shuffle the whole pack to make the stock, and go through these in order."
)


def sections(at: Wording, simplifier: Simplifier) -> list[Section]:
    rules, steps, endings, one_deal = at.rules, StepWording(simplifier), [], False
    for ending in simplifier.live(rules.endings, {}):
        endings.append(ending)
        if one_deal := constant(rules, ending.when, values={rules.built_in["deal"]: 1}) == 1:
            break
    glossary = Glossary(at, simplifier, steps)

    def explained(entries: Iterable[Entry]) -> tuple[Entry, ...]:
        """Players find the tables and terms right after the entries that first mention them."""
        return (*entries, *(glossary.in_passing() if at.for_players else ()))

    # What is worded first decides which zones, values, tables and terms need explaining.
    players = explained(equipment.players(at, simplifier, one_deal))
    cards = explained(equipment.cards(at, simplifier))
    live = simplifier.live(rules.phases, {})
    phases = tuple(each for phase in live for each in explained(phase_entries(phase, at, steps)))
    winning = explained(_winning(endings, at, one_deal))
    tables, terms = glossary.tables_and_terms()
    things, bookkeeping = (*equipment.zones_and_values(at),), (*equipment.bookkeeping(at),)
    if at.for_players:
        return [
            Section("Players", players),
            Section("Cards", cards),
            Section("On the table", (_score(at), *things, *bookkeeping)),
            Section("How a deal goes", phases, say(_HOW_TO_READ)),
            Section("Winning", winning),
            Section(
                "Options in force", tuple(options(at)), say("This sheet is for these choices:")
            ),
        ]
    opening = say(
        "Shuffle the whole pack into the stock, and go through these phases in order. "
        "Words in {} are explained above, or in the tables and terms at the end.",
        styled("italics", "term"),
    )
    return [
        Section("Players", players),
        Section("Cards", cards),
        Section("What to keep track of", things),
        Section("A deal", (*bookkeeping, *phases), opening),
        Section("Winning", (_score(at), *winning)),
        Section("Tables", tables),
        Section("Terms", terms),
        Section("Options", tuple(options(at))),
    ]


def phase_entries(phase: play.Phase, at: Wording, wording: StepWording) -> list[Entry]:
    """One, or none if the phase has no steps."""
    condition, part = at.conditions(phase.when), phase.part
    steps = wording.block(phase.body, replace(at, phase=spaced(part.name.text)))
    if not steps:
        return []
    opening = (at.worded(part.span, say("Only if {}:", condition)),) if condition else ()
    notes = at.notes(part.span)
    if not at.for_players:
        return [Entry(part.key, at.title(part), opening, steps, notes)]
    prose, steps = as_prose(steps)
    return [Entry(part.key, at.title(part), (*opening, *notes, *prose), steps)]


def _outcome(sides: Expr, verb: str, at: Wording) -> Phrase:
    who = (
        say("everybody") if isinstance(plain(sides), Everything) else at.operand(sides, CONDITIONAL)
    )
    return say("{} {}{}", who, verb, "" if who.plural else "s")


def _score(at: Wording) -> Entry:
    scoring, key = at.rules.book.one(model.Scoring), ("score", "")
    label = f" (“{scoring.label.text}”)" if scoring and scoring.label else ""
    keeper, better = (
        "side" if at.partnerships else "player",
        "Lower" if at.rules.lowest_wins else "Higher",
    )
    text = say(
        "Each {} keeps a running score{}, starting at 0. {} is better.", keeper, label, better
    )
    notes = at.notes(scoring.span) if scoring else ()
    if scoring:
        at.worded(scoring.span, text)
    return item(key, text, notes) if at.for_players else Entry(key, blocks=(text,), notes=notes)


def _winning(endings: Sequence[play.Ending], at: Wording, one_deal: bool) -> Iterator[Entry]:
    best = "lowest" if at.rules.lowest_wins else "highest"
    steps: list[Step] = []
    for ending in endings:
        opening = say("otherwise the game ends too" if steps else "the game ends after one deal")
        if not (one_deal and ending is endings[-1]):
            opening = say("if {}, the game ends", at.clause(ending.when))
        result = say("the {} score wins; equal {} scores draw", best, best)
        if at.layout.sides == 1:
            result = say("the score is the result")
        if ending.winners:
            result = say("{}, whatever the scores", _outcome(ending.winners, "win", at))
        if ending.losers:
            others = "" if isinstance(plain(ending.losers), Everything) else ", and any others win"
            result = say("{}{}", _outcome(ending.losers, "lose", at), others)
        text = at.worded(ending.part.span, say("{}: {}.", opening, result))
        steps.append(Step(text, (), at.notes(ending.part.span), tags=at.tags(ending.part)))
    if not one_deal:
        steps.append(Step(say("otherwise, play another deal." if steps else "play another deal.")))
    blocks = (say("After each deal:"),) * (len(steps) > 1)
    yield Entry(("end", ""), blocks=blocks, steps=tuple(steps))
