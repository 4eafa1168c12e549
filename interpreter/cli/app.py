"""The list of commands, and the way into them."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Annotated

import typer

from . import (
    check,
    compare,
    examples,
    explain,
    find,
    fmt,
    listing,
    lsp,
    new,
    play,
    replay,
    run,
    serve,
    simulate,
    sweep,
    train,
)
from .failures import report
from .terminal import WIDEST_PAGE, out, prepare_streams

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": WIDEST_PAGE},
)


def _help_of(function: Callable[..., None]) -> tuple[str, str | None]:
    """A docstring's prose, and its examples marked so that they are not wrapped."""
    prose, heading, examples = (inspect.getdoc(function) or "").partition("Examples:")
    return prose.strip(), f"\b\n{heading}{examples}" if heading else None


def _register(name: str, function: Callable[..., None]) -> None:
    prose, examples = _help_of(function)
    app.command(name, help=prose, short_help=prose.partition("\n\n")[0], epilog=examples)(function)


_register("list", listing.list_games)
_register("run", run.run)
_register("play", play.play)
_register("replay", replay.replay)
_register("new", new.new)
_register("fmt", fmt.fmt)
_register("test", examples.test)
_register("explain", explain.explain)
_register("check", check.check)
_register("simulate", simulate.simulate)
_register("compare", compare.compare)
_register("sweep", sweep.sweep)
_register("find", find.find)
_register("train", train.train)
_register("serve", serve.serve)
_register("lsp", lsp.lsp)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        out.print(f"adut {version('adut')}")
        raise typer.Exit


def _adut(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Play, check and playtest card games from their rule files.

    GAME is the name of a bundled game or the path of a .game file. `adut COMMAND --help` tells
    more about a command.

    Examples:
      adut list
      adut run odynadtsiat --seed 1
      adut play forhend_i_bekhend
    """


app.callback(help=_help_of(_adut)[0], epilog=_help_of(_adut)[1])(_adut)


_commands = cache(partial(typer.main.get_command, app))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    as_json = "--json" in words
    prepare_streams()
    commands = _commands()

    def invoke() -> None:
        with commands.make_context("adut", words) as context:
            commands.invoke(context)

    return report(invoke, as_json)
