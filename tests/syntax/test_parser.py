import random
import re
from pathlib import Path

import pytest
from pydantic import ValidationError

import adut
from adut.analyse.scope import RESERVED
from adut.link.files import bundled, make_source
from adut.syntax.lalr import lark
from adut.syntax.parser import parse
from support import failures_of, game_of, play_randomly

KEYWORDS = sorted(
    terminal.pattern.value for terminal in lark().terminals if terminal.pattern.value.isalpha()
)
ODD_PIECES = ["", "9" * 30, *'"{}()[]:;#\\$\0\r\n\x85\u2028\u0301\ufeff٣²é♠🂡']


def problems(text):
    with pytest.raises(adut.RuleError) as raised:
        game_of(text)
    return raised.value.diagnostics


@pytest.mark.parametrize("word", [word for word in KEYWORDS if word not in (*RESERVED, "score")])
def test_a_keyword_can_still_be_an_authors_name(word):
    """This is what lets a later release add keywords without breaking any file."""
    assert not failures_of(
        """
        use french
        players 2
        value WORD: number = 1
        table lookup { 1: WORD, otherwise: 0 }
        define sum(WORD) = WORD + 1
        phase WORD when WORD is 1 {
          set WORD to sum(WORD)
          add WORD to WORD
          repeat WORD times { if WORD > 0: deal WORD cards to taken of seat 0 }
          ask seat 0 "{WORD}" { may WORD }
        }
        end WORD when WORD is 4
        example "it" from WORD { play WORD; expect WORD is 4; winners seat 0 or seat 1 }
        """.replace("WORD", word)
    )


def test_models_are_frozen_and_know_their_place():
    entry = parse(make_source("x.game", "# note\n\n  players 2")).entries[0]
    place = entry.span.place("")
    assert (place.file, place.line, place.column, entry.span.text) == ("x.game", 3, 3, "players 2")
    with pytest.raises(ValidationError):
        entry.choices = ()


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace(" is ", "\u00a0is\u00a0"),
        lambda text: text.replace("\n", " \t\n"),
        str.rstrip,
    ],
)
def test_a_file_as_people_save_it_gives_the_same_game(resave, tmp_path):
    path = tmp_path / "saved.game"
    path.write_bytes(resave(bundled()["odynadtsiat"].read_text(encoding="utf-8")).encode())
    states = [adut.load(game).start(4) for game in (path, "odynadtsiat")]
    for state in states:
        play_randomly(state, 4, 70)
    assert states[0].full_view() == states[1].full_view()


@pytest.mark.parametrize(
    ("text", "line", "column", "said"),
    [
        ("players 2\nphaze deal {}", 2, 1, "Did you mean `phase`?"),
        ("phase a {\n  deel 3 cards to hand\n}", 2, 3, "Did you mean `deal`?"),
        ("phase a {\n  set x to\n}", 2, 11, "a value"),
        ("phase a {\n  if x == 1: end phase\n}", 2, 8, "Write `is`"),
        ("phase a {\n  each player {\n  show hand\n}\n", 2, 15, "never closed"),
        ("phase a {\n  show hand\n\nphase b {\n  show hand\n}\n", 1, 9, "never closed"),
        ("define x = (1 + 2\nplayers 2", 1, 12, "never closed"),
        ("game “Whist”", 1, 6, "plain double quotes"),
        ('game "Whist', 1, 6, "no closing quote"),
        ("phase a:\n  show hand", 1, 9, "same line"),
        ('phase a: announce "{1 +} left"', 1, 24, "ends too soon"),
    ],
)
def test_a_syntax_error_says_where_and_what_to_do(text, line, column, said):
    problem = problems(text)[0]
    assert (problem.code, problem.line, problem.column) == ("syntax", line, column)
    assert said in f"{problem.message} {problem.remedy}"


@pytest.mark.parametrize(
    "test",
    [
        "deal >\n0 and deal <\n2 and deal >=\n1 and deal <=  # a comment\n\n1",
        "deal is\n1 and deal is not\n2 and not\nfalse",
        "7 mod\n4 is 3 and 2 is in\n1..\n3",
        "count of\n(suits except\nhearts) is 3",
        "stock has\nAS and stock has no\ntrick and stock has all of\n[AS KS]",
        "count of hearts in\nstock is 13",
        "true if\ndeal is 1 else\nfalse",
        "score is 0 for\nevery\nplayer",
    ],
)
def test_a_line_goes_on_after_any_operator(test):
    assert not failures_of(
        f"""
        use french
        players 2
        phase count: if {test}: add 1 to score of seat 0
        end once when deal is 1
        example "it" {{ expect score of seat 0 is 1 }}
        """
    )


@pytest.mark.parametrize("word", ["mod", "has", "except", "for", "every", "some"])
def test_an_authors_name_that_is_also_an_operator_ends_its_line(word):
    assert not failures_of(
        """
        use french
        players 2
        value WORD: number = 2
        define twice = 2 * WORD
        phase count {
          add 1 to WORD
          set score of seat 0 to twice + WORD
          ask seat 0 "?" {
            may WORD
            may pass
          }
        }
        end once when deal is 1
        example "it" {
          play WORD
          expect score of seat 0 is 3 * WORD
          expect WORD is 3
        }
        """.replace("WORD", word)
    )


@pytest.mark.parametrize(
    "line",
    [
        "end when deal is 6",
        "end when (deal is 6)",
        "replace end when deal is 6",
        "end: deal is 6",
        "phase { show stock }",
        "phase: show stock",
        "phase when passing { show stock }",
        "phase after deal: show stock",
        'rule "Follow suit": must play led',
        "rule must play led",
        "rule after follow_suit: must play trump",
        "obey",
        'option "Target": 1 or 2',
        'suit: S "♠"',
        "zone per player: hidden",
        "value: number",
        "value per side: number",
        "table { A: 1 }",
        "ranking in trump: J 9 A",
        "treat J as trump",
        "define = 3",
        "define (x) = 3",
        "phase a { let = 3 }",
        "phase a { play tricks led by dealer { rule: must play led } }",
    ],
)
def test_a_part_without_its_name_is_told_so_with_an_example(line):
    [problem] = problems(f"players 2\n{line}\nuse french")
    assert problem.line == 2
    assert problem.message.endswith("needs a name.")
    example = re.findall("`(.*?)`", problem.remedy)[-1]
    assert example.split()[0] in line
    parse(make_source("x", f"phase a: {example}" if "let" in line else example))


@pytest.mark.parametrize("line", ["end six deal is 6", "zone kitty", "phase a { end when true }"])
def test_a_part_with_its_name_is_not(line):
    assert "needs a name" not in problems(line)[0].message


@pytest.mark.parametrize("name", ["odynadtsiat", "golf", "president", "goofspiel", "even_keel"])
def test_damaged_text_only_ever_raises_rule_error(name):
    text = bundled()[name].read_text(encoding="utf-8").partition("\nexample ")[0]
    whole, chooser = re.findall(r"\w+|\s+|.", re.sub("#.*", "", text)), random.Random(name)
    for _ in range(20):
        pieces = list(whole)
        for at in chooser.sample(range(len(whole)), chooser.randint(1, 3)):
            pieces[at] = chooser.choice(chooser.choice((whole, KEYWORDS, ODD_PIECES)))
        check_errors_of("".join(pieces))


def check_errors_of(text):
    try:
        play_randomly(game_of(text).start(0), 0, 60)
    except adut.RuleError as error:
        for problem in error.diagnostics:
            assert problem.line >= 1 and problem.column >= 1 and problem.remedy
            assert not re.search(
                r"\b(_NL|LBRACE|RBRACE|RPAR|NAME|__ANON\w*)\b|\$END", f"{problem.remedy}"
            )


def test_the_grammar_is_short():
    grammar = Path(adut.grammar.__file__).with_name("game.lark").read_text(encoding="utf-8")
    assert len(grammar.splitlines()) < 220
