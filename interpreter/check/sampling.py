"""Play many seeded games of one setting on the native machine. Work is counted, never timed."""

from dataclasses import dataclass, field

import numpy as np

from .. import limits
from ..machine.program import Program
from ..native.batch import Batch
from ..native.compiled import Compiled
from ..native.frame import Stop
from ..native.policy import Policy
from ..native.results import Column, Results

_SHARES = {Policy.RANDOM: 0.6, Policy.HABIT: 0.36, Policy.FIRST: 0.02, Policy.LAST: 0.02}
_DECISION = 400  # the steps that cost as much as a decision, which is the unit of work
_WORK_TO_FIND_AN_END = 6_000_000
_GAMES_TO_FIND_AN_END = 300
_WORK_ON_FAULTS = 50_000  # is enough for a policy, while every game breaks down
_TRIAL = 200  # games
_MOST_GAMES = 20_000  # of one policy, however short they are


@dataclass(frozen=True, order=True)
class Played:
    """Enough to play a game again. The shortest comes first."""

    decisions: int
    seed: int
    policy: Policy
    deals: int
    pc: int


@dataclass
class Sample:
    program: Program
    seed: int  # the next one to use
    games: int = 0
    finished: int = 0
    ending: set[Policy] = field(default_factory=set)  # those that finished a game
    longest: int = 0  # the decisions of the longest game that was finished
    unfinished: int = 0
    dragging: Played | None = None  # one that was not
    faults: dict[int, Played] = field(default_factory=dict)  # by instruction
    tallies: list[int] = field(default_factory=list)

    def take(self, games: int | None, work: int) -> None:
        """Play so many games or, if None, until so much work is done."""
        batch = Compiled(self.program).batch(games or 0)
        self.tallies = [0] * len(self.program.tallies)
        counts = {policy: int((games or 0) * share) for policy, share in _SHARES.items()}
        counts[Policy.RANDOM] += (games or 0) - sum(counts.values())
        for policy, share in _SHARES.items():
            if games is None:
                self._play_for(batch, policy, int(work * share), _MOST_GAMES)
                continue
            trial = min(counts[policy], _TRIAL)
            self._play(batch, policy, trial)
            if self.finished:  # if not, each may run to the limit and show nothing new
                self._play(batch, policy, counts[policy] - trial)
        for policy in (Policy.FIRST, Policy.LAST, Policy.HABIT, Policy.RANDOM):
            if not self.finished and not self.faults:
                amounts = (_WORK_TO_FIND_AN_END, _GAMES_TO_FIND_AN_END)
                self._play_for(batch, policy, *(int(each * _SHARES[policy]) for each in amounts))

    def _play_for(self, batch: Batch, policy: Policy, work: int, most: int) -> None:
        games = spent = 0
        while spent < work and games < most:
            affordable = (work - spent) * games // max(spent, 1)
            count = max(1, min(4 * games, affordable, most - games))
            spent += self._play(batch, policy, count)
            games += count
            if self.faults and not (self.finished or self.unfinished) and spent > _WORK_ON_FAULTS:
                break

    def _play(self, batch: Batch, policy: Policy, games: int) -> int:
        seeds, work = range(self.seed, self.seed + games), 0
        self.seed = seeds.stop
        # A policy that drags the game out need not be followed to the limit, once an end is known.
        patient = policy is Policy.RANDOM or not self.finished
        most = limits.DECISIONS_PER_GAME if patient else 4 * self.longest + 100
        for results in batch.play(seeds, policy, most):
            self._note(results, policy)
            work += int((1 + results[Column.DECISIONS] + results[Column.STEPS] // _DECISION).sum())
        return work

    def _note(self, results: Results, policy: Policy) -> None:
        status, decisions = results[Column.STATUS], results[Column.DECISIONS]

        def played(at: int) -> Played:
            deals, pc = (int(results[each][at]) for each in (Column.DEALS, Column.PC))
            return Played(int(decisions[at]), int(results.seeds[at]), policy, deals, pc)

        over, faulty = status == Stop.OVER, status == Stop.FAULT
        self.games += len(results.seeds)
        self.finished += int(over.sum())
        self.ending |= {policy} if over.any() else set()
        self.longest = max(self.longest, int(decisions[over].max(initial=0)))
        self.tallies = (results.tallies.sum(axis=1) + self.tallies).tolist()
        unfinished = np.flatnonzero(status == Stop.UNFINISHED)
        self.unfinished += len(unfinished)
        if len(unfinished) and self.dragging is None:
            self.dragging = played(int(unfinished[0]))
        for pc in np.unique(results[Column.PC][faulty]).tolist():
            games = np.flatnonzero(faulty & (results[Column.PC] == pc))
            shortest = played(int(games[decisions[games].argmin()]))
            old = self.faults.get(pc)
            # The random bot's game is kept if there is one, since its seed alone repeats it.
            if old is None or (old.policy is policy and shortest < old):
                self.faults[pc] = shortest
