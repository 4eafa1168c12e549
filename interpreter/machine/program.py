"""A game as plain data: the instruction table and what is needed to talk about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import Span
from .instructions import Op
from .layout import Layout, Per, Type, Visibility

Role = Literal[
    "hand", "stock", "trick", "taken", "score", "trump", "tricks", "team", "bookkeeping", "other"
]
Pick = Literal["more", "last"]  # one card of a move of several, and whether others follow it
SILENT_VERBS = ("play", "choose")  # their moves are spelled by what they name alone
MORE_CARDS = "and"  # ends the spelling of a pick that others follow
NoteKind = Literal[
    "deal",  # the deal's number and its dealer; all cards are in the stock, values are reset
    "phase",
    "value",  # the owner and the new value of the value numbered `subject`
    "announce",
    "show",  # the cards
    "open",  # a zone, which all see until the deal ends
    "turned over",  # a pile, whose order is now the reverse
    "lead",  # a trick begins: the leading hand
    "trick",  # the hand that takes it
    "lacks",  # a zone, and cards that the move just made shows it not to hold
    "seal",  # the seat whose doings stay secret for now
    "unseal",
    "dealt out",  # the deal is over
    # Only a traced build has these three.
    "enter",  # the note's frame
    "leave",
    "outcome",  # a value that the innermost frame has come to
]
FrameKind = Literal["line", "offer", "round", "call"]  # the last is of a definition with a `result`
How = Literal[
    "dealt",
    "moved",
    "shuffled",
    "under",  # to the bottom of a pile
    "top",  # the top card of a pile, dealt
    "named",  # the rules say which cards, and everybody can tell that this line is run
    "laid",  # it is the card that everybody has just heard chosen
]


@dataclass(frozen=True)
class Text:
    """A sentence with holes, which are filled from cells."""

    pieces: tuple[str, ...]
    holes: tuple[tuple[Type, int], ...] = ()

    def read(self, cells: Sequence[int]) -> tuple[int, ...]:
        return tuple(cells[cell] for _, cell in self.holes)

    def fill(self, layout: Layout, values: Sequence[int]) -> str:
        shown = [
            layout.show(type, value) for (type, _), value in zip(self.holes, values, strict=True)
        ]
        return "".join(piece + hole for piece, hole in zip(self.pieces, [*shown, ""], strict=True))


@dataclass(frozen=True)
class Fault:
    code: str
    text: Text
    remedy: str


class Instruction(NamedTuple):
    op: Op
    a: int
    b: int
    c: int
    span: Span
    fault: Fault | None = None
    how: How | None = None


@dataclass(frozen=True)
class TableauPlace:
    """Which place of a layout a zone is. Its face-down cards are in a zone of their own."""

    name: str
    label: str
    number: int  # from 1, row by row
    columns: int | None  # if it has rows
    face_down: bool


@dataclass(frozen=True)
class Holder:
    """One owner's zone or value, and the cell that holds it."""

    name: str
    label: str
    role: Role
    type: Type
    per: Per
    owner: int
    visibility: Visibility
    seen_by: frozenset[int]
    cell: int
    initial: int
    kept: bool
    carries_secret: bool  # it can last into the next deal without everybody knowing it
    in_use: bool  # false for bookkeeping, and for what these rules never touch
    ordered: bool  # a pile
    place: TableauPlace | None


@dataclass(frozen=True, eq=False)
class Frame:
    """A stretch of the author's text that a trace tells the running of."""

    kind: FrameKind
    span: Span


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: Text
    subject: int = 0
    frame: Frame | None = None


@dataclass(frozen=True)
class Tally:
    """Something whose occurrences are counted. A rule counts when it takes a move away."""

    kind: Literal["phase", "rule", "move", "row", "announcement", "end"]
    name: str
    span: Span
    # After an ending of either kind, several sides win together and do not draw.
    names_losers: bool = False
    names_team: bool = False


@dataclass(frozen=True)
class Probe:
    """Code outside the flow of play, run on a copy of the state, which leaves results in cells."""

    entry: int
    results: Text


@dataclass(frozen=True)
class StandingProbe:
    """Gives the suit that the card in cell `card` counts as, and its strength.

    It reads only public zones and values, the deal's number and the dealer.
    """

    card: int
    probe: Probe


@dataclass(frozen=True)
class Filter:
    """An obligation at one decision. `left` is the cell of the moves that it leaves.

    If it `is_public`, all hear the move and can work out `wanted` and `premise`. Whoever then
    plays a card outside `wanted` shows that they hold none in both, among those that earlier
    filters left, unless the filter `exempts` that card from those that follow.
    """

    name: str
    text: str
    span: Span
    left: int
    wanted: int
    premise: int
    is_public: bool
    exempts: bool
    applies: int | None = None  # in a traced build, the cell that says whether its `when` holds


@dataclass(frozen=True)
class Branch:
    """One offer of a decision. Member i of the set in `legal` is the move `moves[i]`.

    To take it, put i in the cell `chosen` and go on at `target`. Of equal cards only one is legal.
    """

    verb: str
    argument: Type | None
    moves: tuple[int, ...]
    legal: int
    chosen: int
    target: int
    offered: int  # the cell of the set before any filter
    zone: int | None  # the cell of the zone's number, when exactly a zone's cards are offered
    filters: tuple[Filter, ...]
    worth: Probe | None
    pick: Pick | None
    span: Span


@dataclass(frozen=True)
class Decision:
    """Branches, and the members within each, are in the order of `Program.moves`."""

    entry: int  # the instruction from which it is worked out
    player: int  # cell
    hand: int  # cell; holds NONE unless one hand is in turn
    prompt: Text
    secret: bool
    sealed: bool  # it can be asked inside a `together` block
    continues: bool  # it asks for a further card of a move that is begun
    branches: tuple[Branch, ...]

    @property
    def offers_numbers(self) -> bool:
        return any(branch.argument is Type.NUMBER for branch in self.branches)


@dataclass(frozen=True)
class Move:
    spelling: str
    shown: str
    aliases: tuple[str, ...]
    card: int | None  # the face, if the move names a card
    is_partial: bool  # a pick that more cards follow
    things: tuple[tuple[Type, int], ...]  # all that it names, in order


@dataclass(frozen=True, eq=False)
class Program:
    """Zone z is cell z, hands first. Values follow, then working cells and constants."""

    layout: Layout
    code: tuple[Instruction, ...]
    cells: tuple[int, ...]  # the state before the first instruction
    set_cells: frozenset[int]  # the cells that hold sets; the others hold numbers
    constants: frozenset[int]  # the cells that no instruction changes
    arrays: tuple[range, ...]
    charts: tuple[tuple[int, ...], ...]
    return_sites: dict[int, tuple[int, ...]]  # by the cell that a RETURN reads
    zones: tuple[Holder, ...]
    values: tuple[Holder, ...]
    decisions: tuple[Decision, ...]
    notes: tuple[Note, ...]
    tallies: tuple[Tally, ...]
    moves: tuple[Move, ...]
    probes: tuple[Probe, ...]  # an example's expectations
    standing: StandingProbe | None
    lot: int | None  # the instruction that draws the first dealer, unless the rules name one
    deal_entry: int  # the instruction that begins each deal
    stock: int
    score_cells: tuple[int, ...]  # by seat
    deal_cell: int
    dealer_cell: int
    # What an expression can read besides zones and values: `deal`, `winner` and the like, and the
    # order of piles. Every program of one game lists them alike; one that it lacks is empty.
    readable: tuple[range, ...]
    names_winners: bool  # some ending says who wins, whatever the scores
    lowest_wins: bool


def disassemble(program: Program) -> str:
    """The table as text, for people who work on the machines."""
    return "\n".join(
        f"{at:5} {each.op.name:12}{each.a:5}{each.b:5}{each.c:5}   line {each.span.line}"
        for at, each in enumerate(program.code)
    )
