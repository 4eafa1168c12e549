"""Adam in native code, with the steps smoothed along each count.

Samples are dear, and a hand with five trumps teaches much about one with six. So along every index
of a block that has five values or more, the gradient is blurred before Adam's step, and the step
after it. That is Adam on other parameters, each of which raises a bump of neighbouring rows, while
play still adds just one row for each input.
"""

import math
from enum import IntEnum
from functools import cache

import numpy as np

from ..native.code import Function, Module, Routine
from ..native.values import POINTER, REAL, WORD, Memory
from ..native.vectors import Matrix, Vector
from .listing import Block
from .weights import Weights, aligned

_LEAST_SMOOTHED = 5
_SPILL = 0.6  # the part of a row's change that its neighbours share
_MOST_AXES = 4
_MOMENTUM, _MEMORY = 0.9, 0.99
_TINY = 1e-12  # it also keeps the moments from fading into denormals, which are slow


class _Entry(IntEnum):
    """The words that describe a block. Each axis has its size and its stride in rows."""

    FIRST = 0
    ROWS = 1
    AXES = 2
    SIZES = 3
    STRIDES = SIZES + _MOST_AXES
    END = STRIDES + _MOST_AXES


class Optimiser:
    def __init__(self, weights: Weights, blocks: list[Block]) -> None:
        questions, rows, _ = weights.shape
        self.weights = weights
        self.gradient, self._mean, self._square = (aligned(weights * 0) for _ in range(3))
        self.touched = np.zeros(questions * rows, np.int64)  # by row
        entries = [_entry(rows * at, block) for at in range(questions) for block in blocks]
        self._entries = np.array(entries, np.int64)

    def step(self, rate: float) -> int:
        """Move the blocks that the gradient touches, and clear it. Gives the rows moved."""
        entries = self._entries[np.add.reduceat(self.touched, self._entries[:, _Entry.FIRST]) > 0]
        self.touched[:] = 0
        memory = entries, self.weights, self.gradient, self._mean, self._square
        _routine().call(*(each.ctypes.data for each in memory), len(entries), rate)
        return int(entries[:, _Entry.ROWS].sum())


def _entry(offset: int, block: Block) -> list[int]:
    axes = [at for at, size in enumerate(block.shape) if size >= _LEAST_SMOOTHED][-_MOST_AXES:]
    unused = [0] * (_MOST_AXES - len(axes))
    sizes, strides = (
        [block.shape[at] for at in axes],
        [math.prod(block.shape[at + 1 :]) for at in axes],
    )
    return [
        offset + block.rows.start,
        len(block.rows),
        len(axes),
        *sizes,
        *unused,
        *strides,
        *unused,
    ]


@cache
def _routine() -> Routine:
    module = Module()
    blur = _define_blur(module)
    f = module.function("step", POINTER, POINTER, POINTER, POINTER, POINTER, WORD, REAL)
    entries, *tables, count, rate = f.arguments
    weights, gradient, means, squares = map(Matrix, tables)
    tiny = Vector.filled(f.builder, _TINY)
    with f.count(count) as number:
        entry = entries.at(number * _Entry.END)
        f.call(blur, entry, tables[1])
        with f.count(entry[_Entry.ROWS]) as at:
            row = entry[_Entry.FIRST] + at
            slope = gradient[row] + tiny
            means[row] = mean = means[row] * _MOMENTUM + slope * (1 - _MOMENTUM)
            squares[row] = square = squares[row] * _MEMORY + slope * slope * (1 - _MEMORY)
            gradient[row] = mean / (square.root() + tiny * 1e4)
        f.call(blur, entry, tables[1])
        with f.count(entry[_Entry.ROWS]) as at:
            row = entry[_Entry.FIRST] + at
            weights[row] += gradient[row] * rate
            gradient[row] = Vector(f.builder)
    f.give()
    return module.compile()["step"]


def _define_blur(module: Module) -> Function:
    """`blur(entry, table)`: each row spills into the next along an axis, and then back."""
    f = module.function("blur", POINTER, POINTER)
    entry: Memory = f.arguments[0]
    rows, count = Matrix(f.arguments[1]).at(entry[_Entry.FIRST]), entry[_Entry.ROWS]
    keeping_size = (1 - _SPILL**2) ** 1.5 / (1 + _SPILL**2) ** 0.5
    with f.count(entry[_Entry.AXES]) as axis:
        stride = entry[_Entry.STRIDES + axis]
        span = stride * entry[_Entry.SIZES + axis]
        with f.count(count.quotient(span)) as line:
            first, last = line * span, line * span + span - 1
            with f.count(span - stride) as at:
                rows[first + at + stride] += rows[first + at] * _SPILL
            with f.count(span - stride) as at:
                rows[last - at - stride] += rows[last - at] * _SPILL
        with f.count(count) as at:
            rows[at] *= keeping_size
    f.give()
    return f
