import pytest

import adut
from adut.api.compiled import compiled_game
from adut.check import check
from adut.check.deck_summary import deck_lines, summaries

REST = "use french\nplayers 2\nphase count: add 1 to score of dealer\nend one when deal is 1\n"


@pytest.fixture
def told(tmp_path):
    def lines(text):
        (path := tmp_path / "deck.game").write_text(REST + text, encoding="utf-8")
        return list(deck_lines(check(path, games=0).decks))

    return lines


def test_suits_that_rank_differently_are_told_apart():
    [deck] = summaries([compiled_game(adut.load("scarto")).typed])
    assert (deck.cards, deck.extras) == (78, ("Fool",))
    assert {each.name: (each.cards, *each.highest, *each.lowest) for each in deck.suits} == {
        "tarots": (21, "20", "1"),
        **dict.fromkeys(["spades", "clubs"], (14, "K", "1")),
        **dict.fromkeys(["hearts", "diamonds"], (14, "K", "10")),
    }


def test_a_deck_by_accident_shows_its_size_and_order(told):
    suits = "".join(f'suit {name}: {name[0].upper()} "x"\n' for name in ("red", "blue", "green"))
    assert told(suits + "deck { ranks 1..9; extra Dragon (3 copies); extra Thief }") == [
        "The deck has 67 cards in 7 suits:",
        "  - spades, hearts, diamonds, clubs, red, blue and green: 9 cards each, "
        "1 highest and 9 lowest",
        "  - without a suit: Dragon (3 copies) and Thief",
    ]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            "deck { ranks A K in hearts (2 copies) }",
            "hearts: 4 cards (up to 2 copies of a card), A highest and K lowest",
        ),
        ("deck { ranks A K Q in hearts; without AH }", "hearts: 2 cards, K highest and Q lowest"),
        ("deck { ranks A in hearts }", "hearts: 1 card, only A"),
        (
            "deck { ranks A K in hearts; ranks Q J in hearts }",
            "hearts: 4 cards, A and Q highest and K and J lowest",
        ),
        (
            "deck { ranks A K Q in hearts }\nranking all: K Q A",
            "hearts: 3 cards, K highest and A lowest",
        ),
        (
            "deck { ranks A K Q in hearts }\nranking trumps in trump: K Q A",
            "`ranking trumps` can change this order",
        ),
    ],
)
def test_what_decides_the_order_is_minded(told, text, line):
    assert told(text)[-1] == f"  - {line}"


def test_each_deck_that_the_options_give_is_told_up_to_three(told):
    lines = told("option n: 1..5\noption odd: true or false\ndeck { extra Joker (n copies) }")
    assert [line for line in lines if not line.startswith(" ")] == [
        "The deck has 1 card:",
        "With n=2, the deck has 2 cards:",
        "With n=3, the deck has 3 cards:",
        "Other options give 2 more decks, of 4 or 5 cards.",
    ]
