"""A policy does not bid under its certain tricks, unless the number is no bid."""

import numpy as np
import pytest

import adut
from adut.api.compiled import compiled_game
from adut.bots import Turn
from adut.bots.policy import policy_move
from adut.bots.trained import weights_for
from adut.learn.network import Setting
from adut.learn.store import policy_of
from adut.learn.weights import aligned
from support import game_of

CALLS = """use french, tricks
    players 2
    deck { ranks A K Q in spades hearts }
    value call per player: number
    phase deal { deal 2 cards to each hand; set trump to spades }
    phase call: each player: ask player "Call" to choose a number from 0..2: set call to number
    phase play: play tricks led by left of dealer { obey follow_suit }
    phase count: each player: subtract COST from score
    end once when deal is 1"""


@pytest.mark.parametrize(("cost", "is_barred"), [("difference(call, tricks)", 1), ("call", 0)])
def test_underbids_are_barred_only_where_the_number_is_a_bid(cost, is_barred):
    weights = weights_for(game_of(CALLS.replace("COST", cost)), 0.004)
    assert weights[0, -1, Setting.BARS_UNDERBIDS] == is_barred


@pytest.mark.parametrize(
    ("spades", "certain"), [("AS KS QS JS", 4), ("KS QS", 1), ("KS", 0), ("AS QS JS 2S", 2)]
)
def test_a_policy_that_knows_nothing_else_makes_every_bid_but_those(spades, certain):
    game = adut.load("spades")
    weights = aligned(np.zeros(policy_of(compiled_game(game).program).shape, np.float32))
    weights[0, -1, Setting.BARS_UNDERBIDS] = 1
    held = [*spades.split(), *(card for card in game.cards if card.endswith("H"))][:13]
    rest = [card for card in game.cards if card not in held]
    order = [rest.pop() if at % 4 else held.pop() for at in range(52)]
    states = (game.start(seed, dealer=3, shuffles=[order]) for seed in range(150))
    assert {int(policy_move(Turn(each), weights)) for each in states} == set(range(certain, 14))
