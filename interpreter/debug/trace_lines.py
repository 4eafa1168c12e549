"""Turn the log of a traced build into the lines of a trace.

That build logs where each of the author's lines is entered and left (`expand/tracing.py`). Whatever
else is logged in between is the doing of the innermost such line. `end` and `result` jump past the
marks of the lines around them, so leaving one line also leaves all that are open inside it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from .. import limits
from ..api.wording import wording
from ..errors import Span, counted
from ..machine.events import Chose, Happening, Moved, Noted, Shown
from ..machine.instructions import members
from ..machine.layout import Type
from ..machine.machine import Machine
from ..machine.program import Frame, Note, Program
from .narrowing import offered_moves, rule_effects, withheld_offers
from .notation import full_name, written

_BEFORE_THE_BLOCK = re.compile(r'(?:"[^"]*"|#[^\n]*|[^"#{:])*')
_TEXT_OR_COMMENT = re.compile(r'("[^"]*")|#[^\n]*')


@dataclass
class TraceLine:
    """With a `span` it is one of the author's lines. The others tell of deals, rounds and moves."""

    deal: int
    depth: int
    span: Span | None
    text: str
    results: list[str] = field(default_factory=list)
    is_heading: bool = False  # of a deal


@dataclass
class _OpenFrame:
    frame: Frame
    start: int  # where its own line is, among those since the last move
    is_silent: bool = True
    rounds: int = 0
    calls: set[str] = field(default_factory=set)  # what has been told of definitions under it


@lru_cache(maxsize=1024)
def heading(span: Span) -> str:
    """A statement on one line, without its block and its comments."""
    head = _BEFORE_THE_BLOCK.match(span.text)
    assert head
    return _on_one_line(head[0])


def _on_one_line(text: str) -> str:
    return " ".join(_TEXT_OR_COMMENT.sub(r"\1", text).split())


class TraceWriter:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._words = wording(program)
        self._values = [holder.initial for holder in program.values]
        self._deal = self._moves = 0
        self._open: list[_OpenFrame] = []
        self._lines: list[TraceLine] = []
        self._current: TraceLine | None = None  # which the next result belongs to
        # For each route of the current line's cards: its place in the results, and the cards.
        self._routes: dict[tuple[int, int, str], tuple[int, list[str]]] = {}

    def take_lines(self) -> list[TraceLine]:
        lines, self._lines, self._current = self._lines, [], None
        half = limits.TRACED_LINES // 2
        if (excess := len(lines) - limits.TRACED_LINES) > 0:
            gap = f"... {counted(excess, 'line')} left out ..."
            lines[half:-half] = [TraceLine(lines[half].deal, 0, None, gap)]
        return lines

    def read(self, log: Iterable[Happening]) -> None:
        program = self._program
        for entry in log:
            match entry:
                case Noted(note, values):
                    self._note(program.notes[note], values)
                case Chose(seat, _, move):
                    self._moves += 1
                    self.remark(f"Move {self._moves}, by Seat {seat}: {program.moves[move].shown}")
                case Moved():
                    self._moved(entry)
                case Shown(cards, zone, opens):
                    name = full_name(program, program.zones[zone])
                    shown = program.layout.show(Type.CARDS, cards)
                    self._result(f"{name} is laid open" if opens else f"{name} shows {shown}")

    def question(self, machine: Machine) -> None:
        cells, decision = machine.cells, machine.decision
        seat = cells[decision.player]
        who = self._words.chooser(seat, cells[decision.hand])
        prompt = decision.prompt.fill(self._program.layout, decision.prompt.read(cells))
        whose = "" if who.label == f"Seat {seat}" else f" for {who.label}"
        self.remark(f'Seat {seat} is asked{whose}: "{prompt}"')
        self._result(f"on offer: {', '.join(offered_moves(machine)) or 'nothing'}")
        for span in withheld_offers(machine):
            if span != self._open[-1].frame.span:  # the card of a trick has no line of its own
                self._begin(span, f"may {heading(span)}", deeper=1)
                self._result("not on offer")
        for rule, effect in rule_effects(machine):
            self._begin(rule.span, _on_one_line(rule.span.text), deeper=1)
            self._result(effect)

    def remark(self, text: str) -> None:
        self._begin(None, text)

    def _note(self, note: Note, values: tuple[int, ...]) -> None:
        layout = self._program.layout
        match note.kind:
            case "enter" if note.frame:
                self._enter(note.frame)
            case "leave" if note.frame:
                self._leave(note.frame)
            case "outcome":
                self._result(note.text.pieces[0] + written(layout, note.text.holes[0][0], *values))
            case "value":
                self._set(note.subject + values[0], values[1])
            case "announce":
                self._result(f'"{note.text.fill(layout, values)}"')
            case "turned over":
                pile = full_name(self._program, self._program.zones[values[0]])
                self._result(f"{pile} is turned over")
            case "lead":
                self.remark(f"{layout.show(Type.HAND, *values)} leads a trick")
            case "trick":
                self.remark(f"{layout.show(Type.HAND, *values)} takes the trick")
            case "deal":
                self._deal = values[0]
                holders = zip(self._program.values, self._values, strict=True)
                self._values = [value if each.kept else each.initial for each, value in holders]
                self._begin(None, f"Deal {self._deal}: Seat {values[1]} deals.").is_heading = True
            case "dealt out":
                self._open.clear()

    def _enter(self, frame: Frame) -> None:
        if frame.kind == "round":
            self._open[-1].rounds += 1
            self.remark(f"round {self._open[-1].rounds}")
        else:
            text = "may " * (frame.kind == "offer") + heading(frame.span)
            self._begin(frame.span, text, is_aside=frame.kind == "call")
        self._open.append(_OpenFrame(frame, len(self._lines) - 1))

    def _leave(self, frame: Frame) -> None:
        while self._open[-1].frame is not frame:
            self._open.pop()
        if self._open[-1].is_silent and frame.kind in ("line", "offer"):
            self._result("nothing happens")
        left, self._current = self._open.pop(), None
        if frame.kind == "call" and self._open:
            # Filling a definition in may copy a use of it, which the author wrote only once.
            told = repr(self._lines[left.start :])
            if told in self._open[-1].calls:
                del self._lines[left.start :]
            self._open[-1].calls.add(told)

    def _begin(
        self, span: Span | None, text: str, *, deeper: int = 0, is_aside: bool = False
    ) -> TraceLine:
        if self._open and not is_aside:
            self._open[-1].is_silent = False
            self._open[-1].calls.clear()
        self._current = TraceLine(self._deal, len(self._open) + deeper, span, text)
        self._lines.append(self._current)
        self._routes = {}
        return self._current

    def _line_for_results(self) -> TraceLine:
        """After lines inside it, what a line goes on to do stands on a line without text."""
        if self._open:
            self._open[-1].is_silent = False
        return self._current or self._begin(None, "")

    def _result(self, text: str) -> None:
        self._line_for_results().results.append(text)

    def _set(self, at: int, value: int) -> None:
        holder, old = self._program.values[at], self._values[at]
        self._values[at] = value
        new_text, old_text = (written(self._program.layout, holder.type, x) for x in (value, old))
        self._result(f"{full_name(self._program, holder)} = {new_text} (was {old_text})")

    def _moved(self, event: Moved) -> None:
        """Cards that one line sends the same way are told together, in the order that they went."""
        program, results = self._program, self._line_for_results().results
        way = "under" if event.how == "under" else "to"
        at, cards = self._routes.setdefault((event.source, event.target, way), (len(results), []))
        cards += (program.layout.cards[card].shown for card in members(event.cards))
        source, target = (
            full_name(program, program.zones[x]) for x in (event.source, event.target)
        )
        results[at : at + 1] = [f"{' '.join(cards)} from {source} {way} {target}"]
