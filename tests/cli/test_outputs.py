"""No command loses a file or a finished run, and none tells where its user keeps things."""

import io
import json
import os
from pathlib import Path

import pytest

import adut
from adut.storage import WriteLock

RULES = """use french
players 2
phase play: ask dealer "?" to choose a number from 0..9: add number to score
end three when deal is 3
"""
WRITERS = [
    "run {0} --record",
    "play {0} --bots random --record",
    "simulate {0} -n 2 --csv",
    "simulate {0} -n 2 --report",
    "compare kuhn_poker {0} -n 2 --report",
]
SAVING_AT_THE_END = [each for each in WRITERS if not each.startswith("play")]


@pytest.fixture(autouse=True)
def rules_and_no_charts(cli, monkeypatch):
    Path("mine.game").write_text(RULES)
    for chart in ("estimates", "histogram"):
        monkeypatch.setattr(f"adut.playtest.charts.{chart}", lambda *_, **__: "")


def words(command, game="mine.game"):
    return command.format(game).split()


def no_space(_):
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize(
    ("game", "target"),
    [("rules", "rules"), ("rules", "alias"), ("variant", "rules"), ("mine.game", "OTHER.GAME")],
)
def test_not_even_force_overwrites_a_rule_file(cli, command, game, target):
    for name in ("rules", "OTHER.GAME"):
        Path(name).write_text(RULES)
    Path("alias").symlink_to("rules")
    Path("base.game").symlink_to("rules")
    Path("variant").write_text('extends "base.game"')
    done = cli(*words(command, game), target, "--force")
    assert (done.status, done.out, Path(target).read_text()) == (2, "", RULES)
    assert "is a rule file" in done.err


@pytest.mark.parametrize("command", WRITERS)
def test_not_even_force_overwrites_a_file_in_use(cli, command):
    with WriteLock(Path("out")) as lock:
        lock.write("theirs")
        done = cli(*words(command), "out", "--force")
    assert (done.status, done.out, Path("out").read_text()) == (1, "", "theirs")
    assert "out is in use" in done.err


@pytest.mark.parametrize("command", SAVING_AT_THE_END)
def test_a_file_that_appears_during_the_run_is_kept_and_so_is_the_run(cli, command, monkeypatch):
    play = adut.machine.machine.Machine.play

    def play_while_it_appears(*move):
        Path("out.txt").write_text("theirs")
        return play(*move)

    monkeypatch.setattr("adut.machine.machine.Machine.play", play_while_it_appears)
    done = cli(*words(command), "out.txt", "--engine", "python", "--json")
    result = json.loads(done.out)
    assert (done.status, Path("out.txt").read_text()) == (1, "theirs")
    assert "seed" in result and "out-2.txt" in result["error"]
    assert "seed" in Path("out-2.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", SAVING_AT_THE_END)
def test_the_result_is_printed_although_its_file_cannot_be_saved(cli, command, monkeypatch):
    expected = cli(*words(command)[:-1], "--seed", 1).out
    monkeypatch.setattr("os.fsync", no_space)
    done = cli(*words(command), "out", "--seed", 1)
    assert (done.status, done.out, os.listdir()) == (1, expected, ["mine.game"])
    assert "could not be saved. out: No space left on device." in done.err


def test_a_report_that_cannot_be_drawn_loses_neither_the_findings_nor_the_rows(cli, monkeypatch):
    monkeypatch.setattr("adut.playtest.charts.estimates", lambda *_, **__: 1 / 0)
    done = cli("simulate", "mine.game", "-n", 2, "--report", "a.html", "--csv", "a.csv")
    assert (done.status, len(Path("a.csv").read_text().splitlines())) == (1, 3)
    assert "By seat" in done.out and "The report could not be saved." in done.err


@pytest.mark.parametrize("command", ["new other --from hearts", "play mine.game"])
def test_a_failure_to_save_leaves_no_empty_file(cli, command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", no_space)
        assert cli(*command.split()).status == 1
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["mine.game"]
    assert cli(*command.split()).status == 0


@pytest.mark.parametrize("command", WRITERS)
def test_what_is_written_names_no_folder(cli, command, tmp_path):
    as_json = ["--json"] * (not command.startswith("play"))
    done = cli(*words(command, tmp_path / "mine.game"), "out", *as_json)
    assert done.status == 0
    assert tmp_path.name not in done.out + Path("out").read_text(encoding="utf-8")


def test_the_records_of_a_check_name_no_folder(cli, tmp_path):
    Path("bad.game").write_text(RULES.replace("add number", "add 9 / number"))
    cli("check", tmp_path / "bad.game", "--games", 50, "--records", "found")
    (record,) = Path("found").iterdir()
    assert tmp_path.name not in record.read_text(encoding="utf-8")


class Meanwhile(io.StringIO):
    """Input that does something else at the first prompt, and then types a move."""

    def __init__(self, action):
        super().__init__("7\n")
        self.action = action

    def readline(self, size):
        if not self.tell():
            self.result = self.action()
        return super().readline(size)


def test_a_second_player_of_one_record_is_refused_until_the_first_stops(cli):
    cli("play", "mine.game", "--bots", "random", "--seed", 1, "--record", "a.json")
    first = Meanwhile(lambda: cli("play", "--resume", Path("a.json").resolve(), typed="3\n"))
    cli("play", "--resume", "a.json", typed=first)
    assert first.result.status == 1 and "a.json is in use" in first.result.err
    assert cli("play", "--resume", "a.json").status == 0
    assert sorted(os.listdir()) == ["a.json", "mine.game"]


def test_play_stops_when_another_program_has_changed_its_record(cli):
    typed = Meanwhile(lambda: Path("a.json").write_text("theirs"))
    done = cli("play", "mine.game", "--seat", "0", "--record", "a.json", typed=typed)
    assert (done.status, Path("a.json").read_text()) == (1, "theirs")
    assert "changed by another program" in done.err and "is saved" not in done.out


def test_a_name_stays_in_a_record_while_its_player_does(cli):
    record = adut.Record.of(adut.load("mine.game").start(1), ["person", "person"])
    record.model_copy(update={"names": ("North", "South")}).save("a.json")
    cli("play", "--resume", "a.json")
    assert adut.Record.load("a.json").names == ("North", "South")
    cli("play", "--resume", "a.json", "--seat", 0, "--bots", "random")
    assert adut.Record.load("a.json").names == ("North", "")
