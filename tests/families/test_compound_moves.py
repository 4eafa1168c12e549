"""Moves that name several things, or several cards."""

import pytest

import adut
from adut.api.compiled import compiled_game
from support import game_of
from support.machines import steps_agree

HEAD = "use french\nplayers 2\nfirst dealer: seat 1\nzone pile: public\nend once when true\n"


def holding(cards, lines):
    return game_of(
        f'{HEAD}phase p {{ move [{cards}] to hand of seat 0\nask seat 0 "?" {{ {lines} }} }}'
    )


def whole_moves(state, begun=()):
    found = set()
    for pick in state.legal_moves():
        cards = (*begun, *pick.split()[1:2])
        if pick.endswith(" and"):
            after = state.clone()
            after.play(pick)
            found |= whole_moves(after, cards)
        else:
            found.add(" ".join(sorted(cards)) or pick)
    return found


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("may lay 2 cards from hand", "5H 5S,5H 9S,5S 9S"),
        ("may lay 2..5 cards from hand", "5H 5S,5H 9S,5S 9S,5H 5S 9S"),
        ("may lay 4 cards from hand; may pass", "pass"),
        ("may lay some cards from hand where count of ranks in cards is 1", "5H,5S,9S,5H 5S"),
        ("may lay some cards from hand where card is spades", "5S,9S,5S 9S"),
        ("may lay 2 cards from hand; rule r: must not lay hearts", "5S 9S"),
        ("may lay 2 cards from hand; rule r: must not lay spades", "5H 5S,5H 9S,5S 9S"),
        ("may lay some cards from hand; rule r: must lay so that count of cards is 3", "5H 5S 9S"),
        ("may lay 1 card from hand; rule r: must lay so that cards has clubs", "5H,5S,9S"),
        (
            "may lay 1 card from hand; may pass; rule r: may only lay so that cards has clubs",
            "pass",
        ),
        ("may lay a card from hand; rule r: must not lay so that card is 5", "9S"),
    ],
)
def test_just_the_picks_that_can_be_completed_are_offered(lines, expected, monkeypatch):
    monkeypatch.setattr("adut.native.frame._LONGEST_OPTIMISED", 0)  # which compiles far sooner
    game = holding("5S 5H 9S", lines)
    assert whole_moves(game.start(0)) == set(expected.split(","))
    steps_agree(compiled_game(game).program, range(3), 9)


def test_the_cards_move_once_the_last_is_picked():
    state = holding(
        "5S 5H 9S", "may lay 2 cards from hand { move cards to pile; add count of pile to score }"
    ).start(0)
    state.play("lay 9S and")
    assert (state.legal_moves(), state.scores) == (["lay 5S", "lay 5H"], [0, 0])
    state.play("lay 5H")
    assert state.scores == [2, 0]


BIDDING = """may bid a level from 1..2 and a suit from [spades hearts] {
  add level * count of suit in hand to score
}
"""


def test_several_things_are_one_entry_in_the_moves():
    state = holding("5S 5H 9S", BIDDING).start(0)
    assert state.legal_moves() == ["bid 1 S", "bid 1 H", "bid 2 S", "bid 2 H"]
    state.play("bid 2 spades")
    assert state.scores == [4, 0]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("must bid so that level is 2 and suit is hearts", ["bid 2 H"]),
        ("must bid so that level is 3", ["bid 1 S", "bid 1 H", "bid 2 S", "bid 2 H"]),
        ("must not bid so that level is 1 or suit is hearts", ["bid 2 S"]),
    ],
)
def test_a_rule_on_several_things_looks_at_all_the_offers(rule, expected):
    assert holding("5S", f"{BIDDING}rule r: {rule}").start(0).legal_moves() == expected


def test_a_card_keeps_its_place_in_the_spelling():
    state = holding("8S", "may play a card from hand and a suit from [hearts clubs]").start(0)
    assert state.legal_moves() == ["8S H", "8S C"]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("may swap a card from hand and a other from hand", "misplaced"),
        ("may lay a number from 1..2 and 2 cards from hand", "misplaced"),
        ("may go a x from 1..20 and a y from 1..20 and a z from 1..2", "limit"),
        (BIDDING + "rule r: must bid hearts", "type-mismatch"),
        ("may lay 2 cards from hand; rule r: may always lay hearts", "misplaced"),
    ],
)
def test_what_one_move_cannot_be_is_refused(lines, code):
    with pytest.raises(adut.RuleError) as raised:
        holding("5S", lines)
    assert [problem.code for problem in raised.value.diagnostics] == [code]
