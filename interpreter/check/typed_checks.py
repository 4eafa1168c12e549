"""What the typed rules alone show: phrases that mislead, and errors in parts that nothing uses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..analyse.typed_play import TypedRules
from ..analyse.unused import analyse_unused
from ..errors import Diagnostic
from .readings import ambiguities


def misreadings(typed: Iterable[TypedRules]) -> Iterator[Diagnostic]:
    return (each.warning() for each in ambiguities(*typed))


def errors_in_unused_parts(rules: TypedRules, used: set[int]) -> Iterator[Diagnostic]:
    """`used` has the id() of each part that some setting or example mentions."""
    _, problems = analyse_unused(replace(rules, used=used))
    return (each for each in problems if each.file == rules.book.source.name)
