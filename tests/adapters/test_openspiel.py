import copy
import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts
from open_spiel.python.observation import make_observation

import adut
from adut import limits
from adut.openspiel import load
from support import BUNDLED, EVERY_GAME, game_of
from support.view_encoder import Encoder

TWINS = """
use french
players 2
deck { ranks A in spades (2 copies); ranks K in spades }
phase deal: deal 1 card to each hand
phase bids: each player together: ask player "?" to choose a number from 1..2: add number to score
end once when deal is 2
"""


def after(game, *names):
    state = game.new_initial_state()
    for name in names:
        state.apply_action(state.string_to_action(name))
    return state


def random_states(game, seed):
    chooser, state = random.Random(seed), game.new_initial_state()
    while not state.is_terminal():
        yield state
        state = state.child(chooser.choice(state.legal_actions()))
    yield state


@pytest.mark.parametrize("name", BUNDLED if EVERY_GAME else ["euchre", "goofspiel", "president"])
def test_openspiels_own_test_passes(name, tmp_path, monkeypatch):
    """On the start of a deal: it takes a time that grows with the square of a game's length."""
    if not EVERY_GAME:
        monkeypatch.setattr(limits, "DECISIONS_PER_GAME", 12)
    path = tmp_path / "one (short), deal=1.game"
    path.write_text(f"extends {name}\nend first_deal_only when deal is 1")
    pyspiel.random_sim_test(load(path), 1, serialize=name == "euchre", verbose=False)


def test_a_small_tree_has_exact_bounds():
    game = load("kuhn_poker")
    pyspiel.random_sim_test(game, 10, serialize=True, verbose=False)
    assert (game.min_utility(), game.max_utility(), game.max_game_length()) == (-2, 2, 3)


def test_kuhn_poker_is_solved_step_for_step_like_openspiels_own():
    """The manual's example solves it to its known value."""

    def exploitable(game):
        solver = pyspiel.CFRSolver(game)
        for _ in range(10):
            solver.evaluate_and_update_policy()
        return pyspiel.exploitability(game, solver.average_policy())

    theirs = exploitable(pyspiel.load_game("kuhn_poker"))
    assert exploitable(load("kuhn_poker")) == pytest.approx(theirs, abs=1e-9)


def test_the_lot_is_a_chance_node_and_equal_cards_are_one_outcome():
    def chances(state):
        return {state.action_to_string(action): p for action, p in state.chance_outcomes()}

    game = load(game_of(TWINS))
    assert chances(after(game)) == {"dealer 0": 1 / 2, "dealer 1": 1 / 2}
    assert chances(after(game, "dealer 1")) == {"deal AS": 2 / 3, "deal KS": 1 / 3}
    assert chances(after(game, "dealer 1", "deal KS")) == {"deal AS": 1}


def test_an_information_state_hides_what_is_hidden_and_forgets_nothing():
    game = load(game_of(TWINS))
    one = after(game, "dealer 1", "deal AS", "deal AS", "1")
    other = after(game, "dealer 1", "deal KS", "deal AS", "2")
    assert one.information_state_string(1) == other.information_state_string(1)
    assert one.observation_tensor(1) == other.observation_tensor(1)
    assert one.information_state_string(0) != other.information_state_string(0)

    later = ("1", "1", "deal AS", "deal AS")
    one, other = (
        after(game, "dealer 1", f"deal {card}", "deal AS", *later) for card in ("AS", "KS")
    )
    assert one.observation_string(0) == other.observation_string(0)
    assert one.information_state_string(0) != other.information_state_string(0)


def test_what_a_prompt_gives_away_is_remembered():
    peek = 'phase peek after deal: ask seat 0 "{hand of seat 1 has KS}" to pass\n'
    game = load(game_of(TWINS + peek))
    states = (after(game, "dealer 1", "deal AS", f"deal {card}", "pass") for card in ("AS", "KS"))
    assert len({state.information_state_string(0) for state in states}) == 2


def test_looking_at_a_state_does_not_change_what_follows():
    *_, unseen = random_states(load("agram"), 1)
    for state in random_states(load("agram"), 1):
        recalled = state.information_state_string(0)
    assert recalled == unseen.information_state_string(0)


@pytest.mark.parametrize("stride", [1, 7])
def test_an_observation_is_that_of_the_view_at_chance_nodes_too(stride):
    rules = adut.load("oh_hell", hand_size=2, deals=2)
    encoder = Encoder(rules)
    for at, state in enumerate(random_states(load(rules), 1)):
        if at % stride == 0:
            view = state.node.view(1)
            expected = encoder.encode(view) if view else np.zeros_like(encoder.low)
            assert state.observation_tensor(1) == expected.tolist()


def test_a_game_goes_as_it_does_without_the_adapter():
    game = load("euchre", deals=1)
    *_, last = random_states(game, 2)
    names = [last.action_to_string(each.player, each.action) for each in last.full_history()]
    dealt = [name.removeprefix("deal ") for name in names if name.startswith("deal ")]
    rules = adut.load("euchre", deals=1)
    state = rules.start(
        dealer=int(names[0].removeprefix("dealer ")),
        shuffles=[[*dealt, *(card for card in rules.cards if card not in dealt)]],
    )
    for move in names[1 + len(dealt) :]:
        state.play(move)
    assert state.player is None and state.returns == last.returns() != [0] * 4


def test_states_and_games_can_be_copied_in_every_way():
    game = load("oh_hell", players=4, hand_size=2, deals=1)
    state = list(random_states(game, 3))[14]
    assert pyspiel.load_game(str(game)).num_players() == 4
    assert str(pickle.loads(pickle.dumps(game))) == str(game)
    for twin in (
        state.clone(),
        copy.deepcopy(state),
        pickle.loads(pickle.dumps(state)),
        pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))[1],
    ):
        assert twin.information_state_string(1) == state.information_state_string(1)
        twin.apply_action(twin.legal_actions()[0])
        assert twin.history()[:-1] == state.history() and str(twin) != str(state)


def test_an_illegal_action_is_refused_and_changes_nothing():
    state = after(load("kuhn_poker"), "deal KS")
    with pytest.raises(adut.IllegalMove):
        state.apply_action(state.history()[0])
    state.apply_action(state.legal_actions()[0])
    for action in (adut.load("kuhn_poker").moves.index("fold"), 99):
        with pytest.raises(adut.IllegalMove):
            state.apply_action(action)
    assert len(state.history()) == 2 and len(state.legal_actions()) == 2


def test_a_fault_in_the_rules_is_a_rule_error():
    game = load(game_of(TWINS.replace("deal 1 card", "deal 2 cards")))
    with pytest.raises(adut.RuleError, match="no card left"):
        after(game, "dealer 0", "deal AS", "deal AS", "deal KS")


def test_the_public_observer_sees_no_hand():
    game = load("kuhn_poker")
    kind = pyspiel.IIGObservationType(
        perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    public, private = make_observation(game, kind), make_observation(game)
    for observer in (public, private):
        observer.set_from(after(game, "deal KS", "deal JS"), 1)
    assert not public.dict["cards/hand"].any()
    assert private.dict["cards/hand"].tolist() == [[0, 0, 1], [0, 0, 0]]


def test_the_player_at_the_end_observes_as_an_onlooker():
    game = load("kuhn_poker")
    state, observer = after(game, "deal KS", "deal JS", "bet", "fold"), make_observation(game)
    observer.set_from(state, state.current_player())
    assert not observer.dict["cards/hand"].any() and not observer.dict["seat"].any()
    assert observer.dict["moves"].sum() == 2


def test_the_private_observer_sees_only_the_hand():
    game = load("kuhn_poker")
    state = after(game, "deal KS", "deal JS")
    private, recalling = (
        make_observation(game, pyspiel.IIGObservationType(public_info=False, perfect_recall=recall))
        for recall in (False, True)
    )
    assert private.string_from(state, 1) == "Hand (Seat 1): JS"
    assert recalling is None


def test_openspiel_writes_a_playthrough():
    text = generate_playthrough.playthrough("adut(game=kuhn_poker)", [0, 2, 0, 0], seed=1)
    assert 'PrivateObservationString(1) = "Hand (Seat 1): JS"' in text
    assert text.rstrip().endswith("Returns() = [1, -1]")


def test_resampling_keeps_the_information_state_so_that_ismcts_runs():
    game = load("oh_hell", hand_size=3, deals=1)
    state = list(random_states(game, 4))[16]
    seat, chooser = state.current_player(), random.Random(0)
    worlds = [state.resample_from_infostate(seat, chooser.random) for _ in range(5)]
    recalled = {world.information_state_string(seat) for world in worlds}
    assert recalled == {state.information_state_string(seat)}
    assert len({str(world) for world in worlds}) > 1

    dice = np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, dice), 1.0, 10, random_state=dice)
    assert bot.step(state) in state.legal_actions()
