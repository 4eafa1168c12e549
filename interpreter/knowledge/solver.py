"""Find cards for the steps of a deal, in native code: a constraint problem, solved by local search.

What a seat saw is a list of steps. In each, a known number of cards go from one zone to another, or
are seen to stay, and only some cards are allowed: those seen, or those outside a void. A solution
gives each step its cards. A conflict is a card that takes a step which does not allow it.

There is one kind of move. Two cards that are in the same zone at one time and again later can swap
the segments of their paths in between, and every count stays right. The solver goes through the
steps with random cards, and repairs each conflict by the swaps that leave the fewest (the
min-conflicts heuristic). A swap may only pass the trouble on, and a chain of those is an augmenting
path. It knows no rules, so one copy of its code serves every game.
"""

from array import array
from enum import IntEnum
from functools import cache

from ..machine.instructions import NONE
from ..native import draws
from ..native.code import Function, Module, Routine
from ..native.values import POINTER, WIDE, WORD, Memory, Operand, Value, Variable

_REPAIRS = 2_000  # swaps to repair one step, before starting afresh
_FEW_REPAIRS = 400  # the same when correcting a solution, as a learnt clause may be wrong


class Column(IntEnum):
    """The words of a step. A set takes two. The first step puts the deck in the stock."""

    SOURCE = 0
    TARGET = 1
    SIZE = 2  # NONE if all the cards in the zone take it
    IS_DEALT = 3  # by chance; the solver does not read it
    ALLOWED = 4
    CARDS = 6  # the solution
    SCRATCH = 8


STEP_WORDS = 10


class StepRow:
    """One step of a table, in IR."""

    def __init__(self, steps: Memory, at: Operand) -> None:
        self._words = words = steps.at(at * STEP_WORDS)
        self.source, self.target = words.slot(Column.SOURCE), words.slot(Column.TARGET)
        self.size, self.is_dealt = words.slot(Column.SIZE), words.slot(Column.IS_DEALT)
        self.allowed, self.cards = self._set(Column.ALLOWED), self._set(Column.CARDS)
        self.scratch = self._set(Column.SCRATCH)

    def _set(self, column: Column) -> Variable:
        return self._words.at(column).of(WIDE).slot(0)

    def toggle(self, held: Memory) -> None:
        """Take the step in the zones `held`, or take it back."""
        held[self.source] ^= self.cards
        held[self.target] ^= self.cards


def solve(
    steps: "array[int]", count: int, zones: int, seed: int, *, correcting: bool = False
) -> "array[int] | None":
    """Fill in the cards of the first steps. Gives the set in each zone after them, if it can.

    If `correcting`, it keeps as close as it can to the cards that the steps have already.
    """
    held, repairs = array("q", [0, 0]) * zones, _FEW_REPAIRS if correcting else _REPAIRS
    addresses = steps.buffer_info()[0], held.buffer_info()[0]
    return held if _routine().call(*addresses, count, zones, seed, repairs, correcting) else None


@cache
def _routine() -> Routine:
    module = Module()
    repair = module.function("repair", POINTER, POINTER, *[WORD] * 4)
    _Repair(repair).define()
    _define_solve(module.function("solve", POINTER, POINTER, *[WORD] * 5), repair)
    return module.compile()["solve"]


def _any_of(f: Function, cards: Value, random: Variable) -> Value:
    return draws.nth(f, cards, draws.below(random, cards.count()))


def _begin(f: Function, steps: Memory, held: Memory, zones: Value) -> None:
    with f.count(zones) as zone:
        held[zone] = 0
    first = StepRow(steps, 0)
    held[first.source] = first.allowed


def _define_solve(f: Function, repair: Function) -> None:
    steps, words, count, zones, seed, repairs, correcting = f.arguments
    held, random, deck = words.of(WIDE), f.variable(seed), StepRow(steps, 0).allowed.get()
    _begin(f, steps, held, zones)
    with f.count(count) as at:
        step = StepRow(steps, at)
        here = held[step.source]
        with f.when(here.count() < step.size):
            f.give(False)
        preferred = (step.allowed == deck).select(correcting.select(step.cards, 0), step.allowed)
        step.cards.set((step.size == NONE).select(here, 0))
        with f.count(step.size.get()):
            left = here & ~step.cards
            pool = (left & preferred).select(left & preferred, left)
            step.cards.set(step.cards | _any_of(f, pool, random))
        step.toggle(held)
        with f.when(step.cards & ~step.allowed):
            is_repaired = f.call(repair, steps, words, at + 1, zones, draws.draw(random), repairs)
            with f.when(is_repaired == 0):
                f.give(False)
    f.give(True)


class _Repair:
    """`repair(steps, held, count, zones, seed, swaps)` gives whether it left no conflict."""

    def __init__(self, f: Function) -> None:
        self.f = f
        self.steps, words, self.count, self.zones, seed, self.swaps = f.arguments
        self.held, self.random = words.of(WIDE), f.variable(seed)
        self.deck = StepRow(self.steps, 0).allowed.get()
        self.at, self.card = f.variable(0), f.variable(0, WIDE)  # the conflict being repaired
        # The other cards whose swap would leave this one a conflict, give them one, or end theirs.
        self.fails, self.harms, self.helps = (f.variable(0, WIDE) for _ in range(3))

    def define(self) -> None:
        f = self.f
        with f.count(self.swaps):
            self._choose_conflict()
            self._follow_card()
            with f.when(self.card == 0):
                f.give(True)
            step = StepRow(self.steps, self.at)
            there = step.scratch & ~step.cards
            is_sighting = (step.source == step.target) & (there != 0)
            with f.either(is_sighting & (draws.below(self.random, 2) == 0)) as (stand_in, swap):
                with stand_in:  # the card may be needed there, so another takes the step
                    step.cards.set(step.cards ^ (self.card | _any_of(f, there, self.random)))
                with swap:
                    self._weigh_segments()
                    self._swap(self._best_others(step))
        f.give(False)

    def _choose_conflict(self) -> None:
        f, found = self.f, self.f.variable(0)
        self.card.set(0)
        with f.count(self.count) as at:
            step = StepRow(self.steps, at)
            with f.when(wrong := step.cards & ~step.allowed):
                found.set(found + 1)
                with f.when(draws.below(self.random, found) == 0):
                    self.at.set(at)
                    self.card.set(_any_of(f, wrong, self.random))

    def _follow_card(self) -> None:
        """Work `held` out anew, and note at each step the cards that are with this one after it."""
        f, zone = self.f, self.f.variable(StepRow(self.steps, 0).source)
        _begin(f, self.steps, self.held, self.zones)
        with f.count(self.count) as at:
            step = StepRow(self.steps, at)
            step.toggle(self.held)
            zone.set((step.cards & self.card).select(step.target, zone))
            step.scratch.set(self.held[zone])

    def _weigh_segments(self) -> None:
        """All the other cards at once. Note at each step those whose segment it lies in."""
        f, conflict = self.f, StepRow(self.steps, self.at)
        for outcome in (self.fails, self.harms, self.helps):
            outcome.set(0)
        others = self.deck & ~conflict.cards
        apart = f.variable(others & ~conflict.scratch, WIDE)
        with f.count(self.count - self.at - 1) as later:
            step = StepRow(self.steps, self.at + 1 + later)
            met = step.scratch.get()
            self._weigh(step, apart.get())
            apart.set(apart & ~met)
        apart.set(others)
        with f.count(self.at.get()) as earlier:
            self._weigh(StepRow(self.steps, self.at - earlier), apart.get())
            apart.set(apart & ~StepRow(self.steps, self.at - earlier - 1).scratch)

    def _weigh(self, step: StepRow, apart: Value) -> None:
        taking, barred = apart & step.cards, ~step.allowed
        self.fails.set(self.fails | (self.card & barred).select(taking, 0))
        self.harms.set(self.harms | (self.card & step.cards).select(apart & barred, 0))
        self.helps.set(self.helps | taking & barred)
        step.scratch.set(apart)

    def _best_others(self, conflict: StepRow) -> Value:
        """Now and then things must get worse before they can get better."""
        roll = draws.below(self.random, 100)
        others = (roll < 70).select(conflict.allowed, self.deck) & ~conflict.cards
        one, both = self.fails | self.harms, self.fails & self.harms
        better = others & (~one | self.helps & ~both)
        no_worse = others & (~both | self.helps)
        worse = (roll < 5).select(others, 0)
        best: Value = better.select(better, no_worse.select(no_worse, worse))
        return best

    def _swap(self, others: Value) -> None:
        f = self.f
        with f.when(others):
            other = _any_of(f, others, self.random)
            with f.count(self.count - 1) as at:
                step, pair = StepRow(self.steps, at + 1), self.card | other
                takes_one = (step.cards & pair != 0) & (step.scratch & other != 0)
                step.cards.set(step.cards ^ takes_one.select(pair, 0))
