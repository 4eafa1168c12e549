"""The policy as native code: a small network that scores each legal move.

The inputs are sparse, so a layer is a sum of rows of weights. The position's rows are summed once
for a decision, and pass through one dense layer with a shortcut round it. Each move adds its own
rows to that, and its score is the rectified sum times the row that is its head. The chances of the
moves are the softmax of the scores. Each kind of question has all these rows to itself.
"""

from enum import IntEnum
from functools import lru_cache

from ..native.code import Function, Module
from ..native.frame import Frame
from ..native.stepping import define_legal
from ..native.values import POINTER, REAL, WORD, Memory, Value
from ..native.vectors import WIDTH, Matrix, Vector
from .facts import facts_of
from .inputs import define_inputs
from .listing import Block, Listing
from .outlook import question_of
from .underbids import bar_underbids, may_underbid

MOST_TRIED = 4
_NEGLIGIBLE = -40.0  # a score so far under the best has no chance to speak of
_GIVEN_UP = -8.0  # a score so far under the best is pushed no lower


class Lesson(IntEnum):
    """The reals that say how one question's samples are learnt."""

    SCALE = 0  # from payoffs to scores
    LEAST_WEIGHT = 1  # of a move beside its chance, so that one that was given up can come back


class Sample(IntEnum):
    """The words that tell how some moves of one decision turned out. Its state follows them."""

    QUESTION = 0
    TRIED = 1  # how many moves
    MOVES = 2
    PAYOFFS = MOVES + MOST_TRIED  # reals
    POINTS = PAYOFFS + MOST_TRIED  # real: the first payoff, without the bonus for a win
    STATE = POINTS + 1


class Setting(IntEnum):
    """The places in each question's last row of weights, which is no part of the network."""

    BARS_UNDERBIDS = 0
    PRICES = 1  # of the kept numbers, with the first question only


class NativePolicy:
    """Routines on a remembering state that stands at a decision.

    `choose(state, weights, bits)` gives a place in the list of legal moves, drawn by 32 bits.
    `chances(state, weights, moves, reals)` writes that list and each move's chance, and gives
    their number. `learn` is described at `_define_learn`.
    """

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        module = Module()
        self._inputs, inputs = define_inputs(module, frame, first_row=WIDTH)
        self._facts = facts_of(frame.program)
        self.settings_row, self.rows = inputs.rows, inputs.rows + 1
        self.heads = inputs.blocks["head"].rows
        self.blocks = [Block(range(WIDTH), ()), *inputs.blocks.values()]
        self._inputs.raw.attributes.add("noinline")
        self.shape = len(self._facts.questions), self.rows, WIDTH
        self._define_choose(module, self._define_chances(module))
        self._define_learn(module)
        routines = module.compile()
        self.choose, self.chances = routines["choose"], routines["chances"]
        self.learn = routines["learn"]

    def _first_row(self, f: Function, state: Memory) -> Value:
        first: Value = question_of(f, self._facts, state) * self.rows
        return first

    def _define_chances(self, module: Module) -> Function:
        legal = define_legal(module, self.frame)
        f = module.function("chances", POINTER, POINTER, POINTER, POINTER)
        f.raw.attributes.add("noinline")
        state, weights, moves, chances = f.arguments
        count, chances = f.call(legal, state, moves), chances.of(REAL)
        with f.when(count <= 1):
            chances[0] = 1.0
            f.give(count)
        listing = Listing.local(f, self.frame)
        f.call(self._inputs, state, moves, count, *listing)
        rows = Matrix(weights).at(self._first_row(f, state))
        network = _Pass(f, rows, listing)
        with f.count(count) as at:
            chances[at] = network.score(at)
        if may_underbid(self.frame):
            with f.when(rows.at(self.settings_row).lane(Setting.BARS_UNDERBIDS) > 0):
                bar_underbids(f, self.frame, state, moves, count, chances)
        _softmax(f, chances, chances, count)
        f.give(count)
        return f

    def _define_choose(self, module: Module, chances_of: Function) -> None:
        f = module.function("choose", POINTER, POINTER, WORD)
        state, weights, bits = f.arguments
        most = self.frame.most_moves + 1
        moves, chances = f.array(most), f.array(most, REAL)
        count = f.call(chances_of, state, weights, moves, chances)
        f.give(drawn(f, chances, count, bits / 2**32))

    def _define_learn(self, module: Module) -> None:
        """`learn(samples, count, weights, gradient, touched, lessons)` adds to the gradient.

        `samples` holds addresses, and `lessons` a `Lesson` for each question. `touched` gets a 1
        for each row that the gradient reaches.
        """
        f = module.function("learn", POINTER, WORD, POINTER, POINTER, POINTER, POINTER)
        samples, count, weights, gradient, touched, lessons = f.arguments
        listing = Listing.local(f, self.frame)
        scores, slopes = f.array(MOST_TRIED, REAL), f.array(MOST_TRIED, REAL)
        with f.count(count) as number:
            sample = f.memory(samples[number])
            state, tried = sample.at(Sample.STATE), sample[Sample.TRIED]
            first = self._first_row(f, state)
            f.call(self._inputs, state, sample.at(Sample.MOVES), tried, *listing)
            network = _Pass(f, Matrix(weights).at(first), listing)
            with f.count(tried) as at:
                scores[at] = network.score(at)
            lesson = lessons.of(REAL).at(sample[Sample.QUESTION] * len(Lesson))
            _slopes(f, sample, scores, lesson, slopes)
            network.backward(slopes, tried, Matrix(gradient).at(first), touched.at(first))
        f.give()


native_policy = lru_cache(maxsize=32)(NativePolicy)


def drawn(f: Function, weights: Memory, count: Value, point: Value) -> Value:
    """The place at which the running total of some reals passes a point, or else the last."""
    total, passed = f.variable(0.0, REAL), f.variable(0)
    with f.count(count - 1) as at:
        total.set(total + weights[at])
        passed.set(passed + (total <= point))
    return passed.get()


def _softmax(f: Function, scores: Memory, chances: Memory, count: Value) -> Value:
    """Gives the best score. The exponential is by squaring, since each C library has its own."""
    best, total = f.variable(scores[0], REAL), f.variable(0.0, REAL)
    with f.count(count) as at:
        best.set((scores[at] > best).select(scores[at], best))
    with f.count(count) as at:
        behind = scores[at] - best
        power = 1.0 + (behind > _NEGLIGIBLE).select(behind, _NEGLIGIBLE) * (1 / 64)
        for _ in range(6):
            power *= power
        chances[at] = power
        total.set(total + power)
    with f.count(count) as at:
        chances[at] /= total
    return best.get()


def _slopes(f: Function, sample: Memory, scores: Memory, lesson: Memory, slopes: Memory) -> None:
    """How much each move's score should rise: its weight times its advantage over the others.

    The advantage is what its payoff is worth beyond its score. With the chances as weights, that is
    the policy gradient with a bonus for entropy. With equal ones, it is a fit by least squares.
    """
    scale, least = lesson[Lesson.SCALE], lesson[Lesson.LEAST_WEIGHT]
    tried, payoffs = sample[Sample.TRIED], sample.of(REAL).at(Sample.PAYOFFS)
    weights, mean = f.array(MOST_TRIED, REAL), f.variable(0.0, REAL)
    best, total = _softmax(f, scores, weights, tried), f.variable(0.0, REAL)
    with f.count(tried) as at:
        slopes[at] = payoffs[at] * scale - scores[at]
        mean.set(mean + weights[at] * slopes[at])
    with f.count(tried) as at:
        advantage = slopes[at] - mean
        is_settled = (scores[at] - best < _GIVEN_UP) & (advantage < 0)
        slopes[at] = (weights[at] + is_settled.select(0.0, least)) * advantage
        total.set(total + slopes[at])
    with f.count(tried) as at:
        slopes[at] = (slopes[at] - total * weights[at]) / scale


class _Pass:
    """One decision's way through the network. The dense layer is the first `WIDTH` rows."""

    def __init__(self, f: Function, weights: Matrix, listing: Listing) -> None:
        self.f, self.weights, self.listing = f, weights, listing
        self.hidden, total = Matrix.local(f), Matrix.local(f)
        self.summed = self._sum(Vector(f.builder), f.constant(0), listing.ends[0])
        self.hidden[0], total[0] = self.summed.rectified(), self.summed
        with f.count(WIDTH) as unit:
            total[0] += weights[unit] * self.hidden.lane(unit)
        self.position = total[0]

    def score(self, move: Value) -> Value:
        head, summed = self._move(move)
        return (summed.rectified() * self.weights[head]).sum()

    def backward(self, slopes: Memory, count: Value, gradient: Matrix, touched: Memory) -> None:
        f, listing, weights = self.f, self.listing, self.weights

        def add(row: Value, change: Vector) -> None:
            gradient[row] += change
            touched[row] = 1

        def spread(change: Vector, first: Value, end: Value) -> None:
            with f.count(end - first) as at:
                add(listing.rows[first + at], change * listing.amounts[first + at])

        by_position, by_hidden = Matrix.local(f), Matrix.local(f)
        by_position[0] = by_hidden[0] = Vector(f.builder)
        with f.count(count) as move:
            head, summed = self._move(move)
            add(head, summed.rectified() * slopes[move])
            change = (weights[head] * slopes[move]).where_positive(summed)
            spread(change, listing.ends[move] + 1, listing.ends[move + 1])
            by_position[0] += change
        with f.count(WIDTH) as unit, f.when(self.hidden.lane(unit) > 0):
            add(unit, by_position[0] * self.hidden.lane(unit))
            by_hidden.set_lane(unit, (weights[unit] * by_position[0]).sum())
        spread(by_position[0] + by_hidden[0], f.constant(0), listing.ends[0])

    def _move(self, move: Value) -> tuple[Value, Vector]:
        first, end = self.listing.ends[move], self.listing.ends[move + 1]
        return self.listing.rows[first], self._sum(self.position, first + 1, end)

    def _sum(self, start: Vector, first: Value, end: Value) -> Vector:
        total, listing = Matrix.local(self.f), self.listing
        total[0] = start
        with self.f.count(end - first) as at:
            total[0] += self.weights[listing.rows[first + at]] * listing.amounts[first + at]
        return total[0]
