"""`adut lsp`."""

import sys
from typing import Annotated

import typer

from .failures import UsageError


def lsp(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing; some editors always pass it.")
    ] = False,
) -> None:
    """Serve an editor, as a language server.

    An editor starts this itself, and talks to it on standard input and output. It then shows
    mistakes as you type, completes names, and explains the line under the cursor.

    Examples:
      adut lsp
    """
    if sys.stdin.isatty():
        raise UsageError("An editor starts `adut lsp` itself. See docs/editors.md.")
    from ..lsp.server import serve

    serve()
