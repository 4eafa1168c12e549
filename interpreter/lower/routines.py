"""Functions and procedures, each lowered once, and the steps that loops and calls may use up.

There is no recursion, so a routine needs no stack: its parameters, its result and the place to go
back to each have one cell.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from .. import limits
from ..core import tree
from ..errors import Span
from ..machine.instructions import Op
from ..machine.program import Fault, Text
from .emitter import Emitter

_STEPS = f"{limits.STEPS_BETWEEN_DECISIONS:,} steps"
_ENDLESS = Fault(
    "endless-loop",
    Text((f"This goes on for over {_STEPS} without a decision.",)),
    "Make sure that something in it brings about its end.",
)
_TOO_LONG = Fault(
    "limit",
    Text((f"The limit of {_STEPS} between two decisions is reached here.",)),
    "Make this go round fewer times or do less, and see that any loop around it ends.",
)
_TOO_MANY_GROUPS = Fault(
    "limit",
    Text((f"Looking through the groups of cards here passes the limit of {_STEPS}.",)),
    "Give them a largest size, as in `1..4 cards`, or use a `combination` of one rank or suit.",
)
_FEW_ROUNDS = 10 * limits.CARDS
Callee = tree.Function | tree.Procedure | tree.Compute


@dataclass(frozen=True)
class Blame:
    """What to point at when the steps run out, and how often the code inside it is repeated."""

    span: Span | None = None
    fault: Fault = _ENDLESS
    rounds: int = 1


@dataclass
class Routine:
    link: int  # the cell that says where to go back to
    result: int
    blame: Blame  # as at its first call
    calls: list[int] = field(default_factory=list)


class Routines:
    def __init__(self, out: Emitter) -> None:
        self.out = out
        self._blame = Blame()
        self._routines: dict[Callee, Routine] = {}
        self._waiting: list[Callee] = []
        self._extents: dict[Callee, range] = {}

    def counted(self, loop: Span, rounds: int | None) -> Blame:
        """BodyBuilder may run out in a short loop, but then the fault lies with one around it."""
        total = _FEW_ROUNDS + 1 if rounds is None else self._blame.rounds * max(rounds, 1)
        if total <= _FEW_ROUNDS or self._blame.fault is _TOO_MANY_GROUPS:
            return replace(self._blame, rounds=total)
        return Blame(loop, _TOO_LONG)

    def conditional(self, loop: tree.While) -> Blame:
        if loop.kind in ("offers", "pile"):  # a decision each round, or a card each round
            return self._blame
        return Blame(loop.span, _TOO_MANY_GROUPS if loop.kind == "search" else _ENDLESS)

    @contextmanager
    def blaming(self, blame: Blame) -> Iterator[None]:
        outer, self._blame = self._blame, blame
        yield
        self._blame = outer

    def loop_back(self, start: int) -> None:
        self.out.emit(Op.LOOP, start, at=self._blame.span, fault=self._blame.fault)

    def call(self, callee: Callee) -> int:
        """Call a routine whose parameters are in place. Gives the cell of a function's result."""
        out, blame = self.out, self._blame
        if (callee.body if isinstance(callee, tree.Function) else callee).cost > limits.EXPANSION:
            blame = Blame(callee.span, _TOO_LONG)
        if callee not in self._routines:
            result = out.cell(callee.body.type) if isinstance(callee, tree.Function) else 0
            if isinstance(callee, tree.Compute):
                result = out.home(callee.result)[0]
            self._routines[callee] = Routine(out.cell(), result, blame)
            self._waiting.append(callee)
        routine = self._routines[callee]
        routine.calls.append(out.emit(Op.CALL, 0, routine.link, at=blame.span, fault=blame.fault))
        return routine.result

    def finish(
        self, function: Callable[[int, tree.Expr], None], procedure: Callable[[tree.Body], None]
    ) -> dict[int, tuple[int, ...]]:
        """Lower all that has been called, and point the calls at it. Gives the return sites."""
        out = self.out
        while self._waiting:
            callee = self._waiting.pop(0)
            routine, entry = self._routines[callee], len(out.code)
            out.begin_routine(callee.span)
            with self.blaming(routine.blame):
                if isinstance(callee, tree.Function):
                    function(routine.result, callee.body)
                else:
                    procedure(callee.body)
            out.emit(Op.RETURN, routine.link, at=callee.span)
            self._extents[callee] = range(entry, len(out.code))
        for callee, routine in self._routines.items():
            extent = self._extents[callee]
            for call in routine.calls:
                out.code[call] = out.code[call]._replace(a=extent.start, c=len(extent))
        return {
            routine.link: tuple(call + 1 for call in routine.calls)
            for routine in self._routines.values()
        }
