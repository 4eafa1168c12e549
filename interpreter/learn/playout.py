"""A policy's playouts, in IR. Both its training and the search that it guides are made of them."""

from collections.abc import Callable

from ..native import draws
from ..native.code import Function
from ..native.frame import Field, Stop
from ..native.values import Memory, Operand, Value
from .network import NativePolicy
from .prices import worth_of_kept


class PolicyPlayer:
    """Plays in a module that has its own `legal` and `play` for the policy's states."""

    def __init__(self, policy: NativePolicy, legal: Function, play: Function) -> None:
        self.policy, self._frame, self._legal, self._play = policy, policy.frame, legal, play

    def choose(
        self,
        f: Function,
        state: Memory,
        weights: Memory,
        bits: Value,
        on_choice: Callable[[Value], None] = lambda _: None,
    ) -> Value:
        """The policy's move, drawn by 32 bits. `on_choice` is told of how many, if of several."""
        moves, place = f.array(self._frame.most_moves + 1), f.variable(0)
        with f.when((count := f.call(self._legal, state, moves)) > 1):
            place.set(f.call_at(f.constant(self.policy.choose.address), state, weights, bits))
            on_choice(count)
        return moves[place]

    def play_out(
        self,
        f: Function,
        state: Memory,
        weights: Memory,
        first_move: Operand,
        luck: Value,
        last_deal: Value,
        on_choice: Callable[[Value], None] = lambda _: None,
    ) -> Value:
        """Make a move, and then the policy's until that deal is over.

        Gives how much more the kept numbers are then worth to the seat that made the first move.
        """
        move, random, seat = f.variable(first_move), f.variable(luck), state[Field.PLAYER]
        deal = self._frame.offsets[self._frame.program.deal_cell]
        before = worth_of_kept(f, self.policy, weights, state, seat)
        with f.loop() as loop:
            loop.leave_if(f.call(self._play, state, move) != Stop.DECISION)
            loop.leave_if(state[deal] > last_deal)
            move.set(self.choose(f, state, weights, draws.draw(random), on_choice))
        gain: Value = worth_of_kept(f, self.policy, weights, state, seat) - before
        return gain
