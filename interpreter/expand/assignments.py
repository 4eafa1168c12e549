"""Expand `set`, `add` and `subtract`: of one value, of those of several owners, or of a team."""

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.conversions import OWNER_SETS, mismatch
from ..analyse.statements import cannot_change, zone_is_no_value
from ..core import algebra as al
from ..core.builder import BodyBuilder
from ..core.tree import Assign, Body, Const, Expr, Given, Read, Variable
from ..errors import Span
from ..machine.instructions import UNSET, Op
from ..machine.layout import MEMBER_OF, Type
from .expander import Bindings, Expander, KeptHand
from .seating import element


def assign(ex: Expander, node: play.Set | play.Add, bound: Bindings, *, in_example: bool) -> Body:
    target, value, steps = node.target, ex.value(node.value, bound), BodyBuilder(node.span)
    if isinstance(target, typed.Team):
        _change_team(ex, node, target.variable, value, steps)
        return steps.body
    if isinstance(target, typed.Stored) and target.owner and target.owner.type in OWNER_SETS:
        owners, target.variable.in_use = ex.value(target.owner, bound), True
        value = value if isinstance(value, Const) else steps.let("value", value)
        with steps.each("owner", MEMBER_OF[owners.type], owners) as owner:
            steps.add(
                _change(node, element(target.variable, owner, target.span), value, in_example)
            )
        return steps.body
    held = ex.meaning(target, bound)
    steps.add(change := _change(node, ex.settled(held), value, in_example))
    if isinstance(held, KeptHand) and isinstance(held.cards, Read):
        steps.set(held.cards, cards_now(ex, change.target, node.span))
    if change.target.variable.kind == "local":  # values are logged in any case
        steps.add(*ex.trace.values(node.span, {change.target.variable.name: change.target}))
    return steps.body


def cards_now(ex: Expander, hand: Expr, at: Span) -> Expr:
    somebody = al.not_none(hand)
    return al.only_if(somebody, al.read(ex.built_in["hand"], hand, at))


def _change(node: play.Set | play.Add, before: Expr, value: Expr, in_example: bool) -> Assign:
    place, at = before.operand if isinstance(before, Given) else before, node.span
    if not isinstance(place, Read) or not (place.variable.settable or in_example):
        raise cannot_change(node.target.span)
    if place.variable.kind == "zone":
        raise zone_is_no_value(node.target.span)
    place.variable.in_use = True
    if isinstance(node, play.Add) and place.type in MEMBER_OF:
        value = (al.without if node.subtracts else al.union)(place, value)
    elif isinstance(node, play.Add):
        value = al.apply(
            Type.NUMBER, Op.SUBTRACT if node.subtracts else Op.ADD, before, value, span=at
        )
    elif (place.type, value.type) == (Type.NUMBER, Type.NONE):
        if place.variable.initial != UNSET:
            raise mismatch(Type.NONE, Type.NUMBER, node.value.span)
        value = al.number(UNSET)
    return Assign(at, place, value)


def _change_team(
    ex: Expander, node: play.Set | play.Add, team: Variable, players: Expr, steps: BodyBuilder
) -> None:
    """Every flag is set, so that the number of changes tells nothing of a secret team."""
    players = players if isinstance(players, Const) else steps.let("players", players)
    for seat in range(ex.layout.players):
        player = Const(Type.PLAYER, seat)
        flag, named = al.read(team, player, node.target.span), al.has(players, player)
        if isinstance(node, play.Add):
            named = al.both(flag, al.negation(named)) if node.subtracts else al.either(flag, named)
        steps.set(flag, named)
