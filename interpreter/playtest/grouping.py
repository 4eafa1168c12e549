"""Sum a measure's readings by group and game, so that each group is a metric like any other."""

import numpy as np

from .. import limits
from ..api.queries import Query
from ..errors import SetupError
from ..machine.layout import Type
from ..native.results import Numbers
from .evaluation import Readings
from .measures import KeyPart, Measure, key_part, title
from .metrics import Metric, MetricKey

_WIDEST_COUNTED = 2**16  # a range of values that is quicker to count through than to sort


def key_of(measure: Measure, query: Query, group: tuple[KeyPart, ...] | None = None) -> MetricKey:
    """Of one group, or of them all together."""
    what = "share" if query.types[0] is Type.FLAG else "mean"
    return MetricKey("measure", title(measure), what, group)


def grouped(
    measure: Measure, query: Query, readings: Readings, games: int
) -> dict[MetricKey, Metric]:
    """For each group that came up, the sum and the number of its readings in each game."""
    taken = np.flatnonzero(readings.holds)
    if not len(taken):
        return {}
    values, *parts = readings.answers.reshape(len(query.types), -1)[:, taken]
    keys: list[tuple[KeyPart, ...]] = [()]
    groups = np.zeros(len(taken), np.int64)
    for type, part in zip(query.types[1:], parts, strict=True):
        found, places = _distinct(part)
        combined, groups = _distinct(groups * len(found) + places)
        check_groups(measure, len(combined))
        names = [key_part(query.program.layout, type, each) for each in found.tolist()]
        keys = [(*keys[x // len(found)], names[x % len(found)]) for x in combined.tolist()]
    # Equal cards are told alike, and so are one group.
    numbers = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    groups = np.array([numbers[key] for key in keys])[groups]
    cells = groups * games + readings.games[taken // query.owners]
    sums = np.zeros((len(numbers), games), np.int64)
    np.add.at(sums.reshape(-1), cells, values)
    counts = np.bincount(cells, minlength=sums.size).reshape(sums.shape)
    return {
        key_of(measure, query): (sums.sum(axis=0), counts.sum(axis=0)),
        **{key_of(measure, query, key): (sums[at], counts[at]) for key, at in numbers.items()},
    }


def check_groups(measure: Measure, groups: int) -> None:
    if groups > limits.MEASURED_GROUPS:
        raise SetupError(
            f"Grouping by `{'` and `'.join(measure.by)}` makes too many groups: more than "
            f"{limits.MEASURED_GROUPS}. Group by something coarser, such as a number divided by "
            "10, or narrow the measure with --when."
        )


def _distinct(values: Numbers) -> tuple[Numbers, Numbers]:
    """Those that occur, ascending, and the place of each value among them."""
    least = values.min()
    if int(values.max()) - int(least) > _WIDEST_COUNTED:
        return np.unique(values, return_inverse=True)
    occurs = np.bincount(values - least) > 0
    return np.flatnonzero(occurs) + least, (occurs.cumsum() - 1)[values - least]
