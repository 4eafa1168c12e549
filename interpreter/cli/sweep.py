"""`adut sweep`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from .. import limits
from ..api.game import read_book
from ..errors import RuleError
from ..expand.stages import options_fit
from ..link.options import OptionValue, option_specs, settle, spell
from .failures import UsageError
from .options import ForceOption, GameArgument, JsonOption, SetOption, load_game, parse_settings
from .outputs import output_files
from .playtest_options import MeasureFlags, ReportOption, RunFlags, with_flag_groups
from .playtests import Run, print_setting
from .result_tables import print_line, print_tables
from .terminal import out

if TYPE_CHECKING:
    from ..playtest import Sweep

_RANGE = re.compile(r"(-?\d{1,12})\s*\.\.\s*(-?\d{1,12})")


@with_flag_groups
def sweep(
    game: GameArgument,
    swept: Annotated[
        str,
        typer.Argument(
            metavar="NAME=VALUES",
            help="An option and its values: size=1..10, tie=match,deal, or its name for all.",
        ),
    ],
    *,
    settings: SetOption = None,
    flags: RunFlags,
    asked: MeasureFlags,
    report: ReportOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play the same seeds for each value of an option, and tell how the game changes with it.

    Examples:
      adut sweep oh_hell hand_size=1..10 --set deals=1
      adut sweep odynadtsiat tie --bots trained --report tie.html
      adut sweep mine.game target=5,7,11 --measure "highest of score" --at match
    """
    from .. import playtest

    name, equals, listed = (part.strip() for part in swept.partition("="))
    if not name or (equals and not listed):
        raise UsageError(f"A sweep takes NAME=VALUES, such as size=1..10, not `{swept}`.")
    if name in parse_settings(settings):
        raise UsageError(f"`{name}` is swept, so --set cannot also set it.")
    choices = _parsed(listed) if listed else _offered(game, name)
    values = list(islice(_each(choices), limits.SWEPT_VALUES + 1))
    if len(values) > limits.SWEPT_VALUES:
        raise UsageError(f"A sweep takes up to {limits.SWEPT_VALUES} values. Name fewer.")
    if not listed:
        values = _fitting(game, settings, name, values)
    rules, *_ = (load_game(game, [*(settings or ()), f"{name}={spell(x)}"]) for x in values)
    measures = asked.measures()
    with output_files(force) as outputs:
        if report:
            outputs.reserve(report, rules)
        run = Run(flags)
        found = run.play(
            lambda options: playtest.sweep(
                rules, name, values, flags.games, measures=measures, **options
            ),
            matchups=len(values),
        )
        run.tell(found, None if as_json else _print_findings, outputs, report, as_json)


def _parsed(listed: str) -> Iterator[OptionValue | range]:
    for word in map(str.strip, listed.split(",")):
        ends = _RANGE.fullmatch(word)
        if not word or (ends and int(ends[1]) > int(ends[2])):
            raise UsageError(f"`{listed}` is not a list such as 1..5,10. Smaller numbers go first.")
        yield range(int(ends[1]), int(ends[2]) + 1) if ends else word


def _offered(game: str, name: str) -> list[OptionValue | range]:
    """Loading refuses an option that the rules lack, whatever its value."""
    spec = option_specs(read_book(game)).get(name)
    return spec.distinct_choices if spec else [None]


def _fitting(
    game: str, settings: list[str] | None, name: str, values: list[OptionValue]
) -> list[OptionValue]:
    """Those that the other options allow. If that cannot be told, loading says what is wrong."""
    book, given = read_book(game), parse_settings(settings)
    try:
        return [x for x in values if options_fit(book, settle(book, {**given, name: x}))] or values
    except RuleError:
        return values


def _each(choices: Iterable[OptionValue | range]) -> Iterator[OptionValue]:
    for choice in choices:
        yield from choice if isinstance(choice, range) else [choice]


def _print_findings(found: "Sweep") -> None:
    from ..playtest import trends

    print_line(trends.title(found), style="bold")
    print_setting(trends.setting(found), found.simulations[0])
    print_tables([trends.table(found, out.width), *trends.groups(found)])
