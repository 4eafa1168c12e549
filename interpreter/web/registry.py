"""All the tables: opening, listing and deleting them, and finding the seat for a token."""

import secrets
import threading
import weakref
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..api.game import Game
from ..api.record import Record
from ..machine import rng
from .access import Access, fingerprint
from .messages import HeldSeat, NewTable, PlayerKind, Refused, SavedTable, SavedTables, Seated
from .players import checked_names, recorded_kinds, recorded_names, with_players
from .replays import replayed
from .saves import Saves, Seating, new_table_id
from .table import Table, readable_record, start_game

TABLES_IN_MEMORY = 100


def secret_seed() -> int:
    """A short seed could be found by trying each against the cards in one's hand."""
    return secrets.randbelow(rng.MASK + 1)


class TableRegistry:
    """Tables that have long been idle live on disk only, and come back when they are asked for."""

    def __init__(self, saves: Saves, access: Access) -> None:
        self._saves, self._access = saves, access
        self._loading = threading.Lock()
        self._recent_lock = threading.Lock()
        self._recent: OrderedDict[str, Table] = OrderedDict()
        # Also those that a request or a bot still holds, so that no table exists twice.
        self._alive: weakref.WeakValueDictionary[str, Table] = weakref.WeakValueDictionary()

    def open(self, wanted: NewTable, game: Game) -> Seated:
        if len(wanted.seats) != game.players:
            raise Refused(422, f"This game has {game.players} seats, not {len(wanted.seats)}.")
        if wanted.seats[wanted.host : wanted.host + 1] != ["person"]:
            raise Refused(422, "The host must have a person's seat.")
        seed = secret_seed() if wanted.seed is None else int(wanted.seed)
        if seed > rng.MASK:
            raise Refused(422, f"A seed is at most {rng.MASK}.")
        seating = Seating(
            id=new_table_id(),
            game=wanted.game,
            seats=tuple(wanted.seats),
            names=checked_names(wanted.names, game.players),
            host=wanted.host,
        )
        record = Record.of(start_game(game, seed))
        return self._create(seating, with_players(record, seating.seats, seating.names))

    def open_record(self, record: Record, keep_players: bool) -> Seated:
        """A finished game is only looked at, and its record goes on saying who played it."""
        state, _ = replayed(record)
        count, over = state.game.players, state.player is None
        recorded = recorded_kinds(record, count)
        seats, host = _seats(
            recorded if keep_players and not over else [None] * count, state.player
        )
        names = recorded_names(record, count)
        seating = Seating(
            id=new_table_id(),
            game=None,
            seats=seats,
            names=tuple(
                name if was == now and not over else None
                for name, was, now in zip(names, recorded, seats, strict=True)
            ),
            host=host,
            spectated_round=1 if over else None,
        )
        if not over:
            record = with_players(Record.of(state), seating.seats, seating.names)
        return self._create(seating, record)

    def _create(self, seating: Seating, record: Record) -> Seated:
        tokens = self._access.tokens(seating)
        fingerprints = {fingerprint(token): seat for seat, token in tokens.items()}
        seating = seating.model_copy(update={"fingerprints": fingerprints})
        with self._exclusively():
            self._saves.save_record(seating, record)
            self._saves.save_seating(seating)
            table = self._alive[seating.id] = Table(self._saves, seating, record)
        self._touch(table).wake_bots()
        return Seated(table=seating.id, host=seating.host, tokens=tokens)

    def admit(self, table_id: str, token: str) -> tuple[Table, int]:
        table = self._loaded(table_id)
        seat = self._access.seat_of(
            table.seating if table else self._saves.seating(table_id), token
        )
        if seat is None:
            raise Refused(403, "This link does not lead to a seat at this table.")
        return self._touch(table or self._load(table_id)), seat

    def _loaded(self, table_id: str) -> Table | None:
        table = self._alive.get(table_id)
        return None if table is None or table.closed else table

    def _load(self, table_id: str) -> Table:
        with self._exclusively():
            if table := self._loaded(table_id):
                return table
            seating = self._saves.seating(table_id)
            self._saves.lock_record(seating)
            with readable_record():
                record = self._saves.record(seating)
                table = self._alive[table_id] = Table(self._saves, seating, record)
            return table

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        """Tables come and go one at a time, and only those in memory keep their records locked."""
        with self._loading:
            self._saves.unlock_records(keep=self._loaded)
            try:
                yield
            finally:
                self._saves.unlock_records(keep=self._loaded)

    def _touch(self, table: Table) -> Table:
        with self._recent_lock:
            self._recent[table.seating.id] = table
            self._recent.move_to_end(table.seating.id)
            if len(self._recent) > TABLES_IN_MEMORY:
                self._recent.popitem(last=False)
        return table

    def saved(self, held: Sequence[HeldSeat], admin: bool) -> SavedTables:
        """The tables at which the asker holds a seat, or all for the admin. The latest is first."""
        tokens: dict[str, list[str]] = {}
        for each in held:
            tokens.setdefault(each.table, []).append(each.token)
        table_ids = self._saves.table_ids()
        found = (
            self._saved(table_id, tokens.get(table_id, []), admin)
            for table_id in table_ids
            if admin or table_id in tokens
        )
        shown = [table for table in found if admin or table.held]
        shown.sort(key=lambda table: -table.game.saved.timestamp() if table.game else 0)
        self._saves.store_summaries()
        return SavedTables(admin=admin, more=len(shown) < len(table_ids), tables=shown)

    def _saved(self, table_id: str, tokens: list[str], admin: bool) -> SavedTable:
        try:
            seating = self._saves.seating(table_id)
        except Refused:
            return SavedTable(table=table_id)
        seats = {self._access.seat_of(seating, token): token for token in tokens}
        return SavedTable(
            table=table_id,
            host=seating.host,
            held={seat: token for seat, token in seats.items() if seat is not None},
            tokens=self._access.tokens(seating) if admin else {},
            game=self._saves.summary(seating),
        )

    def delete(self, table_id: str) -> None:
        with self._exclusively():
            if table := self._loaded(table_id):
                table.close()
            self._saves.delete(table_id)

    def close(self) -> None:
        """When it returns, no table is being saved, and none that is in memory will be."""
        for reference in self._alive.valuerefs():
            if table := reference():
                table.close()


def _seats(
    recorded: Sequence[PlayerKind | None], in_turn: int | None
) -> tuple[tuple[PlayerKind, ...], int]:
    """The players and the host. If no person is known, the seat in turn goes to the asker."""
    seats: list[PlayerKind] = [kind or "strong" for kind in recorded]
    host = in_turn or 0
    if "person" in seats and seats[host] != "person":
        host = seats.index("person")
    seats[host] = "person"
    return tuple(seats), host
