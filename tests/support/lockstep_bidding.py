"""Lockstep with OpenSpiel for the games whose bids or bets need steering.

Each function plays the deal of one seed in both engines, and returns what kind of deal it was, so
that the caller can see which cases were met.
"""

import random
from functools import cache

import pyspiel

from support.lockstep import BY_RANK, RANKS, our_game

their_game = cache(pyspiel.load_game)


def step(ours, theirs, spellings, choose):
    """Both must offer the same moves to the same seat. Plays the one that `choose` picks."""
    where = f"{ours.game!r}, after {theirs.history()}"
    offered = {spellings[action]: action for action in theirs.legal_actions()}
    assert ours.player == theirs.current_player(), where
    assert sorted(ours.legal_moves()) == sorted(offered), where
    move = choose(list(offered))
    ours.play(move)
    theirs.apply_action(offered[move])
    return move


def dealt(game, cards):
    state = game.new_initial_state()
    for card in cards:
        state.apply_action(card)
    return state


def leduc_poker(seed):
    chooser, cards = random.Random(seed), ["JS", "JH", "QS", "QH", "KS", "KH"]
    deck = chooser.sample(range(6), 6)
    theirs = dealt(their_game("leduc_poker"), deck[:2])
    ours = our_game("leduc_poker").start(shuffles=[[cards[card] for card in deck]])
    moves = []
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            theirs.apply_action(deck[2])
        facing_a_bet = 0 in theirs.legal_actions()
        spellings = ["fold", "call", "raise"] if facing_a_bet else [None, "check", "bet"]
        moves.append(step(ours, theirs, spellings, chooser.choice))
    assert (ours.player, ours.scores) == (None, theirs.returns()), f"seed {seed}"
    return tuple(moves)


BIDS = [f"bid {level} {strain}" for level in range(1, 8) for strain in ("C", "D", "H", "S", "NT")]
BRIDGE_MOVES = [*BY_RANK, "pass", "double", "redouble", *BIDS]
VULNERABLE_SIDES = {"neither": [], "north_south": [0], "east_west": [1], "both": [0, 1]}


def bridge(seed):
    """One side gets better cards, by a random amount, and the auction climbs to a random bid."""
    chooser = random.Random(seed)
    vulnerable, dealer = chooser.choice(list(VULNERABLE_SIDES)), chooser.randrange(4)
    stronger, noise = chooser.randrange(2), chooser.choice([1, 1, 8, 20, 1000])
    by_strength = sorted(range(52), key=lambda card: chooser.gauss(-card, noise))
    shares = [chooser.sample(by_strength[:26], 26), chooser.sample(by_strength[26:], 26)]
    deck = [shares[(seat + stronger) % 2].pop() for _ in range(13) for seat in range(4)]

    # OpenSpiel's North always deals and gets the first card, so its seats are counted from ours.
    sides = VULNERABLE_SIDES[vulnerable]
    peer = their_game(
        f"bridge(use_double_dummy_result=false,dealer_vul={dealer % 2 in sides},"
        f"non_dealer_vul={1 - dealer % 2 in sides})"
    )
    theirs = Rotated(dealt(peer, deck), dealer)
    shuffle = [BY_RANK[deck[start + seat]] for start in range(0, 52, 4) for seat in (1, 2, 3, 0)]
    game = our_game("bridge", deals=1, vulnerable=vulnerable)
    ours = game.start(dealer=dealer, shuffles=[shuffle])

    ceiling = BIDS[: chooser.randrange(len(BIDS) + 1)]

    def choose(legal):
        if "pass" not in legal:
            return chooser.choice(legal)
        bids = [bid for bid in legal if bid in ceiling]
        if bids and (ours.player - dealer) % 2 != stronger:
            bids = bids[:-1] if chooser.random() < 0.8 else bids
        doubles = [call for call in legal if call.endswith("double")]
        if bids and chooser.random() < 0.7:
            return chooser.choice(bids)
        return doubles[0] if doubles and chooser.random() < 0.45 else "pass"

    contract = stakes = side = None
    while not theirs.is_terminal():
        seat, move = ours.player, step(ours, theirs, BRIDGE_MOVES, choose)
        if move in BIDS:
            contract, stakes, side = move, None, seat % 2
        elif move.endswith("double"):
            stakes = move
    # OpenSpiel takes from one side what it gives to the other; the laws only give.
    returns = theirs.returns()
    assert (ours.player, ours.scores) == (None, [max(each, 0) for each in returns]), f"seed {seed}"
    return contract and (contract, stakes, side in sides, returns[side] > 0)


class Rotated:
    """An OpenSpiel state of four players whose seat 0 is our seat `first`."""

    def __init__(self, state, first):
        self.state, self.first = state, first

    def __getattr__(self, name):
        return getattr(self.state, name)

    def current_player(self):
        return (self.state.current_player() + self.first) % 4

    def returns(self):
        return [self.state.returns()[(seat - self.first) % 4] for seat in range(4)]


SKAT_CARDS = [rank + suit for suit in "DHSC" for rank in ("7", "8", "9", "Q", "K", "10", "A", "J")]
SKAT_GAMES = ["D", "H", "S", "C", "Grand", "Null"]
SKAT_PASS = 32  # the games follow
BASE_VALUES = {"D": 9, "H": 10, "S": 11, "C": 12, "Grand": 24}


def skat(seed):
    """OpenSpiel has no auction, hand games or game values, so it judges the play and the points."""
    chooser = random.Random(seed)
    declarer, game = chooser.randrange(3), chooser.choice(SKAT_GAMES)
    from_hand = chooser.random() < 0.5
    bid = 18 if declarer == 0 or game == "Null" else chooser.choice([18, 23, 36, 59])
    deck = skat_deck(chooser, declarer, game)
    theirs = dealt(their_game("skat"), deck)
    ours = our_game("skat", deals=1).start(dealer=2, shuffles=[[SKAT_CARDS[c] for c in deck]])

    auction = ["pass", "pass", "pass"]
    auction[(declarer - 1) % 3] = f"bid {bid}"
    for action in [SKAT_PASS] * declarer + [SKAT_PASS + 1 + SKAT_GAMES.index(game)]:
        theirs.apply_action(action)
    twelve = theirs.legal_actions()
    laid_away = deck[9:11] if from_hand else chooser.sample(twelve, 2)
    for card in laid_away:
        theirs.apply_action(card)
    discard = "discard " + " ".join(SKAT_CARDS[card] for card in laid_away)
    for move in [*auction, *(["hand_game"] if from_hand else ["pick_up", discard])]:
        ours.play(move)
    ours.play(f"declare {game}")
    announced = "plain"
    if from_hand or game == "Null":
        announced = chooser.choice(["plain", *ours.legal_moves()])
        ours.play(announced)

    played, tricks = 0, 0
    while not theirs.is_terminal():
        step(ours, theirs, SKAT_CARDS, chooser.choice)
        played += 1
        tricks += played % 3 == 0 and f"Last trick won by player {declarer}" in str(theirs)
    points = round(theirs.returns()[declarer] * 120 + 60)
    holding = [SKAT_CARDS[card] for card in twelve]
    scores = [0, 0, 0]
    scores[declarer] = skat_score(game, from_hand, announced, bid, holding, points, tricks)
    assert (ours.player, ours.scores) == (None, scores), f"seed {seed}"
    return game, announced, scores[declarer] > 0


def skat_deck(chooser, declarer, game):
    """A deal in packets of 3, 4 and 3 that gives the declarer a more or less fitting hand."""

    def fitness(card):
        rank, is_trump = card % 8, SKAT_GAMES[card // 8] == game
        return -rank if game == "Null" else rank + 4 * is_trump + 4 * (rank == 7)

    noise = chooser.choice([0.1, 2, 4, 100])
    cards = sorted(range(32), key=lambda card: chooser.gauss(-fitness(card), noise))
    own, rest = cards[:10], chooser.sample(cards[10:], 22)
    packets = [[seat for seat in range(3) for _ in range(size)] for size in (3, 4, 3)]
    seats = [*packets[0], None, None, *packets[1], *packets[2]]
    return [(own if seat == declarer else rest).pop() for seat in seats]


def skat_score(game, from_hand, announced, bid, holding, points, tricks):
    """The declarer's score by the published table, from OpenSpiel's points and tricks."""
    if game == "Null":
        value = [[23, 46], [35, 59]][from_hand][announced == "ouvert"]
        return value if points > 60 else -2 * value
    trumps = ["JC", "JS", "JH", "JD"]
    trumps += (
        [] if game == "Grand" else [rank + game for rank in ["A", "10", "K", "Q", "9", "8", "7"]]
    )
    held = [trump in holding for trump in trumps]
    matadors = [*held, not held[0]].index(not held[0])
    says_schwarz = announced in ("schwarz", "ouvert")
    says_schneider = announced != "plain"
    levels = [
        True,
        from_hand,
        says_schneider or not 30 < points < 90,
        says_schneider,
        says_schwarz or tricks in (0, 10),
        says_schwarz,
        announced == "ouvert",
    ]
    base = BASE_VALUES[game]
    value = base * (matadors + sum(levels))
    made = tricks == 10 if says_schwarz else points >= (90 if says_schneider else 61)
    if value < bid:
        return -2 * next(each for each in range(value, bid + base, base) if each >= bid)
    return value if made else -2 * value


BLACKJACK_CARDS = [rank + suit for suit in "CDHS" for rank in ["A", *RANKS[:-1]]]


def blackjack(seed):
    """OpenSpiel has only hitting and standing, and pays a blackjack as any other 21."""
    chooser = random.Random(seed)
    deck = sorted(range(52), key=lambda card: chooser.random() / (3 if card % 13 == 0 else 1))
    theirs = dealt(their_game("blackjack"), [deck[0], deck[2], deck[3], deck[1]])
    ours = our_game("blackjack", deals=1).start(shuffles=[[BLACKJACK_CARDS[c] for c in deck]])
    naturals = [theirs.get_best_player_total(seat) == 21 for seat in (0, 1)]
    ours.play("bet 2")
    if "decline" in ours.legal_moves():
        ours.play("decline")
    draws = iter(deck[4:])
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            theirs.apply_action(next(draws))
        elif any(naturals) or theirs.get_best_player_total(0) == 21:
            theirs.apply_action(1)
        else:
            hits = chooser.random() < (22 - theirs.get_best_player_total(0)) / 10
            ours.play("hit" if hits else "stand")
            theirs.apply_action(0 if hits else 1)
    chips = 2 * theirs.returns()[0]
    if any(naturals):
        chips = 0 if all(naturals) else 3 if naturals[0] else -2
    assert (ours.player, ours.scores) == (None, [chips]), f"seed {seed}"
    return chips
