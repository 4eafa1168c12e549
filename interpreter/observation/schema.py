"""Where an observed game keeps what: its state, its log's bookkeeping, and a narrator a viewer."""

from array import array
from enum import IntEnum

from ..machine.instructions import NONE
from ..native import censor
from ..native.code import Function
from ..native.frame import Frame, signed
from ..native.values import SHORT, Memory, Operand
from .layout import vector_layout
from .meanings import Meanings


class LogField(IntEnum):
    """The words after the state."""

    ADDRESS = 0
    CAPACITY = 1
    LENGTH = 2  # counts on past the capacity
    PICKS = 3  # a set: the cards so far of a move of several


class Fact(IntEnum):
    """The first words of a narrator."""

    ACTOR = 0  # inside a `together` block: whose turn it is
    DEALER = 1
    PHASE = 2
    DEAL = 3
    CHOICES = 4  # told in this deal
    CHOSE = 5  # the header of a choice that may yet merge with what follows, or 0
    MOVE = 6  # the move of that choice, as heard
    LAID = 7  # the header of the last cards to move with a move of several, or 0
    HAS_PICKS = 8
    ROUTES = 9  # how many are pending
    TRICK_IS_OPEN = 10
    TRICK_IS_NOTED = 11
    COLLECTING = 12
    READ = 13  # how many entries of the log it has taken in
    BLOCK = 14  # the entry at which the last block began


class Schema:
    """All offsets of a narrator count from its own start.

    Many games at once do not fit in the cache, so what every observation reads comes first and is
    kept small. The words after those need no first value.
    """

    def __init__(self, frame: Frame, viewers: int) -> None:
        program, layout = frame.program, frame.program.layout
        self.frame, self.program, self.viewers = frame, program, viewers
        self.vector, self.meanings = vector_layout(program), Meanings(program)
        self.seals = any(note.kind == "seal" for note in program.notes)
        self.opens = any(note.kind == "open" for note in program.notes)
        self.audiences = [censor.audience(program, zone) for zone in program.zones]
        self.set_words = sets = 1 + frame.wide
        self.entry_size = 1 + sets  # of the log
        self.played = frame.words + LogField.PICKS + sets  # the words that a move changes
        zones, moves = len(program.zones), len(program.moves)
        self.most_routes = 2 * zones
        self._end = len(Fact)
        self.picks, self.laid, self.placed = (self._take(sets) for _ in range(3))
        self.plays = self._take(layout.hands * sets)
        self.zone_audiences, self.counts = self._take(zones * self.opens), self._take_shorts(zones)
        self.cards, self.values = self._take(zones * sets), self._take(len(program.values) * sets)
        self.table = range(self.zone_audiences, self._end)
        self.made, self.last = self._take_shorts(layout.hands * moves), self._take_shorts(moves)
        self.tallies = range(self.made, self._end)
        self.always_read = self._end
        self.places = self._take_shorts(len(layout.cards))
        self.routes = self._take(self.most_routes)
        self.routed = self._take(self.most_routes * sets)
        self.before_block = self._take(len(self.table) * self.seals)
        self.narrator_size = self._end
        self.size = self.played + viewers * self.narrator_size

    def _take(self, words: int) -> int:
        self._end += words
        return self._end - words

    def _take_shorts(self, shorts: int) -> int:
        return self._take(-(-shorts // 4))

    def blank(self, seed: int) -> "array[int]":
        """A game about to start."""
        narrator = array("q", [0]) * self.narrator_size
        narrator[Fact.ACTOR] = narrator[Fact.PHASE] = NONE
        for at, holder in enumerate(self.program.values):
            for word in range(self.set_words):
                narrator[self.values + at * self.set_words + word] = signed(
                    holder.initial >> 64 * word
                )
        bookkeeping = array("q", [0]) * (self.played - self.frame.words)
        return self.frame.blank(seed) + bookkeeping + narrator * self.viewers

    def narrator(self, game: Memory, viewer: Operand) -> Memory:
        return game.at(self.played + viewer * self.narrator_size)


class Narrated:
    """The words of one narrator. Sets of cards name first copies."""

    def __init__(self, f: Function, schema: Schema, facts: Memory) -> None:
        def sets(start: int) -> Memory:
            return facts.at(start).of(schema.frame.sets)

        self.picks, self.laid = sets(schema.picks).slot(0), sets(schema.laid).slot(0)
        self.plays = sets(schema.plays)  # by hand: to this trick
        self.audiences = (
            facts.at(schema.zone_audiences) if schema.opens else f.table(schema.audiences)
        )
        self.counts = facts.at(schema.counts).of(SHORT)
        self.cards, self.values = sets(schema.cards), sets(schema.values)
        self.made = facts.at(schema.made).of(SHORT)  # how often, by the hand's row and the move
        self.last = facts.at(schema.last).of(SHORT)  # by move: the number of its last choice
        # The faces last seen going to a zone that is hidden, and for each of them that zone.
        self.placed, self.places = sets(schema.placed).slot(0), facts.at(schema.places).of(SHORT)
        self.routes, self.routed = facts.at(schema.routes), sets(schema.routed)
