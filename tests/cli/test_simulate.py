"""`adut simulate` and `adut compare`."""

import csv
import json
import re
import signal
from pathlib import Path

import pytest

from adut.cli import terminal

RULES = """game "Кости [bold]"
use french
players 2
option most: 9 or 0..9
phase play: ask dealer "?" to choose a number from 0..9 where number <= most {
  add number + 0 / most to score
  if number is 9: announce "=SUM(A1) [red]"
}
end three when deal is 3
"""


@pytest.fixture
def adut(cli, tmp_path):
    (tmp_path / "dice.game").write_text(RULES, encoding="utf-8")

    def command(line, status=0):
        done = cli(*line.split())
        assert done.status == status
        return done.err if status else done.out

    return command


def test_any_game_of_a_run_can_be_played_again(adut, tmp_path):
    found = json.loads(adut("simulate dice.game -n 50 --seed 3 --json --csv games.csv"))
    with open(tmp_path / "games.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert found["games"] == len(rows) == sum(found["wins"]) + found["draws"] == 50
    assert found["mean_scores"][1] == sum(int(row["score_1"]) for row in rows) / 50
    assert "announcement =SUM(A1) [red]" in rows[0]
    for engine in ("python", "native"):
        again = json.loads(
            adut(f"run dice.game --seed {rows[37]['seed']} --engine {engine} --json")
        )
        assert again["scores"] == [int(rows[37]["score_0"]), int(rows[37]["score_1"])]


def test_the_tables_fit_the_terminal_and_keep_text_as_text(adut):
    printed = adut("simulate dice.game -n 500 --seed 3")
    assert all(each in printed for each in ("First dealer", "Lead changes", "█", "[red]", "[bold]"))
    assert all(len(line) <= 80 and line == line.rstrip() for line in printed.splitlines())
    assert adut("simulate dice.game -n 500 --seed 3 --jobs 1") == printed


def test_one_game_is_enough(adut):
    assert "1 game from seed 1" in adut("simulate dice.game -n 1 --seed 1")


def test_rows_can_go_down_a_pipe(adut):
    assert len(adut("simulate dice.game -n 20 --csv -").splitlines()) == 21


def test_no_file_is_lost(adut, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("mine")
    assert "--force" in adut("simulate dice.game --csv kept", 2)
    assert "--force" in adut("compare dice.game dice.game --report kept", 2)
    assert "divides by 0" in adut("simulate dice.game -n 5 --set most=0 --csv kept --force", 1)
    assert kept.read_text() == "mine"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["dice.game", "kept"]
    adut("simulate dice.game -n 20 --report kept --force")
    assert "<svg" in kept.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words",
    [
        "-n 0",
        "--jobs 0",
        "--engine gpu",
        "--bots clever",
        "--csv - --json",
        "--csv x --report x",
        "--by deal",
        "--measure deal --per match",
        "--measure deal --per all",
        "--measure 1 --by 1 --by 2 --by 3",
        "--seconds 0",
        "--seconds nan",
    ],
)
def test_wrong_usage(adut, words):
    assert adut(f"simulate dice.game {words}", 2).startswith("error: ")


def test_compare_says_what_differs(adut):
    printed = adut("compare dice.game dice.game --set most=4 --set-a most=9 -n 500 --seed 1")
    assert "(most=9)" in printed.splitlines()[0] and "(most=4)" in printed.splitlines()[1]
    assert "Higher in B: Drawn." in printed and "Lower in B: Seat 0 wins," in printed
    assert "within noise" in printed
    assert "the same in every game." in adut("compare dice.game dice.game -n 20").splitlines()[-1]


def test_skill_is_told_when_the_bots_differ(adut, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "greedy.py").write_text(
        "class Bot:\n    def choose(self, turn):\n        return turn.legal_moves[-1]\n"
        "class Broken:\n    def choose(self, turn):\n        return 1 / 0\n"
    )
    printed = adut("simulate dice.game -n 100 --seed 1 --bots greedy:Bot,random --rotate -j 1")
    assert "Skill counts: greedy:Bot wins" in printed
    assert "seed 1." in adut("simulate dice.game -n 3 --seed 1 --bots greedy:Broken", 1)


def test_measures_are_printed_and_saved(adut, cli, tmp_path):
    words = ["simulate", "dice.game", "-n", 40, "--seed", 1, "--measure", "player is dealer"]
    words += ["--measure", "deal", "--per", "player", "--by", "deal", "--when", "deal > 1"]
    share, mean = json.loads(cli(*words, "--json", "--deals-csv", "deals.csv").out)["measures"]
    assert [(x["key"], x["count"], x["mean"]["value"]) for x in share["groups"]] == [
        ([2], 80, 0.5),
        ([3], 80, 0.5),
    ]
    assert mean["mean"]["value"] == 2.5
    assert len((tmp_path / "deals.csv").read_text().splitlines()) == 1 + 160
    printed = cli(*words).out
    assert "deal, for each player as a deal ends, when deal > 1, by deal" in printed
    assert '"?", asked 120 times' in printed and "--bots trained" in printed
    wrong = cli("simulate", "dice.game", "--measure", "1 + scor of dealer")
    assert wrong.status == 1 and "1 + scor of dealer\n  |     ^^^^\n" in wrong.err


def test_a_sweep_has_a_row_for_each_value(adut):
    found = json.loads(adut("sweep dice.game most=1..2,9 -n 9 --seed 1 --json"))
    assert [each["options"]["most"] for each in found["simulations"]] == [1, 2, 9]
    lines = adut("sweep dice.game most=1..2,9 -n 9 --seed 1").splitlines()
    assert [line.split()[0] for line in lines[5:]][:5] == ["most", "1", "2", "9", "Trend"]
    assert max(map(len, lines)) <= 80
    Path("few.game").write_text(RULES.replace("9 or 0..9", "9 or 1..9 where most > 7"), "utf-8")
    assert json.loads(adut("sweep few.game most -n 1 --json"))["values"] == [8, 9]
    for wrong in ("most=1..999999999999", "most=3..1", "most=10", "mots", "most=", "most=1,,2"):
        assert adut(f"sweep dice.game {wrong}", 2).startswith("error: ")


def test_find_gives_commands_that_show_the_deal(cli, adut):
    condition = "score is 8 for some player"
    done = cli("find", "dice.game", condition, "--set", "most=8", "--seed", 1, "--count", 2)
    commands = [line.split()[1:] for line in done.out.splitlines()[1:]]
    assert len(commands) == 2
    for words in commands:
        assert words[-2] == "--deal" and " 8" in cli(*words).out
    (first, *_) = json.loads(cli("find", "dice.game", "deal is 2", "--seed", 7, "--json").out)[
        "found"
    ]
    assert (first["seed"], first["deal"]) == (7, 2)
    nothing = cli("find", "dice.game", "false", "-n", 50, "--seconds", 600).out
    assert "none of 50 games" in nothing and "time ran out" not in nothing
    assert "true or false" in cli("find", "dice.game", "deal").err


def test_a_run_that_is_cut_short_says_what_repeats_it(cli, adut, monkeypatch):
    def repeats(done):
        again = re.search("`(-n .*)`", done.err)[1]
        return json.loads(done.out) == json.loads(adut(f"simulate dice.game {again} --json"))

    timed = cli("simulate", "dice.game", "--seconds", 0.1, "--json")
    assert timed.status == 0 and repeats(timed)

    def interrupting(text, **_):
        printed(text)
        if "Ctrl-C" in text:
            signal.raise_signal(signal.SIGINT)

    printed = terminal.err.print
    monkeypatch.setattr(terminal.err, "print", interrupting)
    monkeypatch.setattr("adut.cli.playtests._SECONDS_BETWEEN_MARKS", 0.001)
    stopped = cli("simulate", "dice.game", "-n", 10**12, "--json")
    assert stopped.status == 130 and "This will take about" in stopped.err and repeats(stopped)
