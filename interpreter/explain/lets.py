"""Take the `let` names out of a simplified block, where a player can do without them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, replace
from typing import Any, cast

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_TYPES
from ..analyse.typed import Expr, Node, Symbol
from ..machine.layout import Type
from .comments import notes
from .shapes import is_local, is_short, literal
from .simplify import Alias, FilledIn, NodeT, Retold, Simplifier

LAST_ROUND = "last round"  # what a `Leave` leaves when the round in progress is still finished

_MOVES_CARDS = play.Deal | play.Move | play.Shuffle | play.TurnOver | play.TurnFace
_READS_BEFORE_IT_ACTS = play.Set | play.Add | play.Let | play.Move | play.Show | play.Result
_LOOPS = play.Each | play.Turns | play.Repeat | play.RepeatUntil | play.Tricks
_CARD_TYPES = {Type.CARD, Type.CARDS, Type.GROUPS}

Nodes = tuple[Node, ...]


def rewritten(node: NodeT, edit: Callable[[Node], Node | None]) -> NodeT:
    """A copy in which `edit` has replaced the topmost nodes for which it gives one."""
    if new := edit(node):
        return cast(NodeT, new)
    changes: dict[str, Any] = {}
    for each in fields(node):
        value = getattr(node, each.name)
        if isinstance(value, Node):
            changes[each.name] = rewritten(value, edit)
        elif isinstance(value, tuple) and not isinstance(node, Retold):
            changes[each.name] = tuple(
                rewritten(item, edit) if isinstance(item, Node) else item for item in value
            )
    return replace(node, **changes) if changes else node


def substituted(node: NodeT, symbol: Symbol | None, value: Expr) -> NodeT:
    return rewritten(node, lambda each: value if _is_use(each, symbol) else None)


def without_lets(block: Nodes, simplifier: Simplifier, set_again: Collection[Symbol]) -> Nodes:
    """A `let` goes if nothing mentions it, if its value can be said wherever it is used, or if it
    only marks the last round of a loop."""
    waiting: Nodes = ()
    for node in reversed(block):
        if not isinstance(node, play.Let) or any(uses(node.symbol, waiting)):
            waiting = (node, *waiting)
    kept: list[Node] = []
    while waiting:
        node, waiting = waiting[0], waiting[1:]
        if not isinstance(node, play.Let) or isinstance(node, Alias):
            kept.append(node)
        elif loop := _loop_without_flag(node, waiting):
            waiting = (loop, *waiting[1:])
        elif _can_be_said_in_place(node, waiting, simplifier, set_again):
            waiting = tuple(substituted(each, node.symbol, node.value) for each in waiting)
        else:
            kept.append(node)
    return tuple(kept)


def _is_use(node: Node, symbol: Symbol | None) -> bool:
    return isinstance(node, typed.Local) and node.symbol is symbol


def uses(symbol: Symbol, nodes: Nodes) -> Iterator[Node]:
    for node in (node for top in nodes for node in top.walk()):
        if _is_use(node, symbol) or (isinstance(node, Retold) and symbol in node.named):
            yield node


def _bound(node: Node) -> Iterator[Symbol]:
    """What a node puts in question for the nodes below it."""
    if not isinstance(node, typed.Local | play.Let | typed.Stored | typed.HandOf | typed.Unowned):
        yield from (each for each in vars(node).values() if isinstance(each, Symbol))


def free_names(top: Node) -> set[Symbol]:
    """The local names that a node takes from outside."""
    names = {each.symbol for each in top.walk() if isinstance(each, typed.Local)}
    return names.difference(*map(_bound, top.walk()))


def _can_be_said_in_place(
    let: play.Let, rest: Nodes, simplifier: Simplifier, set_again: Collection[Symbol]
) -> bool:
    mentions, names = list(uses(let.symbol, rest)), free_names(let.value)
    if any(isinstance(each, Retold) for each in mentions) or notes(let.span, simplifier.rules):
        return False
    if not is_short(let.value, once=len(mentions) == 1) or {let.symbol, *names} & {*set_again}:
        return False
    # Where another player or card comes into question, "their" or "that card" changes its meaning.
    kinds = {_kind(each) for each in names if each.kind != "let"}
    below = (node for top in rest for node in top.walk())
    rivals = tuple(node for node in below if kinds.intersection(map(_kind, _bound(node))))
    if any(uses(let.symbol, rivals)):
        return False
    return isinstance(let.value, typed.Local) or _keeps_its_value(let, rest, simplifier)


def _kind(symbol: Symbol) -> Type:
    return Type.PLAYER if symbol.type in OWNER_TYPES else symbol.type


def _keeps_its_value(let: play.Let, block: Nodes, simplifier: Simplifier) -> bool:
    """Whether no use in the block comes after a step that might change what the value reads."""
    value, rules = simplifier.usage(let.value), simplifier.rules
    reads, is_about_cards = value.reads, bool(value.types & _CARD_TYPES)
    if value.types & {*_CARD_TYPES, Type.SUIT, Type.RANK}:  # their suits and order may change
        reads = reads | simplifier.usage((*rules.treats, *rules.rankings)).reads

    def disturbs(node: Node) -> bool:
        step = simplifier.usage(node)
        moves_them = is_about_cards and step.has(_MOVES_CARDS)
        return moves_them or bool(reads & step.writes) or step.has(play.Tricks)

    def holds_in(nodes: Nodes) -> bool:
        for at, node in enumerate(nodes):
            if disturbs(node):
                return not any(uses(let.symbol, nodes[at + 1 :])) and holds_within(node)
        return True

    def holds_within(node: Node) -> bool:
        if isinstance(node, play.If):
            return holds_in(node.yes) and holds_in(node.no)
        if isinstance(node, FilledIn):
            return holds_in(node.body)
        return isinstance(node, _READS_BEFORE_IT_ACTS) or not any(uses(let.symbol, (node,)))

    return holds_in(block)


def _loop_without_flag(let: play.Let, rest: Nodes) -> play.RepeatUntil | None:
    """`let done = false`, and then a loop until `done` whose steps only ever make it true."""
    loop = rest[0]
    if let.symbol.type is not Type.FLAG or literal(let.value) != 0:
        return None
    match loop:
        case play.RepeatUntil(until=until) if is_local(until, let.symbol):
            until = let.value
        case play.RepeatUntil(until=typed.Logic(left=flag, operator="or", right=until)):
            if not is_local(flag, let.symbol):
                return None
        case _:
            return None

    def last_round(node: Node) -> Node | None:
        if isinstance(node, play.Set) and is_local(node.target, let.symbol) and literal(node.value):
            return play.Leave(node.span, LAST_ROUND)
        return node if isinstance(node, _LOOPS) else None

    loop = replace(loop, until=until, body=tuple(rewritten(each, last_round) for each in loop.body))
    return None if any(uses(let.symbol, (loop, *rest[1:]))) else loop
