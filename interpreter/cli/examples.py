"""`adut test`."""

from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Annotated, Any

import typer
from rich.text import Text

from ..api.examples import ExampleResult, run_example
from ..api.game import from_bundle, read_book
from ..console import safe
from ..debug.position import failing_positions
from ..debug.trace import trace_example
from ..errors import Diagnostic, RuleError, counted
from .diagnostics import print_diagnostics
from .display.debugging import TracePrinter, position_lines, trace_json
from .display.printer import Printer
from .failures import AT_FAULT
from .options import JsonOption, TraceOption
from .terminal import out, print_json, use_suit_letters


@dataclass(frozen=True)
class _Tested:
    """`errors` are those that keep the file from loading."""

    file: str
    outcomes: tuple[ExampleResult, ...] = ()
    errors: tuple[Diagnostic, ...] = ()


def test(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Rule files, or bundled games' names.")
    ],
    trace: TraceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Run the examples in rule files, and show the table where one fails.

    Examples:
      adut test euchre
      adut test mine.game --trace
      adut test mine.game variants/*.game --json
    """
    results = []
    for file in dict.fromkeys(files):
        results.append(_tested(file))
        if not as_json:
            _show(results[-1], trace)
    outcomes = [outcome for result in results for outcome in result.outcomes]
    failed = sum(bool(outcome.failures) for outcome in outcomes)
    unloaded = sum(bool(result.errors) for result in results)
    if as_json:
        counts = {"passed": len(outcomes) - failed, "failed": failed}
        print_json({**counts, "files": [_as_json(result, trace) for result in results]})
    elif outcomes or unloaded:
        out.print(_summary(len(outcomes) - failed, failed, unloaded))
    if failed or unloaded:
        raise typer.Exit(AT_FAULT)


def _tested(file: str) -> _Tested:
    try:
        book = read_book(file)
        from_bundle(book.bundle, {})  # or else every example would repeat the same errors
    except RuleError as error:
        return _Tested(file, errors=error.diagnostics)
    return _Tested(file, tuple(run_example(book, example) for example in book.examples))


def _show(result: _Tested, trace: bool) -> None:
    if result.errors:
        out.print(f"{result.file} does not load.\n")
        print_diagnostics(result.errors, out)
        return
    if not result.outcomes:
        out.print(f"{result.file} has no examples, so nothing was tested.")
        return
    out.print(result.file, style="bold")
    for outcome in result.outcomes:
        mark = ("FAILED", "bold red") if outcome.failures else ("ok    ", "green")
        out.print(Text.assemble("  ", mark, " ", safe(outcome.title)))
        if outcome.failures or trace:
            _show_details(outcome, trace)


def _show_details(outcome: ExampleResult, trace: bool) -> None:
    if outcome.setup is None:
        out.print()
        print_diagnostics(outcome.failures, out)
        return
    game, positions = outcome.setup[0], failing_positions(outcome)
    use_suit_letters(game.cards.values())
    printer = Printer(game.cards, out)
    if trace:
        TracePrinter(game, printer).print(trace_example(outcome))
    out.print()
    for moves, steps in groupby(outcome.steps, key=lambda step: len(step.moves)):
        print_diagnostics((failure for step in steps for failure in step.failures), out)
        if moves in positions:
            printer.print([*position_lines(positions[moves], printer), Text()])


def _summary(passed: int, failed: int, unloaded: int) -> str:
    parts = [f"{counted(passed, 'example')} passed"]
    if failed:
        parts.append(f"{failed} failed")
    if unloaded:
        parts.append(f"{counted(unloaded, 'file')} did not load")
    return ", ".join(parts) + "."


def _as_json(result: _Tested, trace: bool) -> dict[str, Any]:
    def dumped(diagnostics: tuple[Diagnostic, ...]) -> list[dict[str, Any]]:
        return [each.model_dump(mode="json") for each in diagnostics]

    examples = [
        {
            "title": outcome.title,
            "line": outcome.span.line,
            "passed": not outcome.failures,
            "diagnostics": dumped(outcome.failures),
            **_details_json(outcome, trace),
        }
        for outcome in result.outcomes
    ]
    return {"file": result.file, "examples": examples, "diagnostics": dumped(result.errors)}


def _details_json(outcome: ExampleResult, trace: bool) -> dict[str, Any]:
    details: dict[str, Any] = {"trace": trace_json(trace_example(outcome))} if trace else {}
    if outcome.failures:
        details["tables"] = [asdict(each) for each in failing_positions(outcome).values()]
    return details
