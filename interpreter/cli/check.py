"""`adut check`."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import platformdirs
import typer
from rich.text import Text

from ..api.record import Record
from ..console import safe
from ..errors import Diagnostic, Place, counted
from .diagnostics import render
from .failures import AT_FAULT
from .options import JsonOption
from .terminal import err, out, print_json, shell_word

if TYPE_CHECKING:
    from ..check import Report

_MOST_OBSTACLES = 4  # shown under one claim


def check(
    files: Annotated[
        list[str], typer.Argument(metavar="GAME...", help="Bundled games or .game files.")
    ],
    games: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Play this many games of each; 0 reads the text alone. [default: some thousands]",
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    records: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            file_okay=False,
            help="Where to save the games that show faults. [default: the cache folder]",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find what is wrong with rules before anybody plays them.

    Reads the rules and plays seeded games under each setting of the options, then tells every
    problem with its place and a remedy, what was proved, and where and why the rest was not.

    Examples:
      adut check mine.game
      adut check mine.game --games 1000000
      adut check mine.game other.game --strict --json
    """
    from ..check import check as check_file

    folder = records or platformdirs.user_cache_path("adut") / "faults"
    diagnostics: list[dict[str, Any]] = []
    summaries: list[dict[str, Any]] = []
    for file in files:
        with err.status(Text(f"Checking {safe(file)}")) if err.is_terminal else nullcontext():
            report = check_file(file, games=games)
        saved = {each: _save(record, each, folder) for each, record in report.records.items()}
        diagnostics += (
            {**each.model_dump(mode="json"), "record": saved.get(each)}
            for each in report.diagnostics
        )
        summaries.append(_summary(file, report, strict))
        if not as_json:
            _print(file, report, saved, strict)
    if as_json:
        print_json({"diagnostics": diagnostics, "files": summaries})
    if not all(summary["passed"] for summary in summaries):
        raise typer.Exit(AT_FAULT)


def _save(record: Record, problem: Diagnostic, folder: Path) -> str | None:
    """Named after its content, so that checking again adds no file and replaces none."""
    content = record.dumps().encode()
    digest = hashlib.sha256(content).hexdigest()[:8]
    name = f"{Path(record.files[0].name).stem[:40]}-{problem.code}-{digest}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{name}{f'-{copy}' * (copy > 1)}.json" for copy in itertools.count(1))
        path = next(each for each in paths if not each.exists() or each.read_bytes() == content)
        if not path.exists():
            record.save(path)
    except OSError as error:
        err.print(f"No record can be saved in {folder}: {error.strerror}. Try --records FOLDER.")
        return None
    return str(path)


def _summary(file: str, report: "Report", strict: bool) -> dict[str, Any]:
    facts = ("settings", "all_settings", "games", "unfinished", "proved", "sampled", "unsettled")
    passed = report.passes(strict=strict)
    unproved = {
        claim: [each.model_dump(mode="json") for each in places]
        for claim, places in report.unproved.items()
    }
    summary = {"file": file, "passed": passed, "decks": [asdict(each) for each in report.decks]}
    return summary | {name: getattr(report, name) for name in facts} | {"unproved": unproved}


def _print(file: str, report: "Report", saved: dict[Diagnostic, str | None], strict: bool) -> None:
    from ..check.deck_summary import deck_lines

    for problem in report.diagnostics:
        text = render(problem)
        if path := saved.get(problem):
            moves = counted(len(report.records[problem].moves), "move")
            text.append(safe(f"See it happen ({moves}): adut replay {shell_word(path)}") + "\n")
        out.print(text)
    counts = Counter(each.severity for each in report.diagnostics)
    found = [counted(count, severity) for severity, count in counts.items()]
    if report.passes(strict=True):
        found.insert(0, "no problems found" if report.unproved else "no problems")
    if report.passes() and report.unproved:
        found.append(f"{counted(len(report.unproved), 'claim')} not proved")
    colour = "green" if report.passes(strict=strict) else "red"
    colour = "yellow" if colour == "green" and report.unproved else colour
    out.print(Text.assemble((safe(file), "bold"), ": ", (", ".join(found), f"bold {colour}")))
    if report.settings > 1 or (report.settings and not report.all_settings):
        which = "all" if report.all_settings else "a sample of"
        out.print(f"  Checked under {which} {counted(report.settings, 'setting')} of the options.")
    for line in deck_lines(report.decks):
        out.print(f"  {line}")
    stopped = f" ({report.unfinished:,} dragged out and stopped)" if report.unfinished else ""
    played = counted(report.games, "game") + stopped
    if report.passes():
        unopposed = (*report.sampled, *report.unsettled)
        for heading, claims in (
            ("Proved from the text", report.proved),
            (f"Only sampled, in {played}", report.sampled),
            ("Neither proved nor sampled", report.unsettled),
            (
                "Not proved, for the warnings above",
                [each for each in report.unproved if each not in unopposed],
            ),
        ):
            if claims:
                out.print(f"  {heading}:")
            for claim in claims:
                out.print(f"    - {claim}")
                _print_obstacles(report.unproved.get(claim, ()))
    elif report.games:
        out.print(f"  Played {played}.")


def _print_obstacles(places: Sequence[Place]) -> None:
    for place in places[:_MOST_OBSTACLES]:
        where = safe(f"        {place.file}:{place.line}:{place.column}: ")
        out.print(Text.assemble((where, "dim"), safe(place.message)))
    if len(places) > _MOST_OBSTACLES:
        out.print(f"        and {len(places) - _MOST_OBSTACLES:,} more, which --json lists")
