"""`adut play`: who sits where, and where the game is saved."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..api.record import Record
from ..api.state import State
from .failures import UsageError
from .options import ForceOption, SeedOption, SetOption, load_game
from .outputs import output_files
from .records import latest_save, new_save, open_record

PERSON = "person"
_OPPONENT = "best"


def play(
    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="A bundled game's name, or the path of a rule file."),
    ] = None,
    settings: SetOption = None,
    seats: Annotated[
        str | None,
        typer.Option(
            "--seat", metavar="N,...", help="The seats that people take, or `all`.  [default: 0]"
        ),
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="BOT,...",
            help="The bots for the other seats. A shorter list is repeated.  [default: best]",
        ),
    ] = None,
    seed: SeedOption = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the game here, not in your data folder."),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Play against bots, or with other people at this terminal.

    The bot `best` is a search that teaches itself the game in the background, and plays better
    once it has. The game is saved after every move. Type `help` at the prompt for the commands.

    Examples:
      adut play odynadtsiat
      adut play hearts --seat 2 --bots random --record hearts.json
      adut play forhend_i_bekhend --seat 0,1
      adut play --resume hearts.json
    """
    from ..bots.live import live_bot
    from .terminal_game import TerminalGame

    if resume and (game or settings or seed is not None):
        raise UsageError("A saved game has its rules and seed: leave out GAME, --set, --seed.")
    with output_files(force) as outputs:
        lock = saved = None
        if resume:
            if os.path.realpath(record or resume) == os.path.realpath(resume):
                lock = outputs.lock(resume)  # before reading it, or moves could be missed
            saved, state = _resumed(resume)
        elif game:
            state = load_game(game, settings).start(seed)
        else:
            latest = f" The latest saved game is {path}." if (path := latest_save()) else ""
            raise UsageError(f"Name a GAME, or go on with one by --resume FILE.{latest}")
        players = _players(state.game.players, saved.players if saved else (), seats, bots)
        seated = {at: live_bot(name) for at, name in enumerate(players) if name != PERSON}
        if record and not lock:
            lock = outputs.reserve(record, state.game)
        lock = lock or outputs.lock(new_save(game or "", Record.of(state, players)))
        TerminalGame(state, players, _names(saved, players), seated, lock).play()


def _resumed(path: Path) -> tuple[Record, State]:
    record, state, fault = open_record(path)
    if fault:
        raise fault
    return record, state


def _players(
    count: int, earlier: tuple[str, ...], seats: str | None, bots: str | None
) -> list[str]:
    """Who is in each seat. What the options leave open stays as it was, or takes its default."""
    from ..bots.registry import specs_by_seat

    earlier = earlier if len(earlier) == count else ()
    people = [seat for seat, name in enumerate(earlier) if name == PERSON] or [0]
    if seats is not None:
        people = _seats(seats, count)
    others = [seat for seat in range(count) if seat not in people]
    if bots is None:
        names = [_as_before(earlier[seat], seat) if earlier else _OPPONENT for seat in others]
    elif bots.count(",") >= len(others):
        left = f"{len(others)} seat{'s are' if len(others) != 1 else ' is'}"
        raise UsageError(f"--bots names too many bots: {left} left for them.")
    else:
        names = specs_by_seat(bots, len(others))
    if PERSON in names:
        raise UsageError("--bots takes only bots. People take their seats with --seat 0,1.")
    by_seat = dict(zip(others, names, strict=True))
    return [by_seat.get(seat, PERSON) for seat in range(count)]


def _names(saved: Record | None, players: list[str]) -> tuple[str, ...]:
    """A name stays with its seat for as long as the same kind of player has that."""
    if not saved or len(saved.players) != len(players):
        return saved.names if saved else ()
    seats = zip(saved.names, saved.players, players, strict=False)
    return tuple(name if before == now else "" for name, before, now in seats)


def _seats(text: str, count: int) -> list[int]:
    numbers = {str(seat): seat for seat in range(count)}
    if text == "all":
        return list(numbers.values())
    try:
        return [numbers[word.strip()] for word in text.split(",")]
    except KeyError:
        raise UsageError(
            f"--seat takes seats from 0 to {count - 1}, with commas between them, or `all`."
        ) from None


def _as_before(name: str, seat: int) -> str:
    from ..bots.live import built_in_live

    if name == PERSON:
        return _OPPONENT
    # Any other name is Python to import, which only the command line may ask for, never a record.
    if not built_in_live(name):
        raise UsageError(
            f"Seat {seat} was played by `{name[:60]}`, which a record cannot load by itself. "
            "Name the bots with --bots."
        )
    return name
