"""The native observation is the vector that a view gives.

The bundled games are tried in test_pettingzoo.py, which has compiled them in any case.
"""

import pytest

import adut
from adut import limits
from adut.observation import routines
from support import game_of, play_randomly
from support.generated import rules_from_seed
from support.machines import loaded
from support.observations import observations_agree
from support.secretive import secretive_rules
from support.view_encoder import Encoder

CHATTY = """
use french
players 2
zone pile: public
value bid per player: number = 0
phase deal: deal 3 cards to each hand
phase bids: each player together {
  repeat 400 times: add 1 to bid
  ask player "?" to choose a card from hand: move card to pile
}
end once when deal is 2
"""
EQUAL_CARDS = """
use french
players 2
deck { ranks A K Q J 10 9 in spades hearts clubs (4 copies) }
zone pile: public
zone box per player: hidden
value last: card
phase deal: deal 20 cards to each hand
phase play: repeat 6 times: each player {
  ask player "?" to choose a card from hand { set last to card; move card to pile }
  if count of pile > 2: deal 2 cards from pile to box
  if count of box > 2: deal 1 card from box to hand
}
end once when deal is 2
"""


def test_a_wide_deck_of_equal_cards():
    assert observations_agree(game_of(EQUAL_CARDS), [1], 30, share=0.3)


@pytest.mark.parametrize("generator", [rules_from_seed, secretive_rules])
def test_made_up_games(generator):
    games = filter(None, (loaded(generator(seed)) for seed in range(2)))
    assert sum(observations_agree(game, [0], 10) for game in games) > 20


def test_a_block_with_more_events_than_the_log_first_has_room_for():
    assert routines.FIRST_LOG_CAPACITY < 2 * 400
    assert observations_agree(game_of(CHATTY), [0], 4) == 5 * 4


def test_too_many_events_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "LOGGED_EVENTS", 600)
    state = game_of(CHATTY).start(0)
    play_randomly(state, 0, 1)
    for _ in range(2):
        with pytest.raises(adut.RuleError, match="more than 600 events"):
            _ = adut.bots.Turn(state).observation


def test_a_turn_has_the_observation_of_its_own_moment():
    game = adut.load("euchre", deals=1)
    state, encoder = game.start(2, shuffles=[list(game.cards)]), Encoder(game)
    turns = []
    for seed in range(15):
        turns.append(adut.bots.Turn(state))
        play_randomly(state, seed, 1)
    turns.append(adut.bots.Turn(state.resample(state.player, 1)))
    for turn in turns[::5]:
        assert turn.observation.tobytes() == encoder.encode(turn.view).tobytes()
