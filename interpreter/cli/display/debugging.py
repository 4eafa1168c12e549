"""Draw a trace, a position and the values of `--show`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from ...api.compiled import compiled_game
from ...api.game import Game
from ...console import safe
from ...debug.position import Entry, Position
from ...debug.show import ShownValue
from ...debug.trace_lines import TraceLine
from ...errors import counted
from .printer import Printer, columns

_INDENT = "  "
_ARROW = "-> "
_WIDEST_ROW = 120  # past it, what a line did goes below it


class TracePrinter:
    """The gutter has each line's file and number. What a line did follows an arrow."""

    def __init__(self, game: Game, printer: Printer, only_deal: int | None = None) -> None:
        self._printer, self._only_deal = printer, only_deal
        sources = compiled_game(game).book.bundle.sources
        short = [PurePath(source.name).name for source in sources]
        self._names = {
            source.name: safe(name if short.count(name) == 1 else source.name)
            for source, name in zip(sources, short, strict=True)
        }
        self._gutter = max(
            cell_len(f"{self._names[each.name]}:{len(each.text.splitlines())}  ")
            for each in sources
        )

    def print(self, lines: Iterable[TraceLine]) -> None:
        for deal, some in groupby(lines, key=lambda line: line.deal):
            if self._only_deal in (None, deal):
                self._printer.print([row for line in some for row in self._rows(line)])

    def _rows(self, line: TraceLine) -> Iterator[Text]:
        printer, span = self._printer, line.span
        if line.is_heading:
            yield from (Text(), printer.styled(line.text, "bold"))
            return
        place = f"{self._names[span.source.name]}:{span.line}" if span else ""
        margin = self._gutter + len(_INDENT) * line.depth
        row = Text.assemble((place, "dim"), " " * (margin - cell_len(place)))
        row.append(safe(line.text) if span else printer.styled(line.text, "italic"))
        has_text = row.cell_len > margin
        results = printer.styled("; ".join(line.results))
        width = min(printer.width, _WIDEST_ROW)
        if not line.results:
            yield row
        elif row.cell_len + len(_INDENT + _ARROW) + results.cell_len <= width:
            yield Text.assemble(row, _INDENT * has_text, (_ARROW, "dim"), results)
        else:
            yield from [row] * has_text
            start = Text.assemble(" " * margin, _INDENT * has_text, (_ARROW, "dim"))
            for result in line.results:
                yield from printer.flow(start, [printer.styled(result)])


def trace_json(lines: Iterable[TraceLine], only_deal: int | None = None) -> list[dict[str, Any]]:
    return [
        {
            "deal": line.deal,
            "depth": line.depth,
            "file": line.span and line.span.source.name,
            "line": line.span and line.span.line,
            "text": line.text,
            "results": line.results,
        }
        for line in lines
        if only_deal in (None, line.deal)
    ]


def moment(position: Position) -> str:
    stage = f", phase {position.phase}" if position.phase else ""
    where = "at the end of" if position.is_dealt_out else "in"
    return f"after {counted(position.moves, 'move')}, {where} deal {position.deal}{stage}"


def position_lines(position: Position, printer: Printer) -> list[Text]:
    title = f"The table {moment(position)}:"
    owners = sorted(dict.fromkeys(each.owner for each in position.entries), key=_table_first)
    lines = [printer.styled(title, "bold")]
    labels = columns([[printer.styled(owner)] for owner in owners], "<", len(_INDENT))
    for owner, label in zip(owners, labels, strict=True):
        own = [each for each in position.entries if each.owner == owner]
        short = [each for each in own if each.kind == "value" or each.text == "empty"]
        groups = [short] * bool(short) + [[each] for each in own if each not in short]
        for at, group in enumerate(groups):
            start = Text(" " * label.cell_len) if at else label
            lines += printer.flow(start, (_entry(each, printer) for each in group), "   ")
    if position.player is not None:
        start = Text(f"{_INDENT}Legal for Seat {position.player}: ")
        lines += printer.flow(start, [printer.styled(", ".join(position.legal))])
    elif position.result:
        lines.append(printer.styled(_INDENT + position.result))
    return lines


def _table_first(owner: str) -> tuple[bool, str]:
    return owner != "Table", owner


def _entry(entry: Entry, printer: Printer) -> Text:
    order = ", from the bottom up" * (entry.kind == "pile" and entry.text != "empty")
    return Text.assemble((safe(f"{entry.name}{order}: "), "dim"), printer.styled(entry.text))


def shown_lines(values: Sequence[ShownValue], printer: Printer) -> list[Text]:
    """Those of one expression."""
    first = values[0]
    if first.owner is None:
        return [
            Text.assemble(
                safe(first.expression), (f"  {_ARROW}", "dim"), printer.styled(first.text)
            )
        ]
    owners = columns([[printer.styled(each.owner or "")] for each in values], "<", len(_INDENT))
    rows = (
        Text.assemble(owner, (_ARROW, "dim"), printer.styled(value.text))
        for owner, value in zip(owners, values, strict=True)
    )
    return [Text(safe(first.expression)), *rows]


def shown_json(value: ShownValue) -> dict[str, Any]:
    return {name: getattr(value, name) for name in ("expression", "owner", "value", "text")}
