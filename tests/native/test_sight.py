"""What native code remembers for each seat."""

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.api.remembered import remembered
from adut.machine.instructions import members
from adut.native.compiled import remembering
from support import SOME_BUNDLED, play_randomly
from support.generated import rules_from_seed
from support.machines import loaded
from support.recall import sight_agrees, sight_reader
from support.secretive import secretive_rules


@pytest.mark.parametrize("name", sorted({*SOME_BUNDLED, "hearts", "doppelkopf"}))
def test_sight_follows_the_stream_in_bundled_games(name):
    assert sight_agrees(compiled_game(adut.load(name)).program, [1], 70)


@pytest.mark.parametrize("generator", [rules_from_seed, secretive_rules])
def test_sight_follows_the_stream_in_made_up_games(generator):
    games = filter(None, (loaded(generator(seed)) for seed in range(6)))
    assert sum(sight_agrees(compiled_game(game).program, range(2), 12) for game in games) > 20


def test_a_seat_knows_where_the_cards_that_it_passed_are():
    game = adut.load("hearts")
    program, state = compiled_game(game).program, game.start(3)
    dealt = set(state.view(0).zones[0].cards)
    play_randomly(state, 1, 12)
    passed = dealt - set(state.view(0).zones[0].cards)
    hands = sight_reader(program)(remembered(state), 0)["cards"][:4]
    known = [{program.layout.cards[card].spelling for card in members(hand)} for hand in hands]
    assert len(passed) == 3
    assert known[1:] == [passed, set(), set()]


def test_any_state_has_a_remembering_one():
    game = adut.load("euchre")
    program, played = compiled_game(game).program, game.start(5, engine="native")
    frame = remembering(program).frame
    play_randomly(played, 1, 9)
    stacked = game.start(2, dealer=1, shuffles=[list(reversed(game.cards))])
    for state in played, played.resample(0, 4), stacked:
        for seed in range(40):
            words = remembered(state)
            held = [frame.read(words, hand) for hand in range(4)]
            spelled = [tuple(program.layout.cards[c].spelling for c in members(h)) for h in held]
            assert spelled == [zone.cards for zone in state.full_view().zones[:4]]
            play_randomly(state, seed, 1)
