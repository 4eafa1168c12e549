"""What the numbers in a state stand for: cards, seats, sides and hands."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal

from ..errors import listed
from .instructions import NONE, UNSET, members

Per = Literal["table", "side", "player", "hand"]
Visibility = Literal["public", "private", "hidden"]


class Type(StrEnum):
    """The types of the language, each as messages name it."""

    NUMBER = "a number"
    FLAG = "true or false"
    WORD = "a word"
    CARD = "a card"
    SUIT = "a suit"
    RANK = "a rank"
    PLAYER = "a player"
    SIDE = "a side"
    HAND = "a hand"
    CARDS = "cards"
    SUITS = "some suits"
    RANKS = "some ranks"
    PLAYERS = "some players"
    SIDES = "some sides"
    HANDS = "some hands"
    NUMBERS = "some numbers"  # this and the next two are never in a cell
    GROUPS = "groups of cards"
    TEXT = "text"
    NONE = "`none`"
    EMPTY = "`empty`"


SET_OF = {
    Type.CARD: Type.CARDS,
    Type.SUIT: Type.SUITS,
    Type.RANK: Type.RANKS,
    Type.PLAYER: Type.PLAYERS,
    Type.SIDE: Type.SIDES,
    Type.HAND: Type.HANDS,
}
MEMBER_OF = {whole: member for member, whole in SET_OF.items()}


def blank(type: Type) -> int:
    """What stands for "nothing yet" in a type."""
    if type is Type.NUMBER:
        return UNSET
    return NONE if type in SET_OF or type is Type.NONE else 0


@dataclass(frozen=True)
class Suit:
    name: str
    letter: str
    symbol: str
    colour: str


@dataclass(frozen=True)
class Card:
    """Copies of a card stand next to each other and share a `face`: the first one's index."""

    spelling: str
    shown: str
    rank: int
    suit: int
    strength: int
    face: int


@dataclass(frozen=True)
class Layout:
    """Hand h is seat h % players's, of kind h // players. Seat s is on side s % sides."""

    players: int
    sides: int
    step: int  # play passes to seat + step
    hand_kinds: tuple[tuple[str, str], ...]  # name and label
    suits: tuple[Suit, ...]
    ranks: tuple[str, ...]
    cards: tuple[Card, ...]
    words: tuple[str, ...]  # of options and values; the first is `none`

    @property
    def hands(self) -> int:
        return self.players * len(self.hand_kinds)

    @cached_property
    def has_equal_cards(self) -> bool:
        return any(card.face != at for at, card in enumerate(self.cards))

    @cached_property
    def copies(self) -> tuple[int, ...]:
        """For each card, the set of those that are equal to it."""
        by_face: dict[int, int] = {}
        for at, card in enumerate(self.cards):
            by_face[card.face] = by_face.get(card.face, 0) | 1 << at
        return tuple(by_face[card.face] for card in self.cards)

    @cached_property
    def sizes(self) -> dict[Type, int]:
        """How many there are of each thing that sets can hold."""
        counts = len(self.cards), len(self.suits), len(self.ranks), self.players, self.sides
        return dict(zip(SET_OF, (*counts, self.hands), strict=True))

    def owners(self, per: Per) -> int:
        return {"table": 1, "side": self.sides, "player": self.players, "hand": self.hands}[per]

    def seats(self, per: Per, owner: int) -> tuple[int, ...]:
        """The seats behind an owner; none for the table."""
        if per == "side":
            return tuple(range(owner, self.players, self.sides))
        return () if per == "table" else (owner % self.players,)

    def card_forms(self, card: Card) -> tuple[str, ...]:
        """Its spelling, its display, and any other ways to type it."""
        forms = (card.spelling, card.shown)
        is_ten = self.ranks[card.rank] == "10" and "T" not in self.ranks
        return (*forms, *("T" + form[2:] for form in forms if is_ten))

    def show(self, type: Type, value: int) -> str:
        """A value as a person would read it."""
        if type is Type.FLAG:
            return "yes" if value else "no"
        if type is Type.WORD:
            return self.words[value].replace("_", " ")
        if value == blank(type):
            return "none"
        if type in MEMBER_OF:
            shown = [self.show(MEMBER_OF[type], member) for member in members(value)]
            return " ".join(shown) if type is Type.CARDS else listed(shown, "and")
        match type:
            case Type.CARD:
                return self.cards[value].shown
            case Type.SUIT:
                return self.suits[value].name.replace("_", " ")
            case Type.RANK:
                return self.ranks[value]
            case Type.SIDE if self.sides < self.players:
                return f"Seats {listed(self.seats('side', value), 'and')}"
            case Type.HAND if len(self.hand_kinds) > 1:
                return f"Seat {value % self.players}'s {self.hand_kinds[value // self.players][1]}"
            case Type.PLAYER | Type.SIDE | Type.HAND:
                return f"Seat {value}"
        return str(value)
