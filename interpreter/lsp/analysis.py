"""All that the quick stages of the compiler can make of one file, however many errors it has."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from ..analyse.game import analyse, analyse_examples
from ..analyse.problems import PastLimit
from ..analyse.typed import Node
from ..analyse.typed_play import TypedRules, with_definitions
from ..analyse.unused import analyse_unused
from ..check.readings import ambiguities
from ..check.readings.ambiguity import Ambiguity
from ..errors import Diagnostic, RuleError, Source, Span
from ..expand.constants import evaluate
from ..link.files import Disk
from ..link.linker import RuleBook, link, link_partially
from ..link.options import OptionValue, example_options, settle
from ..syntax import model
from ..syntax.parser import parse_partially

# A library, or a game that has only been begun, is typed as if it had these.
_STAND_INS = Source("<stand-ins>", "use french\nplayers 4")
_OF_ONE_PHRASE = ("unknown-name", "unknown-card", "type-mismatch", "no-owner")
_BRINGING_NAMES = re.compile(r"\b(?:use|extends|deck|ranks|extra|suit|hands)\b")
_WORD = re.compile(r"\w+")


class Analysis:
    """Each stage runs when it is first needed, since most requests need only some of them."""

    def __init__(self, path: str, unsaved: Mapping[str, str]) -> None:
        self.disk = Disk(unsaved)
        self._link_errors: list[Diagnostic] = []
        try:
            self.source = self.disk.open(path)
        except RuleError as error:  # it is too large
            self.source = Source(path, "")
            self._link_errors += error.diagnostics
        self.parsed = parse_partially(self.source)
        self.book, passed_over = link_partially(self.source, self.disk)
        self._link_errors += passed_over

    def may_depend_on(self, path: str) -> bool:
        lacks_a_file = any(each.code == "missing-file" for each in self._link_errors)
        return lacks_a_file or os.path.realpath(path) in self.disk.sources

    @cached_property
    def rules(self) -> TypedRules | None:
        """Typed for the default options, or None if no deck can be made."""
        rules, _ = _typed(_with_stand_ins(self.book)) if self._missing_parts else self._as_written
        return rules

    def rules_at(self, span: Span) -> TypedRules | None:
        """Those of the example that a place is in, or else the game's."""
        if not any(each.span.covers(span) for each in self.book.examples):
            return self.rules
        examples = (x for x in self._examples[0] if x.example and x.example.span.covers(span))
        return next(examples, self.rules)

    def nodes_around(self, span: Span) -> list[Node]:
        """This file's typed nodes, with those of the example that a place is in.

        A definition has some for each way that it is typed.
        """
        rules = self.rules_at(span)
        if rules and rules.example:
            return [*self._own_nodes, *self._written_here(with_definitions(rules.example))]
        return self._own_nodes

    @cached_property
    def problems(self) -> list[Diagnostic]:
        """Without those that may only follow from a line or a file that could not be read."""
        unread = [each for each in self._link_errors if each.code not in _OF_ONE_PHRASE]
        if any(each not in self.parsed.problems for each in unread):
            return self._link_errors
        found = list(self._link_errors)
        if self._missing_parts:
            found += () if self.book.is_library else self._missing_parts
        else:
            found += (each.warning() for each in self.ambiguities)
            found += (each for each in self._unused[1] if each.file == self.source.name)
            found += *self._as_written[1], *self._examples[1]
        found = list(dict.fromkeys(map(self.book.located, found)))
        return [each for each in found if each in unread or not self._may_follow(each)]

    @cached_property
    def ambiguities(self) -> list[Ambiguity]:
        return ambiguities(self.rules, *self._examples[0]) if self.rules else []

    @cached_property
    def _as_written(self) -> tuple[TypedRules | None, list[Diagnostic]]:
        return _typed(self.book)

    @property
    def _missing_parts(self) -> list[Diagnostic]:
        return [each for each in self._as_written[1] if each.code == "missing-part"]

    @cached_property
    def _examples(self) -> tuple[list[TypedRules], list[Diagnostic]]:
        by_options: dict[tuple[tuple[str, OptionValue], ...], list[model.Example]] = {}
        found: list[TypedRules] = []
        problems: list[Diagnostic] = []
        for example in self.book.examples if self.rules else ():
            with _collecting(problems):
                options = example_options(self.book, example)
                by_options.setdefault(tuple(options.items()), []).append(example)
        for chosen, examples in by_options.items():
            with _collecting(problems):
                found += analyse_examples(self.book, dict(chosen), evaluate, examples)
                problems += found[-1].problems if found else ()
        return found, problems

    @cached_property
    def _unused(self) -> tuple[list[Node], list[Diagnostic]]:
        return analyse_unused(self.rules) if self.rules else ([], [])

    @cached_property
    def _own_nodes(self) -> list[Node]:
        parts = self.rules.parts() if self.rules else ()
        return self._written_here(with_definitions(*parts, *self._unused[0]))

    def _written_here(self, nodes: Iterable[Node]) -> list[Node]:
        return [each for each in nodes if each.span.source == self.source]

    def _may_follow(self, problem: Diagnostic) -> bool:
        """Whether an error may only be there because a line could not be parsed."""
        if not self.parsed.problems or problem.severity != "error":
            return False
        skipped = "\n".join(each.text for each in self.parsed.skipped)
        spot = problem.source_line[problem.column - 1 :][: problem.length]
        return (
            problem.code not in _OF_ONE_PHRASE
            or bool(_BRINGING_NAMES.search(skipped))
            or not set(_WORD.findall(spot)).isdisjoint(_WORD.findall(skipped))
        )


def _typed(book: RuleBook) -> tuple[TypedRules | None, list[Diagnostic]]:
    problems: list[Diagnostic] = []
    with _collecting(problems):
        rules = analyse(book, settle(book, {}), evaluate)
        return rules, list(rules.problems)
    return None, problems


@contextmanager
def _collecting(problems: list[Diagnostic]) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        problems += error.diagnostics
    except PastLimit as error:
        problems.append(error.problem)


def _with_stand_ins(book: RuleBook) -> RuleBook:
    stand_ins = link(_STAND_INS, Disk())
    french = {} if book.one(model.Deck) else stand_ins.libraries
    return replace(book, parts=stand_ins.parts | book.parts, libraries=book.libraries | french)
