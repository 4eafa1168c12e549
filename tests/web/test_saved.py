"""Finding, keeping and deleting tables, and who may."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import adut
from adut.storage import InUse, WriteLock
from adut.web import registry, summaries
from adut.web.access import Access
from adut.web.messages import Refused
from support import play_randomly
from support.table import TINY, Seat, play_out, serving

RELEASED = Path(__file__).parent.parent / "release" / "0.1.0"


def listed(site, *seats, key=None):
    held = [{"table": seat.table, "token": seat.token} for seat in seats]
    return site.post("api/saved", json={"seats": held}, headers=bearer(key)).json()


def bearer(key):
    return {"authorization": f"Bearer {key}"} if key else {}


def players(seat, path=""):
    return [tuple(each.values()) for each in seat.ask("GET", path).json()["setup"]["players"]]


def test_the_admin_finds_every_table_after_a_restart_and_nobody_else_does(tmp_path, mine):
    with serving(tmp_path, mine) as site:
        host, guest = site.open("mine", ["person", "person"], names=["Ann"])
        (alone,) = site.open("mine")
        alone.play()
    with serving(tmp_path, mine) as site:
        latest, first = listed(site, key=site.admin_key)["tables"]
        assert (latest["table"], latest["game"]["finished"]) == (alone.table, True)
        assert first["tokens"] == {"0": host.token, "1": guest.token}
        assert first["game"]["players"][0]["name"] == "Ann"

        for key in (None, host.token, site.admin_key[:-1]):
            assert listed(site, key=key) == {"admin": False, "more": True, "tables": []}
            assert site.post("api/admin", headers=bearer(key)).status_code in (401, 403)
        (own,) = listed(site, guest, Seat(site, alone.table, guest.token))["tables"]
        assert (own["held"], own["tokens"]) == ({"1": guest.token}, {})
        host, guest = (Seat(site, each.table, each.token) for each in (host, guest))
        assert host.ask("GET", "/invitations").json()["tokens"]["1"] == guest.token
        assert guest.ask("GET", "/invitations").status_code == 403


def test_a_listing_replays_only_the_games_that_have_changed(tmp_path, mine, monkeypatch):
    def deals(site):
        return [each["game"]["deal"] for each in listed(site, key=site.admin_key)["tables"]]

    (tmp_path / "summaries.cache").write_text("damaged", encoding="utf-8")
    with serving(tmp_path, mine) as site:
        (seat,) = site.open("mine")
        assert deals(site) == [1]
        seat.play(3)
        assert deals(site) == [2]
    monkeypatch.delattr(summaries, "replayed")
    with serving(tmp_path, mine) as site:
        assert deals(site) == [2]


def test_a_released_table_gets_new_links_and_keeps_its_old_ones(tmp_path):
    pinned = json.loads((RELEASED / "tables.json").read_text(encoding="utf-8"))["second game"]
    for path in (RELEASED / "tables").glob(f"{pinned['table']}*"):
        shutil.copy(path, tmp_path)
    with serving(tmp_path) as site:
        (table,) = listed(site, key=site.admin_key)["tables"]
        for tokens in (table["tokens"].values(), pinned["seats"]):
            setups = [
                Seat(site, table["table"], each).ask("GET").json()["setup"] for each in tokens
            ]
            assert [setup["seat"] for setup in setups] == [0, 1]


def test_links_outlast_the_key(tmp_path, mine):
    with serving(tmp_path, mine) as site:
        (seat,), old = site.open("mine"), site.admin_key
    (tmp_path / "admin.key").unlink()
    with serving(tmp_path, mine) as site:
        assert not listed(site, key=old)["admin"]
        assert Seat(site, seat.table, seat.token).ask("GET").status_code == 200


def test_a_ticket_stands_for_the_key_once():
    access = Access("key")
    ticket = access.new_ticket()
    assert not access.is_admin(ticket)
    assert access.redeem(ticket) == access.redeem("key") == "key"
    with pytest.raises(Refused):
        access.redeem(ticket)


def test_only_the_admin_deletes_a_table_and_all_its_games_go(site, folder):
    (seat,), (other,) = site.open("mine"), site.open("mine")
    seat.post("/restart", same_seed=False)
    address = f"api/tables/{seat.table}"
    assert [site.delete(address).status_code, seat.ask("DELETE").status_code] == [401, 403]
    with WriteLock(folder / "saves" / f"{seat.table}-1.json"):
        assert site.delete(address, headers=bearer(site.admin_key)).status_code == 409
    assert len(list((folder / "saves").glob(f"{seat.table}*"))) == 3

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(seat.ask, "GET", params={"after": 1, "wait": True})
        seat.frame()
        assert site.delete(address, headers=bearer(site.admin_key)).status_code == 204
        waiting.result(timeout=10)
    assert seat.ask("GET").status_code == 404
    assert list((folder / "saves").glob(f"{seat.table}*")) == []
    assert other.ask("GET").status_code == 200


@pytest.mark.parametrize("suffix", [".seats", "-1.json"])
def test_a_damaged_table_is_listed_and_can_be_deleted(tmp_path, mine, suffix):
    with serving(tmp_path, mine) as site:
        (seat,) = site.open("mine")
        (tmp_path / f"{seat.table}{suffix}").write_text("{", encoding="utf-8")
        assert [each["game"] for each in listed(site, key=site.admin_key)["tables"]] == [None]
        site.delete(f"api/tables/{seat.table}", headers=bearer(site.admin_key))
    assert [path.name for path in tmp_path.iterdir()] == ["admin.key"]


def test_a_record_that_another_program_writes_is_left_to_it(tmp_path, mine):
    with serving(tmp_path / "saves", mine) as site:
        (seat,) = site.open("mine")
    path = tmp_path / "saves" / f"{seat.table}-1.json"
    with serving(tmp_path / "saves", mine) as site:
        seat = Seat(site, seat.table, seat.token)
        with WriteLock(path):
            answer = seat.ask("GET")
        assert (answer.status_code, "terminal" in answer.text) == (409, True)
        assert len(seat.play()) == 4


def test_a_table_that_has_left_memory_frees_its_record(tmp_path, mine, monkeypatch):
    monkeypatch.setattr(registry, "TABLES_IN_MEMORY", 1)
    with serving(tmp_path, mine) as site:
        (first,), _, (last,) = (site.open("mine") for _ in range(3))
        WriteLock(tmp_path / f"{first.table}-1.json").release()
        with pytest.raises(InUse):
            WriteLock(tmp_path / f"{last.table}-1.json")


def test_a_record_that_was_changed_behind_the_servers_back_is_read_again(site, folder):
    first, _ = site.open("mine", ["person", "person"])
    path = folder / "saves" / f"{first.table}-1.json"
    state = adut.Record.load(path).replay()
    mine, theirs = state.legal_moves()
    state.play(theirs)
    adut.Record.of(state).save(path, overwrite=True)
    assert first.post("/moves", move=mine).status_code == 409
    assert adut.Record.load(path).moves == (theirs,)
    assert first.frame()["view"] == state.view(0).model_dump(mode="json")


def test_a_finished_game_stays_readable_after_the_next_begins(site, mine):
    host, guest = site.open("mine", ["person", "person"], names=["Ann", "Bo"])
    play_out(host, guest)
    record, review = (guest.ask("GET", path).text for path in ("/record", "/review"))
    mine.write_text(TINY.replace("players 2", "players 3").replace("Tiny", "Three"), "utf-8")
    host.post("/restart", same_seed=False)
    host.post("/restart", same_seed=True)

    assert guest.ask("GET", "/rounds/1/record").text == record
    assert guest.ask("GET", "/rounds/1/review").text == review
    assert "Tiny" in guest.ask("GET", "/rounds/1/rules").text
    assert players(guest, "/rounds/1") == [("Ann", "Person"), ("Bo", "Person")]
    assert players(guest)[1:] == [("Bo", "Person"), (None, "Strong bot")]
    rounds = guest.ask("GET", "/rounds").json()
    assert [(each["title"], each["finished"]) for each in rounds] == [
        ("Tiny", True),
        ("Three", False),
        ("Three", False),
    ]
    # The second game was abandoned, and has the seed of the third.
    for number, status in {0: 404, 2: 409, 3: 409, 4: 404}.items():
        for path in ("", "/record", "/review"):
            assert guest.ask("GET", f"/rounds/{number}{path}").status_code == status


def test_a_new_game_has_the_edition_asked_for(site, mine):
    (seat,) = site.open("mine")
    began = seat.ask("GET").json()["setup"]["edition"]
    mine.write_text(TINY.replace("Tiny", "Second"), encoding="utf-8")
    second = site.get("api/games/mine").json()["edition"]
    mine.write_text(TINY.replace("Tiny", "Third"), encoding="utf-8")
    assert seat.post("/restart", same_seed=False, edition=second).status_code == 409
    assert seat.post("/restart", same_seed=False, edition=began).status_code == 204
    assert seat.frame()["view"]["title"] == "Tiny"


def test_names_reach_every_seat_and_the_record(site):
    host, guest = site.open("mine", ["person", "person"], names=["  Олена \t П "])
    version = host.frame()["version"]
    assert guest.ask("POST", "/name", json={"name": "<b>Bo</b>"}).status_code == 204
    told = host.ask("GET", params={"after": version}).json()["setup"]["players"]
    assert [each["name"] for each in told] == ["Олена П", "<b>Bo</b>"]
    play_out(host, guest)
    record = adut.Record.loads(guest.ask("GET", "/record").text)
    assert (record.players, record.names) == (("person", "person"), ("Олена П", "<b>Bo</b>"))


@pytest.mark.parametrize("name", ["ANN", "you", "Seat 0", "x" * 25, "a\x1b[2J", "a\u202eb"])
def test_a_name_that_would_mislead_is_refused(site, name):
    _, guest = site.open("mine", ["person", "person"], names=["Ann"])
    assert guest.ask("POST", "/name", json={"name": name}).status_code == 422
    assert players(guest)[1] == (None, "Person")
    table = {"game": "mine", "seats": ["person"] * 2, "host": 0, "names": ["Ann", name]}
    assert site.post("api/tables", json=table).status_code == 422


@pytest.mark.parametrize(
    ("recorded", "names", "told"),
    [
        (("search:7", "person"), ("", "Bo"), [(None, "Bot"), ("Bo", "Person")]),
        (("random", "search"), ("You", "B", "C"), [(None, "Random bot"), ("B", "Expert bot")]),
        ((), (), [(None, ""), (None, "")]),
    ],
)
def test_a_finished_record_keeps_its_players_and_has_no_you(site, mine, recorded, names, told):
    state = adut.load(mine).start(seed=1)
    play_randomly(state, 1)
    record = adut.Record.of(state, recorded).model_copy(update={"names": names})
    (seat,) = site.seats(site.post("api/records", content=record.dumps()))
    assert seat.ask("GET").json()["setup"]["spectator"]
    assert players(seat) == told
    assert seat.ask("GET", "/record").text == record.dumps()

    seat.post("/restart", same_seed=False)
    assert not seat.ask("GET").json()["setup"]["spectator"]
    assert players(seat) == [(None, "Person"), (None, "Strong bot")]
    assert players(seat, "/rounds/1") == told


@pytest.mark.parametrize(
    ("recorded", "keep", "host", "told"),
    [
        (("random", "person"), True, 1, [("A", "Random bot"), ("B", "Person")]),
        (("person", "person"), True, 0, [("A", "Person"), ("B", "Person")]),
        (("person", "os:getcwd"), True, 0, [("A", "Person"), (None, "Strong bot")]),
        (("person", "person"), False, 0, [("A", "Person"), (None, "Strong bot")]),
    ],
)
def test_an_unfinished_record_can_keep_its_players(site, mine, recorded, keep, host, told):
    record = adut.Record.of(adut.load(mine).start(seed=1), recorded)
    text = record.model_copy(update={"names": ("A", "B")}).dumps()
    answer = site.post("api/records", params={"keep_players": keep}, content=text)
    assert answer.json()["host"] == host
    assert players(site.seats(answer)[0]) == told
