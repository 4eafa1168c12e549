"""The options that `simulate`, `compare`, `sweep` and `find` share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .failures import UsageError
from .options import BotsOption, EngineOption, SeedOption

if TYPE_CHECKING:
    from ..playtest import Measure
    from ..playtest.plan import RunOptions

Repeated = list[str] | None

JobsOption = Annotated[
    int | None,
    typer.Option("-j", "--jobs", metavar="N", help="How many cores to use. All if left out."),
]
ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write one page with charts.")
]


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of each parameter that is a dataclass, as options in its place."""
    own, groups, flat = inspect.signature(command), {}, list[inspect.Parameter]()
    for name, parameter in own.parameters.items():
        if is_dataclass(group := parameter.annotation) and isinstance(group, type):
            groups[name] = group
            flat += inspect.signature(group).parameters.values()
        else:
            flat.append(parameter)

    @functools.wraps(command)
    def grouping(**given: Any) -> None:
        made = {
            name: group(**{each.name: given.pop(each.name) for each in fields(group)})
            for name, group in groups.items()
        }
        command(**given, **made)

    signature = own.replace(parameters=[each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    vars(grouping)["__signature__"] = signature
    grouping.__annotations__ = {each.name: each.annotation for each in flat}
    return grouping


@dataclass(frozen=True)
class RunFlags:
    games: Annotated[
        int | None,
        typer.Option(
            "-n", "--games", metavar="N", help="How many games to play. 10,000 if left out."
        ),
    ] = None
    seconds: Annotated[
        float | None,
        typer.Option(metavar="N", help="Stop after so long. Without -n, play until then."),
    ] = None
    seed: SeedOption = None
    bots: BotsOption = "random"
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move the bots on by one seat each game.")
    ] = False
    duplicate: Annotated[
        bool,
        typer.Option(
            "--duplicate", help="Play each seed with the bots in every seat, so luck cancels."
        ),
    ] = False
    jobs: JobsOption = None
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler instead."),
    ] = None
    engine: EngineOption = "auto"

    def keywords(self, progress: Callable[[int], None]) -> "RunOptions":
        return {
            "seconds": self.seconds,
            "seed": self.seed,
            "bots": self.bots,
            "rotate": self.rotate,
            "duplicate": self.duplicate,
            "jobs": self.jobs,
            "cluster": self.cluster,
            "engine": self.engine,
            "progress": progress,
        }


@dataclass(frozen=True)
class MeasureFlags:
    measure: Annotated[
        Repeated,
        typer.Option(
            metavar="EXPRESSION",
            help="A number to average or a test to count, as a rule file would say it. Repeatable.",
        ),
    ] = None
    per: Annotated[
        Repeated,
        typer.Option(metavar="table|player|side|hand", help="Take the measures for each of these."),
    ] = None
    by: Annotated[
        Repeated,
        typer.Option(metavar="EXPRESSION", help="Group the measures by this. Up to twice."),
    ] = None
    when: Annotated[
        Repeated, typer.Option(metavar="CONDITION", help="Take the measures only if this holds.")
    ] = None
    at: Annotated[
        Repeated,
        typer.Option(
            metavar="deal|match", help="Take the measures as each deal ends, or once a match."
        ),
    ] = None

    def measures(self) -> "list[Measure]":
        """The other options hold for every measure, wherever they stand on the line."""
        from ..playtest import Measure

        given = {"per": self.per, "by": self.by, "when": self.when, "at": self.at}
        shared: dict[str, Any] = {name: [*dict.fromkeys(x)] for name, x in given.items() if x}
        if shared and not self.measure:
            first = next(iter(shared))
            raise UsageError(f"--{first} says how to take a --measure, but there is none.")
        for name in (each for each in ("per", "at") if each in shared):
            if len(shared[name]) > 1:
                raise UsageError(f"All the measures of a run share one --{name}.")
            (shared[name],) = shared[name]
        if shared.get("per") in ("deal", "match"):
            raise UsageError(f"--per says whose a measure is. Write `--at {shared['per']}`.")
        return [Measure(each, **shared) for each in self.measure or ()]
