"""A game of `adut play`: the turns of people and bots, saved as they are made."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from rich.text import Text

from ..api.compiled import compiled_game
from ..api.record import Record
from ..api.state import State
from ..api.trajectory import trajectory_of
from ..api.undo import rewound, start_of_last_move
from ..api.view import Choice, View
from ..api.whole_moves import Listing, joined, whole_moves
from ..bots import Bot, Turn
from ..bots.live import are_still_learning, live_hints
from ..errors import IllegalMove, did_you_mean, listed
from ..interrupts import interruptible, uninterrupted
from ..storage import WriteLock
from .display.board import board, trick
from .display.moves import move_lines
from .display.printer import Printer, columns, trimmed
from .display.summary import ending, heading, score_sheet
from .display.transcript import narrate_deal, narrate_news
from .terminal import err, out, print_markdown, shell_word

# Home, erase the screen, then erase the scrollback, where some terminals put an erased screen.
_WIPE = "\x1b[H\x1b[2J\x1b[3J"
_ERASE_LINE = "\r\x1b[K"
_LONGEST_ANSWER = 1000
_HINTS_SHOWN = 5
_GROUPS_SHOWN = 24  # moves of several cards, at each turn
_GROUPS_LISTED = 300  # and when asked for


class _Leave(Exception):
    """The person has typed `quit`, or the input has ended."""


class TerminalGame:
    def __init__(
        self,
        state: State,
        players: Sequence[str],
        names: tuple[str, ...],
        bots: Mapping[int, Bot],
        record: WriteLock,
    ) -> None:
        self._state = state
        self._players = players
        self._bots = bots
        self._names = names
        self._record = record
        self._is_saved = False
        self._printer = Printer(state.game.cards, out)
        people = [seat for seat in range(len(players)) if seat not in bots]
        self._told = {seat: _start_of_deal(state.view(seat)) for seat in people}
        self._is_shared = len(people) > 1
        # The same places among the public events, from which a shared screen tells the end.
        self._told_in_public = dict.fromkeys(people, _start_of_deal(state.view(None)))
        self._at_screen = None if self._is_shared else people[0]
        self._commands: dict[str, tuple[Callable[[View], None], str]] = {
            "hint": (self._hint, "rank your moves, as the best bot sees them"),
            "moves": (self._moves, "list your moves, also those of several cards"),
            "undo": (self._undo, "take back your last move, and the bots' moves since"),
            "table": (self._table, "show the table again"),
            "last": (self._last, "show the last trick"),
            "deal": (self._deal, "tell this deal so far"),
            "score": (self._score, "show the score sheet"),
            "rules": (self._rules, "show the rules"),
            "help": (self._help, "show this list"),
            "quit": (self._quit, "stop for now"),
        }

    def play(self) -> None:
        self._save()
        self._printer.print(heading(self._state.game, self._players, self._printer))
        out.print(f"Saved after every move in {self._record.path}")
        self._print_sentence(f"{self._how_to_move()} `help` lists the commands.")
        if are_still_learning(self._bots.values(), self._state.game):
            self._print_sentence("The bots are learning this game meanwhile, and will get better.")
        try:
            while (seat := self._state.player) is not None:
                if seat in self._bots:
                    self._move(self._think(seat))
                else:
                    self._take_turn(seat)
        except _Leave:
            pass
        finally:
            self._close()

    def _think(self, seat: int) -> str:
        with self._while_showing(f"Seat {seat} is thinking..."):
            return self._bots[seat].choose(Turn(self._state))

    @contextmanager
    def _while_showing(self, notice: str) -> Iterator[None]:
        """A notice that is erased again, where the terminal can do that."""
        if _can_erase():
            out.print(notice, style="dim", end="")
        try:
            yield
        finally:
            out.file.write(_ERASE_LINE if _can_erase() else "")

    def _move(self, move: str) -> None:
        with uninterrupted():
            made = len(trajectory_of(self._state).moves)
            try:
                self._state.play(move)
            finally:  # a move that shows a fault in the rules is kept too
                if len(trajectory_of(self._state).moves) > made:
                    self._save()

    def _save(self) -> None:
        with uninterrupted():
            self._is_saved = False
            record = Record.of(self._state, self._players)
            self._record.write(record.model_copy(update={"names": self._names}).dumps())
            self._is_saved = True

    def _take_turn(self, seat: int) -> None:
        if seat != self._at_screen:
            self._hand_over(seat)
        view = self._state.view(seat)
        assert view.choice is not None
        self._printer.print(narrate_news(view, self._told[seat], self._printer))
        self._told[seat] = len(view.events)
        self._told_in_public[seat] = len(self._state.view(None).events)
        listing, state = self._listing(_GROUPS_SHOWN), self._state
        self._printer.print(board(view, listing, self._players, self._printer))
        while not self._answer(view, view.choice, listing) and state is self._state:
            pass

    def _listing(self, most: int) -> Listing:
        return whole_moves(trajectory_of(self._state).logged_machine(), most)

    def _answer(self, view: View, choice: Choice, listing: Listing) -> bool:
        """Ask once, and say whether a move was made. A legal move comes before any command."""
        only = listing.moves[0] if listing.is_complete and len(listing.moves) == 1 else None
        prompt = f"{choice.owner.label}{f' (Enter for {only.shown})' if only else ''}> "
        typed = self._read(prompt) or (only.move if only else "")
        if not typed:
            return False
        try:
            self._move(typed)
        except IllegalMove as refusal:
            word = "help" if typed == "?" else typed.casefold().removeprefix("/")
            if word in self._commands:
                self._commands[word][0](view)
            elif not compiled_game(self._state.game).spelling.picks(typed):
                guess = did_you_mean(word, self._commands) or "`help` lists the commands."
                self._print_sentence(f"{refusal} {guess}", "yellow")
            else:
                self._print_sentence(str(refusal), "yellow")
            return False
        return True

    def _read(self, prompt: str) -> str:
        out.print(self._printer.styled(prompt, "bold"), end="")
        with interruptible():
            line = sys.stdin.readline(_LONGEST_ANSWER) if sys.stdin else ""
        if not line:
            raise _Leave
        if not sys.stdin.isatty():
            out.print(line.strip())  # as a terminal would have shown it
        return line.strip()

    def _hand_over(self, seat: int) -> None:
        self._hide_cards()
        typed = self._read(f"It is Seat {seat}'s turn. Press Enter when nobody else is looking. ")
        if typed.casefold().removeprefix("/") == "quit":
            raise _Leave
        self._at_screen = seat

    def _hide_cards(self) -> None:
        if self._is_shared and self._at_screen is not None:
            out.file.write(_WIPE if _can_erase() else "\n" * out.height)
            self._at_screen = None

    def _close(self) -> None:
        """Nobody's cards stay on a screen that several people share."""
        state = self._state
        self._hide_cards()
        if not self._is_saved:
            err.print("The last move could not be saved.")
            return
        if state.player is not None:
            out.print("\nThe game is saved. To go on:")
            out.print(f"  adut play --resume {shell_word(self._record.path)}")
            return
        view = state.view(self._at_screen)
        start = min((self._told_in_public if self._is_shared else self._told).values())
        self._printer.print(
            narrate_news(view, start, self._printer) + ending(view, state.seed, self._printer)
        )
        out.print(f"To see it again with every card: adut replay {shell_word(self._record.path)}")

    def _print_sentence(self, sentence: str, style: str = "") -> None:
        self._printer.print(self._printer.flow(Text(), [self._printer.styled(sentence, style)]))

    def _how_to_move(self) -> str:
        suited = [card for card in self._printer.cards.values() if card.suit]
        letters = {card.spelling.removeprefix(card.rank): card.symbol for card in suited}
        keys = [f"{letter} for {symbol}" for letter, symbol in letters.items()]
        how = f", with {listed(keys, 'and')}" if keys and self._printer.has_symbols else ""
        return f"Type one of the moves in [brackets]{how}."

    def _table(self, view: View) -> None:
        self._printer.print(board(view, self._listing(_GROUPS_SHOWN), self._players, self._printer))

    def _moves(self, view: View) -> None:
        assert view.choice is not None
        listing = self._listing(_GROUPS_LISTED)
        self._printer.print(move_lines(view.choice, listing, (), self._printer, at_length=True))

    def _undo(self, view: View) -> None:
        assert view.seat is not None
        if self._is_shared:
            self._print_sentence("A move can be taken back only against bots.", "yellow")
        elif (start := start_of_last_move(self._state, view.seat)) is None:
            self._print_sentence("You have made no move yet.", "yellow")
        else:
            with uninterrupted():
                self._state = rewound(Record.of(self._state), start)
                self._save()
            self._told[view.seat] = len(self._state.view(view.seat).events)
            self._print_sentence("Your last move is taken back.")

    def _last(self, view: View) -> None:
        if view.last_trick:
            self._printer.print(trick("Last trick", view.last_trick, self._printer))
        else:
            self._print_sentence("No trick has been taken yet.")

    def _deal(self, view: View) -> None:
        self._printer.print(narrate_deal(view.events[_start_of_deal(view) :], view, self._printer))

    def _score(self, view: View) -> None:
        self._printer.print(score_sheet(view, self._printer))

    def _rules(self, view: View) -> None:
        from ..explain import explain

        print_markdown(explain(self._state.game, for_players=True))

    def _hint(self, view: View) -> None:
        with self._while_showing("Thinking..."):
            hints = live_hints(Turn(self._state), _HINTS_SHOWN)
        if not hints[0].visits:
            self._print_sentence("The bot can make nothing of this position.")
            return
        compiled = compiled_game(self._state.game)
        shown = (joined(compiled.program, compiled.spelling.picks(e.move)).shown for e in hints)
        rows = [
            [self._printer.styled(move), Text(f"{each.value:+.2f}")]
            for move, each in zip(shown, hints, strict=True)
        ]
        gain = "lead over the mean score" if len(self._state.game.sides) > 1 else "gain"
        self._print_sentence(f"The best moves first, with the {gain} that each may bring:")
        self._printer.print([*map(trimmed, columns(rows, "<>", indent=2))])

    def _help(self, view: View) -> None:
        self._print_sentence(self._how_to_move())
        rows = [[Text(name, "bold"), Text(what)] for name, (_, what) in self._commands.items()]
        self._printer.print([*map(trimmed, columns(rows, "<<", indent=2))])
        self._print_sentence(
            "Where a move has the name of a command, /hint and so on give the command."
        )
        out.print(f"Saved after every move in {self._record.path}")

    def _quit(self, view: View) -> None:
        raise _Leave


def _can_erase() -> bool:
    return out.is_terminal and not out.is_dumb_terminal


def _start_of_deal(view: View) -> int:
    return next((at for at, event in enumerate(view.events) if event.deal == view.deal), 0)
