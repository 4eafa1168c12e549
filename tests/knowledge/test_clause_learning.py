"""What sampling learns from offers and public tests, and how it follows piles and picks."""

from random import Random

import pytest

import adut
from adut.api.trajectory import trajectory_of
from adut.knowledge.information_set import information_set
from adut.knowledge.sampling import NoDeterminization, sample
from support import SOME_BUNDLED, game_of, play_randomly

HEAD = """use french, rank_values
players 2
first dealer: seat 1
end once when deal is 1
"""
WAIT = 'ask seat 0 "?" { may wait }'


def started(rules, stack, *moves):
    game = game_of(HEAD + rules)
    state = game.start(1, shuffles=[list(dict.fromkeys([*stack.split(), *game.cards]))])
    for move in moves:
        state.play(move)
    return state


def zones(state, name, guesses, samples=6, misses=0):
    """What seat 1's zone, or the table's, holds in seat 0's samples, each found this quickly."""
    known = information_set(trajectory_of(state).logged_machine(), 0, whole_match=True)
    program = known.program
    zone = max(at for at, each in enumerate(program.zones) if each.name == name)
    found = []
    for seed in range(samples):
        try:
            cells = sample(known, Random(seed), guesses, mixed=False).replay.machine.cells
        except NoDeterminization:
            assert seed - len(found) < misses
            continue
        cards = enumerate(program.layout.cards)
        found.append(frozenset(card.spelling for at, card in cards if cells[zone] >> at & 1))
    return found


def ranks(cards):
    return {card[:-1] for card in cards}


def test_naming_ranks_shows_that_one_of_each_is_held():
    rules = f"""phase play {{ deal 6 cards to hand of seat 1
        repeat 5 times: ask seat 1 "?" to want a rank from ranks in hand
        {WAIT} }}"""
    state = started(rules, "2S 3S 4S 5S 6S", *(f"want {rank}" for rank in "23456"))
    hands = zones(state, "hand", guesses=6)
    assert all(ranks(hand) >= set("23456") for hand in hands)
    assert len(set(hands)) == len(hands)


def test_a_public_test_shows_that_none_is_held():
    rules = f"""phase play {{ deal 13 cards to hand of seat 1
        each suit in suits except clubs: if hand of seat 1 has no suit: announce "No {{suit}}"
        {WAIT} }}"""
    clubs = " ".join(f"{rank}C" for rank in [*"AKQJ98765432", "10"])
    assert set(zones(started(rules, clubs), "hand", guesses=5)) == {frozenset(clubs.split())}


def test_a_pass_that_is_allowed_only_without_low_cards_shows_that():
    rules = f"""value limit: number = 9
        phase play {{ deal 8 cards to hand of seat 1
        ask seat 1 "?" {{ may stay; may pass when pips of card > limit for every card in hand }}
        {WAIT} }}"""
    state = started(rules, "KS KH KD KC QS QH QD QC", "pass")
    assert all(ranks(hand) <= {"10", "J", "Q", "K"} for hand in zones(state, "hand", guesses=4))


def test_showing_the_lowest_card_shows_that_there_is_no_lower():
    rules = (
        f"phase play {{ deal 8 cards to hand of seat 1\nshow lowest of hand of seat 1\n{WAIT} }}"
    )
    state = started(rules, "AS AH AD KS KH KD QS JS")
    hands = zones(state, "hand", guesses=6, samples=12, misses=4)  # a clause can be wrong
    assert all("JS" in hand and ranks(hand) <= set("AKQJ") for hand in hands)


def test_a_pile_turned_face_down_keeps_its_order():
    rules = f"""pile open_pile: public
        pile closed: hidden
        phase play {{ deal 12 cards to open_pile
        turn open_pile over
        move open_pile to closed
        deal 3 cards from closed to hand of seat 1
        deal 3 cards from closed to hand of seat 0
        ask seat 1 "?" to play a card from hand: move card to open_pile
        {WAIT} }}"""
    state = started(rules, "2C 9H 5D", "9H")
    assert set(zones(state, "hand", guesses=1)) == {frozenset({"2C", "5D"})}


def test_cards_dealt_through_a_hidden_pile_come_out_in_order():
    rules = f"""pile closed: hidden
        phase play {{ deal 10 cards to closed
        deal 5 cards from closed to hand of seat 0
        deal 2 cards from closed to hand of seat 1
        {WAIT} }}"""
    hands = zones(started(rules, ""), "hand", guesses=1)
    assert len(set(hands)) == len(hands)


@pytest.mark.parametrize("how", ["", "secretly"])
def test_cards_picked_and_laid_face_down_are_found_again(how):
    rules = f"""zone crib: hidden
        phase play {{ deal 13 cards to hand of seat 1
        ask seat 1 {how} "?" to discard 4 cards from hand: move cards to crib
        {"show crib" if how else ""}
        {WAIT} }}"""
    state = started(rules, "2C 9H 5D KS", "discard 2C 9H 5D KS")
    assert set(zones(state, "crib", guesses=1)) == {frozenset({"2C", "9H", "5D", "KS"})}


def test_a_card_that_moves_after_another_is_shown_need_not_be_that_one():
    rules = f"""zone away: hidden
        zone table: public
        phase play {{ deal 2 cards to hand of seat 1
        show highest of hand of seat 1
        move lowest of hand of seat 1 to away
        move hand of seat 1 to table
        {WAIT} }}"""
    assert all("AS" not in away for away in zones(started(rules, "AS 2C"), "away", guesses=20))


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_the_search_finds_a_world_late_in_a_deal(name):
    state = adut.load(name).start(3, engine="python")
    play_randomly(state, 3, 29)
    if state.player is not None:
        machine = trajectory_of(state).logged_machine()
        known = information_set(machine, state.player, whole_match=False)
        twin = sample(known, Random(1), 100, mixed=False).replay.machine
        assert twin.legal() == machine.legal()


def test_cards_given_up_for_others_are_those_that_were_held_before():
    rules = f"""zone spare: hidden
        zone table: public
        phase play {{ deal 6 cards to hand of seat 1; deal 6 cards to spare
        ask seat 1 "?" {{ may swap {{ let old = hand; move spare to hand; move old to table }} }}
        {WAIT} }}"""
    hands = zones(started(rules, "", "swap"), "hand", guesses=3)
    assert len(set(hands)) == len(hands)
