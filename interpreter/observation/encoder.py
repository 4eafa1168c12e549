"""Write the vector from what a viewer's narrator holds."""

from collections.abc import Callable

from ..machine.instructions import NONE
from ..machine.layout import MEMBER_OF, Type, blank
from ..machine.sight import REFEREE, can_see
from ..native import censor
from ..native.code import Function, Module
from ..native.frame import Field, Stop
from ..native.sight import hand_asked
from ..native.values import POINTER, WORD, Memory, Operand, Value
from .layout import HolderBlock
from .output import Output
from .schema import Fact, LogField, Narrated, Schema


def define_encode(module: Module, schema: Schema) -> Function:
    """`encode(game, viewer, vector)` writes every number. Before the first deal all are zero."""
    f = module.function("encode", POINTER, WORD, POINTER)
    _Encoder(f, schema).write()
    f.give()
    return f


class _Encoder:
    def __init__(self, f: Function, schema: Schema) -> None:
        self._f, self._schema = f, schema
        self._program, self._vector = schema.program, schema.vector
        self._game, self._viewer, memory = f.arguments
        self._out = Output(f, memory, schema.vector.size)
        self._facts = schema.narrator(self._game, self._viewer)
        self._known = Narrated(f, schema, self._facts)

    def write(self) -> None:
        f, facts, out, known = self._f, self._facts, self._out, self._known
        layout, starts, moves = self._program.layout, self._vector.starts, len(self._program.moves)
        with f.when(facts[Fact.DEAL] == 0, rarely=True):
            out.clear(0, self._vector.size)
            f.give()
        out.clear(0, starts.get("plays", starts["moves"]))
        with f.when(self._viewer < layout.players):
            out[starts["seat"] + self._viewer] = 1
        out[starts["dealer"] + self._column(Type.PLAYER, facts[Fact.DEALER])] = 1
        out[starts["deal"]] = facts[Fact.DEAL]
        with f.when(self._game[Field.STATUS] == Stop.DECISION):
            self._write_turn()
        with f.when(facts[Fact.PHASE] != NONE):
            out[starts["phase"] + facts[Fact.PHASE]] = 1
        if "plays" in starts:
            with f.count(layout.hands) as hand:
                row = self._column(Type.HAND, hand) * self._vector.width(Type.CARD)
                played = facts[Fact.TRICK_IS_OPEN].select(known.plays[hand], 0)
                self._write_cards(starts["plays"] + row, played)
        choices = facts[Fact.CHOICES]
        out.fill(starts["moves"], known.made, layout.hands * moves)
        out.fill(starts["order"], known.last, moves, choices.select(choices, 1))
        if "picked" in starts:
            self._write_picks()
        self._write_zones()
        values = starts[f"value/{self._vector.values[0].block}"]
        out.clear(values, self._vector.size - values)
        for type in dict.fromkeys(value.holder.type for value in self._vector.values):
            self._write_values(type)

    def _by_viewer(self, entries: Callable[[int, int], list[int]]) -> Memory:
        """A table for each viewer, given it and the seat that it counts from."""
        rows = [entries(viewer, max(viewer, 0)) for viewer in censor.viewers(self._program)]
        table = self._f.table([entry for row in rows for entry in row])
        return table.at(self._viewer * len(rows[0]))

    def _column(self, type: Type, member: Value) -> Value:
        return self._by_viewer(lambda _, seat: self._vector.columns(type, seat))[member]

    def _write_cards(self, start: Operand, cards: Value) -> None:
        width = self._vector.width(Type.CARD)
        if self._program.layout.has_equal_cards:
            self._out.clear(start, width)
            with self._f.members(cards) as card:
                self._out.add_one(start + self._column(Type.CARD, card))
        else:
            self._out.spread(start, cards, width)

    def _write_turn(self) -> None:
        player, hand = self._game[Field.PLAYER], hand_asked(self._f, self._schema.frame, self._game)
        turn = self._column(Type.HAND, (hand == NONE).select(player, hand))
        self._out[self._vector.starts["turn"] + turn] = 1

    def _write_picks(self) -> None:
        game, frame = self._game, self._schema.frame
        referee = censor.viewers(self._program).index(REFEREE)
        knows = (self._viewer == game[Field.PLAYER]) | (self._viewer == referee)
        is_shown = knows & (game[Field.STATUS] == Stop.DECISION)
        picks = game.at(frame.words + LogField.PICKS).of(frame.sets)[0]
        self._write_cards(self._vector.starts["picked"], is_shown.select(picks, 0))

    def _write_zones(self) -> None:
        f, known, vector = self._f, self._known, self._vector
        blocks = {zone.at: zone for zone in vector.zones}

        def row_starts(prefix: str) -> Memory:
            return self._by_viewer(
                lambda _, seat: [
                    self._row_start(prefix, blocks[at], seat) if at in blocks else NONE
                    for at in range(len(self._program.zones))
                ]
            )

        cards, counts = row_starts("cards"), row_starts("count")
        with f.count(len(blocks)) as at:
            zone = f.table(list(blocks))[at]
            self._out[counts[zone]] = known.counts[zone]
            self._write_cards(cards[zone], known.cards[zone])
        with f.members(known.placed.get()) as face:
            zone = known.places[face].to(WORD)
            with f.when(
                ~censor.includes(known.audiences[zone], self._viewer) & (known.counts[zone] != 0)
            ):
                self._out[cards[zone] + self._column(Type.CARD, face)] = 1

    def _row_start(self, prefix: str, each: HolderBlock, seat: int) -> int:
        return self._vector.row_start(f"{prefix}/{each.block}", each.holder, seat)

    def _write_values(self, type: Type) -> None:
        f, out = self._f, self._out
        blocks = [each for each in self._vector.values if each.holder.type is type]
        starts = self._by_viewer(
            lambda viewer, seat: [
                self._row_start("value", each, seat) if can_see(each.holder, viewer) else NONE
                for each in blocks
            ]
        )
        with f.count(len(blocks)) as at:
            start, value = starts[at], self._known.values[f.table([each.at for each in blocks])[at]]
            with f.when((start != NONE) & (value != blank(type))):
                if type in MEMBER_OF:
                    with f.members(value) as member:
                        out[start + self._column(MEMBER_OF[type], member)] = 1
                elif type is Type.NUMBER:
                    out[start], out[start + 1] = value, 1
                elif type is Type.FLAG:
                    out[start] = 1
                else:
                    out[start + self._column(type, value.to(WORD))] = 1
