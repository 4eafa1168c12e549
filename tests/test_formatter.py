import random
import re
from pathlib import Path

import pytest

from adut import RuleError, limits
from adut.formatter import formatted
from adut.link.files import bundled, make_source
from adut.syntax import model
from adut.syntax.parser import parse
from support.generated import rules_from_seed

TESTS = Path(__file__).parent
TIDY = """\
# The opening comment,   with its own  spacing.
game "A  title ,as typed"
use french, tricks


option goal: -1 or 1..5 where goal > -1
deck { ranks A K 10..2 (2 copies) }
value debt per player: number = -3, kept
table cost {
  -3..-1: 0, 1 -5: 2,
  # The rest.
  otherwise: -debt
}
define near(one, other) = difference(one, other) < 2 * -(one - 1)
  or (one is 0
    and other is in [1 2]
  )
define long =
  1 if near(1, 2)
  else 2
rule low "Play low":
  must play (hand except [A K])
  when not leading
phase play {
  if near(1, 2): do mark(1, "x {1+1}")  # beside
  else if long is 2 {
    show hand; set debt to 0
    # The end of a block.
  } else {}
  if long is 1 { show hand }
  else {
    show trick
  }
  ask dealer "Well?" {
    rule few:
      may only lay so that count of group < 3
    may lay 1..3 cards from hand
      when long is 1 {
      add 1 to debt
    }
    may wait
  }
}
example "Signs" with goal = -1 {
  play bid -1, 2C
}
"""
SAMPLES = {
    "tidy": TIDY,
    **{name: bundled()[name].read_text("utf-8") for name in ("cribbage", "klaverjassen")},
    "constructs": (TESTS / "families/constructs.game").read_text("utf-8"),
    "everything": (TESTS / "explain/everything.game").read_text("utf-8"),
    **{f"made up {seed}": rules_from_seed(seed) for seed in range(6)},
}
PIECE = re.compile(r'"[^"\n]*"|#.*|\w+|\.\.|[<>]=|\S')


def fmt(text):
    return formatted("test.game", text)


def meaning(node):
    """The syntax tree without its positions."""
    if isinstance(node, tuple):
        return [meaning(each) for each in node]
    if not isinstance(node, model.Node):
        return node
    fields = {name: meaning(value) for name, value in node if name not in ("span", "comments")}
    return type(node), fields | {"parentheses": bool(fields.get("parentheses"))}


def untidied(text, chooser):
    """The same pieces on the same lines, with any spaces and tabs between them."""

    def space(least):
        return "".join(chooser.choices(" \t\u00a0", (8, 2, 1), k=chooser.randint(least, 3)))

    def line(pieces):
        made = space(0)
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
            tight = ".." in (piece, following)
            apart = piece[-1].isalnum() or piece[-1] == "_"
            made += piece + ("" if tight else space(apart and following[:1] not in ",:;()[]{}"))
        return made

    return "\n".join(line(PIECE.findall(each)) for each in text.split("\n"))


def test_a_tidy_file_is_left_as_it_is():
    assert fmt(TIDY) == TIDY


@pytest.mark.parametrize("name", SAMPLES)
def test_only_the_space_changes_and_it_comes_out_the_same_however_it_was_typed(name):
    text = SAMPLES[name]
    untidy = untidied(text, random.Random(name))
    result = fmt(untidy)
    assert untidy != result == fmt(text)
    assert result == text or fmt(result) == result
    assert meaning(parse(make_source("a", result))) == meaning(parse(make_source("b", text)))
    by_line = [[PIECE.findall(line) for line in x.rstrip().split("\n")] for x in (text, result)]
    assert by_line[0] == by_line[1]


@pytest.mark.parametrize(
    ("saved", "wanted"),
    [
        ("\ufeffplayers  2\r\n\tuse french\r\n", "\ufeffplayers 2\r\nuse french\r\n"),
        ("players 2\r\nuse french  # last", "players 2\r\nuse french  # last\r\n"),
        ("players 2 \rdeck {\rextra Fool\r}", "players 2\rdeck {\r  extra Fool\r}\r"),
        ("players 2\r\n use french\n \n\n", "players 2\r\nuse french\n"),
        ("players 2", "players 2\n"),
        ("define  cafe\u0301=1 #e\u0301\n", "define cafe\u0301 = 1  #e\u0301\n"),
        ("players 2\u037e use french\n", "players 2; use french\n"),  # composed, it is a `;`
        (" # a\u2028 b\x0c c\nplayers\x0c2\n", "# a\u2028 b\x0c c\nplayers 2\n"),
        ("players 2 ;;\n ; use french ; # so\n", "players 2;;\n; use french;  # so\n"),
        ("define x = 1 .. 3 +( 2 )", "define x = 1..3 + (2)\n"),
        ("\n\n # only this", "\n\n# only this\n"),
        (" \n", ""),
    ],
)
def test_files_as_people_save_them(saved, wanted):
    assert fmt(saved) == wanted == fmt(wanted)


def test_spacing_that_would_change_the_reading_is_refused():
    # `and 1..2 x from` would begin another thing for a move to name.
    with pytest.raises(RuleError, match="another way"):
        fmt("phase p: deal 1 if true else x and 1 .. 2 cards from stock to hand")


def test_a_file_is_not_made_too_large_to_load(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    text = "phase p {\n" + "#\n" * (limits.FILE_BYTES // 2 - 10) + "}\n"
    with pytest.raises(RuleError, match="settled, this file is larger than"):
        fmt(text)
