"""Follow in native code a game that is played elsewhere."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..machine.chance import Arranged
from ..machine.machine import Machine
from ..machine.program import Program
from .choice import left_to_the_seed
from .compiled import Compiled
from .frame import Field


class Script:
    """While chance is arranged, a Python machine goes ahead to find out how it falls."""

    def __init__(self, program: Program, seed: int, chance: Arranged | None) -> None:
        self._ahead = None if chance is None else Machine(program, seed, chance)
        self._given: int | None = None

    def news(self, moves: Sequence[int]) -> Iterator[tuple[int, Sequence[int]]]:
        """Each move not yet given, with the outcomes that follow it. A move 0 starts the game."""
        ahead = self._ahead
        if self._given is None:
            self._given = 0
            yield 0, ahead.outcomes if ahead else ()
        for move in moves[self._given :]:
            self._given += 1
            if ahead is None or left_to_the_seed(ahead):
                yield move, ()
            else:
                before = len(ahead.outcomes)
                ahead.play(move)
                yield move, ahead.outcomes[before:]


@contextmanager
def scripted(state: "array[int]", outcomes: Sequence[int]) -> Iterator[None]:
    """Inside, these answer the state's chance."""
    script = array("q", outcomes)
    state[Field.SCRIPT], state[Field.SCRIPT_LEFT] = script.buffer_info()
    try:
        yield
    finally:
        state[Field.SCRIPT] = state[Field.SCRIPT_LEFT] = 0


class Follower:
    def __init__(self, code: Compiled, seed: int, chance: Arranged | None) -> None:
        self.words = code.frame.blank(seed)
        self._play = code.play
        self._script = Script(code.frame.program, seed, chance)
        self.catch_up(())

    def catch_up(self, moves: Sequence[int]) -> None:
        for move, outcomes in self._script.news(moves):
            with scripted(self.words, outcomes):
                self._play.brief_call(self.words.buffer_info()[0], move)
