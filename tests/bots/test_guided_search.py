"""The search with a policy to guide it."""

import numpy as np
import pytest

import adut
from adut.api.compiled import compiled_game
from adut.bots import Turn, halving, plans
from adut.bots.search import SearchBot, guided_hint
from adut.learn.store import policy_of
from adut.learn.training import train
from adut.learn.weights import aligned
from support import game_of, play_randomly

# Seat 1 gains more by a true claim than it can lose by being read. The gamble pays only on one
# number, which random playouts would miss.
CLAIMS = """use french
    players 2
    first dealer: seat 1
    deck { ranks A K in spades }
    value truth: flag, hidden
    value claimed: number = 0, hidden
    phase deal { deal 1 card to hand of seat 1; set truth to hand of seat 1 has A }
    phase claim: repeat 5 times {
      ask seat 1 "Claim" {
        may ace { if hand has A: add 10 to claimed }
        may king { if hand has K: add 10 to claimed }
      }
    }
    phase guess: ask seat 0 "Guess" {
      may high { if truth: add 4 to score }
      may low { if not truth: add 4 to score }
      may gamble {
        ask seat 0 "Number" to choose a number from 0..5: add (1 if number is 3 else -9) to score
      }
    }
    phase count: add claimed to score of seat 1
    end once when deal is 1"""


@pytest.fixture(scope="module")
def claims():
    game = game_of(CLAIMS)
    return game, train(policy_of(compiled_game(game).program).frame, 0.004, 1, lambda done: None)


@pytest.mark.parametrize(("claim", "guess"), [("ace", "high"), ("king", "low")])
def test_it_believes_the_claims_that_the_policy_would_make(claims, claim, guess):
    game, weights = claims
    state = game.start(1)
    for _ in range(5):
        state.play(claim)
    ranked = {game.moves[each.move]: each for each in halving.Search(state, 1, weights).rank(3000)}
    # With a true claim seat 1 scores 50, and seat 0 is 23 under the mean if it guesses so.
    # With a false one it is level. So the value tells the share of true worlds.
    assert -23 <= ranked[guess].value < -23 * 0.7
    assert SearchBot(300, weights).choose(Turn(state)) == guess
    # A gamble that is won makes 1 against the guess's 4 at most; at random it would make -7.
    assert 0 < ranked[guess].value - ranked["gamble"].value < 2


@pytest.mark.parametrize("moves", [1, 21])  # in a sealed bid, and in play
def test_it_cannot_tell_states_apart_that_its_seat_cannot(moves):
    game = adut.load("forhend_i_bekhend")
    shape = policy_of(compiled_game(game).program).shape
    weights = aligned(np.random.default_rng(1).normal(0, 0.1, shape))
    state = game.start(1)
    play_randomly(state, 1, moves)
    twin = state.resample(state.player, seed=2)
    assert twin.full_view() != state.full_view()
    assert halving.Search(twin, 1, weights).rank(60) == halving.Search(state, 1, weights).rank(60)


def test_with_no_world_to_search_it_makes_the_move_of_its_policy(claims, monkeypatch):
    monkeypatch.setattr(plans, "_NATIVE_GUESSES", 0)
    monkeypatch.setattr(plans, "_GUESSES", 0)
    game, weights = claims
    for seed in range(8):
        state = game.start(seed, shuffles=[["KS", "AS"]])
        assert SearchBot(300, weights).choose(Turn(state)) == "king"
        assert {each.visits for each in guided_hint(Turn(state), 0, weights)} == {0}
