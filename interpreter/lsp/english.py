"""The rule sheet's words for the line at a position."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ..analyse.game import analyse
from ..analyse.problems import PastLimit
from ..analyse.typed_play import Do, TypedRules
from ..check.readings.edits import whole_lines
from ..errors import RuleError, Span
from ..expand.constants import evaluate
from ..expand.stages import expand
from ..explain.lines import in_english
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
    if rules is None or any(each.covers(word) for each in analysis.parsed.skipped):
        return ""
    entry = next((each for each in analysis.parsed.file.entries if each.span.covers(word)), None)
    nodes = [each for each in entry.walk() if isinstance(each, _LINE)] if entry else []
    around = [each for each in nodes if each.span.covers(word)]
    line = whole_lines(word)
    worded = [each for each in nodes if line.start <= each.span.start <= line.end]
    if around and not any(around[-1].span.start < each.span.start <= line.end for each in nodes):
        worded = worded or around[-1:]  # which this line continues
    opening = ""
    if line.text.lstrip("} \t").startswith("else") and worded and worded[0].span.start > line.start:
        opening = "" if isinstance(worded[0], model.If) else "Otherwise: "
    part = entry.part if isinstance(entry, model.Replace) else entry
    phase = part.span if isinstance(part, model.Phase) else None
    if isinstance(part, model.Procedure) and _is_worded_for_one_use(analysis, part):
        opening = f"(at its first use) {opening}"
    if text := _joined(_sentences(rules, phase), worded):
        return opening + text
    others = _other_choices(rules, around) if worded and not rules.example else ()
    for name, value in islice(others, _MOST_SETTINGS_TRIED):
        with suppress(RuleError, PastLimit):
            other = analyse(rules.book, rules.options | {name: value}, evaluate)
            if text := _joined(_sentences(other, phase), worded):
                return f"(with `{name}={spell(value)}`) {opening}{text}"
    return ""


@lru_cache(maxsize=8)
def _sentences(rules: TypedRules, phase: Span | None) -> dict[Span, str]:
    """For a line of one phase, it saves time to leave the others out."""
    phases = tuple(each for each in _settled(rules).phases if phase in (None, each.span))
    return in_english(replace(rules, phases=phases))


@lru_cache(maxsize=4)
def _settled(rules: TypedRules) -> TypedRules:
    with suppress(RuleError):
        expand(rules)
    return rules


def _is_worded_for_one_use(analysis: Analysis, part: model.Procedure) -> bool:
    """The sheet may fill a procedure in, with its arguments, at each of several places."""
    uses = (x for x in analysis.nodes if isinstance(x, Do) and x.instance.part.span == part.span)
    return len({each.span.text for each in uses}) > 1


def _joined(sentences: dict[Span, str], nodes: Sequence[model.Node]) -> str:
    """The sentence of `if ...: one statement` already has that of the statement in it."""
    text = ""
    for sentence in (sentences[node.span] for node in nodes if node.span in sentences):
        if sentence.casefold() not in text.casefold():
            text = f"{text} {sentence}".lstrip()
    return text


def _other_choices(
    rules: TypedRules, around: Sequence[model.Node]
) -> Iterator[tuple[str, OptionValue]]:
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
    return iter(sorted(choices, key=lambda each: spell(each[1]) not in words))
