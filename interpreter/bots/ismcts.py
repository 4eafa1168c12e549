"""Native code for information-set Monte Carlo tree search.

The tree is a hash table of edges. An edge's key is made of its move and of all the moves that its
player has seen since the root, so nobody answers a secret choice as if it had been open.

An iteration takes a determinization (a world, with the hidden cards filled in), makes one of the
candidate moves, and walks down the tree. At each decision it takes the legal move with the best
upper confidence bound, in which the number of times that the move was available stands for the
parent's visits, since other worlds offer other moves. It adds one edge, plays on at random, and
adds each seat's result to the edges that the seat took. `halving.py` chooses the candidates.

With a guide there is no tree. The policy answers by the cards that each seat holds in that world,
which an edge, being an average over worlds, cannot.
"""

import math
import operator
from collections.abc import Callable
from enum import IntEnum
from functools import partial, reduce

from ..machine import rng
from ..machine.instructions import NONE, Op
from ..machine.program import Decision, Program
from ..native import draws
from ..native.code import Block, Function, Module
from ..native.frame import Field, Frame, Stop
from ..native.payoff import cut_short, gains, playout_payoffs
from ..native.stepping import define_playout
from ..native.values import FLAG, POINTER, REAL, WORD, Memory, Value, Variable
from .guide import STEPS_PER_CHOICE, Guide
from .worlds import Part, part_of

_LONGEST_PLAYOUT = 1_000  # decisions
_STEPS_PER_DECISION = 100  # what a decision costs, beside the steps that the machine counts
_DEEPEST = 64


class Job(IntEnum):
    """The words of a search in progress. After them come each candidate move and its total."""

    SEED = 0
    LAST_DEAL = 1
    EDGES = 2  # a power of two
    FREE_EDGES = 3  # how many more edges may be added
    STEPS = 4  # taken so far, with an allowance for each decision
    SCORED = 5  # the playouts in which a score changed
    ENDED = 6  # the playouts that ended the match
    DEVIATION = 7  # real: the standard deviation of the results
    WIN_BONUS = 8  # real: what winning the match adds to the lead in score
    SQUARES = 9  # real: the sum of the squared results
    WEIGHTS = 10  # the address of the policy's, where there is a guide


class _Edge(IntEnum):
    KEY = 0  # 0 while the place is free
    VISITS = 1
    AVAILABILITY = 2  # how often the move was legal
    TOTAL = 3  # real


EDGE_WORDS = len(_Edge)
_EXPLORATION = 0.7


def define_iteration(
    module: Module, frame: Frame, legal: Function, play: Function, guide: Guide | None
) -> Function:
    """`iterate(world, job, edges, candidate, seed)` plays one of the candidate moves out."""
    f = module.function("iterate", POINTER, POINTER, POINTER, WORD, WORD)
    _Iteration(f, frame).define(legal, play, guide)
    return f


def define_search(module: Module, draw: Function, iterate: Function) -> Function:
    """`search(plan, job, edges, candidates, worlds, limit)` tries each once in each new world.

    The candidates meet the same cards and the same luck, which makes their differences stand out.
    It gives the number of worlds done, which is fewer if the steps passed `limit`.
    """
    f = module.function("search", POINTER, POINTER, POINTER, WORD, WORD, WORD)
    plan, job, edges, candidates, worlds, limit = f.arguments
    with f.count(worlds) as done:
        job[Job.SEED] += rng.GAMMA
        seed = draws.mix(job[Job.SEED])
        weighed = f.call(draw, plan, seed, job[Job.WEIGHTS])
        job[Job.STEPS] += STEPS_PER_CHOICE * weighed
        with f.count(candidates) as candidate:
            f.call(iterate, part_of(plan, Part.WORLD)[0], job, edges, candidate, seed * 3)
        with f.when(job[Job.STEPS] >= limit):
            f.give(done + 1)
    f.give(worlds)
    return f


def _by_instruction(program: Program, holds: Callable[[Decision], bool]) -> list[int]:
    """1 for each instruction that stops at a decision of which something holds."""
    return [int(each.op is Op.CHOOSE and holds(program.decisions[each.a])) for each in program.code]


class _Iteration:
    """Down the tree, one new edge, random moves to the end of the deal, and the results back up."""

    def __init__(self, f: Function, frame: Frame) -> None:
        self.f, self.frame = f, frame
        self.program = frame.program
        self.world, self.job, self.edges, self.candidate, self.seed = f.arguments
        self.random = f.variable(self.seed)
        self.state, self.moves = f.array(frame.words), f.array(frame.most_moves)
        self.path, self.movers = f.array(_DEEPEST), f.array(_DEEPEST)
        self.depth = f.variable(0)
        self.growing = f.variable(self.job[Job.EDGES] > 0, FLAG)

    def define(self, legal: Function, play: Function, guide: Guide | None) -> None:
        f, job, state = self.f, self.job, self.state
        f.copy(state, self.world, self.frame.words)
        first_decision, first_step = cut_short(state, _LONGEST_PLAYOUT)
        slot = len(Job) + 2 * self.candidate
        move, last_deal = f.variable(job[slot]), job[Job.LAST_DEAL]
        if guide:
            kept = guide.play_out(f, state, f.memory(job[Job.WEIGHTS]), move, self.seed, last_deal)
        else:
            kept = f.constant(0.0, REAL)
            playout, done = define_playout(f.module, self.frame), f.block()
            playout.raw.attributes.add("noinline")
            self._descend(move, legal, play, done)
            f.call(playout, state, self.seed, last_deal)
            f.enter(done)

        job[Job.SCORED] += reduce(operator.or_, gains(self.frame, self.world, state)) != 0
        job[Job.ENDED] += state[Field.STATUS] == Stop.OVER
        results = playout_payoffs(f, self.frame, self.world, state, job.of(REAL)[Job.WIN_BONUS])
        with f.count(self.depth) as at:
            edge = self.edges.at(self.path[at])
            edge[_Edge.VISITS] += 1
            edge.of(REAL)[_Edge.TOTAL] += results[self.movers[at]]
        result = results[self.world[Field.PLAYER]] + kept
        job.of(REAL)[slot + 1] += result
        job.of(REAL)[Job.SQUARES] += result * result
        decisions = state[Field.DECISIONS] - first_decision
        steps_each = STEPS_PER_CHOICE if guide else _STEPS_PER_DECISION
        job[Job.STEPS] += state[Field.STEPS] - first_step + steps_each * decisions
        f.give()

    def _descend(self, move: Variable, legal: Function, play: Function, done: Block) -> None:
        """Play that move and then the tree's, as far as it goes or until the deal is `done`."""
        f, state, players = self.f, self.state, self.program.layout.players
        public_moves, secrets = f.variable(0), f.array(players)
        after_first_move, moved = f.variable(0), f.variable(0)
        for seat in range(players):
            secrets[seat] = rng.stream(0, 0, seat)
        unheard = _by_instruction(self.program, lambda each: each.secret or each.sealed)
        numbered = _by_instruction(self.program, lambda each: each.offers_numbers)
        with f.loop() as loop:
            is_secret = f.table(unheard)[state[Field.PC]]
            with f.either(is_secret) as (secretly, openly):
                with secretly:
                    player = state[Field.PLAYER]
                    secrets[player] = draws.mix(secrets[player] + move + rng.GAMMA)
                with openly:
                    public_moves.set(draws.mix(public_moves + move + 1))
            after_first_move.set(moved.select(after_first_move, public_moves))
            moved.set(moved | 1 << state[Field.PLAYER])
            f.jump_if(f.call(play, state, move) != Stop.DECISION, done)
            f.jump_if(self._cell(state, self.program.deal_cell) > self.job[Job.LAST_DEAL], done)
            loop.leave_if(~self.growing)
            count = f.call(legal, state, self.moves)
            move.set(self.moves[0])
            with f.when(count > 1):
                # A round of bids is too wide to learn in every order, and wild bids spoil the
                # result, so a seat's first number is learnt as an answer to the first move alone.
                player, offers_numbers = state[Field.PLAYER], f.table(numbered)
                is_bid = offers_numbers[state[Field.PC]] & ~moved >> player & 1
                is_new = self._select(
                    move, is_bid.select(after_first_move, public_moves) ^ secrets[player], count
                )
                self.growing.set((~is_new | (is_bid != 0)) & (self.depth < _DEEPEST))

    def _cell(self, state: Memory, cell: int) -> Value:
        return state[self.frame.offsets[cell]]

    def _select(self, move: Variable, context: Value, count: Value) -> Value:
        """Take a move not tried before, or else the most promising. Gives whether it is new."""
        f, job = self.f, self.job
        best, chosen = f.variable(-math.inf, REAL), f.variable(NONE)
        key, offset = f.variable(), draws.below(self.random, count)
        with f.count(count) as at:
            place = at + offset
            legal_move = self.moves[(place >= count).select(place - count, place)]
            wanted = draws.mix(context + (legal_move + 1) * rng.GAMMA) | 1
            found = self._find(wanted)
            edge, upper_bound = self.edges.at(found), f.variable(math.inf, REAL)
            with f.when(edge[_Edge.VISITS] > 0):
                edge[_Edge.AVAILABILITY] += 1
                visits, root = edge[_Edge.VISITS], partial(f.intrinsic, "llvm.sqrt.f64")
                uncertainty = root(root(edge[_Edge.AVAILABILITY].to(REAL)) / visits)
                bonus = _EXPLORATION * job.of(REAL)[Job.DEVIATION] * uncertainty
                upper_bound.set(edge.of(REAL)[_Edge.TOTAL] / visits + bonus)
            with f.when(upper_bound > best):
                best.set(upper_bound)
                chosen.set(found)
                key.set(wanted)
                move.set(legal_move)
        edge = self.edges.at(chosen)
        is_new: Value = edge[_Edge.VISITS] == 0
        with f.when(~is_new | (job[Job.FREE_EDGES] > 0)):
            edge[_Edge.KEY] = key
            edge[_Edge.AVAILABILITY] += is_new
            job[Job.FREE_EDGES] -= is_new
            self.path[self.depth], self.movers[self.depth] = chosen, self.state[Field.PLAYER]
            self.depth.set(self.depth + 1)
        return is_new

    def _find(self, key: Value) -> Value:
        """The first word of the edge with that key, or of the free place where it would go."""
        f, last = self.f, self.job[Job.EDGES] - 1
        place = f.variable(key >> 32 & last)
        with f.loop() as probing:
            found = self.edges[place * EDGE_WORDS + _Edge.KEY]
            probing.leave_if((found == key) | (found == 0))
            place.set(place + 1 & last)
        first: Value = place * EDGE_WORDS
        return first
