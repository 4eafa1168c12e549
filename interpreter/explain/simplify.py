"""Prepare typed rules for reading: work out what the options settle, drop what they switch off,
and fill in the definitions that are easier to read on the spot than to look up.

Only a small definition, or a procedure with a single use, is filled in, so the result is at most
a constant factor larger than the typed rules.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar, cast

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_WORDS
from ..analyse.typed import Expr, Instance, Node, Symbol, plain
from ..core.tree import Variable
from ..errors import Span
from ..expand.constants import constant
from ..machine.layout import Type
from ..syntax import model
from .document import Block
from .shapes import literal, numbers

NodeT = TypeVar("NodeT", bound=Node)
Arguments = Mapping[Symbol, Expr]
Named = Variable | Instance | typed.Combination | Symbol

_SMALL_TEST, _SMALL_PROCEDURE, LARGEST_WORKED_OUT = 14, 60, 500  # in nodes
_BINDERS = typed.Where | typed.Quantified | typed.Summary | typed.Best | typed.Split
_BINDING_STEPS = play.Each | play.Turns | play.Ask | play.Tricks | play.Let
_NOTHING = Type.NONE, Type.EMPTY
_IDENTITIES = {("+", 0), ("-", 0), ("*", 1)}


@dataclass(eq=False)
class FilledIn(typed.Statement):
    """A procedure in place of its `do`."""

    part: model.NamedPart = field(repr=False)
    body: play.Block


@dataclass(eq=False)
class Alias(play.Let):
    """A parameter that follows a zone, a hand or a range through the game."""


@dataclass
class Usage:
    """What some nodes do, with all the definitions that they use."""

    size: int = 0
    reads: set[Variable] = field(default_factory=set)
    writes: set[Variable] = field(default_factory=set)
    kinds: set[type] = field(default_factory=set)
    types: set[Type] = field(default_factory=set)

    def include(self, other: "Usage") -> None:
        self.size += other.size
        self.reads |= other.reads
        self.writes |= other.writes
        self.kinds |= other.kinds
        self.types |= other.types

    def has(self, kind: Any) -> bool:
        return any(issubclass(each, kind) for each in self.kinds)


@dataclass(eq=False)
class Retold(typed.Statement):
    """An author's comment in place of some steps, with what they do and the names that it uses."""

    comment: tuple[Block, ...]
    effect: Usage
    named: tuple[Named, ...]


class Simplifier:
    """`absorbed` gathers the definitions whose names have given way to their meanings, and `retold`
    the places whose comments stand for them."""

    def __init__(self, rules: play.TypedRules) -> None:
        self.rules = rules
        self.absorbed: dict[Instance, None] = {}
        self.retold: set[Span] = set()
        self._uses = Counter(node.instance for node in rules.walk() if isinstance(node, play.Do))
        self._usages: dict[Instance, Usage] = {}
        self._fixed: set[Node] = set()

    def usage(self, body: Node | tuple[Node, ...] | Instance) -> Usage:
        if isinstance(body, Instance):
            if body not in self._usages:
                self._usages[body] = self.usage(body.body)
            return self._usages[body]
        usage = Usage()
        tops = body if isinstance(body, tuple) else (body,)
        for node in (node for top in tops for node in top.walk()):
            usage.size += not isinstance(node, typed.Convert)
            usage.kinds.add(type(node))
            usage.types.update([node.type] if isinstance(node, Expr) else ())
            match node:
                case Retold():
                    usage.include(node.effect)
                case typed.Stored() | typed.Team():
                    usage.reads.add(node.variable)
                case play.Set() | play.Add() if isinstance(node.target, typed.Stored):
                    usage.writes.add(node.target.variable)
                case play.Set() | play.Add():  # a definition may name what is changed
                    usage.writes |= self.usage(node.target).reads
                case typed.Call() | play.Do():
                    usage.include(self.usage(node.instance))
        return usage

    def description(self, instance: Instance) -> Retold | None:
        """The comment that stands for a definition's meaning. An author is told the meaning."""
        return None

    def simplified(self, node: NodeT, given: Arguments) -> NodeT:
        """A node with all that is below it simplified. `given` replaces some local names."""
        if isinstance(node, Expr):
            return cast(NodeT, self._expression(node, given))
        return self._rebuilt(node, given)

    def live(self, nodes: Iterable[Node], given: Arguments) -> tuple[Any, ...]:
        """Those of some statements, parts or lines that can have an effect."""
        found: list[Node] = []
        for node in nodes:
            found += self._live(node, given)
            if found and isinstance(found[-1], play.Leave | play.Result):
                break
        return tuple(found)

    def _rebuilt(self, node: NodeT, given: Arguments, **changes: Any) -> NodeT:
        for each in (each for each in fields(node) if each.name not in changes):
            value = getattr(node, each.name)
            if isinstance(value, Node):
                changes[each.name] = self.simplified(value, given)
            elif isinstance(value, tuple) and value and isinstance(value[0], Node):
                changes[each.name] = self.live(value, given)
        return replace(node, **changes)

    def _live(self, node: Node, given: Arguments) -> Iterator[Node]:
        # The conditions come first, so that nothing counts as used for what they switch off.
        tests = {
            name: self._expression(test, given)
            for name in ("obeyed_when", "when", "test", "count")
            if not isinstance(node, Expr) and (test := getattr(node, name, None))
        }
        values = [literal(test) for test in tests.values()]
        match node:
            case play.Do():
                yield self._procedure(self._rebuilt(node, given))
            case play.If() if values != [None]:
                yield from self.live(node.yes if values[0] else node.no, given)
            case play.Repeat() if values == [1] and not self.usage(node).has(play.Leave):
                yield from self.live(node.body, given)
            case Expr():
                yield self._expression(node, given)
            case Retold():
                yield node
            case _ if 0 not in values or isinstance(node, play.Tricks):
                yield self._rebuilt(node, given, **tests)

    def _procedure(self, node: play.Do) -> Node:
        instance, usage = node.instance, self.usage(node.instance)
        uses = self._uses[instance]
        is_repetitive = usage.size > _SMALL_TEST and uses * usage.size > 3 * _SMALL_PROCEDURE
        if uses > 1 and (usage.size > _SMALL_PROCEDURE or is_repetitive):
            return node
        given, lets = dict(zip(instance.context, node.context, strict=True)), list[play.Let]()
        for symbol, argument in zip(instance.parameters, node.arguments, strict=True):
            if self._means_the_same(argument, usage):
                given[symbol] = argument
            elif followed := _followed(symbol, argument):
                lets.append(Alias(argument.span, symbol, followed, False))
            else:
                lets.append(play.Let(argument.span, symbol, argument, False))
        assert isinstance(instance.body, tuple)
        return FilledIn(node.span, instance.part, (*lets, *self.live(instance.body, given)))

    def _means_the_same(self, argument: Expr, inside: Usage) -> bool:
        """Whether an argument's own words would do all through a procedure."""
        match argument := plain(argument):
            case typed.Local():
                return not inside.has(_BINDERS | _BINDING_STEPS)
            case typed.Stored() | typed.HandOf() if argument.owner:
                is_place = isinstance(argument, typed.HandOf) or argument.variable.kind == "zone"
                return is_place and self._means_the_same(argument.owner, inside)
            case typed.Stored():
                return argument.variable not in inside.writes and not inside.has(play.Tricks)
        return argument in self._fixed and self.usage(argument).size <= _SMALL_TEST

    def _expression(self, node: Expr, given: Arguments) -> Expr:
        if isinstance(node, typed.Local):
            return given.get(node.symbol, node)
        if isinstance(node, typed.Conditional):
            test = self._expression(node.test, given)
            if isinstance(test, typed.Literal):
                return self._expression(node.yes if test.value else node.no, given)
            return self._rebuilt(node, given, test=test)
        node = self._rebuilt(node, given)
        below = list(node.children())
        is_fixed = self._fixed.issuperset(below) and not isinstance(node, typed.Stored | typed.Team)
        if isinstance(node, typed.Call):
            usage = self.usage(node.instance)
            is_fixed &= not usage.reads and usage.size <= LARGEST_WORKED_OUT
        # An option is left only if it is none, which settles what it is compared with.
        has_none = any(isinstance(each, typed.Option) for each in below)
        is_settled = is_fixed or (has_none and isinstance(node, typed.Comparison))
        is_simple = node.type in (Type.NUMBER, Type.FLAG, Type.WORD)
        is_none = isinstance(node, typed.Option) and self.rules.options[node.name] is None
        if is_settled and is_simple and not is_none and not isinstance(node, typed.Literal):
            value = constant(self.rules, node)
            if isinstance(node, typed.Call) and node.type is Type.NUMBER and not node.arguments:
                self.absorbed[node.instance] = None
            if value is not None:
                return self._literal(node, value)
        if is_fixed:
            self._fixed.add(node)
        return self._reduced(node)

    def _literal(self, node: Expr, value: int, type: Type | None = None) -> Expr:
        self._fixed.add(known := typed.Literal(node.span, type or node.type, value))
        return known

    def _reduced(self, node: Expr) -> Expr:
        match node:
            case typed.Logic():
                for one, other in ((node.left, node.right), (node.right, node.left)):
                    if isinstance(one, typed.Literal):
                        return one if bool(one.value) == (node.operator == "or") else other
            case typed.Arithmetic() if (node.operator, literal(node.right)) in _IDENTITIES:
                return node.left
            case typed.Arithmetic() if (node.operator, literal(node.left)) in {("+", 0), ("*", 1)}:
                return node.right
            case typed.Comparison(
                left=typed.Literal(value=word),
                relation="equals",
                right=typed.Conditional(yes=typed.Literal(value=yes), no=typed.Literal(value=no)),
            ) if word not in (yes, no):
                return self._literal(node, node.negated)
            case typed.Convert(type=Type.CARDS, operand=typed.Literal(type=Type.RANK) as rank):
                if self.rules.layout.ranks[rank.value] in self.rules.spellings:  # an extra card
                    return self._literal(node, constant(self.rules, node) or 0)
            case typed.SetOperation(operator="except") if plain(node.right).type in _NOTHING:
                return node.left
            case typed.SetOperation(type=Type.PLAYERS) if node in self._fixed:
                if constant(self.rules, node) == 0:
                    return self._literal(node, 0)
            case typed.Convert() if node.operand.type is node.type:
                return node.operand
            case typed.Where() if literal(node.test):
                return node.items
            case typed.Where() if (listed := numbers(node.items)) and self._is_plain(node.test):
                given = {n: {node.item: self._literal(node, n, Type.NUMBER)} for n in listed}
                kept = {n: literal(self._expression(node.test, given[n])) for n in listed}
                if None not in kept.values() and any(kept.values()):
                    return typed.NumberList(node.span, node.type, (*filter(kept.get, kept),))
            case typed.Call(type=Type.FLAG, arguments=(), subject=None, instance=instance):
                if isinstance(instance.body, Expr) and self._is_absorbed(instance):
                    self.absorbed[instance] = None
                    context = dict(zip(instance.context, node.context, strict=True))
                    return self._expression(instance.body, context)
        return node

    def _is_absorbed(self, test: Instance) -> bool:
        usage = self.usage(test)
        return usage.size <= _SMALL_TEST and not usage.has(typed.Steps)

    def _is_plain(self, test: Expr) -> bool:
        """Whether it is cheap to work a test out for each of some numbers."""
        usage = self.usage(test)
        return usage.size <= _SMALL_TEST and not usage.reads and not usage.has(_BINDERS)


def _followed(parameter: Symbol, argument: Expr) -> Expr | None:
    """The argument, if a procedure gets the place itself and not what is there now."""
    is_a_hand = isinstance(argument, typed.HandOf) or argument.span.text == "hand"
    if is_a_hand and argument.type is Type.HAND and parameter.name not in OWNER_WORDS:
        return typed.Convert(argument.span, Type.CARDS, argument)
    is_a_zone = isinstance(argument, typed.Stored) and argument.variable.kind == "zone"
    return argument if is_a_zone or argument.type is Type.NUMBERS else None
