"""Questions about the shape of a simplified expression."""

from ..analyse import typed
from ..analyse.typed import Expr, Symbol, plain
from ..machine.layout import MEMBER_OF, Type

_WORDY = typed.Arithmetic | typed.Negate | typed.Where | typed.Best | typed.Among | typed.Split
_SHORT, _SHORT_IF_SAID_ONCE, _SHORT_TEST = 5, 10, 6  # in nodes; a test may have so many more


def is_short(node: Expr, once: bool) -> bool:
    """Whether its words read as easily as a name for them would, if needed `once` or often."""
    below = [each for each in node.walk() if not isinstance(each, typed.Convert | typed.HandOf)]
    if sum(isinstance(each, typed.Conditional) for each in below) > once:
        return False
    limit = _SHORT_IF_SAID_ONCE if once else _SHORT
    if node.type is Type.FLAG:
        return len(below) <= limit + _SHORT_TEST
    return len(below) <= limit and (once or not any(isinstance(each, _WORDY) for each in below))


def literal(node: Expr | None) -> int | None:
    return node.value if isinstance(node, typed.Literal) else None


def numbers(node: Expr) -> range | tuple[int, ...] | None:
    """The numbers that a simplified node stands for, if it is known which they are."""
    match node := plain(node):
        case typed.Range(low=typed.Literal(value=low), high=typed.Literal(value=high)):
            return range(low, high + 1)
        case typed.Literal(type=Type.NUMBER):
            return (node.value,)
    return node.values if isinstance(node, typed.NumberList) else None


def member_type(type: Type) -> Type:
    return Type.NUMBER if type is Type.NUMBERS else MEMBER_OF.get(type, type)


def are_ranks(node: Expr) -> bool:
    """Whether a node that stands for cards just lists some ranks."""
    if isinstance(node := plain(node), typed.Listing):
        return all(map(are_ranks, node.items))
    is_rank = isinstance(node, typed.Literal) and node.type in (Type.RANK, Type.NUMBER)
    return is_rank or isinstance(node, typed.NumberList | typed.Range)


def is_single(node: Expr) -> bool:
    """Whether it names one thing, as `dealer`, `QS` and `J of trump` do."""
    match node:
        case Expr(type=Type.GROUPS):
            return False
        case typed.Convert(type=Type.CARDS):
            return node.operand.type is Type.CARD
        case typed.Convert():
            return is_single(node.operand) or member_type(node.type) is node.type
        case typed.PrintedCards():
            return plain(node.cards).type in (Type.RANK, Type.NUMBER)
        case typed.Call(instance=typed.Instance(body=Expr(type=Type.CARDS) as body)):
            return is_single(body)
    return isinstance(node, typed.Literal) or member_type(node.type) is node.type


def stands_for_cards(symbol: Symbol, instance: typed.Instance) -> bool:
    """Whether a parameter is given a hand, and is used for nothing but its cards."""
    if symbol.type is not Type.HAND or not isinstance(instance.body, Expr):
        return False
    uses = [
        each for each in instance.body.walk() if isinstance(each, Expr) and is_local(each, symbol)
    ]
    as_cards = sum(each.type is Type.CARDS for each in uses)
    return as_cards == sum(isinstance(each, typed.Local) for each in uses)


def is_local(node: Expr | None, symbol: Symbol | None) -> bool:
    inner = node and plain(node)
    return isinstance(inner, typed.Local) and inner.symbol is symbol
