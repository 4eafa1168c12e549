"""Play one deal in Adut and in OpenSpiel's C++ engine side by side."""

import random
from dataclasses import dataclass, field
from functools import cache

import pyspiel

import adut

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
BY_RANK = [rank + suit for rank in RANKS for suit in "CDHS"]

our_game = cache(adut.load)


@dataclass
class Pairing:
    """`moves[a]` is our spelling of OpenSpiel's action a; the cards come first."""

    ours: adut.Game
    theirs: pyspiel.Game
    moves: list
    cards: int
    dealer: int
    dealt: int
    first_seat_dealt: int = 0  # by OpenSpiel
    chance_before: list = field(default_factory=list)

    def our_move(self, action, legal):
        return self.moves[action]

    def their_scores(self, returns):
        return returns


class Hearts(Pairing):
    def their_scores(self, returns):
        return [26 - each for each in returns]


class Euchre(Pairing):
    def our_move(self, action, legal):
        ordering_up = self.moves[action].startswith("call") and "order_up" in legal
        return "order_up" if ordering_up else self.moves[action]

    def their_scores(self, returns):
        return [max(each, 0) for each in returns]


def hearts(chooser, name="hearts", **theirs):
    passing = chooser.random() < 0.75
    ours = our_game(name, deals=1, passing=passing)
    game = pyspiel.load_game("hearts", {"pass_cards": passing, **theirs})
    return Hearts(ours, game, BY_RANK, 52, dealer=3, dealt=52, chance_before=[int(passing)])


def omnibus_hearts(chooser):
    return hearts(chooser, "omnibus_hearts", jd_bonus=True)


def oh_hell(chooser):
    players = chooser.randint(3, 7)
    size, dealer = chooser.randint(1, 51 // players), chooser.randrange(players)
    ours = our_game("oh_hell", deals=1, players=players, hand_size=size)
    game = pyspiel.load_game("oh_hell", {"players": players})
    moves = [rank + suit for rank in RANKS for suit in "CDSH"] + [str(bid) for bid in range(18)]
    return Pairing(ours, game, moves, 52, dealer, players * size + 1, 0, [size, dealer])


def spades(chooser):
    ours = our_game("spades", deals=1, spade_leads="last")
    moves = [rank + suit for suit in "CDHS" for rank in RANKS] + [str(bid) for bid in range(14)]
    return Pairing(ours, pyspiel.load_game("spades"), moves, 52, dealer=3, dealt=52)


def euchre(chooser):
    dealer, stick = chooser.randrange(4), chooser.random() < 0.5
    ours = our_game("euchre", deals=1, stick_the_dealer=stick)
    game = pyspiel.load_game("euchre", {"stick_the_dealer": stick})
    moves = [*BY_RANK[28:], "pass", *(f"call {suit}" for suit in "CDHS"), "alone", "with_partner"]
    return Euchre(ours, game, moves, 24, dealer, 21, dealer, [dealer])


def kuhn_poker(chooser):
    class Kuhn(Pairing):
        def our_move(self, action, legal):
            return (["fold", "call"] if "fold" in legal else ["check", "bet"])[action]

    game = pyspiel.load_game("kuhn_poker")
    return Kuhn(our_game("kuhn_poker"), game, ["JS", "QS", "KS"], 3, dealer=1, dealt=2)


PAIRINGS = [hearts, omnibus_hearts, oh_hell, spades, euchre, kuhn_poker]


def play_in_lockstep(pairing_of, seed):
    chooser = random.Random(seed)
    pairing = pairing_of(chooser)
    players = pairing.ours.players
    deck = chooser.sample(range(pairing.cards), pairing.cards)
    theirs = pairing.theirs.new_initial_state()
    for outcome in pairing.chance_before + deck[: pairing.dealt]:
        theirs.apply_action(outcome)

    # Adut deals from the dealer's left, so each round of cards is turned to reach the same seats.
    turn = (pairing.dealer + 1 - pairing.first_seat_dealt) % players
    for start in range(0, pairing.dealt - players + 1, players):
        one_round = deck[start : start + players]
        deck[start : start + players] = one_round[turn:] + one_round[:turn]
    shuffle = [pairing.moves[card] for card in deck]
    ours = pairing.ours.start(dealer=pairing.dealer, shuffles=[shuffle])

    def where():
        return f"{pairing.ours!r}, seed {seed}, after {theirs.history()}"

    while not theirs.is_terminal():
        legal = ours.legal_moves()
        offered = {pairing.our_move(action, legal): action for action in theirs.legal_actions()}
        assert ours.player == theirs.current_player(), where()
        assert sorted(legal) == sorted(offered), where()
        # Passing often reaches the later rounds of bidding, and low bids reach made contracts.
        cautious = [move for move in legal if move in ("pass", "0", "1", "2", "3")]
        move = chooser.choice(cautious if cautious and chooser.random() < 0.6 else legal)
        ours.play(move)
        theirs.apply_action(offered[move])
    assert ours.player is None
    assert ours.scores == pairing.their_scores(theirs.returns()), f"{pairing.ours!r}, seed {seed}"
