"""Look into the parts that nothing uses, whose types no use has settled."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..errors import Diagnostic
from ..machine.layout import Type
from ..syntax import model
from .analyser import Analyser
from .combinations import combination
from .definitions import has_a_result
from .expressions import Expressions
from .problems import PastLimit, Problems
from .scope import CONTEXT_WORDS, GROUP_WORD, Binding, Scope, in_question
from .statements import Statements
from .typed import Node
from .typed_play import TypedRules

_NOT_NAMES_OF_THINGS = (
    "name",
    "verb",
    "what",
    "which",
    "parameters",
    "place",
    "face",
    "alike",
    "order",
)
_NAMING_GROUPS = model.Combination | model.SeveralCards | model.Where | model.Best
_Usable = model.Definition | model.Procedure | model.Table | model.Rule | model.Combination


def _unused(rules: TypedRules) -> list[_Usable]:
    parts = rules.book.parts.values()
    return [part for part in parts if isinstance(part, _Usable) and id(part) not in rules.used]


def check_names(an: Analyser) -> None:
    """A name that means nothing is an error wherever it stands."""
    unused = _unused(an.rules)
    known = {*an.names.known(), *an.layout.words} if unused else set()
    for part in unused:
        binders = model.Let | model.Each | model.Argument | model.Quantified
        bound = {node.name.text for node in part.walk() if isinstance(node, binders)}
        bound |= {name.text for name in getattr(part, "parameters", ())}
        if isinstance(part, model.Rule) and part.so_that:
            continue  # it sees the names of an offer
        if any(isinstance(each, _NAMING_GROUPS) for each in part.walk()):
            bound.add(GROUP_WORD)
        for name in _mentioned(part):
            if name.text not in known and name.text not in bound:
                with an.problems.reporting():
                    raise an.names.unknown(name, Scope())


def _mentioned(part: model.Node) -> Iterator[model.Name]:
    for node in part.walk():
        for field, value in node:
            if field not in _NOT_NAMES_OF_THINGS or isinstance(node, model.Call | model.Do):
                children = value if isinstance(value, tuple) else (value,)
                yield from (child for child in children if isinstance(child, model.Name))


def analyse_unused(rules: TypedRules) -> tuple[list[Node], list[Diagnostic]]:
    """What can be typed of those parts, and what would be an error at any use of them.

    Everything is taken to be in question, and what depends on a parameter is passed over.
    """
    problems = Problems()
    nodes: list[Node] = []
    an = Expressions(replace(rules, used=set()), problems)
    at = rules.book.start
    anywhere = Scope(exits=("phase", "deal")).about(in_question(Type.HAND, at))
    for word in ("card", "suit", "rank", "number"):
        if not rules.book.find(("name", word)):
            anywhere = anywhere.bind(in_question(CONTEXT_WORDS[word], at))
    with suppress(PastLimit):
        for part in _unused(rules):
            scope = anywhere
            for name in getattr(part, "parameters", ()):
                scope = scope.with_binding(name.text, Binding(None))
            with problems.reporting():
                nodes += _typed(an, part, scope)
    return nodes, problems.found


def _typed(an: Analyser, part: _Usable, scope: Scope) -> Iterator[Node]:
    match part:
        case model.Definition():
            yield an.meaning(part.value, scope)
        case model.Combination():
            yield combination(an, part, scope, part.name.span)
        case model.Procedure() if has_a_result(part):
            yield an.steps(part, scope)
        case model.Procedure():
            yield from Statements(an).block(part.body, scope)
        case model.Table():
            for row in part.rows:
                yield an.value(row.value, scope)
        case model.Rule() if not part.so_that:
            yield an.meaning(part.items, scope)
            yield from filter(None, [an.test(part.when, scope)])
