"""Where commands write, and how users' text is kept from steering the terminal."""

import codecs
import io
import json
import re
import shlex
import sys
from collections.abc import Iterable
from typing import Any

from ..api.view import Card
from ..console import SafeConsole, safe

WIDEST_PAGE = 100

_PLAIN_FOR_CMD = re.compile(r"[\w.:/\\+~-]+")
# What is printed for a sign that the output's encoding lacks.
_STAND_INS = {
    **dict(zip("♠♥♦♣−–—“”„«»‘’‹›•×", 'SHDC---"""""\'\'<>*x', strict=True)),
    **{"±": "+/-", "…": "..."},
}
_suit_letters: dict[str, str] = {}  # of the game in hand, by the characters of their symbols

out, err = SafeConsole(), SafeConsole(stderr=True)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value), flush=True)


def print_markdown(text: str) -> None:
    """Laid out for reading on a terminal, and as it is for a file or a pipe."""
    if out.is_terminal:
        from rich.markdown import Markdown

        page = Markdown(safe(text), hyperlinks=False)
        out.print(page, width=min(out.width, WIDEST_PAGE), soft_wrap=False)
    else:
        out.file.write(safe(text))


def shell_word(path: object) -> str:
    """A path as it must be typed in a command, in this system's usual shell."""
    word = str(path)
    if word.startswith("-"):  # or it would be taken for an option
        word = f"./{word}"
    if sys.platform != "win32":
        return shlex.quote(word)
    if _PLAIN_FOR_CMD.fullmatch(word):
        return word
    # cmd.exe fills in %NAME% even between quotes, where `^` does not escape. A backslash
    # before a quote must be doubled.
    pieces = (re.sub(r"\\+$", r"\g<0>\g<0>", piece) for piece in word.split("%"))
    return "^%".join(f'"{piece}"' for piece in pieces)


def prepare_streams() -> None:
    """A character that a stream's encoding lacks is replaced, not raised."""
    _suit_letters.clear()
    codecs.register_error("adut", _stand_in)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "adut"), (sys.stderr, "adut")):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != errors:
            stream.reconfigure(errors=errors)


def use_suit_letters(cards: Iterable[Card]) -> None:
    """Where these cards' symbols cannot be printed, the letters that spell them will be."""
    for card in cards:
        _suit_letters.update(dict.fromkeys(card.symbol, ""))
        _suit_letters[card.symbol[:1]] = card.spelling.removeprefix(card.rank)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking, known = error.object[error.start : error.end], _STAND_INS | _suit_letters
    text = "".join(known.get(each, "?") for each in lacking)
    return text.encode("ascii", "replace").decode(), error.end
