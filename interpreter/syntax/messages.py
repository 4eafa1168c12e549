"""Say in plain words why Lark stopped."""

import unicodedata

from lark import Token, UnexpectedInput, UnexpectedToken

from ..errors import Diagnostic, did_you_mean, listed
from .lalr import spellings
from .prescan import Excerpt, lines

_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "_NL": "the end of the line",
}
_OPERATORS = {
    *("+", "-", "*", "/", "..", "<", "<=", ">", ">=", "(", "mod", "except", "of", "in"),
    *("is", "has", "and", "or", "if", "where", "for"),
}
_HABITS = {
    "==": "Write `is` to compare two things.",
    "!=": "Write `is not`.",
    "&": "Write `and`.",
    "|": "Write `or`.",
    "%": "Write `mod`.",
    "//": "A comment starts with `#`.",
    **dict.fromkeys("“”„«»‘’'", 'Text goes in plain double quotes: "like this".'),
    **dict.fromkeys("–—", "Write a plain `-` for minus, or `..` for a range."),
    "…": "Write a range with two full stops: `1..5`.",
}
_OTHER_STATEMENTS = {
    "while": "Write `repeat until`.",
    "for": "Write `each player { ... }`, or `repeat 3 times { ... }`.",
    "choose": 'Write `ask player "..." to choose a card from hand`, or `2 cards from hand`.',
    "draw": "Write `deal 1 card to hand`.",
    "score": "Write `add ... to score`.",
    "elif": "Write `else if`.",
}
_CLOSERS = {"(": ")", "[": "]"}
# What each keyword declares, the words that can follow its name, and an example.
_NAMED = {
    "end": ("An ending", ("when",), "end six when deal is 6"),
    "phase": ("A phase", ("when", "before", "after"), "phase deal: deal 5 cards to each hand"),
    "rule": ("A rule", ("before", "after", "must", "may"), "rule follow: must play led"),
    "option": ("An option", (), "option target: 100 or 50"),
    "suit": ("A suit", (), 'suit cups: C "♥" red'),
    "zone": ("A zone", ("per",), "zone kitty: hidden"),
    "value": ("A value", ("per",), "value bid per player: number"),
    "table": ("A table", (), "table points { A: 11, otherwise: 0 }"),
    "ranking": ("A ranking", ("in",), "ranking trumps in trump: J 9 A 10 K Q"),
    "treat": ("A `treat`", (), "treat jacks: J as trump"),
    "define": ("A definition", (), "define figures = [K Q J]"),
    "let": ("A `let`", (), "let made = tricks of side"),
    "obey": ("An `obey`", ("when", "before", "after"), "obey follow_suit"),
}


def without_name(
    excerpt: Excerpt, error: UnexpectedInput, read: list[Token], is_declaration: bool
) -> Diagnostic | None:
    """The problem, if what has been `read` of a line shows that a part's name was left out."""
    words = [each for each in read if each.type != "REPLACE"]
    if not words or words[0].type == "NAME" or not isinstance(error, UnexpectedToken):
        return None
    keyword, *rest = words
    if keyword == "example" and not rest:
        message, example = "An example needs a title.", 'example "Trumps win" { ... }'
    elif keyword in _NAMED and (is_declaration or keyword != "end"):
        thing, followers, example = _NAMED[keyword]
        # Such a word has been taken for the name, and the next one does not fit.
        next_at = excerpt.text[words[-1].end_pos : error.pos_in_stream or None]
        mistaken = len(rest) == 1 and not next_at.strip() and rest[0] in followers
        if rest and not mistaken and not (keyword == "treat" and error.token == "as"):
            return None
        message = f"{thing} needs a name."
    else:
        return None
    span = excerpt.span(keyword.start_pos or 0, keyword.end_pos or 0)
    return span.diagnostic("syntax", message, f"Put one after `{keyword}`, as in `{example}`.")


def unfinished(excerpt: Excerpt, end: int, bracket: int | None) -> Diagnostic:
    """For a line that stops at `end`, inside a bracket or after an operator."""
    if bracket is None:
        message, remedy = "This line ends too soon.", "Finish it, or take off what it ends with."
        return excerpt.span(end, end + 1).diagnostic("syntax", message, remedy)
    opener = excerpt.text[bracket]
    return excerpt.span(bracket, bracket + 1).diagnostic(
        "syntax",
        f"This `{opener}` is never closed.",
        f"Add the `{_CLOSERS[opener]}` that belongs to it.",
    )


def in_hole(excerpt: Excerpt, error: UnexpectedInput) -> Diagnostic:
    """For an expression between the braces of a text."""
    if not isinstance(error, UnexpectedToken):
        return unexpected(excerpt, error, error.pos_in_stream or 0, set(), [])
    at_end = error.token.type == "$END"
    position = len(excerpt.text.rstrip()) if at_end else error.pos_in_stream or 0
    return unexpected(
        excerpt, error, position, error.accepts, open_brackets(error.state.value_stack)
    )


def open_brackets(read: list[Token]) -> list[int]:
    """Where the brackets are that the parser has read and not yet seen closed."""
    found = []
    for token in read:
        if token in ("(", "["):
            found.append(token.start_pos or 0)
        elif token in (")", "]"):
            found.pop()
    return found


def unexpected(
    excerpt: Excerpt, error: UnexpectedInput, position: int, accepted: set[str], brackets: list[int]
) -> Diagnostic:
    """For what stands at `position`, where the parser would have `accepted` other terminals."""
    text = excerpt.text

    def problem(start: int, length: int, message: str, remedy: str) -> Diagnostic:
        return excerpt.span(start, start + length).diagnostic("syntax", message, remedy)

    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    if brackets and (at_end or "\n" in text[brackets[-1] : position]):
        opener = text[brackets[-1]]
        signs = [piece[0] for line in lines(text) for piece in line.pieces]
        if signs.count(opener) > signs.count(_CLOSERS[opener]):
            return unfinished(excerpt, position, brackets[-1])

    habit = _HABITS.get(text[position : position + 2]) or _HABITS.get(text[position : position + 1])
    if not isinstance(error, UnexpectedToken):
        character = text[position]
        if character == '"':
            message = "This text has no closing quote on its line, or holds a control character."
            return problem(position, 1, message, 'End it with `"`.')
        name = unicodedata.name(character, "").lower() or f"U+{ord(character):04X}"
        shown = f"`{character}` ({name})" if character.isprintable() else name
        return problem(
            position, 1, f"The character {shown} has no use here.", habit or "Remove it."
        )

    words = {spellings()[name] for name in accepted if name in spellings()}
    kinds = [kind for name, kind in _KINDS.items() if name in accepted]
    meant = did_you_mean(error.token, words) if error.token.isalpha() and not at_end else None
    if {"+", "is"} <= words or {"of", "in"} <= words:
        # Any value could go on with an operator; what ends it is the useful thing to say.
        words -= _OPERATORS
        kinds = [kind for kind in kinds if kind != "a number"]
    elif {"NAME", "NUMBER", "LSQB"} <= accepted:
        words -= {"(", "[", "-", "not"}
        kinds = ["a value"]
    if len(words) > 3:
        kinds = [kind for kind in kinds if kind != _KINDS["_NL"]]
    expected = listed([f"`{word}`" for word in sorted(words)] + kinds)
    if at_end or error.token.type == "_NL":
        remedy = f"It should go on with {expected}."
        if text[:position].rstrip().endswith(":") and "deal" in words:
            remedy = "Put one statement on the same line after `:`, or several between { and }."
        return problem(position, 1, "This line ends too soon.", remedy)
    if "DEAL" in accepted and error.token in _OTHER_STATEMENTS:
        meant = _OTHER_STATEMENTS[error.token]
    if error.token == "=" and "IS" in accepted:
        habit = _HABITS["=="]
    message = f"`{error.token[:40]}` does not fit here."
    return problem(position, len(error.token), message, meant or habit or f"Expected {expected}.")
