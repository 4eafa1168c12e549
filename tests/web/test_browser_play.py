"""What the table says and how it answers the player, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from support.browser import CORNER, PHONE, button, cards_in, next_move, play
from support.table import TINY

HEAD = 'game "G"\nuse french, tricks, dealing\nplayers 2\nfirst dealer: seat 1\n'


@pytest.fixture
def sit(page, site, mine):
    """Open the page at seat 0 of a game of two deals with these rules."""

    def sit(rules, seats=("person", "random")):
        mine.write_text(f"{HEAD}{rules}\nend done when deal is 2", encoding="utf-8")
        people = site.open("mine", seats, names=["Ann", "Wren"])
        page.goto(people[0].link)
        next_move(page)
        return people

    return sit


def corner(page, card):
    box = page.locator(f'.mine [data-card="{card}"]').bounding_box()
    return box["x"] + CORNER["x"], box["y"] + CORNER["y"]


def test_a_deal_ends_on_its_true_last_picture_which_outlasts_a_reload(page, sit):
    page.set_viewport_size(PHONE)
    sit(
        """zone top "Top card": public
        value low "Point for low": player
        value bid per player: number = 3
        phase deal { move 2S to hand of seat 0; move 9D to top; set low to seat 1 }
        phase play {
          ask seat 0 "Go out" to choose a card from hand {
            shuffle top into stock; move card to top; set low to player
          }
        }
        phase contract: add bid of low to score of low
        phase going_out { announce "{low} goes out, and is paid."; add 10 to score of low }"""
    )
    play(page, page.mouse.click)
    for _ in range(2):
        expect(page.locator(".told")).to_have_text("You go out, and are paid.")
        expect(page.locator('.shared [data-card="2S"]')).to_be_in_viewport()
        reasons = ["Point for low: You", "You: contract +3, going out +10"]
        expect(page.locator(".reason")).to_have_text(reasons)
        rows = page.locator(".reckoning tr").all_inner_texts()
        assert [row.split() for row in rows[1:]] == [["You", "3", "+13", "13"], ["Wren", *"300"]]
        page.reload()
    button(page, "How it is scored").click()
    expect(page.locator(".rules").get_by_role("heading", name="Contract")).to_be_in_viewport()
    expect(page.locator(".rules code")).to_have_count(0)
    button(page, "Next deal").click()
    page.reload()
    expect(page.locator(".status")).to_have_text("Go out")

    play(page, page.mouse.click)
    expect(page.locator(".scores tbody td")).to_have_text(["+13", "0", "+13", "0"])
    expect(page.locator(".scores tfoot td")).to_have_text(["26", "0"])
    button(page, "Log").click()
    expect(page.locator(".log")).to_contain_text("Point for low: Wren.")
    assert "Seat" not in page.locator(".room").text_content()


def test_sentences_name_the_players_and_agree_with_you(page):
    sentences = {
        "Deal 1: Seat 0 deals.": "Deal 1: You deal.",
        "Seat 0 is dealt A♠.": "You are dealt A♠.",
        "Seat 0 passes, and Seat 1 goes on.": "You pass, and Wren goes on.",
        "Seat 0 marries, and takes the pot.": "You marry, and take the pot.",
        "Seat 0 makes only 2, and points are lost.": "You make only 2, and points are lost.",
        "Seat 0's forehand plays 2♣.": "Your forehand plays 2♣.",
        "Bid for Seat 0's forehand: 3.": "Bid for your forehand: 3.",
        "Seat 1 gives Seat 0 hearts.": "Wren gives you hearts.",
        "Seats 0 and 2 are euchred.": "You and Seat 2 are euchred.",
        "Seats 1, 2 and 3 draw.": "Wren, Seat 2 and $& draw.",
        "Seat 9 is empty.": "Seat 9 is empty.",
    }
    said = page.evaluate(
        """async (sentences) => {
          const { personal } = await import("./names.js");
          const players = ["Ann", "Wren", null, "$&"].map((name) => ({ name }));
          return sentences.map((each) => personal({ seat: 0, seats: players, players }, each));
        }""",
        list(sentences),
    )
    assert said == list(sentences.values())


def test_quick_taps_all_count_but_a_double_click_plays_one_card(page, sit):
    (seat,) = sit(
        """phase deal: move [AS KS QS JS 10S] to hand of seat 0
        phase draw { repeat 2 times { ask seat 0 "Draw" { may draw } } }
        phase pass {
          repeat 4 times { ask seat 0 "Pass" to choose a card from hand { move card to taken } }
        }"""
    )
    button(page, "draw").dblclick()
    expect(page.locator(".status")).to_have_text("Pass")

    delayed = []
    page.route("**/moves", lambda route: delayed.append(route), times=1)
    page.touchscreen.tap(*corner(page, "AS"))
    page.touchscreen.tap(*corner(page, "QS"))
    while not delayed:
        page.wait_for_timeout(10)
    delayed[0].continue_()
    expect(page.locator(".mine .legal")).to_have_count(3)

    # Real clicks cannot be timed on a busy machine. The second lands on the next card.
    clicks = """(cards, counts) => counts.forEach(
      (detail, at) => cards[at].dispatchEvent(new MouseEvent("click", { detail }))
    )"""
    page.locator(".legal").evaluate_all(clicks, [1, 2])
    page.wait_for_timeout(250)
    expect(page.locator(".legal")).to_have_count(2)
    page.locator(".legal").evaluate_all(clicks, [2])
    expect(page.locator(".panel")).to_be_visible()
    moves = [event["move"] for event in seat.frame()["view"]["events"] if event["move"]]
    assert moves == ["draw", "draw", "AS", "QS", "KS", "JS"]


def test_enter_plays_a_card_and_a_forbidden_bid_tells_its_rule(page, sit):
    sit(
        """phase deal: deal 2 cards to each hand
        phase bid {
          ask seat 0 "Bid" {
            may choose a number from 0..2
            rule hook "Nobody bids one": must not choose 1
          }
        }
        phase play { play tricks led by seat 0 { may close: end deal } }"""
    )
    expect(page.locator(".move")).to_have_text(["0", "1", "2"])
    button(page, "1").click()
    expect(page.locator(".remark")).to_have_text("Not 1 now. Nobody bids one.")
    page.locator(".mine .hand .card").last.click()
    expect(page.locator(".remark")).to_have_text("Choose one of the buttons.")

    page.keyboard.press("Escape")
    expect(page.get_by_role("group", name="Your moves")).to_be_focused()
    for key in ("Enter", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(button(page, "close")).to_be_visible()
    expect(page.locator(".log")).to_contain_text("You choose 2.")
    expect(page.locator(".legal").first).to_be_focused()


def test_the_last_trick_stays_until_it_is_put_away(page, site, mine):
    mine.write_text(TINY.replace("2 cards", "3 cards"), encoding="utf-8")
    host, guest = site.open("mine", ["person", "person"], seed="1")

    def move():
        seat = (host, guest)[host.frame()["view"]["player"]]
        seat.post("/moves", move=seat.frame()["view"]["choice"]["offers"][0]["move"])

    move(), move()
    trick = [each["card"] for each in host.frame()["view"]["last_trick"]["plays"]]
    page.goto(host.link)
    button(page, "Last trick").click()
    with page.expect_request(lambda asked: "after=3" in asked.url):
        move()
    page.wait_for_timeout(50)
    assert sorted(cards_in(page, ".trick")) == sorted(trick)
    button(page, "Go on").click()
    expect(page.locator(".trick [data-card]")).to_have_count(1)


def test_the_left_bower_is_sorted_and_marked_as_a_trump(page, sit):
    sit(
        """treat bower: JD as trump
        ranking trumps in trump: JH JD A K Q 10..2
        phase deal { move [AS AH JH AD JD] to hand of seat 0; set trump to hearts }
        phase talk: ask seat 0 "Ready?" { may agree }"""
    )
    assert cards_in(page, ".mine") == ["AS", "JH", "JD", "AH", "AD"]
    marked = page.locator(".card:has(.counts-as)")
    expect(marked).to_have_accessible_name("J of diamonds, counts as hearts, not playable now")
