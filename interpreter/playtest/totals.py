"""Sums over games. They are whole numbers, so ranges of games merge exactly in any order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ..native.results import Results
from .metrics import (
    ANSWERS,
    CHOICES,
    DEALS,
    DECISIONS,
    LEAD_CHANGES,
    MARGIN,
    Metric,
    MetricKey,
    PerGame,
)

_DIGITS = 4  # histograms keep so many of a value, which bounds their size
_WITH_HISTOGRAMS = (MARGIN, DEALS, DECISIONS, LEAD_CHANGES)

Term = tuple[int, int]  # a matchup, and one of the arrays of its metric


class PlayedGames(NamedTuple):
    """One matchup's games of a range."""

    games: range
    metrics: dict[MetricKey, Metric]
    results: Results


@dataclass
class Totals:
    """Rounds are independent, and the games of one round are not, so the products are by round.

    Those across matchups are kept only if they are `paired`.
    """

    paired: bool = False
    rounds: int = 0
    sums: Counter[tuple[MetricKey, Term]] = field(default_factory=Counter)
    products: Counter[tuple[MetricKey, Term, Term]] = field(default_factory=Counter)
    histograms: defaultdict[tuple[MetricKey, int], Counter[int]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    first_games: dict[tuple[MetricKey, int], int] = field(default_factory=dict)

    def merge(self, other: "Totals") -> None:
        self.rounds += other.rounds
        self.sums.update(other.sums)
        self.products.update(other.products)
        for key, counts in other.histograms.items():
            self.histograms[key].update(counts)
        for key, number in other.first_games.items():
            self._note_first(key, number)

    def add(self, rounds: int, played: Iterable[PlayedGames]) -> None:
        """Add so many rounds, as each matchup played them."""
        self.rounds += rounds
        terms: defaultdict[MetricKey, dict[Term, _Series]] = defaultdict(dict)
        for matchup, (games, metrics, results) in enumerate(played):
            self.histograms[CHOICES, matchup].update(_occurring(results.choices, 0))
            self.histograms[ANSWERS, matchup].update(_occurring(results.answers, 0))
            for name, arrays in metrics.items():
                parts = [_series(each) for each in arrays]
                if name in _WITH_HISTOGRAMS or (name.group, name.what) == ("seat", "score"):
                    self.histograms[name, matchup].update(_histogram(parts[0]))
                if name.what == "games" and parts[0].total:
                    self._note_first((name, matchup), games[int(arrays[0].argmax())])
                if len(games) > rounds:  # a mean of games becomes a ratio of rounds
                    ratio = (*arrays, np.ones(len(games), np.int64))[:2]
                    parts = [_series(each.reshape(rounds, -1).sum(axis=1)) for each in ratio]
                terms[name] |= {(matchup, at): each for at, each in enumerate(parts)}
            if not self.paired:
                self._add_terms(terms)
                terms.clear()
        self._add_terms(terms)

    def _add_terms(self, terms: Mapping[MetricKey, dict[Term, "_Series"]]) -> None:
        for name, each in terms.items():
            for term, series in each.items():
                self.sums[name, term] += series.total
            for one, other in combinations_with_replacement(each, 2):
                self.products[name, one, other] += _product(each[one], each[other])

    def _note_first(self, key: tuple[MetricKey, int], number: int) -> None:
        self.first_games[key] = min(number, self.first_games.get(key, number))


class _Series(NamedTuple):
    """Most metrics are flags or never vary, and knowing that saves passes over them."""

    values: PerGame
    least: int
    most: int
    total: int


def _series(values: PerGame) -> _Series:
    if values.dtype == bool:
        return _Series(values, 0, 1, int(np.count_nonzero(values)))
    least, most = int(values.min()), int(values.max())
    return _Series(values, least, most, least * len(values) if least == most else int(values.sum()))


def _product(one: _Series, other: _Series) -> int:
    """The sum of their products, game by game."""
    if one.least == one.most:
        return one.least * other.total
    if one is other and (one.least, one.most) == (0, 1):
        return one.total
    if one.values.dtype == other.values.dtype == bool:
        return int(np.count_nonzero(one.values & other.values))
    if max(one.most, -one.least) * max(other.most, -other.least) * len(one.values) >= 2**63:
        return int(one.values.astype(object) @ other.values.astype(object))
    return int(np.einsum("i,i", one.values, other.values))


def _histogram(series: _Series) -> dict[int, int]:
    if max(series.most, -series.least) < 10**_DIGITS:
        return _occurring(np.bincount(series.values - series.least), series.least)
    values, times = np.unique(series.values, return_counts=True)
    counts: Counter[int] = Counter()
    for value, count in zip(values.tolist(), times.tolist(), strict=True):
        counts[round(value, min(0, _DIGITS - len(str(abs(value)))))] += count
    return counts


def _occurring(counts: PerGame, least: int) -> dict[int, int]:
    """By value, the counts that are not 0. The first of them is for the value `least`."""
    seen = np.flatnonzero(counts)
    return dict(zip((seen + least).tolist(), counts[seen].tolist(), strict=True))
