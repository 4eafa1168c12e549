"""How a learnt policy guides the search, in IR: it plays the playouts, and judges the moves made.

The policy is asked only what the seat to move would do with what that seat has seen in a sampled
world, so no playout gains from seeing the others' cards.
"""

from typing import TYPE_CHECKING

from ..native import draws
from ..native.code import Function, Module
from ..native.frame import Frame, Stop
from ..native.values import POINTER, REAL, WORD, Memory, Value, Variable

if TYPE_CHECKING:
    from ..learn.network import NativePolicy

STEPS_PER_CHOICE = 2_000  # what asking the policy costs, in the machine's steps
BIT = 256  # the units of surprise in one bit
# Nobody plays just as the policy does. So its chances are flattened by this many square roots,
# and this share of the moves is taken to be random.
_ROOTS = 4
_STRAYING = 0.1

_FRACTION_BITS, _ONE = 52, 0x3FF << 52  # of a double


class Guide:
    """Functions on the remembering states of a module. `weights` is always an address.

    `surprise(state, weights, move)` gives how unlikely it is that a player makes that move there,
    as -log2 in units of `BIT`.
    """

    def __init__(
        self, module: Module, frame: Frame, policy: "NativePolicy", legal: Function, play: Function
    ) -> None:
        assert (frame.offsets, frame.words) == (policy.frame.offsets, policy.frame.words)
        self._frame, self._policy, self._legal, self._play = frame, policy, legal, play
        self.surprise = module.function("surprise", POINTER, WORD, WORD)
        self._define_surprise(self.surprise)

    def choose(self, f: Function, state: Memory, weights: Value, bits: Value) -> Value:
        """The policy's move, drawn by 32 bits."""
        moves, place = f.array(self._frame.most_moves), f.variable(0)
        with f.when(f.call(self._legal, state, moves) > 1):
            place.set(f.call_at(f.constant(self._policy.choose.address), state, weights, bits))
        return moves[place]

    def play_out(
        self, f: Function, state: Memory, weights: Value, move: Variable, seed: Value, last: Value
    ) -> None:
        """Make the move, and then the policy's until the deal `last` is over."""
        random, deal = f.variable(seed), self._frame.offsets[self._frame.program.deal_cell]
        with f.loop() as loop:
            loop.leave_if(f.call(self._play, state, move) != Stop.DECISION)
            loop.leave_if(state[deal] > last)
            move.set(self.choose(f, state, weights, draws.draw(random)))

    def _define_surprise(self, f: Function) -> None:
        state, weights, move = f.arguments
        moves, chances = f.array(self._frame.most_moves), f.array(self._frame.most_moves, REAL)
        count = f.call_at(f.constant(self._policy.chances.address), state, weights, moves, chances)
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
