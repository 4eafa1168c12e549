"""What the compiler makes of some rules, for the other packages. It is not public."""

import operator
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import RuleError, SetupError
from ..expand.stages import analyse_and_expand
from ..link.linker import RuleBook
from ..link.options import OptionValue
from ..lower.program import lower
from ..syntax import model
from .spelling import Spelling

if TYPE_CHECKING:
    from .game import Game


class CompiledGame:
    """The output of each stage: the `book`, the `typed` and core `rules`, and the `program`."""

    def __init__(
        self, book: RuleBook, options: Mapping[str, OptionValue], example: model.Example | None
    ) -> None:
        self.book = book
        self.options = options
        self.example = example
        self.typed, self.rules = analyse_and_expand(book, options, example)
        try:
            self.program = lower(self.rules)
        except RuleError as error:
            raise RuleError(map(book.located, error.diagnostics)) from None

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.program)

    def checked_seat(self, seat: int) -> int:
        players = self.program.layout.players
        if not 0 <= operator.index(seat) < players:
            raise SetupError(f"There is no seat {seat}: the seats are 0 to {players - 1}.")
        return operator.index(seat)


def compiled_game(game: "Game") -> CompiledGame:
    return game._compiled  # noqa: SLF001
