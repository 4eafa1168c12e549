"""The files that a command writes: checked before its work, and saved after it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import typer

from ..api.compiled import compiled_game
from ..api.game import Game
from ..interrupts import terminating_cleanly, uninterrupted
from ..storage import WriteLock, write_new, write_whole
from .failures import AT_FAULT, UsageError, describe, print_error
from .terminal import err, print_json


class OutputFiles:
    """Made by `output_files`."""

    def __init__(self, force: bool, locks: ExitStack) -> None:
        self._force = force
        self._locks = locks
        self.errors: list[str] = []

    def lock(self, path: Path) -> WriteLock:
        """Keep every other Adut from writing the file until this command ends."""
        return self._locks.enter_context(WriteLock(path))

    def reserve(self, path: Path, *games: Game) -> WriteLock:
        """Check and lock a file that will be written anew. `games` are those in use."""
        if os.path.isfile(path) and _holds_rules(path, games):
            raise UsageError(f"{path} is a rule file, and those are never overwritten.")
        check_writable(path, self._force)
        return self.lock(path)

    def save(self, path: Path, what: str, content: Callable[[], str | TextIO]) -> None:
        """A failure is told, and does not keep the command from giving its other results."""
        try:
            made, saved = content(), path
            with uninterrupted():
                if self._force:
                    write_whole(path, made)
                else:
                    saved = write_new(path, made)
        except Exception as error:
            self._fail(f"The {what} could not be saved. {describe(error)}")
        else:
            if saved == path:
                err.print(f"Saved the {what} in {path}.")
            else:
                self._fail(f"{path} has appeared meanwhile, and is kept. See {saved} instead.")

    def print_json(self, result: dict[str, Any]) -> None:
        """The result, with what went wrong in saving if anything did."""
        print_json({**result, "error": " ".join(self.errors)} if self.errors else result)

    def _fail(self, message: str) -> None:
        self.errors.append(message)
        print_error(message)


@contextmanager
def output_files(force: bool) -> Iterator[OutputFiles]:
    """The command fails at the end of the block if a file was not saved as asked."""
    with terminating_cleanly(), ExitStack() as locks:
        outputs = OutputFiles(force, locks)
        yield outputs
    if outputs.errors:
        raise typer.Exit(AT_FAULT)


def check_writable(path: Path, force: bool) -> None:
    """Refuse, before any work is done, a file that exists or cannot be made."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path} is not a plain file. Name a file to write.")
    if os.path.lexists(path) and not force:
        raise UsageError(f"{path} already exists. Choose another name, or add --force.")
    if not os.path.isdir(path.parent):
        raise UsageError(f"There is no folder {path.parent} to write {path.name} in.")
    if not os.access(path.parent, os.W_OK):
        raise UsageError(f"The folder {path.parent} cannot be written to.")


def _holds_rules(path: Path, games: tuple[Game, ...]) -> bool:
    """Whether one of the games was read from the file, or it is named as a rule file is."""
    for game in games:
        for source in compiled_game(game).book.bundle.sources:
            with suppress(OSError, ValueError):  # a bundled or recorded file's name is no path
                if path.samefile(source.name):
                    return True
    return path.resolve().suffix.casefold() == ".game"
