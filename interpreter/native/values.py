"""Values of LLVM IR that take Python's operators. Each use emits an instruction."""

from __future__ import annotations

from typing import Any, TypeAlias

from llvmlite import ir

Kind: TypeAlias = Any  # an llvmlite type
FLAG: Kind = ir.IntType(1)
BYTE: Kind = ir.IntType(8)
SHORT: Kind = ir.IntType(16)
HALF: Kind = ir.IntType(32)
WORD: Kind = ir.IntType(64)
WIDE: Kind = ir.IntType(128)
SINGLE: Kind = ir.FloatType()
REAL: Kind = ir.DoubleType()
POINTER: Kind = ir.PointerType()  # as a parameter, it arrives as a Memory of words

Operand: TypeAlias = "Value | int | float"
_WORD_BYTES = 8


def convert(builder: Any, operand: Operand, kind: Kind) -> Any:
    """The operand as IR of a kind. Numbers keep their sign, and a flag is 0 or 1."""
    if not isinstance(operand, Value):
        return kind(float(operand) if kind is REAL else int(operand))
    raw, had = operand.raw, operand.kind
    if had is kind:
        return raw
    if kind is FLAG:
        return builder.icmp_signed("!=", raw, had(0))
    if kind is REAL:
        return (builder.uitofp if had is FLAG else builder.sitofp)(raw, kind)
    if had is REAL:
        return builder.fptosi(raw, kind)
    if had.width > kind.width:
        return builder.trunc(raw, kind)
    return (builder.zext if had is FLAG else builder.sext)(raw, kind)


def common_kind(*operands: Operand) -> Kind:
    kinds = [each.kind for each in operands if isinstance(each, Value)]
    if any(kind is REAL for kind in kinds) or any(isinstance(each, float) for each in operands):
        return REAL
    if any(kind is WIDE for kind in kinds):
        return WIDE
    return FLAG if len(kinds) == len(operands) and all(kind is FLAG for kind in kinds) else WORD


def _arithmetic(whole: str, real: str = "", *, reflected: bool = False) -> Any:
    def method(self: Value, other: Operand) -> Value:
        kind = common_kind(self, other)
        if kind is FLAG and real:
            kind = WORD
        operands = [convert(self.builder, each, kind) for each in (self, other)]
        emit = getattr(self.builder, real if kind is REAL else whole)
        return Value(self.builder, emit(*(reversed(operands) if reflected else operands)))

    return method


def _comparison(sign: str) -> Any:
    def method(self: Value, other: Operand) -> Value:
        kind = common_kind(self, other, 0)
        emit = self.builder.fcmp_ordered if kind is REAL else self.builder.icmp_signed
        operands = [convert(self.builder, each, kind) for each in (self, other)]
        return Value(self.builder, emit(sign, *operands))

    return method


class Value:
    """Whole numbers wrap, compare as signed, and shift right as unsigned. `/` gives a real."""

    def __init__(self, builder: Any, raw: Any) -> None:
        self.builder = builder
        self.kind: Kind = raw.type
        self._raw = raw

    @property
    def raw(self) -> Any:
        return self._raw

    __add__ = __radd__ = _arithmetic("add", "fadd")
    __mul__ = __rmul__ = _arithmetic("mul", "fmul")
    __sub__, __rsub__ = _arithmetic("sub", "fsub"), _arithmetic("sub", "fsub", reflected=True)
    __and__ = __rand__ = _arithmetic("and_")
    __or__ = __ror__ = _arithmetic("or_")
    __xor__ = __rxor__ = _arithmetic("xor")
    __lshift__, __rlshift__ = _arithmetic("shl"), _arithmetic("shl", reflected=True)
    __rshift__ = _arithmetic("lshr")
    __eq__, __ne__ = _comparison("=="), _comparison("!=")
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    quotient = _arithmetic("sdiv", "fdiv")  # rounds towards zero, as does `remainder`
    remainder = _arithmetic("srem")

    def __truediv__(self, other: Operand) -> Value:
        result: Value = self.to(REAL).quotient(other)
        return result

    def __invert__(self) -> Value:
        return Value(self.builder, self.builder.not_(self.raw))

    def __bool__(self) -> bool:
        raise TypeError("This is known only when the code runs: use `when` or `select`.")

    def to(self, kind: Kind) -> Value:
        return Value(self.builder, convert(self.builder, self, kind))

    def within(self, size: Operand) -> Value:
        """Whether 0 <= self < size."""
        limit = convert(self.builder, size, self.kind)
        return Value(self.builder, self.builder.icmp_unsigned("<", self.raw, limit))

    def select(self, yes: Operand, no: Operand) -> Value:
        """`yes if self else no`, without a branch."""
        kind = common_kind(yes, no)
        operands = [convert(self.builder, each, kind) for each in (yes, no)]
        return Value(self.builder, self.builder.select(self.to(FLAG).raw, *operands))

    def count(self) -> Value:
        """The number of bits that are set."""
        return Value(self.builder, self.builder.ctpop(self.raw)).to(WORD)

    def lowest(self) -> Value:
        """The place of the lowest bit that is set, or the width if none is."""
        return Value(self.builder, self.builder.cttz(self.raw, FLAG(0))).to(WORD)


class Variable(Value):
    """A place that is read anew at each use."""

    def __init__(self, builder: Any, pointer: Any, kind: Kind) -> None:
        self.builder = builder
        self.kind = kind
        self._pointer = pointer
        self._alignment = kind.width // 8 if kind in (BYTE, SHORT, HALF) else _WORD_BYTES

    @property
    def raw(self) -> Any:
        return self.builder.load(self._pointer, typ=self.kind, align=self._alignment)

    def get(self) -> Value:
        """What it holds now, whatever is put there later."""
        return Value(self.builder, self.raw)

    def set(self, value: Operand) -> None:
        raw = convert(self.builder, value, self.kind)
        self.builder.store(raw, self._pointer, align=self._alignment)


class Memory:
    """An array, with no check on its bounds."""

    def __init__(self, builder: Any, pointer: Any, kind: Kind = WORD) -> None:
        self.builder = builder
        self.pointer = pointer
        self.kind = kind

    def at(self, index: Operand) -> Memory:
        """The same array from that element on."""
        offset = convert(self.builder, index, WORD)
        pointer = self.builder.gep(self.pointer, [offset], inbounds=True, source_etype=self.kind)
        pointer.type = POINTER  # llvmlite would keep the type of an alloca or a global
        return Memory(self.builder, pointer, self.kind)

    def of(self, kind: Kind) -> Memory:
        """The same bytes as elements of another kind."""
        return Memory(self.builder, self.pointer, kind)

    def slot(self, index: Operand) -> Variable:
        return Variable(self.builder, self.at(index).pointer, self.kind)

    def shared(self, index: Operand) -> Value:
        """An element that another thread may change at any time."""
        pointer = self.at(index).pointer
        raw = self.builder.load_atomic(pointer, "monotonic", _WORD_BYTES, typ=self.kind)
        return Value(self.builder, raw)

    @property
    def address(self) -> Value:
        return Value(self.builder, self.builder.ptrtoint(self.pointer, WORD))

    def __getitem__(self, index: Operand) -> Value:
        return self.slot(index).get()

    def __setitem__(self, index: Operand, value: Operand) -> None:
        self.slot(index).set(value)
