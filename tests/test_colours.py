import json
import re
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from pygments.token import Comment, Error, Keyword, Name, String

from adut.lexer import AdutLexer
from adut.link.files import bundled
from adut.syntax.lalr import tokens

ROOT = Path(__file__).parent.parent
GRAMMAR = ROOT / "grammar"
# Words that the grammar of rule files reads as names, and that are coloured or looked for.
NOT_KEYWORDS = {"true", "false", "none", "empty", "up", "down", "rank"}
EVERY_KEYWORD = """\
game "All"; extends hearts; use tricks
players 4; sides 2; direction left; hands near, far
first dealer: seat 0; next dealer: winner; score: lowest wins
option fast: true or false where deal is not 1
suit cups: C "♥"
deck { ranks A K in cups (2 copies) when fast; extra Fool; without A }
zone kitty per player: hidden; pile heap: public; layout grid: 2 rows of 3, hidden
layout row: 3 places, public; team makers: public; value bid: number
table points { A: 1, otherwise: 0 }
ranking low: K A; treat kings: K as cups
special fool: Fool always loses; special king: K beats A
combination runs: 3 cards of one suit in order A K with Fool wild
define best = hand with highest rank then lowest suit
define test = (1 mod 2 if hand has no K else 0) < 1 for every player
define other { result dealer among (players except winner) for some side }
end out when fast and fast won by dealer lost by winner
replace phase deal before play: deal 1 card from stock to each hand
remove phase pass; offer in play to rest; move phase one after two
rule low: must play A; rule high: may only play so that fast; obey low in play
phase play {
  move A under heap; move A to grid face down; turn heap over
  open hand; shuffle heap into stock; show A; set bid to 1; add 1 to bid; subtract 1 from bid
  let n = 1; announce "n"; do rest; end phase
  repeat 2 times: each player together: show A
  take turns from dealer until fast { ask player secretly "?" to name an x from 1..2 worth 1 }
  play 1 trick led by dealer
  play tricks led by dealer {
    order players; ties go to the last; dummy winner played by dealer
    may lay a card from hand
  }
}
example "E" { given { show A }; stack A; legal A; refuse A; winners none; losers none; expect fast }
"""


def coloured(text):
    """The kind of token at each place in a text."""
    return [kind for _, kind, piece in AdutLexer().get_tokens_unprocessed(text) for _ in piece]


def lark_keywords():
    text = re.sub(r"(?m)^//.*", "", (GRAMMAR / "game.lark").read_text("utf-8"))
    return {*re.findall(r'"([a-z]+)"', text), "so", "that"}


def patterns(node):
    if isinstance(node, dict):
        yield from filter(None, [node.get("match")])
        node = list(node.values())
    for each in node if isinstance(node, list) else ():
        yield from patterns(each)


def test_the_textmate_grammar_has_the_keywords_of_the_language_and_no_others():
    grammar = json.loads((GRAMMAR / "game.tmLanguage.json").read_text("utf-8"))
    plain = re.sub(r"\[[^]]*\]|\\.", " ", " ".join(patterns(grammar)))
    assert set(re.findall("[a-z]+", plain)) - NOT_KEYWORDS == lark_keywords()


def test_pygments_colours_every_keyword_where_the_parser_reads_it_as_one():
    kinds = coloured(EVERY_KEYWORD)
    keywords = [x for x in tokens(EVERY_KEYWORD) if x.type != "NAME" and x[0].isalpha()]
    assert {word for each in keywords for word in each.split()} == lark_keywords()
    missed = {str(each) for each in keywords if kinds[each.start_pos] not in Keyword}
    assert missed == set()


@pytest.mark.parametrize(
    ("line", "word", "kind"),
    [
        ("deal 3 cards to each hand", "deal", Keyword),
        ("end last when deal is 3", "deal", Name),
        ("add tricks to score", "score", Name),
        ("option tie: deal or match", "deal", Name),
        ("define settle = dealer", "settle", Name.Function),
        ("move table to taken", "table", Name),
        ("define best(some) = some", "some", Name),
        ("let оr_not = 1", "оr_not", Name),
        ('announce "# {bid} if" # if', "#", String.Double),
        ('announce "# {bid} if" # if', "{bid}", String.Interpol),
        ('show A # "if', '"if', Comment.Single),
        ('announce "never closed\nshow A', "show", Keyword),
    ],
)
def test_a_word_is_coloured_by_where_it_stands(line, word, kind):
    assert coloured(line)[line.index(word)] is kind


def test_the_bundled_games_come_through_whole():
    text = "".join(path.read_text("utf-8") for path in bundled().values())
    found = list(AdutLexer(stripnl=False).get_tokens(text))
    assert "".join(piece for _, piece in found) == text
    assert [piece for kind, piece in found if kind is Error] == []


def test_pygments_and_vs_code_are_pointed_at_what_exists():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    target = project["entry-points"]["pygments.lexers"]["adut"]
    assert EntryPoint("adut", target, "pygments.lexers").load() is AdutLexer
    manifest = json.loads((GRAMMAR / "package.json").read_text("utf-8"))
    (language,), (grammar,) = (manifest["contributes"][key] for key in ("languages", "grammars"))
    assert (GRAMMAR / manifest["main"]).exists() and (GRAMMAR / language["configuration"]).exists()
    assert json.loads((GRAMMAR / grammar["path"]).read_bytes())["scopeName"] == grammar["scopeName"]
