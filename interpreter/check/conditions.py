"""Work a test out over bounds, and narrow them to where it holds and to where it does not."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_

from ..core import algebra as al
from ..core import tree
from ..core.tree import Const, Expr, Read
from ..machine.instructions import Op
from ..machine.layout import Type
from . import bounds
from .bounds import Bounds, Members
from .evaluate import Sides, Values
from .failures import Stuck
from .state import PEOPLE, Cells, is_a_set, join_cells, members, numbers


class Evaluator(Values):
    def sides(self, test: Expr, cells: Cells) -> Sides:
        """The cells where a test holds, and where it does not. It must not be stuck."""
        learnt, read = self.result(test, cells).learnt, self._memory[test][0]
        holds, fails = (None if side is None else _with(cells, read, side) for side in learnt)
        return holds, fails

    def _split(self, test: Expr, cells: Cells) -> Sides:
        if isinstance(test, Const):
            return (cells, None) if test.value else (None, cells)
        self.spend(2)
        if test not in self._fixed:
            if isinstance(test, tree.Cond):
                return self._split_cond(test, cells)
            if isinstance(test, tree.Apply):
                return self._split_apply(test, cells)
            if isinstance(test, tree.Call):
                return self._split_call(test, cells)
        values = self._numbers(test, cells)
        if len(values) == 1:
            return (cells, None) if 1 in values else (None, cells)
        return self._narrowed(cells, (test, bounds.YES)), self._narrowed(cells, (test, bounds.NO))

    def _split_cond(self, test: tree.Cond, cells: Cells) -> Sides:
        outcomes = self._outcomes(self._split, self._ways(test, cells))
        return _joined(each[0] for each in outcomes), _joined(each[1] for each in outcomes)

    def _split_apply(self, test: tree.Apply, cells: Cells) -> Sides:
        one, other = test.operands
        if test.op is Op.HAS:
            return self._split_has(one, other, cells)
        if is_a_set(one.type):
            same, different = self._split_sets(one, other, cells)
        elif one.type is Type.FLAG and al.is_const(other, 0):
            different, same = self._split(one, cells)
        else:
            left, right = self._numbers(one, cells), self._numbers(other, cells)
            holds, fails = (bounds.satisfying(test.op, way, left, right) for way in (True, False))
            if not (all(holds) and all(fails)):
                return (cells, None) if all(holds) else (None, cells)
            return (
                self._narrowed(cells, (one, holds[0]), (other, holds[1])),
                self._narrowed(cells, (one, fails[0]), (other, fails[1])),
            )
        return (same, different) if test.op is Op.EQUAL else (different, same)

    def _split_has(self, whole: Expr, member: Expr, cells: Cells) -> Sides:
        items = self._members(whole, cells)
        if isinstance(whole, tree.Apply) and whole.op is Op.SINGLE and isinstance(member, Const):
            items, member = bounds.single(bounds.just(member.value)), whole.operands[0]
        values = self._numbers(member, cells)
        inside = frozenset(each for each in values if each >= 0 and items.may >> each & 1)
        outside = frozenset(each for each in values if each < 0 or not items.must >> each & 1)
        return self._narrowed(cells, (member, inside)), self._narrowed(cells, (member, outside))

    def _split_sets(self, one: Expr, other: Expr, cells: Cells) -> Sides:
        """Where two sets are the same, and where they differ."""
        if not al.is_const(other, 0):
            left, right = self._members(one, cells), self._members(other, cells)
            differ = left.must & ~right.may or right.must & ~left.may
            exact = left == right and left.must == left.may
            return None if differ else cells, None if exact else cells
        items = self._members(one, cells, counted=True)
        if items.fewest or not items.most:
            return (None, cells) if items.fewest else (cells, None)
        if one.type in PEOPLE and isinstance(one, tree.Apply) and one.op is Op.UNION:
            return self._where_empty(one, cells), cells
        held, wanted = one, -1
        if isinstance(one, tree.Apply) and one.op is Op.COMMON:
            for part, rest in (one.operands, one.operands[::-1]):
                if isinstance(rest, Const):
                    held, wanted = part, rest.value
        if (at := self._cell(held, cells)) is None:
            return cells, cells
        must, may, fewest, most = members(cells[at])
        lacking, having = cells[:], cells[:]
        lacking[at] = bounds.holding(must, may & ~wanted, fewest, most)
        found = may & wanted if (may & wanted).bit_count() == 1 else 0
        having[at] = bounds.holding(must | found, may, max(fewest, 1), most)
        return lacking, having

    def _cell(self, expr: Expr, cells: Cells) -> int | None:
        """The one cell that an expression is, if it is one."""
        if not isinstance(expr, Read) or expr in self._fixed:
            return None
        places = self._cells_of(expr, cells)
        return places[0] if len(places) == 1 else None

    def _narrowed(self, cells: Cells, *facts: tuple[Expr, Bounds]) -> Cells | None:
        """The cells, given that each expression has one of some values."""
        try:
            return self._narrow(cells[:], facts)
        except Stuck:  # all that is left breaks down, which has been noted as a doubt
            return None

    def _narrow(self, cells: Cells, facts: Iterable[tuple[Expr, Bounds]]) -> Cells | None:
        for expr, values in facts:
            while values and isinstance(expr, tree.Given | tree.Chart):
                if isinstance(values, Members):
                    break
                if isinstance(expr, tree.Given):
                    expr = expr.operand
                else:
                    indices = self._numbers(expr.index, cells)
                    values = frozenset(at for at in indices if expr.entries[at + 1] in values)
                    expr = expr.index
            if not values:
                return None
            if isinstance(expr, tree.Apply) and expr.op is Op.COUNT:
                if (at := self._cell(expr.operands[0], cells)) is not None:
                    sizes = bounds.ends(numbers(values))
                    cells[at] = bounds.holding(*members(cells[at])[:2], *sizes)
            elif isinstance(expr, tree.Apply) and expr.op in (Op.LARGER, Op.SMALLER):
                # Neither operand lies beyond the highest, or the lowest, of the two.
                (low, high), (least, most) = map(bounds.ends, (numbers(values), bounds.ANY_NUMBER))
                limits = (least - 1, high) if expr.op is Op.LARGER else (low, most)
                for each in expr.operands:
                    left = bounds.clipped(self._numbers(each, cells), *limits)
                    if (narrower := self._narrowed(cells, (each, left))) is None:
                        return None
                    cells = narrower
            elif (at := self._cell(expr, cells)) is not None:
                cells[at] = values
        return cells

    def _split_call(self, call: tree.Call, cells: Cells) -> Sides:
        """What the body learns of a parameter is learnt of the argument."""
        result, inner, read = self._call(call, cells)

        def outside(learnt: Cells | None) -> Cells | None:
            if learnt is None:
                return None
            side = _with(inner, read, learnt)
            passed = zip(call.arguments, inner[len(cells) :], side[len(cells) :], strict=True)
            facts = ((argument, now) for argument, was, now in passed if now != was)
            return self._narrowed(side[: len(cells)], *facts)

        return outside(result.learnt[0]), outside(result.learnt[1])

    def _is_held_by_somebody(self, people: Expr, cells: Cells) -> bool:
        """Whether a set of people can be empty only if some card is in no zone at all."""
        if people.type not in PEOPLE or (empty := self._where_empty(people, cells)) is None:
            return people.type in PEOPLE
        placed = reduce(or_, (members(empty[at]).may for at in self.space.zones))
        return placed.bit_count() < len(self.space.layout.cards)

    def _where_empty(self, items: Expr, cells: Cells | None) -> Cells | None:
        """The cells where a set is empty: each test that it is built from narrows them in turn."""
        with suppress(Stuck):
            if cells is None or self._members(items, cells).fewest:
                return None
            match items:
                case tree.Apply(op=Op.UNION, operands=(one, other)):
                    return self._where_empty(other, self._where_empty(one, cells))
                case tree.Cond():
                    sides = zip((items.yes, items.no), self._split(items.test, cells), strict=True)
                    return _joined(self._where_empty(*each) for each in sides)
        return cells


def _with(cells: Cells, places: Sequence[int], values: Cells) -> Cells:
    cells = cells[:]
    for at, value in zip(places, values, strict=True):
        cells[at] = value
    return cells


def _joined(sides: Iterable[Cells | None]) -> Cells | None:
    possible = [side for side in sides if side is not None]
    return reduce(join_cells, possible) if possible else None
