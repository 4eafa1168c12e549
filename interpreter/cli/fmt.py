"""`adut fmt`."""

import os
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from ..errors import RuleError, Source, Span, counted
from ..link.files import LINE_END, read_text
from ..storage import write_whole
from .diagnostics import print_diagnostics
from .failures import AT_FAULT, UsageError, describe, print_error
from .terminal import err, out


def fmt(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Rule files.")],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")
    ] = False,
) -> None:
    """Settle the indentation and spacing of rule files.

    Comments and line breaks stay where they are, and the rules mean what they meant. A file that
    does not parse is left as it is.

    Examples:
      adut fmt mine.game
      adut fmt --check variants/*.game
    """
    names = list(dict.fromkeys(files))
    for name in names:
        if not os.path.isfile(name):
            what = "is a folder" if os.path.isdir(name) else "is not a file"
            raise UsageError(f"`{name}` {what}. Give the paths of rule files.")
    changed = failed = 0
    for name in names:
        try:
            changed += _format(name, check)
        except RuleError as error:
            print_diagnostics(error.diagnostics, err)
            failed += 1
        except OSError as error:
            print_error(describe(error))
            failed += 1
    counts = {
        "would change" if check else "formatted": changed,
        "already in order": len(names) - changed - failed,
        "left untouched because of errors": failed,
    }
    out.print(", ".join(f"{counted(n, 'file')} {what}" for what, n in counts.items() if n) + ".")
    if failed or (check and changed):
        raise typer.Exit(AT_FAULT)


def _format(name: str, only_check: bool) -> bool:
    """Whether the file was out of order."""
    from ..formatter import formatted

    old = read_text(Path(name), name, Span(Source(name, ""), 0, 0))
    new = formatted(name, old)
    if new == old:
        return False
    if only_check:
        pairs = enumerate(zip_longest(LINE_END.split(old), LINE_END.split(new)), 1)
        line = next(number for number, (was, is_now) in pairs if was != is_now)
        out.print(f"{name}:{line} is not formatted.")
    else:
        write_whole(name, new)
        out.print(f"Formatted {name}.")
    return True
