"""Whether every match ends, within the limits on decisions, steps and numbers.

A loop ends if following it round by round came to an end, or if it has a ranking function: every
way through its body moves a card to where no move of the loop brings it back from, or pushes a
bounded number the one way that the loop ever pushes it. The match itself is such a loop. The
rounds, multiplied out, bound the decisions and steps, and how often each number is added to.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache

from .. import limits
from ..core import tree
from ..core.tree import Body, Expr, Rules, Statement, Variable
from ..machine.layout import MEMBER_OF, Type
from . import bounds, code_size, static
from .extents import Extents, Interval, Loop
from .failures import Doubt, doubt
from .growth import overflowing
from .state import StateSpace, numbers

ENDLESS = {"never-ends", "no-end", "unreachable-target", "endless-loop", "overflow", "limit"}
_UNCOUNTED = "The deals are not counted, and it is not proved that each brings this ending nearer."
_UNBOUNDED = "This loop has no bound, and it is not proved that each round uses a card up."
_SEARCHES = "How many steps this takes is not worked out, so it may go past the limit."
_STEPS, _DECISIONS = "steps", "decisions"
_STEPS_TO_COMPARE = 30  # the heights of two cards in a pile
_NEVER_BEGUN = Interval(0, 0)
_THROUGH = tree.Label()  # as a way out of a body: past its last statement

Costs = Counter[str | tree.Assign]  # steps, decisions, and runs of each assignment


def length_doubts(
    rules: Rules, space: StateSpace, extents: Extents, reached: Collection[Statement]
) -> Iterator[Doubt]:
    match = static.match_loop(rules)
    reached = {*reached, match}
    length = Length(rules, space, extents, reached)
    loops = (each for each in tree.statements(rules.body) if isinstance(each, tree.While))
    if unbounded := [each for each in loops if each in reached and length.rounds(each) == math.inf]:
        ending = next(iter(static.endings(rules)), match)
        for loop in unbounded:
            if loop is match:
                yield Doubt("never-ends", ending.span, _UNCOUNTED)
            else:
                yield Doubt("endless-loop", loop.span, _UNBOUNDED)
        return
    worked_out = (
        x for each in tree.statements(rules.body) if each in reached for x in tree.worked_out(each)
    )
    if search := next((x for x in static.nodes(*worked_out) if isinstance(x, tree.Compute)), None):
        yield Doubt("limit", search.span, _SEARCHES)
        return
    costs = length.of(rules.body)
    for what, measure, limit in (
        (
            "decisions in a match",
            lambda body: length.of(body)[_DECISIONS],
            limits.DECISIONS_PER_GAME,
        ),
        ("steps in a match", lambda body: length.of(body)[_STEPS], limits.STEPS_PER_GAME),
        ("steps between two decisions", length.undecided, limits.STEPS_BETWEEN_DECISIONS),
    ):
        if measure(rules.body) > limit:
            why = f"This may go past the limit of {limit:,} {what}."
            yield Doubt("limit", _smallest_over(match, measure, limit).span, why)
            return
    for each in overflowing(rules, extents, costs, length.of(match.body), length.rounds):
        yield doubt("overflow", each.span or match.span)


def _smallest_over(statement: Statement, measure: Callable[[Body], int], limit: int) -> Statement:
    inside = (each for body in tree.inner(statement) for each in body)
    over = next((each for each in inside if measure((each,)) > limit), None)
    return _smallest_over(over, measure, limit) if over else statement


class Length:
    """Upper bounds on how long the parts of a match take."""

    def __init__(
        self, rules: Rules, space: StateSpace, extents: Extents, reached: Collection[Statement]
    ) -> None:
        self._rules, self._space, self._extents, self._reached = rules, space, extents, reached
        self._size = code_size.CodeSize(rules.layout)
        self._has_piles = any(each.ordered for each in rules.variables)
        self.rounds = cache(self._rounds)
        self.of = cache(self._of)
        self.undecided = cache(self._undecided)
        self._steps_of = cache(self._steps)

    def _rounds(self, loop: Loop) -> float:
        if isinstance(loop, tree.Fold) and loop not in self._extents.rounds:
            if isinstance(loop.items, tree.Const):
                return loop.items.value.bit_count()
            return max(self._rules.layout.sizes[MEMBER_OF[loop.items.type]], limits.CARDS)
        followed = self._extents.rounds.get(loop, _NEVER_BEGUN).high
        if not isinstance(loop, tree.While) or followed < math.inf:
            return followed
        inside = [each for each in tree.statements(loop.body) if each in self._reached]
        ranked = (*self._by_cards(loop, inside), *self._by_counting(loop, inside))
        return min(ranked, default=math.inf) + 2  # the first round and the last are not ranked

    def _by_cards(self, loop: tree.While, inside: list[Statement]) -> Iterator[float]:
        if loop.kind == "match":  # each deal puts all the cards back
            return
        moves = [each for each in inside if isinstance(each, tree.Move | tree.Draw)]
        sources, cards = self._extents.sources, len(self._rules.layout.cards)
        onward: dict[Variable, set[Variable]] = {}
        for move in moves:
            for source in sources.get(move, ()):
                onward.setdefault(source, set()).add(move.target.variable)
        final = [
            move
            for move in moves
            if move in sources
            and sources[move].isdisjoint(_reachable(move.target.variable, onward))
            and self._extents.moved[move].low > 0
        ]
        if loop.kind == "deal" and final:  # `deal all` goes round only while there is a card
            yield cards
        targets = {move.target.variable for move in final}
        for some in (*({each} for each in targets), targets):
            if self._passes(loop.body, {each for each in final if each.target.variable in some}):
                yield cards * len(some)

    def _by_counting(self, loop: tree.While, inside: list[Statement]) -> Iterator[float]:
        changes: dict[Variable, list[tree.Assign]] = {}
        for each in inside:
            if isinstance(each, tree.Assign) and each.target.type is Type.NUMBER:
                changes.setdefault(each.target.variable, []).append(each)
        added, cells = self._extents.added, self._extents.between_rounds.get(loop)
        for variable, assigns in changes.items():
            if cells is None or any(each not in added for each in assigns):
                continue
            spans = (bounds.ends(numbers(cells[at])) for at in self._space.places[variable])
            room = sum(high - low for low, high in spans)
            for sign in (1, -1) if room < limits.LARGEST_NUMBER // 2 else ():
                least = {each: min(sign * end for end in added[each]) for each in assigns}
                pushing = {each for each in assigns if least[each] > 0}
                if min(least.values()) >= 0 and self._passes(loop.body, pushing):
                    yield room

    def _passes(self, body: Body, wanted: Collection[Statement]) -> bool:
        """Whether every way to the end of a body goes through one of some statements."""

        @cache
        def exits(body: Body) -> frozenset[tree.Label]:
            """The ways out that go through none."""
            found: set[tree.Label] = set()
            for statement in body:
                ways = exits_of(statement)
                found |= ways - {_THROUGH}
                if _THROUGH not in ways:
                    return frozenset(found)
            return frozenset({*found, _THROUGH})

        def exits_of(node: Statement) -> frozenset[tree.Label]:
            if node in wanted or node not in self._reached or isinstance(node, tree.Finish):
                return frozenset()
            if isinstance(node, tree.Leave):
                return frozenset({node.label})
            ways = [exits(each) for each in tree.inner(node)] or [frozenset({_THROUGH})]
            found = frozenset[tree.Label]().union(*ways)
            if isinstance(node, tree.Block) and node.label in found:
                return found - {node.label} | {_THROUGH}
            if isinstance(node, Loop) and not self._extents.rounds.get(node, _NEVER_BEGUN).low:
                return found | {_THROUGH}
            return found

        return _THROUGH not in exits(body)

    def _of(self, body: Body) -> Costs:
        total: Costs = Counter()
        for node in filter(self._reached.__contains__, body):
            costs: Costs = Counter()
            for each in tree.inner(node):
                costs |= self.of(each)
            costs[_STEPS] += self._own_steps(node)
            if isinstance(node, tree.Choose):
                costs[_DECISIONS] += 1
            elif isinstance(node, tree.Assign):
                costs[node] += 1
            elif isinstance(node, Loop):
                times = int(self.rounds(node)) or 1
                costs = Counter({key: count * times for key, count in costs.items()})
            total.update(costs)
        return total

    def _undecided(self, body: Body) -> int:
        """The most steps that a body adds to a stretch of play that has no decision."""
        total = 0
        for node in filter(self._reached.__contains__, body):
            steps = self._own_steps(node) + max(map(self.undecided, tree.inner(node)), default=0)
            if isinstance(node, Loop):
                times = int(self.rounds(node)) or 1
                asks = {
                    each for each in tree.statements(node.body) if isinstance(each, tree.Choose)
                }
                # If each round asks, a stretch takes in the end of one and the start of the next.
                steps *= 2 if times > 2 and asks and self._passes(node.body, asks) else times
            total += steps
        return total

    def _own_steps(self, node: Statement) -> int:
        """A round of a loop, or a call, is charged one step for each of its instructions."""
        steps = sum(map(self._steps_of, tree.worked_out(node)))
        if isinstance(node, tree.Move) and node.target.variable.ordered:
            steps += self._ordering_steps(self._extents.moved.get(node, _NEVER_BEGUN).high)
        elif isinstance(node, tree.Draw | tree.Tell) and self._has_piles:
            steps += self._ordering_steps(1)
        if isinstance(node, tree.Choose):  # an offer's condition is worked out for each rule
            steps += sum(self._steps_of(each.when) * len(each.obligations) for each in node.offers)
            steps *= code_size.REPEATS_IN_A_QUESTION
        if isinstance(node, tree.Do):
            return self._size.of_body(node.procedure.body)
        return steps + self._size.of_body((node,)) if isinstance(node, Loop) else steps

    def _ordering_steps(self, cards: float) -> int:
        """Each card that is taken from the end of a pile is looked for among all."""
        return int(cards + 1) * len(self._rules.layout.cards) * _STEPS_TO_COMPARE

    def _steps(self, expr: Expr) -> int:
        steps = sum(map(self._steps_of, expr.children))
        if isinstance(expr, tree.PileEnd):
            taken = expr.count.value if isinstance(expr.count, tree.Const) else limits.CARDS
            return steps + self._ordering_steps(max(taken, 0))
        if isinstance(expr, tree.Call):
            body = expr.function.body
            return steps + self._size.of(body) + 1 + self._steps_of(body)
        if isinstance(expr, tree.Fold):
            each_round = self._size.of(expr) + self._steps_of(expr.step)
            return steps + int(self.rounds(expr)) * each_round
        return steps


def _reachable(start: Variable, onward: dict[Variable, set[Variable]]) -> set[Variable]:
    reached, waiting = {start}, [start]
    while waiting:
        new = onward.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
