"""Type expressions that are asked of a game from outside its rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..machine.layout import Per, Type
from ..syntax import model
from . import typed
from .expressions import Expressions
from .problems import Problems
from .scope import CONTEXT_WORDS, Scope, in_question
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
) -> TypedQuery:
    """What has an error is left out."""
    an = Expressions(replace(rules, used=set()), problems)
    owner = None if per == "table" else in_question(CONTEXT_WORDS[per], expressions[0].span)
    scope = Scope().about(owner) if owner else Scope()
    values, flags = [], []
    for node in expressions:
        with problems.reporting():
            values.append(an.value(node, scope))
    for node in tests:
        with problems.reporting():
            flags.append(an.expecting(node, scope, Type.FLAG))
    return TypedQuery(owner, tuple(flags), tuple(values))
