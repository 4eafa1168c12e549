"""Follow the order of play over abstract states: blocks, branches and loops.

Each statement turns the states before it into those after it. A test narrows a state for each
branch, and where branches meet, states are joined unless `StateSpace.merge` keeps them apart. A
loop is unrolled while its length is known, and then widened to a fixed point.

Every real game stays within the states found, so what none of them allows cannot happen. A
failure is certain when a sure state leads to it and nowhere else.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from .. import limits
from ..core import tree
from ..core.tree import Body, Expr, Rules, Statement
from ..machine.instructions import NONE
from ..machine.layout import Type
from . import bounds, static
from .conditions import Evaluator
from .evaluate import Result
from .extents import UNBOUNDED, extend
from .facts import Facts
from .failures import Failure, Stuck, doubt, nobody
from .state import AbstractState, StateSpace, introduced, join_cells, members, numbers

_MOST_CASES = 24
_MOST_ROUNDS = limits.CARDS + 1

Step = Callable[[list[AbstractState]], tuple[list[AbstractState], list[AbstractState]]]


class Mark(NamedTuple):
    sure: bool
    escapes: int
    failures: int


class Flow(ABC):
    def __init__(self, rules: Rules, work: int) -> None:
        self.rules = rules
        self.space = StateSpace(rules)
        self.evaluator = Evaluator(self.space, work)
        self.facts = Facts(rules.body[0].span)
        self.extents = self.evaluator.extents
        self.escapes = 0  # states that have jumped out of the statements being followed
        self.failures: list[Failure] = []
        self._statement_work = 3 + len(self.space.variables) // 50  # states are copied whole
        self._leaving: dict[tree.Label, list[AbstractState]] = {}
        self._declared: dict[Statement, list[int]] = {}
        self._find_declarations()

    def _find_declarations(self) -> None:
        """The cells of the locals that each statement is the first to give a value."""
        seen = set(self.space.variables[: self.space.first_local])
        for statement in tree.statements(self.rules.body):
            new = [each for each in introduced(statement) if each not in seen]
            self._declared[statement] = [self.space.places[each][0] for each in new]
            seen.update(new)
        # Each call sets a procedure's parameters anew.
        inside = (body for each in self._declared for body in tree.inner(each))
        for body in (self.rules.body, *inside):
            calls = (each.procedure for each in body if isinstance(each, tree.Do))
            parameters = {each for procedure in calls for each in procedure.parameters}
            for each in body:
                if isinstance(each, tree.Assign) and each.target.variable in parameters:
                    self._declared[each] = [self.space.places[each.target.variable][0]]

    @abstractmethod
    def act(self, statement: Statement, state: AbstractState) -> list[AbstractState]:
        """Carry out a statement that is no matter of order. It may change `state`."""

    def body(self, body: Body, states: list[AbstractState]) -> list[AbstractState]:
        mark, local = self.mark(states), list[int]()
        for statement in body:
            if not states:
                break
            self.facts.reached.add(statement)
            after = [each for state in states for each in self.run(statement, state)]
            if isinstance(statement, tree.Assign):
                local += self._declared[statement]
            if statement is body[-1]:
                for state in after if local else ():
                    self.space.forget(state, local)
            states = self.settle(mark, after)
            if len(states) == 1 and states[0].sure:
                mark = self.mark(states)
        return states

    def run(self, statement: Statement, state: AbstractState) -> list[AbstractState]:
        self.facts.last_followed = statement.span
        self.evaluator.spend(self._statement_work)
        mark = Mark(state.sure, self.escapes, len(self.failures))
        after: list[AbstractState] = []
        with self.failing():
            after = self._follow(statement, state)
        if not isinstance(statement, tree.Assign) and (local := self._declared[statement]):
            for each in after:
                self.space.forget(each, local)
        return self.settle(mark, after)

    def mark(self, states: list[AbstractState]) -> Mark:
        return Mark(any(each.sure for each in states), self.escapes, len(self.failures))

    def settle(self, mark: Mark, states: list[AbstractState]) -> list[AbstractState]:
        """If only one way is left, the real game that was there at the mark has taken it."""
        states = self.space.merge(states)
        if mark.sure and mark.escapes == self.escapes:
            if len(states) == 1:
                states[0].sure = True
            elif not states:
                failures = self.failures[mark.failures :]
                if len({each.span for each in failures}) == 1:
                    self.facts.failures.setdefault(failures[0].span, failures[0])
        return states

    def failing(self) -> "_Failing":
        return _Failing(self)

    def fail(self, failure: Failure) -> None:
        self.facts.doubts.add(doubt(failure.code, failure.span))
        self.failures.append(failure)

    def result(self, expr: Expr, state: AbstractState) -> Result:
        result = self.evaluator.result(expr, state.cells)
        self.facts.doubts |= result.doubts
        for each in result.consulted:
            self.facts.consulted[each] = state.sure or self.facts.consulted.get(each, False)
        if result.failure:
            raise Stuck(result.failure)
        return result

    def sides(
        self, test: Expr, state: AbstractState
    ) -> tuple[list[AbstractState], list[AbstractState]]:
        """The state where a test holds, and where it does not."""
        holds, fails = self.result(test, state).learnt
        if holds is None or fails is None:
            return ([], [state]) if holds is None else ([state], [])
        yes, no = state.fork(sure=False), state.fork(sure=False)
        for side, cells in zip((yes, no), self.evaluator.sides(test, state.cells), strict=True):
            side.cells = cells or side.cells
        return [yes], [no]

    def split(self, expr: Expr, state: AbstractState) -> list[AbstractState]:
        """A state for each value of the seats or small numbers that an expression turns on."""
        result = self.result(expr, state)
        value, cells = result.value, state.cells
        if value.must == value.may if isinstance(value, bounds.Members) else len(value) == 1:
            return [state]
        open_ = {
            at: held
            for at in result.looked_at
            if isinstance(held := cells[at], bounds.Members) or len(held) > 1
        }
        if len(open_) != 1:
            return [state]
        ((at, held),) = open_.items()
        if not isinstance(held, frozenset) or len(held) > _MOST_CASES:
            return [state]
        parts = [state.fork(sure=False) for _ in held]
        for part, one in zip(parts, sorted(held), strict=True):
            part.cells[at] = bounds.just(one)
        return parts

    def cases(self, expr: Expr, state: AbstractState) -> Iterator[tuple[AbstractState, int]]:
        """Each seat, side or hand that an expression may be, with a state of its own."""
        if isinstance(expr, tree.Const):
            yield state, expr.value
            return
        for part in self.split(expr, state):
            values: list[int] = []
            with self.failing():
                values = sorted(numbers(self.result(expr, part).value))
            for value in values:
                yield part if len(values) == 1 else part.fork(sure=False), value

    def _follow(self, node: Statement, state: AbstractState) -> list[AbstractState]:
        match node:
            case tree.If():
                yes, no = self.sides(node.test, state)
                return self.body(node.yes, yes) + self.body(node.no, no)
            case tree.Round():
                return self._round(node, state)
            case tree.Block():
                return self._block(node, state)
            case tree.Do():
                return self.body(node.procedure.body, [state])
            case tree.Leave():
                self._leaving[node.label].append(state)
                self.escapes += 1
                return []
            case tree.While():
                return self.repeat_while(node, state)
            case tree.Repeat():
                parts = self.split(node.count, state)
                return [each for part in parts for each in self.repeat(node, part)]
            case tree.Each():
                return self._each(node, state)
        return self.act(node, state)

    def _block(self, node: tree.Block, state: AbstractState) -> list[AbstractState]:
        left = self._leaving[node.label] = []
        after = self.body(node.body, [state])
        self.escapes -= len(left)
        if left:
            local = [at for each in tree.statements(node.body) for at in self._declared[each]]
            for each in left:
                self.space.forget(each, local)
        return after + left

    def _round(self, node: tree.Round, state: AbstractState) -> list[AbstractState]:
        after, at = [], self.space.places[node.item][0]
        extend(self.extents.rounds, node, node.count, node.count)
        for part, item in self.cases(node.start, state):
            if item == NONE:
                self.fail(nobody("The one to begin", node.span))
                continue
            states = [part]
            for _ in range(node.count):
                self.evaluator.spend(1)
                mark = self.mark(states)
                for each in states:
                    each.cells[at] = bounds.just(item)
                states = self.settle(mark, self.body(node.body, states))
                item = node.following[item]
            after += states
        return after

    def repeat(self, node: tree.Repeat, state: AbstractState) -> list[AbstractState]:
        with self.failing():
            counts = numbers(self.result(node.count, state).value)
            return self._times(node, counts, state, lambda each: self.body(node.body, each))
        return []

    def _each(self, node: tree.Each, state: AbstractState) -> list[AbstractState]:
        result = self.result(node.items, state)
        items, at = members(result.value), self.space.places[node.item][0]
        exact = node.item.type is not Type.CARD and items.must == items.may
        listed = iter(sorted(bounds.any_of(items.may)))

        def once(states: list[AbstractState]) -> list[AbstractState]:
            item = bounds.just(next(listed)) if exact else bounds.any_of(items.may)
            for each in states:
                each.cells[at] = item
                each.locations.pop(at, None)
            return self.body(node.body, states)

        return self._times(node, bounds.between(items.fewest, items.most), state, once)

    def _times(
        self,
        node: tree.Repeat | tree.Each,
        counts: bounds.Numbers,
        state: AbstractState,
        once: Callable[[list[AbstractState]], list[AbstractState]],
    ) -> list[AbstractState]:
        fewest, most = bounds.ends(counts)
        extend(self.extents.rounds, node, max(fewest, 0), max(most, 0))
        if most > _MOST_ROUNDS:
            done, _ = self.fixed_point([state], lambda each: (once(_unsure(each)), _unsure(each)))
            return done
        states, done = [state], list[AbstractState]()
        for rounds in range(most):
            if rounds in counts or (rounds == 0 and fewest < 0):
                done += _unsure(states)
                states = _unsure(states)
            states = once(states)
        return done + states

    def repeat_while(self, node: tree.While, state: AbstractState) -> list[AbstractState]:
        def step(states: list[AbstractState]) -> tuple[list[AbstractState], list[AbstractState]]:
            mark = self.mark(states)
            going, done = [], []
            for each in states:
                with self.failing():
                    yes, no = self.sides(node.test, each)
                    if no and node.kind == "turns":
                        no = self._last_turn(node, no[0])
                    going += yes
                    done += no
            self.goes_round(node, going)
            going = self.body(node.body, going)
            return going if done else self.settle(mark, going), done

        start, states, done = self.mark([state]), [state], list[AbstractState]()
        rounds = fewest = 0
        while rounds < _MOST_ROUNDS:
            before, escapes = [each.cells[:] for each in states], self.escapes
            states, left = step(states)
            done += left
            rounds += 1
            fewest = fewest if done else 1
            # Tricks are followed one by one while they use up a known number of cards.
            open_ended = (left or escapes != self.escapes) and not (
                node.kind == "tricks" and self._uses_cards_up(before, states)
            )
            if not states or open_ended or before == [each.cells for each in states]:
                break
        left, further = self.fixed_point(states, step)
        done += left
        extend(self.extents.rounds, node, fewest, rounds + further)
        if not done and self.mark([])[1:] == start[1:]:
            remedy = "Make sure that something in it brings about its end."
            raise Stuck(Failure("endless-loop", "Nothing can end this loop.", remedy, node.span))
        return done

    def _last_turn(self, loop: tree.While, state: AbstractState) -> list[AbstractState]:
        """The state in which turns stop, once for each reason: whose hand is empty, say."""
        passing_on = loop.body[-1]
        assert isinstance(passing_on, tree.Assign)
        stopped = [] if (reasons := static.reasons_to_stop(loop.test)) else [state]
        for reason in reasons:
            with self.failing():
                stopped += self.sides(reason, state.fork(sure=False))[0]
        for each in stopped:
            self.space.forget(each, self.space.places[passing_on.target.variable])
        return stopped

    def goes_round(self, loop: tree.While, states: list[AbstractState]) -> None:
        known = self.extents.between_rounds
        for each in states:
            known[loop] = join_cells(known.get(loop, each.cells), each.cells)

    def _uses_cards_up(self, before: list[list[bounds.Bounds]], after: list[AbstractState]) -> bool:
        def most(cells: list[bounds.Bounds]) -> int:
            return sum(members(cells[at]).most for at in self.space.unplayed)

        hands = self.space.places[self.rules.built_in["hand"]]
        sizes = (members(each.cells[at]) for each in after for at in hands)
        return all(each.fewest == each.most for each in sizes) and all(
            most(each.cells) < max(map(most, before)) for each in after
        )

    def fixed_point(
        self, states: list[AbstractState], step: Step
    ) -> tuple[list[AbstractState], float]:
        """Go round until nothing new turns up. `step` gives what goes on and what is done.

        Gives what is done, and the most rounds: no end of them, if a state came round again.
        """
        rounds = 0.0
        seen: dict[Hashable, AbstractState] = {}
        done: list[AbstractState] = []
        while states:
            fresh = {}
            for state in states:
                key = self.space.at_loop_head(state)
                old = seen.get(key)
                new = state if old is None else self.space.widen(old, state)
                if old is None or (old.cells, old.locations) != (new.cells, new.locations):
                    seen[key] = fresh[key] = new
                elif key not in fresh:
                    rounds = UNBOUNDED.high
            rounds += 1
            states, left = step([each.fork(sure=each.sure) for each in fresh.values()])
            done = self.space.merge(done + left)
        return done, rounds


def _unsure(states: list[AbstractState]) -> list[AbstractState]:
    return [each.fork(sure=False) for each in states]


class _Failing:
    """Notes that a state is stuck, and carries on with the others."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, Stuck):
            self.flow.fail(error.failure)
        return isinstance(error, Stuck)
