"""Prepare typed rules for people who only play.

Beyond what `Simplifier` does, a comment takes the place of the steps that it describes, short
definitions and `let` names give way to their meanings, and running commentary is dropped.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_TYPES
from ..analyse.typed import Expr, Instance, Node, Symbol, plain
from ..errors import Span
from ..machine.layout import Type
from ..syntax import comments
from .comments import comment_above
from .idioms import is_other_hand
from .lets import free_names, substituted, uses, without_lets
from .retelling import retold
from .shapes import is_short
from .simplify import LARGEST_WORKED_OUT, Arguments, FilledIn, Retold, Simplifier


class _KeepingTerms(Simplifier):
    """Leaves its name to a definition that the game's author has taken the trouble to explain."""

    def _is_a_term(self, instance: Instance) -> bool:
        span = instance.part.span
        is_own = span.source not in self.rules.book.libraries
        return is_own and bool(comment_above(span, self.rules))

    def _is_absorbed(self, test: Instance) -> bool:
        return super()._is_absorbed(test) and not self._is_a_term(test)


class PlayerSimplifier(_KeepingTerms):
    def __init__(self, rules: play.TypedRules) -> None:
        super().__init__(rules)
        self._plain = _KeepingTerms(rules)  # keeps the names that a comment may use
        self._lets: dict[Symbol, Expr | None] = {}
        self._set_again: set[Symbol] = set()
        self._public: set[Symbol] = set()
        self._summed: set[Node] = set()
        nodes = list(rules.walk())
        are_heard = not any(isinstance(each, play.Each) and each.together for each in nodes)
        for node in nodes:
            match node:
                case play.Ask(secret=False) if are_heard:
                    self._public.update(
                        each.chosen for offer in node.offers for each in offer.things
                    )
                case play.Set() | play.Add() if isinstance(
                    local := plain(node.target), typed.Local
                ):
                    self._set_again.add(local.symbol)
                case typed.Summary(form="in" | "everybody"):
                    self._summed.add(node.amount)

    def live(self, nodes: Iterable[Node], given: Arguments) -> tuple[Any, ...]:
        found = super().live(self._with_comments(tuple(nodes), given), given)
        found = tuple(each for each in found if not self._is_commentary(each)) or found
        return without_lets(found, self, self._set_again)

    def description(self, instance: Instance) -> Retold | None:
        body = instance.body if isinstance(instance.body, tuple) else (instance.body,)
        if isinstance(instance.body, typed.Rows):
            return None
        return self._retold(instance.part.span, body, {}, [instance.name])

    def _with_comments(self, block: tuple[Node, ...], given: Arguments) -> Iterator[Node]:
        """A comment stands for the paragraph under it, or else for the first statement of that."""
        at = 0
        while at < len(block):
            node, taken = block[at], 1
            if isinstance(node, typed.Statement) and comment_above(node.span, self.rules):
                for length in dict.fromkeys((_paragraph_length(block[at:], self), 1)):
                    lines, rest = block[at : at + length], block[at + length :]
                    lets = [each for each in lines if isinstance(each, play.Let)]
                    defined = [let.symbol.name for let in lets if any(uses(let.symbol, rest))]
                    if told := self._retold(node.span, lines, given, defined):
                        self._lets.update((let.symbol, None) for let in lets)
                        node, taken = told, length
                        break
            yield node
            at += taken

    def _is_commentary(self, node: Node) -> bool:
        """Whether it announces only what everybody can see for themselves."""
        return isinstance(node, play.Announce) and bool(node.text.holes) and self._is_public(node)

    def _is_public(self, top: Node) -> bool:
        """Whether nothing that it reads, also through a local name, is kept from anybody."""
        names = free_names(top) - self._public
        return self._reads_no_secret(top) and all(each.type in OWNER_TYPES for each in names)

    def _reads_no_secret(self, top: Node) -> bool:
        usage, hand = self.usage(top), self.rules.built_in["hand"]
        hands = [hand] * (usage.has(typed.HandOf) or {Type.HAND, Type.CARDS} <= usage.types)
        return all(each.visibility == "public" for each in (*usage.reads, *hands))

    def _retold(
        self, span: Span, nodes: tuple[Node, ...], given: Arguments, defined: Iterable[str] = ()
    ) -> Retold | None:
        if not comment_above(span, self.rules):
            return None
        found = retold(span, self._plain.live(nodes, given), self._plain, self._lets, defined)
        if found:
            self.retold.add(span)
        return found

    def _bind(self, symbol: Symbol, value: Expr) -> None:
        is_fixed = symbol not in self._set_again
        self._lets[symbol] = value if is_fixed else None
        self._public.discard(symbol)
        if is_fixed and self._is_public(value):
            self._public.add(symbol)

    def _live(self, node: Node, given: Arguments) -> Iterator[Node]:
        match node:
            case play.Let():
                self._bind(node.symbol, self._plain.simplified(node.value, given))
            case play.Offer() if told := self._retold(node.span, node.body, given):
                node = replace(node, body=(told,))
        for each in super()._live(node, given):
            if isinstance(each, play.Ask) and not self._needs_prompt(each):
                each = replace(each, prompt=replace(each.prompt, pieces=("",), holes=()))
            elif isinstance(each, play.Offer) and each.worth and self._reads_no_secret(each.worth):
                each = replace(each, worth=None)  # it only helps at the screen
            yield each

    def _procedure(self, node: play.Do) -> Node:
        for symbol, argument in zip(node.instance.parameters, node.arguments, strict=True):
            self._bind(symbol, argument)
        found = super()._procedure(node)
        if not isinstance(found, FilledIn):
            return found
        name, span = node.instance.name, node.instance.part.span
        if not node.arguments and (told := self._retold(span, (node,), {}, [name])):
            return replace(told, span=node.span)
        body = without_lets(found.body, self, self._set_again)
        return replace(found, body=cast(play.Block, body))

    def _needs_prompt(self, ask: play.Ask) -> bool:
        """The moves say what is asked, unless the only word for one is "choose"."""
        if ask.prompt.holes:
            return not self._is_public(ask.prompt)
        return any(offer.verb == "choose" for offer in ask.offers)

    def _expression(self, node: Expr, given: Arguments) -> Expr:
        found = super()._expression(node, given)
        is_summed = node in self._summed  # "the total points of" needs the name
        if isinstance(node, typed.Call) and isinstance(found, typed.Call) and not is_summed:
            return self._meaning(found) or found
        return found

    def _meaning(self, call: typed.Call) -> Expr | None:
        """The body of a definition in place of its use, if that is as easy to read."""
        instance, body = call.instance, call.instance.body
        if isinstance(body, tuple | typed.Rows | typed.Steps) or body.type is Type.GROUPS:
            return None
        is_large = self.usage(instance).size > LARGEST_WORKED_OUT
        if is_large or self._is_a_term(instance) or is_other_hand(call, self.rules.layout):
            return None
        context = call.context
        if call.subject:
            context = tuple(substituted(each, call.about, call.subject) for each in context)
        given = zip(
            (*instance.context, *instance.parameters), (*context, *call.arguments), strict=True
        )
        meaning = self._expression(body, dict(given))
        return meaning if is_short(meaning, once=instance.uses <= 1) else None


def _paragraph_length(block: tuple[Node, ...], simplifier: Simplifier) -> int:
    """How many statements come before an empty line, a comment line or a player's choice."""
    for at, (before, node) in enumerate(pairwise(block), 1):
        is_apart = not comments.share_a_paragraph(before.span, node.span)
        if is_apart or simplifier.usage(node).has(play.Ask | play.Tricks):
            return at
    return len(block)
