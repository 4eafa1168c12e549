"""Follow the log as one viewer sees it, as `Stream` and `api/narrator.py` do.

The vector is defined by the events of a view, and so by how the narrator merges them. So this keeps
the narrator's structure and names, and the tests hold the two to the same vectors.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..api.narrator import tells_of_value
from ..api.wording import DEALING
from ..machine.instructions import NONE
from ..machine.sight import REFEREE
from ..native import censor
from ..native.code import Function, Module
from ..native.faces import Faces
from ..native.values import POINTER, WORD, Memory, Operand, Value
from .log import HOWS, NAMES_CARD, PARTIAL, SECRET, Header, Kind, card_of
from .schema import Fact, Narrated, Schema
from .telling import Telling


def define_narrate(module: Module, schema: Schema) -> Function:
    """`narrate(narrator, viewer, log, length)` takes in the entries that are new to it.

    It gives the first entry that it still needs, which begins a block if one is open.
    """
    flush = module.function("flush", POINTER, WORD)
    Telling(flush, schema, *flush.arguments).flush()
    flush.give()
    f = module.function("narrate", POINTER, WORD, POINTER, WORD)
    _Narrator(f, schema, flush).read(*f.arguments[2:])
    return f


class _Narrator:
    def __init__(self, f: Function, schema: Schema, flush: Function) -> None:
        self._f, self._schema, self._meanings, self._flusher = f, schema, schema.meanings, flush
        self._program = schema.program
        self._facts: Memory = f.arguments[0]
        self._viewer: Value = f.arguments[1]
        self._known = Narrated(f, schema, self._facts)
        self._faces = Faces(f, schema.program, schema.frame.sets)
        self._telling = Telling(f, schema, self._facts, self._viewer)

    def read(self, log: Memory, end: Value) -> None:
        """At the end of a block it goes back, and takes all of the block in again in true order."""
        f, facts, schema = self._f, self._facts, self._schema
        at, block, told_upto = (
            f.variable(facts[Fact.READ]),
            facts.slot(Fact.BLOCK),
            f.variable(NONE),
        )
        table, before = facts.at(schema.table.start), facts.at(schema.before_block)
        with f.loop() as loop:
            here = at.get()
            loop.leave_if(here >= end)
            at.set(here + 1)
            entry = log.at(here * schema.entry_size)
            header, tell = Header(entry[0]), f.constant(1) != 0
            if schema.seals:
                is_again, was_open = here <= told_upto, facts[Fact.ACTOR] != NONE
                with f.when(header.kind == Kind.SEAL):
                    with f.when(~was_open):
                        block.set(here)
                        f.copy(before, table, len(schema.table))
                    facts[Fact.ACTOR] = header.first
                    with f.when(~is_again & self._is_another(header.first)):
                        self._flush()
                with f.when((header.kind == Kind.UNSEAL) & was_open):
                    with f.when(~is_again):
                        self._flush()
                        f.copy(table, before, len(schema.table))
                        at.set(block)
                        told_upto.set(here)
                    facts[Fact.ACTOR] = is_again.select(NONE, facts[Fact.ACTOR])
                is_withheld = was_open & self._is_another(facts[Fact.ACTOR])
                f.jump_if(is_withheld & ~is_again, loop.start)
                tell = is_withheld | ~is_again
            self._take_in(header, entry.at(1).of(schema.frame.sets)[0], tell)
        self._flush()
        facts[Fact.READ] = end
        f.give((facts[Fact.ACTOR] == NONE).select(end, block))

    def _is_another(self, actor: Value) -> Value:
        referee = censor.viewers(self._program).index(REFEREE)
        is_another: Value = (self._viewer != actor) & (self._viewer != referee)
        return is_another

    def _flush(self) -> None:
        with self._f.when(self._facts[Fact.CHOSE] | self._facts[Fact.ROUTES]):
            self._f.call(self._flusher, self._facts, self._viewer)

    def _take_in(self, header: Header, content: Value, tell: Value) -> None:
        f, facts = self._f, self._facts
        writers: dict[Kind, Callable[[Header, Value, Value], None]] = {
            Kind.MOVED: self._moved,
            Kind.CHOSE: self._chose,
            Kind.PLAYED: self._played,
            Kind.SHOWN: self._shown,
            Kind.VALUE: self._changed,
        }
        cases, note, done = {int(kind): f.block() for kind in writers}, f.block(), f.block()
        f.switch(header.kind, {**cases, Kind.SEAL: done, Kind.UNSEAL: done}, note)
        for kind, write in writers.items():
            f.enter(cases[kind])
            write(header, content, tell)
            f.jump(done)
        f.enter(note)
        f.jump_if(~tell, done)
        self._flush()
        with f.when(header.kind == Kind.DEAL, rarely=True):
            self._begin_deal(content, header.first)
        with f.when(header.kind == Kind.PHASE):
            facts[Fact.PHASE] = header.first
        with f.when(header.kind == Kind.LEAD):
            self._telling.open_trick()
            facts[Fact.TRICK_IS_NOTED] = 1
        with f.when((header.kind == Kind.TRICK) & (facts[Fact.TRICK_IS_OPEN] != 0)):
            self._telling.cards_vanished(self._telling.close_trick())
            facts[Fact.COLLECTING] = 1
        with f.when(header.kind == Kind.DEALT_OUT):
            facts[Fact.TRICK_IS_OPEN] = facts[Fact.TRICK_IS_NOTED] = 0
        f.enter(done)

    def _of_zone(self, entries: list[bool], zone: Value) -> Value:
        is_so: Value = self._f.table(entries)[zone] != 0
        return is_so

    def _moved(self, move: Header, moved: Value, tell: Value) -> None:
        known, source, target, count = self._known, move.first, move.second, moved.count()
        is_named = move.detail == HOWS.index("named")  # a choice has named a laid card already
        seeing = censor.seeing_move(known.audiences[source], known.audiences[target], is_named)
        cards = censor.includes(seeing, self._viewer).select(moved, 0)
        known.counts[source] -= count
        known.counts[target] += count
        known.cards[source] = self._faces.minus(known.cards[source], cards)
        arriving = censor.includes(known.audiences[target], self._viewer).select(cards, 0)
        known.cards[target] = self._faces.plus(known.cards[target], arriving)
        is_taken = self._of_zone([zone.role == "taken" for zone in self._program.zones], target)
        is_collected = (self._facts[Fact.COLLECTING] != 0) & is_taken
        self._facts[Fact.COLLECTING] = 0
        with self._f.when(tell & ~is_collected):
            self._tell_move(move, cards, count)

    def _played(self, play: Header, card: Value, _: Value) -> None:
        known, hand, trick = self._known, play.first, play.second
        self._flush()
        known.counts[hand] -= 1
        known.counts[trick] += 1
        known.cards[hand] = self._faces.minus(known.cards[hand], card)
        known.cards[trick] = self._faces.plus(known.cards[trick], card)
        self._facts[Fact.COLLECTING] = 0
        self._telling.card_played(card, hand)

    def _tell_move(self, move: Header, cards: Value, count: Value) -> None:
        f, facts, known, telling = self._f, self._facts, self._known, self._telling
        zones, source, target, done = self._program.zones, move.first, move.second, f.block()

        @contextmanager
        def case(test: Value) -> Iterator[None]:
            with f.when(test):
                yield
                f.jump(done)

        is_dealt = move.is_how(*DEALING)
        with f.when((facts[Fact.CHOSE] != 0) & ~is_dealt):
            if "picked" in self._schema.vector.shapes:
                with case((facts[Fact.HAS_PICKS] != 0) & self._lays_some(move)):
                    facts[Fact.LAID] = move.word
                    known.laid.set(self._faces.plus(known.laid.get(), cards))
            with case((facts[Fact.HAS_PICKS] == 0) & self._lays(source, cards, count)):
                telling.choice_laid(cards, target)
        is_written_out = (facts[Fact.TRICK_IS_OPEN] != 0) & (facts[Fact.TRICK_IS_NOTED] == 0)
        is_trick = self._of_zone([zone.role == "trick" for zone in zones], source)
        with case(is_written_out & is_trick & (known.counts[source] == 0)):
            self._flush()
            telling.cards_went(telling.close_trick(), target)
        with case(is_dealt | self._of_zone([zone.ordered for zone in zones], target)):
            with f.when(facts[Fact.CHOSE]):
                self._flush()
            telling.hold_back(move, cards)
        self._flush()
        telling.cards_went(cards, target)
        f.enter(done)

    def _owns(self, seat: Operand, zone: Value) -> Value:
        return censor.includes(self._f.table(self._meanings.owning_seats)[zone], seat)

    def _lays(self, source: Value, cards: Value, count: Value) -> Value:
        """Whether this is the chosen card leaving the chooser's hand."""
        choice, move = Header(self._facts[Fact.CHOSE]), self._facts[Fact.MOVE]
        of_hand = (choice.second - 1).remainder(self._program.layout.players)
        bare = self._f.table([0, *self._meanings.bare_card], cards.kind)[move - NONE]
        is_it = (move == NONE) | (bare != 0) & (cards == bare)
        lays: Value = (
            (count == 1) & self._owns(choice.second.select(of_hand, choice.first), source) & is_it
        )
        return lays

    def _lays_some(self, move: Header) -> Value:
        """Whether these may be the chosen cards, or some of them, leaving the chooser's hand."""
        earlier, seat = Header(self._facts[Fact.LAID]), Header(self._facts[Fact.CHOSE]).first
        is_alike = (earlier.first == move.first) & (earlier.second == move.second)
        lays: Value = ((earlier.word == 0) | is_alike) & self._owns(seat, move.first)
        return lays

    def _chose(self, choice: Header, content: Value, tell: Value) -> None:
        f, facts, known = self._f, self._facts, self._known
        with f.when(tell):
            self._flush()
            # A card chosen in a block gives itself away only by where it goes.
            secrets = (facts[Fact.ACTOR] == NONE).select(SECRET, SECRET | NAMES_CARD)
            hearing = censor.hearing_choice(self._program, choice.first, choice.detail & secrets)
            move = censor.includes(hearing, self._viewer).select(content.to(WORD), NONE)
            with f.either(choice.detail & PARTIAL) as (partial, whole):
                with partial:
                    facts[Fact.HAS_PICKS] = 1
                    card = card_of(f, self._schema, move)
                    known.picks.set(self._faces.plus(known.picks.get(), card))
                with whole:
                    facts[Fact.CHOSE], facts[Fact.MOVE] = choice.word, move

    def _shown(self, shown: Header, cards: Value, tell: Value) -> None:
        f, known, zone, opens = self._f, self._known, shown.first, shown.detail != 0
        with f.when(tell & ~(opens & (known.audiences[zone] == censor.EVERYBODY))):
            self._flush()
            self._telling.cards_went(cards, zone)
        if self._schema.opens:
            with f.when(opens):
                known.audiences[zone], known.cards[zone] = censor.EVERYBODY, cards

    def _changed(self, change: Header, value: Value, tell: Value) -> None:
        f, values, at, holders = self._f, self._known.values, change.first, self._program.values
        audience = f.table([censor.audience(self._program, each) for each in holders])[at]
        with f.when(censor.includes(audience, self._viewer)):
            if_same, if_changed = (
                f.table([tells_of_value(each, is_changed) for each in holders])[at]
                for is_changed in (False, True)
            )
            is_told = (values[at] != value).select(if_changed, if_same) != 0
            values[at] = value
            with f.when(tell & is_told):
                self._flush()

    def _begin_deal(self, deal: Value, dealer: Value) -> None:
        f, facts, known, schema = self._f, self._facts, self._known, self._schema
        program, sets, deck = self._program, schema.frame.sets, len(self._program.layout.cards)
        facts[Fact.DEAL], facts[Fact.DEALER], facts[Fact.PHASE] = deal, dealer, NONE
        facts[Fact.CHOICES] = facts[Fact.TRICK_IS_OPEN] = 0
        known.placed.set(0)
        f.clear(facts.at(schema.tallies.start), 8 * len(schema.tallies))
        f.clear(known.counts, 8 * (schema.values - schema.counts))
        if schema.opens:
            f.copy(known.audiences, f.table(schema.audiences), len(program.zones))
        known.counts[program.stock] = deck
        sees_stock = censor.includes(known.audiences[program.stock], self._viewer)
        known.cards[program.stock] = sees_stock.select(f.constant((1 << deck) - 1, sets), 0)
        initial = f.table([each.initial for each in program.values], sets)
        with f.count(len(program.values)) as at:
            is_kept = f.table([each.kept for each in program.values])[at]
            known.values[at] = is_kept.select(known.values[at], initial[at])
