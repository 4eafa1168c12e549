"""Moves of several cards or things, as people make and hear them."""

from itertools import combinations, permutations

import pyspiel
import pytest

import adut
from adut import openspiel, pettingzoo
from adut.api.trajectory import trajectory_of
from adut.api.undo import start_of_last_move
from adut.api.whole_moves import whole_moves
from adut.bots import Turn
from adut.bots.search import whole_hints
from support import failures_of, game_of

SETS = """
use french
players 2
first dealer: seat 1
zone laid: public
combination sets: 2..3 cards of one rank
phase deal { move [5S 5H 5D 9S 9H KC] to hand of seat 0; move [2S 2H] to hand of seat 1 }
phase play {
  ask seat 0 "Lay a set" {
    may pass
    may lay a set from sets in hand { move set to laid; add count of set to score }
    rule no_nines "Nines are kept": may only lay so that set has no 9
    rule spade "A pair needs its spade": may only lay so that set has spades
  }
  ask seat 1 "Well?" to pass
}
end once when true
"""
DISCARDS = """
use french
players 2
first dealer: seat 1
{zone} crib: {sight}
phase deal: deal {size} cards to each hand
phase play: each player: ask player {how} "Discard" to {verb} 2 cards from hand: move cards to crib
end once when true
"""


def discards(zone="zone", sight="hidden", size=4, how="secretly", verb="discard"):
    return game_of(DISCARDS.format(zone=zone, sight=sight, size=size, how=how, verb=verb))


def hand(state, seat=0):
    return state.view(seat).zones[seat].cards


def listed(state, most):
    return whole_moves(trajectory_of(state).logged_machine(), most)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_the_cards_of_a_move_come_in_any_order_and_form(engine):
    game, views = game_of(SETS), set()
    typed = [f"lay {' '.join(cards)}" for cards in permutations(["5S", "5H", "5D"])]
    for move in (*typed, "LAY 5♠, 5h and 5d"):
        state = game.start(1, engine=engine)
        state.play(move)
        assert (state.player, state.scores) == (1, [3, 0])
        views.add(state.view(1))
    assert len(views) == 1


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("move", "rule", "said"),
    [
        ("lay 9H 9S", "no_nines", "lay 9♠ 9♥ is not allowed: Nines are kept"),
        ("lay 5H 5D", "spade", "A pair needs its spade"),
        ("lay 9S 5S", None, "You can play pass, lay 5S 5H, lay 5S 5D or lay 5S 5H 5D."),
        ("lay 5S 5H KC", None, "is not on offer now"),
        ("lay 5S 5S", None, "is not on offer now"),
        ("lay 5S 5C", None, "5♣ is not in Seat 0's hand."),
        ("lay 5S", None, "is not on offer now"),
        ("lay 5S 5X", None, "is not a move in this game"),
        ("5S 5H", None, "is not a move in this game"),
        ("lay and", None, "is not a move in this game"),
    ],
)
def test_a_refused_move_changes_nothing_and_is_told_why(engine, move, rule, said):
    state = game_of(SETS).start(1, engine=engine)
    legal = state.legal_moves()
    with pytest.raises(adut.IllegalMove) as refusal:
        state.play(move)
    assert refusal.value.rule == rule and said in str(refusal.value)
    assert (state.legal_moves(), adut.Record.of(state).moves) == (legal, ())


def test_a_shuffle_that_does_not_fit_takes_back_every_pick():
    rules = SETS.replace("add count of set to score", "deal 1 card to hand")
    game = game_of(rules)
    state = game.start(1, shuffles=[["5S"]])
    with pytest.raises(adut.SetupError):
        state.play("lay 5S 5H")
    assert "pass" in state.legal_moves() and adut.Record.of(state).moves == ()


def test_others_hear_one_move_and_nothing_before():
    state = game_of(SETS).start(1)
    before = state.view(1)
    state.play("lay 5D 5H and")
    assert state.view(1) == before
    choice = state.view(0).choice
    assert choice.picked == ("5H", "5D")
    assert [(each.move, each.pick) for each in choice.offers] == [("lay 5S", "last")]
    state.play("lay 5S")
    (heard,) = (each for each in state.view(1).events if each.kind == "choice")
    assert (heard.move, heard.text) == ("lay 5S 5H 5D", "Seat 0: lay 5♠ 5♥ 5♦.")
    assert adut.Record.of(state).replay().view(1) == state.view(1)
    state.play("pass")
    assert (start_of_last_move(state, 0), start_of_last_move(state, 1)) == (0, 3)


@pytest.mark.parametrize("zone", ["zone", "pile"])
def test_cards_chosen_in_secret_are_heard_only_as_a_number(zone):
    state = discards(zone).start(1)
    told = len(state.view(1).events)
    state.play(f"discard {' '.join(hand(state)[:2])}")
    (heard,) = state.view(1).events[told:]
    assert (heard.text, heard.move, heard.cards) == ("Seat 0 lays 2 cards (crib).", None, ())


@pytest.mark.parametrize("zone", ["zone", "pile"])
def test_cards_without_a_verb_are_told_with_where_they_go(zone):
    game = discards(zone, sight="public", how="", verb="play")
    top = ["AS", "2C", "KH"]
    state = game.start(1, shuffles=[top + [card for card in game.cards if card not in top]])
    state.play("KH AS")
    heard = state.view(1).events[-1]
    assert (heard.text, heard.move) == ("Seat 0 lays A♠ K♥ (crib).", "AS KH")


def test_cards_chosen_together_are_each_heard_once_when_all_have_chosen():
    rules = DISCARDS.format(zone="zone", sight="public", size=4, how="", verb="discard")
    state = game_of(rules.replace("each player:", "each player together:")).start(1)
    chosen = [hand(state, seat)[:2] for seat in (0, 1)]
    for cards in chosen:
        state.play(f"discard {' '.join(cards)}")
    for seat in (0, 1):
        choices = [each for each in state.view(seat).events if each.kind == "choice"]
        assert sorted((each.owner.seats[0], each.cards) for each in choices) == [*enumerate(chosen)]


def test_whole_moves_are_all_listed_unless_there_are_too_many():
    state = discards(size=7).start(1)
    every = {f"discard {' '.join(pair)}" for pair in combinations(hand(state), 2)}
    moves, is_complete = listed(state, 21)
    assert is_complete and sorted(each.move for each in moves) == sorted(every)
    moves, is_complete = listed(state, 20)
    assert not is_complete and len(moves) == 20


def test_equal_cards_can_be_named_twice():
    rules = DISCARDS.format(zone="zone", sight="public", size=2, how="", verb="discard")
    game = game_of(rules + "deck { ranks A K in spades (2 copies) }")
    state = game.start(1, shuffles=[["AS", "KS", "AS", "KS"]])
    assert [each.move for each in listed(state, 5).moves] == ["discard AS AS"]
    state.play("discard AS AS")
    assert hand(state) == ()


def test_hints_for_people_are_whole_moves(counted_hints):
    hints = whole_hints(Turn(game_of(SETS).start(1)), 3, seconds=6_000)
    assert (hints[0].move, hints[0].value) == ("lay 5S 5H 5D", pytest.approx(1.5, abs=0.2))
    assert len({each.move for each in hints}) == len(hints) > 1


def test_examples_speak_of_whole_moves():
    assert (
        failures_of(
            SETS
            + """
        example "right" {
          legal lay 5H 5S, lay 5S 5D, lay 5D 5H 5S, pass
          refuse lay 9S 9H by no_nines
          play lay 5H 5S, pass
          winners seat 0
          losers seat 1
        }
        """
        )
        == []
    )
    (failure,) = failures_of(SETS + 'example "wrong" { legal lay 5H 5S, pass }')
    assert "they are pass, lay 5S 5H, lay 5S 5D, lay 5S 5H 5D." in failure


def test_an_agent_observes_its_own_picks_and_the_whole_move_of_another():
    table = pettingzoo.env(game := game_of(SETS))
    table.reset(seed=1)

    def block(agent, name):
        return table.unwrapped.blocks(table.observe(agent)["observation"])[name]

    table.step(game.moves.index("lay 5S and"))
    assert block("player_0", "picked").nonzero()[0].tolist() == [list(game.cards).index("5S")]
    assert not block("player_1", "picked").any() and not block("player_1", "moves").any()
    table.step(game.moves.index("lay 5H"))
    heard = block("player_1", "moves")[1].nonzero()[0]
    assert [game.moves[at] for at in heard] == ["lay 5S", "lay 5H"]
    pyspiel.random_sim_test(openspiel.load(game), 3, serialize=False, verbose=False)
