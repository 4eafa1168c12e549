"""Files as an editor holds them, and the protocol's positions in them."""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ..check.readings.edits import Edit
from ..errors import Place, Span
from ..link.files import BYTE_ORDER_MARK, LINE_END


def path_of(uri: str) -> str:
    """Text that has never been saved is taken to be in the current folder."""
    return os.path.abspath(to_fs_path(uri) or quote(uri, safe=""))


class Document:
    """Converts between positions in the editor's text and offsets in the `Source` made of it.

    The editor counts in the code units that were agreed on, and its text may have a byte order
    mark, other line ends, and accents apart from their letters. pygls's own conversion is not used
    since it also ends a line at a form feed or U+2028, which the protocol does not.
    """

    def __init__(self, uri: str, text: str, codec: PositionCodec) -> None:
        self.uri = uri
        self.text = text
        self._lines = LINE_END.split(text)
        self._units = codec.client_num_units

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (self._composed(at, len(line)) + 1 for at, line in enumerate(self._lines))
        return list(accumulate(lengths, initial=0))

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self._lines):
            return self._starts[-1] - 1
        line = self._lines[position.line]
        beyond = bisect_right(
            range(len(line) + 1), position.character, key=lambda n: self._units(line[:n])
        )
        return self._starts[position.line] + self._composed(position.line, beyond - 1)

    def position(self, offset: int) -> types.Position:
        number = min(bisect_right(self._starts, offset), len(self._lines)) - 1
        line, column = self._lines[number], offset - self._starts[number]
        if not line.isascii():
            ends = range(len(line) + 1)
            column = bisect_right(ends, column, key=lambda n: self._composed(number, n)) - 1
        return types.Position(number, self._units(line[:column]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def range_of_place(self, place: Place) -> types.Range:
        start = self._starts[min(place.line, len(self._lines)) - 1]
        end = min(place.column - 1 + place.length, len(place.source_line))
        return types.Range(self.position(start + place.column - 1), self.position(start + end))

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [
            types.TextEdit(self.range(each.span), each.text.replace("\n", self._line_end))
            for each in sorted(edits, key=lambda each: (each.span.start, each.span.end))
        ]

    def changes_to(self, text: str) -> list[types.TextEdit]:
        """Edits of single lines that make this into a text with the same line breaks."""
        *new, _ = LINE_END.split(text)
        ending = self._line_end
        edits = [
            types.TextEdit(types.Range(types.Position(at, 0), self._end_of(at)), line)
            for at, (old, line) in enumerate(zip(self._lines[:-1], new, strict=False))
            if old != line
        ]
        last = len(self._lines) - 1
        kept = min(len(new), last)
        if (kept, self._lines[last]) != (last, "") or len(new) > last:
            rest = types.Range(types.Position(kept, 0), self._end_of(last))
            edits.append(types.TextEdit(rest, "".join(line + ending for line in new[kept:])))
        return edits

    @property
    def _line_end(self) -> str:
        found = LINE_END.search(self.text)
        return found[0] if found else "\n"

    def _end_of(self, number: int) -> types.Position:
        return types.Position(number, self._units(self._lines[number]))

    def _composed(self, number: int, length: int) -> int:
        """How long the beginning of a line is in the source."""
        text = self._lines[number][:length]
        return len(
            unicodedata.normalize("NFC", text if number else text.removeprefix(BYTE_ORDER_MARK))
        )
