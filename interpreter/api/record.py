"""A game record: everything needed to play a match again, in one JSON file."""

import itertools
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from .. import limits
from ..errors import IllegalMove, RecordError, RuleError, SetupError
from ..link.files import Bundle, make_source
from ..link.options import OptionValue
from ..machine import rng
from ..machine.chance import Arranged
from ..machine.machine import Machine
from ..storage import write_whole
from .compiled import compiled_game
from .game import Game, from_bundle
from .state import State
from .trajectory import trajectory_of

VERSION = 1
_LOT = "seat "


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)


class RuleFile(_Strict):
    name: str
    text: str
    links: dict[str, str] = {}  # from `use NAME` or `extends NAME` to the name of a file


class Record(_Strict):
    """`chance` is every outcome so far: the lot as `seat 0`, then each card dealt."""

    format: Literal["adut record"]
    version: Literal[1]
    title: str
    options: dict[str, OptionValue]
    players: tuple[str, ...] = Field((), max_length=limits.PLAYERS)
    names: tuple[str, ...] = Field(default=(), max_length=limits.PLAYERS)
    seed: int = Field(ge=0, le=rng.MASK)
    moves: tuple[str, ...]
    chance: tuple[str, ...]
    shuffles: tuple[tuple[str, ...], ...] = ()
    files: tuple[RuleFile, ...] = Field(min_length=1, max_length=limits.FILES)

    @field_validator("files")
    @classmethod
    def _without_private_paths(cls, files: tuple[RuleFile, ...]) -> tuple[RuleFile, ...]:
        names = portable_names([file.name for file in files])
        return tuple(
            RuleFile(
                name=names[file.name],
                text=file.text,
                links={said: names.get(meant, meant) for said, meant in file.links.items()},
            )
            for file in files
        )

    @classmethod
    def of(cls, state: State, players: Sequence[str] = ()) -> "Record":
        """`players` may say who is in each seat: `person`, or a bot's name."""
        trajectory = trajectory_of(state)
        stacks = trajectory.chance.shuffles if trajectory.chance else ()
        machine = trajectory.logged_machine()
        return record_of(state.game, machine, trajectory.moves, stacks, players)

    @classmethod
    def loads(cls, text: str) -> Self:
        """Read a record's JSON text. Whether its moves are legal shows when it is replayed."""
        if len(text) > limits.RECORD_BYTES:
            raise _too_large()
        try:
            return cls.model_validate_json(text.removeprefix("\ufeff"))
        except ValidationError as error:
            raise RecordError(_damage(error)) from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            if not os.path.isfile(path):
                exists = os.path.exists(path)
                raise RecordError("This is not a file." if exists else "There is no such file.")
            if os.path.getsize(path) > limits.RECORD_BYTES:
                raise _too_large()
            return cls.loads(Path(path).read_text(encoding="utf-8"))
        except UnicodeDecodeError:
            raise RecordError(f"{path}: This file is not UTF-8 text, as a record is.") from None
        except OSError as error:
            raise RecordError(f"{path}: {error.strerror}.") from None
        except RecordError as error:
            raise RecordError(f"{path}: {error}") from None

    def dumps(self) -> str:
        """JSON with a line for each field."""
        fields = self.model_dump(mode="json", exclude=None if self.names else {"names"}).items()
        lines = (f' "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields)
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the file all at once, so that a kill leaves either the old one or the new."""
        write_whole(path, self.dumps(), overwrite=overwrite)

    def game(self) -> Game:
        """The game, from the rule text that the record carries."""
        sources = tuple(make_source(file.name, file.text) for file in self.files)
        links = tuple((file.name, *link) for file in self.files for link in file.links.items())
        return from_bundle(Bundle(sources, links), self.options)

    def replay(self) -> State:
        """The state after the last move."""
        *_, state = self.steps()
        used = _outcomes_drawn(state)
        if used < len(self.chance):  # moves were taken back, and other moves may need other cards
            return self.model_copy(update={"chance": self.chance[:used]}).replay()
        return state

    def steps(self) -> Iterator[State]:
        """One and the same state, at the start and again after each move.

        Where the rules break down, the state is given once more before RuleError is raised.
        """
        try:
            state = State(self.game(), self.seed, chance_of(self))
        except SetupError as error:
            raise RecordError(f"The record is damaged: {error}") from None
        yield self._checked(state, "the first deal")
        for number, move in enumerate(self.moves, 1):
            what = f"move {number} ({move[:40]!r})"
            try:
                state.play(move)
            except (IllegalMove, SetupError) as error:
                raise RecordError(f"The record cannot be right at {what}: {error}") from None
            except RuleError:
                yield state
                raise
            yield self._checked(state, what)
        if state.player is None and _outcomes_drawn(state) < len(self.chance):
            raise RecordError("The record is damaged: it has chance outcomes after the end.")

    def _checked(self, state: State, what: str) -> State:
        if _outcomes_drawn(state) > len(self.chance):
            raise RecordError(f"The record is damaged: its chance outcomes run out at {what}.")
        return state


def chance_of(record: Record) -> Arranged:
    game = record.game()
    spelling, lots = compiled_game(game).spelling, _has_lot(game)
    stacks = tuple(spelling.stack(cards, "A stacked shuffle") for cards in record.shuffles)
    seats, outcomes = {f"{_LOT}{seat}": seat for seat in range(game.players)}, []
    for at, text in enumerate(record.chance):
        outcome = seats.get(text) if at < lots else spelling.card(text)
        if outcome is None:
            what = "a seat" if at < lots else "a card"
            raise SetupError(f"Chance outcome {at + 1}, {text[:40]!r}, is not {what} of this game.")
        outcomes.append(outcome)
    return Arranged(tuple(outcomes), None, stacks)


def record_of(
    game: Game,
    machine: Machine,
    moves: Sequence[int],
    stacks: tuple[tuple[int, ...], ...] = (),
    players: Sequence[str] = (),
) -> Record:
    """The record of a match that was played on a bare machine."""
    bundle, program = compiled_game(game).book.bundle, compiled_game(game).program
    cards, outcomes = program.layout.cards, machine.outcomes
    lot = outcomes[: _has_lot(game)]
    return Record(
        format="adut record",
        version=1,
        title=game.title,
        options=game.options,
        players=tuple(players),
        seed=machine.seed,
        moves=tuple(program.moves[move].spelling for move in moves),
        chance=(
            *(f"{_LOT}{seat}" for seat in lot),
            *(cards[card].spelling for card in outcomes[len(lot) :]),
        ),
        shuffles=tuple(tuple(cards[card].spelling for card in stack) for stack in stacks),
        files=tuple(
            RuleFile(
                name=source.name,
                text=source.text,
                links={said: meant for by, said, meant in bundle.links if by == source.name},
            )
            for source in bundle.sources
        ),
    )


def portable_names(names: Sequence[str]) -> dict[str, str]:
    """What to call each of a game's files in whatever is passed on to other people.

    A path that is absolute, or climbs out of the current folder, tells of its owner's machine. It
    is cut down to the file's name, under a numbered folder if that name is taken.
    """
    paths = {name: PureWindowsPath(name) for name in names}  # which knows both kinds of slash
    portable = {
        name: name for name, path in paths.items() if not (path.anchor or ".." in path.parts)
    }
    for name, path in paths.items():
        if name not in portable:
            numbered = (f"{number}/{path.name}" for number in itertools.count(2))
            candidates = itertools.chain([path.name], numbered)
            portable[name] = next(each for each in candidates if each not in portable.values())
    return portable


def _outcomes_drawn(state: State) -> int:
    return len(trajectory_of(state).logged_machine().outcomes)


def _has_lot(game: Game) -> bool:
    return compiled_game(game).program.lot is not None


def _too_large() -> RecordError:
    return RecordError(f"A record is at most {limits.RECORD_BYTES:,} bytes long.")


def _damage(error: ValidationError) -> str:
    problems = {problem["loc"][:1]: problem for problem in reversed(error.errors())}
    if () in problems and problems[()]["type"] == "json_invalid":
        return f"This is not a whole record: it is not JSON ({problems[()]['ctx']['error']})."
    if () in problems or ("format",) in problems:
        return "This is not an Adut game record."
    version = problems["version",]["input"] if ("version",) in problems else None
    if isinstance(version, int) and version > VERSION:
        return (
            f"This record has version {version}, and this Adut reads up to {VERSION}. Upgrade Adut."
        )
    first = error.errors()[0]
    field, *inner = first["loc"]
    if field == "moves" and inner and isinstance(inner[0], int):
        return f"The record is damaged: move {inner[0] + 1} is not text."
    fault = {"missing": "is missing", "extra_forbidden": "does not belong"}.get(
        first["type"], "is not valid"
    )
    return f"The record is damaged: {'.'.join(map(str, first['loc']))[:60]!r} {fault}."
