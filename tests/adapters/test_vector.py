import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import adut
from adut import limits
from adut.vector import VectorEnv
from support import game_of
from support.view_encoder import Encoder

RISKY = """
use french
players 2
deck { ranks A K in spades }
phase deal: deal 1 card to each hand
phase play: if hand of seat 0 has AS {
  repeat 600 times: add 1 to score of seat 1
  ask seat 1 "?" to choose a number from 0..2: set score of seat 0 to 6 / number
}
end once when deal is 1
"""


@pytest.fixture(scope="module")
def risky():
    return game_of(RISKY)


def some_actions(tables, dice):
    return (dice.random(tables.masks.shape) * tables.masks).argmax(axis=1)


def first_actions(tables):
    return tables.masks.argmax(axis=1)


@pytest.mark.parametrize(
    ("name", "options", "count", "steps"),
    [("kuhn_poker", {}, 3, 12), ("hearts", {"deals": 2}, 10, 140)],
)
def test_each_table_plays_ordinary_matches(name, options, count, steps):
    tables, dice = VectorEnv(name, count, seed=1, **options), np.random.default_rng(0)
    game, encoder = tables.game, Encoder(tables.game)
    states = [game.start(tables.match(at).seed) for at in range(3)]
    seeds = [state.seed for state in states]
    for step in range(steps):
        for at, state in enumerate(states):
            assert tables.players[at] == state.player
            assert [game.moves[a] for a in np.flatnonzero(tables.masks[at])] == state.legal_moves()
            if step % 11 == at:
                expected = encoder.encode(state.view(state.player))
                assert tables.observations[at].tobytes() == expected.tobytes()
                assert tables.match(at).full_view() == state.full_view()
        actions = some_actions(tables, dice)
        rewards, over = tables.step(actions)
        for at, state in enumerate(states):
            state.play(game.moves[actions[at]])
            assert (rewards[at].tolist(), over[at]) == (state.returns, state.player is None)
            if over[at]:
                states[at] = game.start(tables.match(at).seed)
                seeds.append(states[at].seed)
        assert not tables.truncated.any()
    assert len(set(seeds)) == len(seeds) >= 6


def test_a_seed_settles_a_tables_matches_however_many_tables_there_are():
    def seeds(tables):
        found = []
        for _ in range(8):
            found.append(tables.match(1).seed)
            tables.step(first_actions(tables))
        return found

    few, many = VectorEnv("kuhn_poker", 2, seed=5), VectorEnv("kuhn_poker", 9, seed=5)
    first = seeds(few)
    assert first == seeds(many) != seeds(VectorEnv("kuhn_poker", 2, seed=6))
    few.reset()
    assert not set(first) & set(seeds(few))
    few.reset(seed=5)
    assert seeds(few) == first


def test_an_illegal_action_is_refused_and_changes_nothing():
    tables, twin = (VectorEnv("kuhn_poker", 3, seed=1) for _ in range(2))
    legal, fold = first_actions(tables), tables.game.moves.index("fold")
    tables.masks[:] = True
    for wrong, reason in (fold, "Table 2: .*fold"), (-1, "actions are 0 to 3"), (4, "no action 4"):
        with pytest.raises(adut.IllegalMove, match=reason):
            tables.step([*legal[:2], wrong])
    for wrong in legal[:2], legal * 1.0, None:
        with pytest.raises(adut.IllegalMove, match="must be 3 whole numbers"):
            tables.step(wrong)
    for each in tables, twin:
        each.step(legal)
    assert np.array_equal(tables.observations, twin.observations)


def test_arrays_that_are_kept_stay_as_they_were():
    tables = VectorEnv("kuhn_poker", 4, seed=1)
    kept = tables.observations, tables.masks, tables.players
    before = copy.deepcopy(kept)
    tables.step(tables.masks.shape[1] - 1 - tables.masks[:, ::-1].argmax(axis=1))
    assert all(map(np.array_equal, kept, before))
    assert not np.array_equal(tables.observations, before[0])
    assert tables.blocks(tables.observations)["cards/hand"].sum(axis=2).tolist() == [[1, 0]] * 4


def test_arrays_that_are_changed_and_dropped_leave_no_trace():
    tables, twin = (VectorEnv("kuhn_poker", 4, seed=1) for _ in range(2))
    for _ in range(4):
        actions = first_actions(twin)
        tables.observations[:], tables.masks[:], tables.players[:] = 7, True, 7
        for each in tables, twin:
            each.step(actions)
        for name in "observations", "masks", "players":
            assert np.array_equal(getattr(tables, name), getattr(twin, name))


def test_copies_go_on_alike_and_apart():
    tables = VectorEnv("kuhn_poker", 4, seed=1)
    twins = [copy.copy(tables), pickle.loads(pickle.dumps(tables))]
    for each in tables, *twins:
        for _ in range(3):
            each.step(first_actions(each))
        assert np.array_equal(each.observations, tables.observations)


def test_threads_that_share_an_environment_take_turns():
    shared, alone = (VectorEnv("kuhn_poker", tables=4, seed=1) for _ in range(2))
    checks = [shared.game.moves.index("check")] * 4
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(shared.step, [checks] * 401))
    for _ in range(401):
        alone.step(checks)
    assert np.array_equal(shared.observations, alone.observations)


def test_an_interrupted_reset_needs_another(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    tables = VectorEnv("kuhn_poker", 2, seed=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tables, "_point_at_own_arrays", interrupt)
        tables.reset()
    with pytest.raises(adut.SetupError, match="Call `reset`"):
        tables.step(first_actions(tables))


def test_matches_without_a_decision_are_passed_over(risky):
    tables = VectorEnv(risky, 8, seed=1)
    rewards, over = tables.step([2] * 8)
    assert over.all() and rewards.tolist() == [[-298.5, 298.5]] * 8
    assert tables.blocks(tables.observations)["value/score"][:, 0, 0].tolist() == [600] * 8


def test_a_fault_in_the_rules_is_reported_and_needs_a_reset(risky):
    tables = VectorEnv(risky, 2, seed=1)
    with pytest.raises(adut.RuleError, match="8:71: This divides by 0"):
        tables.step([1, 0])
    with pytest.raises(adut.SetupError, match="Call `reset`"):
        tables.step([1, 1])
    tables.reset()
    assert tables.step([1, 1])[1].all()


def test_a_match_stopped_at_the_limit_is_truncated(monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS_PER_GAME", 2)
    phase = 'phase p: ask seat 0 "?" to pass: add 1 to score'
    tables = VectorEnv(game_of(f"use french\nplayers 2\n{phase}\nend e when deal is 9"), 1)
    assert not tables.step([0])[1].any()
    rewards, over = tables.step([0])
    assert (rewards.tolist(), over[0], tables.truncated[0]) == ([[1, -1]], True, True)


def test_what_cannot_be_played_is_refused():
    for count, reason in (0, "at least 1"), (10**12, "Use at most"):
        with pytest.raises(adut.SetupError, match=reason):
            VectorEnv("kuhn_poker", count)
    with pytest.raises(adut.SetupError, match="no table 2"):
        VectorEnv("kuhn_poker", 2).match(2)
    with pytest.raises(adut.SetupError, match="numbers, not 5"):
        VectorEnv("kuhn_poker", 2).blocks(np.zeros(5))
    with pytest.raises(adut.SetupError, match="before any player was asked"):
        VectorEnv(game_of(RISKY.replace("has AS", "is empty")), 1)


def test_it_is_loaded_on_use():
    script = "import sys, adut; print('numpy' in sys.modules, adut.vector.VectorEnv.__name__)"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert said == "False VectorEnv\n"
