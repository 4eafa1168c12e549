"""Whole deals at the page, and how the table fits windows, in a real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import adut
from adut.web import playtests
from support.browser import DESKTOP, PHONE, button, cards_in, next_move, play
from support.table import TINY

WINDOWS = [(1024, 700), (1280, 800), (1366, 657), (1920, 950), (768, 1024), (390, 664), (844, 390)]

# The cards and plates that are out of the felt or the window, or whose corner is covered.
ASTRAY = """parts => parts.filter(part => {
  const box = part.getBoundingClientRect();
  const felt = part.closest(".felt").getBoundingClientRect();
  const corner = document.elementFromPoint(box.left + 6, box.top + 8);
  const covered = part.matches("[data-card]") && !part.contains(corner);
  const outside = box.left < felt.left || box.right > felt.right || box.bottom > innerHeight;
  return box.width > 0 && (covered || outside);
}).map(part => part.outerHTML.slice(0, 120))"""


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise(requestAnimationFrame)")


def assert_all_in_sight(page):
    astray = page.locator(".felt :is(.card, .plate)").evaluate_all(ASTRAY)
    assert astray == [], page.viewport_size
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def saved(folder, page):
    return adut.Record.load(folder / "saves" / f"{page.url.split('/')[-2]}-1.json")


def test_a_deal_of_forhend_i_bekhend_by_clicking_with_a_reload(page, site, folder):
    page.goto(f"{site.address}#/")
    page.get_by_role("link", name=re.compile("^Forhend i Bekhend 2 players Forhend")).click()
    page.get_by_label("Seat 1").select_option("Random bot")
    page.get_by_label("Seed").fill("5")
    button(page, "Deal").click()
    expect(page.locator(".mine .worth")).to_have_count(13)
    assert play(page, page.mouse.click, 9) == 9

    felt = page.locator(".felt").inner_text()
    page.reload()
    expect(page.locator(".felt")).to_have_text(felt, use_inner_text=True)
    view = saved(folder, page).replay().view(0)
    expect(page.locator("[aria-current] h3")).to_have_text(view.choice.owner.hand.title())
    whose = ["Your", page.locator(".others h2").inner_text() + "'s"]
    played = {
        f'.spot[aria-label="{whose[each.owner.seats[0]]} {each.owner.hand}"]': [each.card]
        for each in view.trick.plays
    }
    assert played
    assert {spot: cards_in(page, spot) for spot in played} == played
    figures = {(each.name, each.owner.seats, each.owner.hand): each.text for each in view.values}
    for seat, hand in [(0, "backhand"), (0, "forehand"), (1, "backhand"), (1, "forehand")]:
        bid, tricks = (figures[name, (seat,), hand] for name in ("bid", "tricks"))
        box = page.locator(f'[data-owner="{seat}/{hand}"]')
        expect(box).to_contain_text(f"{hand.title()}Bid{bid}Tricks{tricks}")

    assert play(page, page.mouse.click) == 2 + 24 - 9
    scores = saved(folder, page).replay().scores
    expect(page.locator(".panel .scored")).to_have_text([f"+{n}" for n in scores])
    tricks = page.locator("[data-role=tricks] b").all_inner_texts()
    assert sum(map(int, tricks)) == 12
    button(page, "Next deal").click()
    expect(page.locator(".trump")).to_contain_text("hearts")
    assert play(page, page.mouse.click, 2) == 2
    expect(page.locator(".log li").last).to_be_in_viewport()


def test_a_deal_of_odynadtsiat_on_a_phone_with_no_hidden_card_sent(page, site, folder):
    (seat,) = site.open("odynadtsiat", seed="7301946285501")
    answers = []
    page.on("requestfinished", lambda asked: "/tables/" in asked.url and answers.append(asked))
    page.set_viewport_size(PHONE)
    page.goto(seat.link)
    assert play(page, page.mouse.click) == 18
    record = saved(folder, page)
    assert len(record.replay().view(0).sheet) == 1

    # At each version, the cards that the rules hide: the stock and the other hand.
    hidden = [
        {
            card
            for zone in state.full_view().zones
            if zone.role == "stock" or (zone.role == "hand" and zone.owner.seats == (1,))
            for card in zone.cards
        }
        for state in record.steps()
    ]
    deck, versions = record.game().cards, set()
    for asked in answers:
        answer = asked.response()
        text = "" if answer.status == 204 else answer.text()
        assert str(record.seed) not in text
        for frame in json.loads(text)["frames"] if text else ():
            if frame["view"]["deal"] == 1:
                versions.add(frame["version"])
                sent = set(re.findall(r"[\w♠♥♦♣]+", json.dumps(frame, ensure_ascii=False)))
                secrets = hidden[frame["version"]]
                assert not sent & (secrets | {deck[card].shown for card in secrets})
    assert versions >= set(range(1, 36))


def test_refusals_the_hint_the_last_trick_and_undo_by_keyboard(page, site, mine):
    hands = "move [AS KS] to hand of seat 0; move [2S 3H] to hand of seat 1"
    rules = TINY.replace("phase deal: deal 2 cards to each hand", f"phase deal {{ {hands} }}")
    mine.write_text(rules, encoding="utf-8")
    (seat,) = site.open("mine", ["random", "person"], host=1)
    page.goto(seat.link)
    expect(page.locator(".legal")).to_have_count(1)
    page.get_by_role("button", name="3 of hearts").tap()
    expect(page.locator(".remark")).to_have_text("Not 3♥ now. Follow suit if you can.")

    page.keyboard.press("h")
    expect(page.locator(".remark")).to_have_text("Hint: 2♠.")
    expect(page.get_by_role("button", name="2 of spades")).to_be_focused()
    page.get_by_label("Pace").select_option("Slow")
    page.keyboard.press("Enter")
    expect(page.locator(".status")).to_have_text("Seat 0 takes the trick.")
    trick = cards_in(page, ".trick")
    assert cards_in(page, ".won") == trick[:1]
    assert trick[1] == "2S"
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="3 of hearts", exact=True)).to_be_focused()

    page.keyboard.press("l")
    expect(page.locator(".status")).to_have_text("Seat 0 took the last trick.")
    assert cards_in(page, ".trick") == trick
    page.keyboard.press("u")
    expect(page.locator(".mine [data-card]")).to_have_count(2)


def test_an_edit_shows_its_errors_or_offers_the_same_cards_anew(page, site, mine, monkeypatch):
    monkeypatch.setattr(playtests, "GAMES", 9)  # so few need no compiling
    (seat,) = site.open("mine")
    page.goto(seat.link)
    next_move(page)
    dealt = cards_in(page, ".mine")
    play(page, page.mouse.click, 1)

    mine.write_text(TINY + "phase trumps before deal: set trump to herts\n", encoding="utf-8")
    expect(page.locator(".diagnostic mark")).to_have_text("herts")
    expect(page.locator(".notice")).to_contain_text("1 error")
    mine.with_name("tiny.game").write_text(TINY, encoding="utf-8")
    variant = 'extends "tiny.game"\ngame "Red"\nphase trumps before deal: set trump to hearts\n'
    mine.write_text(variant, encoding="utf-8")
    offer = button(page, "New game with the new rules, same seed")
    expect(offer).to_be_visible()
    expect(page.locator("h1")).to_have_text("Tiny")
    offer.click()
    expect(page.locator(".trump")).to_contain_text("hearts")
    assert cards_in(page, ".mine") == dealt

    button(page, "Run a playtest").click()
    charts = page.frame_locator("iframe")
    expect(charts.locator("h1")).to_contain_text(re.compile(r"Tiny\s+B Red"))
    expect(charts.locator("svg").first).to_be_visible()


def test_two_people_play_and_the_record_is_stepped_through(page, site, mine, tmp_path):
    words = "<img src=x>"
    rules = f"""# {words}
    game "{words}"
    use french
    players 2
    first dealer: seat 1
    score "{words}": highest wins
    phase deal: deal 2 cards to each hand
    phase talk {{
      each player: ask player "{words}" {{
        may choose a number from 1..2: add number to score
        may say_nothing
        may discard a card from hand: move card to taken
      }}
      announce "{words}"
    }}
    end done when deal is 1"""
    mine.write_text(rules, encoding="utf-8")
    page.goto(f"{site.address}#/game/mine")
    page.get_by_label("Seat 1").select_option("Another person")
    expect(page.locator(".rules h1")).to_have_text(words)
    button(page, "Deal").click()
    guest = page.context.new_page()
    guest.goto(page.locator(".invitation input").input_value())
    button(guest, "Join").click()
    button(page, "Close").click()

    expect(page.locator(".move")).to_have_text(["1", "2", "say nothing"])
    expect(page.locator(".status")).to_have_text(words)
    button(page, "2").click()
    expect(guest.locator(".speech")).to_have_text("2")
    hands = cards_in(guest, ".mine") + cards_in(page, ".mine")
    guest.locator(".legal").last.click()
    expect(page.locator(".panel")).to_contain_text(f"You win!{words}")
    expect(guest.locator(".panel h2")).to_have_text("Seat 0 wins.")
    guest.close()
    assert page.locator("img[src=x]").count() == 0

    with page.expect_download() as download:
        button(page, "Download the record").click()
    download.value.save_as(tmp_path / "game.json")
    assert adut.Record.load(tmp_path / "game.json").moves == ("2", f"discard {hands[1]}")
    page.get_by_role("link", name="Adut").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "game.json")
    expect(page.locator("output")).to_have_text("Move 0 of 2")
    assert cards_in(page, ".hand") == hands
    page.keyboard.press("End")
    expect(page.locator(".panel h2")).to_have_text("Seat 0 wins.")


@pytest.mark.parametrize("moves", [1, 2], ids=["bidding", "playing"])
def test_each_hand_of_forhend_i_bekhend_is_one_row_in_every_window(page, site, moves):
    (seat,) = site.open("forhend_i_bekhend", seed="5", names=["Ann", "W" * 24])
    seat.play(moves)
    page.goto(seat.link)
    next_move(page)
    for window in WINDOWS:
        resize(page, *window)
        assert_all_in_sight(page)
        rows = page.locator(".mine .hand > .fan").evaluate_all(
            "fans => fans.map(fan => new Set([...fan.children].map(card => card.offsetTop)).size)"
        )
        assert rows == [1, 1], window


@pytest.mark.parametrize(
    ("game", "players", "options"), [("oh_hell", 7, {"players": 7}), ("scarto", 3, {})]
)
def test_the_fullest_tables_fit_and_can_be_read_and_hit(page, site, game, players, options):
    (seat,) = site.open(game, ["person"] + ["random"] * (players - 1), options=options, seed="5")
    page.goto(seat.link)
    next_move(page)
    for size in (DESKTOP, PHONE):
        resize(page, **size)
        assert_all_in_sight(page)
    small_print = page.locator("body :not(svg, svg *):visible").evaluate_all(
        "all => all.filter(each => parseFloat(getComputedStyle(each).fontSize) < 12)"
        ".map(each => each.textContent)"
    )
    assert small_print == []
    buttons = page.locator(":is(.button, .move, select):visible")
    sides = buttons.evaluate_all(
        "all => all.flatMap(each => [each.offsetWidth, each.offsetHeight])"
    )
    assert min(sides) >= 44


def test_shown_hands_lie_open_on_a_phone(page, site, mine):
    mine.write_text(
        """game "Showdown"
        use french
        players 4
        phase deal: deal 13 cards to each hand
        phase showdown { each player: show hand }
        phase talk: ask seat 0 "Seen enough?" { may agree }
        end done when deal is 1""",
        encoding="utf-8",
    )
    (seat,) = site.open("mine", ["person"] + ["random"] * 3)
    page.set_viewport_size(PHONE)
    page.goto(seat.link)
    expect(page.locator(".move")).to_have_text("agree")
    assert len(set(cards_in(page, ".others"))) == 39
    assert_all_in_sight(page)
