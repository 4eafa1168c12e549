"""The blocks of the vector, which docs/adapters.md describes."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..api.wording import plain
from ..errors import SetupError
from ..machine.layout import MEMBER_OF, SET_OF, Type
from ..machine.program import Holder, Program

Vector = NDArray[np.float32]
_SEATED = (Type.PLAYER, Type.SIDE, Type.HAND)


class HolderBlock(NamedTuple):
    block: str
    at: int  # among the zones or the values of the program
    holder: Holder


def _holder_blocks(holders: Sequence[Holder]) -> list[HolderBlock]:
    """A library's zone or value can share its name with the game's."""
    seen = Counter[str]()
    named = []
    for at, holder in enumerate(holders):
        if holder.in_use:
            seen[holder.name] += holder.owner == 0
            named.append(HolderBlock(holder.name + "'" * (seen[holder.name] - 1), at, holder))
    return named


class VectorLayout:
    """Seats, sides and hands are counted from the viewer's, so one policy can play any seat."""

    def __init__(self, program: Program) -> None:
        layout = self._layout = program.layout
        phases = (note.text.pieces[0] for note in program.notes if note.kind == "phase")
        self.phases = list(dict.fromkeys(phases))
        self.zones, self.values = _holder_blocks(program.zones), _holder_blocks(program.values)
        self._columns = {type: self._numbered(type) for type in (*SET_OF, Type.WORD)}

        cards, moves, most = self.width(Type.CARD), len(program.moves), limits.LARGEST_NUMBER
        copies = max(Counter(card.face for card in layout.cards).values())
        blocks: dict[str, tuple[tuple[int, ...], int, int]] = {
            "seat": ((layout.players,), 0, 1),
            "dealer": ((layout.players,), 0, 1),
            "turn": ((layout.hands,), 0, 1),
            "deal": ((1,), 0, most),
            "phase": ((len(self.phases),), 0, 1),
            "plays": ((layout.hands, cards), 0, copies),
            "moves": ((layout.hands, moves), 0, limits.DECISIONS_PER_GAME),
            "order": ((moves,), 0, 1),
        }
        if not any(zone.holder.role == "trick" for zone in self.zones):
            del blocks["plays"]
        if any(move.is_partial for move in program.moves):
            blocks["picked"] = (cards,), 0, copies
        for zone in self.zones:
            rows = self._rows(zone.holder)
            blocks[f"cards/{zone.block}"] = (rows, cards), 0, copies
            blocks[f"count/{zone.block}"] = (rows,), 0, len(layout.cards)
        for value in self.values:
            shape = self._rows(value.holder), self.width(value.holder.type)
            bounds = (-most, most) if value.holder.type is Type.NUMBER else (0, 1)
            blocks[f"value/{value.block}"] = shape, *bounds
        self.shapes = {name: shape for name, (shape, _, _) in blocks.items()}
        sizes = [math.prod(shape) for shape in self.shapes.values()]
        self.starts = dict(zip(blocks, accumulate(sizes, initial=0), strict=False))
        self.size = sum(sizes)
        self.low, self.high = (
            np.repeat([block[end] for block in blocks.values()], sizes).astype(np.float32)
            for end in (1, 2)
        )

    def split(self, vectors: Vector) -> dict[str, Vector]:
        """The blocks by name, of one vector or of one in each row. They share its memory."""
        if (size := vectors.shape[-1]) < self.size:
            raise SetupError(
                f"An observation of this game has {self.size:,} numbers, not {size:,}."
            )
        return {
            name: vectors[..., start : start + math.prod(shape)].reshape(vectors.shape[:-1] + shape)
            for (name, shape), start in zip(self.shapes.items(), self.starts.values(), strict=True)
        }

    def width(self, type: Type) -> int:
        if type in (Type.NUMBER, Type.FLAG):
            return 2 if type is Type.NUMBER else 1
        return max(self._columns[MEMBER_OF.get(type, type)], default=-1) + 1

    def columns(self, type: Type, seat: int = 0) -> list[int]:
        """The column of each card, suit, player or the like, for a viewer at that seat."""
        if type not in _SEATED:
            return self._columns[type]
        ring = self._layout.sides if type is Type.SIDE else self._layout.players
        return [at - at % ring + (at - seat) % ring for at in self._columns[type]]

    def row_start(self, name: str, holder: Holder, seat: int) -> int:
        """Where the row of a zone or value begins in one of its blocks."""
        rows, *width = self.shapes[name]
        if holder.per == "table":
            return self.starts[name]
        row = self.columns(Type[holder.per.upper()], seat)[holder.owner] % rows
        return self.starts[name] + row * math.prod(width)

    def _numbered(self, type: Type) -> list[int]:
        """Those that are spelled alike, as equal cards are, share a column."""
        members = range(self._layout.sizes.get(type, len(self._layout.words)))
        spelled = [str(plain(self._layout, type, member)) for member in members]
        return list(map(list(dict.fromkeys(spelled)).index, spelled))

    def _rows(self, holder: Holder) -> int:
        return self._layout.players if holder.role == "hand" else self._layout.owners(holder.per)


vector_layout = lru_cache(maxsize=32)(VectorLayout)
