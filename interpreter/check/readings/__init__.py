"""Warnings where a card player would read a phrase otherwise than the language does.

Each finder looks at one node of the typed rules, or at them all. It answers with an `Ambiguity`,
whose readings are edits to the file, so that a message can show them and an editor can make them.
"""

from ...analyse.typed_play import TypedRules
from . import blocks, cards, deck, logic, names, numbers, owners, sets, winners
from .ambiguity import Ambiguity
from .file import TypedFile

_OF_A_NODE = (
    sets.pick_before_narrowing,
    sets.alternatives,
    sets.kind_before_except,
    sets.where_after_or,
    logic.and_with_or,
    logic.not_before_or,
    logic.reach_of_quantifier,
    numbers.sum_beside_conditional,
    numbers.sum_before_mod,
    numbers.sum_after_lookup,
    cards.everybodys_cards,
    cards.all_or_any,
    owners.not_the_named_one,
    owners.compared_with_itself,
    names.let_hides_value,
    blocks.indented_after_colon,
    blocks.order_ignored,
)
_OF_THE_FILE = (
    names.reaches_other_files,
    deck.suits_swept_in,
    deck.ranks_upwards,
    winners.winner_undone,
    winners.winner_too_late,
)


def ambiguities(*typings: TypedRules) -> list[Ambiguity]:
    """Those in the file that is being checked, or in the examples that it is typed for."""
    found = {(each.code, each.span): each for rules in typings for each in _in_typing(rules)}
    return list(found.values())


def _in_typing(rules: TypedRules) -> list[Ambiguity]:
    file = TypedFile(rules)
    found = [each for site in file.own for finder in _OF_A_NODE for each in finder(file, site)]
    if rules.example is None:
        found += (each for finder in _OF_THE_FILE for each in finder(file))
    # A definition may have been typed for several uses.
    distinct = {(each.code, each.span): each for each in reversed(found)}
    return sorted(distinct.values(), key=lambda each: (each.span.start, each.span.end))
