"""How a command conducts a playtest: its progress, Ctrl-C, and what it tells at the end."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import typer

from ..console import progress_bar
from ..errors import counted
from .failures import status_after
from .outputs import OutputFiles
from .playtest_options import RunFlags
from .result_tables import print_line
from .terminal import err, out

if TYPE_CHECKING:
    from ..playtest import Comparison, Simulation, Sweep
    from ..playtest.plan import RunOptions

FoundT = TypeVar("FoundT")
ReportedT = TypeVar("ReportedT", "Simulation", "Comparison", "Sweep")

_SECONDS_BETWEEN_MARKS = 1.0
_SECONDS_THAT_ARE_LONG = 15
_UNITS = {"year": 365 * 86_400, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


class Run:
    def __init__(self, flags: RunFlags) -> None:
        self._flags = flags
        self._stop: KeyboardInterrupt | None = None

    def play(
        self,
        playtest: "Callable[[RunOptions], FoundT]",
        *,
        matchups: int = 1,
        usual_games: int | None = None,
        may_end_early: bool = False,
    ) -> FoundT:
        """After Ctrl-C it gives what was found so far, and `finish` then ends the command."""
        from ..playtest.runs import USUAL_GAMES, Interrupted

        flags = self._flags
        games = flags.games or (None if flags.seconds else usual_games or USUAL_GAMES)
        forecast = _Forecast(None if flags.seconds else games, may_end_early)
        with _progress_bar(games, matchups) as show:
            if "trained" not in flags.bots:  # training has a bar of its own, which comes first
                show(0)

            def progress(done: int) -> None:
                forecast.update(done)
                show(done)

            try:
                return playtest(flags.keywords(progress))
            except Interrupted as stop:
                self._stop = cast(KeyboardInterrupt, stop.__cause__)
                return cast(FoundT, stop.found)

    def tell(
        self,
        found: ReportedT,
        print_findings: Callable[[ReportedT], None] | None,
        outputs: OutputFiles,
        report: Path | None,
        as_json: bool,
        save_more: Callable[[], None] = lambda: None,
    ) -> None:
        from ..playtest import html

        try:
            if print_findings:
                print_findings(found)
        finally:  # also when the reader of a pipe has gone
            save_more()
            if report:
                outputs.save(report, "report", lambda: html(found))
        if as_json:
            outputs.print_json(found.model_dump(mode="json"))
        self.finish(found.games, found.seed, is_printed=bool(print_findings))

    def finish(self, games: int, seed: int, *, is_printed: bool, has_enough: bool = False) -> None:
        """Say how to repeat a run that was cut short, among its findings if they are printed."""
        flags = self._flags
        is_whole = has_enough or (flags.games is not None and games >= flags.games)
        if self._stop or (flags.seconds and not is_whole):
            why = "Interrupted" if self._stop else "The time ran out"
            instead = ", in place of --seconds," if flags.seconds else ""
            (out if is_printed else err).print(
                f"\n{why} after {counted(games, 'game')}. "
                f"`-n {games} --seed {seed}`{instead} repeats this run."
            )
        if self._stop:
            raise typer.Exit(status_after(self._stop))


def print_setting(
    lines: Iterable[str], found: "Simulation", intervals: str = "Brackets and ± give 95% intervals."
) -> None:
    """Who played how much, and how the figures are to be read."""
    from ..playtest.presentation import caveats

    for line in lines:
        print_line(line)
    for line in (intervals, *caveats(found)):
        print_line(line, style="dim")


class _Forecast:
    """Says once how long a long run will take. The first short ranges would mislead it."""

    def __init__(self, games: int | None, may_end_early: bool) -> None:
        self._games = games
        self._bound = "up to" if may_end_early else "about"
        self._marks: list[tuple[float, int]] = []  # the time and the games, about once a second

    def update(self, done: int) -> None:
        now, marks = time.monotonic(), self._marks
        if self._games is None or (marks and now - marks[-1][0] < _SECONDS_BETWEEN_MARKS):
            return
        marks.append((now, done))
        if len(marks) < 3:
            return
        began, done_then = marks[1]
        left = (self._games - done) * (now - began) / (done - done_then)
        if left > _SECONDS_THAT_ARE_LONG:
            unit = next(name for name, length in _UNITS.items() if left >= 1.5 * length)
            err.print(
                f"This will take {self._bound} {counted(round(left / _UNITS[unit]), unit)} more. "
                "Ctrl-C prints what is found so far."
            )
            self._games = None


@contextmanager
def _progress_bar(games: int | None, matchups: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal while the games are played, and then how long they took."""
    began, rounds = time.perf_counter(), 0
    caption = "{task.completed:,}" + (f" of {games:,}" if games else "") + " games"
    with progress_bar(err, games, caption) as update:

        def show(done: int) -> None:
            nonlocal rounds
            update(rounds := done)

        yield show
    if rounds and err.is_terminal:
        seconds = time.perf_counter() - began
        err.print(f"Played {matchups * rounds:,} in {seconds:.1f} s.", style="dim")
