"""Which machine a game is played on. Nothing here loads LLVM until it is needed."""

from typing import TYPE_CHECKING, Literal, get_args
from weakref import WeakKeyDictionary

from ..errors import SetupError, listed
from ..machine.chance import Arranged
from ..machine.machine import Machine
from ..machine.program import Program

if TYPE_CHECKING:
    from .machine import NativeMachine

Engine = Literal["auto", "python", "native"]
ENGINES: tuple[Engine, ...] = get_args(Engine)

# Compiling takes time by the instruction. A program that has made this many moves will make more.
_MOVES_BEFORE_COMPILING = 2_000
_MOVES_PER_INSTRUCTION = 4

_moves_made: WeakKeyDictionary[Program, int] = WeakKeyDictionary()


def check_engine(engine: object) -> None:
    if engine not in ENGINES:
        raise SetupError(f"There is no engine {engine!r}: choose {listed(ENGINES)}.")


def count_move(program: Program) -> None:
    """Note a move that the native machine could have made instead."""
    _moves_made[program] = _moves_made.get(program, 0) + 1


def wants_native(program: Program, engine: Engine) -> bool:
    if engine != "auto":
        return engine == "native"
    enough = _MOVES_BEFORE_COMPILING + _MOVES_PER_INSTRUCTION * len(program.code)
    return _moves_made.get(program, 0) >= enough


def started(
    program: Program, seed: int, chance: Arranged | None, engine: Engine
) -> "Machine | NativeMachine":
    if chance is not None or not wants_native(program, engine):
        return Machine(program, seed, chance)
    from .machine import NativeMachine

    return NativeMachine.started(program, seed)


def settled(machine: Machine, engine: Engine) -> "Machine | NativeMachine":
    """The machine to go on with. Arranged chance keeps a game in Python while any is left."""
    if not (wants_native(machine.program, engine) and left_to_the_seed(machine)):
        return machine
    from .machine import NativeMachine

    return NativeMachine.taking_over(machine)


def left_to_the_seed(machine: Machine) -> bool:
    chance = machine.chance
    return chance is None or (
        isinstance(chance, Arranged)
        and len(machine.outcomes) >= len(chance.outcomes)
        and machine.shuffles > len(chance.shuffles)
    )
