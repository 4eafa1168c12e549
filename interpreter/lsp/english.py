"""The rule sheet's words for the line at a position."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from ..analyse.game import analyse
from ..analyse.problems import PastLimit
from ..analyse.typed_play import Do, TypedRules
from ..check.readings.edits import whole_lines
from ..errors import RuleError, Span
from ..expand.constants import constant, evaluate
from ..expand.stages import expand
from ..explain.lines import in_english, phase_in_english, term_in_english
from ..link.options import OptionValue, option_specs, spell
from ..syntax import model
from .analysis import Analysis

_MOST_SETTINGS_TRIED = 2
_LINE = (
    *(model.Statement, model.Part, model.Offer, model.After, model.Order, model.Ties, model.Dummy),
    *(model.Expect, model.Turn, model.Winners),
)


def line_in_english(analysis: Analysis, word: Span) -> str:
    """In Markdown. A line that the default options switch off is tried under others."""
    rules = analysis.rules_at(word)
    entry = next((each for each in analysis.parsed.file.entries if each.span.covers(word)), None)
    if not (rules and entry) or any(each.covers(word) for each in analysis.parsed.skipped):
        return ""
    nodes = [each for each in entry.walk() if isinstance(each, _LINE)]
    if not (on_the_line := _on_the_line(nodes, word)):
        return ""
    part = entry.part if isinstance(entry, model.Replace) else entry
    opening = "Otherwise: " * _follows_else(on_the_line[0], whole_lines(word))
    if isinstance(part, model.Procedure) and _is_worded_for_one_use(analysis, part):
        opening = f"(at its first use) {opening}"
    if text := _worded(rules, part, on_the_line):
        return opening + text
    around = [each for each in nodes if each.span.covers(word)]
    others = [] if rules.example else _other_choices(rules, around)
    for name, value in others[:_MOST_SETTINGS_TRIED]:
        with suppress(RuleError, PastLimit):
            other = analyse(rules.book, rules.options | {name: value}, evaluate)
            if text := _worded(other, part, on_the_line):
                return f"(with `{name}={spell(value)}`) {opening}{text}"
    return ""


def _on_the_line(nodes: Sequence[model.Node], word: Span) -> Sequence[model.Node]:
    """Those that start on the word's line, or else the one whose heading the line continues."""
    line = whole_lines(word)
    starting = [each for each in nodes if line.start <= each.span.start <= line.end]
    last = [each for each in nodes if each.span.start <= line.end][-1:]
    return starting or [each for each in last if each.span.covers(word)]


def _follows_else(node: model.Node, line: Span) -> bool:
    """The sentence of an `else if` says "otherwise" itself."""
    is_branch = line.text.lstrip("} \t").startswith("else") and node.span.start > line.start
    return is_branch and not isinstance(node, model.If)


def _worded(rules: TypedRules, part: model.Node, nodes: Sequence[model.Node]) -> str:
    """The sentence of `if ...: one statement` already has that of the statement in it."""
    speaks_of_trumps = any(isinstance(each, model.Ties) for each in nodes)
    sentences = _sentences(rules, type(part), part.span, speaks_of_trumps)
    text = ""
    for sentence in (sentences[node.span] for node in nodes if node.span in sentences):
        if sentence.casefold() not in text.casefold():
            text = f"{text} {sentence}".lstrip()
    return text


@lru_cache(maxsize=8)
def _sentences(
    rules: TypedRules, kind: type[model.Node], part: Span, speaks_of_trumps: bool
) -> dict[Span, str]:
    """Only expansion finds out whether there are trumps, but it is too slow to run for nothing."""
    if speaks_of_trumps:
        with suppress(RuleError):
            expand(rules)
    for start in rules.starting_values:
        if (value := constant(rules, start.value)) is not None:
            start.variable.initial = value
    if kind is model.Phase:
        return phase_in_english(rules, part)
    if kind in (model.Definition, model.Table):
        return term_in_english(rules, part)
    return in_english(rules)


def _is_worded_for_one_use(analysis: Analysis, part: model.Procedure) -> bool:
    """The sheet may fill a procedure in, with its arguments, at each of several places."""
    calls = (each for each in analysis.nodes_around(part.span) if isinstance(each, Do))
    return len({each.span.text for each in calls if each.instance.part.span == part.span}) > 1


def _other_choices(
    rules: TypedRules, around: Sequence[model.Node]
) -> list[tuple[str, OptionValue]]:
    """For the options that the conditions around a line mention; first the choices named there."""
    tests = (getattr(each, "when", None) or getattr(each, "test", None) for each in around)
    words = [each.span.text for test in tests if test for each in test.walk()]
    choices = [
        (name, value)
        for name, spec in option_specs(rules.book).items()
        if name in words
        for choice in spec.choices
        for value in ((choice[-1], choice[0]) if isinstance(choice, range) else (choice,))
        if value != spec.default
    ]
    return sorted(choices, key=lambda each: spell(each[1]) not in words)
