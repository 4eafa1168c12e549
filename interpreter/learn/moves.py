"""The inputs that describe one legal move."""

from itertools import chain

from ..machine.instructions import NONE, UNSET
from ..machine.layout import Type
from ..native.values import Value
from .listing import FAINT, Inputs
from .outlook import Outlook, Ranking
from .position import MOVES_HEARD, describe_trumps

_MOST_HEADS = 256
_WORTHS_AS_AMOUNTS = 32  # a larger one would drown the other inputs
_ZONES_COMPARED = 8


def describe_move(inputs: Inputs, at: Outlook, move: Value) -> None:
    """The first input is the head, by which the network's output is weighed."""
    f, moves, questions = at.f, at.program.moves, at.facts.questions
    numbers = range(len(moves))

    def by_question(entries: list[list[int]]) -> Value:
        return f.table([entry for row in entries for entry in row])[at.question * len(moves) + move]

    def named(type: Type) -> Value | None:
        return at.named(type)[move + 1] if at.facts.is_named(type) else None

    # Cards share a head for each verb, unless they stand for numbers. Any other move has its own.
    heads = []
    for question in questions:
        keys = {
            number: (
                verb,
                question.worths.get(number) if moves[number].card is not None else -number,
            )
            for number, verb in question.verbs.items()
        }
        places = {key: place for place, key in enumerate(dict.fromkeys(keys.values()))}
        heads.append([places[keys[number]] if number in keys else 0 for number in numbers])
    head = by_question(heads), min(_MOST_HEADS, 1 + max(chain(*heads), default=0))
    inputs.add("head", head)
    inputs.add("move", head)
    if any(each.worths for each in questions):
        worth = by_question([[each.worths.get(n, 0) for n in numbers] for each in questions])
        inputs.add("worth", amount=worth * 0.25, when=worth.within(_WORTHS_AS_AMOUNTS))
    things = {type: named(type) for type in (*_THINGS, Type.CARD)}
    for type, describe in _THINGS.items():
        if (thing := things[type]) is not None:
            with f.when(thing != UNSET):
                describe(inputs, at, thing)
    if (rank := things[Type.RANK]) is not None and (player := things[Type.PLAYER]) is not None:
        with f.when((rank != UNSET) & (player != UNSET)):
            _rank_of_player(inputs, at, rank, player, move)
    if (card := things[Type.CARD]) is not None:
        with f.when(card != UNSET):
            _card(inputs, at, card, head)


def _number(inputs: Inputs, at: Outlook, number: Value) -> None:
    inputs.number("number", number)
    for first, holder in at.values:
        if (holder.type, holder.per) == (Type.NUMBER, "table"):
            inputs.add(("number over", first), (number - at.sight.value(first), 8))
    # It may stand for a place of the player's own layout.
    for first, holder in at.zones:
        if holder.place and holder.visibility == "public":
            with at.f.when(number == holder.place.number):
                cards = at.sight.cards(first + at.owner_at(holder.per, at.f.constant(0)))
                with at.f.members(cards) as card:
                    inputs.add("at that place", at.rank(card))


def _suit(inputs: Inputs, at: Outlook, suit: Value) -> None:
    f, hands = at.f, at.layout.hands
    describe_trumps(inputs, at, "suit named", suit)
    cards = Ranking(at, suit).cards_of(suit)
    inputs.add("suit itself", (suit, len(at.layout.suits)), (suit == at.ranking.trump, 2))
    suits = at.named(Type.SUIT)
    with f.count(hands) as place:
        last, earlier = (suits[at.sight.heard(at.hand_at(place), back) + 1] for back in (0, 1))
        length = (at.own & cards).count(), 7
        inputs.add("named before", (place, hands), length, when=(last == suit) | (earlier == suit))


def _rank(inputs: Inputs, at: Outlook, rank: Value) -> None:
    cards = at.of_rank(rank)
    inputs.add("rank held", ((at.own & cards).count(), 5), ((at.out & cards).count(), 5))


def _player(inputs: Inputs, at: Outlook, player: Value) -> None:
    inputs.add("player", (at.place_of("player", player), at.layout.players))
    inputs.add("player holds", (at.sight.count(player), 14))


def _rank_of_player(inputs: Inputs, at: Outlook, rank: Value, player: Value, move: Value) -> None:
    """What is known of that player's cards of that rank, and who has spoken of them."""
    sight, cards, ranks = at.sight, at.of_rank(rank), at.named(Type.RANK)
    may_hold = at.may_hold[at.place_of("hand", player)]
    inputs.add("holds", (sight.cards(player) & cards != 0, 2), ((may_hold & cards).count(), 4))
    for back in range(MOVES_HEARD):
        inputs.add(("named it", back), when=ranks[sight.heard(player, back) + 1] == rank)
        inputs.add(("said before", back), when=sight.heard(at.hand, back) == move)
        with at.f.count(at.layout.hands) as hand:
            inputs.add(("said by anybody", back), when=sight.heard(hand, back) == move)


_THINGS = {Type.NUMBER: _number, Type.SUIT: _suit, Type.RANK: _rank, Type.PLAYER: _player}


def _card(inputs: Inputs, at: Outlook, card: Value, head: tuple[Value, int]) -> None:
    f, ranking, own, out = at.f, at.ranking, at.own, at.out
    is_trump, cards = (ranking.is_trump(card), 2), ranking.cards_of(ranking.suit(card))
    above, below = ranking.above(card), ranking.below(card)
    inputs.add("this card", at.face(card), amount=FAINT)
    inputs.add("this rank", is_trump, at.rank(card), amount=at.plays_to_trick.select(FAINT, 1.0))
    inputs.add("this suit", is_trump, ((own & cards).count(), 8), ((out & cards).count(), 11))
    inputs.add("this high", is_trump, ((out & above).count(), 8), ((own & above).count(), 4))
    inputs.add("this low", is_trump, ((out & below).count(), 8), ((own & below).count(), 4))
    for number, notable in enumerate(at.facts.notable_cards):
        where = ((own & notable) != 0) + 2 * ((out & notable) != 0), 3
        inputs.add(("beside", number), where, ((above & notable) != 0, 2), when=cards & notable)
    if not at.facts.has_tricks:
        _fit(inputs, at, card, head)
        return
    with f.either(at.plays_to_trick) as (playing, otherwise):
        with playing:
            _chances_in_trick(inputs, at, card)
        with otherwise:
            _fit(inputs, at, card, head)


def _chances_in_trick(inputs: Inputs, at: Outlook, card: Value) -> None:
    """Whether it takes the trick so far, and what each hand that plays later may do about it."""
    f, ranking, hands = at.f, at.ranking, at.layout.hands
    suit = ranking.suit(card)
    wins = at.is_leading | ranking.beats(card, at.best)
    kind = (wins, 2), (ranking.is_trump(card), 2), (suit == at.led, 2)
    inputs.add("takes", *kind, (at.cards_in_trick, hands), (at.holder, hands))
    if at.has_bids:
        holder = wins.select(0, at.holder)
        inputs.add("serves", (holder, hands), at.aim(holder), at.aim(0), (at.cards_in_trick, hands))
        above, below = (
            (at.unseen & cards).count() for cards in (ranking.above(card), ranking.below(card))
        )
        inputs.add("spends", at.aim(0), *kind[:2], (above, 5), (below, 5))
    best, led = wins.select(card, at.best), ranking.cards_of(at.is_leading.select(suit, at.led))
    has_trumps = ranking.trump != NONE
    trumps = has_trumps.select(ranking.cards_of(has_trumps.select(ranking.trump, 0)), 0)
    stronger = ranking.above(best) | ranking.is_trump(best).select(0, trumps)
    with f.count(hands - 1) as number, f.when(at.played[number + 1] == NONE):
        held = at.may_hold[number + 1]
        follows = (held & led) != 0
        playable = follows.select(held & led, held)
        may_win, may_lose = (playable & stronger) != 0, (playable & ~stronger) != 0
        later = (number, hands - 1), (wins, 2), (follows, 2), (may_win, 2), (may_lose, 2)
        inputs.add("answer", *later, at.aim(number + 1))
        winning, losing = (playable & stronger).count(), (playable & ~stronger).count()
        inputs.add("odds", *later[:3], (winning, 5), (losing, 5))


def _fit(inputs: Inputs, at: Outlook, card: Value, head: tuple[Value, int]) -> None:
    """How it goes with the hand, with the cards picked, and with those on the table."""
    f, sight = at.f, at.sight
    alike, near = at.of_rank(at.rank(card)[0]), at.neighbours(card)
    suited = at.ranking.cards_of(at.ranking.suit(card))
    verb = head[0], min(head[1], 6)

    def compare(name: object, cards: Value, when: Value | None = None) -> None:
        counts = ((cards & alike).count(), 5), ((cards & near).count(), 3)
        inputs.add(name, verb, *counts, ((cards & suited).count(), 4), when=when)

    compare("fits hand", at.own)
    compare("fits picks", sight.picked(), when=sight.picked())
    for first, holder in at.zones[:_ZONES_COMPARED]:
        cards = sight.cards(first + at.owner_at(holder.per, f.constant(0)))
        compare(("fits zone", first), cards, when=cards)
        if holder.ordered:
            with f.when((top := sight.top(first + at.owner_at(holder.per, f.constant(0)))) != NONE):
                inputs.add(("on top", first), at.rank(card), at.rank(top))
    for first, holder in at.values:
        if (holder.type, holder.per) == (Type.NUMBER, "table") and not at.facts.has_tricks:
            inputs.add(("with number", first), at.rank(card), (sight.value(first), 32))
