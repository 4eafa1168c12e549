"""The inputs that describe the position, whatever move is weighed."""

from ..machine.instructions import NONE, UNSET
from ..machine.layout import MEMBER_OF, Type
from ..machine.program import Holder
from ..native.values import WORD, Value
from .listing import FAINT, Index, Inputs, clipped, size_of
from .outlook import Outlook, Ranking

_SEATED = {Type.PLAYER: "player", Type.SIDE: "side", Type.HAND: "hand"}
_SMALL_ZONE = 8  # the cards of a larger one are no inputs
MOVES_HEARD = 2  # of each hand


def describe_position(inputs: Inputs, at: Outlook) -> None:
    f, layout, sight = at.f, at.layout, at.sight
    kind = at.hand.quotient(layout.players), len(layout.hand_kinds)
    inputs.add("seat", kind, (at.place_of("player", sight.dealer()), layout.players))
    inputs.add("held", (at.own.count(), 21))
    for first, holder in at.values:
        with f.count(layout.owners(holder.per)) as place:
            _value(inputs, at, first, holder, place)
    for first, holder in at.zones:
        if not (at.facts.has_tricks and holder.role in ("trick", "taken")):
            with f.count(layout.owners(holder.per)) as place:
                _zone(inputs, at, first, holder, place)
    _heard(inputs, at)
    with f.members(sight.picked()) as card:
        inputs.add("picked", at.rank(card))
    if at.facts.has_tricks:
        _hand_for_tricks(inputs, at)
        _other_hands(inputs, at)
        if at.has_bids:
            _shortfalls(inputs, at)
        with f.either(at.plays_to_trick) as (playing, choosing):
            with playing:
                _trick(inputs, at)
            with choosing:
                _prospects(inputs, at)
    else:
        _hand_for_combinations(inputs, at)


def _value(inputs: Inputs, at: Outlook, first: int, holder: Holder, place: Value) -> None:
    f, layout, name = at.f, at.layout, ("value", first)
    owner = at.owner_at(holder.per, place)
    value, whose = at.sight.value(first + owner), (place, layout.owners(holder.per))
    if holder.type not in MEMBER_OF:
        value = value.to(WORD)
    member_type = MEMBER_OF.get(holder.type, holder.type)

    def member(number: Value) -> tuple[Value, int]:
        per = _SEATED.get(member_type)
        size = layout.sizes.get(member_type, len(layout.words))
        if per:
            is_none = number == NONE
            number = is_none.select(NONE, at.place_of(per, is_none.select(0, number)))
        return number, size + 1

    if holder.type is Type.NUMBER and holder.kept:
        with f.when(value != UNSET):
            inputs.add(name, whose, (size_of(value)[0] >> 1, 21), amount=FAINT)
    elif holder.type is Type.NUMBER:
        with f.when(value != UNSET):
            inputs.number(name, value, whose)
    elif holder.type is Type.FLAG:
        inputs.add(name, whose, when=value)
    elif holder.type in MEMBER_OF:
        with f.members(value) as each:
            inputs.add(name, whose, member(each))
    else:
        inputs.add(name, whose, member(value))


def _shortfalls(inputs: Inputs, at: Outlook) -> None:
    """How far each hand, and each side, is from its bid."""
    layout, left = at.layout, (at.own.count(), 8)

    def size(shortfall: Value) -> Index:
        return (shortfall < -2).select(-2, shortfall) + 2, 10

    with at.f.count(layout.hands) as place:
        shortfall, whose = at.shortfalls[place], (place, layout.hands)
        inputs.add("short", whose, size(shortfall), left)
        inputs.add("short by", whose, amount=clipped(shortfall) * 0.5)
    if layout.sides < layout.players:
        for side in range(layout.sides):
            partners = (at.shortfalls[each] for each in range(side, layout.players, layout.sides))
            inputs.add(("side short", side), size(sum(partners, at.f.constant(0))))


def _zone(inputs: Inputs, at: Outlook, first: int, holder: Holder, place: Value) -> None:
    f, sight = at.f, at.sight
    zone, whose = first + at.owner_at(holder.per, place), (place, at.layout.owners(holder.per))
    count, cards = sight.count(zone), sight.cards(zone)
    with f.when(count > 0):
        inputs.add(("count", first), whose, (count, 14))
        with f.when(cards.count() <= _SMALL_ZONE), f.members(cards) as card:
            is_trump = at.ranking.is_trump(card), 2
            inputs.add(("cards", first), whose, is_trump, at.rank(card))
        if holder.ordered or not at.facts.has_tricks:
            top = sight.top(zone) if holder.ordered else (count == 1).select(cards.lowest(), NONE)
            with f.when(top.within(len(at.layout.cards))):
                alike = (at.own & at.of_rank(at.rank(top)[0])).count(), 4
                near = (at.own & at.neighbours(top)).count(), 3
                inputs.add(("top", first), whose, at.rank(top))
                inputs.add(("top fits", first), whose, alike, near)


def _heard(inputs: Inputs, at: Outlook) -> None:
    """Each hand's last bids and calls, whole and by the suit that they name."""
    f, moves, hands = at.f, at.program.moves, at.layout.hands
    spoken = [move for move, each in enumerate(moves) if each.card is None]
    if not spoken:
        return
    numbers = {move: number for number, move in enumerate(spoken)}
    with f.count(hands) as place:
        for back in range(MOVES_HEARD):
            move = at.sight.heard(at.hand_at(place), back)
            with f.when(move != NONE):
                number = f.table([numbers.get(each, 0) for each in range(len(moves))])[move]
                inputs.add(("heard", back), (place, hands), (number, min(len(spoken), 128)))
                if at.facts.is_named(Type.SUIT):
                    with f.when((suit := at.named(Type.SUIT)[move + 1]) != UNSET):
                        length = (at.own & Ranking(at, suit).cards_of(suit)).count(), 8
                        inputs.add("heard suit", (place, hands), length)


def _hand_for_tricks(inputs: Inputs, at: Outlook) -> None:
    f, ranking, own, out = at.f, at.ranking, at.own, at.out
    suits = len(at.layout.suits) + 1
    with f.count(suits) as suit:
        cards, is_trump = ranking.cards_of(suit), (suit == ranking.trump, 2)
        with f.when(cards != 0):
            length = (own & cards).count()
            inputs.add("suit", (suit, suits), (length, 8), amount=FAINT)
            inputs.add("suit out", is_trump, (length, 8), ((out & cards).count(), 11))
            with f.members(own & cards) as card:
                above, below = ranking.above(card), ranking.below(card)
                over = ((out & above).count(), 6), ((own & above).count(), 3)
                under = ((at.unseen & below).count(), 8), ((own & below).count(), 3)
                inputs.add("high", is_trump, *over, (length, 6))
                inputs.add("low", is_trump, *under, ((at.unseen & above).count(), 5))
                inputs.add("rank", is_trump, at.rank(card), when=~at.plays_to_trick)
    for number, notable in enumerate(at.facts.notable_cards):
        inputs.add(("notable", number), ((own & notable) != 0, 2), ((out & notable) != 0, 2))


def _other_hands(inputs: Inputs, at: Outlook) -> None:
    f, ranking, hands = at.f, at.ranking, at.layout.hands
    with f.count(hands - 1) as number:
        place = number + 1
        held, is_seen, whose = at.may_hold[place], at.sight.sees(at.hand_at(place)), (place, hands)
        with f.count(len(at.layout.suits)) as suit:
            cards, is_trump = ranking.cards_of(suit), (suit == ranking.trump, 2)
            own = (at.own & cards).count(), 4
            with f.either(is_seen) as (seen, unseen):
                with seen:
                    inputs.add("open suit", whose, is_trump, ((held & cards).count(), 8), own)
                    with f.members(held & cards) as card:
                        above = (at.unseen & ranking.above(card)).count(), 5
                        below = (at.unseen & ranking.below(card)).count(), 5
                        own_above = (at.own & ranking.above(card)) != 0, 2
                        inputs.add("open high", whose, is_trump, above, below, own_above)
                with unseen:
                    is_void = ((held & cards) == 0) & (cards != 0)
                    inputs.add("void", whose, is_trump, own, when=is_void)


def _trick(inputs: Inputs, at: Outlook) -> None:
    f, ranking, hands = at.f, at.ranking, at.layout.hands
    inputs.add("trick", (at.cards_in_trick, hands), (at.holder, hands))
    with f.when(~at.is_leading):
        above = (at.out & ranking.above(at.best)).count(), 5
        inputs.add("best", (ranking.is_trump(at.best), 2), (at.led == ranking.trump, 2), above)
        with f.count(hands) as place, f.when((card := at.played[place]) != NONE):
            inputs.add("in trick", at.face(card), amount=FAINT)
            inputs.add("rank in trick", (ranking.is_trump(card), 2), at.rank(card), amount=FAINT)


def _prospects(inputs: Inputs, at: Outlook) -> None:
    """While there are no trumps: the hand under each suit, and under that of a card turned up."""
    f, layout = at.f, at.layout
    if at.facts.trump is None:
        return
    with f.when(at.ranking.trump == NONE):
        with f.count(len(layout.suits)) as suit:
            cards = at.own & Ranking(at, suit).cards_of(suit)
            tops = f.variable(0)
            with f.members(cards) as card:
                tops.set(tops + (Ranking(at, suit).above(card).count() < 4))
            inputs.add("prospect", (cards.count(), 10), (tops.get(), 5))
        for first, holder in at.zones:
            if holder.per == "table" and holder.role == "other":
                with f.when((cards := at.sight.cards(first)).count() == 1):
                    suit = at.ranking.suit(cards.lowest())
                    with f.when(suit < len(layout.suits)):
                        describe_trumps(inputs, at, ("turned up", first), suit)


def describe_trumps(inputs: Inputs, at: Outlook, name: object, suit: Value) -> None:
    """The hand's cards that would be trumps, if that suit were."""
    ranking = Ranking(at, suit)
    cards = at.own & ranking.cards_of(suit)
    inputs.add((name, "length"), (cards.count(), 11))
    with at.f.members(cards) as card:
        inputs.add((name, "high"), ((ranking.above(card) & ~at.own).count(), 8))


def _hand_for_combinations(inputs: Inputs, at: Outlook) -> None:
    f, own, hands = at.f, at.own, at.layout.hands
    with f.members(own) as card:
        rank = at.rank(card)
        inputs.add("card", at.face(card))
        inputs.add("rank", rank)
        alike, near = (own & at.of_rank(rank[0])).count(), (own & at.neighbours(card)).count()
        inputs.add("fits", (at.ranking.is_trump(card), 2), (alike, 5), (near, 3))
    with f.count(len(at.layout.suits)) as suit:
        length = (own & at.ranking.cards_of(suit)).count(), 8
        inputs.add("suit", (suit == at.ranking.trump, 2), length)
    with f.count(hands - 1) as number:
        hand, whose = at.hand_at(number + 1), (number + 1, hands)
        inputs.add("other held", whose, (at.sight.count(hand), 14))
        with f.members(at.sight.cards(hand)) as card:
            inputs.add("other rank", whose, at.rank(card))
    stock = at.sight.count(at.program.stock)
    inputs.add("stock", (size_of(stock)[0], 22))
