"""Who plays at a table: people and levels of bot, their names, and how a record holds both."""

import re
import unicodedata
from collections.abc import Sequence

from ..api.record import Record
from .messages import Player, PlayerKind, Refused

LONGEST_NAME = 24
# A request picks a level and never names a bot, since a bot's name can be a module to import.
BOTS: dict[PlayerKind, str] = {
    "random": "random",
    "casual": "search:50",
    "strong": "best:1000",
    "expert": "best",
}
_KINDS: dict[str, PlayerKind] = {
    "person": "person",
    **{bot: kind for kind, bot in BOTS.items()},
    "search:1000": "strong",  # as version 0.1 recorded these two
    "search": "expert",
}
_RESERVED = re.compile(r"your?|seats? \d+", re.IGNORECASE)
_JOINERS = "\u200c\u200d"  # some scripts and emoji need them


def checked_names(names: Sequence[str | None], seats: int) -> tuple[str | None, ...]:
    """One for each seat, with None where there is none."""
    if len(names) > seats:
        raise Refused(422, f"This game has {seats} seats, but there are {len(names)} names.")
    tidy: list[str | None] = []
    for name in map(_tidied, names):
        if name and (objection := _objection(name, tidy)):
            raise Refused(422, objection)
        tidy.append(name)
    return (*tidy, *[None] * (seats - len(tidy)))


def recorded_names(record: Record, seats: int) -> tuple[str | None, ...]:
    """A record may come from anybody, so a name that would be refused is dropped."""
    names: list[str | None] = []
    for name in map(_tidied, (*record.names, *[None] * seats)[:seats]):
        names.append(None if name and _objection(name, names) else name)
    return tuple(names)


def _tidied(name: str | None) -> str | None:
    return unicodedata.normalize("NFC", " ".join((name or "").split())).strip(_JOINERS) or None


def _objection(name: str, others: Sequence[str | None]) -> str | None:
    if len(name) > LONGEST_NAME:
        return f"A name has at most {LONGEST_NAME} characters."
    if not all(letter.isprintable() or letter in _JOINERS for letter in name):
        return "A name cannot hold invisible characters."
    if _RESERVED.fullmatch(name):
        return f"The name “{name}” would confuse the other players. Choose another."
    if name.casefold() in (other.casefold() for other in others if other):
        return f"Somebody at this table is already called {name}. Choose another name."
    return None


def with_players(
    record: Record, kinds: Sequence[PlayerKind], names: Sequence[str | None]
) -> Record:
    """The record saying who plays, so that `adut play --resume` can go on with it too."""
    players = tuple(BOTS.get(kind, kind) for kind in kinds)
    written = tuple(name or "" for name in names) if any(names) else ()
    return record.model_copy(update={"players": players, "names": written})


def recorded_kinds(record: Record, seats: int) -> list[PlayerKind | None]:
    """None where the record does not say, or names a bot that is not one of the levels."""
    if len(record.players) != seats:
        return [None] * seats
    return [_KINDS.get(player) for player in record.players]


def recorded_players(record: Record, seats: int) -> list[Player]:
    def describe(kind: PlayerKind | None) -> str:
        if kind is None:
            return "Bot" if len(record.players) == seats else ""
        return "Person" if kind == "person" else f"{kind.capitalize()} bot"

    pairs = zip(recorded_names(record, seats), recorded_kinds(record, seats), strict=True)
    return [Player(name=name, description=describe(kind)) for name, kind in pairs]
