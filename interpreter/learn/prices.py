"""What a number that is kept between deals, such as bags, is worth in points.

A playout ends with its deal, so it would miss what such a number costs or brings later. Each has a
price instead, and a playout is also paid for how it changes the seat's lead in that number. The
price is learnt by temporal differences: while those who start with more of the number still get
better payoffs than the others, the price is too low.

That need not settle. Where a lead is larger as a playout ends than at the decisions sampled, the
price feeds on itself. A number whose price runs away is left without one.
"""

import math
from typing import TYPE_CHECKING

from ..machine.instructions import UNSET
from ..native.code import Function
from ..native.frame import Field, Frame, Stop
from ..native.values import REAL, Memory, Value
from ..native.vectors import Matrix
from .facts import facts_of
from .network import NativePolicy, Sample, Setting

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .weights import Weights

_LEARNING_RATE = 0.05
_MOST_DEVIATIONS = 1_000  # of the payoff, that a usual lead may be worth


def worth_of_kept(
    f: Function, policy: NativePolicy, weights: Memory, state: Memory, seat: Value
) -> Value:
    """The seat's leads in the kept numbers at their prices, or nothing once the match is over."""
    worth, settings = f.constant(0.0, REAL), Matrix(weights).at(policy.settings_row)
    for lane, places in _places(policy.frame):
        held = state[f.table(places)[seat]], *(state[at] for at in places)
        own, *numbers = ((each == UNSET).select(0, each) for each in held)
        lead = own - sum(numbers, f.constant(0)) / len(places)
        worth += lead * settings.lane(lane)
    kept: Value = (state[Field.STATUS] == Stop.OVER).select(0.0, worth)
    return kept


class PriceLearner:
    """`deviation` is that of the payoffs before any number has a price."""

    def __init__(self, policy: NativePolicy, deviation: float) -> None:
        self._row, self._places = policy.settings_row, dict(_places(policy.frame))
        self._most_worth = _MOST_DEVIATIONS * max(deviation, 1)

    def adjust(self, weights: "Weights", samples: "NDArray[np.int64]") -> None:
        """Move each by a part of the slope of the payoffs on the mover's lead in that number."""
        states, payoffs = samples[:, Sample.STATE :], samples.view("d")[:, Sample.POINTS]
        prices = weights[0, self._row]
        for lane, places in list(self._places.items()):
            numbers = states[:, places] * (states[:, places] != UNSET)
            leads = numbers[range(len(states)), states[:, Field.PLAYER]] - numbers.mean(axis=1)
            spread = math.fsum(leads**2) + 1
            prices[lane] += _LEARNING_RATE * math.fsum(leads * payoffs) / spread
            if abs(float(prices[lane])) * math.sqrt(spread / (len(leads) + 1)) > self._most_worth:
                prices[lane] = 0
                del self._places[lane]


def _places(frame: Frame) -> list[tuple[int, list[int]]]:
    """Of each kept number: its price's among the settings, and each seat's in a state."""
    kept = enumerate(facts_of(frame.program).kept_numbers, Setting.PRICES)
    return [(lane, [frame.offsets[cell] for cell in cells]) for lane, cells in kept]
