"""`adut simulate`."""

import os
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from .failures import UsageError
from .options import ForceOption, GameArgument, JsonOption, SetOption, load_game
from .outputs import output_files
from .playtest_options import MeasureFlags, ReportOption, RunFlags, with_flag_groups
from .playtests import Run, print_setting
from .result_tables import print_line, print_tables

if TYPE_CHECKING:
    from ..playtest import Simulation

_STANDARD_OUTPUT = Path("-")
_MOST_ANSWERS = 16


@with_flag_groups
def simulate(
    game: GameArgument,
    *,
    settings: SetOption = None,
    flags: RunFlags,
    asked: MeasureFlags,
    csv: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write a row for each game. With -, print only the rows."
        ),
    ] = None,
    deals_csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The same for each deal, with its measures."),
    ] = None,
    report: ReportOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play many games, and tell who wins, how long they last and which rules come up.

    `adut run GAME --seed N` plays any one of them again.

    Examples:
      adut simulate odynadtsiat -n 1000000
      adut simulate forhend_i_bekhend --measure "errors is 0" --per hand --by bid
      adut simulate hearts --set deals=1 --seed 1 --csv games.csv --report hearts.html
      adut simulate mine.game -n 200 --bots search:200,trained --duplicate
    """
    from .. import playtest

    rules = load_game(game, settings)
    measures = asked.measures()
    tables = {name: path for name, path in (("games", csv), ("deals", deals_csv)) if path}
    files = {name: path for name, path in tables.items() if path != _STANDARD_OUTPUT}
    if as_json + len(tables) - len(files) > 1:
        raise UsageError("Only one of --json, `--csv -` and `--deals-csv -` can print.")
    paths = [*files.values(), *filter(None, [report])]
    if len({*map(os.path.realpath, paths)}) < len(paths):
        raise UsageError("Two of --csv, --deals-csv and --report name the same file.")
    with output_files(force) as outputs, ExitStack() as stack:
        for path in paths:
            outputs.reserve(path, rules)
        rows: dict[str, TextIO] = dict.fromkeys(tables, sys.stdout)
        rows |= {name: stack.enter_context(_scratch_beside(path)) for name, path in files.items()}
        run = Run(flags)
        found = run.play(
            lambda options: playtest.simulate(
                rules,
                flags.games,
                measures=measures,
                csv=rows.get("games"),
                deals_csv=rows.get("deals"),
                **options,
            )
        )

        def save_rows() -> None:
            for name, path in files.items():
                outputs.save(path, name, partial(rows.__getitem__, name))

        show = None if as_json or files != tables else _print_findings
        run.tell(found, show, outputs, report, as_json, save_rows)


def _scratch_beside(path: Path) -> TextIO:
    """Holds the rows until the run is whole. The system's temporary folder may be too small."""
    return tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=path.parent)


def _print_findings(found: "Simulation") -> None:
    from ..playtest import presentation

    print_line(presentation.title(found), style="bold")
    print_setting([presentation.setting(found)], found)
    print_tables([*presentation.standings(found), presentation.game_statistics(found)])
    print_tables(presentation.answers(each, _MOST_ANSWERS) for each in found.questions)
    print_tables(presentation.occurrences(found))
    print_tables(map(presentation.measured, found.measures))  # last, so that they stay in sight
