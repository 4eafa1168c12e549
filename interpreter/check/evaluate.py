"""Work an expression out over bounds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import itemgetter
from typing import Any, TypeVar

from ..core import algebra as al
from ..core import tree
from ..core.tree import Const, Expr, Read, Variable
from ..errors import Span
from ..machine.instructions import NONE, UNSET, Op
from ..machine.layout import Type
from . import bounds, static
from .bounds import Bounds, Members, Numbers
from .extents import Extents, extend
from .failures import Doubt, Exhausted, Failure, Stuck, doubt, nobody, table_gap
from .state import PEOPLE, Cells, StateSpace, constant, is_a_set, members, numbers

_SET_ALGEBRA: dict[Op, Callable[[Members, Members], Members]] = {
    Op.COMMON: bounds.common,
    Op.UNION: bounds.union,
    Op.WITHOUT: bounds.without,
}
_MOST_ITEMS = 16  # of a set that a fold follows item by item
OutcomeT = TypeVar("OutcomeT")
FoldStep = Callable[[Numbers, Bounds], Bounds]
Sides = tuple[Cells | None, Cells | None]  # where a test holds, and where it does not
# A table's rows that may match, the keys that none does, and whether any key may find none.
Matches = tuple[list[int], frozenset[int], bool]


@dataclass(frozen=True)
class Consulted:
    """A table was looked up. `guarded` says that some test may have kept the keys away."""

    lookup: tree.Lookup
    keys: Numbers
    missing: frozenset[int]
    guarded: bool


@dataclass
class Result:
    value: Bounds = bounds.NO
    failure: Failure | None = None
    doubts: set[Doubt] = field(default_factory=set)
    looked_at: set[int] = field(default_factory=set)  # the cells read, unless only to be counted
    consulted: list[Consulted] = field(default_factory=list)
    # For a test, the cells that it reads if it holds and if not; None if that cannot be.
    learnt: tuple[Cells | None, ...] = ()


class Values(ABC):
    """All but tests, which `conditions.Evaluator` adds."""

    def __init__(self, space: StateSpace, work: int) -> None:
        self.space = space
        self.work_left = work
        self.extents = Extents()
        self._memory: dict[Expr, tuple[list[int], Callable[[Cells], Any], dict[Any, Result]]] = {}
        self._matches: dict[tuple[tree.Lookup, Bounds], Matches] = {}
        self._result = Result()
        self._guards = 0
        self._fixed: dict[Expr, Bounds] = {}  # a table's key, while its rows are tried
        # Parameters and the locals of folds get cells past the end of the state's.
        self._places: dict[Variable, Sequence[int]] = dict(space.places)
        self._read_by: dict[Expr, list[Variable]] = {}
        self._calls: dict[tuple[tree.Function, tuple[Bounds, ...]], Result] = {}

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise Exhausted

    def result(self, expr: Expr, cells: Cells) -> Result:
        """Remembered by the cells that matter, since one trick is much like another."""
        if expr not in self._memory:
            read = sorted(at for each in self._reads(expr) for at in self.space.places[each])
            self._memory[expr] = read, itemgetter(*read) if read else lambda _: 0, {}
        read, key_of, results = self._memory[expr]
        if (result := results.get(key := key_of(cells))) is None:
            result = results[key] = self._worked_out(expr, cells, read)
        return result

    def _worked_out(self, expr: Expr, cells: Cells, read: Sequence[int]) -> Result:
        outer = self._result, self._guards, self._fixed
        self._result = result = Result()
        self._guards, self._fixed = 0, {}
        try:
            if expr.type is Type.FLAG:
                sides = self._split(expr, cells)
                result.value = bounds.truth(*sides)
                result.learnt = tuple(
                    None if side is None else [side[at] for at in read] for side in sides
                )
            else:
                result.value = self._value(expr, cells)
        except Stuck as stuck:
            result.failure = stuck.failure
        finally:
            self._result, self._guards, self._fixed = outer
        return result

    @contextmanager
    def _binding(self, variables: Sequence[Variable], cells: Cells) -> Iterator[None]:
        """Give the variables the cells that come next after these."""
        outer = self._places
        self._places = outer | {each: (at,) for at, each in enumerate(variables, len(cells))}
        try:
            yield
        finally:
            self._places = outer

    def _call(self, call: tree.Call, cells: Cells) -> tuple[Result, Cells, list[int]]:
        """The body's result; the cells with the arguments after them; and those that it reads."""
        function = call.function
        cells = cells + [self._value(each, cells) for each in call.arguments]
        with self._binding(function.parameters, cells[: len(cells) - len(call.arguments)]):
            read = [at for each in self._reads(function.body) for at in self._places[each]]
            key = function, tuple([cells[at] for at in read])
            if (result := self._calls.get(key)) is None:
                result = self._calls[key] = self._worked_out(function.body, cells, read)
                result.consulted = list(dict.fromkeys(result.consulted))
        self._result.doubts |= result.doubts
        self._result.looked_at |= result.looked_at
        self._result.consulted += (
            replace(each, guarded=True) if self._guards else each for each in result.consulted
        )
        if result.failure:
            raise Stuck(result.failure)
        return result, cells, read

    def _stuck(self, code: str, message: str, remedy: str, span: Span) -> Stuck:
        self._result.doubts.add(doubt(code, span))
        return Stuck(Failure(code, message, remedy, span))

    def _value(self, expr: Expr, cells: Cells) -> Bounds:
        if isinstance(expr, Const):
            return constant(expr.type, expr.value)
        self.spend(1)
        if expr in self._fixed:
            return self._fixed[expr]
        match expr:
            case Read():
                return self._read(expr, cells, counted=False)
            case tree.Call():
                return self._call(expr, cells)[0].value
            case tree.Apply() | tree.Cond() if expr.type is Type.FLAG:
                return bounds.truth(*self._split(expr, cells))
            case tree.Apply():
                return self._apply(expr, cells)
            case tree.Chart():
                indices = self._numbers(expr.index, cells)
                if len(indices) > len(expr.entries):  # a position of which nothing is known
                    indices = frozenset(range(NONE, len(expr.entries) - 1))
                entries = {expr.entries[at + 1] for at in indices}
                if is_a_set(expr.type):
                    return reduce(bounds.join, (constant(expr.type, each) for each in entries))
                return bounds.among(entries)
            case tree.Cond():
                return self._any(self._ways(expr, cells))
            case tree.Given():
                return self._given(expr, cells)
            case tree.Tallied():
                return self._value(expr.operand, cells)
            case tree.Lookup():
                return self._lookup(expr, cells)
            case tree.Fold():
                return self._fold(expr, cells)
            case tree.PileEnd():
                cards = self._members(expr.cards, cells)
                low, high = (max(each, 0) for each in bounds.ends(self._numbers(expr.count, cells)))
                return bounds.holding(0, cards.may, min(low, cards.fewest), min(high, cards.most))
            case tree.Compute():
                return self._computed(expr, cells)
        assert isinstance(expr, tree.Fail)
        raise self._trouble(expr.trouble, cells)

    def _computed(self, compute: tree.Compute, cells: Cells) -> Bounds:
        """Its statements are not followed. Each piece that can fault is tried by itself, with
        nothing known of the locals, so whatever it finds is a doubt and never a failure."""
        consulted = len(self._result.consulted)
        for piece in static.fallible(compute):
            if isinstance(piece, tree.Fail):
                if piece.trouble.code != "limit":  # the length of a search is in doubt anyway
                    self._result.doubts.add(doubt(piece.trouble.code, piece.trouble.span))
                continue
            unknown = [each for each in piece.reads if each not in compute.reads]
            with self._binding(unknown, cells), suppress(Stuck):
                self._value(piece, [*cells, *map(self._any_value, unknown)])
        del self._result.consulted[consulted:]
        if compute.part_of is None:
            return self._any_value(compute.result)
        whole = self._members(compute.part_of, cells)
        return bounds.holding(0, whole.may, 0, whole.most)

    def _any_value(self, local: Variable) -> Bounds:
        value = self.space.anything(local)
        is_somebody = local.never_none and local.type is not Type.NUMBER
        return (
            value
            if isinstance(value, Members) or not is_somebody
            else bounds.apart_from(value, NONE)
        )

    def _numbers(self, expr: Expr, cells: Cells) -> Numbers:
        return numbers(self._value(expr, cells))

    def _members(self, expr: Expr, cells: Cells, *, counted: bool = False) -> Members:
        if counted and (zone := al.zone_read(expr)):
            return members(self._read(zone, cells, counted=True))
        return members(self._value(expr, cells))

    def _any(self, ways: list[tuple[Expr, Cells]]) -> Bounds:
        return reduce(bounds.join, self._outcomes(self._value, ways))

    def _outcomes(
        self, work_out: Callable[[Expr, Cells], OutcomeT], ways: list[tuple[Expr, Cells]]
    ) -> list[OutcomeT]:
        """Play takes one of these ways. It is stuck only if all are."""
        outcomes, problems = [], []
        self._guards += len(ways) > 1
        for expr, cells in ways:
            try:
                outcomes.append(work_out(expr, cells))
            except Stuck as stuck:
                problems.append(stuck)
        self._guards -= len(ways) > 1
        if not outcomes:
            raise problems[0]
        return outcomes

    def _ways(self, cond: tree.Cond, cells: Cells) -> list[tuple[Expr, Cells]]:
        """Each branch that can be taken, with the cells where it is."""
        sides = zip((cond.yes, cond.no), self._split(cond.test, cells), strict=True)
        return [(branch, side) for branch, side in sides if side is not None]

    def _cells_of(self, read: Read, cells: Cells) -> list[int]:
        owners, place = self._numbers(read.owner, cells), self._places[read.variable]
        if NONE in owners:
            self._result.doubts.add(doubt("nobody", read.span))
            if len(owners) == 1:
                raise Stuck(nobody(f"The owner of `{read.variable.name}`", read.span))
        return [place[owner] for owner in owners if owner != NONE]

    def _read(self, read: Read, cells: Cells, *, counted: bool) -> Bounds:
        places = self._cells_of(read, cells)
        if not counted and read.variable in self.space.places:
            self._result.looked_at.update(places)
        return reduce(bounds.join, [cells[at] for at in places])

    def _given(self, given: tree.Given, cells: Cells) -> Numbers:
        values = self._numbers(given.operand, cells)
        if UNSET in values:
            self._result.doubts.add(doubt(given.trouble.code, given.trouble.span))
            if len(values) == 1:
                raise self._trouble(given.trouble, cells)
        return bounds.apart_from(values, UNSET)

    def _trouble(self, trouble: tree.Trouble, cells: Cells) -> Stuck:
        holes = [
            self._shown(hole.type, self._numbers(hole, cells)) for hole in trouble.phrase.holes
        ]
        pieces = zip(trouble.phrase.pieces, [*holes, ""], strict=True)
        message = "".join(piece + hole for piece, hole in pieces)
        return self._stuck(trouble.code, message, trouble.remedy, trouble.span)

    def _shown(self, type: Type, values: Numbers) -> str:
        low, high = (self.space.layout.show(type, each) for each in bounds.ends(values))
        return low if low == high else f"{low} to {high}"

    def _apply(self, expr: tree.Apply, cells: Cells) -> Bounds:
        op, one, other = expr.op, expr.operands[0], expr.operands[-1]
        if op in _SET_ALGEBRA:
            return _SET_ALGEBRA[op](self._members(one, cells), self._members(other, cells))
        if pair := _difference(expr):
            below, above = (self._numbers(each, cells) for each in pair)
            if not bounds.may_overflow(op, below, above):
                return bounds.absolute(bounds.calculate(op, below, above))
        if op is Op.SINGLE:
            return bounds.single(self._numbers(one, cells))
        if op is Op.FIRST:
            items = self._members(one, cells)
            if items.most and not items.fewest and self._is_held_by_somebody(one, cells):
                items = bounds.holding(items.must, items.may, 1, items.most)
            return bounds.first(items)
        if op is Op.COUNT:
            return bounds.between(*self._members(one, cells, counted=True)[2:])
        left, right = self._numbers(one, cells), self._numbers(other, cells)
        if op in (Op.DIVIDE, Op.REMAINDER) and 0 in right and expr.span:
            self._result.doubts.add(doubt("division-by-zero", expr.span))
        if bounds.may_overflow(op, left, right):
            self.extents.overflowing.add(expr)
        if results := bounds.calculate(op, left, right):
            return results
        assert expr.span is not None
        if op in (Op.DIVIDE, Op.REMAINDER):
            raise self._stuck(
                "division-by-zero", "This divides by 0.", "Test for 0 first.", expr.span
            )
        raise self._stuck("overflow", "This number is too large.", "Keep it smaller.", expr.span)

    def _reads(self, expr: Expr) -> list[Variable]:
        """What the result depends on. Who holds a card depends on where else it may be."""
        if expr not in self._read_by:
            seeks = any(
                isinstance(each, tree.Apply) and each.op is Op.FIRST and each.type in PEOPLE
                for each in static.nodes(expr)
            )
            zones = {self.space.variables[at] for at in self.space.zones if seeks}
            self._read_by[expr] = list(expr.reads | zones)
        return self._read_by[expr]

    def _lookup(self, lookup: tree.Lookup, cells: Cells) -> Bounds:
        keys = self._value(lookup.key, cells)
        matches = self._matches.get((lookup, keys)) or self._match(lookup, keys, cells)
        matched, missing, may_miss = matches
        if not isinstance(keys, Members):
            self._result.consulted.append(Consulted(lookup, keys, missing, self._guards > 0))
        if may_miss:
            self._result.doubts.add(doubt("table-gap", lookup.span))
        if not matched:
            shown = "this" if isinstance(keys, Members) else self._shown(lookup.key.type, keys)
            raise Stuck(table_gap(lookup, shown))
        return self._any([(lookup.rows[at].value, cells) for at in matched])

    def _match(self, lookup: tree.Lookup, keys: Bounds, cells: Cells) -> Matches:
        matched: set[int] = set()
        missing: set[int] = set()
        outer, may_miss = self._fixed, False
        for key in _one_by_one(keys):
            self._fixed = {**outer, lookup.key: key}
            try:
                possible, certain = self._rows(lookup, cells)
            finally:
                self._fixed = outer
            matched.update(possible)
            may_miss |= not certain
            if not possible and isinstance(key, frozenset):
                missing.update(key)
        matches = sorted(matched), frozenset(missing), may_miss
        if all(_reads_only(row.test, lookup.key) for row in lookup.rows):
            self._matches[lookup, keys] = matches
        return matches

    def _rows(self, lookup: tree.Lookup, cells: Cells) -> tuple[list[int], bool]:
        """The rows that may be the first to match, and whether one of them is sure to."""
        possible = []
        for at, row in enumerate(lookup.rows):
            holds, fails = self._split(row.test, cells)
            if holds is not None:
                possible.append(at)
            if fails is None:
                return possible, True
        return possible, False

    def _fold(self, fold: tree.Fold, cells: Cells) -> Bounds:
        items, start = self._members(fold.items, cells), self._value(fold.start, cells)
        extend(self.extents.rounds, fold, items.fewest, items.most)

        def step(item: Numbers, result: Bounds) -> Bounds:
            return self._value(fold.step, [*cells, item, result])

        few = fold.items.type is not Type.CARDS and items.may.bit_count() <= _MOST_ITEMS
        guarded = items.must != items.may and few
        with self._binding((fold.item, fold.result), cells):
            self._guards += guarded
            try:
                follow = _item_by_item if few or items.must == items.may else _any_item_each_time
                result = follow(items, start, step)
            finally:
                self._guards -= guarded
        if fold.type is Type.NUMBER:
            extend(self.extents.folded, fold, *bounds.ends(numbers(result)))
        return result

    @abstractmethod
    def _split(self, test: Expr, cells: Cells) -> Sides: ...

    @abstractmethod
    def _is_held_by_somebody(self, people: Expr, cells: Cells) -> bool: ...


def _item_by_item(items: Members, start: Bounds, step: FoldStep) -> Bounds:
    untouched, touched = [start], list[Bounds]()  # the result before any item, and after some
    for item in sorted(bounds.any_of(items.may)):
        certain = items.must >> item & 1
        try:
            result = step(bounds.just(item), reduce(bounds.join, untouched + touched))
        except Stuck:
            if certain:
                raise
            continue
        untouched = [] if certain else untouched
        touched = [result if certain else reduce(bounds.join, touched, result)]
    return reduce(bounds.join, touched if touched and items.fewest else untouched + touched)


def _any_item_each_time(items: Members, start: Bounds, step: FoldStep) -> Bounds:
    result, outcomes = start, [] if items.fewest else [start]
    try:
        for done in range(1, items.most + 1):
            before, result = result, step(bounds.any_of(items.may), result)
            if done >= items.fewest or result == before:
                outcomes.append(result)
            if result == before:
                break
    except Stuck:
        if not outcomes:
            raise
    return reduce(bounds.join, outcomes)


def _difference(expr: tree.Apply) -> tuple[Expr, ...] | None:
    """The two numbers, if this is the larger of them less the smaller."""
    match expr.op, *expr.operands:
        case Op.SUBTRACT, tree.Apply(op=Op.LARGER) as larger, tree.Apply(op=Op.SMALLER) as smaller:
            return larger.operands if larger.operands == smaller.operands else None
    return None


def _reads_only(test: Expr, key: Expr) -> bool:
    if test is key or isinstance(test, Read):
        return test is key
    if isinstance(test, tree.Call) and test.function.body.reads - {*test.function.parameters}:
        return False
    return all(_reads_only(child, key) for child in test.children)


def _one_by_one(keys: Bounds) -> list[Bounds]:
    return [bounds.just(key) for key in sorted(keys)] if isinstance(keys, frozenset) else [keys]
