"""Build expressions, working out at once whatever is constant."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .. import limits
from ..errors import Span
from ..machine.instructions import NONE, OPERATIONS, UNSET, Op, members
from ..machine.layout import MEMBER_OF, SET_OF, Type
from .tree import (
    Apply,
    Call,
    Chart,
    Compute,
    Cond,
    Const,
    Expr,
    Fail,
    Fold,
    Function,
    Given,
    Lookup,
    Phrase,
    PileEnd,
    Read,
    Row,
    Statement,
    Tallied,
    Variable,
)

TRUE, FALSE = Const(Type.FLAG, 1), Const(Type.FLAG, 0)
ZERO, ONE = Const(Type.NUMBER, 0), Const(Type.NUMBER, 1)
NO_CARDS = Const(Type.CARDS, 0)


def number(value: int) -> Const:
    return Const(Type.NUMBER, value)


def read(variable: Variable, owner: Expr = ZERO, span: Span | None = None) -> Read:
    return Read(variable.type, variable, owner, span or variable.span)


def is_const(expr: Expr, value: int) -> bool:
    return isinstance(expr, Const) and expr.value == value


def apply(type: Type, op: Op, *operands: Expr, span: Span | None = None) -> Expr:
    first, last = operands[0], operands[-1]
    if isinstance(first, Const) and isinstance(last, Const):
        if op in (Op.DIVIDE, Op.REMAINDER) and last.value == 0:
            return Apply(type, op, operands, span)
        value = int(OPERATIONS[op](first.value, last.value))
        if type is not Type.NUMBER or abs(value) <= limits.LARGEST_NUMBER:
            return Const(type, value)
    if op in (Op.UNION, Op.ADD) and is_const(first, 0):
        return last
    if op in (Op.UNION, Op.ADD, Op.WITHOUT, Op.SUBTRACT) and is_const(last, 0):
        return first
    if op is Op.MULTIPLY and is_const(first, 1):
        return last
    if (op is Op.COMMON and is_const(last, 0)) or (
        op in (Op.COMMON, Op.WITHOUT, Op.HAS) and is_const(first, 0)
    ):
        return Const(type, 0)
    return Apply(type, op, operands, span)


def equal(left: Expr, right: Expr) -> Expr:
    return apply(Type.FLAG, Op.EQUAL, left, right)


def less(left: Expr, right: Expr) -> Expr:
    return apply(Type.FLAG, Op.LESS, left, right)


def at_most(left: Expr, right: Expr) -> Expr:
    return apply(Type.FLAG, Op.AT_MOST, left, right)


def larger(left: Expr, right: Expr) -> Expr:
    return apply(Type.NUMBER, Op.LARGER, left, right)


def smaller(left: Expr, right: Expr) -> Expr:
    return apply(Type.NUMBER, Op.SMALLER, left, right)


def add(left: Expr, right: Expr, span: Span) -> Expr:
    return apply(Type.NUMBER, Op.ADD, left, right, span=span)


def negative(value: Expr, span: Span | None = None) -> Expr:
    return apply(Type.NUMBER, Op.SUBTRACT, ZERO, value, span=span)


def common(left: Expr, right: Expr) -> Expr:
    return apply(left.type, Op.COMMON, left, right)


def union(left: Expr, right: Expr) -> Expr:
    return apply(left.type, Op.UNION, left, right)


def without(left: Expr, right: Expr) -> Expr:
    return apply(left.type, Op.WITHOUT, left, right)


def has(items: Expr, member: Expr) -> Expr:
    return apply(Type.FLAG, Op.HAS, items, member)


def single(member: Expr) -> Expr:
    return apply(SET_OF[member.type], Op.SINGLE, member)


def first(items: Expr) -> Expr:
    return apply(MEMBER_OF[items.type], Op.FIRST, items)


def count(items: Expr) -> Expr:
    return apply(Type.NUMBER, Op.COUNT, items)


def not_empty(items: Expr) -> Expr:
    return apply(Type.FLAG, Op.UNEQUAL, items, Const(items.type, 0))


def is_empty(items: Expr) -> Expr:
    return negation(not_empty(items))


def all_in(some: Expr, others: Expr) -> Expr:
    return is_empty(without(some, others))


def is_none(member: Expr) -> Expr:
    return equal(member, Const(member.type, NONE))


def not_none(member: Expr) -> Expr:
    return negation(is_none(member))


def negation(test: Expr) -> Expr:
    if isinstance(test, Apply) and test.op in (Op.EQUAL, Op.UNEQUAL):
        return replace(test, op=Op.UNEQUAL if test.op is Op.EQUAL else Op.EQUAL)
    return equal(test, FALSE)


def cond(test: Expr, yes: Expr, no: Expr) -> Expr:
    if isinstance(test, Const):
        return yes if test.value else no
    if yes.type is Type.FLAG and is_const(yes, 1) and is_const(no, 0):
        return test
    if isinstance(yes, Const) and is_const(no, yes.value):
        return yes
    return Cond(yes.type, test, yes, no)


def both(left: Expr, right: Expr) -> Expr:
    return cond(left, right, FALSE)


def either(left: Expr, right: Expr) -> Expr:
    return cond(left, TRUE, right)


def only_if(test: Expr, items: Expr) -> Expr:
    return cond(test, items, Const(items.type, 0))


def conjuncts(test: Expr) -> Iterator[Expr]:
    if isinstance(test, Cond) and is_const(test.no, 0):
        yield from conjuncts(test.test)
        yield from conjuncts(test.yes)
    else:
        yield test


def combined(join: Callable[[Expr, Expr], Expr], terms: Iterable[Expr], nothing: Expr) -> Expr:
    """All terms joined in order, as a balanced tree, so that many terms do not nest deeply."""
    layer = list(terms) or [nothing]
    while len(layer) > 1:
        pairs = [layer[at : at + 2] for at in range(0, len(layer), 2)]
        layer = [join(*pair) if len(pair) == 2 else pair[0] for pair in pairs]
    return layer[0]


def chart(type: Type, entries: Sequence[int], index: Expr, none: int = NONE) -> Expr:
    """`entries[index]`, and `none` for none."""
    whole = (none, *entries)
    if isinstance(index, Const):
        return Const(type, whole[index.value + 1])
    if isinstance(index, Chart):
        return chart(
            type,
            [whole[at + 1] for at in index.entries[1:]],
            index.index,
            whole[index.entries[0] + 1],
        )
    if type in SET_OF and whole == tuple(range(NONE, len(entries))):
        return replace(index, type=type)
    return Chart(type, whole, index)


def given_once(name: str, at: Span, body: Callable[..., Expr], *values: Expr) -> Expr:
    """An expression that mentions some values often, with each of them worked out once."""
    if all(isinstance(each, Const) or each.size <= 2 for each in values):
        return body(*values)
    parameters = tuple(Variable(name, "local", each.type, at) for each in values)
    result = body(*map(read, parameters))
    return Call(result.type, Function(name, at, parameters, result), values)


def substitute(expr: Expr, values: Mapping[Variable, Expr]) -> Expr:
    """The expression with variables filled in, and without tallies, so that tables fold too."""

    def again(inner: Expr) -> Expr:
        return substitute(inner, values)

    match expr:
        case Read() if expr.variable in values:
            return replace(values[expr.variable], type=expr.type)
        case Read():
            return replace(expr, owner=again(expr.owner))
        case Given():
            operand = again(expr.operand)
            known = isinstance(operand, Const) and operand.value != UNSET
            return operand if known else replace(expr, operand=operand)
        case Apply():
            return apply(expr.type, expr.op, *map(again, expr.operands), span=expr.span)
        case Chart():
            return chart(expr.type, expr.entries[1:], again(expr.index), expr.entries[0])
        case Cond():
            return cond(again(expr.test), again(expr.yes), again(expr.no))
        case Tallied():
            return again(expr.operand)
        case Lookup():
            rows: list[Row] = []
            for row in expr.rows:
                test = again(row.test)
                if is_const(test, 1) and not rows:
                    return again(row.value)
                if not is_const(test, 0):
                    rows.append(Row(test, again(row.value), row.tally))
            return replace(expr, key=again(expr.key), rows=tuple(rows))
        case Fold():
            items, start, step = map(again, expr.children)
            return _worked_out(replace(expr, items=items, start=start, step=step))
        case PileEnd():
            return replace(expr, cards=again(expr.cards), count=again(expr.count))
        case Compute() if not expr.reads.isdisjoint(values):
            body = tuple(_substituted_step(each, values) for each in expr.body)
            return replace(expr, body=body, part_of=again(expr.part_of) if expr.part_of else None)
        case Call():
            return _substituted_call(expr, values)
        case Fail():
            phrase = Phrase(expr.trouble.phrase.pieces, tuple(map(again, expr.children)))
            return replace(expr, trouble=replace(expr.trouble, phrase=phrase))
    return expr


def _substituted_step(step: Statement, values: Mapping[Variable, Expr]) -> Statement:
    changes: dict[str, Any] = {}
    for name, part in vars(step).items():
        if isinstance(part, Expr):
            changes[name] = substitute(part, values)
        elif isinstance(part, Phrase):
            changes[name] = replace(part, holes=tuple(substitute(x, values) for x in part.holes))
        elif name in ("body", "yes", "no"):
            changes[name] = tuple(_substituted_step(each, values) for each in part)
    return replace(step, **changes)


def _worked_out(fold: Fold) -> Expr:
    """Its value, if it reads nothing."""
    if fold.reads or not isinstance(fold.items, Const) or fold.cost > limits.EXPANSION:
        return fold
    result = fold.start
    for member in members(fold.items.value):
        result = substitute(fold.step, {fold.item: number(member), fold.result: result})
        if not isinstance(result, Const):
            return fold
    return result


def _substituted_call(call: Call, values: Mapping[Variable, Expr]) -> Expr:
    function = call.function
    call = replace(call, arguments=tuple(substitute(each, values) for each in call.arguments))
    known = tuple(each.value for each in call.arguments if isinstance(each, Const))
    if len(known) < len(call.arguments) or call.cost > limits.EXPANSION:
        return call
    bound = dict(zip(function.parameters, call.arguments, strict=True))
    if not call.reads.isdisjoint(values):
        return substitute(function.body, {**values, **bound})
    if known not in function.folded:
        function.folded[known] = substitute(function.body, bound)
    return function.folded[known] if isinstance(function.folded[known], Const) else call


def constant(expr: Expr) -> int | None:
    """The expression's value, if it is the same in every game."""
    folded = substitute(expr, {})
    return folded.value if isinstance(folded, Const) else None


def zone_read(expr: Expr) -> Read | None:
    """The zone, if the expression is exactly one zone."""
    return expr if isinstance(expr, Read) and expr.variable.kind == "zone" else None


def same_place(one: Expr, other: Expr) -> bool:
    """Whether two expressions plainly read the same element of the same variable."""
    if isinstance(one, Read) and isinstance(other, Read):
        return one.variable is other.variable and same_place(one.owner, other.owner)
    if isinstance(one, Chart) and isinstance(other, Chart):
        return one.entries == other.entries and same_place(one.index, other.index)
    return isinstance(one, Const) and is_const(other, one.value)
