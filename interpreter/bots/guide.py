"""How a learnt policy guides the search, in IR: it plays the playouts, and judges the moves made.

The policy is asked only what the seat to move would do with what that seat has seen in a sampled
world, so no playout gains from seeing the others' cards.
"""

from ..learn.network import NativePolicy
from ..learn.playout import PolicyPlayer
from ..native.code import Function, Module
from ..native.frame import Frame
from ..native.values import POINTER, REAL, WORD, Value

STEPS_PER_CHOICE = 2_000  # what asking the policy costs, in the machine's steps
BIT = 256  # the units of surprise in one bit
# Nobody plays just as the policy does. So its chances are flattened by this many square roots,
# and this share of the moves is taken to be random.
_ROOTS = 4
_STRAYING = 0.1

_FRACTION_BITS, _ONE = 52, 0x3FF << 52  # of a double


class Guide(PolicyPlayer):
    """`surprise(state, weights, move)` gives how unlikely it is that a player makes that move
    there, as -log2 in units of `BIT`.
    """

    def __init__(
        self, module: Module, frame: Frame, policy: NativePolicy, legal: Function, play: Function
    ) -> None:
        assert (frame.offsets, frame.words) == (policy.frame.offsets, policy.frame.words)
        super().__init__(policy, legal, play)
        self.surprise = module.function("surprise", POINTER, WORD, WORD)
        self._define_surprise(self.surprise)

    def _define_surprise(self, f: Function) -> None:
        state, weights, move = f.arguments
        moves, chances = f.array(self._frame.most_moves), f.array(self._frame.most_moves, REAL)
        count = f.call_at(f.constant(self.policy.chances.address), state, weights, moves, chances)
        own, total = f.variable(0.0, REAL), f.variable(0.0, REAL)
        with f.count(count) as at:
            chance = chances[at]
            for _ in range(_ROOTS):
                chance = f.intrinsic("llvm.sqrt.f64", chance)
            own.set(own + (moves[at] == move).select(chance, 0.0))
            total.set(total + chance)
        f.give(surprise_at(f, own / total * (1 - _STRAYING) + f.constant(_STRAYING, REAL) / count))


def surprise_at(f: Function, chance: Value) -> Value:
    """A double's bits are its logarithm within a tenth of a bit, and alike on every machine."""
    word = f.array(1)
    word.of(REAL)[0] = chance
    surprise: Value = (_ONE - word[0]).quotient(2**_FRACTION_BITS // BIT)
    return surprise
