"""The suit that a card follows and its strength: the deck's, amended by `treat` and `ranking`."""

from collections.abc import Callable
from functools import cached_property

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.problems import Problems
from ..core import algebra as al
from ..core.tree import (
    Apply,
    Chart,
    Cond,
    Const,
    Expr,
    Fail,
    Fold,
    Phrase,
    Standing,
    Trouble,
    Variable,
)
from ..errors import Span
from ..machine.instructions import Op
from ..machine.layout import Type
from ..syntax import model

Ranking = tuple[model.Ranking, Expr, list[Expr]]


class CardRules:
    def __init__(
        self, rules: play.TypedRules, problems: Problems, expand: Callable[[typed.Expr], Expr]
    ) -> None:
        self.rules = rules
        self.layout = rules.layout
        self._problems = problems
        self._expand = expand

    def masks(self, type: Type) -> list[int]:
        """The cards printed with each suit or rank."""
        masks = [0] * (self.layout.sizes[type] + 1)
        for at, card in enumerate(self.layout.cards):
            masks[card.suit if type is Type.SUIT else card.rank] |= 1 << at
        return masks[:-1]

    def printed(self, suit_or_rank: Expr) -> Expr:
        return al.chart(Type.CARDS, self.masks(suit_or_rank.type), suit_or_rank, 0)

    def rank(self, card: Expr) -> Expr:
        return al.chart(Type.RANK, [each.rank for each in self.layout.cards], card)

    def face(self, card: Expr) -> Expr:
        return al.chart(Type.CARD, [each.face for each in self.layout.cards], card)

    def ranks_in(self, cards: Expr, at: Span) -> Expr:
        if isinstance(cards, Const):
            held = (
                1 << rank for rank, mask in enumerate(self.masks(Type.RANK)) if mask & cards.value
            )
            return Const(Type.RANKS, sum(held))
        return union_over(cards, lambda card: al.single(self.rank(card)), Type.RANKS, at)

    def suits_in(self, cards: Expr, *, printed: bool) -> Expr:
        cards_of = self.printed if printed else self.following
        suits = (Const(Type.SUIT, each) for each in range(len(self.layout.suits)))
        held = (
            al.only_if(al.not_empty(al.common(cards, cards_of(suit))), al.single(suit))
            for suit in suits
        )
        return al.combined(al.union, held, Const(Type.SUITS, 0))

    def with_copies(self, items: Expr) -> Expr:
        """Some cards, and all that are equal to one of them."""
        if items.type is not Type.CARDS or not self.layout.has_equal_cards:
            return items
        if isinstance(items, Const):
            return Const(
                Type.CARDS, sum({mask for mask in self.layout.copies if mask & items.value})
            )
        if self._holds_all_copies(items):
            return items

        def copies(card: Expr) -> Expr:
            return al.chart(Type.CARDS, self.layout.copies, card, 0)

        if isinstance(items, Apply) and items.op is Op.SINGLE:
            return copies(items.operands[0])
        return union_over(items, copies, Type.CARDS, self.rules.book.start)

    def one_of_each(self, cards: Expr, at: Span) -> Expr:
        """Of equal cards, only the first."""
        if not self.layout.has_equal_cards:
            return cards

        def first_copies(held: Expr) -> Expr:
            def first_copy(card: Expr) -> Expr:
                return al.single(
                    al.first(al.common(held, al.chart(Type.CARDS, self.layout.copies, card, 0)))
                )

            return al.common(held, union_over(held, first_copy, Type.CARDS, at))

        return al.given_once("one", at, first_copies, cards)

    def _holds_all_copies(self, cards: Expr) -> bool:
        match cards:
            case Const():
                return al.is_const(self.with_copies(cards), cards.value)
            case Apply(op=Op.COMMON | Op.UNION | Op.WITHOUT):
                return all(map(self._holds_all_copies, cards.operands))
            case Cond():
                return self._holds_all_copies(cards.yes) and self._holds_all_copies(cards.no)
        return isinstance(cards, Chart)  # of a suit, a rank or a card's copies

    def printed_suit(self, card: Expr) -> Expr:
        return al.chart(Type.SUIT, [each.suit for each in self.layout.cards], card)

    def suit(self, card: Expr) -> Expr:
        suit = self.printed_suit(card)
        for cards, as_suit in self.treats:
            suit = al.cond(al.has(cards, card), as_suit, suit)
        return suit

    def following(self, suit: Expr) -> Expr:
        """The cards that count as a suit in play."""
        result = self.printed(suit)
        for cards, as_suit in self.treats:
            result = al.union(al.without(result, cards), al.only_if(al.equal(as_suit, suit), cards))
        return result

    def strength(self, card: Expr) -> Expr:
        result = al.chart(Type.NUMBER, [each.strength for each in self.layout.cards], card, 0)
        for ranking in reversed(self.rankings):
            result = al.cond(al.has(ranking[1], card), self._ranked(ranking, card), result)
        return result

    def beats(self, card: Expr, best: Expr, last_wins_ties: bool) -> Expr:
        """Whether a card takes the trick from the best one so far."""
        suit, trump = self.suit(card), al.read(self.rules.built_in["trump"])
        own, rival = self.strength(card), self.strength(best)
        stronger = al.negation(al.less(own, rival)) if last_wins_ties else al.less(rival, own)
        return al.cond(al.equal(suit, self.suit(best)), stronger, al.equal(suit, trump))

    def standing(self) -> Standing | None:
        """For displays, and so only where it follows from the open zones and values."""
        if not self.treats and not self.rankings:
            return None
        card = Variable("card", "local", Type.CARD, self.rules.book.start)
        suit, strength = self.suit(al.read(card)), self.strength(al.read(card))
        built_in = self.rules.built_in
        read = (suit.reads | strength.reads) - {card, built_in["deal"], built_in["dealer"]}
        is_open = all(each.kind != "local" and each.visibility == "public" for each in read)
        return Standing(card, suit, strength) if is_open else None

    @cached_property
    def treats(self) -> list[tuple[Expr, Expr]]:
        treats = []
        for treat in self.rules.treats:
            with self._problems.reporting(), self._problems.inside(treat.part, treat.span):
                cards, suit = self._expand(treat.cards), self._expand(treat.suit)
                cards = al.only_if(self._holds(treat.when), cards)
                is_a_suit = al.not_none(suit)
                treats.append((al.only_if(is_a_suit, cards), suit))
        return treats

    @cached_property
    def rankings(self) -> list[Ranking]:
        rankings = []
        for ranking in self.rules.rankings:
            with self._problems.reporting(), self._problems.inside(ranking.part, ranking.span):
                rankings.append(self._ranking(ranking))
        return rankings

    def _ranking(self, ranking: play.Ranking) -> Ranking:
        part, everything = ranking.part, (1 << len(self.layout.cards)) - 1
        cards = self._expand(ranking.cards) if ranking.cards else Const(Type.CARDS, everything)
        items: list[Expr] = []
        ranked = 0
        for word in ranking.items:
            item = self._expand(word)
            if isinstance(item, Const):
                if item.value and not item.value & ~ranked:
                    message = f"`{self._spelling(word)}` is ranked twice."
                    raise word.span.error("ranked-twice", message, "Keep it in one place.")
                item = Const(Type.CARDS, item.value & ~ranked)
                ranked |= item.value
            items.append(item)
        # Where the cards change, any suit may be meant, unless the ranking goes card by card.
        covered = cards.value if isinstance(cards, Const) else everything * ranking.by_ranks
        suited = sum(self.masks(Type.SUIT))
        if all(isinstance(item, Const) for item in items) and (
            missing := covered & suited & ~ranked
        ):
            ranks = sum(
                {1 << card.rank for at, card in enumerate(self.layout.cards) if missing >> at & 1}
            )
            raise part.span.error(
                "unranked",
                f"This ranking leaves out {self.layout.show(Type.RANKS, ranks)}.",
                "List every rank, from the highest to the lowest.",
            )
        return part, al.only_if(self._holds(ranking.when), cards), items

    def _holds(self, when: typed.Expr | None) -> Expr:
        return self._expand(when) if when else al.TRUE

    def _spelling(self, word: typed.Expr) -> str:
        """A rank's span may be that of the range that it is in."""
        word = typed.plain(word)
        return (
            self.layout.ranks[word.value]
            if isinstance(word, typed.Literal) and word.type is Type.RANK
            else word.span.text
        )

    def _ranked(self, ranking: Ranking, card: Expr) -> Expr:
        """A card's strength in one ranking. What depends on the deal comes before plain ranks."""
        part, _, items = ranking
        strengths = [0] * len(self.layout.cards)
        for position, item in enumerate(items):
            for at in range(len(strengths)):
                if isinstance(item, Const) and item.value >> at & 1:
                    strengths[at] = len(items) - position
        result = al.chart(Type.NUMBER, strengths, card, 0)
        if 0 in strengths:
            phrase = Phrase((f"The ranking `{part.name.text}` has no place for ", "."), (card,))
            trouble = Trouble("unranked", phrase, "Add it to the ranking.", part.span)
            result = al.cond(al.equal(result, al.ZERO), Fail(Type.NUMBER, trouble), result)
        for position, item in reversed(list(enumerate(items))):
            if not isinstance(item, Const):
                result = al.cond(al.has(item, card), al.number(len(items) - position), result)
        return result


def union_over(cards: Expr, term: Callable[[Expr], Expr], type: Type, at: Span) -> Expr:
    card, so_far = Variable("card", "local", Type.CARD, at), Variable("result", "local", type, at)
    step = al.union(al.read(so_far), term(al.read(card)))
    return Fold(type, card, cards, so_far, Const(type, 0), step)
