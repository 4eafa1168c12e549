"""A program's native functions. Each is compiled when it is first wanted, and then kept."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ..machine.program import Program
from .code import Module, Routine
from .frame import Frame
from .stepping import define_legal, define_play
from .values import POINTER, WORD

if TYPE_CHECKING:
    from .batch import Batch

_GAMES_WORTH_OPTIMISING = 10_001


class Compiled:
    def __init__(self, program: Program, *, remembers: bool = False) -> None:
        self.frame = Frame(program, remembers=remembers)
        self._batches: dict[tuple[bool, bool], Batch] = {}

    @cached_property
    def play(self) -> Routine:
        """For a move now and then, which is not worth waiting for the optimiser."""
        module = Module()
        define_play(module, self.frame)
        return module.compile(optimised=False)["play"]

    @cached_property
    def play_and_list(self) -> Routine:
        """`play`, then `legal` into the words after the state: where they end, and the moves."""
        module, frame = Module(), self.frame
        legal, play = define_legal(module, frame), define_play(module, frame)
        play.raw.attributes.add("noinline")
        f = module.function("play_and_list", POINTER, WORD)
        state, move = f.arguments
        stop, first = f.call(play, state, move), frame.words + 1
        state[frame.words] = first + f.call(legal, state, state.at(first))
        f.give(stop)
        return module.compile(optimised=frame.optimised)["play_and_list"]

    def batch(self, games: int, *, snapshots: bool = False) -> "Batch":
        """For playing so many games in all. A few are over before the optimiser would be."""
        from .batch import Batch  # the one part that needs numpy

        optimised = games >= _GAMES_WORTH_OPTIMISING or (True, snapshots) in self._batches
        if (key := (optimised, snapshots)) not in self._batches:
            self._batches[key] = Batch(self.frame, optimised=optimised, snapshots=snapshots)
        return self._batches[key]


@lru_cache(maxsize=32)
def compiled(program: Program) -> Compiled:
    return Compiled(program)


@lru_cache(maxsize=32)
def remembering(program: Program) -> Compiled:
    return Compiled(program, remembers=True)
