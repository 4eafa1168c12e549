"""Expand the statements that go round the table, or through some things."""

from collections.abc import Callable

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_TYPES
from ..core import algebra as al
from ..core import tree
from ..core.builder import BodyBuilder
from ..core.tree import Body, Expr, Statement, Variable, branch, tell
from ..errors import Span
from ..machine.layout import Type
from . import loops, places
from .conversions import converted
from .expander import Bindings, Expander, Numbers, local, pinned

Turn = Callable[[Bindings], Body]  # expands the body of a loop


def once_round(ex: Expander, at: Span, item: Variable, start: Expr | None, body: Body) -> Statement:
    """Once round the players, sides or hands, by default from the one after the dealer."""
    seating, type = ex.seating, item.type
    start = start or seating.onward(al.read(ex.built_in["dealer"]), ex.layout.step)
    if type is Type.HAND:
        following = seating.all_hands_in_turn()
        start = start if start.type is Type.HAND else seating.hand(start, 0)
    else:
        following = seating.following(type, ex.layout.step)
        start = converted(ex, start, type, at)
    return tree.Round(at, item, start, following, ex.layout.sizes[type], body)


def turns(ex: Expander, node: play.Turns, bound: Bindings, turn: Turn) -> Body:
    at, start = node.span, list[Statement]()
    player = pinned(ex.value(node.start, bound), "player", at, start)
    inner = {**bound, node.player: player}
    going = al.negation(ex.value(node.until, inner))
    following = ex.seating.onward(player, ex.layout.step)
    if isinstance(among := typed.plain(node.start), typed.Among):  # the others are skipped
        still_in = converted(ex, ex.value(among.others, bound), Type.PLAYERS, at)
        following = ex.seating.first_among(following, still_in, ex.layout.step, at)
        going = al.both(al.not_none(player), going)
    onward = tree.Assign(at, player, following)
    return (*start, tree.While(at, going, (*turn(inner), onward), "turns"))


def each(ex: Expander, node: play.Each, bound: Bindings, turn: Turn) -> Body:
    if node.items.type is Type.GROUPS:
        return _each_group(ex, node, bound, turn)
    at, items = node.span, ex.items(node.items, bound)
    if isinstance(items, Numbers):
        return _each_number(ex, node, items, bound, turn)
    if places.in_a_pile(items):
        return _each_of_a_pile(node, items, bound, turn)
    item = local(node.item)
    body = turn({**bound, node.item: al.read(item)})
    if item.type not in OWNER_TYPES:
        return (tree.Each(at, item, items, body),)
    if node.together:
        body = (tell(at, "seal", ex.seating.player(al.read(item))), *body)
    steps: list[Statement] = []
    if not al.is_const(items, ex.everything(item.type).value):
        body = branch(at, al.has(pinned(items, item.name, at, steps), al.read(item)), body)
    steps.append(
        once_round(ex, at, item, ex.value(node.start, bound) if node.start else None, body)
    )
    return (*steps, tell(at, "unseal")) if node.together else tuple(steps)


def _each_number(
    ex: Expander, node: play.Each, numbers: Numbers, bound: Bindings, turn: Turn
) -> Body:
    """A loop, unless it is small or has to be written out: see `loops.py`."""
    at, count = node.span, len(numbers.values)

    def once(number: Expr) -> Body:
        ex.budget.spend(at)
        body = turn({**bound, node.item: number})
        return branch(at, numbers.present(number), body)

    fixed = node.item.fixed or numbers.fixed
    if not fixed:
        position, before = local(node.item), ex.budget.work
        body = once(al.chart(Type.NUMBER, numbers.values, al.read(position), 0))
        if (ex.budget.work - before) * count > loops.MOST_WRITTEN_OUT:
            return (tree.Round(at, position, al.ZERO, (*range(1, count), 0), count, body),)
    with loops.written_out(ex, node.item.span, fixed=fixed):
        return tuple(step for value in numbers.values for step in once(al.number(value)))


def _each_of_a_pile(node: play.Each, cards: Expr, bound: Bindings, turn: Turn) -> Body:
    """From the bottom up."""
    at, steps, card = node.span, BodyBuilder(node.span), al.read(local(node.item))
    left = steps.let("cards", cards)
    takes = (
        tree.Assign(at, card, al.first(tree.PileEnd(Type.CARDS, left, al.ONE, False, at))),
        tree.Assign(at, left, al.without(left, al.single(card))),
    )
    steps.add(
        tree.Repeat(at, al.count(left), (*takes, *turn({**bound, node.item: card})), "repeat")
    )
    return steps.body


def _each_group(ex: Expander, node: play.Each, bound: Bindings, turn: Turn) -> Body:
    """The groups are listed first, since the body may move their cards."""
    at, search, steps = node.span, BodyBuilder(node.span), BodyBuilder(node.span)
    array, found = ex.groups(node.items, bound).listed(search, once=True)
    count, index = steps.let("count", search.giving(found)), steps.let("index", al.ZERO)
    fetch, group = BodyBuilder(at), al.read(local(node.item))
    # It mentions the count, so that whoever cannot work the list out cannot work this out.
    listed = fetch.let("group", al.only_if(al.less(index, count), array(index)))
    takes = (
        tree.Assign(at, group, fetch.giving(listed)),
        tree.Assign(at, index, al.add(index, al.ONE, at)),
    )
    steps.add(tree.Repeat(at, count, (*takes, *turn({**bound, node.item: group})), "repeat"))
    return steps.body
