"""The native functions of an observed game: make a move, and write what a viewer observes."""

from typing import NamedTuple

from .. import limits
from ..machine.program import Program
from ..native.code import Function, Module, Routine
from ..native.frame import Field, Frame
from ..native.stepping import define_legal, define_play
from ..native.values import BYTE, POINTER, WORD
from .encoder import define_encode
from .log import Log
from .narrator import define_narrate
from .schema import Fact, LogField, Schema

FIRST_LOG_CAPACITY = 500  # entries
_LONGEST_UNREAD = 300


class Code(NamedTuple):
    """All that is kept after compiling, since the IR is large."""

    schema: Schema
    routines: dict[str, Routine]

    def larger_capacity(self, needed: int) -> int:
        """For a log that was too small."""
        if needed > limits.LOGGED_EVENTS:
            raise self.schema.program.code[0].span.error(
                "limit",
                f"One move or `together` block has more than {limits.LOGGED_EVENTS:,} events, "
                "too many to observe.",
                "Announce, move and set less often.",
            )
        return min(2 * needed, limits.LOGGED_EVENTS)


class Routines:
    """`advance` and `observe`, in a module to which more may be added before it is compiled.

    `advance(game, log, capacity, move)` is `play` with a log. If the log has no room, it changes
    nothing and gives the entries needed, negated. `observe(game, log, viewer, vector, mask)` also
    sets a byte for each move that the viewer may make. A narrator reads the log when its viewer
    observes, and all of them do when it has grown long, so that it can be cut.

    The rules are compiled apart, so that rules too long for the optimiser slow nothing else.
    """

    def __init__(self, program: Program, viewers: int, *, optimised: bool) -> None:
        self.schema = schema = Schema(Frame(program, raises_events=True), viewers)
        self._optimised, rules = optimised, Module()
        define_play(rules, schema.frame, lambda f, _, game: Log(f, schema, game))
        self._play = rules.compile(optimised=optimised and schema.frame.optimised)["play"]
        self.module = Module()
        self._narrate = define_narrate(self.module, schema)
        self.advance, self.observe = self._define_advance(), self._define_observe()

    def compile(self) -> Code:
        routines = self.module.compile(optimised=self._optimised)
        return Code(self.schema, {**routines, "play": self._play})

    def _define_advance(self) -> Function:
        schema, size = self.schema, self.schema.entry_size
        f = self.module.function("advance", POINTER, WORD, WORD, WORD)
        game, address, capacity, move = f.arguments
        fields, log, before = game.at(schema.frame.words), f.memory(address), f.array(schema.played)
        fields[LogField.ADDRESS], fields[LogField.CAPACITY] = address, capacity
        f.copy(before, game, schema.played)
        stop = f.call_at(f.constant(self._play.address), game, move)
        end, kept = fields[LogField.LENGTH], f.variable()
        with f.when(end > capacity, rarely=True):
            f.copy(game, before, schema.played)
            f.give(0 - end)
        with f.when(end > _LONGEST_UNREAD, rarely=True):
            with f.count(schema.viewers) as viewer:
                narrator = schema.narrator(game, viewer)
                kept.set(f.call(self._narrate, narrator, viewer, log, end))
                narrator[Fact.READ], narrator[Fact.BLOCK] = end - kept, 0
            fields[LogField.LENGTH] = end - kept
            with f.when(kept), f.count((end - kept) * size) as at:
                log[at] = log[kept * size + at]
        f.give(stop)
        return f

    def _define_observe(self) -> Function:
        frame = self.schema.frame
        encode, legal = define_encode(self.module, self.schema), define_legal(self.module, frame)
        f = self.module.function("observe", POINTER, POINTER, WORD, POINTER, POINTER)
        game, log, viewer, vector, mask = f.arguments
        length = game[frame.words + LogField.LENGTH]
        f.call(self._narrate, self.schema.narrator(game, viewer), viewer, log, length)
        f.call(encode, game, viewer, vector)
        f.clear(mask, len(frame.program.moves))
        with f.when(viewer == game[Field.PLAYER]):
            moves = f.array(frame.most_moves + 1)
            with f.count(f.call(legal, game, moves)) as at:
                mask.of(BYTE)[moves[at]] = 1
        f.give()
        return f
