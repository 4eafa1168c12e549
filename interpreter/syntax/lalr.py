"""Lark's parser for the grammar, and what can be read off its tables."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import resources

import platformdirs
from lark import Lark, Token, UnexpectedInput
from lark.lark import PostLex
from lark.parsers.lalr_interactive_parser import InteractiveParser

# A word is one of these only where the grammar takes it for an operator, so an author's own `mod`
# still ends its line.
OPERATORS = frozenset(
    {
        *("=", ",", "+", "-", "*", "/", "mod", "..", "except", "of", "in", "<", "<=", ">", ">="),
        *("is", "has", "no", "not", "and", "or", "where", "if", "else", "for", "every", "some"),
        *("among", "with", "then"),
    }
)


class _JoinLines(PostLex):
    """A line goes on inside round or square brackets, and after an operator."""

    # With NAME always expected, `dealt` is one unknown word and not `deal` followed by `t`.
    always_accept = ("NAME", "_NL")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth, after_operator = 0, False
        for token in stream:
            if token.type == "_NL" and (depth > 0 or after_operator):
                continue
            depth += (token.type in ("LPAR", "LSQB")) - (token.type in ("RPAR", "RSQB"))
            after_operator = token.type != "NAME" and token.value in OPERATORS
            yield token


_building = threading.Lock()


def lark() -> Lark:
    """The parser. Lark builds it with `ast`, which can fail in two threads at once."""
    with _building:
        return _built()


@cache
def _built() -> Lark:
    """Its tables take most of a second to build, so Lark keeps them on disk."""
    folder = platformdirs.user_cache_path("adut")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    files = (resources.files("adut.grammar") / name for name in ("game.lark", "recovery.lark"))
    return Lark(
        "".join(file.read_text(encoding="utf-8") for file in files),
        parser="lalr",
        start=["file", "expr"],
        postlex=_JoinLines(),
        propagate_positions=True,
        cache=str(folder / "tables") if folder.is_dir() else False,
    )


def tokens(text: str) -> Iterator[Token]:
    """The tokens of a file. What a word is depends on where it stands, so this parses too."""
    return _recogniser(text).iter_parse()


def _recogniser(text: str) -> InteractiveParser:
    """A parser that builds no tree, which halves its work."""
    parser = lark().parse_interactive(text, start="file")
    parser.parser_state.parse_conf.callbacks = {}
    return parser


@cache
def name_pattern() -> re.Pattern[str]:
    return re.compile(lark().get_terminal("NAME").pattern.to_regexp())


@cache
def spellings() -> dict[str, str]:
    """The text of each keyword and sign, by the name of its terminal."""
    terminals = lark().terminals
    return {each.name: each.pattern.value for each in terminals if each.pattern.type == "str"}


def terminals_after(text: str) -> set[str]:
    """The terminals that can follow this beginning of a file; none if it has an error."""
    parser = _recogniser(text)
    try:
        parser.exhaust_lexer()
    except UnexpectedInput:
        return set()
    return set(parser.accepts())  # type: ignore[no-untyped-call]


def keywords(terminals: Iterable[str]) -> frozenset[str]:
    return frozenset(word for name in terminals if (word := spellings().get(name, "")).isalpha())


@cache
def keywords_after(text: str) -> frozenset[str]:
    return keywords(terminals_after(text))
