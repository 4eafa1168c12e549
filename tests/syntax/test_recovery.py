"""In these texts, each line that ends in `#!` must get one error, and no other line any."""

import random
import re

import pytest

from adut import limits
from adut.link.files import bundled, make_source
from adut.syntax import model
from adut.syntax.parser import parse_partially
from support import SOME_BUNDLED

CASES = {
    "declarations": """
players #!
use french
zone x public #!
phaze deal { #!
  show hand
}
end six when deal is 6
""",
    "statements of one phase": """
phase a {
  show #!
  show hand
  set x 3; show hand #!
  each player {
    deel 3 cards to hand #!
    if x == 1: end phase #!
    else: add 1 score #!
  }
}
""",
    "without indentation": """
phase a {
show #!
each player frm dealer { #!
show hand
move hand #!
}
}
end b when true
""",
    "a wrong head, and errors in its block": """
phase a {
  aks player "?" { #!
    may pass
    may call a suit suits { #!
      set trump suit #!
    }
    rule r: must not call hearts
  }
  if x = 1 { #!
    show hand
  } else {
    show #!
  }
}
tabel points { #!
  A: 1
  K 2 #!
}
deck of cards { #!
  ranks A K
  extra #!
}
example { #!
  play AS
  expect #!
}
""",
    "a missing closing brace": """
phase a {
  ask player "?" {
    may pass { #!
      show hand
    may fold
  }
  if a { #!
    show hand
  else {
    show #!
  }
}
phase b { #!
  show hand

rule r: must play led
phase c: show #!
""",
    "a missing opening brace": """
phase a {
  ask player "?" #!
    may pass
    may #!
  }
  show hand
}
""",
    "a brace too many": """
phase a {
  each player {
    show hand
    } #!
  }
  show hand } #!
  show #!
}
""",
    "a line left unfinished": """
phase a {
  set x to 1 + #!
  show hand
  set x to (1 + 2 #!
  show #!
  set x to x mod #!
}
define y = 1 + #!
phase b: show hand
""",
    "a statement over several lines": """
phase a {
  if a $ b #!
      and c
      and (d or
  e) {
    show #!
  }
}
""",
    "a block after a colon": """
phase a: #!
  each player:
    show hand
  show hand
phase b: show #!
""",
    "text": """
phase a {
  ask player "Well, {player} { #!
    may pass
  }
  announce “{player} passes” #!
  announce "{1 +}" #!
  announce "{" #!
}
""",
    "what the grammar alone lets through": """
phase a {
  if a: show hand; show stock #!
  if a: if b: show hand else: show stock #!
  set x to 99999999999 #!
  show #!
}
""",
}


def parsed(text):
    return parse_partially(make_source("x.game", text))


@pytest.mark.parametrize("text", CASES.values(), ids=CASES)
def test_each_error_is_told_and_nothing_else(text):
    marked = [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("#!")]
    assert [problem.line for problem in parsed(text).problems] == marked


def test_the_partial_tree_has_all_but_the_wrong_statements():
    found = parsed(
        "phase a {\n  show one\n  each player {\n    show two\n  set x 3  # why\n  show three\n}\n"
        "zone kitty hidden\ntable t { A: 1, K 2, Q: 3 }\nphase b: shw four\n"
    )
    nodes = list(found.file.walk())
    assert [each.span.text for each in nodes if isinstance(each, model.Show | model.Row)] == [
        *("show one", "show two", "show three", "A: 1", "Q: 3"),
    ]
    assert [each.name.span.text for each in found.file.entries] == ["a", "t", "b"]
    assert [each.text for each in found.skipped] == [
        *("set x 3", "zone kitty hidden", "K 2", "shw four"),
    ]
    assert [each.text for each in found.file.comments] == ["# why"]


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_slips_in_a_real_game_are_told_where_they_are(name):
    lines = bundled()[name].read_text(encoding="utf-8").split("\n")
    statements = re.compile(r"\s*(set|add|move|deal|if|each|may|phase|define|expect|value|game) ")
    candidates = [at for at, line in enumerate(lines) if statements.match(line)]
    spoilt = sorted(random.Random(name).sample(candidates, min(5, len(candidates))))
    for at in spoilt:
        lines[at] = statements.sub(r"\g<0>$ ", lines[at], count=1)
    assert [problem.line - 1 for problem in parsed("\n".join(lines)).problems] == spoilt


@pytest.mark.parametrize("line", ["show\n", "phase a { show }\n", "}\n", "phase a {\n", "{}", "("])
def test_a_file_full_of_errors_gets_a_bounded_number(line):
    problems = parsed(line * 2000).problems
    assert 1 <= len(problems) <= limits.SYNTAX_ERRORS + 1
    assert (problems[-1].code == "limit") == (len(problems) > limits.SYNTAX_ERRORS)
