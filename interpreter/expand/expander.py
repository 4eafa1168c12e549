"""What a typed expression expands into, and what the expansion of every construct needs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from .. import limits
from ..analyse import typed
from ..analyse.problems import Problems
from ..analyse.typed_play import TypedRules
from ..core import algebra as al
from ..core import tree
from ..core.tree import Const, Expr, Phrase, Variable
from ..errors import Span
from ..machine.layout import SET_OF, Type
from . import effects
from .budget import Budget
from .cardrules import CardRules
from .groups import Groups
from .seating import Seating
from .tableau import Places
from .tracing import Tracing

_MOST_FOLDED = 5_000  # the cost of a constant that is worked out though nothing requires it
Test = Callable[[Expr], Expr]


@dataclass(frozen=True)
class Numbers:
    """Numbers known from the text, each present while it passes the test.

    A `fixed` test can be asked only of a constant.
    """

    values: tuple[int, ...]
    test: Test | None = None
    fixed: bool = False

    def present(self, number: Expr) -> Expr:
        return self.test(number) if self.test else al.TRUE


@dataclass(frozen=True)
class Between:
    low: Expr
    high: Expr


@dataclass(frozen=True)
class KeptHand:
    """A hand that a `let` names, and its cards as they were then."""

    hand: Expr
    cards: Expr


Meaning = Expr | Numbers | Between | Phrase | KeptHand | Groups | Places
Bindings = Mapping[typed.Symbol, Meaning]


class Expander(ABC):
    def __init__(self, rules: TypedRules, problems: Problems, *, traced: bool = False) -> None:
        self.rules = rules
        self.layout = rules.layout
        self.built_in = rules.built_in
        self.problems = problems
        self.budget = Budget()
        self.trace = Tracing(traced)
        self.seating = Seating(rules.layout)
        self.cards = CardRules(rules, problems, lambda node: self.value(node, {}))
        # Each routine by what it is specialised for, with how large it is.
        self.routines: dict[Hashable, tuple[tree.Function | tree.Procedure | None, int]] = {}
        self.shuffles = al.read(Variable("shuffles", "local", Type.NUMBER, rules.book.start))
        self.fixed_loops = 0  # how many loops around this point have to be written out

    @abstractmethod
    def meaning(self, node: typed.Expr, bound: Bindings) -> Meaning: ...

    def value(self, node: typed.Expr, bound: Bindings) -> Expr:
        return self.settled(self.meaning(node, bound))

    def settled(self, meaning: Meaning) -> Expr:
        if isinstance(meaning, Places):
            return meaning.cards()
        if isinstance(meaning, KeptHand):
            return meaning.hand
        assert isinstance(meaning, Expr)
        return meaning

    def test(self, node: typed.Expr | None, bound: Bindings) -> Expr:
        return al.TRUE if node is None else self.value(node, bound)

    def about(self, bound: Bindings, item: typed.Symbol, node: typed.Expr) -> Test:
        """An expression, for whichever item is put in question."""
        return lambda one: self.value(node, {**bound, item: one})

    def text(self, node: typed.Text, bound: Bindings) -> Phrase:
        pieces, holes = [node.pieces[0]], list[Expr]()
        for hole, following in zip(node.holes, node.pieces[1:], strict=True):
            if hole.type is Type.TEXT:
                inner = self.meaning(hole, bound)
                assert isinstance(inner, Phrase)
            else:
                inner = Phrase(("", ""), (self.value(hole, bound),))
            self.budget.spend(hole.span, len(inner.holes) + sum(map(len, inner.pieces)) // 100)
            pieces[-1:] = [pieces[-1] + inner.pieces[0], *inner.pieces[1:]]
            pieces[-1] += following
            holes += inner.holes
        return Phrase(tuple(pieces), tuple(holes))

    def items(self, node: typed.Expr, bound: Bindings) -> Expr | Numbers:
        """What a loop goes through."""
        return self.numbers(node, bound) if node.type is Type.NUMBERS else self.value(node, bound)

    def groups(self, node: typed.Expr, bound: Bindings) -> Groups:
        meaning = self.meaning(node, bound)
        assert isinstance(meaning, Groups)
        return meaning

    def numbers(self, node: typed.Expr, bound: Bindings) -> Numbers:
        meaning = self.meaning(node, bound)
        if isinstance(meaning, Numbers):
            return meaning
        assert isinstance(meaning, Between)
        low, high = al.constant(meaning.low), al.constant(meaning.high)
        if low is None or high is None:
            raise node.span.error(
                "not-constant",
                "The ends of this range change during play, so its numbers cannot be listed.",
                "Write the widest range and narrow it: `0..13 where number <= count of hand`.",
            )
        if abs(high - low) >= limits.OFFERED_NUMBERS:
            message = f"A list can hold at most {limits.OFFERED_NUMBERS} numbers."
            raise node.span.error("limit", message, "List only those that count: `[100 110 120]`.")
        return Numbers(tuple(range(low, high + 1)))

    def everything(self, member: Type) -> Const:
        return Const(SET_OF[member], (1 << self.layout.sizes[member]) - 1)

    def folded(self, expr: Expr, at: Span) -> Expr:
        """A call or loop that comes to the same in every game, as that constant."""
        if expr.reads or expr.cost > _MOST_FOLDED or effects.is_tallied(expr):
            return expr
        self.budget.spend(at, expr.cost // 50)
        value = al.constant(expr)
        return expr if value is None else Const(expr.type, value)


def local(symbol: typed.Symbol, type: Type | None = None) -> Variable:
    """A variable for the item of a loop or a choice, which is always somebody or something."""
    type = type or symbol.type
    return Variable(symbol.name, "local", type, symbol.span, settable=False, never_none=True)


def pinned(value: Expr, name: str, at: Span, body: list[tree.Statement]) -> tree.Read:
    """A new local that holds the value as it is now."""
    held = al.read(Variable(name, "local", value.type, at, settable=False))
    held.variable.never_none = effects.never_none(value)
    body.append(tree.Assign(at, held, value))
    return held
