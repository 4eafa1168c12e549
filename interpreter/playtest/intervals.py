"""Estimates and their intervals, from a run's totals."""

from fractions import Fraction
from math import sqrt
from statistics import NormalDist

from .findings import Estimate
from .metrics import MetricKey
from .totals import Term, Totals

RISK = 0.05
_FEWEST_ROUNDS = 5  # for the interval of a mean or a difference


def value_of(totals: Totals, name: MetricKey, matchup: int) -> float:
    return float(_linearised(totals, name, matchup)[0])


def estimate(totals: Totals, name: MetricKey, matchup: int) -> Estimate:
    """For a metric of games that have a seed each."""
    if name.is_share:
        return wilson(value_of(totals, name, matchup), totals.rounds)
    return mean(totals, name, matchup, RISK)


def mean(totals: Totals, name: MetricKey, matchup: int, risk: float) -> Estimate:
    value, weights = _linearised(totals, name, matchup)
    clusters = _clusters(totals, name, matchup)
    variance = _variance(totals, name, weights, clusters)
    if name.is_share:  # a lead in wins
        variance += _one_more(clusters)
    return _around(value, variance, clusters, risk)


def clustered(totals: Totals, name: MetricKey, matchup: int) -> Estimate:
    """For a metric of things that are alike within a round, such as the deals of one match.

    A share gets Wilson's interval for as many independent trials as would give its variance between
    rounds, and fewer if that variance itself comes from few rounds (after Korn and Graubard).
    """
    if not name.is_share:
        return mean(totals, name, matchup, RISK)
    share, weights = _linearised(totals, name, matchup)
    clusters = _clusters(totals, name, matchup)
    if share in (0, 1) or clusters < _FEWEST_ROUNDS:  # nothing shows that a round is not all alike
        return wilson(float(share), clusters)
    variance = _variance(totals, name, weights, clusters) or _one_more(clusters)
    widening = student(1 - RISK / 2, clusters - 1) / NormalDist().inv_cdf(1 - RISK / 2)
    return wilson(float(share), float(share * (1 - share)) / variance / widening**2)


def paired_change(totals: Totals, name: MetricKey, risk: float) -> Estimate:
    """The second matchup less the first. Luck that the two had in common cancels out."""
    (a, a_weights), (b, b_weights) = (_linearised(totals, name, matchup) for matchup in (0, 1))
    weights = {term: -weight for term, weight in a_weights.items()} | b_weights
    clusters = min(_clusters(totals, name, matchup) for matchup in (0, 1))
    variance = _variance(totals, name, weights, clusters)
    if name.is_share and (variance or a != b):
        variance += _one_more(clusters)
    return _around(b - a, variance, clusters, risk)


def _one_more(clusters: float) -> float:
    """A share's variance if one more round had gone differently. A few alike would look certain."""
    return 1 / clusters**2


def _linearised(
    totals: Totals, name: MetricKey, matchup: int
) -> tuple[Fraction, dict[Term, Fraction]]:
    """A mean or a ratio, and how it varies with the means of its terms (the delta method)."""
    top, bottom = (matchup, 0), (matchup, 1)
    above, below = totals.sums[name, top], totals.sums[name, bottom]
    if not below:
        return Fraction(above, totals.rounds), {top: Fraction(1)}
    ratio, scale = Fraction(above, below), Fraction(totals.rounds, below)
    return ratio, {top: scale, bottom: -ratio * scale}


def _clusters(totals: Totals, name: MetricKey, matchup: int) -> float:
    """The rounds behind a metric. A measure's group counts as so many of equal size (Kish)."""
    if name.group != "measure":
        return totals.rounds
    counts = matchup, 1
    return totals.sums[name, counts] ** 2 / totals.products[name, counts, counts]


def _variance(
    totals: Totals, name: MetricKey, weights: dict[Term, Fraction], clusters: float
) -> float:
    """Of a weighted sum of means."""
    rounds, sums = totals.rounds, totals.sums
    spread = Fraction(0)
    for one in weights:
        for other in weights:
            product = totals.products[name, min(one, other), max(one, other)]
            together = product - Fraction(sums[name, one] * sums[name, other], rounds)
            spread += weights[one] * weights[other] * together
    return float(spread / rounds**2 * Fraction(clusters) / Fraction(max(clusters - 1, 1)))


def _around(value: Fraction, variance: float, clusters: float, risk: float) -> Estimate:
    if clusters < _FEWEST_ROUNDS:
        return Estimate(value=float(value), low=None, high=None)
    reach = student(1 - risk / 2, clusters - 1) * sqrt(variance)
    return Estimate(value=float(value), low=float(value) - reach, high=float(value) + reach)


def wilson(share: float, trials: float) -> Estimate:
    z = NormalDist().inv_cdf(1 - RISK / 2)
    middle, scale = share + z**2 / (2 * trials), 1 + z**2 / trials
    reach = z * sqrt(share * (1 - share) / trials + z**2 / (4 * trials**2))
    low = (middle - reach) / scale if share > 0 else 0.0
    return Estimate(value=share, low=low, high=(middle + reach) / scale if share < 1 else 1.0)


def student(probability: float, freedom: float) -> float:
    """A quantile of Student's t, by its expansion in 1/freedom (Abramowitz and Stegun 26.7.5)."""
    z = NormalDist().inv_cdf(probability)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
