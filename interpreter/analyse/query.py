"""Type expressions that are asked of a game from outside its rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..machine.layout import Per, Type
from ..syntax import model
from . import typed
from .expressions import Expressions
from .problems import Problems
from .scope import CONTEXT_WORDS, Scope, in_question
from .statements import names_cards
from .typed_play import TypedRules


@dataclass(frozen=True)
class TypedQuery:
    """The `expressions` are worked out for the `owner` in question, if all the `tests` hold."""

    owner: typed.Symbol | None
    tests: tuple[typed.Expr, ...]
    expressions: tuple[typed.Expr, ...]


def analyse_query(
    rules: TypedRules,
    problems: Problems,
    expressions: Sequence[model.Expr],
    tests: Sequence[model.Expr],
    per: Per,
    to_show: bool,
) -> TypedQuery:
    """What has an error is left out."""
    an = Expressions(replace(rules, used=set()), problems)
    owner = None if per == "table" else in_question(CONTEXT_WORDS[per], expressions[0].span)
    scope = Scope().about(owner) if owner else Scope()
    values, flags = [], []
    for node in expressions:
        with problems.reporting():
            values.append(_shown(an, node, scope) if to_show else an.value(node, scope))
    for node in tests:
        with problems.reporting():
            flags.append(an.expecting(node, scope, Type.FLAG))
    return TypedQuery(owner, tuple(flags), tuple(values))


def _shown(an: Expressions, node: model.Expr, scope: Scope) -> typed.Expr:
    """Groups of cards can be shown though no cell holds them, and a hand is shown by its cards."""
    if (meaning := an.meaning(node, scope)).type is Type.GROUPS:
        return meaning
    value = an.settled(meaning, scope)
    return (
        an.to(value, Type.CARDS, scope) if value.type is Type.HAND and names_cards(value) else value
    )
