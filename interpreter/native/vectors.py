"""Vectors of single-precision reals in IR.

Every operation is one that IEEE 754 defines exactly, in a fixed order, so all processors agree
to the last bit, however wide their registers are.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from .code import Function
from .values import HALF, REAL, SINGLE, Memory, Operand, Value, convert

WIDTH = 64
_VECTOR = ir.VectorType(SINGLE, WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_ALIGNMENT = 4


class Vector:
    def __init__(self, builder: Any, raw: Any = _ZEROS) -> None:
        self.builder, self.raw = builder, raw

    @classmethod
    def filled(cls, builder: Any, number: Operand) -> Vector:
        single = builder.fptrunc(convert(builder, number, REAL), SINGLE)
        first = builder.insert_element(_ZEROS, single, HALF(0))
        return cls(builder, _lanes(builder, first, [0] * WIDTH))

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.builder, self.builder.fadd(self.raw, other.raw))

    def __mul__(self, other: Vector | Operand) -> Vector:
        factors = other if isinstance(other, Vector) else Vector.filled(self.builder, other)
        return Vector(self.builder, self.builder.fmul(self.raw, factors.raw))

    def __truediv__(self, other: Vector) -> Vector:
        return Vector(self.builder, self.builder.fdiv(self.raw, other.raw))

    def root(self) -> Vector:
        shape = ir.FunctionType(_VECTOR, [_VECTOR])
        sqrt = self.builder.module.declare_intrinsic(f"llvm.sqrt.v{WIDTH}f32", fnty=shape)
        return Vector(self.builder, self.builder.call(sqrt, [self.raw]))

    def where_positive(self, test: Vector) -> Vector:
        """Its lanes where those of `test` are above 0, and 0 in the others."""
        positive = self.builder.fcmp_ordered(">", test.raw, _ZEROS)
        return Vector(self.builder, self.builder.select(positive, self.raw, _ZEROS))

    def rectified(self) -> Vector:
        return self.where_positive(self)

    def sum(self) -> Value:
        builder, raw, width = self.builder, self.raw, WIDTH
        while width := width // 2:
            halves = (_lanes(builder, raw, range(first, first + width)) for first in (0, width))
            raw = builder.fadd(*halves)
        return Value(builder, builder.fpext(builder.extract_element(raw, HALF(0)), REAL))


def _lanes(builder: Any, raw: Any, lanes: Sequence[int]) -> Any:
    mask = ir.Constant(ir.VectorType(HALF, len(lanes)), list(lanes))
    return builder.shuffle_vector(raw, raw, mask)


class Matrix:
    """Rows of `WIDTH` singles, with no check on their number."""

    def __init__(self, memory: Memory) -> None:
        self._builder, self._rows = memory.builder, memory.of(_VECTOR)

    @classmethod
    def local(cls, f: Function, rows: int = 1) -> Matrix:
        """On the stack, and not cleared."""
        return cls(f.array(rows, _VECTOR))

    def at(self, row: Operand) -> Matrix:
        return Matrix(self._rows.at(row))

    def __getitem__(self, row: Operand) -> Vector:
        pointer = self._rows.at(row).pointer
        return Vector(self._builder, self._builder.load(pointer, typ=_VECTOR, align=_ALIGNMENT))

    def __setitem__(self, row: Operand, vector: Vector) -> None:
        self._builder.store(vector.raw, self._rows.at(row).pointer, align=_ALIGNMENT)

    def lane(self, at: Operand) -> Value:
        """One single of the first row, as a real."""
        pointer = self._rows.of(SINGLE).at(at).pointer
        single = self._builder.load(pointer, typ=SINGLE, align=_ALIGNMENT)
        return Value(self._builder, self._builder.fpext(single, REAL))

    def set_lane(self, at: Operand, value: Value) -> None:
        single = self._builder.fptrunc(value.raw, SINGLE)
        self._builder.store(single, self._rows.of(SINGLE).at(at).pointer, align=_ALIGNMENT)
