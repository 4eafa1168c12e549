"""Check a file: load it under each setting, read it, then play it."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ..analyse.typed_play import TypedRules
from ..api.compiled import compiled_game
from ..api.examples import example_game, run_example
from ..api.game import Game, read_book
from ..core.tree import Rules
from ..errors import Diagnostic, RuleError, SetupError, Span
from ..link.linker import RuleBook
from ..syntax import model
from . import tables, text, typed_checks
from .claims import CLAIMS, NO_LEAKS, unproved
from .deck_summary import summaries
from .facts import Facts
from .idle import Usage
from .leaks import leaks
from .report import Findings, Report
from .settings import Setting, choose_settings
from .survey import survey

if TYPE_CHECKING:
    from .playing import Playing

_WORK = 600_000  # on the text of all settings together; a second does about 200,000
_MOST_WORK = 180_000  # on one setting
_CLOSER_WORK = 100_000  # on a second look at the defaults, and again at all the others together
_PLAYABLE = {"leak", "table-overlap", "contradiction"}  # errors that stop no game


def check(game: str | os.PathLike[str], *, games: int | None = None) -> Report:
    """Check a bundled game or a rule file. `games` is how many to play; 0 reads the text alone."""
    if games is not None and games < 0:
        raise SetupError(f"The number of games cannot be {games}.")
    try:
        return check_book(read_book(game), games)
    except RuleError as error:
        return Report(error.diagnostics)


def check_book(book: RuleBook, games: int | None) -> Report:
    if book.is_library:
        return Report((_library_note(book), *tables.overlaps(book, None, ())))
    return _Check(book, games).report()


def _library_note(book: RuleBook) -> Diagnostic:
    return book.start.diagnostic(
        "library",
        "With no players and no phases this is a library, so only its syntax is checked.",
        "Check a game that says `use` of it.",
        severity="note",
    )


class _Check:
    def __init__(self, book: RuleBook, games: int | None) -> None:
        self.book = book
        self.games = games
        self.settings = choose_settings(book)
        self._default: Game | None = None
        with suppress(RuleError):  # it is told when the settings are loaded
            self._default = Game(book, self.settings.chosen[0])
            self.settings = self.settings.for_size(len(compiled_game(self._default).program.code))
        self.findings = Findings(self.settings.chosen)
        self.usage = Usage(book)
        self.loaded: list[tuple[Game, Rules]] = []
        self.typed: list[TypedRules] = []  # of each setting that loads, then of each example
        self.surveys: list[Facts] = []
        self.possible_leaks: list[tuple[Setting, Diagnostic]] = []

    def report(self) -> Report:
        for setting in self.settings.chosen:
            self._load(setting)
        self._read()
        playing = self._play() if self.loaded and self.games != 0 else None
        for problem in self._across_settings(playing):
            self.findings.add(problem)
        for problem in typed_checks.misreadings(self.typed):
            self.findings.add(problem)
        told = [(self.book.located(problem), record) for problem, record in self.findings.told()]
        problems = [problem for problem, _ in told if problem.severity != "note"]
        found = {problem.code for problem in problems}
        unopposed = [claim for claim, codes in CLAIMS.items() if not codes & found]
        surveys = [
            (game.options, facts)
            for (game, _), facts in zip(self.loaded, self.surveys, strict=True)
        ]
        obstacles = unproved(
            problems, surveys, self.possible_leaks, self.findings, all_load=self._all_load
        )
        proved = [claim for claim in unopposed if claim not in obstacles]
        played_out = playing and playing.finished and not self.findings.codes()
        sampled = [each for each in unopposed if played_out and each not in (*proved, NO_LEAKS)]
        return Report(
            diagnostics=tuple(problem for problem, _ in told),
            records={problem: record for problem, record in told if record},
            settings=len(self.loaded),
            all_settings=self.settings.exhaustive,
            games=playing.games if playing else 0,
            unfinished=playing.unfinished if playing else 0,
            proved=tuple(proved),
            sampled=tuple(sampled),
            decks=summaries(self.typed[: len(self.loaded)]),
            unsettled=tuple(claim for claim in unopposed if claim not in (*proved, *sampled)),
            unproved=obstacles,
        )

    @property
    def _all_load(self) -> bool:
        return len(self.loaded) == len(self.settings.chosen)

    def _load(self, setting: Setting) -> None:
        try:
            is_default = setting is self.settings.chosen[0]
            game = self._default if is_default and self._default else Game(self.book, setting)
        except RuleError as error:
            for problem in error.diagnostics:
                self.findings.add(problem, setting)
        else:
            self.typed.append(compiled_game(game).typed)
            self.loaded.append((game, compiled_game(game).rules))

    def _read(self) -> None:
        work, searched = _WORK, Counter[Span]()
        for index, (game, rules) in enumerate(self.loaded):
            # The defaults matter most, so the earlier settings may take more than their share.
            share = min(_MOST_WORK, work, 3 * work // (len(self.loaded) - index))
            closer = _CLOSER_WORK // (len(self.loaded) if index else 1)
            facts, done = survey(rules, share, closer)
            work = max(0, work - done)
            self.surveys.append(facts)
            self.usage.add(rules, facts)
            for problem in text.problems(self.book, rules, facts):
                self.findings.add(problem, game.options)
            reached = facts.reached if facts.complete else None
            for leak in leaks(rules, compiled_game(game).program, reached, searched):
                if leak.severity == "note":  # it cannot be ruled out, but nothing speaks for it
                    self.possible_leaks.append((game.options, leak))
                else:
                    self.findings.add(leak, game.options)

    def _play(self) -> "Playing":
        from .playing import Playing  # loads LLVM and numpy

        playing = Playing(self.findings, len(self.loaded), self.games)
        for game, rules in self.loaded:
            playing.play(game, rules)
        return playing

    def _across_settings(self, playing: "Playing | None") -> Iterator[Diagnostic]:
        layouts = (rules.layout for _, rules in self.loaded)
        layout = max(layouts, key=lambda each: len(each.cards), default=None)
        yield from tables.overlaps(self.book, layout, self.surveys)
        yield from self.usage.rule_problems()
        if not self._all_load:
            return
        broken = self.findings.codes() - _PLAYABLE
        yield from self._examples()
        yield from self.usage.unused()
        yield from typed_checks.errors_in_unused_parts(self.typed[0], self.usage.used)
        if "unset-value" not in broken:
            yield from self.usage.never_set()
        # What lies beyond a fault is out of reach only until that is mended.
        if not broken:
            yield from self.usage.unreachable(every_setting=self.settings.exhaustive)
            if playing:
                yield from self.usage.never_fired(playing.fired, playing.games)

    def _examples(self) -> Iterator[Diagnostic]:
        """What keeps an example from loading. Whether it holds is for `adut test` to say."""
        for example in self.book.examples:
            try:
                self.typed.append(compiled_game(example_game(self.book, example)).typed)
                self.usage.used |= self.typed[-1].used
            except RuleError as error:
                yield from error.diagnostics
                continue
            if any(isinstance(step, model.Stack) for step in example.steps):
                failures = run_example(self.book, example).failures
                yield from (each for each in failures if each.code == "unknown-card")
