"""Moves that name several things, or several cards. The table of moves stays a fixed list.

A move of several things becomes one offer for each way to choose all of them but one, which is the
card if there is one and else the last. A move of several cards becomes picks: each names a card and
says whether more follow, and only those are offered that some legal group completes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .. import limits
from ..analyse import typed_play as play
from ..analyse.typed import Symbol
from ..core import algebra as al
from ..core import tree
from ..core.builder import BodyBuilder
from ..core.tree import Assign, Const, Expr, Offer, Read
from ..machine.layout import MEMBER_OF, Type
from ..machine.program import Pick
from . import offers
from .expander import Bindings, Expander, Numbers, local
from .groups import Groups
from .offers import BlockExpansion

_PICKS: tuple[Pick, ...] = ("last", "more")


def several_things(
    ex: Expander, node: play.Offer, bound: Bindings, block: BlockExpansion, before: BodyBuilder
) -> list[Offer]:
    things, at, when = node.things, node.span, ex.test(node.when, bound)
    types = [each.chosen.type for each in things]
    free = types.index(Type.CARD) if Type.CARD in types else len(things) - 1
    held = {each.chosen: al.read(local(each.chosen)) for each in things}
    body = offers.effects(ex, node, {**bound, **held}, block)
    follows = tree.Procedure(node.verb, at, tuple(each.variable for each in held.values()), body)
    found, places = [], []
    for fixed, present in _ways(ex, node, [x for x in things if x is not things[free]], bound):
        offer, inner = offers.single(
            ex, node, things[free], al.both(when, present), {**bound, **fixed}
        )
        values = [inner[each.chosen] for each in things]
        named = (
            Assign(at, held[x.chosen], v)
            for x, v in zip(things, values, strict=True)
            if isinstance(v, Expr)
        )
        constants = tuple(fixed.values())
        found.append(
            replace(
                offer,
                body=(*named, tree.Do(at, follows)),
                before=constants[:free],
                after=constants[free:],
            )
        )
        places.append({**bound, **fixed})

    left = [al.only_if(offer.when, offer.offered) for offer in found]
    for rule in node.obligations:
        wanted = [
            offers.wanted(ex, rule, things[free], *each) for each in zip(found, places, strict=True)
        ]
        applies = offers.applies(ex, rule, bound)
        if not offers.is_strict(rule):  # it gives way only if no offer at all can obey it
            able = (al.not_empty(al.common(*each)) for each in zip(left, wanted, strict=True))
            applies = before.let(
                "applies", al.both(applies, al.combined(al.either, able, al.FALSE))
            )
        for index, (offer, keeps) in enumerate(zip(found, wanted, strict=True)):
            obligation = offers.obligation(rule, applies, keeps, strict=True)
            found[index] = replace(offer, obligations=(*offer.obligations, obligation))
            left[index] = al.cond(applies, al.common(left[index], keeps), left[index])
    return found


def _ways(
    ex: Expander, node: play.Offer, things: Sequence[play.Thing], bound: Bindings
) -> Iterator[tuple[dict[Symbol, Const], Expr]]:
    """Every way to choose some things, and whether it is on offer."""
    count = 0

    def choose(
        rest: Sequence[play.Thing], fixed: dict[Symbol, Const], present: Expr
    ) -> Iterator[tuple[dict[Symbol, Const], Expr]]:
        nonlocal count
        if not rest:
            if (count := count + 1) > limits.OFFERED_NUMBERS:
                message = f"This names its first things in over {limits.OFFERED_NUMBERS} ways."
                raise node.span.error(
                    "limit", message, "Ask for some of them in a second question."
                )
            yield fixed, present
            return
        items = ex.items(rest[0].items, {**bound, **fixed})
        if isinstance(items, Numbers):
            each = [(one, items.present(one)) for one in map(al.number, items.values)]
        else:
            member = MEMBER_OF[items.type]
            ones = (Const(member, one) for one in range(ex.layout.sizes[member]))
            each = [(one, al.has(items, one)) for one in ones]
        for one, there in each:
            if not al.is_const(there, 0):
                yield from choose(rest[1:], {**fixed, rest[0].chosen: one}, al.both(present, there))

    return choose(things, {}, al.TRUE)


def several_cards(
    ex: Expander,
    node: play.Offer,
    bound: Bindings,
    block: BlockExpansion,
    before: BodyBuilder,
    question: tree.Choose,
) -> list[Offer]:
    (thing,), at, when = node.things, node.span, ex.test(node.when, bound)
    picked = before.let(thing.chosen.name, al.NO_CARDS)
    levels, rules = [ex.groups(thing.items, bound)], []
    for rule in node.obligations:
        applies = offers.applies(ex, rule, bound)
        if al.is_const(applies, 0):
            continue
        if not offers.is_strict(rule):
            applies = al.both(
                applies, _obeying(ex, rule, thing, levels[-1], al.TRUE, bound).exist(at)
            )
        applies = before.let("applies", al.both(when, applies))
        levels.append(_obeying(ex, rule, thing, levels[-1], applies, bound))
        rules.append((rule, applies))

    def offer(pick: Pick) -> Offer:
        offered, *wanted = (_next_cards(level, picked, pick) for level in levels)
        obligations = (
            offers.obligation(rule, applies, keeps, strict=True)
            for (rule, applies), keeps in zip(rules, wanted, strict=True)
        )
        card = local(thing.chosen, Type.CARD)
        return Offer(
            at,
            node.verb,
            Type.CARD,
            (),
            al.TRUE,
            offered,
            tuple(obligations),
            card,
            None,
            (),
            pick=pick,
        )

    body = offers.effects(ex, node, {**bound, thing.chosen: picked}, block)
    follows, complete = tree.Do(at, tree.Procedure(node.verb, at, (), body)), tree.Label()
    last, more = map(offer, _PICKS)

    def first(pick: Offer, *then: tree.Statement) -> Offer:
        return replace(
            pick, when=when, body=(Assign(at, picked, al.single(al.read(pick.chosen))), *then)
        )

    def further(pick: Offer, *then: tree.Statement) -> Offer:
        adds = Assign(at, picked, al.union(picked, al.single(al.read(pick.chosen))))
        return replace(pick, body=(adds, *then))

    again = replace(
        question, offers=(further(last, tree.Leave(at, complete)), further(more)), continues=True
    )
    picking = tree.Block(at, complete, (tree.While(at, al.TRUE, (again,), "offers"),))
    return [first(last, follows), first(more, picking, replace(follows))]


def _obeying(
    ex: Expander,
    rule: play.Obligation,
    thing: play.Thing,
    groups: Groups,
    applies: Expr,
    bound: Bindings,
) -> Groups:
    forbids = rule.rule.duty == "must not"
    if rule.is_a_test:

        def passes(group: Expr) -> Expr:
            test = ex.value(rule.items, {**bound, thing.chosen: group})
            return al.either(al.negation(applies), al.negation(test) if forbids else test)

        return groups.passing(passes)
    deck, cards = ex.everything(Type.CARD), ex.value(rule.items, bound)
    return groups.within(al.cond(applies, al.without(deck, cards) if forbids else cards, deck))


def _next_cards(groups: Groups, picked: Read, pick: Pick) -> Expr:
    """The cards that complete a group, or those that lead on to one."""
    at = picked.span
    if free := groups.free():
        cards, fewest, most = free
        size = al.add(al.count(picked), al.ONE, at)
        if pick == "last":
            possible = al.both(al.at_most(fewest, size), al.at_most(size, most))
        else:
            reach = al.smaller(most, al.count(cards))
            possible = al.both(al.less(size, reach), al.at_most(fewest, reach))
        return al.only_if(possible, al.without(cards, picked))
    steps = BodyBuilder(at)
    found = steps.let("found", al.NO_CARDS)

    def visit(group: Expr) -> None:
        missing = steps.let("missing", al.without(group, picked))
        completes = al.equal(al.count(missing), al.ONE)
        with steps.when(completes if pick == "last" else al.negation(completes)):
            steps.set(found, al.union(found, missing))

    groups.search(steps, visit, picked)
    return steps.giving(found, groups.cards)
