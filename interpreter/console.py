"""Write to a terminal so that users' text cannot steer it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.text import Text

# Control characters but for the line feed, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """The text with a visible stand-in, one for one, for each character that is not plain text."""
    return _UNSAFE.sub(lambda found: " " if found[0] == "\t" else "\ufffd", text)


class SafeConsole(Console):
    """Prints a `str` as it is, made safe. Whoever builds a `Text` calls `safe` first."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=stderr)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(safe(text), **options)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


@contextmanager
def progress_bar(
    console: Console, total: float | None, caption: str
) -> Iterator[Callable[[float], None]]:
    """On a terminal, a bar from the first update until the block ends. Rich fills in `caption`."""
    if not console.is_terminal:
        yield lambda _: None
        return
    from rich import progress

    clock = progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn()
    columns = progress.BarColumn(), progress.TextColumn(caption), clock
    bar = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=total)

    def show(done: float) -> None:
        bar.start()
        bar.update(task, completed=done)

    try:
        yield show
    finally:
        bar.stop()
