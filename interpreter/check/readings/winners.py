"""A `set winner` that does not decide who takes the trick."""

from collections.abc import Iterator
from typing import NamedTuple

from ...analyse import typed
from ...analyse import typed_play as play
from ...analyse.typed import Expr
from ...analyse.typed_play import with_definitions
from ...machine.instructions import NONE
from ...syntax import model
from .ambiguity import Ambiguity, Reading
from .edits import Edit, after, before, margin, surrounded
from .file import TypedFile


class _Assignment(NamedTuple):
    """A `set` in an `after each ...`, and the tests that it runs under."""

    statement: play.Set
    tricks: play.Tricks
    tests: list[Expr]


def winner_undone(file: TypedFile) -> Iterator[Ambiguity]:
    """`if card is Dragon: set winner to player` holds only until a better card is played.

    All is well if some `set winner` does not depend on the card just played, and so is made again
    after every card, or if the author weighs the card against those before it.
    """
    found = list(_assignments(file, "winner", "card"))
    weighing = {file.rules.built_in[name] for name in ("winning_card", "trick")}
    sound = set()
    for _, tricks, tests in found:
        read = (each for test in tests for each in with_definitions(test))
        weighs = any(isinstance(each, typed.Stored) and each.variable in weighing for each in read)
        if weighs or not any(map(_is_about_this_card, tests)):
            sound.add(tricks)
    message = "A later card that beats `winning_card` takes the trick back from this winner."
    for node, tricks, _ in found:
        if tricks not in sound and node.span.source == file.source:
            readings = _winner_readings(file, node, tricks)
            yield Ambiguity("winner-undone", node.span, message, readings)


def winner_too_late(file: TypedFile) -> Iterator[Ambiguity]:
    """By `after each trick` the trick is given out. An author who sets `leader` there knows."""
    sound = {each.tricks for each in _assignments(file, "leader", "trick")}
    leads, taken_back = "set leader to winner", "subtract 1 from tricks of winner"
    given = ["move trick to taken of winner", "add 1 to tricks of winner", leads]
    message = "By now the trick has been taken and counted, and its taker has the next lead."
    for node, tricks, _ in _assignments(file, "winner", "trick"):
        if tricks not in sound and (at := node.span).source == file.source:
            readings = (
                Reading("a change to what `winner` says and no more", surrounded(at, [leads], [])),
                Reading("the trick and the lead too", surrounded(at, [taken_back], given)),
            )
            yield Ambiguity("winner-too-late", at, message, readings)


def _assignments(file: TypedFile, name: str, after_each: str) -> Iterator[_Assignment]:
    for site in file.sites:
        node = site.node
        if not isinstance(node, play.Set) or not isinstance(target := node.target, typed.Stored):
            continue
        if target.variable is not file.rules.built_in[name]:
            continue
        around = [node, *(each.node for each in site.ancestors())]
        for at, tricks in enumerate(around):
            if isinstance(tricks, play.Tricks):
                block = tricks.after_card if after_each == "card" else tricks.after_trick
                tests = [each.test for each in around[:at] if isinstance(each, play.If)]
                if around[at - 1] in block:
                    yield _Assignment(node, tricks, tests)
                break


def _is_about_this_card(test: Expr) -> bool:
    read = (each.symbol for each in test.walk() if isinstance(each, typed.Local))
    return any(each.name in ("card", "hand") and not test.span.covers(each.span) for each in read)


def _winner_readings(file: TypedFile, node: play.Set, tricks: play.Tricks) -> tuple[Reading, ...]:
    now, other = "a winner until a better card comes", "a winner whatever follows"
    # This says again what the trick does anyway, but `is` would take an equal card for the best.
    cards = enumerate(file.rules.layout.cards)
    has_equals = any(card.face != at and card.suit != NONE for at, card in cards)
    weighed = "if card is winning_card: set winner to " + ("winner" if has_equals else "hand")
    if tricks.span.source != file.source:
        return (
            Reading(now, advice=f"put `{weighed}` before this"),
            Reading(other, advice="keep it in a value, and `set winner` to that after every card"),
        )
    lines = [each.span for each in tricks.source.lines or () if isinstance(each, model.After)]
    space = margin(lines[0])
    between = "\n  " if space is None else f"\n{space}"
    name = file.fresh_name("sure_winner")
    part = next(each for each in file.written.entries if each.span.covers(tricks.span))
    again = (
        f"{between}after each card: if {name} is not none: set winner to {name}"
        f"{between}after each trick {{ set {name} to none }}"
    )
    kept = (
        after(part.span, f"\nvalue {name}: hand"),
        Edit(node.target.span, name),
        after(lines[-1], again),
    )
    restated = before(lines[0], f"after each card: {weighed}{between}")
    return Reading(now, (restated,)), Reading(other, kept)
