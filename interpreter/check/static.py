"""What can be read off the core tree without following it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from .. import limits
from ..core import algebra as al
from ..core import tree
from ..core.tree import Body, Expr, Read, Rules, Statement, Variable
from ..machine.instructions import Op
from ..machine.layout import Type, blank


def nodes(*roots: Expr) -> Iterator[Expr]:
    """Every expression inside these, and inside the functions that they call, once."""
    seen, waiting = set(roots), list(dict.fromkeys(roots))
    while waiting:
        yield (expr := waiting.pop())
        called = (expr.function.body,) if isinstance(expr, tree.Call) else ()
        for each in (*expr.children, *called):
            if each not in seen:
                seen.add(each)
                waiting.append(each)


def fallible(expr: Expr) -> Iterator[Expr]:
    """The outermost pieces inside an expression that can fault, other than by overflow."""
    for child in dict.fromkeys(expr.children):
        match child:
            case Read(variable=variable) if variable.kind != "local" and variable.per != "table":
                yield child
            case tree.Apply(op=Op.DIVIDE | Op.REMAINDER) | tree.Lookup() | tree.Call():
                yield child
            case tree.Given() | tree.Fail():
                yield child
            case _:
                yield from fallible(child)


def increment(assign: tree.Assign) -> tuple[int, Expr] | None:
    """The sign and the amount, if an assignment adds to a number or subtracts from it."""
    if isinstance(assign.value, tree.Apply) and assign.value.op in (Op.ADD, Op.SUBTRACT):
        before, amount = assign.value.operands
        before = before.operand if isinstance(before, tree.Given) else before
        if before is assign.target or al.same_place(before, assign.target):
            return 1 if assign.value.op is Op.ADD else -1, amount
    return None


def read_in(body: Body) -> set[Variable]:
    worked_out = (expr for each in tree.statements(body) for expr in tree.worked_out(each))
    return set[Variable]().union(*(expr.reads for expr in worked_out))


def changed_in(body: Body, rules: Rules) -> set[Variable]:
    changed: set[Variable] = set()
    for each in tree.statements(body):
        if isinstance(each, tree.Assign) and not each.reset:
            changed.add(each.target.variable)
        elif isinstance(each, tree.Move | tree.Draw):
            changed.add(each.target.variable)
            zones = (zone for zone in rules.variables if zone.kind == "zone")
            changed.update([each.source.variable] if each.source else zones)
    return changed


def assignments(rules: Rules) -> dict[Variable, list[tree.Assign]]:
    """What the rules do to each value, apart from clearing it for a deal."""
    found: dict[Variable, list[tree.Assign]] = {}
    for each in tree.statements(rules.body):
        if isinstance(each, tree.Assign) and not each.reset:
            found.setdefault(each.target.variable, []).append(each)
    return found


def can_leave(body: Body) -> bool:
    """Whether something in a body jumps out of it."""
    inside = list(tree.statements(body))
    blocks = {each.label for each in inside if isinstance(each, tree.Block)}
    return any(isinstance(each, tree.Leave) and each.label not in blocks for each in inside)


def container(cards: Expr) -> Read | None:
    """The zone or local that is sure to hold a card, or all of some cards."""
    match cards:
        case Read():
            return cards
        case tree.Apply(op=Op.COMMON):
            return container(cards.operands[0]) or container(cards.operands[1])
        case tree.Apply(op=Op.WITHOUT | Op.SINGLE | Op.FIRST):
            return container(cards.operands[0])
        case tree.Fold() if cards.items.type is Type.CARDS and _only_picks(cards):
            return container(cards.items)
        case tree.Call(function=function) if inside := container(function.body):
            passed = dict(zip(function.parameters, cards.arguments, strict=True))
            if inside.variable in passed:
                return container(passed[inside.variable])
            owner = al.substitute(inside.owner, passed)
            return replace(inside, owner=owner)
        case tree.PileEnd():
            return container(cards.cards)
        case tree.Compute(part_of=Expr() as whole):
            return container(whole)
        case tree.Cond(type=Type.CARDS, no=tree.Const(value=0)):
            return container(cards.yes)
        case tree.Cond(yes=tree.Fail()):
            return container(cards.no)
    return None


def _only_picks(fold: tree.Fold) -> bool:
    """Whether the result is made of the items alone."""

    def picked(expr: Expr) -> bool:
        match expr:
            case Read():
                return expr.variable in (fold.item, fold.result)
            case tree.Const():
                return expr.value == blank(expr.type)
            case tree.Cond():
                return picked(expr.yes) and picked(expr.no)
            case tree.Apply(op=Op.UNION | Op.SINGLE):
                return all(map(picked, expr.operands))
        return False

    return picked(fold.start) and picked(fold.step)


def period(body: Body, number: Variable) -> int | None:
    """After how many deals a body does the same again, if it reads their number only by `mod`."""

    @cache
    def of(expr: Expr) -> int:
        match expr:
            case tree.Apply(op=Op.REMAINDER, operands=(counted, tree.Const(value=modulus))):
                match counted:
                    case tree.Apply(op=Op.ADD | Op.SUBTRACT, operands=(_, tree.Const() as offset)):
                        cannot_overflow = abs(offset.value) < limits.LARGEST_NUMBER // 2
                        counted = counted.operands[0] if cannot_overflow else counted
                if isinstance(counted, Read) and counted.variable is number:
                    return abs(modulus)
            case Read() if expr.variable is number:
                return 0
            case tree.Call():
                return math.lcm(*map(of, (expr.function.body, *expr.arguments)))
        return math.lcm(*(of(child) for child in expr.children if number in child.reads))

    return (
        math.lcm(*(of(expr) for each in tree.statements(body) for expr in tree.worked_out(each)))
        or None
    )


def trick_loops(rules: Rules) -> list[tree.While | tree.Repeat]:
    loops = (
        each for each in tree.statements(rules.body) if isinstance(each, tree.While | tree.Repeat)
    )
    return [loop for loop in loops if loop.kind == "tricks"]


def run_for_each_card(rules: Rules) -> list[Body]:
    """What follows from playing a card to a trick."""
    inside = (each for loop in trick_loops(rules) for each in tree.statements(loop.body))
    offers = (each for node in inside if isinstance(node, tree.Choose) for each in node.offers)
    return [each.body for each in offers if each.verb == "play"]


def trick_totals(rules: Rules) -> dict[Variable, int]:
    """The most that a value can reach if all it does is count certain cards, trick by trick."""
    moves = [
        each for each in tree.statements(rules.body) if isinstance(each, tree.Move | tree.Draw)
    ]
    if any(each.source is None or each.source.variable.role == "taken" for each in moves):
        return {}  # a card may be taken twice
    changes, totals = assignments(rules), {}
    for loop in trick_loops(rules):
        steps = [each for each in loop.body if isinstance(each, tree.Assign)]
        trick = next((each for each in steps if al.zone_read(each.value)), None)
        for step in steps:
            value = step.target.variable
            if trick and changes[value] == [step] and value.kind == "value" and not value.kept:
                counted = _counted(step, trick.target)
                if counted is not None:
                    totals[value] = value.initial + counted.bit_count()
    return totals


def _counted(step: tree.Assign, trick: Read) -> int | None:
    """The cards of `add count of CARDS in trick to VALUE`."""
    match step.value:
        case tree.Apply(
            op=Op.ADD,
            operands=(
                Read() as before,
                tree.Apply(op=Op.COUNT, operands=(tree.Apply(op=Op.COMMON) as shared,)),
            ),
        ) if before is step.target:
            for cards, held in (shared.operands, shared.operands[::-1]):
                if isinstance(cards, tree.Const) and al.same_place(held, trick):
                    return cards.value
    return None


def reasons_to_stop(going: Expr) -> list[Expr]:
    """Of `until TEST for some player`, the test for each player; otherwise nothing."""

    def terms(people: Expr) -> Iterator[Expr | None]:
        match people:
            case tree.Apply(op=Op.UNION):
                for each in people.operands:
                    yield from terms(each)
            case tree.Cond(no=tree.Const(value=0)):
                yield people.test
            case _:
                yield None

    match going:
        case tree.Apply(op=Op.EQUAL, operands=(people, tree.Const(type=Type.PLAYERS, value=0))):
            tests = list(terms(people))
            return [] if None in tests else [each for each in tests if each]
    return []


def left_behind(cards: Expr) -> Expr | None:
    """The CARDS of `ZONE except CARDS`."""
    spares = isinstance(cards, tree.Apply) and cards.op is Op.WITHOUT
    return cards.children[1] if spares and al.zone_read(cards.children[0]) else None


def whole_local(cards: Expr) -> Variable | None:
    """The local, if some cards are just what it names."""
    if isinstance(cards, tree.Apply) and cards.op is Op.SINGLE:
        cards = cards.operands[0]
    return cards.variable if isinstance(cards, Read) and cards.variable.kind == "local" else None


def match_loop(rules: Rules) -> tree.While:
    """The loop of which each round is a deal."""
    loop = rules.body[-1]
    assert isinstance(loop, tree.While)
    return loop


def endings(rules: Rules) -> list[Statement]:
    """Those that can apply under these options: each an `If`, or the `Count` of a certain one."""
    return [
        each
        for each in match_loop(rules).body
        for first in (each.yes[:1] if isinstance(each, tree.If) else (each,))
        if isinstance(first, tree.Count) and first.tally.kind == "end"
    ]
