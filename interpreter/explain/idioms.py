"""Recognise the expressions that a card player would say in quite another way."""

from math import lcm

from ..analyse import typed
from ..analyse.typed import Expr, Instance, plain
from ..analyse.typed_play import TypedRules
from ..expand.constants import constant
from ..machine.layout import Layout, Type
from .shapes import is_local

_LONGEST_CYCLE, _DEEPEST_CYCLE = 8, 4  # in deals, and in definitions


def cycle(node: Expr, rules: TypedRules) -> tuple[list[int], list[Instance]] | None:
    """The values in deals 1, 2, ... of what depends only on the deal's number and comes round
    again, and the definitions that this goes through.

    It comes round if each mention of `deal` is in the form `(deal ± a) mod b`.
    """
    deal, period, through = rules.built_in["deal"], 1, dict[Instance, None]()
    waiting: list[tuple[typed.Node, int]] = [(node, 0)]
    while waiting:
        each, depth = waiting.pop()
        match each:
            case typed.Arithmetic(operator="mod") if _is_shifted_deal(each.left, rules):
                period = lcm(period, constant(rules, each.right) or _LONGEST_CYCLE + 1)
                continue
            case typed.Stored() | typed.Team() | typed.HandOf():
                return None
            case typed.Call(instance=Instance(body=Expr() as body) as instance):
                if depth == _DEEPEST_CYCLE or each.context:
                    return None
                waiting += [(body, depth + 1)] * (instance not in through)
                through[instance] = None
        waiting += ((child, depth) for child in each.children())
    if not 1 < period <= _LONGEST_CYCLE:
        return None
    values = [constant(rules, node, values={deal: number + 1}) for number in range(period)]
    known = [each for each in values if each is not None]
    return (known, list(through)) if len(known) == period and len({*known}) > 1 else None


def _is_shifted_deal(node: Expr, rules: TypedRules) -> bool:
    match node:
        case typed.Arithmetic(operator="+" | "-", right=typed.Literal()):
            return _is_shifted_deal(node.left, rules)
    return isinstance(node, typed.Stored) and node.variable is rules.built_in["deal"]


def is_other_hand(call: typed.Call, layout: Layout) -> bool:
    """Whether it gives, of a player's two hands, the one that it is not given."""
    symbols = (*call.instance.context, *call.instance.parameters)
    match call.instance.body:
        case typed.Conditional(
            yes=typed.HandOf() as yes,
            test=typed.Comparison(
                relation="equals", negated=False, right=typed.HandOf() as one
            ) as test,
            no=typed.HandOf() as no,
        ) if len(layout.hand_kinds) == 2 and len(symbols) == len(call.arguments) == 1:
            mentions = (test.left, yes.owner, one.owner, no.owner)
            is_about_it = all(is_local(each, symbols[0]) for each in mentions)
            return is_about_it and symbols[0].type is Type.HAND and yes.kind != one.kind == no.kind
    return False


def extremes_of(one: Expr, other: Expr) -> typed.Stored | None:
    """The value, if these are everybody's lowest and everybody's highest of it."""
    match one, other:
        case (
            typed.Summary(name="lowest", form="everybody", amount=typed.Stored() as low),
            typed.Summary(name="highest", form="everybody", amount=typed.Stored() as high),
        ) if low.variable is high.variable:
            return low
    return None


def is_holder_of_a_card(node: typed.BuiltIn) -> bool:
    """Whether it is the first of the players who hold a card of which there is only one."""
    match node.name, plain(node.arguments[0]):
        case "first", typed.Where(
            item=player,
            test=typed.Comparison(
                left=hand, relation="has any", right=typed.Literal(value=cards), negated=False
            ),
        ) if node.type is Type.PLAYER and cards.bit_count() == 1:
            return isinstance(hand := plain(hand), typed.HandOf) and is_local(hand.owner, player)
    return False
