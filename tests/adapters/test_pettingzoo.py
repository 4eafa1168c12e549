import importlib
import pickle
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import adut
from adut import limits
from adut.pettingzoo import env
from support import EVERY_GAME, SOME_BUNDLED, game_of
from support.observations import observations_agree

pytestmark = [
    # PettingZoo's advice that does not fit: the mask of an agent who is not to move is empty.
    pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros"),
    pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)"),
]

SMALL = """
use french, tricks
players 3
deck { ranks A K Q in spades hearts }
first dealer: seat 2
zone gift per player: private
value plan per player: suit, private
value maker: player
value bid per player: number
value mood: calm or bold
phase deal: deal 2 cards to each hand
phase give {
  ask seat 0 secretly "Give" to choose a card from hand {
    set plan to suit of card
    move card to gift
  }
  move gift of seat 0 to hand of seat 1
  set maker to seat 1
  set bid of seat 1 to -3
  set mood to bold
}
phase play: play 1 tricks led by seat 0 { obey follow_suit }
phase count: add 3 to score of winner
end once when deal is 1
"""
CARDS = ["AS", "KS", "QS", "AH", "KH", "QH"]


def small(*moves, shuffle="AS KS QS AH KH QH"):
    table = env(game_of(SMALL))
    table.reset(seed=0, options={"shuffles": [shuffle.split()]})
    for move in moves:
        table.step(table.unwrapped.game.moves.index(move))
    return table


def blocks(table, seat):
    return table.unwrapped.blocks(table.observe(f"player_{seat}")["observation"])


def spelled(rows):
    return [" ".join(CARDS[at] for at in np.flatnonzero(row)) for row in rows]


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_pettingzoos_own_tests_pass_and_each_vector_is_that_of_the_view(name):
    game = adut.load(name)
    game = adut.load(name, deals=1) if "deals" in game.options else game
    assert observations_agree(game, [1], 40, share=0.1)
    if EVERY_GAME or name in ("euchre", "goofspiel", "president"):
        api_test(env(game), num_cycles=25)
        seed_test(lambda: env(game), num_cycles=8)


def test_an_episode_is_the_match_of_its_seed():
    table, state = env("odynadtsiat", cards=32), adut.load("odynadtsiat", cards=32).start(seed=5)
    table.reset(seed=5)
    rewards = {}
    for agent in table.agent_iter():
        observation, reward, terminated, truncated, _ = table.last()
        rewards[agent] = rewards.get(agent, 0) + reward
        legal = np.flatnonzero(observation["action_mask"])
        assert [state.game.moves[action] for action in legal] == state.legal_moves()
        assert (terminated, truncated) == (state.player is None, False)
        if not terminated:
            assert agent == f"player_{state.player}"
            state.play(state.game.moves[legal[-1]])
        table.step(None if terminated else legal[-1])
    assert [rewards["player_0"], rewards["player_1"]] == state.returns != [0, 0]


def test_a_seed_settles_the_resets_after_it():
    def seeds():
        table = env("kuhn_poker")
        for seed in (7, None, None):
            table.reset(seed=seed)
            yield table.unwrapped.match.seed

    assert list(seeds()) == list(seeds()) and len(set(seeds())) == 3


def test_the_observation_counts_seats_from_the_agents_own():
    table = small("AH", "AS", "KS")
    giver, last = blocks(table, 0), blocks(table, 2)
    assert last["seat"].tolist() == [0, 0, 1]
    assert last["dealer"].tolist() == last["turn"].tolist() == [1, 0, 0]
    assert last["phase"].tolist() == [0, 0, 1, 0]
    assert spelled(last["cards/hand"]) == ["QS QH", "", ""]
    assert last["count/hand"].tolist() == [2, 0, 2]
    assert spelled(last["plays"]) == spelled(last["moves"]) == ["", "AS", "KS"]
    assert last["order"].tolist() == pytest.approx([2 / 3, 1, 0, 0, 0, 0])
    assert last["value/maker"].tolist() == [[0, 0, 1]]
    assert last["value/bid"].tolist() == [[0, 0], [0, 0], [-3, 1]]
    assert last["value/mood"].sum() == 1 and not last["value/plan"].any()
    # The giver remembers the secret choice, and where the card went.
    assert spelled(giver["moves"]) == ["AS AH", "KS", ""]
    assert spelled(giver["cards/hand"]) == ["", "AH", ""]
    assert giver["value/plan"].tolist() == [[0, 1], [0, 0], [0, 0]]


def test_hidden_cards_change_the_state_but_not_the_observation():
    one, other = small("AH"), small("KH", shuffle="KS AS QS KH AH QH")
    assert np.array_equal(*(each.observe("player_2")["observation"] for each in (one, other)))
    assert not np.array_equal(one.state(), other.state())
    assert one.state_space.contains(one.state())


def test_an_illegal_action_is_refused_and_changes_nothing():
    table = small("AH", "AS")
    before = table.state()
    with pytest.raises(adut.IllegalMove, match="Follow suit"):
        table.step(CARDS.index("KH"))
    for action in (-1, 6, None):
        with pytest.raises(adut.IllegalMove, match="the actions are 0 to 5"):
            table.step(action)
    assert np.array_equal(before, table.state()) and table.agent_selection == "player_1"


def test_a_game_stopped_at_the_limit_is_truncated(monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS_PER_GAME", 2)
    table = small("AH", "AS")
    assert all(table.truncations.values()) and not any(table.terminations.values())
    for _ in table.agent_iter():
        table.step(None)
    assert table.agents == []


def test_the_order_of_calls_is_enforced():
    table = env("kuhn_poker")
    with pytest.raises(AttributeError, match="agents cannot be accessed before reset"):
        _ = table.agents
    with pytest.raises(AssertionError, match="reset"):
        table.step(0)
    assert str(table) == table.unwrapped.game.title


def test_rendering(capsys):
    table = env(game_of(SMALL), render_mode="ansi")
    table.reset(options={"shuffles": [CARDS]})
    assert "Hand (Seat 1): KS KH" in table.render() and capsys.readouterr().out == ""
    env(game_of(SMALL), render_mode="human").reset(options={"shuffles": [CARDS]})
    assert table.render() in capsys.readouterr().out
    with pytest.raises(adut.SetupError, match="render modes"):
        env("kuhn_poker", render_mode="rgb_array")


def test_an_environment_pickles_in_mid_game():
    table = small("AH")
    twin = pickle.loads(pickle.dumps(table))
    assert np.array_equal(twin.state(), table.state())
    twin.step(CARDS.index("AS"))
    assert (twin.agent_selection, table.agent_selection) == ("player_1", "player_0")


def test_a_zone_may_share_its_name_with_a_librarys():
    game = game_of(
        "use french, dealing\nplayers 2\nzone turn_up per player: public\n"
        'phase p { do turn_trump; deal 1 card to each turn_up; ask dealer "?" to pass }'
    )
    table = env(game)
    table.reset(seed=0)
    counts = [each.tolist() for name, each in blocks(table, 0).items() if "count/turn_up" in name]
    assert sorted(counts) == [[1], [1, 1]]


@pytest.mark.parametrize(
    ("extra", "library"), [("pettingzoo", "gymnasium"), ("openspiel", "pyspiel")]
)
def test_a_missing_extra_is_named(monkeypatch, extra, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"adut.{extra}", raising=False)
    with pytest.raises(ImportError, match=rf'pip install ".\[{extra}\]"'):
        importlib.import_module(f"adut.{extra}")
