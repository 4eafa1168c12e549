"""Write the vector from what a viewer's narrator holds."""

from collections.abc import Callable

from llvmlite import ir

from ..machine.instructions import NONE
from ..machine.layout import MEMBER_OF, Type, blank
from ..machine.sight import REFEREE, can_see
from ..native import censor
from ..native.code import Function, Module
from ..native.frame import Field, Stop
from ..native.sight import hand_asked
from ..native.values import POINTER, SHORT, WORD, Memory, Operand, Value, convert
from .layout import HolderBlock
from .words import Fact, LogField, Narrated, Words

_SINGLE = ir.FloatType()
_LANES = 8


def define_encode(module: Module, words: Words) -> Function:
    """`encode(game, viewer, vector)`. Before the first deal the vector is all zero."""
    f = module.function("encode", POINTER, WORD, POINTER)
    _Encoder(f, words).write()
    f.give()
    return f


class _Singles:
    """An array of single-precision reals."""

    def __init__(self, f: Function, memory: Memory) -> None:
        self._f, self._builder, self._memory = f, f.builder, memory.of(_SINGLE)

    def __setitem__(self, at: Operand, number: Operand) -> None:
        self._builder.store(self._single(number), self._memory.at(at).pointer, align=4)

    def add_one(self, at: Operand) -> None:
        builder, pointer = self._builder, self._memory.at(at).pointer
        before = builder.load(pointer, typ=_SINGLE, align=4)
        builder.store(builder.fadd(before, _SINGLE(1)), pointer, align=4)

    def fill(self, start: int, shorts: Memory, size: int, divisor: Value | None = None) -> None:
        """From so many short numbers, several at a time."""
        builder, whole = self._builder, size // _LANES

        def convert_lanes(at: Operand, lanes: int) -> None:
            kind = ir.VectorType(_SINGLE, lanes)
            raw = builder.load(shorts.at(at).pointer, typ=ir.VectorType(SHORT, lanes), align=2)
            reals = builder.uitofp(raw, kind)
            if divisor is not None:
                lane, first = ir.IntType(32), self._single(divisor)
                one = builder.insert_element(ir.Constant(kind, None), first, lane(0))
                spread = ir.Constant(ir.VectorType(lane, lanes), [0] * lanes)
                reals = builder.fdiv(reals, builder.shuffle_vector(one, one, spread))
            builder.store(reals, self._memory.at(start + at).pointer, align=4)

        with self._f.count(whole) as at:
            convert_lanes(at * _LANES, _LANES)
        if size % _LANES:
            convert_lanes(whole * _LANES, size % _LANES)

    def _single(self, number: Operand) -> ir.Value:
        return self._builder.sitofp(convert(self._builder, number, WORD), _SINGLE)


class _Encoder:
    def __init__(self, f: Function, words: Words) -> None:
        self._f, self._words, self._program, self._vector = f, words, words.program, words.vector
        self._game, self._viewer, self._memory = f.arguments
        self._out = _Singles(f, self._memory)
        self._facts = words.narrator(self._game, self._viewer)
        self._known = Narrated(words, self._facts)

    def write(self) -> None:
        f, facts, out, known = self._f, self._facts, self._out, self._known
        layout, starts, moves = self._program.layout, self._vector.starts, len(self._program.moves)
        f.clear(self._memory, 4 * self._vector.size)
        with f.when(facts[Fact.DEAL] == 0, rarely=True):
            f.give()
        with f.when(self._viewer < layout.players):
            out[starts["seat"] + self._viewer] = 1
        out[starts["dealer"] + self._column(Type.PLAYER, facts[Fact.DEALER])] = 1
        out[starts["deal"]] = facts[Fact.DEAL]
        with f.when(self._game[Field.STATUS] == Stop.DECISION):
            self._write_decision()
        with f.when(facts[Fact.PHASE] != NONE):
            out[starts["phase"] + facts[Fact.PHASE]] = 1
        if "plays" in starts:
            with f.when(facts[Fact.TRICK_IS_OPEN]), f.count(layout.hands) as hand:
                row = self._column(Type.HAND, hand) * self._vector.width(Type.CARD)
                self._write_cards(starts["plays"] + row, known.plays[hand])
        with f.when(facts[Fact.CHOICES]):
            out.fill(starts["moves"], known.made, layout.hands * moves)
            out.fill(starts["order"], known.last, moves, facts[Fact.CHOICES])
        self._write_zones()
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
        with self._f.members(cards) as card:
            if self._program.layout.has_equal_cards:
                self._out.add_one(start + self._column(Type.CARD, card))
            else:
                self._out[start + card] = 1

    def _write_decision(self) -> None:
        f, game, program, frame = self._f, self._game, self._program, self._words.frame
        player, hand = game[Field.PLAYER], hand_asked(f, frame, game)
        turn = self._column(Type.HAND, (hand == NONE).select(player, hand))
        self._out[self._vector.starts["turn"] + turn] = 1
        if "picked" in self._vector.starts:
            referee = censor.viewers(program).index(REFEREE)
            with f.when((self._viewer == player) | (self._viewer == referee)):
                picks = game.at(frame.words + LogField.PICKS).of(frame.sets)[0]
                self._write_cards(self._vector.starts["picked"], picks)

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
