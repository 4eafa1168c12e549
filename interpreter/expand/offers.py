"""Expand an offer of one thing or none, and the obligations that narrow it."""

from collections.abc import Callable
from dataclasses import replace

from .. import limits
from ..analyse import typed_play as play
from ..core import algebra as al
from ..core import tree
from ..core.tree import Body, Const, Expr, Obligation, Offer
from ..machine.layout import MEMBER_OF, Type
from ..machine.program import SILENT_VERBS, Tally
from . import loops
from .expander import Bindings, Expander, Numbers, local

BlockExpansion = Callable[[play.Block, Bindings], Body]


def plain(ex: Expander, node: play.Offer, bound: Bindings, block: BlockExpansion) -> Offer:
    at, when = node.span, ex.test(node.when, bound)
    if not node.things:
        chosen = tree.Variable(node.verb, "local", Type.NUMBER, at, settable=False)
        body = effects(ex, node, bound, block)
        return Offer(at, node.verb, None, (), when, Const(Type.RANKS, 1), (), chosen, None, body)
    offer, inner = single(ex, node, node.things[0], when, bound)
    offer = replace(offer, body=effects(ex, node, inner, block))
    return obliged(ex, offer, node.obligations, node.things[0], bound)


def single(
    ex: Expander, node: play.Offer, thing: play.Thing, when: Expr, bound: Bindings
) -> tuple[Offer, Bindings]:
    """An offer of one thing that does nothing yet, and the bindings once it is chosen."""
    items, chosen = ex.items(thing.items, bound), local(thing.chosen)
    value: Expr = al.read(chosen)
    numbers: tuple[int, ...] = ()
    if isinstance(items, Numbers):
        if len(numbers := items.values) > limits.OFFERED_NUMBERS:
            message = f"A move can name a number out of at most {limits.OFFERED_NUMBERS}."
            raise thing.items.span.error("limit", message, "Offer fewer.")
        items = loops.positions(ex, items, node.span)
        value = al.chart(Type.NUMBER, numbers, value, 0)
    bound = {**bound, thing.chosen: value}
    worth = ex.value(node.worth, bound) if node.worth else None
    offer = Offer(node.span, node.verb, chosen.type, numbers, when, items, (), chosen, worth, ())
    return offer, bound


def effects(ex: Expander, node: play.Offer, bound: Bindings, block: BlockExpansion) -> Body:
    body = ex.trace.framed(node.span, block(node.body, bound), "offer")
    if node.verb in SILENT_VERBS and node.chosen:
        return body
    return (tree.Count(node.span, Tally("move", node.verb, node.span)), *body)


def obliged(
    ex: Expander,
    offer: Offer,
    nodes: tuple[play.Obligation, ...],
    thing: play.Thing,
    bound: Bindings,
) -> Offer:
    found = []
    for node in nodes:
        with ex.problems.reporting():
            keeps, when = wanted(ex, node, thing, offer, bound), applies(ex, node, bound)
            if not al.is_const(when, 0):
                found.append(obligation(node, when, keeps, strict=is_strict(node)))
    return replace(offer, obligations=tuple(found))


def applies(ex: Expander, node: play.Obligation, bound: Bindings) -> Expr:
    return al.both(ex.test(node.obeyed_when, bound), ex.test(node.when, bound))


def is_strict(node: play.Obligation) -> bool:
    return node.rule.duty.startswith("may")


def obligation(node: play.Obligation, when: Expr, wanted: Expr, *, strict: bool) -> Obligation:
    rule = node.rule
    written = " ".join(rule.span.text.partition(":")[2].split())
    return Obligation(
        tally=Tally("rule", rule.name.text, node.span),
        text=rule.text.text if rule.text else written,
        strict=strict,
        when=when,
        wanted=wanted,
        exempts=rule.duty == "may always",
    )


def wanted(
    ex: Expander, node: play.Obligation, thing: play.Thing, offer: Offer, bound: Bindings
) -> Expr:
    """The members of an offer's set that a rule keeps."""

    def test(one: Expr) -> Expr:
        return ex.value(node.items, {**bound, thing.chosen: one})

    type, at = offer.offered.type, node.items.span
    if offer.argument is Type.NUMBER and node.is_a_test:
        # Only what is on offer is put to the test, which may fault on anything else.
        offered = ex.numbers(thing.items, bound)
        named = loops.positions(ex, loops.narrowed_numbers(thing.chosen, offered, test), at)
    elif offer.argument is Type.NUMBER:
        items = ex.meaning(node.items, bound)
        fixed = isinstance(items, Numbers) and items.fixed
        among = Numbers(offer.numbers, lambda one: loops.among(ex, one, items, at), fixed)
        named = loops.positions(ex, among, at)
    elif node.is_a_test:
        named = loops.narrowed_set(ex, thing.chosen, offer.offered, test)
    else:
        named = ex.value(node.items, bound)
    if node.rule.duty not in ("must not", "may always"):
        return named
    size = len(offer.numbers) or ex.layout.sizes[MEMBER_OF[type]]
    return al.without(Const(type, (1 << size) - 1), named)
