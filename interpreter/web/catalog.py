"""The rule files being served. Requests reach them by name, and never by path."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..api.compiled import compiled_game
from ..api.game import Game, from_bundle, read_book
from ..check import Report, check
from ..errors import RuleError
from ..explain.comments import summary
from ..link.families import families, family_of
from ..link.files import Bundle, bundled
from ..link.options import OptionSpec, OptionValue, option_specs, players_spec, spell
from .messages import Listing, Option, Refused


class Catalog:
    """Files are read again for every request, so a saved change shows at once."""

    def __init__(self, named: Sequence[str] = ()) -> None:
        self._own: dict[str, str] = {}
        for reference in dict.fromkeys(named):
            self._own[self._name_for(reference)] = reference
        self._references = self._own | {name: name for name in bundled()}
        self._checked: dict[str, tuple[str, Report]] = {}

    def _name_for(self, reference: str) -> str:
        if reference in bundled():
            return reference
        stem = Path(reference).stem
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(name for name in names if name not in self._own and name not in bundled())

    def _reference(self, name: str) -> str:
        if name not in self._references:
            raise Refused(404, "No game of that name is served here.")
        return self._references[name]

    def listings(self) -> list[Listing]:
        """The own files, and then the others by family, with its variants last."""
        listings = [self.listing(name) for name in self._references]
        order = [*families(), None]
        others = [each for each in listings if not each.own]
        others.sort(key=lambda each: (order.index(each.family), each.base is not None))
        return [each for each in listings if each.own] + others

    def listing(self, name: str) -> Listing:
        own = name in self._own
        try:
            book = read_book(self._reference(name))
            options, players = option_specs(book), players_spec(book)
        except RuleError as error:
            mark = _digest([each.model_dump_json() for each in error.diagnostics])
            return Listing(name=name, own=own, edition=mark, title=name, errors=error.diagnostics)
        return Listing(
            name=name,
            own=own,
            edition=_edition(book.bundle),
            title=book.title or name,
            about=summary(book.source),
            players=players.allowed,
            base=book.base.title if book.base else None,
            family=family_of(book),
            options=[_option(spec) for spec in options.values()],
        )

    def load(self, name: str, options: Mapping[str, object]) -> Game:
        return from_bundle(read_book(self._reference(name)).bundle, options)

    def reload(self, name: str, game: Game, wanted_edition: str | None = None) -> Game:
        """The file as it is now, with the options that were changed for `game` and still fit."""
        bundle = read_book(self._reference(name)).bundle
        if wanted_edition not in (None, _edition(bundle)):
            raise Refused(409, "The rules have just been saved again. Try once more.")
        return with_fitting_options(bundle, changed_options(game))

    def report(self, name: str) -> Report:
        now = self.listing(name).edition
        checked, found = self._checked.get(name, (None, Report()))
        if checked != now:
            found = check(self._reference(name))
            if self.listing(name).edition == now:  # or else it was saved again meanwhile
                self._checked[name] = now, found
        return found


def changed_options(game: Game) -> dict[str, OptionValue]:
    specs = option_specs(compiled_game(game).book)
    return {name: value for name, value in game.options.items() if value != specs[name].default}


def with_fitting_options(bundle: Bundle, wanted: Mapping[str, object]) -> Game:
    """A game with those of the wanted options that its rules offer."""
    game, fitting = from_bundle(bundle, {}), {}
    for name, spec in option_specs(compiled_game(game).book).items():
        if name in wanted and _accepts(spec, wanted[name]):
            fitting[name] = wanted[name]
    return from_bundle(bundle, fitting)


def _accepts(spec: OptionSpec, value: object) -> bool:
    try:
        spec.accept(value)
    except RuleError:
        return False
    return True


def edition_of(game: Game) -> str:
    return _edition(compiled_game(game).book.bundle)


def _edition(bundle: Bundle) -> str:
    return _digest([source.text for source in bundle.sources])


def _digest(texts: list[str]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


def _option(spec: OptionSpec) -> Option:
    return Option(
        name=spec.name,
        label=spec.label or spec.name.replace("_", " ").capitalize(),
        default=spell(spec.default),
        choices=[
            (choice.start, choice[-1]) if isinstance(choice, range) else spell(choice)
            for choice in spec.choices
        ],
    )
