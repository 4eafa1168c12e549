"""Parse text that has syntax errors, leaving out each statement that has one.

This is panic-mode recovery. At an error the parser's stack is popped back to where the statement,
row or declaration began, and it is given `SKIPPED` in its place (see grammar/recovery.lark).
Reading goes on where the statement seems to end, or at its block, which may have errors of its own.
"""

from bisect import bisect_right
from functools import cache, lru_cache

from lark import Token, Tree, UnexpectedInput, UnexpectedToken

from ..errors import Diagnostic, Source
from . import messages, prescan
from .lalr import keywords_after, lark
from .prescan import Excerpt, Line, Piece

# Each kind of block, and the beginning of a file that leads into one.
BLOCKS = {
    "_STATEMENTS": "phase p {",
    "_OFFERS": "phase p { play tricks led by p {",
    "_DECK_ROWS": "deck {",
    "_STEPS": 'example "" {',
}
_BLOCK_AFTER = {
    "table": "_TABLE_ROWS",
    "deck": "_DECK_ROWS",
    "example": "_STEPS",
    "ask": "_OFFERS",
    "play": "_OFFERS",
}


@cache
def _inner_keywords() -> frozenset[str]:
    return frozenset().union(*map(keywords_after, BLOCKS.values()))


@lru_cache(maxsize=4)
def declarations(source: Source) -> tuple[Excerpt, ...]:
    """The file, cut before each line at the margin that can only begin a declaration."""
    return tuple(prescan.cut_before(source, keywords_after("") - _inner_keywords()))


def recovered(
    written: Excerpt, problems: list[Diagnostic], most: int
) -> tuple[Excerpt, Tree[Token] | None]:
    """A stretch as it was probably meant, and its tree, or None if that takes more than `most`
    problems in all. They are added to the list."""
    excerpt, slips = prescan.with_paired_braces(written, most + 1)
    recovery = _Recovery(excerpt)
    tree = recovery.parse(most - len(problems))
    # What else seems wrong on a line, with its braces too, may follow from its first error.
    problems += {each.line: each for each in reversed(recovery.problems + slips)}.values()
    return excerpt, tree


class _Recovery:
    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self.lines = prescan.lines(excerpt.text)
        self.parser = lark().parse_interactive(excerpt.text, start="file")
        self.stack: list[Token | Tree[Token]] = self.parser.parser_state.value_stack
        self.problems: list[Diagnostic] = []

    def parse(self, most: int) -> Tree[Token] | None:
        while len(self.problems) <= most:
            try:
                self.parser.exhaust_lexer()
                tree: Tree[Token] = self.parser.feed_token(Token("$END", ""))
            except UnexpectedInput as error:
                self._recover(error)
            else:
                return tree
        return None

    def _recover(self, error: UnexpectedInput) -> None:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = self.lines[-1].end if at_end else error.pos_in_stream or 0
        accepted = self.parser.accepts()  # type: ignore[no-untyped-call]
        line = self._line_at(position)
        position = min(position, line.end)  # before any comment
        before = [piece[0] for piece in line.pieces if piece.end() <= position]
        if before[-1:] == ["}"] and "_NL" in accepted and not self._is_in_table():
            self._feed("_NL", position, position)  # the statement before is whole
        read = self._pop_statement()
        start = next((at for each in read if (at := _start(each)) is not None), position)
        tokens = [each for each in read if isinstance(each, Token)]
        brackets = messages.open_brackets(tokens)
        first = self._line_at(start)

        if self._was_joined_by_mistake(line, first, position):
            # Whatever is wrong is on the line before, and this one is read afresh.
            end = self._line_at(line.start - 1).end
            brackets = [at for at in brackets if at < end]
            problem = messages.unfinished(self.excerpt, end, brackets[-1] if brackets else None)
            block = None
        else:
            is_declaration = not any(each == "{" for each in self.stack)
            problem = messages.without_name(
                self.excerpt, error, tokens, is_declaration
            ) or messages.unexpected(self.excerpt, error, position, accepted, brackets)
            end, block = self._skip(start, position, len(brackets))
        self.problems.append(problem)
        self._feed("SKIPPED", start, end)
        if block:
            self._feed(block, end, end)
        self.parser.lexer_thread.state.line_ctr.char_pos = end  # type: ignore[union-attr]

    def _feed(self, terminal: str, start: int, end: int) -> None:
        self.parser.feed_token(Token(terminal, "", start, 1, 1, 1, 1, end))

    def _pop_statement(self) -> list[Token | Tree[Token]]:
        read = []
        while "SKIPPED" not in self.parser.choices():  # type: ignore[no-untyped-call]
            self.parser.parser_state.state_stack.pop()
            read.append(self.stack.pop())
        return read[::-1]

    def _index_at(self, position: int) -> int:
        return max(0, bisect_right(self.lines, position, key=lambda line: line.start) - 1)

    def _line_at(self, position: int) -> Line:
        return self.lines[self._index_at(position)]

    def _is_in_table(self) -> bool:
        return any(
            isinstance(each, Token) and each.type in ("TABLE", "_TABLE_ROWS") for each in self.stack
        )

    def _was_joined_by_mistake(self, line: Line, first: Line, position: int) -> bool:
        """Whether an operator or an open bracket has drawn in a line that stands by itself."""
        if line.first == "}":
            return line is not first and position == line.start
        return line is not first and line.indent <= first.indent and _starts_statement(line)

    def _skip(self, start: int, position: int, brackets: int) -> tuple[int, str | None]:
        """Where the statement ends; or where its block starts, and the kind of that."""
        first, in_table = self._line_at(start), self._is_in_table()
        enclosing = [_start(each) or 0 for each in self.stack if each == "{"]
        # After `{ statement`, a line that is indented further is only the next of the block.
        heads_its_line = not enclosing or enclosing[-1] < first.start
        index, braces, end = self._index_at(position), 0, position
        for at in range(index, len(self.lines)):
            line = self.lines[at]
            goes_on = (
                line.first in ("{", "else")
                or (heads_its_line and line.indent > first.indent)
                or ((line.continues or brackets > 0) and not _starts_statement(line))
            )
            is_branch = _is_else_branch(line) and line.indent <= first.indent and not in_table
            if at > index and not braces and (is_branch or not goes_on):
                break
            for piece in (each for each in line.pieces if each.end() > position):
                ends = piece[0] == ";" or (piece[0] == "," and in_table)
                if not braces and (piece[0] == "}" or (ends and brackets <= 0)):
                    return piece.start(), None
                is_own_block = at == index or line.continues or line.first in ("{", "else")
                if not braces and is_own_block and not in_table and piece.start() in line.left_open:
                    return piece.start(), self._kind_of_block(start, piece, at)
                braces += (piece[0] == "{") - (piece[0] == "}")
                brackets += (piece[0] in ("(", "[")) - (piece[0] in (")", "]"))
                end = piece.end()
        return end, None

    def _kind_of_block(self, start: int, brace: Piece, index: int) -> str:
        """By its first word or, if that does not tell, by the words that lead to it."""
        pieces = (piece for line in self.lines[index : index + 2] for piece in line.pieces)
        word = next((piece[0] for piece in pieces if piece.start() > brace.start()), "")
        kinds = [kind for kind, text in BLOCKS.items() if word in keywords_after(text)]
        head = (piece[0] for piece in self._line_at(start).pieces if piece.start() >= start)
        keyword = next((each for each in head if each != "replace"), "")
        is_key = word[:1].isupper() or word[:1].isdigit() or word == "-"
        likely = _BLOCK_AFTER.get(keyword, "_TABLE_ROWS" if is_key else "_STATEMENTS")
        return kinds[0] if kinds and likely not in kinds else likely


def _start(value: Token | Tree[Token]) -> int | None:
    return value.start_pos if isinstance(value, Token) else getattr(value.meta, "start_pos", None)


def _starts_statement(line: Line) -> bool:
    return line.first in _inner_keywords() or line.first in keywords_after("")


def _is_else_branch(line: Line) -> bool:
    return line.first == "else" and any(each[0] in (":", "{", "if") for each in line.pieces[1:2])
