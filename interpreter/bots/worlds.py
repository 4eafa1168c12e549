"""Native code that makes many determinizations out of one.

A plan holds a sampled deal as a script of chance outcomes and moves. Each unseen card of the
sample marks a place in that script, and has the set of the cards that could fill it without
breaking a known void. A draw is one step of a Markov chain: it permutes the cards among the places
in short random cycles, replays the script with them, and accepts the result only if all that the
seat sees on the table, and its legal moves, come out the same. A rejected draw is tried again with
smaller changes, and in the end the last world is kept.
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
from ..native.values import FLAG, POINTER, WIDE, WORD, Memory, Operand, Value, Variable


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
    LOOSE = 10  # the cards that may be permuted, each standing for its place in the sample


MOVE_WORDS = 3


class Freedom(IntEnum):
    FIXED = 0
    SECRET = 1  # it may have been another, unless something later says not
    WITHHELD = 2  # nothing has come of it yet


_SETTLING = len(Freedom)  # no move is chosen anew, and the table is noted instead of compared

# Each try changes less: how many cycles of cards it permutes, and what it chooses anew.
_TRIES = (
    (100, Freedom.SECRET),
    (100, Freedom.WITHHELD),
    (2, Freedom.SECRET),
    (4, Freedom.WITHHELD),
    (1, Freedom.WITHHELD),
)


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


def define_draw(module: Module, frame: Frame, play: Function, legal: Function) -> Function:
    """`draw(plan, seed)` puts another world in the plan, or leaves the last with a new future.

    A new plan needs `settle(plan)` first, which plays its script as it stands, and gives whether
    that leads to its legal moves.
    """
    replay = module.function("replay", POINTER, WORD, WORD)
    _define_replay(replay, frame, play, legal)
    f = module.function("settle", POINTER)
    f.give(f.call(replay, f.arguments[0], _SETTLING, 0))

    f = module.function("draw", POINTER, WORD)
    plan, seed = f.arguments
    random, size = f.variable(seed), len(frame.program.layout.cards)
    (world, _), (cards, _) = part_of(plan, Part.WORLD), part_of(plan, Part.CARDS)
    before, drawn = f.array(size), f.block()
    f.copy(before, cards, size)
    cycles, freedoms = (f.table([int(each) for each in row]) for row in zip(*_TRIES, strict=True))
    with f.count(len(_TRIES)) as attempt:
        _permute(f, plan, cycles[attempt], random)
        f.jump_if(f.call(replay, plan, freedoms[attempt], draws.draw(random)), drawn)
        f.copy(cards, before, size)
    f.enter(drawn)
    world[Field.SEED], world[Field.STREAM] = draws.mix(seed), draws.mix(~seed)
    f.give()
    return f


def _permute(f: Function, plan: Memory, cycles: Value, random: Variable) -> None:
    """Two, three or four places pass their cards on, if all of them fit."""
    (loose, count), (cards, _) = part_of(plan, Part.LOOSE), part_of(plan, Part.CARDS)
    fits = part_of(plan, Part.FITS)[0].of(WIDE)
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
            fitting &= (fits[place] >> cards[place]).to(WORD)
        for place, card in zip(places, held, strict=True):
            cards[place] = fitting.select(cards[place], card)


def _define_replay(f: Function, frame: Frame, play: Function, legal: Function) -> None:
    """`replay(plan, anew, seed)` chooses again the moves of that Freedom or more.

    It gives whether the result fits, and if so makes it the plan's world.
    """
    plan, anew, seed = f.arguments
    script, random = Script(f, frame, plan, play, legal), f.variable(seed)
    (world, _), (cards, _) = part_of(plan, Part.WORLD), part_of(plan, Part.CARDS)
    (moves, words), order = part_of(plan, Part.MOVES), f.table(face_order(frame.program))
    is_compared = f.variable(False, FLAG)

    def compare_table_if(test: Value) -> None:
        with f.when(test & ~is_compared):
            script.compare_table(is_noting=anew == _SETTLING)
            is_compared.set(True)

    script.begin()
    with f.count(words.quotient(MOVE_WORDS)) as at:
        entry = moves.at(MOVE_WORDS * at)
        move, place, freedom = f.variable(entry[0]), entry[1], entry[2]
        compare_table_if(freedom == Freedom.WITHHELD)
        with f.when(place != NONE):
            move.set(move + order[cards[place]])
        with f.when(freedom >= anew):
            move.set(script.moves[draws.below(random, script.list_moves())])
        script.play(move)
    compare_table_if(~is_compared)
    script.compare_offers()
    for field in (Field.PC, Field.PLAYER):
        script.reject_if((anew != _SETTLING) & (script.state[field] != world[field]))
    f.copy(world, script.state, frame.words)
    script.accept()


class Script:
    """Plays a plan's deal in a state. The function gives 0 as soon as that cannot be right."""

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
        self._f.give(True)
        self._f.enter(self._rejected)
        self._f.give(False)
