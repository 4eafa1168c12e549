"""Each file under rejected/ says beside the offending line what must be told of it.

Those in loading/ and reading/ need no play. Nothing else may be told of a file, notes aside.
"""

import ast
import re
from pathlib import Path

import pytest

import adut
from adut.api.examples import run_example
from adut.api.game import read_book
from adut.check import check
from support.claims import with_little_work

HERE = Path(__file__).parent
REJECTED = sorted((HERE / "rejected").rglob("*.game"))
ACCEPTED = sorted((HERE / "accepted").glob("*.game"))
EXPECTATION = re.compile(r"# (error|warning|note)\[([\w-]+)\]: (.*)")
# Whole games, whose messages owe nothing to the slow following of a deal.
FROM_THE_TYPED_RULES = {"reaches-base", "swept-in-suits", "option-conflict"}
RAISERS = ("error", "diagnostic", "Trouble", "Fault", "Failure", "_stuck", "Ambiguity")


def short(path):
    return f"{path.parent.name}/{path.stem}"


def expected_of(path):
    lines = enumerate(path.read_text(encoding="utf-8", errors="replace").splitlines(), 1)
    found = ((number, EXPECTATION.search(line)) for number, line in lines)
    return {(number, each[1], each[2]): each[3] for number, each in found if each}


def told_of(path):
    if path.stem == "example-failed":  # `adut test` tells this one
        book = read_book(path)
        return run_example(book, book.examples[0]).failures
    if path.stem in FROM_THE_TYPED_RULES:
        with with_little_work():
            return check(path, games=0).diagnostics
    return check(path, games=200 if path.parent.name == "playing" else 0).diagnostics


@pytest.mark.parametrize("path", REJECTED, ids=short)
def test_a_wrong_file_gets_the_messages_written_in_it(path):
    expected = expected_of(path)
    told = {(each.line, each.severity, each.code): each for each in told_of(path)}
    assert expected
    assert {key for key in told if key[1] != "note" or key in expected} == set(expected)
    for key, message in expected.items():
        assert message in told[key].message
        assert told[key].file == str(path)
        assert told[key].remedy


@pytest.mark.parametrize("path", ACCEPTED, ids=short)
def test_a_valid_file_that_looks_suspect_is_clean(path):
    report = check(path, games=100)
    assert [each for each in report.diagnostics if each.severity != "note"] == []
    assert "the match ends" in (*report.proved, *report.sampled)


def codes_in_the_source():
    """The first argument of everything that makes a diagnostic."""
    codes = set()
    for path in Path(adut.__file__).parent.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        nodes = (
            list(ast.walk(ast.parse(text))) if any(f"{name}(" in text for name in RAISERS) else []
        )
        named = {
            node.targets[0].id: node.value
            for node in nodes
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }
        for call in (node for node in nodes if isinstance(node, ast.Call) and node.args):
            if getattr(call.func, "attr", getattr(call.func, "id", "")) in RAISERS:
                code = named.get(getattr(call.args[0], "id", None), call.args[0])
                if isinstance(code, ast.Constant) and re.fullmatch("[a-z-]+", str(code.value)):
                    codes.add(code.value)
    return codes


def test_every_code_has_a_rejected_file_and_an_entry_in_the_manual():
    codes = codes_in_the_source()
    assert {code for path in REJECTED for _, _, code in expected_of(path)} == codes
    manual = (HERE.parent.parent / "docs" / "check.md").read_text(encoding="utf-8")
    entries = re.findall(r"^\| `([a-z-]+)` \|", manual.partition("\n## Codes")[2], re.MULTILINE)
    assert sorted(entries) == sorted(codes)
