"""Follow a whole match over bounds, deal by deal."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..core import tree
from ..core.tree import Rules, Statement, Variable
from ..machine.layout import Type
from . import bounds, static
from .actions import Actions
from .conditions import Evaluator
from .extents import Interval
from .facts import Facts
from .failures import Exhausted
from .state import AbstractState, constant, numbers
from .termination import ENDLESS, length_doubts

_TOO_MUCH = (Exhausted, RecursionError)  # what has been found by then still holds
_MOST_DEALS = 24  # followed one by one, if that is the whole match
_FIRST_DEALS = 5  # if it is not
_WORK_ON_ENDINGS = 20_000
_DEALS_TRIED = 60  # as the last, besides the numbers that the endings name


def survey(rules: Rules, work: int, closer_work: int) -> tuple[Facts, int]:
    """What the text shows of all games, as far as `work` goes, and how much of that is used.

    `closer_work` is for a second look, if the first leaves something in doubt.
    """
    match = _Match(rules, work)
    facts = match.facts
    with suppress(*_TOO_MUCH):
        match.count_deals()
    with suppress(*_TOO_MUCH):
        rounds = [match.fixed_point([each], match.one_deal)[1] for each in match.openings()]
        match.conclude(max(rounds, default=0))
        facts.endless = match.goes_on and not facts.finishes and match.last_deal is None
    done = work - match.evaluator.work_left
    is_counted = match.last_deal is not None or match.has_counter
    if not facts.complete or any(is_counted or each.code not in ENDLESS for each in facts.doubts):
        closer = _Match(rules, closer_work)
        closer.last_deal = match.last_deal
        closer.facts = replace(facts, doubts=set(), complete=False)  # it adds to what is certain
        with suppress(*_TOO_MUCH):
            closer.look_closer()
        if closer.facts.complete:
            doubts = closer.facts.doubts
            if facts.complete:  # then either look can rule a fault out
                codes = {each.code for each in facts.doubts}
                codes |= ENDLESS if codes & ENDLESS else set()
                doubts = {each for each in doubts if each.code in codes}
            facts.doubts, facts.complete = doubts, True
    return facts, done


def can_still_end(rules: Rules, kept: Mapping[Variable, list[int]], work: int) -> bool:
    """False only if no game ends that has these kept values between two deals."""
    match = _Match(rules, work)
    state = match.space.start()
    for variable, values in kept.items():
        for at, value in zip(match.space.places[variable], values, strict=True):
            state.cells[at] = constant(variable.type, value)
    with suppress(*_TOO_MUCH):
        match.fixed_point(
            [state], lambda each: ([], []) if match.facts.finishes else match.one_deal(each)
        )
        return match.facts.finishes or not match.goes_on
    return True


def _cycle_of_cards(played: tree.Block, rules: Rules) -> int:
    """The length of the cycle, where cards go by the deal's number: left, right, across."""
    deal = rules.built_in["deal"]
    moves = tuple(each for each in tree.statements(played.body) if isinstance(each, tree.Move))
    period = static.period(played.body, deal) if deal in static.read_in(moves) else None
    return period if period and period <= _FIRST_DEALS else 1


class _Match(Actions):
    def __init__(self, rules: Rules, work: int) -> None:
        super().__init__(rules, work)
        self._opening, loop = rules.body[:-1], static.match_loop(rules)
        self.last_deal: int | None = None
        tests = (each for each in static.endings(rules) if isinstance(each, tree.If))
        self._endings = [each.test for each in tests]
        self.has_counter = any(
            each.kind == "value" and each.kept and each.per == "table" and each.type is Type.NUMBER
            for test in self._endings
            for each in test.reads
        )
        self.goes_on = False  # whether some deal is followed by another
        self._deal = loop.body
        played = next(each for each in loop.body if isinstance(each, tree.Block))
        self._phases = set(played.body)
        self._cycle = played, _cycle_of_cards(played, rules)
        self._numbered = rules.built_in["deal"] in static.read_in(played.body)
        self._number = self.space.places[rules.built_in["deal"]][0]
        self._dealer = self.space.places[rules.built_in["dealer"]][0]
        variables = enumerate(self.space.variables)
        self._passing = [at for at, each in variables if not each.kept]

    def openings(self) -> list[AbstractState]:
        start = self.space.start()
        start.cells[self._dealer] = bounds.between(0, self.space.layout.players - 1)
        return self.body(self._opening, [start])

    def count_deals(self) -> None:
        """Find a deal after which some ending is sure to hold, whatever else has happened."""
        deal, cells = (
            self.rules.built_in["deal"],
            list(map(self.space.anything, self.space.variables)),
        )
        tests = [each for each in self._endings if deal in each.reads]
        named = (each for each in static.nodes(*tests) if isinstance(each, tree.Const))
        near = {each.value + step for each in named if each.type is Type.NUMBER for step in (0, 1)}
        evaluator = Evaluator(self.space, _WORK_ON_ENDINGS)
        for number in sorted({*range(1, _DEALS_TRIED), *near} if tests else ()):
            cells[self._number] = bounds.just(number)
            results = (evaluator.result(test, cells) for test in tests)
            if number > 0 and any(each.value == bounds.YES for each in results):
                self.last_deal = number
                return

    def conclude(self, deals: float) -> None:
        """Every game has been covered, and none has more deals than this."""
        most = min(deals, self.last_deal or deals)
        self.extents.rounds[static.match_loop(self.rules)] = Interval(1, most)
        self.facts.doubts.update(
            length_doubts(self.rules, self.space, self.extents, self.facts.reached)
        )
        self.facts.complete = True

    def look_closer(self) -> None:
        """With one dealer, or one deal at a time, far more is sure than with all at once."""
        states = self.openings()
        for state in states:
            first = state.fork(sure=True)
            first.cells[self._dealer] = bounds.just(max(numbers(state.cells[self._dealer])))
            self.one_deal([first])
        if self.has_counter or (self.last_deal and self.last_deal <= _MOST_DEALS):
            most = _MOST_DEALS
        else:
            most = _FIRST_DEALS if self._numbered else 0
        for deals in range(1, most + 1):
            if not (states := self.one_deal(states)[0]):
                self.conclude(deals)
                return

    def one_deal(
        self, states: list[AbstractState]
    ) -> tuple[list[AbstractState], list[AbstractState]]:
        known = len(self.facts.failures)
        if self.last_deal is not None:  # widening knows nothing of it
            for each in states:
                dealt = bounds.clipped(numbers(each.cells[self._number]), 0, self.last_deal - 1)
                each.cells[self._number] = dealt
            states = [each for each in states if each.cells[self._number]]
        numbers_before = [each.cells[self._number] for each in states]
        states = self.body(self._deal, states)
        self.failures.clear()
        for state in states:
            self.space.forget(state, self._passing)
            for at in self.space.places[self.rules.built_in["score"]]:
                self.facts.scores = numbers(bounds.join(self.facts.scores, state.cells[at]))
        self.goes_on |= bool(states)
        self.goes_round(static.match_loop(self.rules), states)
        if len(numbers_before) == 1 and (before := bounds.only(numbers(numbers_before[0]))):
            for span, failure in list(self.facts.failures.items())[known:]:
                message = f"In deal {before + 1}: {failure.message}"
                self.facts.failures[span] = replace(failure, message=message)
        return self.space.merge(states), []

    def run(self, statement: Statement, state: AbstractState) -> list[AbstractState]:
        if statement in self._phases:
            return self._phase(statement, state)
        (played, cycle), number = self._cycle, numbers(state.cells[self._number])
        if statement is not played or len(number) <= cycle or cycle == 1:
            return super().run(statement, state)
        after = []
        for stand_in in range(cycle):
            one = state.fork(sure=False)
            one.cells[self._number] = bounds.just(stand_in)
            after += super().run(statement, one)
        for each in after:
            each.cells[self._number] = number
        return self.space.merge(after)

    def _phase(self, statement: Statement, state: AbstractState) -> list[AbstractState]:
        """After a phase that must fail, go on as if it had done anything, to find later faults."""
        before = state.fork(sure=state.sure)
        _, escapes, failures = self.mark([state])
        after = super().run(statement, state)
        failed = any(each.span in self.facts.failures for each in self.failures[failures:])
        if after or escapes != self.escapes or not failed:
            return after
        self.facts.reached.update(tree.statements((statement,)))
        for variable in static.changed_in((statement,), self.rules):
            for at in self.space.places[variable]:
                if at < self.space.first_local:
                    before.cells[at] = self.space.anything(variable)
        return [before]
