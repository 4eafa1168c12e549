"""The trained bot: what it learns, what it may know, and how its weights are kept."""

import time

import numpy as np
import pytest

import adut
from adut.api.compiled import compiled_game
from adut.api.remembered import remembered
from adut.bots import Turn, background, make_bots
from adut.bots.live import live_bot
from adut.bots.trained import weights_for
from adut.learn import cache, store
from adut.learn.weights import aligned
from adut.playtest import simulate
from support import game_of, play_randomly

EFFORT = 0.003
BOT = f"trained@{EFFORT}"


@pytest.fixture(autouse=True)
def nothing_trained(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "_in_memory", type(store._in_memory)())


@pytest.fixture
def kuhn():
    return adut.load("kuhn_poker")


def forget():
    store._in_memory.clear()


def test_it_calls_with_the_king_and_folds_the_jack(kuhn, capsys):
    (bot,) = make_bots(BOT, 1)
    for seed in range(10):
        for cards, answer in ((["KS", "JS"], "call"), (["JS", "KS"], "fold")):
            state = kuhn.start(seed, shuffles=[["QS", *cards]])
            state.play("bet")
            assert bot.choose(Turn(state)) == answer
    assert capsys.readouterr().err.count("Training a bot for Kuhn Poker") == 1


def test_it_learns_a_game_of_tricks_from_the_rules_alone():
    found = simulate("odynadtsiat", 60, bots="trained@0.01,random", duplicate=True, seed=1)
    assert found.by_bot[0].wins.low > 0.75


OVERDEALT = 'game "Idle"\nuse french\nplayers 2\nphase deal: deal 30 cards to each hand\n'


def test_rules_that_fault_before_they_ask_are_trained_without_a_hang():
    game = game_of(OVERDEALT + 'phase call: ask dealer "Well?" { may pass; may knock }\n')
    assert np.isfinite(weights_for(game, 0.0001)).all()


def test_rules_that_ask_nothing_need_no_training():
    rounds = []
    store.trained(compiled_game(game_of(OVERDEALT)).program, EFFORT, 1, rounds.append)
    assert not rounds


def test_the_weights_do_not_depend_on_the_threads(kuhn):
    program = compiled_game(kuhn).program
    one, three = (store.trained(program, EFFORT, jobs, lambda _: None) for jobs in (1, 3))
    assert one.tobytes() == three.tobytes()


def chances(state, weights):
    policy, words = store.policy_of(compiled_game(state.game).program), remembered(state)
    moves, found = np.zeros(200, np.int64), np.zeros(200)
    memory = (each.ctypes.data for each in (weights, moves, found))
    return found[: policy.chances.call(words.buffer_info()[0], *memory)].tolist()


# Passed cards, bids made together, and secret teams with equal cards.
@pytest.mark.parametrize("name", ["hearts", "forhend_i_bekhend", "doppelkopf"])
def test_histories_that_a_seat_cannot_tell_apart_give_it_the_same_chances(name):
    """Every weight is random, so any input that differed would show."""
    game = adut.load(name)
    shape = store.policy_of(compiled_game(game).program).shape
    weights = aligned(np.random.default_rng(1).normal(0, 0.05, shape).astype(np.float32))
    state, found = game.start(4), set()
    for step in (1, 2, 4, 6, 9, 12):
        play_randomly(state, step, step)
        world = state.resample(state.player, step)
        assert world.full_view() != state.full_view()
        assert chances(world, weights) == chances(state, weights)
        found.update(chances(state, weights))
    assert len(found) > 20


def test_weights_are_trained_once_for_rules_that_differ_only_in_comments(capsys):
    first = weights_for(game_of("extends kuhn_poker\n"), EFFORT)
    forget()
    again = weights_for(game_of("# A comment.\n\nextends   kuhn_poker\n"), EFFORT)
    assert again.tobytes() == first.tobytes()
    assert capsys.readouterr().err.count("Training") == 1


def test_other_options_and_other_rules_have_other_weights():
    games = [adut.load("odynadtsiat", cards=cards) for cards in (32, 36)]
    games.append(game_of("extends odynadtsiat\nreplace end eleven when highest of score >= 12\n"))
    assert len({cache.fingerprint(compiled_game(each).program) for each in games}) == 3


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:99] + b"spoilt" + data[105:], bytes]
)
def test_a_damaged_file_only_costs_time(kuhn, damage, capsys):
    first = weights_for(kuhn, EFFORT)
    (file,) = cache.folder().iterdir()
    file.write_bytes(b"" if damage is bytes else damage(file.read_bytes()))
    forget()
    assert weights_for(kuhn, EFFORT).tobytes() == first.tobytes()
    assert capsys.readouterr().err.count("Training") == 2


def test_an_unwritable_cache_only_costs_time(kuhn, tmp_path, capsys):
    (tmp_path / "cache").write_text("This is a file, so no folder can be made here.")
    assert weights_for(kuhn, EFFORT) is weights_for(kuhn, EFFORT)
    assert capsys.readouterr().err.count("Training") == 1


def test_the_cache_keeps_the_files_used_last(kuhn, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_FILES", 2)
    program, weights = compiled_game(kuhn).program, np.ones((1, 1, 64), np.float32)
    for effort in (1, 2, 3):
        cache.write(program, effort, weights)
        time.sleep(0.02)
        assert cache.read(program, 1, weights.shape) is not None
        time.sleep(0.02)
    assert sorted(cache.efforts(program)) == [1, 3]


@pytest.mark.parametrize(
    "name", ["trained@0", "trained@nan", "trained@1e9", "trained@", "trained:0"]
)
def test_a_wrong_effort_or_number_of_iterations_is_refused(name):
    with pytest.raises(adut.AdutError, match="must be"):
        make_bots(name, 1)


def test_a_bot_at_a_table_moves_at_once_and_learns_in_the_background(kuhn, monkeypatch, capsys):
    monkeypatch.delenv("ADUT_BACKGROUND_TRAINING")
    monkeypatch.setattr(background, "USUAL_EFFORT", EFFORT)
    monkeypatch.setattr(background, "_NICENESS", 0)
    monkeypatch.setattr(background, "_tried", set())
    assert background.best_weights(kuhn) is None
    for name in ("best:20", "trained"):
        assert live_bot(name).choose(Turn(kuhn.start(1))) in ("check", "bet")
    with background._busy:  # free again once the weights have come
        learnt = background.best_weights(kuhn)
    assert cache.efforts(compiled_game(kuhn).program) == [EFFORT]
    assert learnt.tobytes() == weights_for(kuhn, EFFORT).tobytes()
    assert capsys.readouterr().err == ""
