"""The inputs of one decision, as a list of rows of weights, each with an amount."""

from collections.abc import Hashable
from math import prod
from typing import NamedTuple

from ..native.code import Function
from ..native.frame import Frame
from ..native.values import REAL, Memory, Operand, Value

_CAPACITY = 4_096  # the moves that come after so many inputs are not told apart
# The amount of an input that most games have no use for. It learns slowly, and so adds less noise.
FAINT = 0.3

Index = tuple[Operand, int]  # a number, and how many it can be; any other counts as the last


class Block(NamedTuple):
    """The rows of one kind of input, with one for each value of its indices."""

    rows: range
    shape: tuple[int, ...]


class Listing(NamedTuple):
    """The position's inputs end at `ends[0]`, and those of move i at `ends[i + 1]`."""

    rows: Memory
    amounts: Memory
    ends: Memory

    @classmethod
    def local(cls, f: Function, frame: Frame) -> "Listing":
        rows, amounts = f.array(_CAPACITY + 1), f.array(_CAPACITY + 1, REAL)
        return cls(rows, amounts, f.array(frame.most_moves + 1))


class Inputs:
    """Writes a listing. Each name gets a block of rows when it is first used."""

    def __init__(self, f: Function, listing: Listing, first_row: int) -> None:
        self.f, self._listing = f, listing
        self.rows = first_row  # how many there are so far
        self.blocks: dict[Hashable, Block] = {}
        self.length = f.variable(0)

    def add(
        self, name: Hashable, *indices: Index, amount: Operand = 1.0, when: Value | None = None
    ) -> None:
        if name not in self.blocks:
            shape = tuple(size for _, size in indices)
            self.blocks[name] = Block(range(self.rows, self.rows + prod(shape)), shape)
            self.rows += prod(shape)
        row = self.f.constant(0)
        for number, size in indices:
            whole = self.f.constant(0) + number
            row = row * size + whole.within(size).select(whole, size - 1)
        at = self.length.get()
        self._listing.rows[at] = row + self.blocks[name].rows.start
        self._listing.amounts[at] = amount
        room = at < _CAPACITY
        self.length.set(at + (room if when is None else room & (when != 0)))

    def number(self, name: Hashable, value: Value, *indices: Index) -> None:
        """As an amount, to add up with others, and by its size, for what is special to that."""
        self.add((name, "amount"), *indices, amount=clipped(value) * 0.25, when=value)
        self.add((name, "size"), *indices, size_of(value))


def clipped(value: Value) -> Value:
    """So that no amount drowns the others."""
    small: Value = (value > 16).select(16, (value < -16).select(-16, value))
    return small


def size_of(value: Value) -> tuple[Value, int]:
    """Each of 0 to 15 by itself, then steps of a quarter of an octave, then any below 0."""
    octave = sum((value >= 2**power for power in range(5, 10)), value & 0)
    return (value < 16).select(value, 12 + 4 * octave + (value >> octave + 2)), 41
