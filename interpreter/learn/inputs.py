"""The policy's inputs. All come from the rules and from what the seat has seen, none from a game's
names."""

from ..native.code import Function, Module
from ..native.frame import Frame
from ..native.values import POINTER, REAL, WORD
from .listing import Inputs, Listing
from .moves import describe_move
from .outlook import Outlook
from .position import describe_position


def define_inputs(module: Module, frame: Frame, first_row: int) -> tuple[Function, Inputs]:
    """`inputs(state, moves, count, rows, amounts, ends)` lists a position's and its moves'."""
    f = module.function("inputs", POINTER, POINTER, WORD, POINTER, POINTER, POINTER)
    state, moves, count, rows, amounts, ends = f.arguments
    inputs = Inputs(f, Listing(rows, amounts.of(REAL), ends), first_row)
    outlook = Outlook(f, frame, state)
    describe_position(inputs, outlook)
    ends[0] = inputs.length
    with f.count(count) as at:
        describe_move(inputs, outlook, moves[at])
        ends[at + 1] = inputs.length
    f.give()
    return f, inputs
