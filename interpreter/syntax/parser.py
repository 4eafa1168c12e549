"""Parse one rule file into the rule model."""

from dataclasses import dataclass
from functools import lru_cache

from lark import Token, Tree, UnexpectedInput

from .. import limits
from ..errors import Diagnostic, RuleError, Source, Span
from . import model, outline
from .builder import Builder
from .lalr import lark
from .recovery import recovered


@dataclass(frozen=True)
class Parsed:
    """What could be read of a file. Each statement, row or declaration with an error in its own
    words is left out of `file`, and its span is among those `skipped`."""

    file: model.File
    problems: tuple[Diagnostic, ...]
    skipped: tuple[Span, ...]


def parse(source: Source) -> model.File:
    """The model of a file, or a `RuleError` with all its syntax errors."""
    parsed = parse_partially(source)
    if parsed.problems:
        raise RuleError(parsed.problems)
    return parsed.file


@lru_cache(maxsize=64)
def parse_partially(source: Source) -> Parsed:
    problems: list[Diagnostic] = []
    skipped: list[Span] = []
    entries: list[model.Node] = []
    whole = _tree(source.text)
    stretches = (
        [(outline.Excerpt(source, 0, source.text), whole)]
        if whole
        else list(recovered(source, problems, limits.SYNTAX_ERRORS))
    )
    for excerpt, tree in stretches:
        if tree is None:
            skipped.append(excerpt.span(0, len(excerpt.text)))
        else:
            entries += Builder(excerpt, problems, skipped).entries(tree)
    span = Span(source, entries[0].span.start, entries[-1].span.end) if entries else None
    file = model.File.model_construct(
        span=span or Span(source, 0, 0), entries=tuple(entries), comments=outline.comments(source)
    )
    return Parsed(file, _first_of(problems), tuple(sorted(skipped, key=lambda each: each.start)))


def parse_expression(source: Source) -> model.Expr:
    return Builder(outline.Excerpt(source, 0, source.text), [], []).expression(1)


def is_grammatical(text: str) -> bool:
    return _tree(text) is not None


def _tree(text: str) -> Tree[Token] | None:
    try:
        return lark().parse(text, start="file")
    except UnexpectedInput:
        return None


def _first_of(problems: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    told = sorted(dict.fromkeys(problems), key=lambda each: (each.line, each.column))
    if len(told) > limits.SYNTAX_ERRORS:
        too_many = {
            "code": "limit",
            "message": f"There are more than {limits.SYNTAX_ERRORS} errors; the next one is here.",
            "remedy": "Mend those above, and try again.",
        }
        told[limits.SYNTAX_ERRORS :] = [told[limits.SYNTAX_ERRORS].model_copy(update=too_many)]
    return tuple(told)
