"""`adut run` and `adut replay`."""

import json
import re
from pathlib import Path

import pytest

import adut
from support import SOME_BUNDLED

# The rules put every card in its place, so that the whole match is known beforehand.
FIXED = """game "Fixed"
use french, tricks
players 2
first dealer: seat 1
next dealer: seat 1
score "Tricks won": highest wins
zone spare: hidden
value bid per player: number

phase deal {
  move [AS 2H] to hand of seat 0
  move [KS 3H] to hand of seat 1
  set trump to clubs
}
phase bidding {
  each player: ask player "Bid" to choose a number from [1]: set bid to number
}
phase play {
  play tricks led by seat 0 {
    rule spades_first: must play spades
    after each trick { if winner is seat 1: announce "Revenge!" }
  }
}
phase count { each player: add tricks * deal to score }
end two when deal is 2
"""
FAULTY = FIXED.replace("phase count {", "phase count { if deal is 2 { deal 60 cards to spare };")


def test_a_match_is_told_as_a_player_would_follow_it(cli):
    Path("fixed.game").write_text(FIXED)
    done = cli("run", "fixed.game", "--seed", 5)
    assert done.status == 0
    assert done.out.startswith("""\
Fixed
Seat 0: random. Seat 1: random. Seed 5.

Deal 1: Seat 1 deals.
  Seat 0 gets A♠ 2♥ from the stock.
  Seat 1 gets K♠ 3♥ from the stock.
  Trump: clubs.
  Bidding:
    Seat 0 chooses 1. Bid: 1.
    Seat 1 chooses 1. Bid: 1.

  Trick   Seat 0  Seat 1  Taken by
      1   >A♠      K♠     Seat 0
      2   >2♥      3♥     Seat 1    Revenge!
  Bid      1       1
  Tricks   1       1

  Tricks won for Seat 0: +1, making 1.
""")
    assert done.out.endswith("""
Score sheet: Tricks won
  Deal  Seat 0  Seat 1
     1  1       1
     2  3 (+2)  3 (+2)

Seats 0 and 1 draw. The seed was 5.
""")


def test_the_printed_seed_gives_the_same_match_again(cli):
    first = cli("run", "odynadtsiat").out
    assert cli("run", "odynadtsiat", "--seed", re.search(r"Seed (\d+)", first)[1]).out == first


def test_telling_deals_as_they_end_changes_nothing(cli, monkeypatch):
    at_the_end = cli("run", "schnapsen", "--seed", 1).out
    monkeypatch.setattr("adut.cli.run._SECONDS_BETWEEN_LOOKS", -1)
    assert cli("run", "schnapsen", "--seed", 1).out == at_the_end


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_every_game_is_told_in_full_and_replays_alike(cli, name):
    short = ["--set", "deals=2"] if "deals" in adut.load(name).options else []
    told = cli("run", name, *short, "--seed", 3, "--record", "match.json").out
    view = adut.Record.load("match.json").replay().full_view()
    winners = re.findall(r"^ +\d+ .*>.*?  (Seat \d(?:'s \w+)?)(?:  |$)", told, re.MULTILINE)
    assert winners == [event.owner.label for event in view.events if event.kind == "trick"]
    assert all(each.text in told for each in view.events if each.kind in ("announce", "score"))
    assert view.result in told.splitlines()[-1]
    assert cli("replay", "match.json").out == told


def test_json_agrees_between_run_replay_and_the_library(cli):
    words = "run odynadtsiat --set cards=32 --seed 4 --record a.json --json"
    ran, state = json.loads(cli(*words.split()).out), adut.Record.load("a.json").replay()
    assert (ran["scores"], ran["winners"]) == (state.scores, state.winners)
    assert (ran["seed"], ran["options"]["cards"], ran["finished"]) == (4, 32, True)
    assert json.loads(cli("replay", "a.json", "--json").out) == ran


def test_a_record_replays_after_its_rule_file_has_gone(cli):
    Path("fixed.game").write_text(FIXED)
    told = cli("run", "fixed.game", "--record", "a.json").out
    Path("fixed.game").unlink()
    assert cli("replay", "a.json").out == told


@pytest.mark.parametrize("command", ["run", "play"])
def test_an_existing_file_is_overwritten_only_by_force(cli, command):
    Path("a.json").write_text("mine")
    words = command, "kuhn_poker", "--bots", "random", "--record", "a.json"
    done = cli(*words)
    assert (done.status, done.out, Path("a.json").read_text()) == (2, "", "mine")
    assert "--force" in done.err
    assert cli(*words, "--force").status == 0
    assert adut.Record.load("a.json").title == "Kuhn Poker"


def test_a_fault_is_shown_after_the_play_that_led_to_it_and_is_recorded(cli):
    Path("faulty.game").write_text(FAULTY)
    ran = cli("run", "faulty.game", "--seed", 9, "--record", "a.json")
    replayed = cli("replay", "a.json")
    assert ran.out == replayed.out
    assert ran.out.count("Revenge!") == 2
    for done in ran, replayed:
        assert done.status == 1
        assert "faulty.game:24:" in done.err
        assert "Seed 9 shows it." in done.err
    assert json.loads(cli("replay", "a.json", "--json").out)["diagnostics"][0]["seed"] == 9


def test_replay_names_the_file_and_its_first_bad_move(cli):
    Path("fixed.game").write_text(FIXED)
    cli("run", "fixed.game", "--record", "a.json")
    record = json.loads(Path("a.json").read_text())
    record["moves"][2:4] = ["2H", "3H"]
    Path("a.json").write_text(json.dumps(record))
    for words in ("replay", "a.json"), ("play", "--resume", "a.json"):
        done = cli(*words)
        assert (done.status, done.out) == (1, "")
        assert re.search(r"a\.json: .* move 3 \('2H'\).*spades_first", done.err)
    assert "move 3" in json.loads(cli("replay", "a.json", "--json").out)["error"]


def test_replay_for_a_seat_hides_what_that_seat_did_not_see(cli):
    cli("run", "odynadtsiat", "--record", "a.json")
    told = cli("replay", "a.json", "--seat", 1).out
    assert set(re.findall(r"Seat 0 (?:is dealt|draws) ([^.]+)", told)) == {"6 cards", "a card"}
    assert "Seat 1 draws a card" not in told
    assert cli("replay", "a.json", "--seat", 2).status == 2


def test_replay_of_a_match_that_is_not_over_says_so(cli):
    adut.Record.of(adut.load("odynadtsiat").start(1, dealer=0)).save("a.json")
    assert "The match is not over: Seat 1 is to move." in cli("replay", "a.json").out
    assert json.loads(cli("replay", "a.json", "--json").out)["finished"] is False


def test_cards_laid_in_a_row_are_told_together_and_a_card_asked_for_is_drawn(cli):
    Path("a.game").write_text("""use french
players 2
first dealer: seat 1
deck { ranks A in spades
       ranks A K in hearts }
zone crib per player: private
phase deal: move hearts to hand of seat 0
phase discard {
  repeat 2 times: ask seat 0 secretly "Discard" to choose a card from hand: move card to crib
  ask seat 0 "More?" { may ask_for_more: deal 1 card to hand }
}
end once when deal is 1
""")
    told = cli("run", "a.game", "--record", "a.json").out
    assert re.search(r"Discard:\n    Seat 0 lays (A♥ K♥|K♥ A♥) \(crib\)\.\n", told)
    assert "    Seat 0: ask for more. Seat 0 draws A♠.\n" in told
    assert "Seat 0 lays 2 cards (crib)." in cli("replay", "a.json", "--seat", 1).out


def test_a_name_without_its_ending_and_a_folder_are_told_apart(cli, tmp_path):
    (tmp_path / "mine.game").write_text("extends agram")
    (tmp_path / "rules").mkdir()
    assert "Did you mean `mine.game`?" in cli("run", "mine").err
    assert "is a folder" in cli("run", "rules").err


def test_tricks_that_are_written_out_are_told_as_tricks(cli):
    path = Path(__file__).parent.parent / "secrecy" / "files" / "tricks_written_out.game"
    told = cli("run", str(path), "--seed", 1).out
    dealer = re.search(r"Deal 1: (Seat \d) deals", told)[1]
    rows = re.findall(r"^ +(\d) +>?\w+\S +>?\w+\S +(Seat \d)", told, re.MULTILINE)
    assert rows == [("1", dealer), ("2", dealer), ("3", dealer)]


@pytest.mark.parametrize("command", [("run", "fixed.game", "--seed", 1), ("replay", "m.json")])
def test_one_deal_is_told_alone(cli, command):
    Path("fixed.game").write_text(FIXED)
    cli("run", "fixed.game", "--seed", 1, "--record", "m.json", "--deal", 1)
    first, last = (cli(*command, "--deal", deal).out for deal in (1, 2))
    assert re.findall(r"Deal \d", first + last) == ["Deal 1", "Deal 2"]
    assert re.findall(r"^ +(\d) +(\d) +(\d)$", first, re.MULTILINE) == [("1", "1", "1")]
    assert "The match goes on after deal 1." in first
    assert "Seats 0 and 1 draw." in last
    told = json.loads(cli(*command, "--deal", 2, "--json").out)
    assert ({event["deal"] for event in told["events"]}, told["scores"]) == ({2}, [3, 3])
    beyond = cli(*command, "--deal", 3)
    assert (beyond.status, beyond.err) == (2, "error: There is no deal 3: the match has 2 deals.\n")
    assert cli(*command, "--deal", 0).status == 2
