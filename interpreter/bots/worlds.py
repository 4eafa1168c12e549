"""Native code that makes many determinizations out of one.

A plan holds a sampled deal as a script of chance outcomes and moves. Each unseen card of the
sample marks a place in that script, and has the set of the cards that could fill it without
breaking a known void. A draw is one step of a Markov chain: it permutes the cards among the places
in short random cycles, replays the script with them, and accepts the result only if all that the
seat sees on the table, and its legal moves, come out the same. A rejected draw is tried again with
smaller changes, and in the end the last world is kept.

With a guide the chain is Metropolis-Hastings, and favours the worlds in which the policy would have
made the others' bids and plays (Rebstock and others, 2019). The replay adds up the surprise of the
moves, and a world with more than the last is accepted only by chance. Taken at full value, twenty
moves would hold the chain in a handful of worlds. So the surprise is tempered by a factor, the
trust, which falls whenever a world is declined and rises, up to 1, whenever one is accepted.
"""

import itertools
from dataclasses import replace
from enum import IntEnum

from ..machine.faces import faces_of
from ..machine.instructions import NONE, Op
from ..machine.program import Program
from ..native import draws
from ..native.code import Function, Module
from ..native.frame import Field, Frame, Stop
from ..native.values import FLAG, POINTER, REAL, WORD, Memory, Operand, Value, Variable
from .guide import Guide, surprise_at


class Part(IntEnum):
    """The lists in a plan. Word i tells where list i begins, and word i + 1 where it ends."""

    WORLD = 0  # the state last drawn
    OPENING = 1  # the state that a replay starts from
    VISIBLE = 2  # the words of a state that the seat sees
    TABLE = 3  # what they hold, before any move that is withheld
    LEGAL = 4
    FITS = 5  # by place: the set of the cards that can take it, in two words
    CARDS = 6  # by place: the card that has it now
    DEALT = 7  # by outcome: a place, or the complement of an outcome that cannot change
    OUTCOMES = 8
    MOVES = 9  # by move: its number, a place whose card adds to that (or NONE), and a Freedom
    WEIGHING = 10  # two reals: the surprise of the others' moves in the world, and the trust
    LOOSE = 11  # the cards that may be permuted, each standing for its place in the sample


MOVE_WORDS = 3


class Freedom(IntEnum):
    FIXED = 0
    SECRET = 1  # it may have been another, unless something later says not
    WITHHELD = 2  # nothing has come of it yet


_SETTLING = len(Freedom)  # no move is chosen anew, and the table is noted instead of compared
_UNWEIGHED = 1e18  # a surprise that any world improves on

# Each try changes less: how many cycles of cards it permutes, and what it chooses anew.
_ALL = 0  # as many cycles as mix all the loose cards
_SPARE_CYCLES = 16  # beside one for each card
_TRIES = (
    (_ALL, Freedom.SECRET),
    (_ALL, Freedom.WITHHELD),
    (2, Freedom.SECRET),
    (4, Freedom.WITHHELD),
    (1, Freedom.WITHHELD),
)

_GUIDED_STEPS = 2  # in a draw
_FIRST_TRUST = 0.5
_TRUST_IF_ACCEPTED, _TRUST_IF_DECLINED = 1.05, 0.95  # these balance where half are accepted


class _Verdict(IntEnum):
    MISFIT = 0
    ACCEPTED = 1
    DECLINED = 2  # it fits, but the policy finds it less likely


def from_any_deal(program: Program) -> Program:
    """The same rules, starting with whatever deal, dealer and scores the cells hold."""
    entry = program.deal_entry
    return replace(program, code=(program.code[0]._replace(op=Op.JUMP, a=entry), *program.code[1:]))


def face_order(program: Program) -> list[int]:
    """By card: how far the move that names it lies from the one that names the first card."""
    faces = faces_of(program).of
    places = {face: at for at, face in enumerate(dict.fromkeys(faces))}
    return [places[face] for face in faces]


def part_of(plan: Memory, part: Part) -> tuple[Memory, Value]:
    """A list of the plan, and its length."""
    return plan.at(plan[part]), plan[part + 1] - plan[part]


def define_draw(
    module: Module, frame: Frame, play: Function, legal: Function, guide: Guide | None
) -> Function:
    """`draw(plan, seed, weights)` puts another world in the plan, or gives the last a new future.

    It gives about how many moves a guide has weighed. A new plan needs `settle(plan)` first, which
    plays its script as it stands, and gives whether that leads to its legal moves.
    """
    replay = module.function("replay", POINTER, WORD, WORD, WORD)
    _Replay(replay, frame, Script(replay, frame, replay.arguments[0], play, legal), guide).define()
    f = module.function("settle", POINTER)
    f.give(f.call(replay, f.arguments[0], _SETTLING, 0, 0))

    f = module.function("draw", POINTER, WORD, WORD)
    plan, seed, weights = f.arguments
    random, size = f.variable(seed), len(frame.program.layout.cards)
    (world, _), (cards, _) = part_of(plan, Part.WORLD), part_of(plan, Part.CARDS)
    before = f.array(size)
    cycles, freedoms = (f.table([int(each) for each in row]) for row in zip(*_TRIES, strict=True))
    with f.count(_GUIDED_STEPS if guide else 1):
        stepped = f.block()
        f.copy(before, cards, size)
        with f.count(len(_TRIES)) as attempt:
            _permute(f, plan, cycles[attempt], random)
            verdict = f.call(replay, plan, freedoms[attempt], draws.draw(random), weights)
            f.jump_if(verdict == _Verdict.ACCEPTED, stepped)
            f.copy(cards, before, size)
            f.jump_if(verdict == _Verdict.DECLINED, stepped)
        f.enter(stepped)
    world[Field.SEED], world[Field.STREAM] = draws.mix(seed), draws.mix(~seed)
    f.give(_GUIDED_STEPS * part_of(plan, Part.MOVES)[1].quotient(MOVE_WORDS) if guide else 0)
    return f


def _permute(f: Function, plan: Memory, cycles: Value, random: Variable) -> None:
    """Two, three or four places pass their cards on, if all of them fit."""
    (loose, count), (cards, _) = part_of(plan, Part.LOOSE), part_of(plan, Part.CARDS)
    fits, _ = part_of(plan, Part.FITS)
    cycles = (cycles == _ALL).select(count + _SPARE_CYCLES, cycles)
    with f.count((count > 1).select(cycles, 0)):
        random.set(random + 1)
        bits = draws.mix(random.get())
        places = [loose[(bits >> 15 * at & 2**15 - 1) * count >> 15] for at in range(4)]
        size = bits >> 62  # a cycle of two is twice as likely as the others
        # In a shorter cycle the last place goes on to exchange with itself.
        places[2] = (size >= 2).select(places[2], places[1])
        places[3] = (size == 3).select(places[3], places[2])
        held = [cards[place] for place in places]
        for one, other in itertools.pairwise(places):
            cards[one], cards[other] = cards[other], cards[one]
        fitting = f.constant(1)
        for place in places:
            card = cards[place]
            fitting &= fits[2 * place + (card >> 6)] >> (card & 63)
        for place, card in zip(places, held, strict=True):
            cards[place] = fitting.select(cards[place], card)


class Script:
    """Plays a plan's deal in a state. The function gives a misfit as soon as it shows."""

    def __init__(
        self, f: Function, frame: Frame, plan: Memory, play: Function, legal: Function
    ) -> None:
        self._f, self._frame, self._plan, self._play, self._legal = f, frame, plan, play, legal
        self.state, self.moves = f.array(frame.words), f.array(frame.most_moves)
        self._rejected = f.block()

    def begin(self) -> None:
        f, plan, state = self._f, self._plan, self.state
        (cards, _), (dealt, count) = part_of(plan, Part.CARDS), part_of(plan, Part.DEALT)
        outcomes, _ = part_of(plan, Part.OUTCOMES)
        with f.count(count) as at:
            place = dealt[at]
            outcomes[at] = (place < 0).select(~place, cards[(place < 0).select(0, place)])
        f.copy(state, part_of(plan, Part.OPENING)[0], self._frame.words)
        state[Field.SCRIPT], state[Field.SCRIPT_LEFT] = outcomes.address, count
        self.play(0)

    def play(self, move: Operand) -> None:
        self.reject_if(self._f.call(self._play, self.state, move) != Stop.DECISION)

    def list_moves(self) -> Value:
        """Put the legal moves in `moves`, and give their number."""
        return self._f.call(self._legal, self.state, self.moves)

    def compare_table(self, *, is_noting: Value) -> None:
        visible, count = part_of(self._plan, Part.VISIBLE)
        table, _ = part_of(self._plan, Part.TABLE)
        with self._f.count(count) as at:
            word = self.state[visible[at]]
            self.reject_if(~is_noting & (word != table[at]))
            table[at] = word

    def compare_offers(self) -> None:
        offered, count = part_of(self._plan, Part.LEGAL)
        self.reject_if((self.state[Field.SCRIPT_LEFT] != 0) | (self.list_moves() != count))
        with self._f.count(count) as at:
            self.reject_if(self.moves[at] != offered[at])

    def reject_if(self, test: Value) -> None:
        self._f.jump_if(test, self._rejected)

    def accept(self) -> None:
        """End the function."""
        self._f.give(_Verdict.ACCEPTED)
        self._f.enter(self._rejected)
        self._f.give(_Verdict.MISFIT)


class _Replay:
    """`replay(plan, anew, seed, weights)` chooses again the moves of that Freedom or more.

    It gives a `_Verdict`, and makes a result that is accepted the plan's world.
    """

    def __init__(self, f: Function, frame: Frame, script: Script, guide: Guide | None) -> None:
        self.f, self.frame, self.script, self.guide = f, frame, script, guide
        self.plan, self.anew, seed, self.weights = f.arguments
        self.world, _ = part_of(self.plan, Part.WORLD)
        self.is_settling: Value = self.anew == _SETTLING
        self.random, self.is_compared = f.variable(seed), f.variable(False, FLAG)

    def define(self) -> None:
        f, plan, script = self.f, self.plan, self.script
        (cards, _), (moves, words) = part_of(plan, Part.CARDS), part_of(plan, Part.MOVES)
        surprise = f.variable(0)
        script.begin()
        with f.count(words.quotient(MOVE_WORDS)) as at:
            entry = moves.at(MOVE_WORDS * at)
            move, place, freedom = f.variable(entry[0]), entry[1], entry[2]
            self._compare_table_if(freedom == Freedom.WITHHELD)
            with f.when(place != NONE):
                move.set(move + f.table(face_order(self.frame.program))[cards[place]])
            with f.when(freedom >= self.anew):
                move.set(self._any_move())
            if self.guide:
                with f.when((freedom == Freedom.FIXED) & self._is_evidence()):
                    found = f.call(self.guide.surprise, script.state, self.weights, move)
                    surprise.set(surprise + found)
            script.play(move)
        self._compare_table_if(~self.is_compared)
        script.compare_offers()
        for field in (Field.PC, Field.PLAYER):
            script.reject_if(~self.is_settling & (script.state[field] != self.world[field]))
        if self.guide:
            self._weigh(surprise)
        f.copy(self.world, script.state, self.frame.words)
        script.accept()

    def _weigh(self, surprise: Value) -> None:
        """Leave the function if the world is declined."""
        f, reals = self.f, part_of(self.plan, Part.WEIGHING)[0].of(REAL)
        last, trust = reals.slot(0), reals.slot(1)
        allowance = surprise_at(f, (draws.draw(self.random) + 1) / 2**32)
        with f.when(~self.is_settling & ((surprise - last) * trust > allowance)):
            trust.set(trust * _TRUST_IF_DECLINED)
            f.give(_Verdict.DECLINED)
        raised = trust * _TRUST_IF_ACCEPTED
        trust.set(self.is_settling.select(_FIRST_TRUST, (raised < 1.0).select(raised, 1.0)))
        last.set(self.is_settling.select(_UNWEIGHED, surprise))

    def _compare_table_if(self, test: Value) -> None:
        with self.f.when(test & ~self.is_compared):
            self.script.compare_table(is_noting=self.is_settling)
            self.is_compared.set(True)

    def _any_move(self) -> Value:
        script = self.script
        if self.guide:
            weights = self.f.memory(self.weights)
            return self.guide.choose(self.f, script.state, weights, draws.draw(self.random))
        return script.moves[draws.below(self.random, script.list_moves())]

    def _is_evidence(self) -> Value:
        """The seat's own moves are as likely in every world, and earlier deals say little."""
        state, deal = self.script.state, self.frame.offsets[self.frame.program.deal_cell]
        is_others = state[Field.PLAYER] != self.world[Field.PLAYER]
        is_evidence: Value = ~self.is_settling & is_others & (state[deal] == self.world[deal])
        return is_evidence
