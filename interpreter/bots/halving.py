"""Rank a seat's moves by playing them out in sampled worlds."""

import contextlib
import math
import threading
import time
from array import array
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ..api.compiled import compiled_game
from ..api.state import State
from ..knowledge.sampling import NoDeterminization
from ..machine.program import Program
from ..native.code import Module
from ..native.frame import Frame, signed
from ..native.payoff import BONUS_FOR_WINS_ALONE, HORIZONS
from ..native.stepping import define_legal, define_play
from ..native.tiered import TieredModule
from .guide import BIT, Guide
from .ismcts import EDGE_WORDS, Job, define_iteration, define_search
from .plans import Planner, define_fill
from .worlds import Part, define_draw, from_any_deal

if TYPE_CHECKING:
    from ..learn.network import NativePolicy
    from ..learn.weights import Weights

_CALIBRATION_PLAYOUTS = 24  # playouts that find how far to look and how much results vary
_LEAST_VARIANCE = 0.25
_BURN_IN = 8  # draws that take a new sample to the worlds that a policy finds likely
_PRIOR = 2.0  # deviations of total gain that a move starts behind by, for each bit of surprise
_MOST_EDGES = 2**19
_STEPS_PER_CALL = 5_000_000  # a few milliseconds; the clock and Ctrl-C are heeded between calls

_compiling = threading.Lock()


@lru_cache(maxsize=32)
def searcher(program: Program, policy: "NativePolicy | None", /) -> tuple[Frame, TieredModule]:
    frame, module = Frame(from_any_deal(program), remembers=policy is not None), Module()
    legal, play = define_legal(module, frame), define_play(module, frame)
    for function in (legal, play):
        function.raw.attributes.add("noinline")
    guide = Guide(module, frame, policy, legal, play) if policy else None
    define_fill(module, frame, play, legal)
    draw = define_draw(module, frame, play, legal, guide)
    define_search(module, draw, define_iteration(module, frame, legal, play, guide))
    return frame, TieredModule(module, optimisable=frame.optimised)


class Ranked(NamedTuple):
    move: int
    value: float
    visits: int


class Search:
    """One seat's thinking about one move. It owns all the memory that the native code writes to."""

    def __init__(self, state: State, seed: int, weights: "Weights | None" = None) -> None:
        """Raises NoDeterminization where no world that fits is soon found."""
        self._program, self._random = compiled_game(state.game).program, Random(seed)
        self._weights, policy = weights, None
        with _compiling:
            if weights is not None:
                from ..learn.store import policy_of  # it loads numpy

                policy = policy_of(self._program)
            frame, self._code = searcher(self._program, policy)
        self._policy = policy  # the code calls it by address, so it must outlive the search
        self._planner = Planner(frame, self._code, state, self._random)
        self._moves = self._planner.legal.copy()
        self._random.shuffle(self._moves)  # so that equal moves take turns
        self._job = array("q", [0]) * (len(Job) + 2 * len(self._moves))
        self._reals = memoryview(self._job).cast("B").cast("d")
        self._edges = array("q", [0])
        self._job[Job.SEED] = signed(self._random.getrandbits(64))
        self._job[Job.WEIGHTS] = 0 if weights is None else weights.ctypes.data
        self._plans, self._next_plan = [self._plan()], 0
        self.steps_per_iteration = self._calibrate()

    def rank(self, iterations: int, seconds: float = math.inf) -> list[Ranked]:
        """Sequential halving: after each equal share of the budget, the worse moves drop out."""
        deadline = time.monotonic() + seconds
        self._prepare(iterations, time.monotonic() + seconds / 5)
        candidates, totals, worlds = self._moves, self._handicaps(), 0
        rounds: list[tuple[int, dict[int, float]]] = []
        for left in range(max(1, (len(candidates) - 1).bit_length()), 0, -1):
            now, share = time.monotonic(), iterations // left // len(candidates)
            until = now + (deadline - now) / left
            done, gains = self._play_out(candidates, max(share, not worlds), until)
            worlds, iterations = worlds + done, max(0, iterations - done * len(candidates))
            for move, gain in zip(candidates, gains, strict=True):
                totals[move] += gain
            candidates = sorted(candidates, key=totals.__getitem__, reverse=True)
            rounds.append((worlds, {move: totals[move] / worlds for move in candidates}))
            candidates = candidates[: (len(candidates) + 1) // 2]

        # A move that dropped out is worth the winner's value, less how far behind it then was.
        best = candidates[0]
        ranked: dict[int, Ranked] = {}
        for visits, means in reversed(rounds):
            for move, mean in means.items():
                value = mean + (rounds[-1][1][best] - means[best])
                ranked.setdefault(move, Ranked(move, value, visits))
        others = sorted(list(ranked.values())[1:], key=lambda each: -each.value)
        return [ranked[best], *others]

    def _plan(self) -> "array[int]":
        plan = self._planner.plan()
        for _ in range(_BURN_IN if self._policy else 0):
            seed = self._random.getrandbits(64)
            self._code.call("draw", plan.buffer_info()[0], seed, self._job[Job.WEIGHTS])
        return plan

    def _handicaps(self) -> dict[int, float]:
        """The totals to start from, so that a few lucky playouts do not overrule the policy."""
        if not self._policy:
            return dict.fromkeys(self._moves, 0.0)
        plan, weights = self._plans[0], self._job[Job.WEIGHTS]
        world = plan.buffer_info()[0] + plan.itemsize * plan[Part.WORLD]
        surprises = {
            move: self._code.call("surprise", world, weights, move) for move in self._moves
        }
        least, scale = min(surprises.values()), _PRIOR * self._reals[Job.DEVIATION] / BIT
        return {move: (least - surprise) * scale for move, surprise in surprises.items()}

    def _calibrate(self) -> int:
        """Play out, to learn how many deals it takes to score and how much results vary."""
        job, reals, deal = self._job, self._reals, self._planner.deal
        for ahead in HORIZONS:
            job[Job.LAST_DEAL] = deal + ahead
            job[Job.STEPS] = job[Job.ENDED] = job[Job.SQUARES] = 0
            worlds, gains = self._play_out(
                self._moves, -(-_CALIBRATION_PLAYOUTS // len(self._moves)), math.inf
            )
            playouts = worlds * len(self._moves)
            if job[Job.SCORED] or job[Job.ENDED]:
                break
        variance = reals[Job.SQUARES] / playouts - (sum(gains) / playouts) ** 2
        reals[Job.DEVIATION] = math.sqrt(max(variance, _LEAST_VARIANCE))
        # A game of one deal, such as a hand of poker, is searched for exactly its returns.
        is_one_deal = deal == 1 and not ahead and job[Job.ENDED] == playouts
        if self._program.names_winners:
            reals[Job.WIN_BONUS] = (
                1.0 if is_one_deal else BONUS_FOR_WINS_ALONE * reals[Job.DEVIATION]
            )
        else:
            reals[Job.WIN_BONUS] = 0.0 if is_one_deal else reals[Job.DEVIATION]
        return job[Job.STEPS] // playouts

    def _prepare(self, iterations: int, until: float) -> None:
        """Make room for the tree, and draw as many samples as so long a search deserves."""
        edges = 0 if self._policy else min(2 << iterations.bit_length(), _MOST_EDGES)
        self._edges = array("q", [0]) * (EDGE_WORDS * edges)
        self._job[Job.EDGES], self._job[Job.FREE_EDGES] = edges, edges // 2
        wanted = self._planner.samples_for  # fewer, once native sampling has failed
        with contextlib.suppress(NoDeterminization):
            while len(self._plans) < wanted(iterations) and time.monotonic() < until:
                self._plans.append(self._plan())

    def _play_out(
        self, candidates: list[int], worlds: int, until: float
    ) -> tuple[int, list[float]]:
        """Each move in so many worlds, or as time allows. Gives their number and the totals."""
        job, first = self._job, len(Job)
        for at, move in enumerate(candidates):
            job[first + 2 * at], job[first + 2 * at + 1] = move, 0
        done, each = 0, -(-worlds // len(self._plans))
        while done < worlds and (not done or time.monotonic() < until):
            self._next_plan = (self._next_plan + 1) % len(self._plans)
            memory = self._plans[self._next_plan], job, self._edges
            done += self._code.call(
                "search",
                *(words.buffer_info()[0] for words in memory),
                len(candidates),
                min(each, worlds - done),
                job[Job.STEPS] + _STEPS_PER_CALL,
            )
        return done, [self._reals[first + 2 * at + 1] for at in range(len(candidates))]
