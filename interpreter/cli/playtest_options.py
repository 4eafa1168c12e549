"""The options that `simulate`, `compare`, `sweep` and `find` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .failures import UsageError

if TYPE_CHECKING:
    from ..playtest import Measure

Repeated = list[str] | None

GamesOption = Annotated[
    int | None,
    typer.Option("-n", "--games", metavar="N", help="How many games to play. 10,000 if left out."),
]
SecondsOption = Annotated[
    float | None,
    typer.Option(metavar="N", help="Stop after so long. Without -n, play until then."),
]
RotateOption = Annotated[
    bool, typer.Option("--rotate", help="Move the bots on by one seat each game.")
]
DuplicateOption = Annotated[
    bool,
    typer.Option(
        "--duplicate", help="Play each seed with the bots in every seat, so luck cancels."
    ),
]
JobsOption = Annotated[
    int | None,
    typer.Option("-j", "--jobs", metavar="N", help="How many cores to use. All if left out."),
]
ClusterOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler instead."),
]
ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write one page with charts.")
]
MeasureOption = Annotated[
    Repeated,
    typer.Option(
        metavar="EXPRESSION",
        help="A number to average or a test to count, as a rule file would say it. Repeatable.",
    ),
]
PerOption = Annotated[
    Repeated,
    typer.Option(metavar="table|player|side|hand", help="Take the measures for each of these."),
]
ByOption = Annotated[
    Repeated, typer.Option(metavar="EXPRESSION", help="Group the measures by this. Up to twice.")
]
WhenOption = Annotated[
    Repeated, typer.Option(metavar="CONDITION", help="Take the measures only if this holds.")
]
AtOption = Annotated[
    Repeated,
    typer.Option(
        metavar="deal|match", help="Take the measures as each deal ends, or once a match."
    ),
]


def measures_of(
    expressions: Repeated, per: Repeated, by: Repeated, when: Repeated, at: Repeated
) -> "list[Measure]":
    """The other options hold for every measure, wherever they stand on the line."""
    from ..playtest import Measure

    given = {"per": per, "by": by, "when": when, "at": at}
    shared: dict[str, Any] = {name: [*dict.fromkeys(each)] for name, each in given.items() if each}
    if shared and not expressions:
        raise UsageError(f"--{next(iter(shared))} says how to take a --measure, but there is none.")
    for name in shared.keys() & {"per", "at"}:
        if len(shared[name]) > 1:
            raise UsageError(f"All the measures of a run share one --{name}.")
        (shared[name],) = shared[name]
    if shared.get("per") in ("deal", "match"):
        raise UsageError(f"--per says whose a measure is. Write `--at {shared['per']}`.")
    return [Measure(each, **shared) for each in expressions or ()]
