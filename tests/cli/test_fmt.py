from pathlib import Path

import pytest

UNTIDY, TIDY = b"\xef\xbb\xbfplayers 2\r\n\tuse  french", b"\xef\xbb\xbfplayers 2\r\nuse french\r\n"


def test_check_names_the_line_and_changes_nothing(cli):
    Path("a.game").write_bytes(UNTIDY)
    Path("b.game").write_bytes(TIDY)
    done = cli("fmt", "--check", "a.game", "b.game")
    assert done.out == "a.game:2 is not formatted.\n1 file would change, 1 file already in order.\n"
    assert (done.status, Path("a.game").read_bytes()) == (1, UNTIDY)
    assert cli("fmt", "--check", "b.game").status == 0


def test_a_link_and_the_permissions_survive_and_a_tidy_file_is_not_written(cli):
    real = Path("real.game")
    real.write_bytes(UNTIDY)
    real.chmod(0o640)
    Path("link.game").symlink_to(real)
    assert cli("fmt", "link.game").status == 0
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (TIDY, 0o640)
    written = real.stat().st_ino
    assert cli("fmt", "link.game").out == "1 file already in order.\n"
    assert Path("link.game").is_symlink() and real.stat().st_ino == written


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"players  2\nphase p {\n", "syntax"), ("players  2".encode("utf-16"), "encoding")],
)
def test_a_file_that_does_not_parse_is_untouched_and_the_others_are_done(cli, content, code):
    Path("bad.game").write_bytes(content)
    Path("good.game").write_bytes(UNTIDY)
    done = cli("fmt", "bad.game", "good.game")
    assert done.status == 1 and f"error[{code}]" in done.err and "bad.game:" in done.err
    assert (Path("bad.game").read_bytes(), Path("good.game").read_bytes()) == (content, TIDY)


@pytest.mark.parametrize("name", ["hearts", "."])
def test_what_is_not_a_file_is_refused_before_any_is_changed(cli, name):
    Path("a.game").write_bytes(UNTIDY)
    done = cli("fmt", "a.game", name)
    assert (done.status, Path("a.game").read_bytes()) == (2, UNTIDY)
    assert f"`{name}`" in done.err
