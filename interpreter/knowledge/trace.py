"""The steps of the present deal as one seat saw them, listed in native code.

This is what `information_set` and `constraints` come to, without a log. The real match is played
again with a listener that passes each event through the seat's censor. It leaves out what only the
Python sampler can use: announcements, the order of hidden piles, and the rest of the match.
"""

import threading
from array import array
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache, partial
from typing import NamedTuple

from .. import limits
from ..machine import rng
from ..machine.faces import faces_of
from ..machine.instructions import NONE
from ..machine.layout import Type
from ..machine.program import Branch, Decision, How, Note, Program
from ..machine.sight import can_see
from ..native import censor
from ..native.code import Function, Module
from ..native.faces import Faces
from ..native.frame import Field, Frame
from ..native.stepping import define_play
from ..native.tiered import TieredModule
from ..native.values import POINTER, WIDE, WORD, Memory, Operand, Value
from .information_set import carries_secrets
from .replay import opening_cells
from .solver import STEP_WORDS, StepRow

CHOICE_WORDS = 3  # the move (NONE if unheard), the steps before it, and whether more picks follow
_USUAL_STEPS = 256

_compiling = threading.Lock()


class Trace(NamedTuple):
    """It holds nothing that the seat has not seen."""

    deal: int
    opening: list[int]  # the cells at `deal_entry`
    steps: "array[int]"  # a table for `solver`
    dealt: int  # how many of the steps are chance's
    choices: "array[int]"
    table: list[int]  # the `visible_words` now


class _Word(IntEnum):
    """After the state come these, each zone's audience, the state as the deal began, and steps."""

    SEAT = 0
    ROOM = 1  # for steps; those that do not fit are only counted
    STEPS = 2
    DEALT = 3
    RUN = 4  # the first of the latest steps that are all dealt
    CHOICES = 5
    CHOICE_LIST = 6  # an address
    IS_SEALED = 7


@lru_cache(maxsize=256)
def visible_words(frame: Frame, seat: int) -> list[int]:
    """Equal cards may change places unnoticed, so a deck that has them is not compared."""
    program, words = frame.program, [int(Field.PLAYER)]
    for holder in (*program.zones, *program.values):
        comparable = faces_of(program).distinct or holder.type not in (Type.CARD, Type.CARDS)
        if can_see(holder, seat) and comparable:
            at = frame.offsets[holder.cell]
            words += range(at, at + 1 + frame.is_wide(holder.cell))
    return words


def trace(
    program: Program, seed: int, outcomes: Sequence[int], moves: Sequence[int], seat: int
) -> Trace | None:
    """Of the match with these first outcomes of chance. None where steps would not tell enough."""
    if not _is_traceable(program, seat):
        return None
    with _compiling:
        frame, code = tracer(program)
    script, made, room = array("q", outcomes), array("q", moves), _USUAL_STEPS
    choices, first_step = array("q", [0]) * (CHOICE_WORDS * len(made)), _first_step(frame)
    while True:
        words = frame.blank(seed) + array("q", [0]) * (first_step - frame.words + room * STEP_WORDS)
        words[Field.SCRIPT], words[Field.SCRIPT_LEFT] = script.buffer_info()
        words[frame.words + _Word.SEAT], words[frame.words + _Word.ROOM] = seat, room
        words[frame.words + _Word.CHOICE_LIST] = choices.buffer_info()[0]
        code.call("trace", words.buffer_info()[0], *made.buffer_info())
        head = words[frame.words : frame.words + len(_Word)]
        if head[_Word.IS_SEALED] or head[_Word.STEPS] > limits.LOGGED_EVENTS:
            return None
        if head[_Word.STEPS] <= room:
            break
        room = head[_Word.STEPS]
    began = partial(frame.read, words[first_step - frame.words : first_step])
    deal, values = began(program.deal_cell), [began(each.cell) for each in program.values]
    return Trace(
        deal,
        opening_cells(program, values, deal, began(program.dealer_cell)),
        words[first_step : first_step + head[_Word.STEPS] * STEP_WORDS],
        head[_Word.DEALT],
        choices[: head[_Word.CHOICES] * CHOICE_WORDS],
        [words[at] for at in visible_words(frame, seat)],
    )


@lru_cache(maxsize=256)
def _is_traceable(program: Program, seat: int) -> bool:
    """Which copy of a card a kept value holds is a secret too."""
    keeps_cards = any(each.kept and each.type in (Type.CARD, Type.CARDS) for each in program.values)
    is_secret = keeps_cards and program.layout.has_equal_cards
    return not (is_secret or carries_secrets(program, seat))


@lru_cache(maxsize=32)
def tracer(program: Program) -> tuple[Frame, TieredModule]:
    """`trace(words, moves, count)` starts the blank state in `words`, and makes the moves."""
    frame, module = Frame(program, remembers=True), Module()
    play = define_play(module, frame, _StepListener)
    play.raw.attributes.add("noinline")
    f = module.function("trace", POINTER, POINTER, WORD)
    words, moves, count = f.arguments
    f.call(play, words, 0)
    with f.count(count) as at:
        f.call(play, words, moves[at])
    f.give()
    return frame, TieredModule(module, optimisable=frame.optimised)


def _first_step(frame: Frame) -> int:
    return 2 * frame.words + len(_Word) + len(frame.program.zones)


class _StepListener:
    def __init__(self, f: Function, frame: Frame, state: Memory) -> None:
        self._f, self._frame, self._program, self._state = f, frame, frame.program, state
        self._faces = Faces(f, frame.program, WIDE)
        self._head = state.at(frame.words)
        self._audiences, self._steps = self._head.at(len(_Word)), state.at(_first_step(frame))
        self._deck = f.constant((1 << len(frame.program.layout.cards)) - 1, WIDE)

    def moved(self, cards: Value, source: Value, target: Value, how: How) -> None:
        is_named, is_dealt = censor.names_cards(how), how == "dealt"
        self._call(_StepListener._move, _wide(cards), source, target, is_named, is_dealt)

    def shown(self, cards: Value, zone: Value, *, opens: bool) -> None:
        if opens:
            self._audiences[zone] = censor.EVERYBODY
        self._call(_StepListener._move, _wide(cards), zone, zone, True, False)

    def lacked(self, cards: Value, zone: Value) -> None:
        self._call(_StepListener._lack, _wide(cards), zone)

    def chose(
        self, seat: Value, hand: Value, move: Value, decision: Decision, branch: Branch
    ) -> None:
        f, head = self._f, self._head
        names_card = branch.argument is Type.CARD
        is_secret = head[_Word.IS_SEALED] & names_card | decision.secret
        is_heard = self._includes_seat(censor.hearing_choice(self._program, seat, is_secret))
        choice = f.memory(head[_Word.CHOICE_LIST]).at(head[_Word.CHOICES] * CHOICE_WORDS)
        choice[0], choice[1] = is_heard.select(move, NONE), head[_Word.STEPS]
        choice[2] = branch.pick == "more"
        head[_Word.CHOICES] += 1
        head[_Word.RUN] = head[_Word.STEPS]

    def noted(self, note: Note, values: list[Value]) -> None:
        f, head, program = self._f, self._head, self._program
        if note.kind in ("seal", "unseal"):
            head[_Word.IS_SEALED] = note.kind == "seal"
        elif note.kind == "deal":
            head[_Word.STEPS] = head[_Word.DEALT] = head[_Word.CHOICES] = 0
            audiences = [censor.audience(program, zone) for zone in program.zones]
            f.copy(self._audiences, f.table(audiences), len(audiences))
            f.copy(self._audiences.at(len(audiences)), self._state, self._frame.words)
            self._call(_StepListener._add, program.stock, program.stock, NONE, self._deck, False)

    def _call(self, write: Callable[..., None], *arguments: Operand) -> None:
        """Each kind of step is one function of the module, so that a large game stays small."""
        module, name = self._f.module, f"steps{write.__name__}"
        if name not in module.functions:
            kinds = [WIDE if getattr(each, "kind", WORD) is WIDE else WORD for each in arguments]
            f = module.function(name, POINTER, *kinds)
            f.raw.attributes.add("noinline")
            write(_StepListener(f, self._frame, f.arguments[0]), *f.arguments[1:])
            f.give()
        self._f.call(module.functions[name], self._state, *arguments)

    def _includes_seat(self, audience: Value) -> Value:
        return censor.includes(audience, self._head[_Word.SEAT])

    def _move(
        self, cards: Value, source: Value, target: Value, is_named: Value, is_dealt: Value
    ) -> None:
        f, left = self._f, self._f.variable(cards, WIDE)
        seeing = censor.seeing_move(self._audiences[source], self._audiences[target], is_named)
        is_seen = self._includes_seat(seeing)
        with f.loop() as loop:  # where cards are equal, those seen take a step for each face
            loop.leave_if(left == 0)
            seen = left if self._faces.distinct else self._faces.copies(left.lowest())
            allowed = is_seen.select(seen, self._deck)
            size = (left & allowed).count()
            self._call(_StepListener._add, source, target, size, allowed, is_dealt)
            left.set(left & ~allowed)
        is_hand = f.table([zone.role == "hand" for zone in self._program.zones])[target]
        with f.when(is_seen & is_dealt & is_hand):
            self._sort_last_card()

    def _sort_last_card(self) -> None:
        """A view does not keep the order in which a hand's cards came, so neither do the steps."""
        f, head = self._f, self._head
        last = f.variable(head[_Word.STEPS] - 1)
        with f.count((last < head[_Word.ROOM]).select(last - head[_Word.RUN], 0)) as back:
            at = head[_Word.STEPS] - 2 - back
            earlier, later = StepRow(self._steps, at), StepRow(self._steps, last)
            with f.when((earlier.source == later.source) & (earlier.target == later.target)):
                one, other = earlier.allowed.get(), later.allowed.get()
                is_sorted = one.lowest() <= other.lowest()
                earlier.allowed.set(is_sorted.select(one, other))
                later.allowed.set(is_sorted.select(other, one))
                last.set(at)

    def _lack(self, cards: Value, zone: Value) -> None:
        whole = self._faces.whole(cards)
        with self._f.when((whole != 0) & ~self._includes_seat(self._audiences[zone])):
            self._call(_StepListener._add, zone, zone, NONE, self._deck & ~whole, False)

    def _add(
        self, source: Value, target: Value, size: Value, allowed: Value, is_dealt: Value
    ) -> None:
        head, at = self._head, self._head[_Word.STEPS]
        with self._f.when(at < head[_Word.ROOM]):
            step = StepRow(self._steps, at)
            step.source.set(source)
            step.target.set(target)
            step.size.set(size)
            step.allowed.set(allowed)
            step.is_dealt.set(is_dealt)
        head[_Word.STEPS] = at + 1
        head[_Word.DEALT] += is_dealt
        head[_Word.RUN] = is_dealt.select(head[_Word.RUN], at + 1)


def _wide(cards: Value) -> Value:
    wide: Value = cards if cards.kind is WIDE else cards.to(WIDE) & rng.MASK
    return wide
