"""Train a policy: rounds of self-play, each followed by steps of Adam on the latest samples.

The work is counted and seeded, and is split into the same shards whatever the number of threads.
So the weights depend only on the rules and the effort. The steps on one round's samples run beside
the next round's play, which therefore uses weights that are one round old.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from ..machine import rng
from ..native.frame import Field, Frame, Stop, signed
from .network import NativePolicy, Sample, native_policy
from .optimiser import Optimiser
from .selfplay import Job, compile_self_play, sample_words
from .weights import Weights, aligned

Samples = NDArray[np.int64]

_USUAL_WORK = 70_000_000_000
_WORK_PER_SAMPLE, _WORK_PER_ROW = 5_000, 100
_SHARDS = 8
_SAMPLES_PER_SHARD = 128
_MOST_WORK_PER_SHARD = 30_000_000
_ROUNDS_KEPT = 16
_BATCH = 512
_STEPS_PER_ROUND = 4
_LEARNING_RATE = 0.004
_TEMPERATURES = 0.1, 0.02  # at the start and the end, in deviations
_SAMPLING = 0.125
_MOST_ATTENTION = 4
_SHARPNESS = 2.0
_FINAL_SHARPNESS = 4.0
_FIRST_SPREAD = 0.2
_WIN_BONUS = 1.0
_HORIZONS = (0, 1, 3, 7)


def train(
    frame: Frame, effort: float, jobs: int, progress: Callable[[float], None] = lambda _: None
) -> Weights:
    """`progress` is told the part that is done. It may raise, to stop the training."""
    policy = native_policy(frame)
    learner, players = _Learner(policy), _Players(policy)
    budget, work = effort * _USUAL_WORK, 0
    with ThreadPoolExecutor(jobs) as pool:
        players.calibrate(pool, learner.weights)
        while work < budget:
            progress(done := work / budget)
            playing = learner.sharpened(_SHARPNESS)
            learning = pool.submit(learner.learn, done)
            samples, played = players.play(pool, playing)
            work += played + learning.result()
            learner.take(samples)
            players.attend_to(learner.deviations)
    return learner.sharpened(_SHARPNESS * _FINAL_SHARPNESS)


class _Players:
    """Each shard is one game after another, with a random stream of its own."""

    def __init__(self, policy: NativePolicy) -> None:
        self._policy, self._routine = policy, compile_self_play(policy)
        self._games = np.zeros((_SHARDS, policy.frame.words), np.int64)
        self._games[:, Field.STATUS] = Stop.OVER
        self._jobs = np.zeros((_SHARDS, Job.SAMPLING + policy.shape[0] + 8), np.int64)
        self._reals = self._jobs.view(np.float64)
        self._reals[:, Job.SAMPLING :] = _SAMPLING
        self._jobs[:, Job.RANDOM] = [signed(rng.stream(0, 0, shard)) for shard in range(_SHARDS)]
        self._jobs[:, Job.WANTED] = _SAMPLES_PER_SHARD
        self._jobs[:, Job.MOST_WORK] = _MOST_WORK_PER_SHARD

    def calibrate(self, pool: ThreadPoolExecutor, weights: Weights) -> None:
        """Find how many deals it takes to score, and make a win worth a deviation of the payoff."""
        names_winners = self._policy.frame.program.names_winners
        self._reals[:, Job.WIN_BONUS] = names_winners
        for ahead in _HORIZONS:
            self._jobs[:, Job.DEALS_AHEAD] = ahead
            payoffs = self.play(pool, weights)[0].view(np.float64)[:, Sample.PAYOFFS]
            if payoffs.any():
                deviation = float(np.float32(np.sqrt(np.mean(payoffs**2))))
                self._reals[:, Job.WIN_BONUS] = deviation * (_WIN_BONUS + 2 * names_winners)
                return

    def attend_to(self, deviations: NDArray[np.float64]) -> None:
        """Sample more often at the questions where the choice matters more."""
        if (known := deviations[deviations > 0]).size:
            shares = np.clip(deviations / known.min(), 1, _MOST_ATTENTION)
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
        spread = self._random.random(policy.shape, np.float32) - 0.5
        self.weights = aligned(spread * _FIRST_SPREAD)
        self._optimiser = Optimiser(self.weights, policy.blocks)
        self._rounds = deque[Samples](maxlen=_ROUNDS_KEPT)
        self.deviations = np.zeros(len(self.weights))
        self._steps = 0

    def sharpened(self, factor: float) -> Weights:
        """A copy that is so many times surer of its best moves."""
        weights, heads = aligned(self.weights), self._policy.heads
        weights[:, heads.start : heads.stop] *= factor
        return weights

    def take(self, samples: Samples) -> None:
        """Keep them, and follow how much it matters which move is made at each question."""
        self._rounds.append(samples)
        payoffs, size = samples.view(np.float64), len(self.deviations)
        gaps = np.abs(payoffs[:, Sample.PAYOFFS] - payoffs[:, Sample.PAYOFFS + 1])
        counts = np.bincount(samples[:, Sample.QUESTION], minlength=size)
        totals = np.bincount(samples[:, Sample.QUESTION], gaps, minlength=size)
        memory = (self.deviations > 0) * 1_000
        self.deviations = (memory * self.deviations + totals) / np.maximum(memory + counts, 1)

    def learn(self, done: float) -> int:
        """Take some steps, when that part of the training is done. Gives the work."""
        addresses = [
            each.ctypes.data + each.strides[0] * np.arange(len(each)) for each in self._rounds
        ]
        if not sum(map(len, addresses)):
            return 0
        kept, (first, last) = np.concatenate(addresses), _TEMPERATURES
        temperature = first + (last - first) * done
        scales = 1 / (temperature * np.where(self.deviations > 0, self.deviations, 1))
        size = max(1, min(_BATCH, len(self._rounds[-1]) * _BATCH // (_SHARDS * _SAMPLES_PER_SHARD)))
        optimiser, work = self._optimiser, 0
        for _ in range(_STEPS_PER_ROUND):
            batch = kept[(self._random.random(size) * len(kept)).astype(np.int64)]
            memory = self.weights, optimiser.gradient, optimiser.touched, scales
            self._policy.learn.call(batch.ctypes.data, size, *(x.ctypes.data for x in memory))
            self._steps += 1
            rate = _LEARNING_RATE * min(1.0, self._steps / 50, 0.02 + 1.5 * (1 - done))
            work += size * _WORK_PER_SAMPLE + optimiser.step(rate) * _WORK_PER_ROW
        return work
