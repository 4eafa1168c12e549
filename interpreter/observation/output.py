"""Write the numbers of a vector, several at a time and without branches."""

from llvmlite import ir

from ..native.code import Function
from ..native.values import FLAG, HALF, SHORT, SINGLE, WORD, Memory, Operand, Value, convert

_SINGLE_BYTES = 4
_LANES = 8
_PER_CACHE_LINE = 16


class Output:
    """An array of single-precision reals, of which another of the same size may follow.

    Many vectors do not fit in the cache, and the processor waits if it is asked for more than a few
    lines at once. So each run that is written here fetches just the same run of the next vector.
    """

    def __init__(self, f: Function, memory: Memory, size: int) -> None:
        self._f, self._builder, self._memory, self._size = f, f.builder, memory.of(SINGLE), size

    def __setitem__(self, at: Operand, number: Operand) -> None:
        self._store(at, self._single(number))

    def add_one(self, at: Operand) -> None:
        before = self._builder.load(self._memory.at(at).pointer, typ=SINGLE, align=_SINGLE_BYTES)
        self._store(at, self._builder.fadd(before, SINGLE(1)))

    def clear(self, start: Operand, size: int) -> None:
        self._fetch_next(start, size)
        self._f.clear(self._memory.at(start), _SINGLE_BYTES * size)

    def spread(self, start: Operand, members: Value, size: int) -> None:
        """1 for each member of a set, and 0 for the rest."""
        builder, lanes = self._builder, min(_LANES, size)
        self._fetch_next(start, size)
        for at in (*range(0, size - lanes, lanes), size - lanes):
            bits = builder.trunc((members >> at).raw, ir.IntType(lanes))
            flags = builder.bitcast(bits, ir.VectorType(FLAG, lanes))
            self._store(start + at, builder.uitofp(flags, ir.VectorType(SINGLE, lanes)))

    def fill(self, start: int, shorts: Memory, size: int, divisor: Value | None = None) -> None:
        """From so many short numbers."""
        builder, (lines, rest) = self._builder, divmod(size, _PER_CACHE_LINE)

        def fill_lanes(at: Operand, lanes: int) -> None:
            kind = ir.VectorType(SINGLE, lanes)
            raw = builder.load(shorts.at(at).pointer, typ=ir.VectorType(SHORT, lanes), align=2)
            reals = builder.uitofp(raw, kind)
            if divisor is not None:
                one = builder.insert_element(kind(None), self._single(divisor), HALF(0))
                firsts = ir.VectorType(HALF, lanes)([0] * lanes)
                reals = builder.fdiv(reals, builder.shuffle_vector(one, one, firsts))
            self._store(start + at, reals)

        def fill_line(at: Operand, size: int) -> None:
            self._fetch_next(start + at, size)
            for first in range(0, size, _LANES):
                fill_lanes(at + first, min(_LANES, size - first))

        with self._f.count(lines) as line:
            fill_line(line * _PER_CACHE_LINE, _PER_CACHE_LINE)
        fill_line(lines * _PER_CACHE_LINE, rest)

    def _fetch_next(self, start: Operand, size: int) -> None:
        address = self._memory.at(start).address + _SINGLE_BYTES * self._size
        self._f.prefetch(address, _SINGLE_BYTES * size)

    def _store(self, at: Operand, reals: ir.Value) -> None:
        self._builder.store(reals, self._memory.at(at).pointer, align=_SINGLE_BYTES)

    def _single(self, number: Operand) -> ir.Value:
        return self._builder.sitofp(convert(self._builder, number, WORD), SINGLE)
