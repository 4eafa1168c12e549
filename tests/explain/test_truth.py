"""The sheet says what the rules do: it keeps grouping, quantifiers and owners."""

from pathlib import Path

import pytest

import adut
from adut.api.game import read_book
from adut.explain import explain
from support import game_of, near_misses
from support.generated import rules_from_seed
from support.mutants import without_examples

TABLE = """
use french, tricks
players 4
sides 2
zone kitty: public
value bid per player: number = 0
value done per player: flag
value named: suits
table pips { A: 11, otherwise: 0 }
table steps { 0..3: 1, otherwise: 2 }
end once when deal is 2
"""


def fault(name):
    return explain(adut.load(Path(__file__).with_name("faults") / f"{name}.game"))


def step_of(statement):
    """The words for a statement where a player is in question."""
    sheet = explain(game_of(f"{TABLE}phase p: each player {{ show kitty; {statement} }}"))
    return sheet.partition("  2. ")[2].partition("## Winning")[0].strip()


def test_all_is_not_told_as_any():
    sheet = fault("all_told_as_any")
    assert "If A, K and Q are all among the ranks found in their hand, add 1 " in sheet
    assert "If the ranks found in their hand include A, K or Q, add 10 " in sheet
    assert "If the cards of rank A, K or Q are all in their hand, add 100 " in sheet
    assert "If hearts and spades are all among the suits found in their hand" in sheet


def test_a_function_is_closed_before_what_follows_it():
    sheet = fault("grouping_lost")
    assert "add (the lower of 2 and the number of cards in their hand) minus 1 to" in sheet
    assert "add the lower of 2 and (the number of cards in their hand minus 1) to" in sheet


def test_treated_cards_and_compared_flags_are_sentences():
    sheet = fault("not_english")
    assert "Every card in the *high* belongs to the trump suit" in sheet
    assert (
        "players for whom either *done* is true for the player or *done* is true for the last "
        "trick's winner, but not both"
    ) in sheet


def test_a_later_card_can_take_back_a_trick_that_a_step_gave_away():
    warning = "a later card takes the trick back"
    assert warning in fault("set_winner_undone")
    rules = TABLE + "define grab { set winner to dealer }\nphase p: play tricks led by dealer {%s}"
    assert warning in explain(game_of(rules % "after each card: do grab"))
    assert "overrides" not in explain(game_of(rules % "after each trick: do grab"))


def test_a_definition_is_explained_once_however_often_it_is_used():
    sheet = fault("each_use_is_compiled_again")
    assert sheet.count("Add their *runs* to their score.") == 4
    assert sheet.count("the *ord* of") == 1


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("show hearts or QS in taken", "the hearts and (the Q♠ in their captured cards)"),
        ("show (hearts or QS) in taken", "(the hearts and the Q♠) in their captured cards"),
        ("show K or Q of spades", "the cards of rank K and the Q of spades"),
        ("show deck except (hearts or QS)", "other than (the hearts and the Q♠)"),
        ("show deck except hearts or QS", "pack other than the hearts) and the Q♠"),
        ("show highest of hand where card is hearts", "(the highest card in their hand) where"),
        ("show highest of (hand where card is hearts)", "the highest card in their hand that is a"),
        ("set bid to steps of bid - 1", "(the *steps* for their *bid*) minus 1"),
        ("set bid to steps of (bid - 1)", "the *steps* for (their *bid* minus 1)"),
        ("set bid to 1 + steps of bid + 1", "1 plus (the *steps* for their *bid*) plus 1"),
        ("set bid to bid * (bid / 2)", "times (their *bid* divided by 2 (rounded down))"),
        (
            "if deal is 1 or card is hearts for some card in kitty: end deal",
            "some card in the *kitty* for which (this is deal 1 or the card is a heart)",
        ),
        (
            "if deal is 1 or (card is hearts for some card in kitty): end deal",
            "this is deal 1 or (there is some card in the *kitty* for which the card is a heart)",
        ),
        (
            "if not (named has all of suits in hand): end deal",
            "not all of the suits found in their hand are among the *named* suits (or there",
        ),
        (
            "each rival in players where hand has hearts: show hand",
            "each *rival* among the players whose hand holds a heart, show the player's hand",
        ),
        (
            "each rival in players where hand has hearts and rival is not dealer: show kitty",
            "the player's hand holds a heart and the *rival* is not the dealer",
        ),
        (
            "set bid to highest of (bid - tricks for each player)",
            "of (that player's *bid* minus that player's trick count)",
        ),
        ("if trump is in led: end deal", "the trump suit is the suit led (and not none)"),
        ("set bid to bid of side", "Set their *bid* to their side's combined *bid*."),
    ],
)
def test_grouping_scope_and_owners_are_kept(statement, words):
    assert words in step_of(statement)


def test_a_summary_names_the_card_that_its_definition_relies_on():
    rules = "define rate = bid + pips of card\n"
    rules += "phase p: each card in kitty: add total of rate to bid of dealer"
    assert "of their *rate* of the card" in explain(game_of(TABLE + rules))


def test_files_that_play_differently_never_share_a_sheet():
    made_up = [rules_from_seed(seed) for seed in range(4)]
    bundled = [without_examples(read_book(name).source.text) for name in ("spades", "scarto")]
    tried = 0
    for seed, text in enumerate(made_up + bundled):
        counts, broken = near_misses.try_near_misses(text, seed, 3, matches=2)
        assert broken == []
        tried += counts["pairs"]
    assert tried == 18


def test_the_law_notices_a_sheet_that_leaves_things_out(monkeypatch):
    monkeypatch.setattr(near_misses, "explain", lambda game: "")
    text = TABLE + "phase p: each player: add deal * 3 + 7 to score"
    assert near_misses.try_near_misses(text, 0, 6, matches=1)[1]


@pytest.mark.parametrize(
    ("argument", "words"), [("taken", "their captured"), ("hand", "their hand")]
)
def test_a_zone_that_is_passed_is_not_told_as_its_cards_at_that_time(argument, words):
    text = f"""{TABLE}
    define f(source) {{ move kitty to source; ask player "?" to choose a card from source }}
    phase p: each player: do f({argument})"""
    (line,) = [each for each in explain(game_of(text)).splitlines() if "stand for" in each]
    assert words in line
    assert "now" not in line
