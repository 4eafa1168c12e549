"""Playing, undoing and keeping games, over HTTP."""

import errno
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import adut
from adut.web import frames, registry, saves, table
from support import play_randomly
from support.table import TINY, Seat, serving


def saved(folder, seat, game=1):
    return adut.Record.load(folder / "saves" / f"{seat.table}-{game}.json")


def hand(frame):
    return next(z["cards"] for z in frame["view"]["zones"] if z["role"] == "hand" and z["visible"])


def test_each_seat_is_sent_exactly_its_own_view_of_every_move(site):
    seats = site.open("forhend_i_bekhend", ["person", "person"], seed=str(2**64 - 1))
    state = adut.load("forhend_i_bekhend").start(seed=2**64 - 1)
    told = [seat.frame()["view"]["events"] for seat in seats]
    for version in range(12):
        move = state.legal_moves()[-1]
        assert seats[state.player].post("/moves", version=version, move=move).status_code == 204
        state.play(move)
        for number, seat in enumerate(seats):
            update = seat.ask("GET", params={"after": version}).json()
            (frame,) = update["frames"]
            told[number] += frame["view"]["events"]
            assert update["setup"] is None
            whole = {**frame["view"], "events": told[number]}
            assert whole == state.view(number).model_dump(mode="json")


def test_a_page_that_is_too_far_behind_starts_afresh(site, monkeypatch):
    monkeypatch.setattr(frames, "FRAMES_KEPT", 2)
    (seat,) = site.open("odynadtsiat")
    seat.play(3)
    version = seat.frame()["version"]
    assert len(seat.ask("GET", params={"after": version - 2}).json()["frames"]) == 2
    for after in (version - 3, version + 1):
        update = seat.ask("GET", params={"after": after}).json()
        assert update["setup"]
        assert update["frames"][0]["view"]["events"][0]["kind"] == "deal"


def test_of_a_move_sent_many_times_at_once_one_counts(site, folder):
    first, _ = site.open("hearts", ["person", "person", "random", "random"], seed="1")[:2]
    frame = first.turn()  # the first of three cards to pass: the seat stays in turn
    moves = hand(frame)[:8]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda m: first.post("/moves", version=frame["version"], move=m), moves)
    assert sorted(answer.status_code for answer in answers) == [204] + [409] * 7
    assert len(saved(folder, first).moves) == frame["version"] + 1


def test_wrong_moves_are_explained_and_change_nothing(site, mine):
    mine.write_text(TINY.replace("deal 2 cards", "deal 13 cards"), encoding="utf-8")
    leader, second = site.open("mine", ["person", "person"], seed="1")
    assert second.post("/moves", move=hand(second.frame())[0]).json() == {
        "detail": "It is not your turn."
    }
    led = next(c for c in hand(leader.frame()) if c[-1] == hand(second.frame())[0][-1])
    leader.post("/moves", move=led)
    before = second.frame()
    revoke = second.post("/moves", move=next(c for c in hand(before) if c[-1] != led[-1]))
    assert (revoke.status_code, revoke.json()["rule"]) == (422, "follow_suit")
    assert second.post("/moves", move="fly").status_code == 422
    assert second.post("/moves", version=0, move=hand(before)[0]).status_code == 409
    assert second.frame() == before


def test_undo_goes_back_to_before_my_last_move_under_a_new_version(site, folder):
    (seat,) = site.open("odynadtsiat", seed="3")
    seat.turn()
    assert seat.post("/undo").status_code == 409
    seat.play(2)
    before, record = seat.frame(), saved(folder, seat)
    (move,) = seat.play(1)
    undone = seat.frame()
    assert seat.post("/undo").status_code == 204
    assert seat.frame()["view"] == before["view"]
    assert saved(folder, seat) == record
    for stale in (before, undone):
        assert seat.post("/moves", version=stale["version"], move=move).status_code == 409
    assert seat.play(1) == [move]
    assert seat.frame()["view"] == undone["view"]


def test_undo_is_refused_between_people_and_once_the_cards_are_shown(site):
    first, _ = site.open("mine", ["person", "person"])
    first.post("/moves", move=hand(first.frame())[0])
    assert "only against bots" in first.post("/undo").json()["detail"]
    (alone,) = site.open("mine")
    alone.play()
    assert alone.post("/undo").json()["detail"] == "The game is over."


def test_the_hint_and_the_bots_find_the_winning_move(site, mine):
    mine.write_text(
        """use french
        players 4
        first dealer: seat 3
        phase pick { each player: ask player "Pick" to choose a number from 0..9 {
          add 9 - difference(number, 6) to score
        } }
        end done when deal is 1""",
        encoding="utf-8",
    )
    (seat,) = site.open("mine", ["person", "casual", "strong", "expert"])
    assert seat.post("/hint").json()["moves"][0] == "6"
    seat.play()
    assert seat.frame()["view"]["scores"] == [3, 9, 9, 9]


def test_a_finished_game_can_be_downloaded_opened_and_stepped_through(site, monkeypatch):
    monkeypatch.setattr(frames, "FRAMES_IN_REVIEW", 5)
    (seat,) = site.open("mine", seed=str(2**63 + 1))
    seat.play()
    text = seat.ask("GET", "/record").text
    record = adut.Record.loads(text)
    assert (record.seed, record.replay().scores) == (2**63 + 1, seat.frame()["view"]["scores"])

    (reader,) = site.seats(site.post("api/records", content=("\ufeff" + text).encode()))
    pages = [reader.ask("GET", "/review", params={"start": start}).json() for start in (0, 5)]
    assert (pages[0]["moves"], pages[0]["seed"]) == (8, str(2**63 + 1))
    shown = [frame["view"]["zones"] for page in pages for frame in page["frames"]]
    assert shown == [state.full_view().model_dump(mode="json")["zones"] for state in record.steps()]


def test_an_unfinished_record_goes_on_from_the_seat_in_turn(site, mine):
    state = adut.load(mine).start(seed=1)
    play_randomly(state, 1, moves=1)
    (seat,) = site.seats(site.post("api/records", content=adut.Record.of(state).dumps()))
    assert seat.frame()["view"] == state.view(1).model_dump(mode="json")
    assert seat.ask("GET", "/review").status_code == 409


def test_a_move_that_cannot_be_saved_is_not_made(site, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (seat,) = site.open("mine")
    before = seat.frame()
    with monkeypatch.context() as patch:
        patch.setattr(saves.Saves, "save_record", full)
        answer = seat.post("/moves", move=hand(before)[0])
    assert answer.status_code == 507
    assert "No space left" in answer.json()["detail"]
    assert seat.frame() == before
    assert len(seat.play()) == 4


def test_a_bot_that_fails_is_reported_and_tried_again(site, monkeypatch):
    (seat,) = site.open("mine")
    with monkeypatch.context() as patch:
        patch.setitem(table.BOTS, "random", "no such bot")
        seat.post("/moves", move=hand(seat.frame())[0])
        update = seat.ask("GET", params={"after": 1, "wait": True}).json()
    assert update["frames"] == []
    assert "could not move" in update["trouble"]
    assert len(seat.play()) == 3


def test_a_damaged_save_is_reported(tmp_path, mine):
    with serving(tmp_path, mine) as site:
        (seat,) = site.open("mine")
    (tmp_path / f"{seat.table}-1.json").write_text("{", encoding="utf-8")
    with serving(tmp_path, mine) as again:
        answer = Seat(again, seat.table, seat.token).ask("GET")
    assert answer.status_code == 410
    assert "damaged" in answer.json()["detail"]


@pytest.fixture
def pondering(monkeypatch):
    """Makes the expert bot think until the event is set."""
    done, live_bot = threading.Event(), table.live_bot

    def slow(spec):
        if spec == "best":
            assert done.wait(600)
        return live_bot("random")

    monkeypatch.setattr(table, "live_bot", slow)
    yield done
    done.set()


def test_a_bots_move_is_dropped_if_an_undo_came_first(site, folder, pondering):
    (seat,) = site.open("mine", ["person", "expert"])
    seat.post("/moves", move=hand(seat.frame())[0])
    assert seat.post("/undo").status_code == 204
    pondering.set()
    for thread in threading.enumerate():
        if seat.table in thread.name:
            thread.join()
    assert saved(folder, seat).moves == ()


def test_fifty_tables_lose_no_move_while_fifty_bots_think(site, folder, pondering, monkeypatch):
    monkeypatch.setattr(registry, "TABLES_IN_MEMORY", 10)  # so tables also come and go from disk
    thinking = [site.open("mine", ["expert", "person"], host=1)[0] for _ in range(50)]

    def play(_):
        (seat,) = site.open("mine")
        return seat, seat.play(2)

    with ThreadPoolExecutor(50) as pool:
        played = list(pool.map(play, range(50)))
    for seat, made in played:
        record = saved(folder, seat)
        movers = [state.player for state in record.steps()]
        assert [move for move, by in zip(record.moves, movers, strict=False) if by == 0] == made
        assert len(record.moves) == 5  # a whole deal, and the bot's lead to the next
    assert all(saved(folder, seat).moves == () for seat in thinking)
    pondering.set()
    assert all(seat.turn()["version"] == 1 for seat in thinking)
