"""What native code remembers for each seat."""

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.api.remembered import remembered
from adut.machine.instructions import members
from adut.native.compiled import remembering
from support import BUNDLED, EVERY_GAME, game_of, play_randomly
from support.generated import rules_from_seed
from support.machines import loaded
from support.recall import sight_agrees, sight_reader
from support.secretive import secretive_rules

PILES = """use french, tricks
    players 2
    deck { ranks A K Q (2 copies) }
    pile discards: public
    zone box per player: hidden
    phase deal { deal 7 cards to each hand; deal 1 card to discards }
    phase swap: repeat 3 times: each player {
      ask player "?" to discard 2 cards from hand: move cards to discards
      ask player "?" {
        may take: deal 1 card from discards to hand
        may draw: deal 1 card to hand
      }
    }
    phase hide: each player: ask player secretly "?" to choose a card from hand: move card to box
    phase play: play 2 tricks led by dealer { obey follow_suit }
    end twice when deal is 2"""


@pytest.mark.parametrize("name", BUNDLED if EVERY_GAME else ["hearts", "bridge", "goofspiel"])
def test_sight_follows_the_stream_in_bundled_games(name):
    assert sight_agrees(compiled_game(adut.load(name)).program, [1], 40)


def test_sight_follows_the_stream_with_piles_and_picks_of_equal_cards():
    assert sight_agrees(compiled_game(game_of(PILES)).program, [1], 40) == 40


@pytest.mark.parametrize("generator", [rules_from_seed, secretive_rules])
def test_sight_follows_the_stream_in_made_up_games(generator):
    games = filter(None, (loaded(generator(seed)) for seed in range(3)))
    assert sum(sight_agrees(compiled_game(game).program, range(2), 12) for game in games) > 10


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


def test_the_trick_and_the_hand_in_turn_are_as_the_view_has_them():
    game = adut.load("forhend_i_bekhend")
    program, state, spelled = compiled_game(game).program, game.start(3), list(game.cards)
    read = sight_reader(program)
    play_randomly(state, 1, 4)
    for seed in range(9):
        view = state.view(state.player)
        said = read(remembered(state), state.player)
        cards = [play.card for play in view.trick.plays] if seed % 4 else []
        known = {name: [spelled[at] for at in said[name] if at < 52] for name in said}
        assert (known["opener"], sorted(known["played"])) == (cards[:1], sorted(cards))
        assert program.zones[said["hand"][0]].name == view.choice.owner.hand
        play_randomly(state, seed, 1)


def test_a_seat_knows_its_own_picks_until_the_move_is_whole():
    game = game_of(PILES)
    state, read = game.start(1), sight_reader(compiled_game(game).program)
    seat, pick = state.player, state.legal_moves()[0]
    state.play(pick)
    card = 1 << 2 * list(game.cards).index(pick.split()[1])
    assert [read(remembered(state), each)["picked"] for each in (seat, 1 - seat)] == [[card], [0]]
    state.play(state.legal_moves()[0])
    assert read(remembered(state), state.player)["picked"] == [0]


def test_any_state_has_a_remembering_one():
    game = adut.load("hearts")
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
