"""Parts that do nothing under any setting. Only those of the file being checked are told of."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..core import tree
from ..core.tree import Rules
from ..errors import Diagnostic, Span, counted
from ..link.linker import RuleBook
from ..machine.program import Tally
from ..syntax import model
from . import static
from .facts import Facts
from .obligations import idle_rules

_MENTIONED = model.Option | model.Zone | model.Value | model.Table | model.Definition
_BLANK = re.compile(r"(?:[\s;]|#[^\n]*\n)*")
_NEVER = {
    "phase": "The phase `{}` never ran",
    "rule": "The rule `{}` never took a move away",
    "move": "The move `{}` was never made",
    "row": "The row `{}` was never used",
    "announcement": "This was never announced",
    "end": "The ending `{}` never came",
}


@dataclass
class Usage:
    """What is used, reached and set under at least one of the settings so far."""

    book: RuleBook
    used: set[int] = field(default_factory=set)
    present: set[Span] = field(default_factory=set)
    reached: set[Span] = field(default_factory=set)
    begun: set[Span] = field(default_factory=set)  # phases and endings
    read: set[Span] = field(default_factory=set)
    changed: set[Span] = field(default_factory=set)
    built_in: set[Span] = field(default_factory=set)
    clashes: dict[Span, Diagnostic | None] = field(default_factory=dict)

    def add(self, rules: Rules, facts: Facts) -> None:
        self.used |= rules.used
        self.built_in |= {each.span for each in rules.built_in.values()}
        self.read |= {each.span for each in static.read_in(rules.body)}
        self.changed |= {each.span for each in static.assignments(rules)}
        for each in tree.statements(rules.body):
            self.present.add(each.span)
            if each in facts.reached or not facts.complete:
                self.reached.add(each.span)
                if isinstance(each, tree.Count):
                    self.begun.add(each.span)
        for rule, clash in idle_rules(rules):
            if clash is None or rule.tally.span not in self.clashes:
                self.clashes[rule.tally.span] = clash

    def rule_problems(self) -> Iterator[Diagnostic]:
        return filter(None, self.clashes.values())

    def unused(self) -> Iterator[Diagnostic]:
        for part in self._own(self.book.parts.values()):
            if not isinstance(part, _MENTIONED | model.Procedure | model.Rule):
                continue
            name, is_rule = part.name.text, isinstance(part, model.Rule)
            if id(part) not in self.used and part.span not in self.built_in:
                yield part.name.span.diagnostic(
                    "unused",
                    f"Nothing obeys the rule `{name}`." if is_rule else f"Nothing uses `{name}`.",
                    f"Add `obey {name}` where it applies." if is_rule else "Use it, or remove it.",
                    severity="warning",
                )

    def never_set(self) -> Iterator[Diagnostic]:
        unset = self.read - self.changed - self.built_in
        for part in self._own(self.book.parts.values()):
            if part.span in unset and isinstance(part, model.Value) and part.initial is None:
                yield part.name.span.diagnostic(
                    "unset-value",
                    f"`{part.name.text}` is read, but nothing ever sets it.",
                    f"Add `set {part.name.text} to ...` where it changes.",
                    severity="warning",
                )

    def unreachable(self, *, every_setting: bool) -> list[Diagnostic]:
        """With only a sample of settings, what options switch off may be on under the others."""
        found, dead = [], self.present - self.reached
        for part in self._own(self.book.parts.values()):
            absent = part.span not in self.present
            if part.span in self.begun or (absent and not every_setting):
                continue
            if isinstance(part, model.Phase):
                message = f"The phase `{part.name.text}` can never run."
                remedy = "Change its `when`, or what comes before it."
                found.append(
                    part.span.diagnostic("unreachable", message, remedy, severity="warning")
                )
            elif isinstance(part, model.Ending):
                message = f"The ending `{part.name.text}` can never come."
                remedy = "Change its condition, the scoring, or the endings before it."
                code = "unreachable-target"
                found.append(part.span.diagnostic(code, message, remedy, severity="warning"))
            else:
                continue
            dead = {span for span in dead if not part.span.covers(span)}
        last: Span | None = None
        for span in sorted(dead, key=lambda span: (span.start, -span.end)):
            if span.source != self.book.source or span == self.book.start:
                continue
            if last is None or not _BLANK.fullmatch(span.source.text[last.end : span.start]):
                message, remedy = (
                    "Play can never come here.",
                    "Change what leads here, or remove it.",
                )
                found.append(span.diagnostic("unreachable", message, remedy, severity="warning"))
            last = span if last is None or span.end > last.end else last
        return found

    def never_fired(self, fired: dict[Tally, int], games: int) -> Iterator[Diagnostic]:
        played = counted(games, "game")
        for tally, count in fired.items():
            span = tally.span
            told = self.clashes.get(span) or (
                tally.kind != "rule" and span in self.present and span not in self.begun
            )
            if not count and not told and span.source == self.book.source:
                yield span.diagnostic(
                    "never-fired",
                    f"{_NEVER[tally.kind].format(tally.name)} in {played}.",
                    "It may just be rare. An `example` can show that it works.",
                    severity="note",
                )

    def _own(self, parts: Iterable[model.Part]) -> list[model.Part]:
        return [part for part in parts if part.span.source == self.book.source]
