"""Name every move that a game's offers can make, and put them in one order."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..core import tree
from ..machine.layout import Layout, Type
from ..machine.program import MORE_CARDS, SILENT_VERBS, Move


class MoveTable:
    """Cards come first, then numbers, then named moves in the order of the rules."""

    def __init__(self, layout: Layout, body: tree.Body) -> None:
        self.layout = layout
        self._spelled: dict[Hashable, list[tuple[int, Move]]] = {}
        offers = [
            offer
            for statement in tree.statements(body)
            if isinstance(statement, tree.Choose)
            for offer in statement.offers
        ]
        families = dict.fromkeys(
            [_Family("", Type.CARD), _Family("", Type.NUMBER), *map(_family, offers)]
        )
        places = {family: at for at, family in enumerate(families)}
        found = {
            move.spelling: ((places[_family(offer)], value), move)
            for offer in offers
            for value, move in self._moves(offer)
        }
        self.moves = tuple(move for _, move in sorted(found.values(), key=lambda each: each[0]))
        self._numbers = {move.spelling: at for at, move in enumerate(self.moves)}

    def of(self, offer: tree.Offer) -> tuple[int, ...]:
        """The move that each member of the offer's set makes."""
        return tuple(self._numbers[move.spelling] for _, move in self._moves(offer))

    def _moves(self, offer: tree.Offer) -> list[tuple[int, Move]]:
        key = _family(offer), offer.verb, offer.numbers
        if key not in self._spelled:
            self._spelled[key] = list(self._spell(offer))
        return self._spelled[key]

    def _spell(self, offer: tree.Offer) -> Iterator[tuple[int, Move]]:
        verb = _family(offer).verb
        verbs = (verb, verb.replace("_", " ")) if verb else ("", offer.verb)
        bare = not (verb or offer.before or offer.after)
        others = _others(offer)
        before, after = ([self._forms(*thing, bare) for thing in each] for each in others)
        if offer.pick == "more":
            after.append((MORE_CARDS, MORE_CARDS))
        for value in self._values(offer):
            own = [(offer.argument, value)] if offer.argument else []
            things = [*before, *(self._forms(*each, bare) for each in own), *after]
            aliases = (" ".join(words).strip() for words in product(verbs, *things))
            move = Move(
                spelling=" ".join([verb, *(forms[0] for forms in things)]).strip(),
                shown=" ".join([verb.replace("_", " "), *(forms[1] for forms in things)]).strip(),
                aliases=tuple(dict.fromkeys(aliases)),
                card=value if offer.argument is Type.CARD else None,
                is_partial=offer.pick == "more",
                things=(*others[0], *own, *others[1]),
            )
            yield value, move

    def _values(self, offer: tree.Offer) -> Sequence[int]:
        """What each member of the offer's set stands for."""
        if offer.argument is Type.CARD:
            return [card.face for card in self.layout.cards]
        if offer.argument is Type.NUMBER:
            return offer.numbers
        return range(self.layout.sizes[offer.argument] if offer.argument else 1)

    def _forms(self, type: Type, value: int, bare: bool) -> tuple[str, ...]:
        """A thing's spelling, its display, and other ways to type it."""
        layout = self.layout
        match type:
            case Type.CARD:
                return layout.card_forms(layout.cards[value])
            case Type.SUIT:
                suit = layout.suits[value]
                return suit.letter, layout.show(Type.SUIT, value), suit.symbol, suit.name
            case Type.RANK:
                rank = layout.ranks[value]
                return f"rank {rank}" if bare else rank, rank
            case Type.PLAYER:
                return f"seat {value}" if bare else str(value), f"Seat {value}", str(value)
        return str(value), str(value)


class _Family(NamedTuple):
    """Moves that differ only in one thing."""

    verb: str
    argument: Type | None
    others: Hashable = ((), (), False)


def _family(offer: tree.Offer) -> _Family:
    verb = "" if offer.verb in SILENT_VERBS and offer.argument else offer.verb
    return _Family(verb, offer.argument, (*_others(offer), offer.pick == "more"))


def _others(offer: tree.Offer) -> list[tuple[tuple[Type, int], ...]]:
    """The things that are named before the offer's own, and those after it."""
    return [tuple((x.type, x.value) for x in each) for each in (offer.before, offer.after)]
