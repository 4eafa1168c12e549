"""The rules of `machine/sight.py` in IR, for all viewers at once.

An audience is a set of viewers: seat s is bit s, and the two bits after the seats are the onlooker
and the referee. Whatever native code remembers or observes has passed through here.
"""

from ..machine.program import Holder, How, Program
from ..machine.sight import ONLOOKER, REFEREE, can_see
from .values import Operand, Value

EVERYBODY = -1


def viewers(program: Program) -> list[int]:
    """In the order of their bits."""
    return [*range(program.layout.players), ONLOOKER, REFEREE]


def audience(program: Program, holder: Holder) -> int:
    """Who sees a value, or a zone that has not been laid open."""
    return sum(can_see(holder, viewer) << bit for bit, viewer in enumerate(viewers(program)))


def includes(audience: Value, bit: Operand) -> Value:
    included: Value = audience >> bit & 1 != 0
    return included


def names_cards(how: How) -> bool:
    return how in ("named", "laid")


def seeing_move(source: Value, target: Value, is_named: Value) -> Value:
    """Who sees which cards move, given the audiences of the two zones."""
    return is_named.select(EVERYBODY, source | target)


def hearing_choice(program: Program, seat: Value, is_secret: Value) -> Value:
    return is_secret.select(1 << seat | 1 << viewers(program).index(REFEREE), EVERYBODY)
