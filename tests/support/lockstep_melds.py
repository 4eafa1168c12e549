"""Lockstep with OpenSpiel for Cribbage and Gin Rummy.

Each function plays the deal of one seed in both engines, and returns the cases that it met. Where
OpenSpiel departs from the published rules, the difference is worked out here and must be exactly
the one that occurs; such a case is named "OpenSpiel ...".
"""

import itertools
import random
from functools import cache

import pyspiel

from adut.api.state import State
from adut.machine.chance import Arranged
from support.lockstep import our_game

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
CRIBBAGE_CARDS = [rank + suit for suit in "CDHS" for rank in RANKS]
CRIBBAGE_GO = 2756
GIN_CARDS = [rank + suit for suit in "SCDH" for rank in RANKS]
TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
GIN = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
MELDS = {FIRST_MELD + number: meld for number, meld in GIN.int_to_meld.items()}

their_game = cache(pyspiel.load_game)


def close_cards(chooser, count):
    """So many cards, by number. Two times in three they are close in rank or in suit."""
    rank = chooser.randrange(13)
    distance = chooser.choice(
        [lambda card: 0, lambda card: abs(card % 13 - rank) / 4, lambda card: card // 13 * 0.7]
    )
    deck = sorted(range(52), key=lambda card: distance(card) + chooser.random())
    return chooser.sample(deck[:count], count)


def started(name, seed, dealer, first, second, turned):
    """Only these cards are arranged, so that the native machine takes over after the deal."""
    game = our_game(name, deals=1)
    dealt = [*itertools.chain(*zip(first, second, strict=True)), turned]
    outcomes = (dealer, *map(list(game.cards).index, dealt))
    return State(game, seed, Arranged(outcomes), engine="native")


def cribbage(seed):
    chooser, cases = random.Random(seed), set()
    deck = close_cards(chooser, 13)
    spelled, starter = [CRIBBAGE_CARDS[card] for card in deck], deck[12]
    ours = started("cribbage", seed, 0, spelled[6:12], spelled[:6], spelled[12])
    theirs = their_game("cribbage").new_initial_state()
    for card in deck[:12]:
        theirs.apply_action(card)

    # OpenSpiel asks seat 0 first, and Adut the dealer's opponent; neither sees the other's choice.
    laid_away = []
    for _ in range(2):
        action = chooser.choice(theirs.legal_actions())
        theirs.apply_action(action)
        laid_away.append(divmod(action - 52, 52))
    for seat in (1, 0):
        assert ours.player == seat, seed
        ours.play("discard " + " ".join(CRIBBAGE_CARDS[card] for card in laid_away[seat]))
    theirs.apply_action(starter)

    while not theirs.is_chance_node():
        where = f"seed {seed}, after {theirs.history()}"
        offered = {CRIBBAGE_CARDS[action]: action for action in theirs.legal_actions()}
        assert ours.scores == theirs.returns(), where
        assert ours.player == theirs.current_player(), where
        assert sorted(ours.legal_moves()) == sorted(offered), where
        card = chooser.choice(list(offered))
        ours.play(card)
        theirs.apply_action(offered[card])
        while theirs.legal_actions() == [CRIBBAGE_GO]:
            theirs.apply_action(CRIBBAGE_GO)

    expected = theirs.returns()
    crib_suits = {card // 13 for pair in laid_away for card in pair}
    if crib_suits == {starter // 13}:
        cases.add("flush in the crib")
    elif len(crib_suits) == 1:
        cases.add("OpenSpiel scores four of a suit in the crib")
        expected[0] -= 4
    assert (ours.player, ours.scores) == (None, expected), f"seed {seed}"
    return cases


def melds_offered(state, picked=frozenset()):
    """The melds that the legal picks lead to. Picks come in any order, so one order is tried."""
    for verb, *words in map(str.split, state.legal_moves()):
        if verb == "meld" and (card := GIN_CARDS.index(words[0])) > max(picked, default=-1):
            if words[1:]:
                further = state.clone()
                further.play(f"meld {words[0]} and")
                yield from melds_offered(further, picked | {card})
            else:
                yield picked | {card}


class GinDeal:
    def __init__(self, seed):
        self.seed, self.chooser, self.cases = seed, random.Random(seed), set()
        deck = close_cards(self.chooser, 21)
        spelled = [GIN_CARDS[card] for card in deck]
        self.ours = started("gin_rummy", seed, 1, spelled[:10], spelled[10:20], spelled[20])
        self.theirs = their_game("gin_rummy").new_initial_state()
        for card in deck:
            self.theirs.apply_action(card)
        # Some deals are played for gin, and some so idly that the stock runs out.
        self.knock_at = self.chooser.choice([10, 10, 10, 10, 10, 4, 0])
        self.idle = self.chooser.random() < 0.03

    @property
    def hand(self):
        return self.theirs.hands()[self.theirs.current_player()]

    def play(self, move, *actions):
        assert self.ours.player == self.theirs.current_player(), self.seed
        self.ours.play(move)
        for action in actions:
            assert action in self.theirs.legal_actions(), (self.seed, move)
            self.theirs.apply_action(action)

    def offers(self, verb):
        """What follows the verb in each of Adut's legal moves."""
        return [move.split()[1:] for move in self.ours.legal_moves() if move.split()[0] == verb]

    def cards_offered(self, verb):
        return {GIN_CARDS.index(things[0]) for things in self.offers(verb)}

    def turn(self):
        names = {TAKE: "take", DRAW: "draw", PASS: "pass"}
        legal, upcard = self.theirs.legal_actions(), self.theirs.upcard()
        assert sorted(self.ours.legal_moves()) == sorted(map(names.get, legal)), self.seed
        melds_upcard = any(upcard in meld for meld in GIN.best_meld_group([*self.hand, upcard]))
        helps = melds_upcard and GIN.min_deadwood(self.hand, upcard) < GIN.min_deadwood(self.hand)
        action = TAKE if TAKE in legal and helps and not self.idle else legal[-1]
        held = set(self.hand)
        self.play(names[action], action)
        if action == DRAW:
            (drawn,) = self.cards_offered("discard") - held
            assert drawn in self.theirs.legal_actions(), self.seed
            self.theirs.apply_action(drawn)
        if action != PASS:
            self.discard_or_knock({upcard} if action == TAKE else set())

    def discard_or_knock(self, just_taken):
        hand, legal = self.hand, set(self.theirs.legal_actions())
        if just_taken & legal:
            self.cases.add("OpenSpiel lets the card just taken go back")
        assert self.cards_offered("discard") == legal - {KNOCK} - just_taken, self.seed
        left = {card: GIN.min_deadwood([each for each in hand if each != card]) for card in hand}
        knocks = {card for card in hand if left[card] <= 10}
        assert self.cards_offered("knock") == knocks - just_taken, self.seed
        if bool(knocks) != (KNOCK in legal):
            # It melds all eleven cards as well as it can, and only then looks for a discard.
            assert GIN.min_deadwood(hand) > 10 >= min(left.values()), self.seed
            self.cases.add("OpenSpiel misses a knock")
        card = (max if self.idle else min)(sorted(set(hand) - just_taken), key=left.get)
        if KNOCK in legal and left[card] <= self.knock_at:
            self.play(f"knock {GIN_CARDS[card]}", KNOCK, card)
        else:
            self.play(f"discard {GIN_CARDS[card]}", card)

    def lay_down(self):
        """The knocker lays melds in any way that is legal, and they are returned."""
        melds = []
        while self.hand:
            legal = [action for action in self.theirs.legal_actions() if action != PASS]
            # OpenSpiel takes a run of six or more as several melds.
            offered = {meld for meld in melds_offered(self.ours) if len(meld) <= 5}
            assert offered == {frozenset(MELDS[action]) for action in legal}, self.seed
            if not legal:
                self.play("done")
                break
            action = self.chooser.choice(legal)
            self.play(" ".join(["meld", *(GIN_CARDS[card] for card in MELDS[action])]), action)
            melds.append(list(MELDS[action]))
        self.theirs.apply_action(PASS)
        return melds

    def lay_off(self, melds):
        laid = [list(meld) for meld in melds]
        while True:
            fits = {
                (card, place)
                for place, meld in enumerate(melds)
                for card in self.hand
                if GIN.is_rank_meld([*meld, card]) or GIN.is_suit_meld([*meld, card])
            }
            offered = {(GIN_CARDS.index(card), int(n) - 1) for card, n in self.offers("lay_off")}
            assert offered == fits, self.seed
            legal = set(self.theirs.legal_actions()) - {PASS}
            for card, place in fits:
                if card not in legal:
                    assert min(abs(card - each) for each in laid[place]) == 3, self.seed
                    self.cases.add("OpenSpiel refuses a third card at one end of a run")
            for card in legal - {card for card, _ in fits}:
                # It does not know which meld a card went to.
                assert {card - 1, card + 1} & set(self.theirs.layoffs()), self.seed
                self.cases.add("OpenSpiel lengthens a run with a card laid off elsewhere")
            agreed = sorted((card, place) for card, place in fits if card in legal)
            if not agreed or self.chooser.random() < 0.1:
                self.theirs.apply_action(PASS)
                return
            card, place = self.chooser.choice(agreed)
            self.play(f"lay_off {GIN_CARDS[card]} {place + 1}", card)
            melds[place].append(card)
            if GIN.is_suit_meld(laid[place]) and not {card - 1, card + 1} & set(laid[place]):
                self.cases.add("laying off twice at one end")

    def show_down(self):
        """Returns the scores that Adut must give."""
        knocker, melds = self.theirs.current_player(), self.lay_down()
        gin = not self.theirs.hands()[knocker]
        if gin:
            assert not self.offers("lay_off"), self.seed
        else:
            self.lay_off(melds)
        # Adut finds the defender's best melds by itself, and OpenSpiel lays those that it finds.
        best = [FIRST_MELD + GIN.meld_to_int(meld) for meld in GIN.best_meld_group(self.hand)]
        self.play("done", *best, PASS)
        scores = [max(each, 0) for each in self.theirs.returns()]
        if not any(scores):
            self.cases.add("OpenSpiel gives no undercut for equal deadwood")
            scores[1 - knocker] = 25
        self.cases.add("gin" if gin else "knock" if scores[knocker] else "undercut")
        return scores


def gin_rummy(seed):
    deal, phases = GinDeal(seed), pyspiel.gin_rummy.Phase
    while deal.theirs.current_phase() not in (phases.KNOCK, phases.WALL):
        deal.turn()
    if deal.theirs.current_phase() == phases.KNOCK:
        scores = deal.show_down()
    else:
        deal.cases.add("void")
        if KNOCK in deal.theirs.legal_actions():
            deal.cases.add("OpenSpiel allows a knock with the discard that ends the deal")
        deal.theirs.apply_action(PASS)
        scores = deal.theirs.returns()
    assert deal.theirs.is_terminal(), seed
    assert (deal.ours.player, deal.ours.scores) == (None, scores), seed
    return deal.cases
