"""Gather a file, its base and its libraries into one rule book."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TypeVar

from .. import limits
from ..errors import Diagnostic, RuleError, Source, Span
from ..syntax import model
from ..syntax.parser import parse_partially
from .changes import apply_change
from .files import Bundle, Files, Role, link_name
from .parts import Parts, Registry

PartT = TypeVar("PartT", bound=model.Part)


@dataclass(eq=False)
class RuleBook:
    """The parts in force. A game's own part hides a library's part of the same name."""

    source: Source
    title: str
    parts: Parts
    libraries: dict[Source, Parts]
    examples: tuple[model.Example, ...]
    base: "RuleBook | None"
    bundle: Bundle
    # For each other file, the line of this one through which it comes in.
    entrances: dict[str, Span]

    @property
    def start(self) -> Span:
        """Where to point at a problem with the game as a whole."""
        entries = parse_partially(self.source).file.entries
        return entries[0].span if entries else Span(self.source, 0, 0)

    @property
    def is_library(self) -> bool:
        """It has parts, but no title, players or phases."""
        titled = self.start.text.startswith("game")
        is_played = any(isinstance(x, model.Players | model.Phase) for x in self.parts.values())
        return bool(self.parts) and not (titled or is_played)

    def find(self, key: model.Key, seen_from: Source | None = None) -> model.Part | None:
        """A library sees its own parts first, so an author's names never disturb it."""
        return Registry(self.parts, self.libraries).find(key, seen_from)

    def all(self, kind: type[PartT]) -> list[PartT]:
        """The parts of one class, in order, the libraries' first."""
        return [part for part in self.with_hidden(kind) if self.find(part.key) is part]

    def with_hidden(self, kind: type[PartT]) -> list[PartT]:
        """Also those whose names are taken, which their own library may still mention."""
        scopes = (*self.libraries.values(), self.parts)
        return [part for parts in scopes for part in parts.values() if isinstance(part, kind)]

    def one(self, kind: type[PartT]) -> PartT | None:
        return next(iter(self.all(kind)), None)

    def located(self, problem: Diagnostic) -> Diagnostic:
        """A problem in another file, with the line of this file that is likeliest to blame."""
        words = re.findall(r"\w+", problem.source_line) if problem.file in self.entrances else []
        for entry in parse_partially(self.source).file.entries:
            changed = entry.part if isinstance(entry, model.Replace) else entry
            name = getattr(changed, "name", None)
            if isinstance(entry, model.Replace | model.Remove) and name and name.text in words:
                return _with_entrance(problem, entry.span, f"`{name.text}` is changed here.")
        return _with_entrance(problem, self.entrances.get(problem.file))


def _with_entrance(
    problem: Diagnostic, entrance: Span | None, note: str = "That file comes in here."
) -> Diagnostic:
    if entrance is None or any(
        place.file == entrance.source.name for place in (problem, *problem.related)
    ):
        return problem
    related = (*problem.related, entrance.place(note))
    return problem.model_copy(update={"related": related})


def link(source: Source, files: Files) -> RuleBook:
    return _Linker(files, [source]).book(source, ())


def link_partially(source: Source, files: Files) -> tuple[RuleBook, list[Diagnostic]]:
    """The rule book without whatever has an error, and the errors."""
    passed_over: list[Diagnostic] = []
    book = _Linker(files, [source], passed_over).book(source, ())
    return book, [book.located(each) for each in passed_over]


@dataclass
class _Linker:
    files: Files
    sources: list[Source]
    passed_over: list[Diagnostic] | None = None  # without this list, errors are raised
    links: list[tuple[str, str, str]] = field(default_factory=list)
    books: dict[Source, RuleBook] = field(default_factory=dict)

    def report(self, problems: Sequence[Diagnostic]) -> None:
        if self.passed_over is not None:
            self.passed_over += problems
        elif problems:
            raise RuleError(problems)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            self.report(error.diagnostics)

    def book(self, source: Source, chain: tuple[Source, ...]) -> RuleBook:
        parsed = parse_partially(source)
        self.report(parsed.problems)
        entries = parsed.file.entries
        base: RuleBook | None = None
        libraries: dict[Source, Parts] = {}
        entrances: dict[str, Span] = {}

        def bring(reference: model.Name | model.Quoted, role: Role) -> RuleBook:
            other = self.follow(reference, role, (*chain, source))
            libraries.update({key: dict(parts) for key, parts in other.libraries.items()})
            entrances.update(dict.fromkeys([other.source.name, *other.entrances], reference.span))
            return other

        for entry in entries:
            if isinstance(entry, model.Use):
                for reference in entry.libraries:
                    with self.reporting():
                        library = bring(reference, "library")
                        libraries[library.source] = dict(library.parts)
        for entry in (each for each in entries if isinstance(each, model.Extends)):
            with self.reporting():
                if base:
                    raise entry.span.error(
                        "duplicate-name",
                        "A file can extend only one game.",
                        "Make a variant of a variant, or `use` a library.",
                    )
                base = bring(entry.base, "game")

        parts = dict(base.parts) if base else {}
        problems: list[Diagnostic] = []
        for entry in entries:
            try:
                apply_change(entry, Registry(parts, libraries))
            except RuleError as error:
                problems += error.diagnostics
        self.report(problems)
        titles = [entry.text.text for entry in entries if isinstance(entry, model.Title)]
        sources = (source, *(other for other in self.sources if other != source))
        return RuleBook(
            source=source,
            title=titles[0] if titles else PurePath(source.name).stem,
            parts=parts,
            libraries=libraries,
            examples=tuple(entry for entry in entries if isinstance(entry, model.Example)),
            base=base,
            bundle=Bundle(sources, tuple(dict.fromkeys(self.links))),
            entrances=entrances,
        )

    def follow(
        self, reference: model.Name | model.Quoted, role: Role, chain: tuple[Source, ...]
    ) -> RuleBook:
        at = reference.span
        try:
            source = self.files.fetch(reference.text, role, at)
            if source in chain:
                circle = " -> ".join(each.name for each in (*chain[chain.index(source) :], source))
                raise at.error(
                    "cycle",
                    f"These files draw on each other in a circle: {circle}.",
                    "One of them must stand on its own.",
                )
            self.links.append((at.source.name, link_name(reference.text, role), source.name))
            if source not in self.books:
                self.sources.append(source)
                if len(self.sources) > limits.FILES:
                    message = f"A game can draw on at most {limits.FILES} files."
                    raise at.error("limit", message, "Merge some of them.")
                self.books[source] = self.book(source, chain)
        except RuleError as error:
            raise RuleError(_with_entrance(problem, at) for problem in error.diagnostics) from None
        return self.books[source]
