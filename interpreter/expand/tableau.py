"""A layout of one owner, or some of its places, as an expression names them."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core import algebra as al
from ..core.tree import Expr, Fail, Phrase, Read, Trouble, Variable
from ..errors import Span
from ..machine.layout import Type


@dataclass(frozen=True)
class Places:
    name: str
    zones: tuple[tuple[Variable, ...], ...]  # for each place: face up, then perhaps face down
    owner: Expr
    span: Span
    number: Expr | None = None  # None for every place
    face_down: bool | None = None  # None for the cards that lie either way

    @property
    def has_face_down(self) -> bool:
        return len(self.zones[0]) == 2

    @property
    def numbering(self) -> str:
        return f"Its places are 1 to {len(self.zones)}."

    def reads(self) -> list[tuple[Read, ...]]:
        return [tuple(al.read(zone, self.owner, self.span) for zone in each) for each in self.zones]

    def cards(self) -> Expr:
        return self._across(lambda zone: zone, al.union, al.NO_CARDS)

    def count(self) -> Expr:
        """Zone by zone, since everybody can count those."""
        return self._across(al.count, lambda one, other: al.add(one, other, self.span), al.ZERO)

    def missing(self, type: Type, number: Expr) -> Expr:
        phrase = Phrase(("There is no place ", f" in `{self.name}`."), (number,))
        return Fail(type, Trouble("nobody", phrase, self.numbering, self.span))

    def _across(
        self, term: Callable[[Expr], Expr], join: Callable[[Expr, Expr], Expr], nothing: Expr
    ) -> Expr:
        faces = slice(None) if self.face_down is None else slice(self.face_down, self.face_down + 1)
        terms = [al.combined(join, map(term, zones[faces]), nothing) for zones in self.reads()]
        if self.number is None:
            return al.combined(join, terms, nothing)

        def chosen(number: Expr) -> Expr:
            result = self.missing(nothing.type, number)
            for each, own in reversed(list(enumerate(terms, 1))):
                result = al.cond(al.equal(number, al.number(each)), own, result)
            return result

        return al.given_once("place", self.span, chosen, self.number)
