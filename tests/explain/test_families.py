"""Melds, piles, layouts, teams and special cards on the sheet."""

import re
from pathlib import Path

import pytest

from adut.explain import explain
from support import game_of, near_misses

RULES = Path(__file__).with_name("families.game").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def sheet():
    return explain(game_of(RULES))


@pytest.mark.parametrize(
    "words",
    [
        "**Pairs**: any 2 cards of one rank. The Jester is wild",
        "any 2 to 3 cards of one suit whose ranks follow one another in the order 10 J Q K A.",
        "**Tens**: any one or more cards, where the total *pips* of the group is 10.",
        "one of the *melds* in their hand. Move the *group* to the first empty place of the",
        "**Bury** 1 to 2 cards from their hand. Move the chosen cards to the *heap*",
        "They must not bury an A",
        "**Bid** (the *level*: a number from 1 to 2) and the *strain*: any suit.",
        "They may only bid so that the *level* is more than 1 or the *strain* is not hearts.",
        "the cards left over by the cheapest split of their hand into the *melds*",
        "in their hand is highest and then, among equals, the total *pips* of their hand is lowest",
        "Move the top card of the *heap* under the *heap*",
        "Turn the *heap* over",
        "It keeps its order",
        "the top 2 cards of the *heap*",
        "places numbered 1 to 4, in rows of 2",
        "Turn the cards in place 1 of their *grid* face up.",
        "the face-up cards of their *grid*",
        "the Mermaid takes any trick that holds the Wizard.",
        "the Wizard takes any trick, unless a line above decides it.",
        "a J never takes a trick, and counts in it as a card without a suit. This holds only when",
        "What is said of special cards, under Cards, comes before all this.",
        "10, J, Q, K, A. This holds only when the *rounds* are more than 3.",
        "The dealer chooses the cards of the player on the dealer's left",
        "lay their hand open",
        "Each player knows only whether they are in it.",
        "Add 2 to the score of each of the *re* players.",
        "the players whose score is lowest lose, and any others win",
        "skipping whoever is not one of the *still in* players by then",
        "**Stop**. Stop taking turns.",
        "is a K, stop here, and leave out the remaining cards.",
        "is an A, go on to the next card.",
        "The result is *sum*.",
    ],
)
def test_constructs(sheet, words):
    assert words in sheet


def test_players_are_told_of_no_parts():
    assert not re.search(
        r"[`{}]|\w_\w|is (true|false)\b", explain(game_of(RULES), for_players=True)
    )


def test_bookkeeping_is_not_listed_but_its_start_is_told(sheet):
    assert "rounds" not in sheet.partition("## What to keep track of")[2].partition("## A deal")[0]
    assert "value rounds" not in sheet and "*Rounds* is 0 at the start of each deal." in sheet


def test_a_single_round_that_can_be_left_is_still_a_loop():
    sheet = explain(game_of(RULES + "phase p: repeat 1 times { end loop; add 1 to rounds }"))
    assert "Do this once: stop repeating." in sheet


def test_players_on_one_side_win_or_lose_together():
    rules = "use french\nplayers 2\nsides 1\nend good when deal is 2 won by players\n"
    sheet = explain(game_of(rules + "end bad when stock is empty lost by players"))
    assert "All play together, as one side." in sheet
    assert "everybody wins" in sheet and "everybody loses." in sheet


def test_files_that_play_differently_never_share_a_sheet():
    counts, broken = near_misses.try_near_misses(RULES, 0, 5, matches=2)
    assert counts["pairs"] == 5 and broken == []
