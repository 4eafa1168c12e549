"""The observation vector worked out from a view, as released: the reference for the native one."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adut import limits
from adut.api.compiled import compiled_game
from adut.api.game import Game
from adut.api.view import Event, Owner, View
from adut.api.wording import Wording, plain, wording
from adut.machine.layout import MEMBER_OF, SET_OF, Type
from adut.machine.program import Holder

Vector = NDArray[np.float32]
_Key = tuple[str, str]  # a zone's or value's name, and its owner's label
_SEATED = (Type.PLAYER, Type.SIDE, Type.HAND)


class _HolderBlock(NamedTuple):
    block: str
    key: _Key
    holder: Holder


def _holder_blocks(holders: Sequence[Holder], words: Wording) -> list[_HolderBlock]:
    """In the order of a view. A library's zone or value can share its name with the game's."""
    seen = Counter[str]()
    named = []
    for holder in (each for each in holders if each.in_use):
        seen[holder.name] += holder.owner == 0
        block = holder.name + "'" * (seen[holder.name] - 1)
        named.append(_HolderBlock(block, (holder.name, words.holder(holder).label), holder))
    return named


class Encoder:
    """Seats, sides and hands are counted from the viewer's, so one policy can play any seat."""

    def __init__(self, game: Game) -> None:
        self._game = game
        program = compiled_game(game).program
        layout = self._layout = program.layout
        words = wording(program)
        self._cards = {spelling: at for at, spelling in enumerate(game.cards)}
        self._moves = {spelling: at for at, spelling in enumerate(game.moves)}
        phases = (note.text.pieces[0] for note in program.notes if note.kind == "phase")
        self._phases = {name: at for at, name in enumerate(dict.fromkeys(phases))}
        self._kinds = [name for name, _ in layout.hand_kinds]
        self._zones = _holder_blocks(program.zones, words)
        self._values = _holder_blocks(program.values, words)
        self._members = {type: self._numbered(type) for type in (*SET_OF, Type.WORD)}

        cards, moves, most = len(self._cards), len(self._moves), limits.LARGEST_NUMBER
        copies = max(sum(one.face == card.face for one in layout.cards) for card in layout.cards)
        blocks: dict[str, tuple[tuple[int, ...], int, int]] = {
            "seat": ((layout.players,), 0, 1),
            "dealer": ((layout.players,), 0, 1),
            "turn": ((layout.hands,), 0, 1),
            "deal": ((1,), 0, most),
            "phase": ((len(self._phases),), 0, 1),
            "plays": ((layout.hands, cards), 0, copies),
            "moves": ((layout.hands, moves), 0, limits.DECISIONS_PER_GAME),
            "order": ((moves,), 0, 1),
        }
        if not any(zone.holder.role == "trick" for zone in self._zones):
            del blocks["plays"]
        if any(move.is_partial for move in program.moves):
            blocks["picked"] = (cards,), 0, copies
        for zone in self._zones:
            rows = self._rows(zone.holder)
            blocks[f"cards/{zone.block}"] = (rows, cards), 0, copies
            blocks[f"count/{zone.block}"] = (rows,), 0, len(layout.cards)
        for value in self._values:
            shape = self._rows(value.holder), self._width(value.holder.type)
            bounds = (-most, most) if value.holder.type is Type.NUMBER else (0, 1)
            blocks[f"value/{value.block}"] = shape, *bounds
        self.shapes = {name: shape for name, (shape, _, _) in blocks.items()}
        sizes = [math.prod(shape) for shape in self.shapes.values()]
        self._ends = list(np.cumsum(sizes).tolist())
        self.low, self.high = (
            np.repeat([block[end] for block in blocks.values()], sizes).astype(np.float32)
            for end in (1, 2)
        )

    def _numbered(self, type: Type) -> dict[str, int]:
        """Each card, suit, player or the like as a view spells it, with its column."""
        members = range(self._layout.sizes.get(type, len(self._layout.words)))
        spelled = dict.fromkeys(str(plain(self._layout, type, member)) for member in members)
        return {spelling: at for at, spelling in enumerate(spelled)}

    def _rows(self, holder: Holder) -> int:
        return self._layout.players if holder.role == "hand" else self._layout.owners(holder.per)

    def _width(self, type: Type) -> int:
        if type in (Type.NUMBER, Type.FLAG):
            return 2 if type is Type.NUMBER else 1
        return len(self._members[MEMBER_OF.get(type, type)])

    def split(self, vector: Vector) -> dict[str, Vector]:
        """The blocks of a vector by name, sharing its memory."""
        spans = zip(self.shapes.items(), (0, *self._ends), self._ends, strict=False)
        return {name: vector[start:end].reshape(shape) for (name, shape), start, end in spans}

    def encode(self, view: View) -> Vector:
        vector = np.zeros_like(self.low)
        blocks, me = self.split(vector), view.seat or 0
        if view.seat is not None:
            blocks["seat"][me] = 1
        blocks["dealer"][self._relative_to(me, Type.PLAYER, view.dealer)] = 1
        blocks["deal"][0] = view.deal
        if view.choice:
            blocks["turn"][self._hand(me, view.choice.owner)] = 1
            for card in view.choice.picked:
                blocks["picked"][self._cards[card]] += 1
        if view.phase:
            blocks["phase"][self._phases[view.phase]] = 1
        for play in view.trick.plays if view.trick else ():
            if play.card:
                blocks["plays"][self._hand(me, play.owner), self._cards[play.card]] += 1
        events = list(takewhile(lambda event: event.deal == view.deal, reversed(view.events)))[::-1]
        self._write_moves(blocks, me, events)
        self._write_zones(blocks, me, view, events)
        self._write_values(blocks, me, view)
        return vector

    def _relative_to(self, me: int, type: Type, index: int) -> int:
        ring = self._layout.sides if type is Type.SIDE else self._layout.players
        return index - index % ring + (index - me) % ring

    def _hand(self, me: int, owner: Owner) -> int:
        kind = self._kinds.index(owner.hand) if owner.hand else 0
        return self._relative_to(me, Type.HAND, kind * self._layout.players + owner.seats[0])

    def _row(self, me: int, holder: Holder) -> int:
        if holder.per == "table":
            return 0
        return self._relative_to(me, Type[holder.per.upper()], holder.owner) % self._rows(holder)

    def _write_moves(self, blocks: dict[str, Vector], me: int, events: Sequence[Event]) -> None:
        choices = [event for event in events if event.kind in ("choice", "play")]
        for number, event in enumerate(choices, 1):
            # A card chosen at the same time as others is known only by where it went.
            spelled = [event.move or "".join(event.cards)]
            if len(event.cards) > 1:  # each counts as if it were the last pick
                verb = (event.move or "").removesuffix(" ".join(event.cards))
                spelled = [verb + card for card in event.cards]
            for move in map(self._moves.get, spelled):
                if move is not None and event.owner:
                    blocks["moves"][self._hand(me, event.owner), move] += 1
                    blocks["order"][move] = number / len(choices)

    def _write_zones(
        self, blocks: dict[str, Vector], me: int, view: View, events: Sequence[Event]
    ) -> None:
        last_seen: dict[str, _Key | None] = {}
        for event in events:
            for card in event.cards:
                last_seen[card] = self._place(event)
        for zone, (block, key, holder) in zip(view.zones, self._zones, strict=True):
            row = self._row(me, holder)
            blocks[f"count/{block}"][row] = zone.count
            remembered = (card for card, place in last_seen.items() if place == key)
            cards = blocks[f"cards/{block}"][row]
            for card in zone.cards if zone.visible or not zone.count else remembered:
                cards[self._cards[card]] += 1

    def _place(self, event: Event) -> _Key | None:
        """The zone that an event leaves its cards in. A choice names the chooser, not its owner."""
        if event.name is None or event.owner is None:
            return None
        zones = [zone for zone in self._zones if zone.holder.name == event.name]
        exact = [zone for zone in zones if zone.key[1] == event.owner.label]
        seats = set(event.owner.seats)
        near = [
            zone
            for zone in zones
            if seats <= set(self._layout.seats(zone.holder.per, zone.holder.owner) or seats)
        ]
        return next((found[0].key for found in (exact, near) if len(found) == 1), None)

    def _write_values(self, blocks: dict[str, Vector], me: int, view: View) -> None:
        named = iter(self._values)  # a view leaves out those that the seat cannot see
        for value in view.values:
            block, _, holder = next(
                each for each in named if each.key == (value.name, value.owner.label)
            )
            row = blocks[f"value/{block}"][self._row(me, holder)]
            if value.value is None:
                continue
            if holder.type in (Type.NUMBER, Type.FLAG):
                row[:] = (value.value, 1)[: len(row)]
                continue
            type = MEMBER_OF.get(holder.type, holder.type)
            for member in value.value if isinstance(value.value, tuple) else (value.value,):
                column = self._members[type][str(member)]
                row[self._relative_to(me, type, column) if type in _SEATED else column] = 1
