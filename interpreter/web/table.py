"""One table: a game, its seats and its bots. A change takes effect only once it is saved."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..api.compiled import compiled_game
from ..api.game import Game
from ..api.record import Record
from ..api.state import State
from ..api.undo import rewound, start_of_last_move
from ..bots import Turn
from ..bots.live import live_bot, live_hints
from ..errors import AdutError, Diagnostic, RuleError
from ..storage import InUse
from . import frames
from .catalog import edition_of
from .messages import Frame, GameSummary, Pause, PlayerKind, Refused, Selection, Setup, Update
from .players import BOTS, checked_names, recorded_kinds, recorded_players, with_players
from .replays import movers, replayed
from .saves import Saves, Seating
from .selection import selection

HINT_SECONDS = 0.7
HINTED_MOVES = 3

Fault = tuple[Diagnostic, ...]


def start_game(game: Game, seed: int) -> State:
    """A fault's own words could give away the seed or a card, and that seed may be in play."""
    try:
        return game.start(seed)
    except RuleError as error:
        at = error.diagnostics[0]
        sentence = "The rules break down before the first move"
        raise Refused(422, f"{sentence}, at {at.file} line {at.line}.", f"{sentence}.") from None


@contextmanager
def readable_record() -> Iterator[None]:
    try:
        yield
    except AdutError:  # its own words could name a hidden card
        raise Refused(410, "The saved record of this table is missing or damaged.") from None


@dataclass(frozen=True)
class Round:
    """One of the games played at a table."""

    seating: Seating
    record: Record
    game: Game

    def setup(self, seat: int) -> Setup:
        seating, game = self.seating, self.game
        return Setup(
            game=seating.game,
            edition=edition_of(game),
            round=seating.round,
            seat=seat,
            spectator=seating.spectated,
            host=seating.host,
            seats=[
                kind or ("person" if at in seating.people else "strong")
                for at, kind in enumerate(recorded_kinds(self.record, game.players))
            ],
            players=recorded_players(self.record, game.players),
            sides=game.sides,
            options=game.options,
            cards=game.cards,
            shown={
                move.spelling: move.shown
                for move in compiled_game(game).program.moves
                if " " in move.spelling
            },
        )


class Table:
    """Any thread may call it. Nobody holds the lock while a bot thinks."""

    def __init__(self, saves: Saves, seating: Seating, record: Record) -> None:
        self.listeners: set[Callable[[], object]] = set()
        self._saves = saves
        self._lock = threading.RLock()
        self._thinking = False
        self.closed = False
        self._take_up(seating, record)

    def _take_up(self, seating: Seating, record: Record) -> None:
        self._state, self._fault = replayed(record)
        self._movers = movers(record)
        self.seating, self._record = seating, _with_seating(record, seating)
        self._trouble: str | None = None
        self._buffers = {
            seat: frames.FrameBuffer(self._frame(seat, frames.last_deal_end(self._state, seat)))
            for seat in self.seating.people
        }

    @property
    def game(self) -> Game:
        return self._state.game

    @property
    def version(self) -> int:
        return self.seating.offset + len(self._movers)

    @property
    def _over(self) -> bool:
        return self._state.player is None

    def _frame(self, seat: int, pauses: tuple[Pause, ...]) -> Frame:
        return Frame(
            version=self.version,
            view=self._state.view(seat),
            pauses=pauses,
            can_undo=self._no_undo(seat) is None,
            fault=tuple(each.model_copy(update={"seed": None}) for each in self._fault),
        )

    def update(self, seat: int, after: int | None) -> Update:
        """What a seat has missed since the version `after`."""
        with self._lock:
            buffer, trouble = self._buffers[seat], self._trouble
            if after is not None and (missed := buffer.after(after)) is not None:
                return Update(frames=missed, trouble=trouble)
            setup = self.present_round().setup(seat)
            return Update(setup=setup, frames=[buffer.present()], trouble=trouble)

    def present_round(self) -> Round:
        with self._lock:
            return Round(self.seating, self._record, self.game)

    def finished_round(self, number: int | None) -> Round:
        """That game, or the present one. An abandoned game may have the present one's seed."""
        with self._lock:
            found, over = self.present_round(), self._over
        if number is not None and number != found.seating.round:
            if not 0 < number < found.seating.round:
                raise Refused(404, "No such game was played at this table.")
            seating = found.seating.at_round(number)
            with readable_record():
                record = self._saves.record(seating)
                state, _ = replayed(record)
            found, over = Round(seating, record, state.game), state.player is None
        if not over:
            raise Refused(409, "A record shows every card, so it waits until the game is over.")
        return found

    def summaries(self) -> list[GameSummary]:
        """Of every game played here whose record can be read, the first one first."""
        seating = self.seating
        rounds = map(seating.at_round, range(1, seating.round + 1))
        return [summary for each in rounds if (summary := self._saves.summary(each))]

    def rename(self, seat: int, name: str | None) -> None:
        """The new version sends every seat a new setup."""
        with self._lock:
            if self.seating.spectated:
                raise Refused(409, "This game was played elsewhere, so its names stay as they are.")
            before = checked_names(self.seating.names, self.game.players)
            names = checked_names((*before[:seat], name, *before[seat + 1 :]), self.game.players)
            if names != before:
                self._replace(self._record, names=names, offset=self.seating.offset + 1)

    def play(self, seat: int, version: int, move: str) -> None:
        with self._lock:
            self._require_turn(seat, version)
            self._make(seat, [move])
            self.wake_bots()

    def selection(self, seat: int, version: int, cards: Sequence[str]) -> Selection:
        with self._lock:
            self._require_turn(seat, version)
            return selection(self._state, cards)

    def hint(self, seat: int, version: int) -> list[str]:
        with self._lock:
            self._require_turn(seat, version)
            turn = Turn(self._state.clone())
        return [each.move for each in live_hints(turn, HINTED_MOVES, HINT_SECONDS)]

    def undo(self, seat: int, version: int) -> None:
        """Take back the seat's last move, with the bots' moves since."""
        with self._lock:
            self._require_version(version)
            if reason := self._no_undo(seat):
                raise Refused(409, reason)
            kept = start_of_last_move(self._state, seat)
            assert kept is not None
            record = Record.of(rewound(self._record, kept))
            self._replace(record, offset=version + 1 - kept)

    def _replace(self, record: Record, **changes: object) -> None:
        """Go on from this record, with these changes to the seating."""
        seating = self.seating.model_copy(update=changes)
        with self._saving():
            # In these orders, a kill between the two writes can only skip versions.
            if seating.round == self.seating.round:
                self._saves.save_seating(seating)
                self._saves.save_record(seating, _with_seating(record, seating))
            else:
                self._saves.save_record(seating, _with_seating(record, seating))
                self._saves.save_seating(seating)
        self._take_up(seating, record)
        self._announce()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        if self.closed:
            raise Refused(409, "This table has just been closed.")
        try:
            yield
        except InUse:  # the next request reads the other program's record
            self.close()
            raise

    def _no_undo(self, seat: int) -> str | None:
        if len(self.seating.people) > 1:
            return "A move can be taken back only against bots."
        if self._over:
            return "The game is over."
        return None if seat in self._movers else "You have made no move yet."

    def restart(self, seat: int, version: int, game: Game, seed: int | None) -> None:
        """Put a new game in this one's place, on the same seed if none is given.

        Were it another table, finishing one game would tell the seed of the other.
        """
        with self._lock:
            if seat != self.seating.host:
                raise Refused(403, "Only the host can start a new game at this table.")
            self._require_version(version)
            if seed is None and self._over and len(self.seating.people) > 1:
                raise Refused(409, "Everybody can see this game's cards now. Deal new ones.")
            seats = self._seats_for(game)
            record = Record.of(start_game(game, self._record.seed if seed is None else seed))
            names, number = self.seating.names[: game.players], self.seating.round + 1
            self._replace(record, seats=seats, names=names, round=number, offset=version + 1)
            self.wake_bots()

    def _seats_for(self, game: Game) -> tuple[PlayerKind, ...]:
        seats = self.seating.seats
        if "person" in seats[game.players :]:
            raise Refused(409, "The new rules have no seat for one of you. Open a new table.")
        bot: PlayerKind = next((kind for kind in seats if kind != "person"), "strong")
        return (*seats, *[bot] * game.players)[: game.players]

    def _require_version(self, version: int) -> None:
        if version != self.version:
            raise Refused(409, "The game has moved on since then.")

    def _require_turn(self, seat: int, version: int) -> None:
        self._require_version(version)
        if self._state.player != seat:
            raise Refused(409, "The game is over." if self._over else "It is not your turn.")

    def _make(self, seat: int, moves: Sequence[str]) -> None:
        """One frame for a whole move, though the record and the version count its picks."""
        state = self._state.clone()
        fault: Fault = ()
        try:
            for move in moves:
                state.play(move)
        except RuleError as error:
            fault = error.diagnostics
        record = _with_seating(Record.of(state), self.seating)
        with self._saving():
            self._saves.save_record(self.seating, record)
        self._state, self._record, self._fault, self._trouble = state, record, fault, None
        self._movers += [seat] * (len(record.moves) - len(self._movers))
        for person, buffer in self._buffers.items():
            buffer.add(self._frame(person, frames.pauses_of_move(state, person)))
        self._announce()

    def _announce(self) -> None:
        for listener in self.listeners.copy():
            listener()

    def wake_bots(self) -> None:
        with self._lock:
            if not self._thinking and self._bot_to_move():
                self._thinking = True
                threading.Thread(target=self._run_bots, name=f"bots {self.seating.id}").start()

    def _bot_to_move(self) -> str | None:
        seat = self._state.player
        return None if seat is None or self.closed else BOTS.get(self.seating.seats[seat])

    def _run_bots(self) -> None:
        try:
            while self._move_a_bot():
                pass
        except Exception:
            logging.getLogger(__name__).exception("A bot at table %s failed.", self.seating.id)
            with self._lock:
                self._thinking = False
                self._trouble = "A bot could not move. The server's terminal says why."
            self._announce()

    def _move_a_bot(self) -> bool:
        with self._lock:
            spec = self._bot_to_move()
            if spec is None:
                self._thinking = False
                return False
            version, state = self.version, self._state.clone()
        seat, picks = Turn(state).seat, _whole_move(spec, state)
        with self._lock:
            if version == self.version and not self.closed:  # an undo, say, may have come first
                self._make(seat, picks)
        return True

    def close(self) -> None:
        """Stop the bots, send away those who wait, and save nothing more."""
        with self._lock:
            self.closed = True
        self._announce()


def _whole_move(spec: str, state: State) -> list[str]:
    """A bot's move, or all the picks of its move of several cards. It changes the state."""
    bot, compiled = live_bot(spec), compiled_game(state.game)
    picks = [bot.choose(Turn(state))]
    with suppress(RuleError):  # the table meets the fault again, and keeps it
        while compiled.program.moves[compiled.spelling.exact[picks[-1]]].is_partial:
            state.play(picks[-1])
            if state.player is None:
                break
            picks.append(bot.choose(Turn(state)))
    return picks


def _with_seating(record: Record, seating: Seating) -> Record:
    return record if seating.spectated else with_players(record, seating.seats, seating.names)
