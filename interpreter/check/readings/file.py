"""The typed rules as the finders see them: each node in its place, beside the text as written."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from ...analyse import typed
from ...analyse import typed_play as play
from ...analyse.scope import CONTEXT_WORDS, OWNER_TYPES, OWNER_WORDS
from ...analyse.typed import Expr, Node, Symbol, plain
from ...errors import Source, Span
from ...syntax import model
from ...syntax.parser import parse_partially
from .edits import through

ExprT = TypeVar("ExprT", bound=Expr)
OWNER = "owner"


@dataclass(frozen=True)
class Site:
    """A node, and what is around it. The body of a definition is below its first use."""

    node: Node
    parent: "Site | None"
    in_question: Mapping[str, Symbol]  # by its word, but the hand, player or side under `OWNER`

    @property
    def owner(self) -> Symbol | None:
        return self.in_question.get(OWNER)

    def block(self) -> play.Block:
        """The statements among which this one stands."""
        above = self.parent.node if self.parent else self.node
        holder = above.instance if isinstance(above, play.Do) else above
        blocks = (each for each in vars(holder).values() if isinstance(each, tuple))
        return next((each for each in blocks if self.node in each), ())

    def ancestors(self) -> Iterator["Site"]:
        site = self.parent
        while site:
            yield site
            site = site.parent


class TypedFile:
    def __init__(self, rules: play.TypedRules) -> None:
        self.rules = rules
        self.source = rules.book.source
        self.written = parse_partially(self.source).file
        self.sites = list(_sites(rules))
        self.own = [site for site in self.sites if site.node.span.source == self.source]
        self._parentheses = _parentheses(self.source)

    def outer(self, first: Expr, last: Expr | None = None) -> Span:
        """From one expression to another, with any parentheses around each."""
        spans = [self._parentheses.get(each.span, each.span) for each in (first, last or first)]
        return through(*spans)

    def bare(self, expr: Expr, kind: type[ExprT], *operators: str) -> ExprT | None:
        """The expression as written, if it is of this kind and has no parentheses around it."""
        found = plain(expr)
        if not isinstance(found, kind) or found.span in self._parentheses:
            return None
        return found if not operators or getattr(found, "operator", "") in operators else None

    def operands(self, node: typed.Logic | typed.SetOperation | typed.Arithmetic) -> list[Expr]:
        """`a`, `b` and `c` for `a or b or c`."""
        left = self.bare(node.left, type(node), node.operator)
        return [*(self.operands(left) if left else [node.left]), node.right]

    def ends_chain(self, site: Site) -> bool:
        """Whether this is the last of a row of equal operators, and so stands for them all."""
        node, parent = site.node, site.parent.node if site.parent else None
        if not isinstance(parent, typed.Logic | typed.SetOperation):
            return True
        return self.bare(parent.left, type(parent), parent.operator) is not node

    def takes_what_follows(self, call: Expr, operand: Expr) -> bool:
        """Whether it is written `f of x`, and not `f(x)` or `f of (x)`."""
        return call.span.end == operand.span.end and call.span.start < operand.span.start

    def fresh_name(self, wish: str) -> str:
        """A name that the rules do not have."""
        names = (f"{wish}_{count}" if count > 1 else wish for count in itertools.count(1))
        return next(name for name in names if name not in self._names)

    @cached_property
    def reads(self) -> dict[Symbol, list[Site]]:
        """Where each local name stands."""
        found: dict[Symbol, list[Site]] = {}
        for site in self.own:
            if isinstance(site.node, typed.Local):
                found.setdefault(site.node.symbol, []).append(site)
        return found

    @cached_property
    def _names(self) -> set[str]:
        files = (parse_partially(each).file for each in self.rules.book.bundle.sources)
        return {node.text for file in files for node in file.walk() if isinstance(node, model.Name)}


@lru_cache(maxsize=8)
def _parentheses(source: Source) -> dict[Span, Span]:
    """For each expression that is written in parentheses, the span with them."""
    nodes = (each for each in parse_partially(source).file.walk() if isinstance(each, model.Expr))
    return {node.span: node.parentheses for node in nodes if node.parentheses}


def mentions(node: Node, symbol: Symbol) -> bool:
    return any(isinstance(each, typed.Local) and each.symbol is symbol for each in node.walk())


def _sites(rules: play.TypedRules) -> Iterator[Site]:
    parts = [rules.example] if rules.example else rules.parts()
    waiting = [Site(part, None, {}) for part in reversed(parts)]
    entered: set[tuple[typed.Instance, frozenset[str]]] = set()
    while waiting:
        yield (site := waiting.pop())
        node = site.node
        below = [(child, _put_in_question(node, child)) for child in node.children()]
        if isinstance(node, typed.Call | play.Do):
            about = getattr(node, "about", None)
            if (use := (node.instance, frozenset(site.in_question))) not in entered:
                entered.add(use)
                below += ((each, (about, *node.instance.parameters)) for each in use[0].nodes)
        for child, symbols in reversed(below):
            waiting.append(Site(child, site, _with(site.in_question, symbols)))


def _put_in_question(node: Node, child: Node) -> tuple[Symbol | None, ...]:
    match node:
        case typed.Where() | typed.Quantified() | typed.Summary() if child is not node.items:
            return (node.item,)
        case play.Each() if isinstance(child, typed.Statement):
            return (node.item,)
        case play.Turns() if child is not node.start:
            return (node.player,)
        case play.Ask() if child is not node.who:
            return (node.asked,)
        case play.Offer() if child not in (node.items, node.when, *node.obligations):
            return (node.chosen,)
        case play.Tricks() if isinstance(child, play.Obligation | play.Offer):
            return (node.hand,)
        case play.Tricks() if child in node.after_card:
            return node.hand, node.card
    return ()


def _with(known: Mapping[str, Symbol], symbols: tuple[Symbol | None, ...]) -> Mapping[str, Symbol]:
    for symbol in symbols:
        if symbol and symbol.name in CONTEXT_WORDS:
            is_owner = symbol.name in OWNER_WORDS and symbol.type in OWNER_TYPES
            known = {**known, OWNER if is_owner else symbol.name: symbol}
    return known
