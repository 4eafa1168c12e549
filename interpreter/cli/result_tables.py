"""A playtest's tables and their small charts, on the terminal."""

from collections.abc import Iterable
from math import ceil
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import JustifyMethod
from rich.text import Text

from .display.printer import trimmed
from .terminal import out

if TYPE_CHECKING:
    from ..playtest import Distribution
    from ..playtest.tables import Cell, ResultTable

_BARS = " ▁▂▃▄▅▆▇█"
_PLAIN_BARS = " .:-=+*#@"
_MOST_BARS = 16
_LONGEST_BAR = 24
_NARROWEST_NAME = 16
_WIDEST_HEADING = 21


def print_line(text: str, style: str | None = None) -> None:
    out.print(_encodable(text), style=style, soft_wrap=not out.is_terminal)


def print_tables(tables: "Iterable[ResultTable]") -> None:
    """Names and headings wrap to fit the terminal. Numbers never do."""
    from rich.table import Table

    for table in tables:
        out.print()
        if table.caption:
            print_line(table.caption, style="bold")
        rows = [[*map(_drawn, row)] for row in table.rows]
        grid = Table(box=None, pad_edge=False, header_style="bold", show_header=bool(rows))
        needed = _NARROWEST_NAME
        grid.add_column(table.headings[0], overflow="fold")
        for at, heading in enumerate(table.headings[1:], 1):
            width = max([min(cell_len(heading), _WIDEST_HEADING), *(len(x[at]) for x in rows)])
            side: JustifyMethod = "left" if heading in ("Spread", "Verdict", "") else "right"
            grid.add_column(heading, justify=side, width=width, overflow="fold")
            needed += width + 2
        for at, row in enumerate(rows):
            grid.add_row(*row, style="bold yellow" if at in table.striking else None)
        options = out.options.update_width(max(out.width, needed))
        if rows:
            lines = (
                trimmed(Text.assemble(*((each.text, each.style or "") for each in line)))
                for line in out.render_lines(grid, options)
            )
            out.print(Text("\n").join(lines))
        for note in table.notes:
            print_line(note)


def _drawn(cell: "Cell") -> str:
    from ..playtest.tables import Bar, Trend

    if isinstance(cell, str):
        return _encodable(cell)
    if isinstance(cell, Bar):
        start, end = (round(each * _LONGEST_BAR) for each in (cell.start, cell.end))
        return " " * start + ("#" if out.options.ascii_only else "■") * (end - start)
    if isinstance(cell, Trend):
        heights = cell.heights[:: ceil(len(cell.heights) / _MOST_BARS)]
        return _sparkline(0 if each is None else max(each, 0.01) for each in heights)
    return _histogram(cell)


def _sparkline(heights: Iterable[float]) -> str:
    marks = _PLAIN_BARS if out.options.ascii_only else _BARS
    return "".join(marks[ceil(each * (len(marks) - 1))] for each in heights)


def _encodable(text: str) -> str:
    return text.replace("±", "+/-").replace("–", "-") if out.options.ascii_only else text


def _histogram(distribution: "Distribution") -> str:
    """From the least value to the most. Whatever came up at all has a bar."""
    from ..playtest.tables import histogram_bins

    if distribution.least == distribution.most:
        return ""
    _, width = histogram_bins([distribution], _MOST_BARS)
    counts = [0] * ((distribution.most - distribution.least) // width + 1)
    for value, count in distribution.counts:
        counts[(value - distribution.least) // width] += count
    return _sparkline(count / max(counts) for count in counts)
