"""How each saved game stands. Finding out takes a replay, so the answers are kept in a file."""

import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..api.record import Record
from ..errors import AdutError
from ..storage import write_whole
from .messages import GameSummary
from .players import recorded_players
from .replays import replayed

# From a record's file name to its time and size, and the summary that it had then.
_Entries = dict[str, tuple[tuple[int, int], GameSummary]]
_ENTRIES = TypeAdapter(_Entries)


class SummaryCache:
    """Its file may be lost, damaged or unwritable at no cost but time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._entries: _Entries = {}
        with suppress(OSError, ValidationError):
            self._entries = _ENTRIES.validate_json(path.read_bytes())
        self._stored = dict(self._entries)

    def summary(self, record: Path, round_number: int, spectated: bool) -> GameSummary | None:
        """None if the record is missing or damaged."""
        with self._lock, suppress(OSError, AdutError):
            status = record.stat()
            stamp, known = (status.st_mtime_ns, status.st_size), self._entries.get(record.name)
            if known is None or known[0] != stamp:
                saved = datetime.fromtimestamp(status.st_mtime, UTC)
                found = _summary(Record.load(record), round_number, spectated, saved)
                known = self._entries[record.name] = stamp, found
            return known[1]
        return None

    def store(self) -> None:
        """Leaves out the records that are gone."""
        with self._lock, suppress(OSError):
            folder = self._path.parent
            kept = {name: each for name, each in self._entries.items() if (folder / name).exists()}
            if kept != self._stored:
                write_whole(self._path, _ENTRIES.dump_json(kept).decode())
                self._stored = kept


def _summary(record: Record, round_number: int, spectated: bool, saved: datetime) -> GameSummary:
    state, _ = replayed(record)
    view = state.view(0)
    return GameSummary(
        round=round_number,
        title=view.title,
        players=recorded_players(record, state.game.players),
        spectator=spectated,
        deal=view.deal,
        finished=state.player is None,
        winners=view.winners,
        saved=saved,
    )
