"""How large numbers can grow, in a match whose loops are all bounded.

Widening takes a score that has grown to grow for ever. Here a number is instead no larger than
what it is set to, plus all that is added to it, times how often that can happen.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from .. import limits
from ..core import tree
from ..core.tree import Expr, Rules, Variable
from ..machine.instructions import UNSET, Op
from ..machine.layout import Type
from . import static
from .extents import UNBOUNDED, Extents


class Linear(NamedTuple):
    """A magnitude of at most `factor` times that of some variable, plus `rest`."""

    factor: float
    rest: float


_ANY = Linear(math.inf, math.inf)


def overflowing(
    rules: Rules,
    extents: Extents,
    runs_in_match: Mapping[Any, int],
    runs_in_deal: Mapping[Any, int],
    rounds: Callable[[tree.Fold], float],
) -> Iterator[tree.Apply]:
    """The arithmetic that neither the bounds nor this reckoning keep within the largest number."""
    growth = _Growth(extents)
    for variable, assigns in static.assignments(rules).items():
        runs = runs_in_deal if variable.kind == "value" and not variable.kept else runs_in_match
        growth.changes[variable] = [(each.value, runs[each]) for each in assigns if runs[each]]
    for statement in tree.statements(rules.body):
        if isinstance(statement, tree.Round):
            last = tree.Const(Type.NUMBER, len(statement.following))
            growth.changes.setdefault(statement.item, []).append((last, 1))
    worked_out = (expr for each in tree.statements(rules.body) for expr in tree.worked_out(each))
    for expr in static.nodes(*worked_out):
        if isinstance(expr, tree.Fold):
            changes = growth.changes.setdefault(expr.result, [])
            changes += (expr.start, 1), (expr.step, rounds(expr))
        elif isinstance(expr, tree.Call):
            for parameter, argument in zip(expr.function.parameters, expr.arguments, strict=True):
                growth.changes.setdefault(parameter, []).append((argument, math.inf))
    for each in extents.overflowing:
        if growth.linear(each, None).rest > limits.LARGEST_NUMBER:
            yield each


class _Growth:
    def __init__(self, extents: Extents) -> None:
        self.changes: dict[Variable, list[tuple[Expr, float]]] = {}  # new values, and how often
        self._stored, self._folded = extents.stored, extents.folded
        self._magnitudes: dict[Variable, float] = {}
        self._linear: dict[tuple[Expr, Variable | None], Linear] = {}

    def _magnitude(self, variable: Variable) -> float:
        if variable not in self._magnitudes:
            # What no statement sets is a position in a list of numbers.
            start = limits.OFFERED_NUMBERS if variable.kind == "local" else _size(variable.initial)
            stored = self._stored.get(variable)
            bound = max(start, *map(abs, stored)) if stored else math.inf
            self._magnitudes[variable] = bound  # for those that it depends on in turn
            largest, added = start, 0.0
            for value, times in self.changes.get(variable, ()):
                factor, rest = self.linear(value, variable)
                if factor == 0:
                    largest = max(largest, rest)
                elif factor > 1 or rest:
                    added += times * rest if factor == 1 and times else math.inf
            self._magnitudes[variable] = min(bound, largest + added)
        return self._magnitudes[variable]

    def linear(self, expr: Expr, of: Variable | None) -> Linear:
        key = expr, of if of in expr.reads else None
        if key not in self._linear:
            self._linear[key] = self._work_out(*key)
        return self._linear[key]

    def _work_out(self, expr: Expr, of: Variable | None) -> Linear:
        def largest(*parts: Expr) -> Linear:
            each = [Linear(0, 0), *(self.linear(part, of) for part in parts)]
            return Linear(max(one.factor for one in each), max(one.rest for one in each))

        match expr:
            case _ if expr.type is not Type.NUMBER:
                return Linear(0, limits.CARDS)
            case tree.Const():
                return Linear(0, _size(expr.value))
            case tree.Read():
                own = expr.variable is of
                return Linear(1, 0) if own else Linear(0, self._magnitude(expr.variable))
            case tree.Chart():
                return Linear(0, max(map(_size, expr.entries)))
            case tree.Given() | tree.Tallied():
                return largest(expr.operand)
            case tree.Cond():
                return largest(expr.yes, expr.no)
            case tree.Lookup():
                return largest(*(row.value for row in expr.rows))
            case tree.Fold():
                seen = max(map(abs, self._folded.get(expr, UNBOUNDED)))
                return Linear(0, min(seen, self._magnitude(expr.result)))
            case tree.Call():
                return self.linear(expr.function.body, None)
            case tree.Apply(op=Op.COUNT | Op.FIRST):
                return Linear(0, limits.CARDS)
            case tree.Apply(op=Op.LARGER | Op.SMALLER):
                return largest(*expr.operands)
            case tree.Apply(op=Op.DIVIDE | Op.REMAINDER):
                return largest(expr.operands[expr.op is Op.REMAINDER])
            case tree.Apply(op=Op.ADD | Op.SUBTRACT):
                one, other = (self.linear(each, of) for each in expr.operands)
                return Linear(one.factor + other.factor, one.rest + other.rest)
            case tree.Apply(op=Op.MULTIPLY):
                sizes = [self.linear(each, None).rest for each in expr.operands]
                return Linear(0, math.prod(sizes) if all(sizes) else 0)
            case tree.Fail():
                return Linear(0, 0)
        return _ANY


def _size(number: int) -> float:
    return 0 if number == UNSET else abs(number)  # which is never calculated with
