"""Train a policy: rounds of self-play, each followed by steps of Adam on the latest samples.

The work is counted and seeded, and is split into the same shards whatever the number of threads.
So the weights depend only on the rules and the effort. The steps on one round's samples run beside
the next round's play, which therefore uses weights that are one round old.
"""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..machine import rng
from ..native.frame import Field, Frame, Stop, signed
from ..native.payoff import BONUS_FOR_WINS_ALONE, HORIZONS
from ..native.vectors import WIDTH
from .facts import facts_of
from .network import Lesson, NativePolicy, Sample, Setting, native_policy
from .optimiser import Optimiser
from .prices import PriceLearner
from .selfplay import Job, compile_self_play, sample_words
from .underbids import MOST_UNDERBIDS, may_underbid
from .weights import Weights, aligned

Samples = NDArray[np.int64]

_USUAL_WORK = 70_000_000_000  # in the units of `selfplay.py`
_WORK_PER_SAMPLE, _WORK_PER_ROW = 5_000, 100  # of learning
_SHARDS = 8
_SAMPLES_PER_SHARD = 128
_MOST_WORK_PER_SHARD = 30_000_000
_ROUNDS_KEPT, _MOST_WORDS_KEPT = 64, 25_000_000
_STEPS_PER_ROUND = 6  # each on half as many samples as a round gives
_LEARNING_RATE, _STEPS_TO_WARM_UP = 0.004, 50
_MOST_REVIEWED = 5_000  # samples of one question
_FIRST_SPREAD = 0.2  # of the weights
_SAMPLING, _MOST_ATTENTION = 0.125, 4  # the least share of decisions, and how many times that
# Temperatures are in units of a question's usual gap between the payoffs of two moves.
_SELF_PLAY_TEMPERATURE, _FINAL_TEMPERATURE = 0.025, 0.005


class _Fit(NamedTuple):
    """A score is fitted to the payoff over the temperature, and `Lesson` says how firmly."""

    temperature: float
    least_weight: float


# The cards of a trick differ little, so all count. Most bids are absurd, and would drown the rest.
_FIT_OF_PLAYS, _FIT_OF_BIDS = _Fit(0.2, 0.2), _Fit(0.04, 0.05)


def train(frame: Frame, effort: float, jobs: int, progress: Callable[[float], None]) -> Weights:
    """`progress` is told the part that is done. It may raise, to stop the training."""
    policy = native_policy(frame)
    learner, players = _Learner(policy), _Players(policy)
    if not frame.program.decisions:
        return learner.weights
    budget, work = effort * _USUAL_WORK, 0
    with ThreadPoolExecutor(jobs) as pool:
        prices = PriceLearner(policy, players.calibrate(pool, learner.weights))
        while work < budget:
            progress(done := work / budget)
            playing = learner.at_temperature(_SELF_PLAY_TEMPERATURE)
            learning = pool.submit(learner.learn, done)
            samples, played = players.play(pool, playing)
            work += played + learning.result()
            learner.take(samples)
            prices.adjust(learner.weights, samples)
            players.attend_to(learner.gaps)
    return learner.finished()


class _Players:
    """Each shard is one game after another, with a random stream of its own."""

    def __init__(self, policy: NativePolicy) -> None:
        self._policy, self._routine = policy, compile_self_play(policy)
        self._games = np.zeros((_SHARDS, policy.frame.words), np.int64)
        self._games[:, Field.STATUS] = Stop.OVER
        apart = 8  # words, so that no two threads write to one line of the cache
        self._jobs = np.zeros((_SHARDS, Job.SAMPLING + policy.shape[0] + apart), np.int64)
        self._reals = self._jobs.view(np.float64)
        self._reals[:, Job.SAMPLING :] = _SAMPLING
        self._jobs[:, Job.RANDOM] = [signed(rng.stream(0, 0, shard)) for shard in range(_SHARDS)]
        self._jobs[:, Job.WANTED] = _SAMPLES_PER_SHARD
        self._jobs[:, Job.MOST_WORK] = _MOST_WORK_PER_SHARD

    def calibrate(self, pool: ThreadPoolExecutor, weights: Weights) -> float:
        """Find how many deals it takes to score, and make a win worth a deviation of the payoff.

        Gives that deviation.
        """
        names_winners = self._policy.frame.program.names_winners
        self._reals[:, Job.WIN_BONUS] = names_winners
        for ahead in HORIZONS:
            self._jobs[:, Job.DEALS_AHEAD] = ahead
            payoffs = self.play(pool, weights)[0].view(np.float64)[:, Sample.PAYOFFS]
            if payoffs.any():
                deviation = math.sqrt(math.fsum(payoffs**2) / len(payoffs))
                self._reals[:, Job.WIN_BONUS] = deviation * (
                    BONUS_FOR_WINS_ALONE if names_winners else 1
                )
                return deviation
        return 0.0

    def attend_to(self, gaps: NDArray[np.float64]) -> None:
        """Sample more often at the questions where the choice matters more."""
        if (known := gaps[gaps > 0]).size:
            shares = np.clip(gaps / known.min(), 1, _MOST_ATTENTION)
            self._reals[:, Job.SAMPLING :][:, : len(shares)] = _SAMPLING * shares

    def play(self, pool: ThreadPoolExecutor, weights: Weights) -> tuple[Samples, int]:
        """One round's samples, and the work that they took."""

        def play_shard(shard: int) -> Samples:
            samples = np.zeros((_SAMPLES_PER_SHARD, sample_words(self._policy.frame)), np.int64)
            memory = self._games[shard], weights, samples, self._jobs[shard]
            return samples[: self._routine.call(*(each.ctypes.data for each in memory))]

        samples = np.concatenate(list(pool.map(play_shard, range(_SHARDS))))
        return samples, int(self._jobs[:, Job.WORK].sum())


class _Learner:
    def __init__(self, policy: NativePolicy) -> None:
        self._policy = policy
        self._random = np.random.Generator(np.random.PCG64(0))
        spread = self._random.random((policy.shape[0], policy.settings_row, WIDTH), np.float32)
        self.weights = aligned(np.zeros(policy.shape, np.float32))
        self.weights[:, : policy.settings_row] = (spread - 0.5) * _FIRST_SPREAD
        self._optimiser = Optimiser(self.weights, policy.blocks)
        words = _SHARDS * _SAMPLES_PER_SHARD * sample_words(policy.frame)
        self._rounds = deque[Samples](maxlen=min(_ROUNDS_KEPT, 1 + _MOST_WORDS_KEPT // words))
        questions = facts_of(policy.frame.program).questions
        fits = [_FIT_OF_PLAYS if each.plays_to_trick else _FIT_OF_BIDS for each in questions]
        self._temperatures, self._least_weights = np.array(fits).T
        self.gaps = np.zeros(len(questions))  # the usual one, by question
        self._steps = 0

    def at_temperature(self, temperature: float) -> Weights:
        """A copy of the weights. The lower the temperature, the surer it is of its best moves."""
        weights = aligned(self.weights)
        for rows, fitted in zip(weights, self._temperatures, strict=True):
            rows[self._policy.heads] *= fitted / temperature
        return weights

    def finished(self) -> Weights:
        """The weights to play with. The latest samples show where to bar underbids."""
        policy, weights = self._policy, self.at_temperature(_FINAL_TEMPERATURE)
        if may_underbid(policy.frame):
            samples = np.concatenate(self._rounds)
            for number, question in enumerate(facts_of(policy.frame.program).questions):
                if question.plays_to_trick:
                    continue
                latest = samples[samples[:, Sample.QUESTION] == number][-_MOST_REVIEWED:]
                if _seldom_underbids(policy, weights, latest):
                    weights[number, policy.settings_row, Setting.BARS_UNDERBIDS] = 1
        return weights

    def take(self, samples: Samples) -> None:
        """Keep them, and follow how much it matters which move is made at each question."""
        self._rounds.append(samples)
        payoffs, questions = samples.view(np.float64), samples[:, Sample.QUESTION]
        gaps = np.abs(payoffs[:, Sample.PAYOFFS] - payoffs[:, Sample.PAYOFFS + 1])
        counts = np.bincount(questions, minlength=len(self.gaps))
        totals = np.bincount(questions, gaps, minlength=len(self.gaps))
        earlier = (self.gaps > 0) * _SHARDS * _SAMPLES_PER_SHARD
        self.gaps = (earlier * self.gaps + totals) / np.maximum(earlier + counts, 1)

    def learn(self, done: float) -> int:
        """Take some steps, when that part of the training is done. Gives the work."""
        if not (self._rounds and len(self._rounds[-1])):
            return 0
        addresses = np.concatenate(
            [each.ctypes.data + each.strides[0] * np.arange(len(each)) for each in self._rounds]
        )
        lessons = np.empty((len(self.gaps), len(Lesson)))
        lessons[:, Lesson.SCALE] = 1 / (self._temperatures * np.where(self.gaps > 0, self.gaps, 1))
        lessons[:, Lesson.LEAST_WEIGHT] = self._least_weights
        optimiser, size, work = self._optimiser, -(-len(self._rounds[-1]) // 2), 0
        for _ in range(_STEPS_PER_ROUND):
            batch = addresses[self._random.integers(len(addresses), size=size)]
            memory = self.weights, optimiser.gradient, optimiser.touched, lessons
            self._policy.learn.call(batch.ctypes.data, size, *(x.ctypes.data for x in memory))
            self._steps += 1
            share = min(1.0, self._steps / _STEPS_TO_WARM_UP, 0.02 + 1.5 * (1 - done))
            work += size * _WORK_PER_SAMPLE + optimiser.step(_LEARNING_RATE * share) * _WORK_PER_ROW
        return work


def _seldom_underbids(policy: NativePolicy, weights: Weights, samples: Samples) -> bool:
    """Judged by those decisions that offer an underbid, if there are enough of them."""
    moves = np.zeros(policy.frame.most_moves + 1, np.int64)

    def chances(state: Samples, of: Weights) -> NDArray[np.float64]:
        found = np.zeros(len(moves))
        return found[: policy.chances.call(*(x.ctypes.data for x in (state, of, moves, found)))]

    # This policy finds all moves alike but for the underbids, and so shows which those are.
    barred = aligned(np.zeros_like(weights))
    barred[:, policy.settings_row, Setting.BARS_UNDERBIDS] = 1
    underbids = []
    for state in samples[:, Sample.STATE :]:
        even = chances(state, barred)
        if (is_under := even < even.max()).any():
            underbids.append(math.fsum(chances(state, weights)[is_under]))
    return 1 + math.fsum(underbids) < MOST_UNDERBIDS * len(underbids)
