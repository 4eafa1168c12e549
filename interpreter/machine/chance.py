"""Answers to chance that come from outside the seed."""

from dataclasses import dataclass

from ..errors import SetupError
from .instructions import NONE, members
from .machine import Machine


class StopAtChance:
    """Answers nothing, so that the machine stops at all chance."""

    def pick(self, machine: Machine, choices: int, zone: int, seeded: int) -> None:
        return None


@dataclass(frozen=True)
class Arranged:
    """Past outcomes in order, then a chosen dealer and stacked shuffles, then the seed.

    Outcomes are seats (for the lot) and cards. Shuffles hold cards, the top one first.
    """

    outcomes: tuple[int, ...] = ()
    dealer: int | None = None
    shuffles: tuple[tuple[int, ...], ...] = ()
    partial: bool = False  # whether a stacked shuffle may name only the top cards

    def pick(self, machine: Machine, choices: int, zone: int, seeded: int) -> int | None:
        cards = machine.program.layout.cards
        position = len(machine.outcomes)
        if position < len(self.outcomes):
            wanted = self.outcomes[position]
            if choices >> wanted & 1:
                return wanted
            if zone != NONE and wanted < len(cards):
                for card in members(choices):
                    if cards[card].face == cards[wanted].face:
                        return card
            raise SetupError(f"Chance outcome {position + 1} cannot happen at that point.")
        if zone == NONE:
            return seeded if self.dealer is None else self.dealer
        if zone != machine.program.stock or machine.shuffles > len(self.shuffles):
            return seeded
        stack = self.shuffles[machine.shuffles - 1]
        if not self.partial:
            left_out = choices & ~sum(1 << card for card in stack)
            if left_out:
                missing = " ".join(cards[card].spelling for card in members(left_out))
                raise SetupError(f"Shuffle {machine.shuffles} leaves out {missing}.")
        return next((card for card in stack if choices >> card & 1), seeded)
