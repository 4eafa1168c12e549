"""Raise in native code the events that the Python machine logs."""

from typing import TYPE_CHECKING, Protocol

from ..machine.instructions import NONE
from ..machine.program import Branch, Decision, How, Note
from . import flow
from .values import Value

if TYPE_CHECKING:
    from .translation import Translation


class Listener(Protocol):
    """Writes the code that takes in each kind of `machine/events.py`, once it has happened."""

    def moved(self, cards: Value, source: Value, target: Value, how: How) -> None: ...

    def chose(
        self, seat: Value, hand: Value, move: Value, decision: Decision, branch: Branch
    ) -> None: ...

    def shown(self, cards: Value, zone: Value, *, opens: bool) -> None: ...

    def lacked(self, cards: Value, zone: Value) -> None: ...

    def noted(self, note: Note, values: list[Value]) -> None: ...


class Events:
    def __init__(self, code: "Translation", listener: Listener) -> None:
        self._code, self._f, self._program = code, code.f, code.program
        self._listener = listener

    def move(self, cards: Value, source: Value, target: Value, how: How) -> None:
        is_event = source != target
        if any(zone.ordered for zone in self._program.zones):
            is_event |= self._f.table([zone.ordered for zone in self._program.zones])[source] != 0
        with self._f.when((cards != 0) & is_event):
            self._listener.moved(cards, source, target, how)

    def note(self, note: Note) -> None:
        f, zones, listener = self._f, self._code.home(0), self._listener
        values = [self._code.get(cell) for cell in flow.cells_told(note)]
        if note.kind == "show":
            with (
                f.count(len(self._program.zones)) as zone,
                f.when(shown := zones[zone] & values[0]),
            ):
                listener.shown(shown, zone, opens=False)
        elif note.kind == "open":
            listener.shown(zones[values[0]], values[0], opens=True)
        elif note.kind == "lacks":
            listener.lacked(values[1], values[0])
        else:
            listener.noted(note, values)

    def choice(self, decision: Decision, branch: Branch, member: Value) -> None:
        f, get = self._f, self._code.get
        move = f.table(branch.moves)[member]
        self._listener.chose(get(decision.player), get(decision.hand), move, decision, branch)
        if branch.zone is None or not (filters := flow.telling_filters(branch)):
            return
        lacked, allowed = f.constant(0, self._code.sets), f.constant(-1, self._code.sets)
        for each in filters:
            wanted = get(each.wanted)
            is_wanted = wanted >> member & 1
            if not each.exempts:
                lacked |= is_wanted.select(0, allowed & wanted & get(each.premise))
            allowed = is_wanted.select(allowed & wanted, 0 if each.exempts else allowed)
        with f.when((lacked != 0) & (get(branch.zone) != NONE)):
            self._listener.lacked(lacked, get(branch.zone))
