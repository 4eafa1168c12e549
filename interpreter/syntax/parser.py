"""Parse one rule file into the rule model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lark import Token, Tree, UnexpectedInput

from .. import limits
from ..errors import Diagnostic, RuleError, Source, Span
from . import model, prescan
from .builder import Builder
from .lalr import lark
from .recovery import declarations, recovered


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
    for excerpt, tree in list(_stretches(source, problems)):
        if tree is None:
            skipped.append(excerpt.span(0, len(excerpt.text)))
        else:
            entries += Builder(excerpt, problems, skipped).entries(tree)
    span = Span(source, entries[0].span.start, entries[-1].span.end) if entries else None
    file = model.File.model_construct(
        span=span or Span(source, 0, 0), entries=tuple(entries), comments=prescan.comments(source)
    )
    return Parsed(file, _first_of(problems), tuple(sorted(skipped, key=lambda each: each.start)))


def _stretches(
    source: Source, problems: list[Diagnostic]
) -> Iterator[tuple[prescan.Excerpt, Tree[Token] | None]]:
    """Each declaration is parsed by itself, so that after an edit only one is parsed again.

    One has no tree once there are too many problems.
    """
    found = [(each, _declaration_tree(each.text)) for each in declarations(source)]
    # A cut that falls between braces or brackets spoils the stretches on both sides of it.
    if sum(tree is None for _, tree in found) > 1 and (whole := _tree(source.text)):
        found = [(prescan.Excerpt(source, 0, source.text), whole)]
    for excerpt, tree in found:
        if len(problems) > limits.SYNTAX_ERRORS:
            yield excerpt, None
        else:
            yield (excerpt, tree) if tree else recovered(excerpt, problems, limits.SYNTAX_ERRORS)


def parse_expression(source: Source) -> model.Expr:
    return Builder(prescan.Excerpt(source, 0, source.text), [], []).expression(1)


def is_grammatical(text: str) -> bool:
    return _tree(text) is not None


def _tree(text: str) -> Tree[Token] | None:
    try:
        return lark().parse(text, start="file")
    except UnexpectedInput:
        return None


_declaration_tree = lru_cache(maxsize=256)(_tree)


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
