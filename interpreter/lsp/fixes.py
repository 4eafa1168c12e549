"""Quick fixes: the word that was probably meant, and each reading of a phrase that has several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..check.readings.edits import Edit
from ..errors import Diagnostic, Span, suggested_word
from ..syntax.lalr import name_pattern
from .analysis import Analysis

_LONGEST_TITLE = 70


@dataclass(frozen=True)
class Fix:
    problem: Diagnostic
    title: str
    edits: Sequence[Edit]
    is_preferred: bool = False


def fixes(analysis: Analysis) -> Iterator[Fix]:
    source = analysis.source
    for problem in (each for each in analysis.problems if each.file == source.name):
        start = len(source.text) - len(source.text.split("\n", problem.line - 1)[-1])
        start += problem.column - 1
        spot = Span(source, start, start + problem.length)
        if (word := suggested_word(problem)) and name_pattern().fullmatch(spot.text):
            yield Fix(problem, f"Change to `{word}`", [Edit(spot, word)], is_preferred=True)
    for ambiguity in analysis.ambiguities:
        for at, reading in enumerate(ambiguity.readings):
            if reading.edits and all(each.span.source == source for each in reading.edits):
                title = f"{'Change to' if at else 'Keep'} {reading.meaning}"
                result = ambiguity.shown(reading.edits)
                if "\n" not in result and len(result) <= _LONGEST_TITLE:
                    title += f": {result}"
                yield Fix(ambiguity.warning(), title, reading.edits)
