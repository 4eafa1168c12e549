"""Write functions in LLVM IR with Python's `with`, and compile them."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from llvmlite import ir

from . import host
from .values import (
    BYTE,
    FLAG,
    HALF,
    POINTER,
    REAL,
    WORD,
    Kind,
    Memory,
    Operand,
    Value,
    Variable,
    convert,
)

Block: TypeAlias = Any
_RARELY = [1, 2000]
_CACHE_LINE = 64  # bytes
_MOST_PREFETCHED = 4096  # bytes; the processor finds a longer run by itself
_ANY_BUFFER = ctypes.c_char * 0

# llvmlite fills its table of escapes at first use, and another thread could find it half full.
ir.MetaDataString(ir.Module(), "a").get_reference()


def address_of(buffer: Any) -> int:
    """Of a writable, contiguous array. This takes a third of the time of numpy's `ctypes.data`."""
    return ctypes.addressof(_ANY_BUFFER.from_buffer(buffer))


@dataclass(frozen=True)
class Routine:
    """A compiled function. Python calls it with numbers and addresses."""

    call: Callable[..., int]  # lets other threads run meanwhile
    brief_call: Callable[..., int]  # does not, which saves time
    address: int  # for `Function.call_at`
    engine: object  # owns the machine code


class Module:
    def __init__(self) -> None:
        self.raw = ir.Module()
        self.tables: dict[tuple[Kind, tuple[int, ...]], Any] = {}
        self.functions: dict[str, Function] = {}

    def function(self, name: str, *parameters: Kind) -> Function:
        """A function that returns a word. What it reaches by one POINTER it must by no other."""
        self.functions[name] = Function(self, name, parameters)
        return self.functions[name]

    def compile(self, *, optimised: bool = True) -> dict[str, Routine]:
        """Every function, by name."""
        engine = host.compiled(str(self.raw), optimised=optimised)
        routines = {}
        for function in self.functions.values():
            address = engine.get_function_address(function.raw.name)
            kinds = [
                ctypes.c_double if kind is REAL else ctypes.c_void_p for kind in function.parameters
            ]
            call, brief_call = (
                prototype(ctypes.c_int64, *kinds)(address)
                for prototype in (ctypes.CFUNCTYPE, ctypes.PYFUNCTYPE)
            )
            routines[function.raw.name] = Routine(call, brief_call, address, engine)
        return routines


@dataclass(frozen=True)
class Loop:
    function: Function
    start: Block
    end: Block

    def leave_if(self, test: Value) -> None:
        self.function.jump_if(test, self.end)


class Function:
    """Instructions go where the writing has got to. Every path must end in `give`."""

    def __init__(self, module: Module, name: str, parameters: tuple[Kind, ...]) -> None:
        self.module = module
        self.parameters = parameters
        self.raw = ir.Function(module.raw, ir.FunctionType(WORD, parameters), name)
        self.raw.attributes.add("nounwind")
        self._entry = ir.IRBuilder(self.block())
        self.builder = ir.IRBuilder(self.block())
        self._entry.position_before(self._entry.branch(self.builder.block))
        self.arguments: list[Any] = []  # a Memory for each POINTER, and a Value for the rest
        for argument in self.raw.args:
            if argument.type is POINTER:
                argument.add_attribute("noalias")
            wrapper = Memory if argument.type is POINTER else Value
            self.arguments.append(wrapper(self.builder, argument))

    def constant(self, value: float, kind: Kind = WORD) -> Value:
        return Value(self.builder, convert(self.builder, value, kind))

    def variable(self, initial: Operand | None = None, kind: Kind = WORD) -> Variable:
        variable = Variable(self.builder, self._entry.alloca(kind), kind)
        if initial is not None:
            variable.set(initial)
        return variable

    def array(self, size: int, kind: Kind = WORD) -> Memory:
        """On the stack, and not cleared."""
        return Memory(self.builder, self._entry.alloca(ir.ArrayType(kind, size)), kind)

    def table(self, entries: Sequence[int], kind: Kind = WORD) -> Memory:
        """An array of constants."""
        tables, key = self.module.tables, (kind, tuple(entries))
        if key not in tables:
            shape = ir.ArrayType(kind, len(entries))
            table = ir.GlobalVariable(self.module.raw, shape, f"table{len(tables)}")
            table.initializer = shape([+each for each in entries])  # a bool must be a number
            table.global_constant = True
            table.linkage = "private"
            tables[key] = table
        return Memory(self.builder, tables[key], kind)

    def memory(self, address: Value, kind: Kind = WORD) -> Memory:
        return Memory(self.builder, self.builder.inttoptr(address.raw, POINTER), kind)

    def copy(self, target: Memory, source: Memory, words: int) -> None:
        shape = ir.FunctionType(ir.VoidType(), [POINTER, POINTER, WORD, FLAG])
        memcpy = self.module.raw.declare_intrinsic("llvm.memcpy.p0.p0.i64", fnty=shape)
        pointers = target.at(0).pointer, source.at(0).pointer
        self.builder.call(memcpy, [*pointers, WORD(8 * words), FLAG(0)])

    def clear(self, target: Memory, size: int) -> None:
        """Set so many bytes to zero."""
        shape = ir.FunctionType(ir.VoidType(), [POINTER, BYTE, WORD, FLAG])
        memset = self.module.raw.declare_intrinsic("llvm.memset.p0.i64", fnty=shape)
        self.builder.call(memset, [target.at(0).pointer, BYTE(0), WORD(size), FLAG(0)])

    def prefetch(self, address: Value, size: int) -> None:
        """Begin to bring so many bytes into the cache. They need not exist."""
        shape = ir.FunctionType(ir.VoidType(), [POINTER, HALF, HALF, HALF])
        fetch = self.module.raw.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        for offset in range(0, min(size, _MOST_PREFETCHED), _CACHE_LINE):
            pointer = self.memory(address + offset).pointer
            self.builder.call(fetch, [pointer, HALF(0), HALF(2), HALF(1)])  # data, to level 2

    def intrinsic(self, name: str, *operands: Value) -> Value:
        """One whose operands and result are of one kind, such as `llvm.sqrt.f64`."""
        shape = ir.FunctionType(operands[0].kind, [each.kind for each in operands])
        function = self.module.raw.declare_intrinsic(name, fnty=shape)
        return Value(self.builder, self.builder.call(function, [each.raw for each in operands]))

    def call(self, callee: Function, *arguments: Operand | Memory) -> Value:
        return self._call(callee.raw, callee.parameters, arguments)

    def call_at(self, address: Value, *arguments: Operand | Memory) -> Value:
        """Call a routine of another module, whose parameters are pointers and words."""
        kinds = [POINTER if isinstance(each, Memory) else WORD for each in arguments]
        callee = self.builder.inttoptr(address.raw, ir.FunctionType(WORD, kinds).as_pointer())
        return self._call(callee, kinds, arguments)

    def _call(
        self, callee: Any, kinds: Sequence[Kind], arguments: Sequence[Operand | Memory]
    ) -> Value:
        raws = [
            each.at(0).pointer if isinstance(each, Memory) else convert(self.builder, each, kind)
            for each, kind in zip(arguments, kinds, strict=True)
        ]
        return Value(self.builder, self.builder.call(callee, raws))

    def give(self, result: Operand = 0) -> None:
        self.builder.ret(convert(self.builder, result, WORD))

    def block(self) -> Block:
        return self.raw.append_basic_block()

    def enter(self, block: Block) -> None:
        """Go on writing in that block. The present one runs into it, unless it has ended."""
        if not self.builder.block.is_terminated:
            self.jump(block)
        self.builder.position_at_end(block)

    def jump(self, block: Block) -> None:
        self.builder.branch(block)

    def jump_if(self, test: Value, block: Block, *, rarely: bool = False) -> None:
        onward = self.block()
        branch = self.builder.cbranch(test.to(FLAG).raw, block, onward)
        if rarely:
            branch.set_weights(_RARELY)
        self.builder.position_at_end(onward)

    def switch(self, value: Value, cases: dict[int, Block], otherwise: Block) -> None:
        switch = self.builder.switch(value.raw, otherwise)
        for case, block in cases.items():
            switch.add_case(value.kind(case), block)

    @contextmanager
    def when(self, test: Value, *, rarely: bool = False) -> Iterator[None]:
        inside, after = self.block(), self.block()
        branch = self.builder.cbranch(test.to(FLAG).raw, inside, after)
        if rarely:
            branch.set_weights(_RARELY)
        self.enter(inside)
        yield
        self.enter(after)

    def either(self, test: Value) -> Any:
        """`with f.either(test) as (then, otherwise):`, and inside it a `with` for each."""
        return self.builder.if_else(test.to(FLAG).raw)

    @contextmanager
    def loop(self) -> Iterator[Loop]:
        """Again and again, until it is left."""
        loop = Loop(self, self.block(), self.block())
        self.enter(loop.start)
        yield loop
        if not self.builder.block.is_terminated:
            self.jump(loop.start)
        self.enter(loop.end)

    @contextmanager
    def count(self, times: Operand) -> Iterator[Value]:
        """For each number from 0 to `times` - 1."""
        counter = self.variable(0)
        with self.loop() as loop:
            index = counter.get()
            loop.leave_if(index >= times)
            counter.set(index + 1)
            yield index

    @contextmanager
    def members(self, mask: Value) -> Iterator[Value]:
        """For each member of a set, ascending."""
        left = self.variable(mask, mask.kind)
        with self.loop() as loop:
            loop.leave_if(left == 0)
            member = left.lowest()
            left.set(left & (left - 1))
            yield member
