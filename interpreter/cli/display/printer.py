"""Cards and sentences as styled text, and lines that fit the terminal."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from ...api.view import Card
from ...console import safe

# Black cards keep the terminal's own colour, which may be white on black.
_STYLES = {"black": "bold", "orange": "bold yellow", "purple": "bold magenta"}
_WORD = re.compile(r"[^\s,.:;?!()\[\]]+")
_NARROWEST = 20


class Printer:
    def __init__(self, cards: Mapping[str, Card], console: Console) -> None:
        self.cards = cards
        self.console = console
        self._by_shown = {card.shown: card for card in cards.values()}
        self.has_symbols = not console.options.ascii_only

    @property
    def width(self) -> int:
        """Lines that go to a file or a pipe are never broken."""
        return self.console.width if self.console.is_terminal else sys.maxsize

    def card(self, spelling: str) -> Text:
        card = self.cards[spelling]
        style = _STYLES.get(card.colour, f"bold {card.colour}")
        return Text.assemble((safe(card.shown if self.has_symbols else spelling), style))

    def styled(self, sentence: str, style: str = "") -> Text:
        """The sentence, with the cards in it drawn as cards."""
        text, done = Text(style=style), 0
        for word in _WORD.finditer(sentence):
            if card := self._by_shown.get(word[0]):
                text.append(safe(sentence[done : word.start()])).append(self.card(card.spelling))
                done = word.end()
        return text.append(safe(sentence[done:]))

    def flow(self, start: Text, pieces: Iterable[Text], gap: str = " ") -> list[Text]:
        """The pieces after `start`. What does not fit goes on below, in line with the first."""
        indent = start.cell_len
        if self.width - indent < _NARROWEST:
            below = self.flow(Text("    "), pieces, gap) if indent > len("    ") else [*pieces]
            return [trimmed(start), *below]
        room = self.width - indent
        rows: list[Text] = []
        for piece in pieces:
            if rows and rows[-1].cell_len + len(gap) + piece.cell_len <= room:
                rows[-1] = Text.assemble(rows[-1], gap, piece)
            else:
                rows += [piece] if piece.cell_len <= room else piece.wrap(self.console, room)
        return [
            trimmed(Text.assemble(" " * indent if at else start, row))
            for at, row in enumerate(rows or [Text()])
        ]

    def print(self, lines: Sequence[Text]) -> None:
        if lines:
            self.console.print(Text("\n").join(lines))


def trimmed(text: Text) -> Text:
    text = text.copy()
    text.rstrip()
    return text


def columns(rows: Sequence[Sequence[Text]], align: str, indent: int = 0) -> list[Text]:
    """Rows of equal width, each ending in a gap. `align` has `<` or `>` for each column."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        line = Text(" " * indent)
        for cell, width, side in zip(row, widths, align, strict=True):
            padding = " " * (width - cell.cell_len)
            line.append(padding if side == ">" else "").append(cell)
            line.append("  " if side == ">" else padding + "  ")
        lines.append(line)
    return lines
