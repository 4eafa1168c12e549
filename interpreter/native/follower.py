"""Follow on a native frame a game that is played elsewhere."""

from array import array
from collections.abc import Sequence

from ..machine.chance import Arranged
from ..machine.machine import Machine
from .choice import left_to_the_seed
from .compiled import Compiled
from .frame import Field


class Follower:
    """While chance is arranged, a Python machine goes ahead, and its outcomes are the script."""

    def __init__(self, code: Compiled, seed: int, chance: Arranged | None) -> None:
        self.words = code.frame.blank(seed)
        self.moves_made = 0
        self._routine = code.play
        self._ahead = None if chance is None else Machine(code.frame.program, seed, chance)
        self._play(0, self._ahead.outcomes if self._ahead else ())

    def catch_up(self, moves: Sequence[int]) -> None:
        for move in moves[self.moves_made :]:
            outcomes: Sequence[int] = ()
            if self._ahead and not left_to_the_seed(self._ahead):
                before = len(self._ahead.outcomes)
                self._ahead.play(move)
                outcomes = self._ahead.outcomes[before:]
            self._play(move, outcomes)
            self.moves_made += 1

    def _play(self, move: int, outcomes: Sequence[int]) -> None:
        words, script = self.words, array("q", outcomes)
        words[Field.SCRIPT], words[Field.SCRIPT_LEFT] = script.buffer_info()
        self._routine.brief_call(words.buffer_info()[0], move)
        words[Field.SCRIPT] = words[Field.SCRIPT_LEFT] = 0
