"""Native code that plays a policy against itself, and tries out other moves on the way.

At some decisions it copies the game and plays a few of the legal moves out to the end of the deal.
The copies meet the same cards and the same luck, so the differences between their payoffs say much
more about the moves than one game's result would. The policy never sees the hidden cards: they
decide only the payoffs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import lru_cache

from ..machine.instructions import NONE
from ..native import draws
from ..native.code import Function, Module, Routine
from ..native.frame import Field, Frame, Stop
from ..native.payoff import cut_short, playout_payoffs
from ..native.stepping import define_legal, define_play
from ..native.values import POINTER, REAL, Memory, Value
from .facts import facts_of
from .network import MOST_TRIED, NativePolicy, Sample, drawn
from .outlook import plays_to_trick, question_of
from .playout import PolicyPlayer

_LONGEST_PLAYOUT = 400  # decisions
_DEALS_WITH_STRAYING = 0.6
_STRAYING = 0.25  # at each bid of such a deal, until one has strayed
_STEPS = (-2, -1, -1, 1, 0)  # 0 is for any move
_SAMPLING_AFTER_STRAYING = 0.7
_LEAST_CHANCE = 0.2  # shared among the moves when those to try are drawn
# Work is counted, not timed. A unit is about a nanosecond on a 2 GHz core.
_WORK_PER_MOVE, _WORK_PER_DECISION, _WORK_PER_OFFER, _WORK_PER_STEP = 100, 700, 150, 1


class Job(IntEnum):
    """The words that steer one call."""

    RANDOM = 0  # a stream
    WANTED = 1  # samples
    MOST_WORK = 2
    WORK = 3  # done in the last call
    DEALS_AHEAD = 4  # how many deals a playout goes on after its own
    WIN_BONUS = 5  # real
    STRAYED = 6  # the seat that has strayed in this deal, or NONE while one may
    SAMPLING = 7  # reals by question: the chance that a decision is sampled


@lru_cache(maxsize=4)
def compile_self_play(policy: NativePolicy) -> Routine:
    """`self_play(game, weights, samples, job)` goes on with a game, and gives the samples made."""
    module, frame = Module(), policy.frame
    legal, play = define_legal(module, frame), define_play(module, frame)
    play.raw.attributes.add("noinline")
    f = module.function("self_play", POINTER, POINTER, POINTER, POINTER)
    _SelfPlay(f, policy, legal, play).define()
    return module.compile(optimised=frame.optimised)["self_play"]


def sample_words(frame: Frame) -> int:
    return Sample.STATE + frame.words


class _SelfPlay:
    def __init__(self, f: Function, policy: NativePolicy, legal: Function, play: Function) -> None:
        self.f, self.policy, self.frame = f, policy, policy.frame
        self.play, self.player = play, PolicyPlayer(policy, legal, play)
        self.game, self.weights, self.samples, self.job = f.arguments
        self.random = self.job.slot(Job.RANDOM)
        self.work, self.made = f.variable(0), f.variable(0)
        self.deal = self.frame.offsets[self.frame.program.deal_cell]
        most = self.frame.most_moves + 1
        self.moves, self.chances = f.array(most), f.array(most, REAL)

    def define(self) -> None:
        f, game, job = self.f, self.game, self.job
        with f.loop() as loop:
            loop.leave_if((self.made >= job[Job.WANTED]) | (self.work >= job[Job.MOST_WORK]))
            deal = game[self.deal]
            with f.either(game[Field.STATUS] == Stop.DECISION) as (going, over):
                with going:
                    self._decide()
                with over:
                    self._start_again()
            with f.when((game[self.deal] != deal) | (game[Field.DECISIONS] == 0)):
                may_stray = self._fraction() < _DEALS_WITH_STRAYING
                job[Job.STRAYED] = may_stray.select(NONE, self.frame.program.layout.players)
        job[Job.WORK] = self.work
        f.give(self.made)

    def _decide(self) -> None:
        """Now and then a seat strays in a bid, and its play is then sampled closely.

        Otherwise a bid such as nil would be given up before the play for it had been learnt.
        """
        f, game, job, facts = self.f, self.game, self.job, facts_of(self.frame.program)
        chances = f.constant(self.policy.chances.address)
        count = f.call_at(chances, game, self.weights, self.moves, self.chances)
        self._count_decision(count)
        question, seat = question_of(f, facts, game), game[Field.PLAYER]
        is_bid = ~plays_to_trick(f, facts, question)
        place = f.variable(drawn(f, self.chances, count, self._fraction()))
        is_sampled = self._fraction() < job.of(REAL)[Job.SAMPLING + question]
        is_sampled |= (job[Job.STRAYED] == seat) & (self._fraction() < _SAMPLING_AFTER_STRAYING)
        with f.when((count > 1) & is_sampled):
            sample = self.samples.at(self.made * sample_words(self.frame))
            sample[Sample.QUESTION] = question
            self._try_moves(sample, count, is_bid.select(self._stray(place, count), NONE))
            self.made.set(self.made + 1)
        with f.when(is_bid & (job[Job.STRAYED] == NONE) & (self._fraction() < _STRAYING)):
            place.set(self._stray(place, count))
            job[Job.STRAYED] = seat
        self._make(self.moves[place])

    def _start_again(self) -> None:
        blank = self.frame.blank(0)
        self.f.copy(self.game, self.f.table(blank), len(blank))
        self.game[Field.SEED] = draws.mix(draws.draw(self.random) + self.random)
        self._make(self.f.constant(0))

    def _make(self, move: Value) -> None:
        with self._counting_work(self.game):
            self.f.call(self.play, self.game, move)

    @contextmanager
    def _counting_work(self, state: Memory) -> Iterator[None]:
        decisions, steps = state[Field.DECISIONS], state[Field.STEPS]
        yield
        moves = (made := state[Field.DECISIONS] - decisions).select(made, 1)
        taken = state[Field.STEPS] - steps
        self.work.set(self.work + _WORK_PER_MOVE * moves + _WORK_PER_STEP * taken)

    def _count_decision(self, moves: Value) -> None:
        work = _WORK_PER_DECISION + _WORK_PER_OFFER * moves
        self.work.set(self.work + (moves > 1).select(work, 0))

    def _fraction(self) -> Value:
        return draws.draw(self.random) / 2**32

    def _stray(self, place: Value, count: Value) -> Value:
        """Mostly a place nearby in the list of moves, and sometimes any."""
        step = self.f.table(_STEPS)[draws.below(self.random, len(_STEPS))]
        near = (place + step < 0).select(0, place + step)
        stray: Value = ((step != 0) & (near < count)).select(near, draws.below(self.random, count))
        return stray

    def _try_moves(self, sample: Memory, count: Value, stray: Value) -> None:
        """The likelier a move, the sooner it is drawn, but none is ever ruled out."""
        f, weights = self.f, self.chances
        f.copy(sample.at(Sample.STATE), self.game, self.frame.words)
        total = f.variable(0.0, REAL)
        with f.count(count) as at:
            weights[at] = (
                f.intrinsic("llvm.sqrt.f64", weights[at]) + f.constant(_LEAST_CHANCE, REAL) / count
            )
            total.set(total + weights[at])
        sample[Sample.TRIED] = tried = (count < MOST_TRIED).select(count, MOST_TRIED)
        luck = draws.draw(self.random) + self.random
        with f.count(tried) as at:
            place = f.variable(drawn(f, weights, count, total * self._fraction()))
            with f.when((at == MOST_TRIED - 1) & (stray != NONE)):
                place.set((weights[stray] > 0).select(stray, place))
            total.set(total - weights[place])
            weights[place] = 0.0
            sample[Sample.MOVES + at] = move = self.moves[place]
            sample.of(REAL)[Sample.PAYOFFS + at], points = self._played_out(move, luck)
            with f.when(at == 0):
                sample.of(REAL)[Sample.POINTS] = points

    def _played_out(self, move: Value, luck: Value) -> tuple[Value, Value]:
        """The payoff of the move, with and without the bonus for a win."""
        f, frame, game = self.f, self.frame, self.game
        state = f.array(frame.words)
        f.copy(state, game, frame.words)
        cut_short(state, _LONGEST_PLAYOUT)
        last_deal = game[self.deal] + self.job[Job.DEALS_AHEAD]
        with self._counting_work(state):
            kept = self.player.play_out(
                f, state, self.weights, move, luck, last_deal, self._count_decision
            )
        payoff, points = (
            playout_payoffs(f, frame, game, state, win_bonus)[game[Field.PLAYER]] + kept
            for win_bonus in (self.job.of(REAL)[Job.WIN_BONUS], 0.0)
        )
        return payoff, points
