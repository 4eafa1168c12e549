"""Moves of several cards or things at the terminal."""

from pathlib import Path

import pytest

import adut

RULES = """
use french
players 2
first dealer: seat 1
option size: 3 or 13
zone crib: hidden
phase deal { move spades where size > 3 or card is in [A K Q] to hand of seat 0 }
phase discard: ask seat 0 "Discard two" to discard 2 cards from hand: move cards to crib
phase auction {
  ask seat 1 "?" to pass
  ask seat 0 "Your call" {
    may bid a level from 1..7 and a strain from suits
    rule higher: may only bid so that level > 1 or strain is in [spades hearts]
  }
}
end once when true
"""


@pytest.fixture
def play(cli):
    Path("rules.game").write_text(RULES)

    def run(*lines, size=3):
        words = f"play rules.game --bots random --seed 1 --record a.json --set size={size}"
        return cli(*words.split(), typed="".join(f"{line}\n" for line in lines)).out

    return run


def test_a_few_whole_moves_are_listed_and_one_is_typed_at_once(play, cli):
    out = play("discard qs as", "bid 3h")
    assert "Moves: [discard A♠ K♠] [discard A♠ Q♠] [discard K♠ Q♠]" in out
    assert "[bid 1 spades/hearts] [bid 2 to 7 spades/hearts/diamonds/clubs]" in out
    assert adut.Record.load("a.json").moves == ("discard QS and", "discard AS", "pass", "bid 3 H")
    told = cli("replay", "a.json").out
    assert "Seat 0: discard A♠ Q♠." in told and " and." not in told


def test_of_many_moves_the_cards_are_shown_and_the_rest_listed_on_request(play):
    turn, listed = play("moves", size=13).split("> moves")
    assert "[discard CARDS]" in turn and "choose among A♠ K♠ Q♠ J♠ 10♠" in turn
    assert listed.count("[discard ") == 13 * 12 // 2


def test_undo_takes_back_a_whole_move_with_the_answer_to_it(play):
    out = play("undo", "discard AS KS", "undo", "discard KS QS")
    assert "You have made no move yet." in out and "taken back" in out
    assert adut.Record.load("a.json").moves == ("discard KS and", "discard QS", "pass")


def test_a_hint_is_a_whole_move(play, counted_hints):
    hinted = play("hint").split("may bring:")[1]
    assert "discard" in hinted and "♠ and" not in hinted
