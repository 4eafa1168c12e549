"""Type the uses of definitions, tables and procedures.

A definition declares no types, and sees whoever and whatever is in question where it is used. So
its body is typed for the types that a use gives it, and that instance serves every later use with
the same types of arguments and the same meanings for the words that the body looked at.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import Span
from ..machine.layout import SET_OF, Type
from ..syntax import model
from . import typed
from .analyser import Analyser, KnownInstance, check_count
from .conversions import require_fixed, shared_type
from .names import Callee, is_in_bundled_library
from .scope import LOOP_EXITS, PASSED_ON, WORD_FOR, Binding, Scope, check_name, in_question
from .typed import Expr, Instance, Symbol
from .typed_play import Do, Leave, asks

Body = Expr | tuple[typed.Statement, ...]


class Argument(NamedTuple):
    value: Expr
    word: str | None = None  # if it spells a word of an option or value, whatever else it means


def argument(an: Analyser, node: model.Expr, scope: Scope) -> Argument:
    """It keeps waiting for an owner only if none is in question yet."""
    word = None
    if isinstance(node, model.Name) and (local := scope.get(node.text)):
        word = local.symbol.word if local.symbol else None
    elif isinstance(node, model.Name) and node.text in an.layout.words[1:]:
        word = node.text
        if an.names.find(node) is None:
            return Argument(an.names.word(word, node.span), word)
    return Argument(_owned_if_possible(an, an.meaning(node, scope), scope), word)


def _owned_if_possible(an: Analyser, meaning: Expr, scope: Scope) -> Expr:
    is_owned = isinstance(meaning, typed.Unowned) and scope.owner(meaning.span)
    return an.settled(meaning, scope) if is_owned else meaning


def has_a_result(part: model.Procedure) -> bool:
    return any(isinstance(each, model.Result) for each in part.walk())


def call(an: Analyser, part: Callee, arguments: Sequence[Argument], scope: Scope, at: Span) -> Expr:
    """The use of a definition or a table as a value."""
    name, subject, about = part.name.text, None, None
    if isinstance(part, model.Procedure) and not has_a_result(part):
        message = f"`{name}` is something to do, and has no value."
        raise at.error("type-mismatch", message, f"Write `do {name}` on a line of its own.")
    if isinstance(part, model.Table):
        check_count(name, arguments, 1, at)
        key = an.settled(arguments[0].value, scope)
        is_card = key.type in (Type.CARDS, Type.HAND)
        arguments = [Argument(an.to(key, Type.CARD, scope) if is_card else key)]
    elif len(arguments) == 1 and not part.parameters:
        subject, arguments = an.settled(arguments[0].value, scope), []
        if subject.type is Type.CARDS:
            subject = an.to(subject, Type.CARD, scope)
        if subject.type not in WORD_FOR:
            subject = an.owner(subject)
        about = in_question(subject.type, subject.span)
        scope = scope.about(about)

    def body(parameters: Sequence[Symbol], inner: Scope) -> Expr:
        if isinstance(part, model.Table):
            return rows(an, part, typed.Local(part.span, parameters[0].type, parameters[0]), inner)
        if isinstance(part, model.Procedure):
            return an.steps(part, inner)
        return _owned_if_possible(an, an.meaning(part.value, inner), inner)

    scope = replace(scope, exits=(), together=False, in_example=False, computing=False)
    instance, context = instantiate(an, part, arguments, scope, at, body)
    result = instance.body
    assert isinstance(result, Expr)
    if isinstance(result, typed.Unowned):
        return typed.Unowned(at, result.type, result.target)
    if subject and about and about.fixed:
        require_fixed(subject)
    values = tuple(each.value for each in arguments)
    return typed.Call(at, result.type, instance, values, context, subject, about)


def number_of_card(an: Analyser, part: Callee, card: Symbol, scope: Scope, at: Span) -> Expr:
    """A table or definition that is named at `at` without its argument, as in `points in taken`."""
    each = Argument(typed.Local(at, Type.CARD, card, implied=True))
    return an.to(call(an, part, [each], scope, at), Type.NUMBER, scope)


def instantiate(
    an: Analyser,
    part: Callee,
    arguments: Sequence[Argument],
    scope: Scope,
    at: Span,
    body: Callable[[Sequence[Symbol], Scope], Body],
) -> tuple[Instance, tuple[Expr, ...]]:
    """The instance for a use, and what to pass for its context."""
    parameters = _parameters(part, arguments, at)
    scope = scope.for_definition()
    place = scope.exits, scope.together, scope.in_example, scope.printed_suits
    known = an.instances.setdefault((id(part), *map(_signature, parameters), place), [])
    for found in known:
        if all(_meaning_of(word, scope) == meant for word, meant in found.relies_on.items()):
            an.reach(an.depth + found.depth, at)
            break
    else:
        with an.problems.inside(part, at):
            found = _new_instance(an, part, parameters, scope, body)
        known.append(found)
    instance = found.instance
    instance.uses += 1
    passed = [scope.names[each.name].symbol for each in instance.context]
    context = tuple(typed.Local(at, each.type, each, implied=True) for each in passed if each)
    values = (*(each.value for each in arguments), *context)
    for symbol, value in zip((*instance.parameters, *instance.context), values, strict=True):
        if symbol.fixed:
            require_fixed(value)
    return instance, context


def _parameters(part: Callee, arguments: Sequence[Argument], at: Span) -> tuple[Symbol, ...]:
    if isinstance(part, model.Table):
        return (Symbol("key", arguments[0].value.type, "parameter", part.name.span),)
    check_count(part.name.text, arguments, len(part.parameters), at)
    return tuple(
        Symbol(
            check_name(name),
            value.type,
            "parameter",
            name.span,
            word=word,
            unowned=value.target if isinstance(value, typed.Unowned) else None,
        )
        for name, (value, word) in zip(part.parameters, arguments, strict=True)
    )


def _new_instance(
    an: Analyser,
    part: Callee,
    parameters: tuple[Symbol, ...],
    outer: Scope,
    body: Callable[[Sequence[Symbol], Scope], Body],
) -> KnownInstance:
    own: dict[Symbol, Symbol] = {}
    names: dict[str, Binding] = {}
    for word, binding in outer.names.items():
        if symbol := binding.symbol:
            copy = replace(symbol, name=word, kind="context", span=part.name.span, fixed=False)
            binding = replace(binding, symbol=own.setdefault(symbol, copy))
        names[word] = binding
    inner = replace(outer, names=names, consulted=set())
    for parameter in () if isinstance(part, model.Table) else parameters:
        inner = inner.bind(parameter)

    deepest, an.deepest = an.deepest, an.depth
    result = body(parameters, inner)
    depth, an.deepest = an.deepest - an.depth, max(deepest, an.deepest)

    nodes = [
        node for top in (result if isinstance(result, tuple) else [result]) for node in top.walk()
    ]
    exits = frozenset(node.what for node in nodes if isinstance(node, Leave)).difference(LOOP_EXITS)
    exits = exits.union(*(node.instance.exits for node in nodes if isinstance(node, Do)))
    mentioned = {node.symbol for node in nodes if isinstance(node, typed.Local)}
    context = tuple(symbol for symbol in own.values() if symbol in mentioned)
    relies_on = {word: _meaning_of(word, outer) for word in PASSED_ON if word in inner.consulted}
    instance = Instance(
        part, parameters, context, result, exits, isinstance(result, tuple) and asks(result)
    )
    return KnownInstance(instance, relies_on, depth)


def _signature(symbol: Symbol) -> Hashable:
    return symbol.type, symbol.word, symbol.unowned


def _meaning_of(word: str, scope: Scope) -> Hashable:
    """All that typing can depend on. `player` may be a name of its own, or the `hand`'s player."""
    binding = scope.get(word)
    if binding is None or binding.symbol is None:
        return binding
    first = next(name for name, each in scope.names.items() if each.symbol is binding.symbol)
    return first, binding.type, _signature(binding.symbol)


def rows(an: Analyser, table: model.Table, key: Expr, scope: Scope) -> typed.Rows:
    values = []
    for row in table.rows:  # with few frames, so that tables can nest to the limit
        values.append(an.settled(an.meaning(row.value, scope), scope))
    type, kept = shared_type(values), []
    for row, value in zip(table.rows, values, strict=True):
        keys = (each for each in row.keys if not _is_absent_rank(an, key, each))
        tests = tuple(test for each in keys if (test := _key_test(an, key, each, scope)))
        if tests or not row.keys:
            kept.append(typed.Row(row.span, row, tests, an.to(value, type, scope)))
    return typed.Rows(table.span, type, table, key, tuple(kept))


def _is_absent_rank(an: Analyser, key: Expr, node: model.Expr) -> bool:
    """The bundled libraries list all the ranks of a full pack, and serve a shorter one too."""
    if key.type not in (Type.CARD, Type.RANK) or not is_in_bundled_library(node.span):
        return False
    return node.span.text not in an.layout.ranks


def _key_test(an: Analyser, key: Expr, node: model.Expr, scope: Scope) -> typed.Comparison | None:
    """None where the key is plain `none`, and this is a row for something else."""
    relation: typed.Relation = "equals"
    text = node.text if isinstance(node, model.Name) else None
    if text == "none" and key.type is not Type.FLAG:
        relation, other = "is none", an.meaning(node, scope)
    elif key.type is Type.NONE:
        return None
    elif key.type is Type.WORD and text and text in an.layout.words:
        other = an.names.word(text, node.span)
    elif key.type in SET_OF:
        relation, other = "is in", an.expecting(node, scope, SET_OF[key.type])
    else:
        other = an.meaning(node, scope)
        if key.type is Type.NUMBER and other.type is Type.NUMBERS:
            relation = "is in"
        else:
            other = an.to(other, key.type, scope)
    return typed.Comparison(node.span, Type.FLAG, key, relation, other)
