"""A whole sheet: its title and introduction, and then the rules or the changes to them."""

from collections.abc import Iterator

from ..api.compiled import compiled_game
from ..api.game import Game, from_bundle
from ..errors import RuleError
from ..link.linker import RuleBook
from ..link.options import settle
from .changes import differences
from .clauses import Wording
from .comments import introduction
from .document import Block, Heading, Quote, Section, laid_out
from .for_players import PlayerSimplifier
from .phrase import say, styled
from .sheet import sections
from .simplify import Simplifier

_OTHER_OPTIONS = (
    "This sheet is not for the usual options: see “Options in force”. The description above and "
    "the notes at the end may not allow for that."
)


def document(game: Game, *, changes: bool = False, for_players: bool = False) -> list[Block]:
    whole = _for_players if for_players else _for_authors
    blocks = _changes(game, for_players) if changes else whole(game)
    return [Heading(1, styled(game.title)), *blocks]


def _sections(game: Game, for_players: bool) -> list[Section]:
    rules = compiled_game(game).typed
    simplifier = PlayerSimplifier(rules) if for_players else Simplifier(rules)
    return sections(Wording(rules, for_players=for_players, retold=simplifier.retold), simplifier)


def _bases(book: RuleBook) -> Iterator[Block]:
    while book.base:
        book = book.base
        about = introduction(book.source)
        ending = ", which is described so:" if about else "."
        yield say("This is a variant of {}{}", styled(book.title.strip(), "strong"), ending)
        yield Quote(about) if about else ()


def _for_authors(game: Game) -> Iterator[Block]:
    book = compiled_game(game).book
    yield from (*introduction(book.source), *_bases(book), *laid_out(_sections(game, False)))


def _for_players(game: Game) -> Iterator[Block]:
    """Sources and rulings, which follow the introduction's first paragraph, come last."""
    book = compiled_game(game).book
    about = introduction(book.source)
    yield from about[:1]
    if about and game.options != settle(book, {}):
        yield say(_OTHER_OPTIONS)
    yield from laid_out(_sections(game, True))
    if remarks := [*about[1:], *_bases(book)]:
        yield from (Heading(2, styled("Notes")), *remarks)


def _changes(game: Game, for_players: bool) -> Iterator[Block]:
    book = compiled_game(game).book
    if book.base is None and game.options == settle(book, {}):
        yield say("This game extends no other, and its options are the defaults: nothing differs.")
        return
    name = say("the game with its default options")
    if book.base:
        name = styled(book.base.title.strip(), "strong")
        yield from introduction(book.source)
    own = _sections(game, for_players)
    try:
        base = Game(book.base, settle(book.base, {})) if book.base else from_bundle(book.bundle, {})
    except RuleError:
        yield say("There is nothing to compare with, since {} cannot be played as it stands.", name)
        yield from laid_out(own)
        return
    changed = list(laid_out(differences(_sections(base, for_players), own)))
    ending = ", except for this." if changed else ": nothing differs."
    yield say("It is played like {}{}", name, ending)
    yield from changed
