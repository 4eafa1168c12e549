"""What holds of `State.resample` in every game."""

import itertools
import pickle
import random

import pytest

import adut
from support import EVERY_GAME, SOME_BUNDLED, play_randomly


def position(name, seed, moves):
    state = adut.load(name).start(seed)
    play_randomly(state, seed, moves)
    return state


def hands(state):
    return [zone.cards for zone in state.full_view().zones if zone.role == "hand"]


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_a_sample_looks_the_same_to_the_seat_is_legal_and_gives_the_same_samples(name):
    for seed, moves in enumerate([0, 1, 2, 5, 11, 40, 70] if EVERY_GAME else [0, 1, 11, 40]):
        state = position(name, seed, moves)
        seat = seed % state.game.players
        world = state.resample(seat, seed=99)
        assert world.view(seat) == state.view(seat)
        if moves in (1, 11, 40):
            one, other = (each.resample(seat, seed=3) for each in (state, world))
            assert (one.full_view(), one.seed) == (other.full_view(), other.seed)
    assert adut.Record.of(world).replay().full_view() == world.full_view()


def test_the_sample_ignores_where_the_cards_really_are_and_the_order_they_came_in():
    game = adut.load("odynadtsiat")
    deck = list(game.cards)
    mine, others = deck[:12:2], deck[1:12:2] + deck[12:]
    samples = []
    for seed in range(4):
        chooser = random.Random(seed)
        own, unseen = chooser.sample(mine, 6), chooser.sample(others, len(others))
        stack = [*itertools.chain(*zip(own, unseen, strict=False)), *unseen[6:]]
        samples.append(game.start(seed, dealer=1, shuffles=[stack]).resample(0, seed=7).full_view())
    assert samples == [samples[0]] * 4


def test_a_finished_match_can_be_sampled():
    state = position("euchre", 1, None)
    world = state.resample(2, seed=1)
    assert world.view(2) == state.view(2)
    assert (world.winners, world.returns) == (state.winners, state.returns)


def test_the_cards_of_finished_deals_are_drawn_anew():
    state = position("hearts", 1, 70)
    assert state.view(0).deal == 2

    def first_deal(world):
        events = world.full_view().events
        return tuple(each.cards for each in events if each.kind == "dealt" and each.deal == 1)

    worlds = [state, *(state.resample(0, seed=seed) for seed in range(3))]
    assert len(set(map(first_deal, worlds))) == 4


def test_later_deals_are_drawn_anew_even_from_the_games_own_seed():
    state = adut.load("forhend_i_bekhend").start(7)
    games = [state, state.resample(0, seed=7), state.resample(0, seed=8)]
    for each in games:
        play_randomly(each, 1, 52)
        assert each.view(0).deal == 2
    assert len({tuple(hands(each)) for each in games}) == 3


def test_a_sample_is_a_state_of_its_own():
    state = position("hearts", 1, 20)
    before, world = state.full_view(), state.resample(0)
    assert pickle.loads(pickle.dumps(world)).full_view() == world.full_view()
    assert hands(world) != hands(state.resample(0))
    play_randomly(world, 1, 60)
    assert state.full_view() == before


def test_a_seat_must_exist():
    with pytest.raises(adut.SetupError, match="no seat 2"):
        adut.load("odynadtsiat").start(1).resample(2)
