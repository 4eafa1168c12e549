"""Expand the use of a definition: fill it in if it is small or used once, and else call it.

A definition is expanded once with variables for its parameters, for all the uses whose arguments
have the same shape. The shape is what cannot be put in a variable: a constant that has to stay
one, which zone is meant, the words of a text. The rest of an argument is passed.

A definition that gives a value works an argument out only where it needs it, so that
`guard(maker is not none, score of maker)` is safe. A call works all its arguments out first. So a
use is filled in, whatever its size, if an argument could fault and the body might not need it.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ..analyse import typed
from ..core import algebra as al
from ..core import tree
from ..core.tree import Const, Expr, Phrase, Variable
from ..errors import Span
from ..machine.layout import Type
from ..syntax import model
from . import effects, places
from .expander import Between, Bindings, Expander, KeptHand, Meaning, Numbers
from .groups import Groups
from .tableau import Places

_SMALL_BODY = 56
_SMALL_ARGUMENTS = 24  # filling in copies an argument to each place that mentions it
_CHEAP_TEST = 1_000  # to work out at each use, in order to see which branch it takes


@dataclass
class _Passing:
    """Splits arguments into their shape and the values to pass, each in a new variable."""

    stays_constant: Callable[[Expr], bool]  # whether a constant is part of the shape
    zones_by_reference: bool  # whether a zone is passed as the place, and not as its cards
    shape: list[Hashable] = field(default_factory=list)
    passed: dict[Variable, Expr] = field(default_factory=dict)

    def bind(self, symbols: Sequence[typed.Symbol], given: Bindings) -> Bindings:
        return {
            symbol: self._meaning(symbol, given[symbol]) for symbol in symbols if symbol in given
        }

    def _meaning(self, symbol: typed.Symbol, meaning: Meaning) -> Meaning:
        self.shape.append(isinstance(meaning, Expr) or type(meaning).__name__)
        match meaning:
            case Places():
                self.shape.append((meaning.zones, meaning.face_down, meaning.number is None))
                owner = (
                    meaning.owner
                    if meaning.zones[0][0].per == "table"
                    else self._value(symbol, meaning.owner)
                )
                number = self._value(symbol, meaning.number) if meaning.number else None
                return replace(meaning, owner=owner, number=number)
            case Numbers() | Groups():
                self.shape.append(meaning)
                return meaning
            case Between() if self.zones_by_reference and (meaning.low.reads or meaning.high.reads):
                self.shape.append(meaning)  # like a `where`, it follows the values that it mentions
                return meaning
            case Between():
                return Between(self._value(symbol, meaning.low), self._value(symbol, meaning.high))
            case KeptHand():
                return KeptHand(
                    self._value(symbol, meaning.hand), self._value(symbol, meaning.cards)
                )
            case Phrase():
                self.shape.append((meaning.pieces, *(hole.type for hole in meaning.holes)))
                return Phrase(meaning.pieces, tuple(self._value(symbol, x) for x in meaning.holes))
        return self._value(symbol, meaning)

    def _value(self, symbol: typed.Symbol, value: Expr) -> Expr:
        if symbol.fixed and not value.reads and (constant := al.constant(value)) is not None:
            value = Const(value.type, constant)
        match value:
            case Const() if symbol.fixed or value.type is Type.NONE or self.stays_constant(value):
                self.shape.append((value.type, value.value))
                return value
            case tree.Given():  # the body may test for `none` before it needs the number
                self.shape.append((value.trouble.phrase, isinstance(value.operand, Const)))
                if isinstance(value.operand, Const):
                    return value
                trouble = replace(value.trouble, span=symbol.span)
                return tree.Given(value.type, self._value(symbol, value.operand), trouble)
            case tree.Read(variable=variable) if variable.ordered or (
                self.zones_by_reference
                and (variable.kind == "zone" or (symbol.kind == "context" and variable.settable))
            ):
                self.shape.append(variable)
                is_owned = variable.per != "table"
                return replace(value, owner=self._value(symbol, value.owner)) if is_owned else value
            case _ if not self.zones_by_reference and places.in_a_pile(value):
                self.shape.append(value)  # it has a top and a bottom
                return value
        parameter = Variable(symbol.name, "local", value.type, symbol.span, settable=False)
        parameter.never_none = effects.never_none(value)
        self.shape.append(parameter.never_none)
        self.passed[parameter] = value
        return al.read(parameter)


def arguments(
    ex: Expander, instance: typed.Instance, nodes: Sequence[typed.Expr], bound: Bindings
) -> Bindings:
    """What each parameter and context symbol stands for. An unowned thing needs no value."""
    pairs = zip((*instance.parameters, *instance.context), nodes, strict=True)
    return {symbol: ex.meaning(node, bound) for symbol, node in pairs if symbol.unowned is None}


@contextmanager
def _inside(ex: Expander, instance: typed.Instance, at: Span) -> Iterator[None]:
    part = instance.part
    what = f"the {'table' if isinstance(part, model.Table) else 'definition'} `{instance.name}`"
    with ex.problems.inside(part, at), ex.budget.spending_on(what, part.name.span):
        yield


def _is_used_once(ex: Expander, instance: typed.Instance) -> bool:
    """A table does not count, since filling it in would repeat its key in every row."""
    return instance.uses == 1 and not ex.fixed_loops and not isinstance(instance.part, model.Table)


def call(ex: Expander, node: typed.Call, bound: Bindings) -> Meaning:
    instance, body, at = node.instance, node.instance.body, node.span
    assert isinstance(body, typed.Expr)
    if node.about and node.subject:
        bound = {**bound, node.about: ex.meaning(node.subject, bound)}
    given = arguments(ex, instance, (*node.arguments, *node.context), bound)
    passing = _Passing(stays_constant=lambda _: False, zones_by_reference=False)
    general = passing.bind(list(given), given)
    is_light = sum(each.size for each in passing.passed.values()) <= _SMALL_ARGUMENTS
    with _inside(ex, instance, at):
        if node.type in (Type.NUMBERS, Type.GROUPS, Type.TEXT) or (
            is_light and _is_used_once(ex, instance)
        ):
            return _at(ex.meaning(body, given), body, at)
        key = instance, *passing.shape
        if key not in ex.routines:
            before, result = ex.budget.work, _at(ex.meaning(body, general), body, at)
            ex.routines[key] = None, 0  # some places of a layout, say, fit in no cell
            if isinstance(result, Expr):
                made = tree.Function(
                    instance.name, instance.part.name.span, tuple(passing.passed), result
                )
                ex.routines[key] = made, max(ex.budget.work - before, result.size)
        function, size = ex.routines[key]
        if not isinstance(function, tree.Function):
            return ex.meaning(body, given)
        values = tuple(passing.passed.values())
        if isinstance(function.body, Const):
            return function.body
        if (is_light and size <= _SMALL_BODY) or _must_be_filled_in(ex, function, values):
            return _at(ex.meaning(body, given), body, at)
    return ex.folded(tree.Call(node.type, function, values), at)


def _at(meaning: Meaning, body: typed.Expr, use: Span) -> Meaning:
    """A table's lookup is placed where the table is used."""
    if isinstance(body, typed.Rows) and isinstance(meaning, tree.Lookup):
        return replace(meaning, span=use)
    return meaning


def _must_be_filled_in(ex: Expander, function: tree.Function, values: Sequence[Expr]) -> bool:
    # A statement may change a place, `is none` may ask about a number that has no value, and a
    # constant may decide which moves there are. A call would hide all three.
    if isinstance(_selected(ex, function, values), tree.Read | tree.Given | Const):
        return True
    if places.in_a_pile(function.body):
        return True  # it has a top and a bottom
    pairs = zip(function.parameters, values, strict=True)
    risky = {parameter for parameter, value in pairs if effects.may_fault(value)}
    return bool(risky) and not risky <= effects.always_read(function.body)


def _selected(ex: Expander, function: tree.Function, values: Sequence[Expr]) -> Expr:
    """The branch of the body that the constants among the arguments select."""
    pairs = zip(function.parameters, values, strict=True)
    known = {parameter: value for parameter, value in pairs if isinstance(value, Const)}

    def settled(expr: Expr) -> Expr:
        if not known or not expr.reads <= known.keys() or expr.cost > _CHEAP_TEST:
            return expr
        ex.budget.spend(function.span, expr.cost // 50)
        return al.substitute(expr, known)

    body = function.body
    while isinstance(body, tree.Cond) and isinstance(test := settled(body.test), Const):
        body = body.yes if test.value else body.no
    if isinstance(body, tree.Call):
        return _selected(ex, body.function, [settled(each) for each in body.arguments])
    return body


def do(
    ex: Expander,
    instance: typed.Instance,
    given: Bindings,
    exits: Hashable,
    at: Span,
    expand: Callable[[Bindings], tree.Body],
) -> tree.Body:
    """A zone is passed as the place, and any other value as it is at the time of the `do`."""
    with _inside(ex, instance, at):
        if not _is_used_once(ex, instance):
            # A constant such as a flag or a card may decide which moves there are.
            passing = _Passing(
                stays_constant=lambda value: value.type is not Type.NUMBER, zones_by_reference=True
            )
            general = passing.bind(list(given), given)
            key = instance, exits, *passing.shape
            if key not in ex.routines:
                before, span = ex.budget.work, instance.part.name.span
                made = tree.Procedure(instance.name, span, tuple(passing.passed), expand(general))
                ex.routines[key] = made, ex.budget.work - before
            procedure, size = ex.routines[key]
            assert isinstance(procedure, tree.Procedure)
            if size > _SMALL_BODY:
                passed = dict(zip(procedure.parameters, passing.passed.values(), strict=True))
                return (*_assigned(passed, at), tree.Do(at, procedure))
        passing = _Passing(stays_constant=lambda _: True, zones_by_reference=True)
        own = passing.bind(instance.parameters, given)
        return (*_assigned(passing.passed, at), *expand({**given, **own}))


def _assigned(passed: dict[Variable, Expr], at: Span) -> tree.Body:
    return tuple(tree.Assign(at, al.read(parameter), value) for parameter, value in passed.items())
