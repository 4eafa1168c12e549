from pathlib import Path

import adut
from adut.explain import explain


def test_a_pipe_gets_the_markdown_for_the_options_given(cli):
    done = cli("explain", "odynadtsiat", "--set", "cards=32")
    assert done == (0, explain(adut.load("odynadtsiat", cards=32)), "")
    assert "The pack has 32 cards." in done.out


def test_changes_leaves_out_what_is_as_in_the_base(cli):
    whole, changes = cli("explain", "omnibus_hearts"), cli("explain", "omnibus_hearts", "--changes")
    assert "Deal 13 cards" in whole.out and "Deal 13 cards" not in changes.out
    assert "J♦" in whole.out and "J♦" in changes.out


def test_bad_rules_and_bad_usage(cli, tmp_path):
    (tmp_path / "bad.game").write_text("players two")
    assert cli("explain", "bad.game")[:2] == (1, "")
    assert cli("explain", "odynadtsiat", "--set", "cards=31")[:2] == (2, "")


def test_a_page_for_players_is_written_and_never_overwrites(cli):
    command = ("explain", "odynadtsiat", "--for-players")
    assert cli(*command)[1] == explain(adut.load("odynadtsiat"), for_players=True)
    assert cli(*command, "--html", "rules.html")[:2] == (0, "")
    page = Path("rules.html").read_text(encoding="utf-8")
    assert "<h1>Odynadtsiat</h1>" in page and "<code>" not in page
    assert cli("explain", "hearts", "--html", "rules.html")[0] == 2
    assert Path("rules.html").read_text(encoding="utf-8") == page
    assert cli("explain", "hearts", "--html", "rules.html", "--force")[0] == 0
    assert "<code>phase pass</code>" in Path("rules.html").read_text(encoding="utf-8")
