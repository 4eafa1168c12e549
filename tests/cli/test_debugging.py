"""`--trace`, `--at` and `--show`, and the table that a failing example shows."""

import json
from pathlib import Path

import pytest

import adut

# Every card is named and every move forced: seat 0 takes the spades, and seat 1 the hearts.
RULES = """use french, tricks
players 2
first dealer: seat 1
next dealer: seat 1
value bid per player: number
value mark: number = 7, hidden, bookkeeping
pile heap: hidden
combination pairs: 2 cards of one rank
phase deal {
  move [AS 2H] to hand of seat 0; move [KS 3H] to hand of seat 1
  move 9C to heap; move 9D to heap; move 9S to heap
}
phase play { play tricks led by seat 0 { rule spades_first: must play spades } }
phase count { each player { add tricks * deal to score }; set bid of seat 0 to 6 }
end two when deal is 2
"""


@pytest.fixture
def replay(cli):
    Path("two.game").write_text(RULES)
    assert cli("run", "two.game", "--seed", 1, "--record", "two.json").status == 0
    return lambda *words: cli("replay", "two.json", *words)


def shown(replay, *words):
    answers = json.loads(replay(*words, "--json").out)["shown"]
    return [(each["owner"], each["value"]) for each in answers]


@pytest.mark.parametrize(
    ("where", "expression", "answers"),
    [
        (("--at", 0), "hand", [("Seat 0", ["AS", "2H"]), ("Seat 1", ["KS", "3H"])]),
        (("--at", 1), "trick", [(None, ["AS"])]),
        (("--at", 1), "count of led in hand", [("Seat 0", 0), ("Seat 1", 1)]),
        (("--at", 2), "winner is seat 0 and mark is 7", [(None, True)]),
        (("--at", 2), "top of heap", [(None, "9S")]),
        (("--at", 2), "pairs in (heap except 9D)", [(None, [["9S", "9C"]])]),
        (("--at", 4), "deal * 10 + total of tricks", [(None, 20)]),
        (("--deal", 1), "deal * 10 + total of tricks", [(None, 12)]),
        (("--deal", 1), "bid", [("Seat 0", 6), ("Seat 1", None)]),
        ((), "score of dealer", [(None, 3)]),
    ],
)
def test_an_expression_is_worked_out_in_a_position(replay, where, expression, answers):
    assert shown(replay, *where, "--show", expression) == answers


def test_answers_are_printed_with_their_position_and_faults(replay):
    done = replay("--deal", 1, "--show", "trump", "--show", "bid + 1")
    assert done.out.splitlines() == [
        "As deal 1 ends:",
        "trump  -> none",
        "bid + 1",
        "  Seat 0  -> 7",
        "  Seat 1  -> fault: `bid` is read before it has been set.",
    ]
    assert done.status == 1 and "<show>:1:1" in done.err


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (("--at", 9), 2, "There is no move 9: the record has 8 moves."),
        (("--at", -1), 2, "--at"),
        (("--at", 1, "--deal", 1), 2, "not both"),
        (("--seat", 0, "--show", "stock"), 2, "see every card"),
        (("--seat", 0, "--trace"), 2, "see every card"),
        (("--seat", 5), 2, "There is no seat 5"),
        (("--show", "trumpp"), 1, "Did you mean `trump`?"),
        (("--show", "1 +\x1b[2J"), 1, "error[syntax]"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_told(replay, words, status, message):
    done = replay(*words)
    assert (done.status, done.out) == (status, "")
    assert message in done.err and "\x1b" not in done.err


def test_stopping_at_a_move_shows_the_whole_table_but_not_to_a_seat(replay):
    table = replay("--at", 1).out.partition("The table after 1 move, in deal 1, phase play:")[2]
    for fact in ("mark: 7", "heap, from the bottom up: 9♣ 9♦ 9♠", "Legal for Seat 1: K♠"):
        assert fact in table
    assert "9♣" not in replay("--at", 1, "--seat", 0).out.partition("Trick")[2]
    assert "table" not in json.loads(replay("--at", 1, "--seat", 0, "--json").out)


def test_a_trace_leaves_the_match_as_it_is_and_replays_alike(cli):
    plain = cli("run", "euchre", "--seed", 3, "--json", "--record", "plain.json")
    traced = cli("run", "euchre", "--seed", 3, "--json", "--record", "traced.json", "--trace")
    assert Path("plain.json").read_text() == Path("traced.json").read_text()
    told = json.loads(traced.out)
    assert json.loads(cli("replay", "plain.json", "--trace", "--json").out) == told
    assert sum(line["text"].startswith("Move ") for line in told.pop("trace")) == told["moves"]
    assert told == json.loads(plain.out)


def test_a_trace_names_the_place_of_each_line_of_one_deal(replay):
    lines = [" ".join(line.split()) for line in replay("--trace", "--deal", 2).out.splitlines()]
    assert "two.game:13 rule spades_first: must play spades -> takes away 2♥" in lines
    assert "two.game:14 add tricks * deal to score -> score of Seat 0 = 3 (was 1)" in lines
    assert [line for line in lines if "deals." in line] == ["Deal 2: Seat 1 deals."]


def test_a_fault_before_the_first_move_is_traced(cli):
    Path("bad.game").write_text(RULES)
    record = adut.Record.of(adut.load("bad.game").start(1)).dumps()
    for name, text in (("bad.game", RULES), ("bad.json", record)):
        Path(name).write_text(text.replace("move 9C to heap", "add bid of dealer to mark"))
    for done in (cli("run", "bad.game", "--trace"), cli("replay", "bad.json", "--trace")):
        assert done.status == 1 and "error[unset-value]" in done.err
        assert "add bid of dealer to mark" in done.out.splitlines()[-2]


def test_a_failing_example_shows_the_table_as_it_stood_at_each_failure(cli):
    example = """example "Wrong" {
      play AS
      expect tricks of seat 0 is 1
      turn seat 0
      play KS, 3H
    }
    example "Right" { play AS }"""
    Path("two.game").write_text(RULES + example)
    _, first, second = cli("test", "two.game").out.split("The table after ")
    assert first.startswith("1 move") and "trick: A♠" in first and "hand: K♠ 3♥" in first
    assert second.startswith("2 moves") and "taken: A♠ K♠" in second
    wrong, right = json.loads(cli("test", "two.game", "--json", "--trace").out)["files"][0][
        "examples"
    ]
    assert ([table["moves"] for table in wrong["tables"]], "tables" in right) == ([1, 2], False)
    verdicts = [(x["line"], x["results"]) for x in wrong["trace"] if (x["line"] or 0) > 15]
    assert verdicts == [(17, ["ok"]), (18, ["FAILED"]), (19, ["FAILED"]), (20, ["FAILED"])]
