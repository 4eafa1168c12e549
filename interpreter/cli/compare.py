"""`adut compare`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from .options import ForceOption, JsonOption, load_game
from .outputs import output_files
from .playtest_options import MeasureFlags, ReportOption, RunFlags, with_flag_groups
from .playtests import Run, print_setting
from .result_tables import print_line, print_tables
from .terminal import out

if TYPE_CHECKING:
    from ..playtest import Comparison

Settings = list[str] | None


def _setting(flag: str, whose: str) -> object:
    return typer.Option(flag, metavar="NAME=VALUE", help=f"Set an option of {whose}. Repeatable.")


@with_flag_groups
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A bundled game's name, or a rule file.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another, or the same one again.")],
    *,
    settings: Annotated[Settings, _setting("--set", "both games")] = None,
    settings_a: Annotated[Settings, _setting("--set-a", "A alone")] = None,
    settings_b: Annotated[Settings, _setting("--set-b", "B alone")] = None,
    flags: RunFlags,
    asked: MeasureFlags,
    report: ReportOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play two variants or settings on the same seeds, and tell what differs by more than noise.

    Examples:
      adut compare odynadtsiat odynadtsiat_trumps
      adut compare odynadtsiat odynadtsiat --set-b cards=32 -n 100000 --report cards.html
      adut compare hearts mine.game -n 200 --bots search:200,trained --duplicate
    """
    from .. import playtest

    first = load_game(a, [*(settings or ()), *(settings_a or ())])
    second = load_game(b, [*(settings or ()), *(settings_b or ())])
    measures = asked.measures()
    with output_files(force) as outputs:
        if report:
            outputs.reserve(report, first, second)
        run = Run(flags)
        found = run.play(
            lambda options: playtest.compare(
                first, second, flags.games, measures=measures, **options
            ),
            matchups=2,
        )
        show = None if as_json else partial(_print_findings, a=a, b=b)
        run.tell(found, show, outputs, report, as_json)


def _print_findings(found: "Comparison", a: str, b: str) -> None:
    from ..playtest import presentation

    alike = presentation.title(found.a) == presentation.title(found.b)
    for letter, each, source in (("A", found.a, a), ("B", found.b, b)):
        print_line(
            f"{letter}: {presentation.title(each)}{f', from {source}' * alike}", style="bold"
        )
    print_setting(
        presentation.shared_setting({"A": found.a, "B": found.b}),
        found.a,
        "The intervals hold together at 95%. Shares differ by percentage points.",
    )
    print_tables(presentation.differences(found))
    out.print()
    for line in presentation.conclusion(found):
        print_line(line)
