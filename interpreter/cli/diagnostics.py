"""Draw a problem in a rule file: its title, the source with the spot underlined, and what to do."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..console import safe
from ..errors import Diagnostic, Place

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_TAB = "    "
_LONGEST_LINE = 160
_BEFORE_THE_SPOT = 40


def print_diagnostics(diagnostics: Iterable[Diagnostic], console: Console) -> None:
    for diagnostic in diagnostics:
        console.print(render(diagnostic))


def render(diagnostic: Diagnostic) -> Text:
    """Ends with a line feed, so that printed diagnostics stand apart."""
    colour = _COLOURS[diagnostic.severity]
    gutter = max(len(str(place.line)) for place in (diagnostic, *diagnostic.related))
    text = Text.assemble(
        (f"{diagnostic.severity}[{diagnostic.code}]", f"bold {colour}"),
        (f": {safe(diagnostic.message)}\n", "bold"),
        _excerpt(diagnostic, gutter, "^", colour),
    )
    for place in diagnostic.related:
        text.append(_excerpt(place, gutter, "-", "cyan", place.message))
    if diagnostic.remedy:
        text.append(f"{safe(diagnostic.remedy)}\n")
    if diagnostic.seed is not None:
        text.append(f"Seed {diagnostic.seed} shows it.\n")
    return text


def _excerpt(place: Place, gutter: int, mark: str, colour: str, label: str = "") -> Text:
    margin, label = " " * gutter, f" {safe(label)}" if label else ""
    text = Text.assemble((f"{margin}--> ", "dim"), safe(place.file))
    text.append(f":{place.line}:{place.column}")
    if not place.source_line.strip():
        return text.append(f"{label}\n")
    before, spot, after = _split(place)
    return Text.assemble(
        text,
        (f"\n{place.line:>{gutter}} | ", "dim"),
        before,
        (spot, colour),
        after,
        (f"\n{margin} | ", "dim"),
        " " * cell_len(before),
        (mark * max(1, cell_len(spot)) + label, f"bold {colour}"),
        "\n",
    )


def _split(place: Place) -> tuple[str, str, str]:
    """The line before, at and after the spot. Of a very long line, only the spot's surroundings."""
    line, start = place.source_line, place.column - 1
    before, rest = line[:start], line[start:]
    if len(line) > _LONGEST_LINE and len(before) > _BEFORE_THE_SPOT:
        before = "..." + before[-_BEFORE_THE_SPOT:]
    room = _LONGEST_LINE - len(before)
    cut, rest = "..." if len(rest) > room else "", rest[:room]
    before, spot, after = (
        safe(part.replace("\t", _TAB))
        for part in (before, rest[: place.length], rest[place.length :] + cut)
    )
    return before, spot, after
