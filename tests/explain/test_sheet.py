import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import adut
from adut.explain import explain
from support import BUNDLED, game_of

EVERYTHING = Path(__file__).with_name("everything.game")
OF_A_PROGRAM = r"[`{}]|\w_\w|\bLet (the )?\*|is (true|false)\b"
TABLE = """
use french, tricks
players 4
sides 2
option fast: false or true
option target: 21 or 1..99
zone kitty: hidden
value bid per player: number
value bags per side: number = 0
value maker: player
value broken "Hearts broken": flag
value contract: solo or deal
table pips { A: 11, otherwise: 0 }
end once when deal is 2
"""


def sheet_of(text, **options):
    return explain(game_of(TABLE + text, **options))


def steps_of(statements, **options):
    sheet = sheet_of(f"phase p {{\n{statements}\n}}", **options)
    return sheet.partition("(`phase p`)")[2].partition("## Winning")[0].strip()


def tokens(sheet):
    parsed = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(sheet)
    return [each for token in parsed for each in (token, *(token.children or ()))]


@pytest.mark.parametrize("name", [*BUNDLED, EVERYTHING], ids=lambda name: Path(name).stem)
def test_both_sheets_are_prose(name):
    game = adut.load(name)
    check_explains_its_own_terms(explain(game))
    assert not re.search(OF_A_PROGRAM, explain(game, for_players=True))


def check_explains_its_own_terms(sheet):
    words = " ".join(token.content for token in tokens(sheet) if token.type == "text")
    assert not re.search(r"[{}*]|\w_\w|>=|\.\.\d", words.partition("Options")[0])
    assert "code_block" not in {token.type for token in tokens(sheet)}
    explained = re.findall(
        r"\*\*(.+?)\*\*|^### (.+) \(`table|[Ll]et (?:the )?\*(.+?)\*", sheet, re.M
    )
    explained += re.findall(r"(?:each|some|every|an?|and) \*(.+?)\*|the \*([^*]+)\*:", sheet)
    explained += re.findall(
        r"(?:^- |, )\*([^*]+)\*( \w+)? is .* (?:at first|each deal)", sheet, re.M
    )
    known = {"italics", *(each.lower() for found in explained for each in found)}
    used = re.findall(r"(?<!\*)\*(\w[^*]*)\*(?!\*)", sheet)
    assert {each.lower() for each in used} <= known


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (
            "deal 3 cards to each hand",
            "Deal 3 cards to each player, one at a time, starting on the dealer's left.",
        ),
        (
            "each player: deal 3 cards to hand",
            "Deal 3 cards at once to each player, starting on the dealer's left.",
        ),
        ("deal all cards to kitty", "Deal all the cards from the stock to the *kitty* pile."),
        ("move [hearts QS] to kitty", "Move the hearts and the Q♠ to the *kitty* pile."),
        ("set maker to partner of dealer", "The dealer's partner becomes the *maker*."),
        ("set broken to true", "*Hearts broken* becomes true."),
        ("set contract to deal", "The *contract* is now “deal”."),
        ("add 1 to bags of maker", "Add 1 to the *bags* of the *maker*'s side."),
        ("add 2 to score of opponent of maker", "Add 2 to the score of the *maker*'s opponents."),
        (
            "each side: subtract 10 * (bid - tricks) from score",
            "For each side, subtract 10 times (their combined *bid* minus their combined trick "
            "count) from their score.",
        ),
        (
            "each player: set bid to tricks - (bid - 1)",
            "For each player, set their *bid* to their trick count minus (their *bid* minus 1).",
        ),
        (
            "each player in players where hand has no hearts: set bid to pips in taken",
            "For each player whose hand does not hold a heart, set their *bid* to the total *pips* "
            "of their captured cards.",
        ),
        (
            'ask dealer "?" to choose a number from 0..30 where number <= target',
            "The dealer is asked “?” and chooses a number from 0 to 21.",
        ),
        ("add target * 2 to bid of dealer", "Add 42 to the dealer's *bid*."),
    ],
)
def test_statements(statement, words):
    assert steps_of(statement) == f"- {words}"


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("maker is none", "there is no *maker*"),
        ("not (bid of dealer < 3)", "the dealer's *bid* is at least 3"),
        ("not (broken and maker is none)", "*hearts broken* is false or there is a *maker*"),
        (
            "(broken or maker is dealer) and deal mod 2 is 0",
            "(*hearts broken* is true or the *maker* is the dealer) and (this is deal 2, 4, 6 "
            "and so on)",
        ),
        ("broken and not fast", "*hearts broken* is true"),
        ("bid is 0 for every player", "every player's *bid* is 0"),
        ("not (bid is 0 for every player)", "some player's *bid* is not 0"),
        ("not (bid is 0 for some player)", "no player's *bid* is 0"),
        ("kitty has any of [K Q] of trump", "the *kitty* holds the K or Q of trumps"),
        ("kitty has all of [K Q] of trump", "the K and Q of trumps are all in the *kitty*"),
        ("count of K of trump in kitty > 0", "(the K of trumps in the *kitty*) is more than 0"),
    ],
)
def test_conditions(condition, words):
    assert re.search(f"{re.escape(words)}[,:] skip", steps_of(f"if {condition}: end deal"))


def test_otherwise_belongs_to_the_right_if():
    steps = steps_of("if broken { if maker is none: end deal } else { end phase }")
    assert steps.splitlines() == [
        "1. If *hearts broken* is true:",
        "   - If there is no *maker*, skip the rest of this deal.",
        "2. Otherwise, skip the rest of this phase.",
    ]


def test_a_procedure_does_not_take_its_caller_for_the_player_inside_it():
    sheet = sheet_of(
        "define pay(payee) { each player: add bid to bid of payee }\n"
        "phase p: each player: do pay(player)"
    )
    assert "Let the *payee* be the player." in sheet
    assert "add their *bid* to the *payee*'s *bid*." in sheet


def test_what_the_options_switch_off_is_left_out():
    text = """
    phase extra when fast: add pips of AS to score of dealer
    phase play {
      if fast: move AS to kitty
      else: deal 1 card to each hand
      play tricks led by dealer {
        obey follow_suit when not fast
        may claim when fast
      }
    }
    end early when fast and broken
    """
    slow, fast = sheet_of(text), sheet_of(text, fast=True)
    for words in ("phase extra", "kitty", "**Claim**", "end early", "Hearts broken"):
        assert words in fast and words not in slow
    for words in ("Deal a card", "rule follow_suit"):
        assert words in slow and words not in fast
    assert "Any card may be played." in fast


def test_tricks_say_only_what_matters_in_this_game():
    plain = steps_of("play tricks led by dealer")
    assert "There are no trumps" in plain and "equal cards" not in plain
    rich = sheet_of(
        "deck { ranks A K (2 copies); extra Fool }\n"
        "phase p { set trump to hearts; play 2 tricks led by dealer { ties go to the last } }"
    )
    assert "Play 2 tricks. The dealer leads first." in rich
    assert "The highest trump wins" in rich and "The Fool has no suit and never wins" in rich
    assert "Of two equal cards, the later one wins." in rich


def test_a_library_keeps_its_meaning_when_an_author_takes_a_built_in_name():
    sheet = sheet_of("define led = 3\nphase p: play tricks led by dealer { obey follow_suit }")
    assert "They must play a card of the suit led" in sheet


def test_the_pack_is_shown_in_its_order():
    sheet = sheet_of("deck { ranks A 1..3 in hearts; ranks A 3..1 in spades clubs; without 2C }")
    assert "The pack has 11 cards." in sheet
    for row in ("| ♥ hearts | A 1 2 3 |", "| ♠ spades | A 3 2 1 |", "| ♣ clubs | A 3 1 |"):
        assert row in sheet


def test_only_the_tables_and_terms_in_use_are_explained():
    sheet = sheet_of(
        "define unused = 1 + deal\ndefine loot = pips in taken\n"
        "phase p { each player: add loot to score\n"
        "play tricks led by dealer { obey head_the_trick } }"
    )
    assert "**Loot** of a player: the total *pips* of their captured cards." in sheet
    assert "| Card | Pips |\n| --- | --- |\n| A | 11 |\n| any other | 0 |" in sheet
    assert "`define winning_cards`" in sheet
    assert "unused" not in sheet and "first_trick" not in sheet


def test_comments_go_where_they_belong():
    sheet = explain(adut.load(EVERYTHING))
    assert sheet.startswith(
        "# Everything\n\nUses the corners of the language that the bundled games leave out.\n\n"
        "- It is not meant to be played.\n- Nor to be enjoyed.\n\n## Players"
    )
    assert "starting on the dealer's right.\n   > for later\n" in sheet
    assert "set trump to hearts" not in sheet

    sheet = sheet_of('# Far above.\n\n# On the\n# phase.\nphase p {\n# On it.\nannounce "a # b"\n}')
    assert "(`phase p`)\n\nOn the phase.\n\n- Announce: “a \\# b”\n  > On it.\n" in sheet
    assert "Far above" not in sheet


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b> <script>y</script> &amp; <http://a.b>",
        "*a* **b** _c_ ~~d~~ \\* $e$",
        "[a](b) ![c](d) | e | ``` f",
        "1. a",
        "+ a",
        "> a # b #",
    ],
)
def test_an_authors_text_stays_text(text):
    rules = (
        '# {0}\ngame "{0}"\nuse french\nplayers 2\n'
        'option o "{0}": 1 or 2\nscore "{0}": lowest wins\n'
        'zone z "{0}": public\nsuit spades: S "{0}"\n# {0}\nphase p {{\n# {0}\n'
        'ask dealer "{0}" {{ may choose a card from z; rule r "{0}": must choose AS }} }}\n'
    )
    found, plain = (tokens(explain(game_of(rules.format(each)))) for each in (text, "x"))
    assert [token.type for token in found] == [token.type for token in plain]
    assert sum(text in token.content for token in found if token.type == "text") >= 10


def test_control_characters_in_comments_are_not_passed_on():
    sheet = explain(game_of("# a\x1b[2Jb\u202ec\n" + TABLE))
    assert "a\ufffd\\[2Jb\ufffdc" in sheet


def test_definitions_that_double_at_every_level_are_not_written_out_in_full():
    levels = "".join(f"define d{n + 1} {{ do d{n}; do d{n} }}\n" for n in range(8))
    sheet = sheet_of(f"define d0 {{ set broken to true }}\n{levels}phase p: do d8")
    assert sheet.count("becomes true") < 20
    assert "**D7:**" not in sheet and sheet.count("Follow the steps of *d7*.") == 2
    assert "- **D7**: (`define d7`)\n  1. Follow the steps of *d6*." in sheet


def test_a_procedure_that_is_explained_apart_is_told_what_its_explanation_lists():
    body = "add amount + bid to bid of payee\n" * 12
    sheet = sheet_of(
        f"define pay(amount, payee) {{ {body} }}\n"
        "phase p: each player { do pay(1, dealer); do pay(bid, maker) }"
    )
    assert "**Pay** for a player, an *amount* and a *payee*:" in sheet
    assert "Follow the steps of *pay* for the player, 1 and the dealer." in sheet


def test_an_argument_that_the_procedure_changes_is_named_first():
    sheet = sheet_of(
        "define hand_over(old) { set maker to dealer; add 1 to bid of old }\n"
        "phase p: do hand_over(maker)"
    )
    assert "Let the *old* be the *maker*." in sheet and "Add 1 to the *old*'s *bid*." in sheet


@pytest.mark.parametrize(
    "form", ["first of (({}) or QS)", "first of (({}) except hearts)", "hand of (opponent of {})"]
)
def test_deep_nesting_is_worded_once_a_level(form):
    cards = "dealer" if "opponent" in form else "kitty"
    for _ in range(25):
        cards = form.format(cards)
    assert len(steps_of(f"show {cards}")) < 3000


def test_options_are_told_without_their_spelling():
    sheet = sheet_of('option leads "When to lead": when_broken or last')
    assert "When to lead: **when broken**. It can be when broken or last. (`option leads`)" in sheet
    assert "Fast: **no**. It can be no or yes." in sheet
    assert "Target: **21**. It can be 1 to 99." in sheet
