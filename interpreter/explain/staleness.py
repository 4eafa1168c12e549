"""Which comments an option or a variant may have made untrue.

A comment was written for its own file, with the default options. It is stale if what it stands
above names, directly or through other parts, an option that now has another value or a part that
a variant has changed. Names are matched by their spelling alone, which errs towards stale.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from ..analyse.typed_play import TypedRules
from ..errors import RuleError, Source, Span
from ..link.linker import RuleBook
from ..link.options import settle
from ..syntax import model
from ..syntax.comments import share_a_paragraph

# Any comment may take these for granted without naming them.
_FOUNDATIONS = (model.Players, model.Sides, model.Direction, model.Hands, model.Deck)
_PLAYER_COUNT = "count of players"


def is_stale(span: Span, rules: TypedRules) -> bool:
    """Of the comments on the part or line at this span."""
    return span.start in _stale_starts(rules, span.source)


@lru_cache(maxsize=16)
def _stale_starts(rules: TypedRules, source: Source) -> frozenset[int]:
    book, home = rules.book, _home(rules.book, source)
    parts = home.with_hidden(model.Part)
    present = {id(part) for part in book.with_hidden(model.Part)}
    edited = [part for part in parts if id(part) not in present]
    edited += (
        part for part in home.libraries.get(source, {}).values() if part.span.source != source
    )
    changed = {part.key[1] for part in edited if _is_mentioned_by_name(part)}
    changed |= _changed_options(home, rules)
    is_other_game = home.source == source and any(
        home.one(kind) is not book.one(kind) for kind in _FOUNDATIONS
    )
    if not (edited or changed or is_other_game):
        return frozenset()

    uses = [(part.key[1], {*_names(part)}) for part in parts if _is_mentioned_by_name(part)]
    while more := {name for name, names in uses if names & changed} - changed:
        changed |= more
    stale = {
        node.span.start
        for part in parts
        if not isinstance(part, model.Option)
        for node in part.walk()
        if node.span.source == source and not isinstance(node, model.Expr)
        if is_other_game
        or changed.intersection(_names(node))
        or (id(part) not in present and _asks(node))
    }
    # A statement's comment may speak of the rest of its paragraph too.
    for block in (block for part in parts for block in _blocks(part)):
        for after, before in pairwise(each.span for each in reversed(block)):
            if (
                before.source == source
                and after.start in stale
                and share_a_paragraph(before, after)
            ):
                stale.add(before.start)
    return frozenset(stale)


def _blocks(part: model.Part) -> Iterator[model.Block]:
    for value in (value for node in part.walk() for _, value in node):
        if isinstance(value, tuple) and value and isinstance(value[0], model.Statement):
            yield value


def _home(book: RuleBook, source: Source) -> RuleBook:
    """The rules as the file's author saw them. For a library, those of its first user."""
    while book.base and source.name in (book.base.source.name, *book.base.entrances):
        book = book.base
    return book


def _changed_options(home: RuleBook, rules: TypedRules) -> set[str]:
    try:
        defaults = settle(home, {})
    except RuleError:  # a base that cannot be played by itself
        return set()
    names = (name for name, value in defaults.items() if rules.options.get(name, ...) != value)
    return {_PLAYER_COUNT if name == "players" else name for name in names}


def _is_mentioned_by_name(part: model.Part) -> bool:
    return isinstance(part, model.NamedPart) and not isinstance(
        part, model.Phase | model.Ending | model.Option
    )


def _names(node: model.Node) -> Iterator[str]:
    """A phase's comment is about its steps: the sheet itself says when they are taken."""
    tops = node.body if isinstance(node, model.Phase) else (node,)
    for each in (each for top in tops for each in top.walk()):
        match each:
            case model.Name():
                yield each.text
            case (
                model.Of(head=model.Name(text="count"), operand=model.Name(text="players"))
                | model.Call(name=model.Name(text="count"), arguments=(model.Name(text="players"),))
            ):
                yield _PLAYER_COUNT


def _asks(node: model.Node) -> bool:
    """Whether it holds a question, whose offers and rules a variant can edit in place."""
    return any(isinstance(each, model.Ask | model.Tricks) for each in node.walk())
