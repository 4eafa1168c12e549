"""The one place where an error becomes a message and an exit status."""

import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress

import typer
from rich.text import Text

from ..console import safe
from ..errors import AdutError, Diagnostic, RuleError, SetupError
from ..interrupts import Terminated
from .diagnostics import print_diagnostics
from .terminal import err, out, print_json

DONE = 0
AT_FAULT = 1
WRONG_USAGE = 2
PIPE_CLOSED = 141
_SIGNALLED = 128  # and the number of the signal, as a shell reports it


class UsageError(Exception):
    """The command was asked for something that it cannot do."""


def report(command: Callable[[], None], as_json: bool) -> int:
    """Run a command, tell what went wrong if anything did, and give the exit status."""
    try:
        status = _run(command, as_json)
        out.file.flush()
    except OSError as error:  # one of the streams takes no more, as on a full disk
        is_closed = isinstance(error, BrokenPipeError)
        if not is_closed:
            with suppress(OSError):
                print_error(f"The output cannot be written. {describe(error)}")
        _abandon_failed_streams()
        return PIPE_CLOSED if is_closed else AT_FAULT
    return status


def status_after(stop: KeyboardInterrupt) -> int:
    return _SIGNALLED + (stop.number if isinstance(stop, Terminated) else signal.SIGINT)


def print_error(message: str) -> None:
    err.print(Text.assemble(("error", "bold red"), ": ", safe(message)))


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: " * bool(error.filename) + f"{error.strerror}."
    return str(error) or type(error).__name__


def _abandon_failed_streams() -> None:
    """Python flushes once more as it exits, and would complain of the same failure."""
    for stream in (out.file, err.file):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(command: Callable[[], None], as_json: bool) -> int:
    def fail(status: int, message: str) -> int:
        if as_json:
            print_json({"error": message})
        out.file.flush()  # if the output itself is what failed, `report` says so
        print_error(message)
        return status

    try:
        command()
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        advice = f"\n`{context.command_path} --help` shows how it is used." if context else ""
        return fail(WRONG_USAGE, error.format_message() + advice)
    except (UsageError, SetupError) as error:
        return fail(WRONG_USAGE, str(error))
    except RuleError as error:
        _tell_of_rules(error.diagnostics, as_json)
        return AT_FAULT
    except AdutError as error:
        return fail(AT_FAULT, str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        return fail(AT_FAULT, describe(error))
    except KeyboardInterrupt as stop:
        if as_json:
            print_json({"error": "Interrupted."})
        err.print()
        return status_after(stop)
    return DONE


def _tell_of_rules(diagnostics: Sequence[Diagnostic], as_json: bool) -> None:
    if as_json:
        print_json({"diagnostics": [each.model_dump(mode="json") for each in diagnostics]})
    print_diagnostics(diagnostics, err)
