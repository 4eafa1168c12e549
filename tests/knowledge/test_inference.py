"""What a sample keeps and what it varies, in games made to show one thing each."""

import itertools
from collections import Counter

import pytest

import adut
from adut.api.trajectory import trajectory_of
from adut.knowledge import replay, sampling
from adut.machine.instructions import members
from support import game_of, play_randomly

HEAD = """
use french, tricks
first dealer: right of seat 0
end once when deal is 1
"""


def played(game, stack, moves):
    state = game.start(1, dealer=game.players - 1, shuffles=[stack.split()])
    for move in moves.split():
        state.play(move)
    return state


def held(state, name="hand"):
    """From the cells, since a view of each sample would take longer than drawing it."""
    machine = trajectory_of(state).logged_machine()
    program = machine.program
    zones = (machine.cells[zone.cell] for zone in program.zones if zone.name == name)
    return tuple(frozenset(program.layout.cards[c].spelling for c in members(z)) for z in zones)


def values(state, name):
    return tuple(value.value for value in state.full_view().values if value.name == name)


def samples(state, count, seat=0):
    worlds = [state.resample(seat, seed=seed) for seed in range(count)]
    assert all(world.view(seat) == state.view(seat) for world in worlds[:5])
    return worlds


def assert_proportional(found, expected):
    """A chi-squared test, at four standard deviations."""
    assert set(found) == set(expected)
    scale = found.total() / expected.total()
    chi = sum((found[key] - n * scale) ** 2 / (n * scale) for key, n in expected.items())
    freedom = len(expected) - 1
    assert chi < freedom + 4 * (2 * freedom) ** 0.5


@pytest.fixture
def misses(monkeypatch):
    """The guesses that the machine refuses."""
    refused, follow = [], replay.Replay.follow

    def counted(self, guess, deal):
        fits = follow(self, guess, deal)
        refused.extend([] if fits else [deal])
        return fits

    monkeypatch.setattr(replay.Replay, "follow", counted)
    return refused


def test_a_void_binds_the_cards_held_then_but_not_those_drawn_since():
    game = game_of(f"""{HEAD}
        players 2
        deck {{ ranks A K Q J in spades hearts; ranks A in clubs }}
        phase deal: deal 2 cards to each hand
        phase play {{
          play tricks led by seat 0 {{
            obey follow_suit
            after each trick {{ each player: if stock is not empty: deal 1 card to hand }}
          }}
        }}""")
    state = played(game, "AS AH KH AC QH KS QS JS JH", "AS AH")
    expected = Counter()
    for first, drawn, *rest in itertools.permutations(["AC", "KS", "QS", "JS", "JH"]):
        other = played(game, f"AS AH KH {first} QH {drawn} {' '.join(rest)}", "AS")
        if "AH" in other.legal_moves():
            other.play("AH")
            expected[held(other)] += 1
    assert len(expected) == 7
    assert_proportional(Counter(map(held, samples(state, 350))), expected)


def test_samples_are_even_where_no_two_cards_can_change_places(misses):
    game = game_of(f"""{HEAD}
        players 4
        deck {{ ranks A K in spades hearts diamonds }}
        phase deal {{ each player in players except seat 0: deal 2 cards to hand }}
        table shunned {{ 1: spades, 2: hearts, 3: diamonds }}
        value turn: number = 0
        phase deny {{
          each player in players except seat 0 {{
            add 1 to turn
            ask player "?" {{ may deny when hand has no shunned of turn; may admit }}
          }}
        }}""")
    state = played(game, "AH KH AD KD AS KS", "deny deny deny")
    expected = Counter()
    for order in itertools.permutations(game.cards):
        pairs = [frozenset(order[at : at + 2]) for at in (0, 2, 4)]
        if not any(
            card[-1] == suit for pair, suit in zip(pairs, "SHD", strict=True) for card in pair
        ):
            expected[frozenset(), *pairs] += 1
    assert_proportional(Counter(map(held, samples(state, 350))), expected)
    assert misses == []


def test_a_card_taken_up_may_be_the_one_discarded():
    game = game_of(f"""{HEAD}
        players 2
        deck {{ ranks A K Q J in spades }}
        zone up: public
        zone kitty: hidden
        phase play {{
          deal 2 cards to hand of seat 1
          deal 1 card to up
          move up to hand of seat 1
          ask seat 1 secretly "?" to choose a card from hand: move card to kitty
          ask seat 1 "?" to play a card from hand: move card to trick
        }}""")
    state = played(game, "KS QS AS JS", "QS KS")
    # The other card dealt was the queen or the jack, and either it or the ace was discarded.
    found = Counter((*held(each)[1], *held(each, "kitty")[0]) for each in samples(state, 200))
    assert_proportional(found, Counter([("AS", "QS"), ("AS", "JS"), ("QS", "AS"), ("JS", "AS")]))


def test_passed_cards_stay_with_their_receiver():
    state = adut.load("hearts").start(3, dealer=3)
    passed = set(play_randomly(state, 1, 12)[:3])
    worlds = samples(state, 10)
    assert all(passed <= held(world)[1] for world in worlds)
    assert len({held(world) for world in worlds}) == 10


def test_a_bid_still_face_down_is_chosen_anew():
    state = adut.load("forhend_i_bekhend").start(1, dealer=0)
    play_randomly(state, 1, 1)
    assert len({held(world, "bid_card") for world in samples(state, 20)}) > 10


@pytest.mark.parametrize(
    ("name", "options"),
    [("oh_hell", {"players": 7, "hand_size": 7}), ("hearts", {}), ("klaverjassen", {})],
)
def test_many_voids_never_cost_a_guess(name, options, misses):
    game = adut.load(name, **options)
    for seed in range(4):
        state = game.start(seed)
        while max(map(len, held(state))) > 3:
            play_randomly(state, seed, game.players)
        samples(state, 2, seed % game.players)
    assert misses == []


def test_cards_seen_before_a_reshuffle_can_be_drawn_again(misses):
    state = adut.load("crazy_eights", players=2, free_draw=True).start(2)
    discarded = frozenset()
    while not discarded or held(state, "discards")[0]:
        discarded, moves = held(state, "discards")[0], state.legal_moves()
        state.play("draw" if "draw" in moves and len(discarded) > 4 else moves[0])
    while held(state, "stock")[0] and state.player == 0:
        state.play(state.legal_moves()[0])
    state.play("draw")
    drawn = {card for world in samples(state, 25) for card in held(world)[1] & discarded}
    assert len(drawn) > 2
    assert misses == []


def test_equal_cards_are_told_by_face():
    game = game_of(f"""{HEAD}
        players 3
        deck {{ ranks A K Q (2 copies) }}
        zone passed per player: private
        phase deal: deal 7 cards to each hand
        phase pass {{
          each player: ask player secretly "?" to choose a card from hand: move card to passed
          each player: move passed to hand of left of player
        }}
        phase play: play tricks led by seat 0 {{ obey follow_suit }}""")
    for seed in range(12):
        state = game.start(seed)
        play_randomly(state, seed, 2 * seed)
        for twin in samples(state, 2):
            assert twin.resample(0, seed=5).full_view() == state.resample(0, seed=5).full_view()


def test_hidden_values_follow_the_sampled_cards():
    game = game_of(f"""{HEAD}
        players 2
        value reds per player: number, private
        phase deal {{
          deal 5 cards to each hand
          each player: set reds to count of (hearts or diamonds) in hand
          ask seat 0 "?" {{ may wait }}
        }}""")
    worlds = samples(game.start(1), 20)
    for world in worlds:
        assert values(world, "reds")[1] == sum(card[-1] in "HD" for card in held(world)[1])
    assert len({values(world, "reds") for world in worlds}) > 2


def test_secret_numbers_vary_until_they_are_revealed():
    game = game_of(f"""{HEAD}
        players 4
        value plan per player: number, private
        phase plan {{
          each player: ask player secretly "?" to choose a number from 0..13: set plan to number
          ask seat 0 "?" {{ may reveal }}
          each player: announce "{{plan}}"
          ask seat 0 "?" {{ may wait }}
        }}""")
    state = game.start(1)
    for move in ("1", "13", "0", "7"):
        state.play(move)
    assert len({values(world, "plan") for world in samples(state, 10)}) == 10
    state.play("reveal")
    assert {values(world, "plan") for world in samples(state, 3)} == {(1, 13, 0, 7)}


def test_a_secret_kept_between_deals_agrees_with_its_later_showing():
    game = game_of("""
        use french
        players 2
        first dealer: seat 1
        value lucky: suit, hidden, kept
        zone cut: hidden
        phase cut when deal is 1 { deal 1 card to cut; set lucky to suit of cut }
        phase tell when deal is 3: announce "{lucky}"
        phase wait: ask seat 0 "?" { may wait }
        end last when deal is 3""")
    state = game.start(1)
    state.play("wait")
    assert len({values(world, "lucky") for world in samples(state, 30)}) == 4
    state.play("wait")
    assert {values(world, "lucky") for world in samples(state, 10)} == {values(state, "lucky")}


def test_a_card_named_aloud_and_laid_face_down_is_known(misses):
    game = game_of(f"""{HEAD}
        players 2
        zone pile: hidden
        phase play {{
          deal 10 cards to each hand
          repeat 9 times: ask seat 1 "?" to choose a card from hand: move card to pile
        }}""")
    state = game.start(1)
    laid = frozenset(play_randomly(state, 1, 8))
    assert {held(world, "pile") for world in samples(state, 3)} == {(laid,)}
    assert misses == []


def test_an_obligation_behind_a_sealed_card_gives_nothing_away():
    game = game_of(f"""{HEAD}
        players 2
        deck {{ ranks A K Q in spades hearts }}
        zone laid per player: private
        phase play {{
          deal 2 cards to each hand
          each player together {{
            ask player "?" {{
              may choose a card from hand: move card to laid
              rule spades_first: must choose spades
            }}
          }}
          ask seat 0 "?" {{ may wait }}
        }}""")
    void, not_void = (
        played(game, "AS KH AH QH KS QS", "AS KH"),
        played(game, "AS KS AH QH KH QS", "AS KS"),
    )
    assert list(map(held, samples(void, 10))) == list(map(held, samples(not_void, 10)))


def test_drawing_until_a_card_fits_keeps_its_order(misses):
    game = game_of(f"""{HEAD}
        players 2
        phase play {{
          each player: repeat until hand has A: deal 1 card to hand
          ask seat 0 "?" {{ may wait }}
        }}""")
    state = played(
        game, " ".join(dict.fromkeys(["2C", "3C", "4D", "AS", "5H", "AH", *game.cards])), ""
    )
    for world in samples(state, 2):
        assert sum(card[0] == "A" for card in held(world)[1]) == 1
    assert len(misses) < 200


SUMS = f"""{HEAD}
    players 4
    table pips {{ A: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, otherwise: 10 }}
    phase deal {{
      deal 6 cards to each hand
      each player: announce "{{pips in hand}}"
      ask seat 0 "?" {{ may wait }}
    }}"""


def test_sums_of_hidden_cards_are_reached_by_small_changes():
    state = game_of(SUMS).start(1)
    assert len({held(world) for world in samples(state, 3)}) == 3


def test_past_the_bound_there_is_a_clear_error(misses):
    machine = trajectory_of(game_of(SUMS).start(1)).logged_machine()
    knowledge = sampling.information_set(machine, 0, whole_match=True)
    with pytest.raises(adut.AdutError, match=r"In 5 guesses.* seat 0 has seen in deal 1\."):
        sampling.sample(knowledge, sampling.Random(1), guesses=5)
    assert len(misses) == 5


def test_a_card_shuffled_back_after_the_deal_leaves_the_hands_loose():
    game = adut.load("crazy_eights", players=2)
    deck = [card for card in game.cards if card != "8S"]
    state = game.start(1, shuffles=[[*deck[:14], "8S", *deck[14:]]])
    knowledge = sampling.information_set(
        trajectory_of(state).logged_machine(), 0, whole_match=False
    )
    _, loose = sampling.sample(knowledge, sampling.Random(1)).paths.substitutes()
    assert len(loose) >= 52 - 7 - 3  # all but the seat's own, and those turned up
