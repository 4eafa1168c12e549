"""Expand the order of play."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from ..analyse import typed
from ..analyse import typed_play as play
from ..core import algebra as al
from ..core import tree
from ..core.tree import Body, Const, Expr, Read, Statement, Variable, branch, tell
from ..errors import Span
from ..machine.instructions import NONE
from ..machine.layout import Type
from ..machine.program import How, Tally
from . import assignments, calls, choices, places
from .conversions import converted
from .expander import Bindings, Expander, KeptHand, local, pinned
from .rounds import each, once_round, turns
from .tableau import Places
from .tricks import Tricks


@dataclass
class _Exit:
    label: tree.Label = field(default_factory=tree.Label)
    is_taken: bool = False


class Statements:
    """Those of one phase, whose `exits` say where `end` goes, of an example, or of a definition."""

    def __init__(
        self,
        expander: Expander,
        exits: Mapping[str, tree.Label] | None = None,
        *,
        in_example: bool = False,
    ) -> None:
        self.ex = expander
        self.layout = expander.layout
        self.trace = expander.trace
        self.in_example = in_example
        self._exits = {what: _Exit(label) for what, label in (exits or {}).items()}
        self._result: Variable | None = None

    def computed(self, node: typed.Steps, bound: Bindings) -> Expr:
        self._result = result = Variable("result", "local", node.type, node.span)
        body = self._leavable("result", node.span, lambda: self.block(node.body, bound))
        body = self.trace.framed(node.span, (*self._named(node.span, bound, bound), *body), "call")
        return tree.Compute(node.type, body, result, node.span)

    def _named(self, at: Span, symbols: Iterable[typed.Symbol], bound: Bindings) -> Body:
        """For a trace, what some local names stand for."""
        meanings = {symbol.name: bound.get(symbol) for symbol in symbols}
        return self.trace.values(
            at, {name: x.cards if isinstance(x, KeptHand) else x for name, x in meanings.items()}
        )

    def _leavable(self, what: str, at: Span, expand: Callable[[], Body]) -> Body:
        """Statements that `end loop`, `end turn` or `result` can skip the rest of."""
        outer, own = self._exits, _Exit()
        self._exits = {**outer, what: own}
        try:
            body = expand()
        finally:
            self._exits = outer
        return (tree.Block(at, own.label, body),) if own.is_taken else body

    def _turn(
        self, node: play.Repeat | play.RepeatUntil | play.Each | play.Turns, bound: Bindings
    ) -> Body:
        body = self._leavable("turn", node.span, lambda: self.block(node.body, bound))
        items = [node.item] if isinstance(node, play.Each) else []
        items += [node.player] if isinstance(node, play.Turns) else []
        return self.trace.framed(node.span, (*self._named(node.span, items, bound), *body), "round")

    def _leave(self, what: str, at: Span) -> Statement:
        self._exits[what].is_taken = True
        return tree.Leave(at, self._exits[what].label)

    def block(self, nodes: play.Block, bound: Bindings) -> Body:
        body: list[Statement] = []
        for node in nodes:
            self.ex.budget.spend(node.span, 3)
            with self.ex.problems.reporting():
                if isinstance(node, play.Let):
                    steps: list[Statement] = []
                    bound = {**bound, node.symbol: self._let(node, bound, steps)}
                    steps += self._named(node.span, [node.symbol], bound)
                else:
                    steps = [*self._statement(node, bound)]
                body += self.trace.framed(node.span, steps)
        return tuple(body)

    def _statement(self, node: typed.Statement, bound: Bindings) -> Body:
        ex, at = self.ex, node.span
        match node:
            case play.Deal():
                return self._deal(node, bound)
            case play.Move():
                return self._move(node, bound)
            case play.TurnOver():
                if not (pile := self._zone(node.pile, bound)).variable.ordered:
                    raise places.not_a_pile(node.pile.span)
                return (tell(at, "turned over", pile),)
            case play.TurnFace():
                return places.turn(self._two_sided(node.places, bound), node.face_down, at)
            case play.Open():
                if (zone := self._zone(node.zone, bound)).variable.ordered:
                    message = "A pile cannot be laid open, since its cards cover one another."
                    raise node.zone.span.error("misplaced", message, "Move them to a public pile.")
                return (tell(at, "open", zone),)
            case play.Shuffle():
                return self._shuffle(node, bound)
            case play.Show():
                return (tell(at, "show", self._cards(node.cards, bound)),)
            case play.Set() | play.Add():
                return assignments.assign(ex, node, bound, in_example=self.in_example)
            case play.Announce():
                tally = Tally("announcement", node.text.span.text[1:-1], at)
                return tree.Count(at, tally), tree.Tell(at, "announce", ex.text(node.text, bound))
            case play.Do():
                return self._do(node, bound)
            case play.Leave():
                return (self._leave(node.what, at),)
            case play.Result():
                assert self._result
                gives = tree.Assign(at, al.read(self._result), ex.value(node.value, bound))
                return (
                    gives,
                    *self.trace.values(at, {"result": gives.target}),
                    self._leave("result", at),
                )
            case play.If():
                test = ex.value(node.test, bound)
                return self.trace.branch(
                    at, test, self.block(node.yes, bound), self.block(node.no, bound)
                )
            case play.Ask():
                return self._ask(node, bound)
        return self._leavable("loop", at, lambda: self._loop(node, bound))

    def _loop(self, node: typed.Statement, bound: Bindings) -> Body:
        ex, at = self.ex, node.span
        match node:
            case play.Repeat():
                body = self._turn(node, bound)
                return (tree.Repeat(at, ex.value(node.count, bound), body, "repeat"),)
            case play.RepeatUntil():
                going = al.negation(ex.value(node.until, bound))
                return (tree.While(at, going, self._turn(node, bound), "repeat"),)
            case play.Each():
                return each(ex, node, bound, partial(self._turn, node))
            case play.Turns():
                return turns(ex, node, bound, partial(self._turn, node))
        assert isinstance(node, play.Tricks)
        return Tricks(ex, node, bound, self.block).expand()

    def _let(self, node: play.Let, bound: Bindings, body: list[Statement]) -> Expr | KeptHand:
        name, at = node.symbol.name, node.span
        held = pinned(self.ex.value(node.value, bound), name, at, body)
        held.variable.settable, held.variable.never_none = True, False
        if not node.keeps_cards:
            return held
        return KeptHand(held, pinned(assignments.cards_now(self.ex, held, at), name, at, body))

    def _cards(self, node: typed.Expr, bound: Bindings) -> Expr:
        """What a statement acts on. Here `card in hand` is that one card, and not its equals."""
        if isinstance(node, typed.SetOperation) and node.operator == "in":
            return al.common(self.ex.value(node.left, bound), self.ex.value(node.right, bound))
        return self.ex.value(node, bound)

    def _zone(self, node: typed.Expr, bound: Bindings) -> Read:
        ex, named = self.ex, typed.plain(node)
        value = ex.value(named if named.type is Type.HAND else node, bound)
        if zone := al.zone_read(converted(ex, value, Type.CARDS, node.span)):
            return zone
        raise node.span.error(
            "type-mismatch",
            f"`{node.span.text}` is not one place that holds cards.",
            "Name a zone, such as `stock` or `hand of dealer`.",
        )

    def _target(self, node: typed.Expr, bound: Bindings) -> Read:
        zone = self._zone(node, bound)
        if zone.variable.role == "stock":
            raise node.span.error(
                "misplaced",
                "Cards cannot be put on top of the stock or under it.",
                "Write `shuffle ... into stock`, or keep them in a zone of their own.",
            )
        return zone

    def _two_sided(self, node: typed.Expr, bound: Bindings) -> Places:
        layout = places.named(self.ex, node, bound)
        if not layout.has_face_down:
            message = f"`{layout.name}` is public, so no card lies face down in it."
            raise node.span.error("misplaced", message, "Declare it `hidden` or `private`.")
        return layout

    def _into(
        self, node: typed.Expr, bound: Bindings, face_down: bool, arrive: Callable[[Read], Body]
    ) -> Body:
        """Cards arrive in a zone, or in a place of a layout."""
        if isinstance(layout := self.ex.meaning(node, bound), Places):
            return places.put(layout, face_down, node.span, arrive)
        return arrive(self._target(node, bound))

    def _move(self, node: play.Move, bound: Bindings) -> Body:
        at, cards = node.span, self._cards(node.cards, bound)
        how: How = "named" if isinstance(cards, Const) and not self.in_example else "moved"
        if node.under and not self._target(node.target, bound).variable.ordered:
            raise places.not_a_pile(node.target.span)
        if node.face_down:  # these two refuse a target that has no such face
            self._two_sided(node.target, bound)
        elif node.face_down is not None:
            places.named(self.ex, node.target, bound)

        def arrive(target: Read) -> Body:
            return (
                tree.Move(at, cards, places.source(cards), target, "under" if node.under else how),
            )

        return self._into(node.target, bound, bool(node.face_down), arrive)

    def _deal(self, node: play.Deal, bound: Bindings) -> Body:
        at, stock = node.span, al.read(self.ex.built_in["stock"])
        source = self._zone(node.source, bound) if node.source else stock

        def one_card(bound: Bindings) -> Body:
            return self._into(
                node.target, bound, True, lambda target: (tree.Draw(at, source, target),)
            )

        if node.each:
            item = local(node.each)
            step = one_card({**bound, node.each: al.read(item)})
            step = step if node.count else branch(at, al.not_empty(source), step)
            step = (once_round(self.ex, at, item, None, step),)
        else:
            step = one_card(bound)
        if node.count is None:
            return (tree.While(at, al.not_empty(source), step, "deal"),)
        return (tree.Repeat(at, self.ex.value(node.count, bound), step, "deal"),)

    def _shuffle(self, node: play.Shuffle, bound: Bindings) -> Body:
        at, cards = node.span, self._cards(node.cards, bound)
        target = self._zone(node.target, bound)
        if target.variable.role != "stock":
            raise node.target.span.error(
                "misplaced",
                "Only the stock is shuffled.",
                "Write `move` instead: cards are dealt from any other zone at random anyway.",
            )
        return (
            tree.Move(at, cards, places.source(cards), target, "shuffled"),
            tree.Assign(at, self.ex.shuffles, al.add(self.ex.shuffles, al.ONE, at)),
            tree.Shuffle(at, self.ex.shuffles),
        )

    def _do(self, node: play.Do, bound: Bindings) -> Body:
        instance, body = node.instance, node.instance.body
        assert isinstance(body, tuple)
        given = calls.arguments(self.ex, instance, (*node.arguments, *node.context), bound)
        exits = tuple(self._exits[what].label for what in sorted(instance.exits))

        def expand(inner: Bindings) -> Body:
            return *self._named(node.span, instance.parameters, inner), *self.block(body, inner)

        return calls.do(self.ex, instance, given, exits, node.span, expand)

    def _ask(self, node: play.Ask, bound: Bindings) -> Body:
        ex, at, body = self.ex, node.span, list[Statement]()
        who = ex.value(node.who, bound)
        if node.asked:
            who = pinned(who, "player", at, body)
            bound = {**bound, node.asked: who}
        hand = ex.value(node.hand, bound) if node.hand else Const(Type.HAND, NONE)
        prompt = ex.text(node.prompt, bound)
        question = tree.Choose(at, ex.seating.player(who), hand, prompt, node.secret, ())
        return (*body, *choices.ask(ex, question, node.offers, bound, self.block))
