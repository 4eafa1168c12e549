import re
from pathlib import Path

import pytest

import adut
from adut.cli.starter import starter
from adut.explain import explain
from support import SOME_BUNDLED, failures_of, game_of
from support.claims import with_little_work

MINE = "use french\nplayers 2\nphase deal: deal 1 card to each hand\nend once when deal is 1\n"


def test_the_new_file_is_clean_and_plays_like_its_base(cli):
    done = cli("new", "house_rules", "--from", "odynadtsiat")
    assert done.status == 0 and "house_rules.game" in done.out
    with with_little_work():
        assert cli("check", "house_rules.game", "--strict", "--games", "10").status == 0
    game = adut.load("house_rules.game")
    assert game.title == "House rules"
    assert "nothing differs" in explain(game, changes=True)
    assert "# replace option cards: 32\n" in Path("house_rules.game").read_text(encoding="utf-8")


@pytest.mark.parametrize("base", SOME_BUNDLED)
def test_the_suggestions_work_when_switched_on(base):
    text = starter("Mine", base, adut.load(base))
    opening, _, suggestions = text.partition("# ----")
    rules = opening + re.sub(r"(?m)^#(?! ----) ?", "", "## ----" + suggestions)
    rules = re.sub(r"(?m)^replace (option|players).*", "", rules)  # they move the first turn
    assert failures_of(rules) == []


def test_the_advice_stays_off_the_rule_sheet():
    text = starter("Mine", "klaverjassen", adut.load("klaverjassen"))
    sheet = explain(game_of(re.sub(r"# (replace end|replace table plain|phase)", r"\1", text)))
    assert "phase bonus`" in sheet and not re.search("----|Change|replace|Say only", sheet)


@pytest.mark.parametrize("base", ["hearts", "oh_hell"])
def test_a_suggested_option_changes_the_default(base, tmp_path):
    lines = re.findall(
        r"(?m)^# (replace (?:option|players).*)", starter("M", base, adut.load(base))
    )
    assert lines
    for line in lines:
        (tmp_path / "m.game").write_text(f"extends {base}\n{line}")
        assert adut.load(tmp_path / "m.game").options != adut.load(base).options


def test_a_path_is_written_from_the_folder_of_the_new_file(cli, tmp_path, monkeypatch):
    for folder in ("old", "new one"):
        (tmp_path / folder).mkdir()
    (tmp_path / "old/mine.game").write_text(MINE)
    assert cli("new", 'new one/Адут "2".game', "--from", "old/mine.game").status == 0
    monkeypatch.chdir(tmp_path / "old")
    variant = tmp_path / 'new one/Адут "2".game'
    assert 'extends "../old/mine.game"' in variant.read_text(encoding="utf-8")
    assert adut.load(variant).title == "Адут '2'"


def test_nothing_is_overwritten(cli, tmp_path):
    (tmp_path / "mine.game").write_text(MINE)
    done = cli("new", "mine", "--from", "hearts")
    assert done.status == 2 and "mine.game already exists" in done.err
    assert (tmp_path / "mine.game").read_text() == MINE


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["a", "--from", "harts"], 1, "Did you mean `hearts`?"),
        (["a", "--from", "rules.txt"], 2, "ends in .game"),
        (["a"], 2, "--from"),
        (["", "--from", "hearts"], 2, "Give the variant a name"),
        (["nowhere/a", "--from", "hearts"], 2, "There is no folder"),
    ],
)
def test_a_refusal_writes_nothing(cli, tmp_path, words, status, message):
    (tmp_path / "rules.txt").write_text(MINE)
    done = cli("new", *words)
    assert done.status == status and message in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["rules.txt"]
