"""Where the words that `recall.py` keeps lie in a state."""

from ..machine import rng
from ..machine.instructions import NONE
from ..machine.program import Program
from ..machine.sight import can_see
from . import censor
from .code import Function
from .values import Kind, Memory, Operand, Value, Variable

# The latest moves of a hand, and the top cards of a pile, are stacked in one word, each plus one.
MOVE_BITS = 32
CARD_BITS = 8


class Pages:
    """The seat that acts in an open block, the shared page, and then each seat's sealed page.

    A page has each zone's audience and the cards that all know it to lack, the picks of a move that
    is begun, the trick's first card and each hand's card in it, and then rows. A row is one seat's:
    the cards known in each zone, the moves heard of each hand, and each pile's top. The shared page
    has a row for each seat. A sealed page has one, then counts and values.
    """

    def __init__(self, program: Program, sets: Kind, start: int, values: range) -> None:
        self.program, self.sets = program, sets
        self.values = values  # where the true ones lie
        self.opens = any(note.kind == "open" for note in program.notes)
        self.seals = any(decision.sealed for decision in program.decisions)
        self.piles = [at for at, zone in enumerate(program.zones) if zone.ordered]
        self.audiences = [censor.audience(program, zone) for zone in program.zones]
        zones, players = len(program.zones), program.layout.players
        self.set_words = sets.width // 64
        self.actor, self.shared = start, start + 1
        self.lacks = zones * self.opens
        tricks = (at for at, zone in enumerate(program.zones) if zone.role == "trick")
        self.trick = next(tricks)  # the zone
        self.picked = self.lacks + zones * self.set_words
        self.opener = self.picked + self.set_words
        self.first_row = self.opener + 1 + program.layout.hands
        self.heard = zones * self.set_words
        self.tops = self.heard + program.layout.hands
        self.row_words = self.tops + len(self.piles)
        self.counts = self.first_row + self.row_words
        self.first_sealed = self.shared + self.first_row + players * self.row_words
        self._sealed_words = self.counts + zones + len(values)
        self.end = self.first_sealed + players * self._sealed_words * self.seals

    def sealed(self, seat: Operand) -> Operand:
        start: Operand = self.first_sealed + seat * self._sealed_words
        return start

    def at_deal(self) -> list[int]:
        """The shared page as a deal begins."""
        program, words = self.program, [0] * (self.first_sealed - self.shared)
        words[: self.lacks] = self.audiences[: self.lacks]
        deck = (1 << len(program.layout.cards)) - 1
        for seat in range(program.layout.players):
            if can_see(program.zones[program.stock], seat):
                at = self.first_row + seat * self.row_words + program.stock * self.set_words
                words[at : at + self.set_words] = [deck & rng.MASK, deck >> 64][: self.set_words]
        return words


class Page:
    def __init__(self, f: Function, pages: Pages, words: Memory) -> None:
        self._f, self._pages = f, pages
        self.words = self.audiences = words
        self.lacks = words.at(pages.lacks).of(pages.sets)

    @property
    def picked(self) -> Variable:
        return self.words.at(self._pages.picked).of(self._pages.sets).slot(0)

    @property
    def trick(self) -> Memory:
        """Its first card and then each hand's, each plus one. They are stale while it is empty."""
        return self.words.at(self._pages.opener)

    @property
    def counts(self) -> Memory:
        return self.words.at(self._pages.counts)

    @property
    def values(self) -> Memory:
        return self.counts.at(len(self._pages.program.zones))

    def audience(self, zone: Operand) -> Value:
        """Where no zone is ever laid open, audiences are constants."""
        return (self.audiences if self._pages.opens else self._f.table(self._pages.audiences))[zone]

    def row(self, row: Operand) -> Memory:
        return self.words.at(self._pages.first_row + row * self._pages.row_words)

    def known(self, row: Operand) -> Memory:
        return self.row(row).of(self._pages.sets)

    def heard(self, row: Operand) -> Memory:
        return self.row(row).at(self._pages.heard)

    def is_pile(self, zone: Operand) -> Value:
        is_pile: Value = self._pile(zone) != NONE
        return is_pile

    def top(self, row: Operand, zone: Operand) -> Variable:
        return self.row(row).slot(self._pages.tops + self._pile(zone))

    def _pile(self, zone: Operand) -> Value:
        piles, zones = self._pages.piles, range(len(self._pages.program.zones))
        return self._f.table([piles.index(at) if at in piles else NONE for at in zones])[zone]
