"""Moves of several things, piles, layouts, dummies and teams, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from adut.web import frames
from support.browser import CORNER, PHONE, button, cards_in

MELDING = """players 2
pile discards: public
layout melds: 4 places, public
combination sets: 2..3 cards of one rank
phase deal { move [5S 5H 5D 9S 9H KC] to hand of seat 0; move [7S 7H] to hand of seat 1 }
phase play { repeat 2 times {
  ask seat 0 "Lay" {
    may meld a group from sets in hand: move group to melds
    may discard a card from hand: move card to discards
  }
  ask seat 1 "Lay" {
    may meld a group from sets in hand: move group to melds
    may pass when hand is empty
  }
} }"""
ONE_DEAL = "\nend done when deal is 1"


@pytest.fixture
def sit(site, mine):
    def sit(rules, seats=("person", "random")):
        head = 'game "G"\nuse french, tricks\nfirst dealer: seat 0\n'
        mine.write_text(f"{head}{rules}", encoding="utf-8")
        return site.open("mine", seats, names=["Ann", "Wren"][: len(seats)])[0]

    return sit


def card(page, spelling):
    return page.locator(f'.felt [data-card="{spelling}"]')


def test_a_whole_move_is_one_frame_one_hint_and_one_undo(sit, monkeypatch):
    monkeypatch.setattr(frames, "FRAMES_KEPT", 2)
    seat = sit(MELDING + ONE_DEAL)

    def tried(*cards):
        answer = seat.post("/selection", cards=cards).json()
        return set(answer["addable"]), {each["move"] for each in answer["moves"]}

    assert tried("5H") == ({"5S", "5D"}, set())
    assert tried("9H", "9S")[0] == set()
    assert [set(move.split()) for move in tried("9H", "9S")[1]] == [{"meld", "9S", "9H"}]
    assert tried("5H", "9S") == tried("5H", "5H") == tried("KC") == tried("?") == (set(), set())
    assert not any(move.endswith(" and") for move in seat.post("/hint").json()["moves"])

    assert seat.post("/moves", move="meld 5S 9S").status_code in (400, 422)
    seat.post("/moves", move="meld 5S 5H 5D").raise_for_status()
    seat.turn()
    update = seat.ask("GET", params={"after": 0}).json()
    assert [frame["version"] for frame in update["frames"]] == [3, 5]
    seat.post("/undo").raise_for_status()
    view = seat.frame()["view"]
    assert view["choice"]["picked"] == []
    assert [zone["count"] for zone in view["zones"] if zone["role"] == "hand"] == [6, 2]


def test_cards_are_selected_and_then_confirmed(page, sit):
    page.goto(sit(MELDING + ONE_DEAL).link)
    card(page, "5S").click(position=CORNER)
    expect(page.locator(".move")).to_have_text(["discard 5♠", "Clear"])
    card(page, "5H").click(position=CORNER)
    expect(page.locator(".move").first).to_contain_text("meld")
    expect(page.locator(".legal")).to_have_count(3)
    card(page, "9S").click(position=CORNER)
    expect(page.locator(".remark")).to_have_text("It makes no move with those selected.")
    card(page, "5H").click(position=CORNER)
    expect(page.locator(".card[aria-pressed=true]")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".legal")).to_have_count(6)

    for nine in ("9S", "9H"):
        card(page, nine).press("Space")
        expect(card(page, nine)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Enter")
    expect(page.locator(".layout-place")).to_have_count(2)
    assert set(cards_in(page, '[aria-label="Melds 1"]')) == {"9S", "9H"}
    assert set(cards_in(page, '[aria-label="Melds 2"]')) == {"7S", "7H"}


def test_a_game_for_one_with_a_pile_a_grid_and_a_move_of_two_things(page, sit):
    page.set_viewport_size(PHONE)
    seat = sit(
        """players 1
        pile discards: public
        layout grid per player: 2 rows of 3, hidden
        value passes: number = 77, bookkeeping
        phase deal {
          move 9H to discards; move 2C to discards; move KS under discards
          move AD to place 5 of grid of seat 0
          move 3D to place 1 of grid of seat 0 face down
        }
        phase play { ask seat 0 "Bid" {
          may bid a level from 1..7 and a strain from suits: add level to score
        } }"""
        + ONE_DEAL,
        ["person"],
    )
    page.goto(seat.link)
    expect(page.locator(".layout-place .number")).to_have_text([*"123456"])
    first, second, fifth = (page.get_by_label(f"Grid {n}").bounding_box() for n in (1, 2, 5))
    assert first["y"] == second["y"] < fifth["y"] and first["x"] < second["x"] == fifth["x"]
    expect(page.get_by_label("Grid 1, 1 face down").locator(".back")).to_be_visible()
    assert cards_in(page, ".felt") == ["2C", "AD"]
    assert "77" not in page.locator(".felt").inner_text()
    button(page, "Discards, 3 cards").click()
    assert cards_in(page, "dialog") == ["KS", "9H", "2C"]
    button(page, "Close").click()

    expect(page.locator(".move")).to_have_count(7)
    button(page, "bid 4…").click()
    page.get_by_role("group", name="bid 4").get_by_role("button", name="hearts").click()
    expect(page.locator(".panel h2")).to_have_text("The game is over, with a score of 4.")


def test_a_dummy_is_played_by_clicking_and_a_secret_team_stays_secret(page, sit):
    seat = sit(
        """players 2
        sides 1
        team crew: private
        phase deal {
          move [AS 2H] to hand of seat 0; move [KS 3H] to hand of seat 1
          set crew to players
        }
        phase play { play tricks led by seat 0 {
          dummy seat 1 played by seat 0
          obey follow_suit
        } }
        end sunk when deal is 1 lost by players"""
    )
    page.goto(seat.link)
    expect(page.locator(".together")).to_have_text("You all win or lose together.")
    expect(page.locator(".mine .team")).to_have_text("Crew")
    expect(page.locator(".others .team")).to_have_count(0)
    card(page, "AS").click(position=CORNER)
    expect(page.locator(".status")).to_contain_text("For Wren: ")
    card(page, "3H").click(position=CORNER)
    expect(page.locator(".remark")).to_have_text("Not 3♥ now. Follow suit if you can.")
    for spelling in ("KS", "2H", "3H"):
        page.locator(f'[data-move="{spelling}"]').click(position=CORNER)
    expect(page.locator(".panel h2")).to_have_text("Everybody loses.")


def test_the_lobby_groups_the_games_by_family(page, site):
    page.goto(f"{site.address}#/")
    family = page.locator("section", has=page.get_by_role("heading", name="Rummy and melding"))
    expect(family.locator("h3")).to_have_text(["Gin Rummy", "Rummy"], ignore_case=True)
