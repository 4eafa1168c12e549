"""Rule files that change while they are served."""

import re

import adut
from adut.web import playtests
from adut.web.catalog import Catalog
from support import BUNDLED
from support.table import TINY


def test_named_files_come_first_and_hide_no_other_game(tmp_path):
    paths = [tmp_path / "a" / "hearts.game", tmp_path / "b" / "hearts.game"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(f"# All *about* <it>.\n{TINY}", encoding="utf-8")
    games = Catalog([*map(str, paths), "whist"]).listings()
    assert [game.name for game in games if game.own] == ["hearts-2", "hearts-3", "whist"]
    assert (games[0].title, games[0].about) == ("Tiny", "All *about* <it>.")
    assert {game.name for game in games} >= set(BUNDLED)


def test_the_edition_follows_every_file_that_a_game_draws_on(site, mine):
    def edition():
        return site.get("api/games/mine").json()["edition"]

    base = mine.with_name("base.game")
    mine.write_text('extends "base.game"\n', encoding="utf-8")
    editions = [edition()]
    for text in (TINY, TINY + "# more\n", TINY + "phase {\n", TINY):
        base.write_text(text, encoding="utf-8")
        editions.append(edition())
    assert len(set(editions)) == 4
    assert editions[1] == editions[4]


def test_a_broken_file_is_listed_with_its_diagnostics(site, mine):
    mine.write_text(TINY.replace("add tricks", "add trics"), encoding="utf-8")
    (problem,) = site.get("api/games/mine/diagnostics").json()
    assert (problem["line"], problem["remedy"]) == (9, "Did you mean `tricks`?")
    answer = site.post("api/tables", json={"game": "mine", "seats": ["person"], "host": 0})
    assert (answer.status_code, answer.json()["diagnostics"]) == (422, [problem])


def test_a_claim_that_is_not_proved_comes_with_its_line(site):
    claims = site.get("api/games/whist/claims").json()
    (place,) = claims["unproved"]["the match ends"]
    assert place["source_line"] == "end five when highest of score >= 5"
    assert (len(claims["proved"]), claims["sampled"]) == (5, ["the match ends"])


def test_a_game_keeps_its_rules_until_it_is_restarted_on_the_same_seed(site, mine, folder):
    options = "option kept: 1 or 2\noption gone: 1 or 2\noption same: 1 or 2\n"
    mine.write_text(TINY + options, encoding="utf-8")
    (seat,) = site.open("mine", options={"kept": "2", "gone": "2"})
    edited = TINY.replace("add tricks", "add 100").replace("players 2", "players 3")
    edited += "option kept: 1 or 2\noption gone: 3 or 4\noption same: 2 or 1\n"
    mine.write_text(edited, encoding="utf-8")
    seat.play()
    assert sum(seat.frame()["view"]["scores"]) == 4
    assert "100" not in seat.ask("GET", "/rules").json()["html"]

    assert seat.post("/restart", same_seed=True).status_code == 204
    setup = seat.ask("GET").json()["setup"]
    assert setup["options"] == {"kept": 2, "gone": 3, "same": 2}
    assert setup["seats"] == ["person", "random", "random"]
    seat.play()
    assert seat.frame()["view"]["scores"] == [200] * 3
    old, new = (adut.Record.load(folder / "saves" / f"{seat.table}-{n}.json") for n in (1, 2))
    assert (old.seed, len(old.moves), len(new.moves)) == (new.seed, 8, 12)


def test_new_rules_cannot_take_a_persons_seat_away(site, mine):
    mine.write_text(TINY.replace("players 2", "players 3"), encoding="utf-8")
    host, _ = site.open("mine", ["person", "random", "person"])
    mine.write_text(TINY, encoding="utf-8")
    assert "no seat" in host.post("/restart", same_seed=True).json()["detail"]


def test_the_rule_sheet_holds_no_markup_of_the_authors(site, mine):
    words = "<script>x</script> ![a](b.png) [c](d) <http://e.example> `<i>`"
    mine.write_text(f"# {words}\n" + TINY.replace("Tiny", words), encoding="utf-8")
    html = site.post("api/games/mine/rules", json={}).json()["html"]
    assert "&lt;script&gt;" in html
    assert not re.search(r"<(script|img|a|i)\b", html)


def test_a_slow_playtest_is_cut_short(site, monkeypatch):
    monkeypatch.setattr(playtests, "GAMES", 9)
    monkeypatch.setattr(playtests, "html", lambda found: f"{found.games} games")
    for seconds, told in ((60, "9 games"), (1e-9, "1 games")):
        monkeypatch.setattr(playtests, "SECONDS", seconds)
        page = site.get(site.post("api/games/mine/playtests", json={}).json()["page"])
        assert page.text == told
        assert page.headers["content-security-policy"].startswith("sandbox")
