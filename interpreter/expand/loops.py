"""Expressions that go through a set or a list of numbers.

A loop is expanded once with a variable for its item. If that is small, it is written out for each
item instead, since constants are what turn tests into masks. It is written out whatever its size
where its item has to be a constant. Loops over cards are in `cardsets.py`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby

from .. import limits
from ..analyse.typed import Symbol
from ..core import algebra as al
from ..core.tree import Const, Expr, Fold, Variable
from ..errors import Span
from ..machine.instructions import Op, members
from ..machine.layout import MEMBER_OF, Type
from .cardsets import CardSets
from .expander import Between, Expander, Meaning, Numbers, Test, local

MOST_WRITTEN_OUT = 250
_POSITIONS = 64  # that a set holds in every game
# How each summary joins two numbers, and the number that makes no difference to it.
SUMMARIES = {
    "total": (Op.ADD, 0),
    "highest": (Op.LARGER, -limits.LARGEST_NUMBER),
    "lowest": (Op.SMALLER, limits.LARGEST_NUMBER),
}
Items = Expr | Numbers
Join = Callable[[Expr, Expr], Expr]


@contextmanager
def written_out(ex: Expander, at: Span, *, fixed: bool) -> Iterator[None]:
    if not fixed:  # then it is small, and only what repeats it can be to blame for the size
        yield
        return
    what = "this loop, which is written out because each number must be fixed"
    ex.fixed_loops += 1
    try:
        with ex.budget.spending_on(what, at):
            yield
    finally:
        ex.fixed_loops -= 1


def narrowed(ex: Expander, item: Symbol, items: Items, test: Test) -> Items:
    """The items that pass a test."""
    if isinstance(items, Numbers):
        return narrowed_numbers(item, items, test)
    return narrowed_set(ex, item, items, test)


def narrowed_numbers(item: Symbol, numbers: Numbers, test: Test) -> Numbers:
    return Numbers(
        numbers.values,
        lambda number: al.both(numbers.present(number), test(number)),
        numbers.fixed or item.fixed,
    )


def best(ex: Expander, item: Symbol, items: Expr, keys: Sequence[Test]) -> Expr:
    """The items that are highest by each key in turn."""
    at = item.span

    def highest_by(key: Test, some: Expr) -> Expr:
        def level_with(top: Expr) -> Expr:
            return narrowed_set(ex, item, some, lambda one: al.equal(key(one), top))

        return al.given_once("best", at, level_with, summary(ex, "highest", item, some, key, at))

    for key in keys:
        items = al.given_once("best", at, partial(highest_by, key), items)
    return items


def narrowed_set(ex: Expander, item: Symbol, items: Expr, test: Test) -> Expr:
    if items.type is Type.CARDS:
        card = local(item)
        return CardSets(ex.layout, card, item.span).keep(items, test(al.read(card)))
    nothing = Const(items.type, 0)
    return fold(
        ex, item, items, lambda one: al.only_if(test(one), al.single(one)), al.union, nothing
    )


def exists(ex: Expander, items: Items, at: Span) -> Expr:
    if isinstance(items, Numbers):
        return fold(ex, some_number(at), items, lambda _: al.TRUE, al.either, al.FALSE)
    return al.not_empty(items)


def summary(ex: Expander, name: str, item: Symbol, items: Items, amount: Test, at: Span) -> Expr:
    """The total, highest or lowest of a number over some items; 0 if there are none."""
    op, neutral = SUMMARIES[name][0], al.number(SUMMARIES[name][1])
    join = partial(al.apply, Type.NUMBER, op, span=at)
    if isinstance(items, Expr) and items.type is Type.CARDS:
        card, so_far = local(item), Variable("result", "local", Type.NUMBER, at)
        if name == "total":
            return CardSets(ex.layout, card, at).total(items, amount(al.read(card)))
        step = join(al.read(so_far), amount(al.read(card)))
        result: Expr = Fold(Type.NUMBER, card, items, so_far, neutral, step)
    else:
        result = fold(ex, item, items, amount, join, neutral)
    return result if name == "total" else al.cond(exists(ex, items, at), result, al.ZERO)


def among(ex: Expander, number: Expr, items: Meaning, at: Span) -> Expr:
    """Whether a number is one of some numbers."""
    ex.budget.spend(at)
    if isinstance(items, Expr):
        return al.equal(number, items)
    if isinstance(items, Between):
        return al.both(al.at_most(items.low, number), al.at_most(number, items.high))
    assert isinstance(items, Numbers)
    if items.fixed and not isinstance(number, Const):
        return fold(ex, some_number(at), items, partial(al.equal, number), al.either, al.FALSE)
    runs = (
        al.equal(number, low)
        if low.value == high.value
        else among(ex, number, Between(low, high), at)
        for low, high in _runs(items.values)
    )
    listed = al.combined(al.either, runs, al.FALSE)
    return listed if al.is_const(listed, 0) else al.both(listed, items.present(number))


def positions(ex: Expander, numbers: Numbers, at: Span) -> Expr:
    """The set of the positions in the list whose numbers are present."""
    if numbers.test is None:
        return Const(Type.RANKS, (1 << len(numbers.values)) - 1)

    def position(_: Expr, place: Expr) -> Expr:
        return al.apply(Type.RANKS, Op.SINGLE, place)

    return _fold_numbers(ex, some_number(at), numbers, position, al.union, Const(Type.RANKS, 0))


def some_number(at: Span) -> Symbol:
    return Symbol("number", Type.NUMBER, "item", at)


def fold(ex: Expander, item: Symbol, items: Items, term: Test, join: Join, neutral: Expr) -> Expr:
    """The terms of all the items, joined in order."""
    if isinstance(items, Numbers):
        return _fold_numbers(ex, item, items, lambda number, _: term(number), join, neutral)
    member = MEMBER_OF[items.type]
    possible = items.value if isinstance(items, Const) else ex.everything(member).value
    if not item.fixed:
        variable, before = local(item), ex.budget.work
        step = term(al.read(variable))
        size = max(ex.budget.work - before, step.size) + items.size
        if size * possible.bit_count() > MOST_WRITTEN_OUT:
            return _loop(ex, variable, items, step, join, neutral)
    with written_out(ex, item.span, fixed=item.fixed):
        each = (Const(member, one) for one in members(possible))
        terms = [al.cond(al.has(items, one), term(one), neutral) for one in each]
    return al.combined(join, terms, neutral)


def _fold_numbers(
    ex: Expander, item: Symbol, numbers: Numbers, term: Join, join: Join, neutral: Expr
) -> Expr:
    """A term is given a number and its position in the list."""

    def guarded(number: Expr, position: Expr) -> Expr:
        ex.budget.spend(item.span)
        return al.cond(numbers.present(number), term(number, position), neutral)

    values, fixed = numbers.values, item.fixed or numbers.fixed
    terms = []
    for first in range(0, len(values), _POSITIONS):
        run = range(first, min(first + _POSITIONS, len(values)))
        if not fixed:
            variable, before = local(item, Type.NUMBER), ex.budget.work
            position = al.read(variable)
            number = al.chart(Type.NUMBER, values[first : run.stop], position, 0)
            step = guarded(number, al.chart(Type.NUMBER, run, position, 0) if first else position)
            if max(ex.budget.work - before, step.size) * len(run) > MOST_WRITTEN_OUT:
                every = Const(Type.RANKS, (1 << len(run)) - 1)
                terms.append(_loop(ex, variable, every, step, join, neutral))
                continue
        with written_out(ex, item.span, fixed=fixed):
            terms += [guarded(al.number(values[at]), al.number(at)) for at in run]
    return al.combined(join, terms, neutral)


def _loop(ex: Expander, item: Variable, items: Expr, term: Expr, join: Join, neutral: Expr) -> Expr:
    result = Variable("result", "local", neutral.type, item.span)
    loop = Fold(neutral.type, item, items, result, neutral, join(al.read(result), term))
    return ex.folded(loop, item.span)


def _runs(values: Sequence[int]) -> Iterator[tuple[Const, Const]]:
    """The ends of each run of consecutive numbers."""
    for _, group in groupby(enumerate(values), lambda pair: pair[1] - pair[0]):
        run = [value for _, value in group]
        yield al.number(run[0]), al.number(run[-1])
