"""What holds for every bundled game, under every option, with no code for any one of them."""

import pickle
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adut
from adut.api.compiled import compiled_game
from adut.api.state import State
from adut.api.trajectory import trajectory_of
from adut.machine.chance import Arranged
from adut.machine.events import Moved, Shown
from adut.machine.instructions import members
from adut.machine.sight import Stream, Unsealed
from support import EVERY_GAME, SOME_BUNDLED, play_randomly, settings_of

SEEDS = st.integers(0, 2**64 - 1)
SOME_WAY_IN = st.integers(0, 90)


def settings_to_try(name):
    """Two deals show all that `deals=50` would."""
    found = [
        {**setting, "deals": 2} if (setting.get("deals") or 0) > 2 else setting
        for setting in settings_of(name)
        if setting.get("deals") != 100
    ]
    found.sort(key=lambda each: (each.get("deals") != 1, each.get("players", 0)))  # cheapest first
    return found if EVERY_GAME else covering(found)


def covering(settings):
    """A few of them, among which each option has each of its values. Earlier ones are preferred."""
    chosen, wanted = [], {item for each in settings for item in each.items()}
    while wanted or not chosen:
        chosen.append(max(settings, key=lambda each: len(wanted & each.items())))
        wanted -= chosen[-1].items()
    return chosen


SETTINGS = {name: settings_to_try(name) for name in SOME_BUNDLED}
every_game = pytest.mark.parametrize("name", SOME_BUNDLED)


def positioned(name, data):
    """A game under some setting, some way in, and the moves that led there."""
    game = adut.load(name, **data.draw(st.sampled_from(SETTINGS[name])))
    state = game.start(data.draw(SEEDS))
    return state, play_randomly(state, data.draw(SEEDS), data.draw(SOME_WAY_IN))


def snapshot(state):
    return state.player, state.legal_moves(), state.scores, state.winners, state.full_view()


@every_game
def test_under_every_setting_the_game_ends_with_whole_sides_winning(name):
    for seed, setting in enumerate(SETTINGS[name]):
        game = adut.load(name, **setting)
        state, chooser = game.start(seed), random.Random(seed)
        order = {move: at for at, move in enumerate(game.moves)}
        while state.player is not None:
            legal = state.legal_moves()
            assert legal == sorted(set(legal), key=order.get)
            state.play(chooser.choice(legal))
        assert not state.unfinished
        if len(game.sides) == 1 or name == "blackjack":  # where everybody can lose
            assert len({state.returns[seat] for seat in state.winners}) <= 1
            assert all(state.returns[seat] == max(state.returns) for seat in state.winners)
            continue
        assert state.winners
        assert (
            sorted(seat for side in game.sides if side[0] in state.winners for seat in side)
            == state.winners
        )
        assert sum(state.returns) == pytest.approx(0)
        assert {state.returns[seat] for seat in state.winners} == {max(state.returns)}


@every_game
@settings(max_examples=4)
@given(data=st.data())
def test_no_card_is_lost_or_doubled(name, data):
    state, _ = positioned(name, data)
    deck = Counter(card.spelling for card in compiled_game(state.game).program.layout.cards)
    for _ in range(8):
        zones = state.full_view().zones
        assert Counter(card for zone in zones for card in zone.cards) == deck
        assert sum(zone.count for zone in state.view(0).zones) == deck.total()
        machine = trajectory_of(state).logged_machine()
        cells = machine.cells[: len(machine.program.zones)]
        assert sorted(card for cell in cells for card in members(cell)) == list(range(deck.total()))
        play_randomly(state, 0, 2)


@every_game
@settings(max_examples=4)
@given(data=st.data())
def test_seed_record_and_pickle_each_give_the_same_game(name, data):
    state, moves = positioned(name, data)
    again = state.game.start(state.seed)
    for at, move in enumerate(moves):
        if at % 7 < 2:  # looking on the way must make no difference
            again.view(0)
        again.play(move)
    replayed = adut.Record.loads(adut.Record.of(state).dumps()).replay()
    twins = [state, again, replayed, pickle.loads(pickle.dumps(state))]
    for twin in twins:
        play_randomly(twin, 1, 30)
        assert snapshot(twin) == snapshot(state)
        assert twin.view(0) == state.view(0)


@every_game
@settings(max_examples=4)
@given(data=st.data())
def test_clones_and_refused_moves_change_nothing(name, data):
    state, _ = positioned(name, data)
    before = snapshot(state)
    clone = state.clone()
    play_randomly(clone, 2, 20)
    clone.full_view()
    for move in [*state.game.moves, "", "nonsense"]:
        if move not in before[1]:
            with pytest.raises(adut.IllegalMove):
                state.play(move)
    assert snapshot(state) == before
    play_randomly(state, 2, 20)
    assert snapshot(state) == snapshot(clone)


def seen_in_first_deal(state, seat):
    program, seen = compiled_game(state.game).program, 0
    for event in Stream(program, seat).read(trajectory_of(state).logged_machine().log):
        for each in event.events if isinstance(event, Unsealed) else [event]:
            seen |= each.cards if isinstance(each, Moved | Shown) else 0
    return seen


@every_game
def test_exchanging_unseen_cards_leaves_the_view_unchanged(name):
    game = adut.load(name)
    program, chooser, compared = compiled_game(game).program, random.Random(name), 0
    spellings = [card.spelling for card in program.layout.cards]
    for seed in range(12):
        state, seat = game.start(seed), seed % game.players
        moves = play_randomly(state, seed, seed * 2)
        seen = seen_in_first_deal(state, seat)
        unseen = [card for card in range(len(spellings)) if not seen >> card & 1]
        unseen = [
            x for x in unseen if spellings.count(spellings[x]) == 1 or spellings[x] not in moves
        ]
        if state.view(seat).deal > 1 or state.player is None or len(unseen) < 2:
            continue
        one, other = chooser.sample(unseen, 2)
        swap = {one: other, other: one}
        has_lot = adut.Record.of(state).chance[0].startswith("seat")
        outcomes = trajectory_of(state).logged_machine().outcomes
        swapped = outcomes[:has_lot] + [swap.get(card, card) for card in outcomes[has_lot:]]
        twin = State(game, seed + 1000, Arranged(tuple(swapped)))
        renamed = {spellings[card]: spellings[partner] for card, partner in swap.items()}
        try:
            for move in moves:
                twin.play(renamed.get(move, move))
        except adut.IllegalMove:
            continue  # the exchange contradicts what somebody's play has shown
        if twin.player == state.player:
            assert twin.view(seat) == state.view(seat)
            compared += 1
    assert compared
