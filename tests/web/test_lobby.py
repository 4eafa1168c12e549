"""The lobby, the set-up and what surrounds a table, in a real Chromium."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import adut
from adut.web import playtests
from support import play_randomly
from support.browser import PHONE, button, cards_in, new_context, next_move
from support.table import TINY, play_out, serving

ONE_TRICK = TINY.replace("deal 2 cards", "deal 1 card").replace("deal is 2", "deal is 1")
# It loads, but `check` finds that it runs out of cards.
FAULTY = ONE_TRICK.replace("Tiny", "Faulty") + "phase oops: deal 60 cards to each hand\n"
PROGRAMMERS_TEXT = re.compile(r"[`_]|\.game|line \d|Bearer|JSON")


@pytest.fixture
def visit(browser):
    """Opens an address in a browser that remembers nothing."""
    faults = []

    def visit(address):
        context = stack.enter_context(new_context(browser))
        context.add_init_script("""localStorage["adut.pace"] = '"Instant"'""")
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield visit
    assert faults == []


def hold(page, *seats):
    """As the released page remembers seats."""
    held = [{"table": seat.table, "token": seat.token, "title": "Tiny"} for seat in seats]
    page.evaluate("held => localStorage['adut.tables'] = JSON.stringify(held)", held)


def test_the_admin_finds_a_table_at_another_address_invites_and_deletes(visit, tmp_path, mine):
    with serving(tmp_path, mine) as site:
        host, guest = site.open("mine", ["person", "person"], names=["Ann"])
    with serving(tmp_path, mine, host="127.0.0.2") as site:
        page = visit(site.address)
        expect(page.get_by_text("Do you run this server?")).to_be_visible()
        expect(page.locator(".saved")).to_have_count(0)
        page.goto(f"{site.address}#/admin/{site.admin_key}")
        page.get_by_role("button", name=re.compile("^Tiny Ann and Seat 1 Deal 1")).click()
        assert page.url == f"{site.address}#/"
        page.get_by_role("link", name="Ann, the host").click()
        button(page, "Invite").click()
        link = page.get_by_label("Seat 1", exact=True).and_(page.locator("input")).input_value()
        assert link == f"{site.address}#/table/{guest.table}/{guest.token}"

        other = visit(link)
        other.get_by_label("Your name").fill("ann")
        button(other, "Join").click()
        expect(other.locator("dialog")).to_contain_text("already called")
        other.get_by_label("Your name").fill("Bo")
        button(other, "Join").click()
        expect(page.locator(".plate h2", has_text="Bo")).to_be_visible()
        button(page, "Close").click()  # the dialog has outlasted the guest's arrival
        page.locator(".legal").last.click()
        expect(other.locator(".trick [data-card]")).to_have_count(1)

        page.get_by_role("link", name="Adut").click()
        expect(page.locator(".saved")).to_contain_text("You in seat 0, with Bo")
        button(page, "Delete this table of Tiny").click()
        button(page, "Delete").click()
        expect(page.locator(".saved")).to_have_count(0)
        expect(other.get_by_role("alert")).to_contain_text("no such table")
    assert list(tmp_path.glob(f"{host.table}*")) == []


def test_a_tile_opens_the_own_seat_outlasts_records_and_is_forgotten_on_request(page, site, mine):
    host, guest = site.open("mine", ["person", "person"], names=["Ann", "Bo"])
    state = adut.load(mine).start(seed=1)
    play_randomly(state, 1)
    record = adut.Record.of(state).dumps()
    read = [site.seats(site.post("api/records", content=record))[0] for _ in range(31)]
    hold(page, *read, guest, host)
    page.goto(read[0].link)
    page.get_by_role("link", name="Adut").click()
    tile = page.locator(".saved a:visible")
    expect(tile).to_have_text(re.compile(r"TinyYou in seat 0, with BoDeal 1 · .*\d{4}"))
    assert host.link.endswith(tile.get_attribute("href"))
    expect(page.locator("summary")).to_have_text("Finished games (31)")

    button(page, "Forget this table of Tiny").click()
    expect(page.get_by_label("Your seat")).to_have_value(host.link)
    page.keyboard.press("Enter")  # on Cancel
    button(page, "Forget this table of Tiny").click()
    button(page, "Forget").click()
    expect(tile).to_have_count(0)
    assert host.ask("GET").status_code == 200


def test_a_guest_is_told_of_each_new_game_and_keeps_the_finished_one(page, visit, site, mine):
    mine.write_text(ONE_TRICK, encoding="utf-8")
    seats = site.open("mine", ["person", "person"], names=["Ann", "Bo"], seed="77")
    play_out(*seats)
    page.goto(seats[0].link)
    guest = visit(seats[1].link)
    expect(guest.get_by_text("Ann can start another game.")).to_be_visible()
    mine.write_text(FAULTY, encoding="utf-8")
    expect(page.locator(".notice")).to_contain_text("1 error")
    button(page, "Play again").click()

    news = guest.get_by_role("dialog", name="Ann has started a new game")
    with guest.expect_download() as download:
        button(news, "Download the record").click()
    record = adut.Record.load(download.value.path())
    assert (record.seed, record.names) == (77, ("Ann", "Bo"))
    assert seats[0].frame()["view"]["title"] == "Tiny"
    news.get_by_role("link", name="Step through it").click()
    expect(guest.locator(".stepper")).to_contain_text("Move 0 of 2Seed 77")

    mine.write_text(ONE_TRICK.replace("Tiny", "Mended"), encoding="utf-8")
    button(page, "New game with the new rules, same seed").click()
    expect(page.locator("dialog")).to_contain_text("it ends for Bo too")
    assert seats[0].frame()["view"]["title"] == "Tiny"
    button(page, "End it and start anew").click()
    expect(page.locator("h1")).to_have_text("Mended")
    guest.get_by_role("link", name="Back to the table").click()
    expect(news).to_contain_text("The rules have changed.")
    expect(news).to_contain_text("Left unfinished in deal 1")
    button(guest, "Go to the new game").click()
    button(guest, "Table").click()
    expect(guest.locator(".earlier b")).to_have_text(["Game 2: Tiny", "Game 1: Tiny"])


def test_a_playtest_has_the_saved_options_and_a_mended_error_goes(page, site, mine, monkeypatch):
    monkeypatch.setattr(playtests, "_quick_report", lambda game: f"<p>{game.options}</p>")
    options = "option cards: 36 or 32\noption chosen: 1 or 2\n"
    mine.write_text(TINY + options, encoding="utf-8")
    (seat,) = site.open("mine", options={"chosen": 2})
    page.goto(seat.link)
    mine.write_text(TINY.replace("add tricks", "add trics"), encoding="utf-8")
    expect(page.locator(".diagnostic")).to_have_count(1)
    button(page, "Run a playtest").click()
    expect(page.locator(".diagnostic")).to_have_count(2)

    mine.write_text(TINY + options.replace("36 or 32", "32 or 36"), encoding="utf-8")
    expect(page.locator(".notice")).to_contain_text("The rules have changed.")
    expect(page.locator(".diagnostic[data-severity=error]")).to_have_count(0)
    button(page, "Run a playtest").click()
    expect(page.frame_locator("iframe").locator("p")).to_have_text("{'cards': 32, 'chosen': 2}")


def test_the_set_up_warns_of_faulty_rules_and_names_the_players(page, site, mine, folder):
    mine.write_text(FAULTY, encoding="utf-8")
    page.goto(f"{site.address}#/game/mine")
    expect(button(page, "Deal anyway")).to_be_enabled()
    mine.write_text(TINY, encoding="utf-8")
    page.get_by_label("Your name").fill("wren")
    expect(page.locator(".bar h1")).to_have_text("Tiny")
    page.get_by_label("Seat 1").select_option("Random bot")
    expect(page.locator("form .error:visible, .diagnostic")).to_have_count(0)
    button(page, "Deal").click()
    next_move(page)
    record = adut.Record.load(folder / "saves" / f"{page.url.split('/')[-2]}-1.json")
    assert (record.players, record.names) == (("person", "random"), ("wren", "Finch"))
    page.goto(f"{site.address}#/game/mine")
    expect(page.get_by_label("Your name")).to_have_value("wren")


def test_an_opened_record_tells_who_won_and_who_played(page, site, mine, tmp_path):
    hands = "phase deal { move [AS] to hand of seat 0; move [2S] to hand of seat 1 }"
    mine.write_text(re.sub("phase deal.*", hands, ONE_TRICK), encoding="utf-8")
    (seat,) = site.open("mine", ["random", "person"], host=1, names=["Wren", "Ann"])
    seat.play()
    (tmp_path / "lost.json").write_bytes(seat.ask("GET", "/record").content)
    page.goto(f"{site.address}#/")
    page.locator("input[type=file]").set_input_files(tmp_path / "lost.json")
    expect(page.locator(".stepper")).to_be_visible()
    assert cards_in(page, ".hand") == ["2S", "AS"]
    page.get_by_role("link", name="Back to the table").click()
    expect(page.get_by_role("heading", name="Wren wins.")).to_be_visible()
    expect(page.locator(".felt")).not_to_contain_text(re.compile("You|Strong bot"))
    expect(page.locator("[data-plate='0']")).to_contain_text("Random bot")


def test_a_player_is_told_what_is_wrong_in_plain_words(page, site, mine, tmp_path):
    def told(words):
        expect(page.get_by_role("alert").filter(has_text=words)).to_be_visible()
        assert not PROGRAMMERS_TEXT.search(page.locator("body").inner_text())

    (seat,) = site.open("mine")
    page.goto(f"{site.address}#/table/{seat.table}")
    told("This link is cut short.")
    page.goto(f"{seat.link}й")
    told("does not lead to a seat")
    mine.write_text(TINY + "phase {\n", encoding="utf-8")
    page.goto(f"{site.address}#/admin/wrong")
    told("Only whoever runs this server")
    (tmp_path / "notes.txt").write_text("Trumps?", encoding="utf-8")
    page.locator("input[type=file]").set_input_files(tmp_path / "notes.txt")
    told("This is not a game record")

    page.goto(f"{site.address}#/game/oh_hell")
    expect(button(page, "Deal")).to_be_enabled()
    page.get_by_label("Deal every hand").select_option("17")
    page.get_by_label("Number of players").select_option("4")
    expect(page.get_by_role("alert")).to_have_text(
        "These choices do not go together. "
        "The rules require that hand size × count of players is less than 52."
    )
    expect(button(page, "Deal")).to_be_disabled()
    expect(page.locator(".rules h2").first).to_be_visible()
    expect(page.locator(".rules")).not_to_contain_text("phase deal")


def test_the_lobby_and_the_set_up_can_be_read_and_tapped_on_a_phone(page, site):
    def too_small():
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        return page.locator("body *:visible").evaluate_all(
            """parts => parts.filter(part => {
              const { width, height } = part.getBoundingClientRect();
              const size = parseFloat(getComputedStyle(part).fontSize);
              if (part.matches("a, button, input, select, summary") && Math.min(width, height) < 44)
                return true;
              return size < (part.matches("input, select") ? 16 : 13);
            }).map(part => part.outerHTML.slice(0, 80))"""
        )

    hold(page, *site.open("mine", names=["W" * 24, "M" * 24]))
    page.set_viewport_size(PHONE)
    page.goto(f"{site.address}#/")
    button(page, "Forget this table of Tiny").tap()
    assert too_small() == []
    page.goto(f"{site.address}#/game/spades")
    expect(button(page, "Deal")).to_be_enabled()
    assert too_small() == []
