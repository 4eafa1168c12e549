"""`adut lsp` as a process of its own, driven by a real client."""

from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_asyncio import fixture

from adut import limits
from support.editor import SERVER, Editor

pytestmark = pytest.mark.asyncio(loop_scope="module")

GAME = """\
use french, tricks
players 4
sides 2
option style: plain or fancy
# What each player has promised.
value bid per player: number = 0
zone kitty: hidden
table points { A: 11, otherwise: 0 }
define missed = difference(bid, tricks)
define draw(how_many) { each player: deal how_many cards to hand }
phase deal: do draw(3)
phase bidding {
  each player {
    ask player "Your bid" {
      may promise a number from 0..3: set bid to number
      may pass
    }
  }
}
phase play {
  play tricks led by left of dealer { obey follow_suit }
}
phase count {
  each player {
    let made = points in taken
    HERE
  }
  if style is fancy: show kitty
}
end done when deal is 2
"""


def game(line="add made - missed to score", old="HERE"):
    return GAME.replace(old, line, 1).replace("HERE", "add made - missed to score")


def at(marked):
    """The game with the cursor put into one of its phrases."""
    return game().replace(marked.replace("‸", ""), marked, 1)


@pytest_lsp.fixture(config=SERVER, scope="module")
async def session(lsp_client: pytest_lsp.LanguageClient):
    await Editor(lsp_client, None).start("visual_studio_code")
    yield
    await lsp_client.shutdown_session()
    assert lsp_client.messages == []


@fixture(loop_scope="module")
async def editor(session, tmp_path):
    editor = Editor(session, tmp_path)
    yield editor
    for uri in list(editor.texts):
        editor.close(uri)


async def marked(editor, name="a.game", **how):
    found, text = await editor.diagnostics(name, **how), editor.texts[editor.uri(name)]
    return [(each.code, editor.within(each.range, text)) for each in found]


def has_unknown_name(found):
    return any(each.code == "unknown-name" for each in found)


# ---- Diagnostics


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (game(), []),
        (game("add maed to score"), [("unknown-name", "maed")]),
        (game("add hearts to score"), [("type-mismatch", "hearts")]),
        (game("if true and false or true: show hand"), [("grouping", "true and false or true")]),
        (game() + 'example "E" { expect kity is empty }', [("unknown-name", "kity")]),
        (game() + 'example "E" with styl = plain {}', [("bad-option", "styl")]),
        (game() + "define idle = kity", [("unknown-name", "kity")]),
        # One error hides no other, and brings on none.
        (game("add 1 score\nshow kity"), [("syntax", "score"), ("unknown-name", "kity")]),
        (game("let spare = * 2\nadd spare to score"), [("syntax", "*")]),
        (game("use frnch, tricks", "use french, tricks"), [("missing-file", "frnch")]),
        (game("players ,", "players 4"), [("syntax", ",")]),
        ("define lacks = hand has no led\n", []),  # a library
        ('game "Begun"\n', [("missing-part", 'game "Begun"')]),
        ("#" * (limits.FILE_BYTES + 1), [("limit", "")]),
    ],
    ids=lambda value: "" if isinstance(value, str) else str(value),
)
async def test_unsaved_text_is_checked(editor, text, wanted):
    assert await marked(editor.type(text)) == wanted


async def test_a_mistake_goes_when_it_is_mended_or_the_file_is_closed(editor):
    assert await editor.type(game("show kity"), "untitled:1").diagnostics("untitled:1")
    assert await editor.type(game(), "untitled:1").diagnostics("untitled:1") == []
    assert await editor.type(game("show kity"), "untitled:1").diagnostics("untitled:1")
    editor.close("untitled:1")
    assert await editor.diagnostics("untitled:1") == []


async def test_the_slower_reading_checks_follow_and_no_game_is_played(editor):
    text = game("phase deal: do draw(14)", "phase deal: do draw(3)")
    assert await marked(editor.type(text)) == []
    assert await marked(editor, until=bool) == [("out-of-cards", "deal how_many cards to hand")]
    assert "Seed" not in (await editor.diagnostics())[0].message


async def test_a_variant_follows_its_base_whether_saved_or_not(editor):
    base = editor.folder / "my base ♠.game"
    base.write_text(game(), encoding="utf-8")
    editor.type('extends "my base ♠.game"\nremove phase bidding\n')
    assert await marked(editor) == []

    editor.type(game("phase auction", "phase bidding"), base.name)
    assert await marked(editor, until=has_unknown_name) == [("unknown-name", "bidding")]
    editor.close(editor.uri(base.name))
    await editor.diagnostics(until=lambda found: not found)

    base.write_text(game("show kity"), encoding="utf-8")
    event = types.FileEvent(base.as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await marked(editor, until=has_unknown_name) == [("unknown-name", '"my base ♠.game"')]
    (problem,) = await editor.diagnostics()
    assert problem.message.startswith("In my base ♠.game, line 26: Nothing is called `kity`.")
    cause = problem.related_information[0].location
    assert (cause.uri, editor.within(cause.range, game("show kity"))) == (base.as_uri(), "kity")


async def test_a_library_that_is_not_saved_yet_can_be_used(editor):
    editor.type('use "mine.game"\n' + game("add bonus to score"))
    assert await marked(editor) == [("missing-file", '"mine.game"')]
    editor.type("define bonus = 2\n", "mine.game")
    await editor.diagnostics(until=lambda found: not found)


# ---- Quick fixes


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (game("show kit‸y"), "kity", "kitty"),
        (game('‸anounce "Hi"'), "anounce", "announce"),
        (game("use french, trics‸", "use french, tricks"), "trics", "tricks"),
        (game("zone kitty: hiden‸", "zone kitty: hidden"), "hiden", "hidden"),
        ("extends hearts\n‸remove phase pas\n", "pas", "pass"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
async def test_a_misspelling_is_put_right(editor, text, wrong, right):
    mended = text.replace("‸", "").replace(wrong, right)
    assert await editor.type(text).fixes() == {f"Change to `{right}`": mended}


async def test_each_reading_can_be_chosen_and_then_the_warning_is_gone(editor):
    phrases = "(bid is 1 and made is 1) or made is 2", "bid is 1 and (made is 1 or made is 2)"
    found = await editor.type(game("if bid is 1 and ‸made is 1 or made is 2: show hand")).fixes()
    assert list(found.values()) == [game(f"if {each}: show hand") for each in phrases]
    assert [title.partition(": ")[2] for title in found] == list(phrases)
    for name, text in zip(("b.game", "c.game"), found.values(), strict=True):
        assert await marked(editor.type(text, name), name) == []


async def test_a_fix_of_several_lines_keeps_the_files_line_ends(editor):
    text = game("if made > 0: show hand\n      ‸add 1 to score").replace("\n", "\r\n")
    wanted = game("if made > 0 {\n      show hand\n      add 1 to score\n    }")
    assert (await editor.type(text).fixes())["Change to one block"] == wanted.replace("\n", "\r\n")


# ---- Completion


@pytest.mark.parametrize(
    ("text", "has", "lacks"),
    [
        (game("add ‸"), "made bid missed points leading player score count", "how_many announce"),
        (game("move [10‸] to kitty"), "10S 10H QD K hearts", "1S"),
        (game("‸"), "announce deal set if each", "made phase zone"),
        (game("move hand ‸"), "to under", "made from"),
        (game('announce "{ma‸}"'), "made bid", "announce"),
        (game('announce "ma‸"'), "", "made"),
        (game("# ma‸"), "", "made"),
        (game("do ‸"), "draw", "missed made"),
        (game("end ‸"), "phase deal loop", "done"),
        (game("add 1 score\nshow ‸"), "made kitty", ""),
        (game("each rival in players: add 1 to bid of ‸"), "rival", ""),
        (game("if true { let a1 = 1 } else { let a2 = 2; add ‸ }"), "a2", "a1"),
        (game("if true { let a1 = 1 }\nadd ‸\nlet a2 = 2"), "made", "a1 a2"),
        (game("{ obey ‸ }", "{ obey follow_suit }"), "follow_suit must_trump", "leading"),
        (game("rule r: must ‸", "may pass"), "promise not", "kitty"),
        (game("zone kitty: ‸", "zone kitty: hidden"), "hidden private public", "bid"),
        (game() + "define twice(amount) = 2 * ‸", "amount bid", "made"),
        (game() + "define ‸", "", "bid"),
        (game() + 'example "E" with style = ‸', "plain fancy", "bid"),
        (game() + 'example "E" from ‸', "bidding count", "bid"),
        (game() + 'example "E" {\n  play promise 1, ‸\n}', "pass AS", "kitty"),
        ("use french, ‸", "tricks dealing", "hearts"),
        ("extends ‸", "hearts elfern", "tricks"),
        ("extends odynadtsiat\nreplace ‸", "phase option table offer", "figures"),
        ("extends odynadtsiat\nreplace table ‸", "points", "figures play"),
        ("extends odynadtsiat\nreplace define ‸", "figures draw leading", "points"),
        ("extends odynadtsiat\nreplace option cards: ‸", "32 36", "match"),
        ("extends elfern\nremove ‸", "phase rule offer", "count"),
        ("extends elfern\nremove phase tied_m‸atch", "tied_match count", "eleven"),
        ("extends elfern\nphase mine after ‸", "deal play", "points"),
        ("extends hearts\nrule mine before ‸", "follow_suit unbroken_hearts", "play"),
        ("extends schnapsen\nremove offer ‸", "close marry", "play"),
        ("extends schnapsen\noffer in ‸", "play", "close"),
        ("extends odynadtsiat\ndefine mine = ‸", "figures 6S", "5S"),
    ],
    ids=lambda value: value.partition("‸")[0][-24:] if "‸" in value else "",
)
async def test_completion_offers_what_fits(editor, text, has, lacks):
    found = await editor.type(text).completions()
    assert [word for word in has.split() if word not in found] == []
    assert [word for word in lacks.split() if word in found] == []


async def test_a_completion_replaces_what_is_typed_and_brings_its_comment(editor):
    item = (await editor.type(game("add bi‸ to score")).completions())["bid"]
    assert editor.edited([item.text_edit]) == game("add bid to score")
    assert "What each player has promised." in item.documentation.value


async def test_the_authors_own_files_are_offered_in_quotes(editor):
    for name in ("base.game", "a.game", "notes.txt"):
        (editor.folder / name).touch()
    assert list(await editor.type('extends "ba‸"').completions()) == ["base.game"]


# ---- Definitions and the outline


@pytest.mark.parametrize(
    ("text", "file", "line"),
    [
        (at("set ‸bid"), "a.game", "value ‸bid per player"),
        (at("made - missed‸"), "a.game", "define ‸missed"),
        (at("add ‸made"), "a.game", "let ‸made"),
        (at("deal ‸how_many"), "a.game", "define draw(‸how_many)"),
        (at("to ‸number"), "a.game", "promise a ‸number"),
        (at("is ‸fancy"), "a.game", "plain or ‸fancy"),
        (game("let bid = 2\nadd ‸bid to score"), "a.game", "let ‸bid"),
        (game("add ‸made to to"), "a.game", "let ‸made"),
        (game('announce "{‸kitty}"'), "a.game", "zone ‸kitty"),
        (game() + 'example "E" from ‸deal {}', "a.game", "phase ‸deal"),
        (at("obey ‸follow_suit"), "tricks.game", "rule ‸follow_suit"),
        (at("use ‸french"), "french.game", "‸# The French"),
        (game("show ‸QS"), "french.game", "‸deck {"),
        ("extends elfern\nremove phase ‸count", "odynadtsiat.game", "phase ‸count"),
        ("extends elfern\nreplace table ‸points { 0: 0 }", "elfern.game", "table ‸points"),
        ("extends schnapsen\nremove offer ‸close", "schnapsen.game", "may ‸close"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
async def test_go_to_definition(editor, text, file, line):
    found = await editor.type(text).definition()
    path = Path(to_fs_path(found.uri))
    there = editor.texts.get(found.uri) or path.read_text("utf-8")
    row, column = there.split("\n")[found.range.start.line], found.range.start.character
    assert path.name == file and line in f"{row[:column]}‸{row[column:]}"


@pytest.mark.parametrize("phrase", ["player: ‸deal how", "of ‸dealer", "each ‸player has", "‸0..3"])
async def test_keywords_built_in_names_and_comments_lead_nowhere(editor, phrase):
    assert await editor.type(at(phrase)).definition() is None


async def test_the_outline_nests_offers_and_rules_and_survives_an_error(editor):
    symbols = await editor.type(game("add to to") + 'example "" {}\nremove zone kitty').outline()
    assert [(x.detail, x.name, *(y.name for y in x.children)) for x in symbols] == [
        *[("players", "players"), ("sides", "sides"), ("option", "style"), ("value", "bid")],
        *[("zone", "kitty"), ("table", "points"), ("define", "missed"), ("define", "draw")],
        *[("phase", "deal"), ("phase", "bidding", "promise", "pass")],
        *[("phase", "play", "follow_suit"), ("phase", "count"), ("end", "done")],
        *[("example", "example"), ("remove", "remove zone kitty")],
    ]
    assert editor.within(symbols[8].range) == "phase deal: do draw(3)"
    assert editor.within(symbols[8].selection_range) == "deal"


# ---- Hover


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            at("set ‸bid"),
            [
                "`bid`: a number",
                "Whose: the player in question, from `each player` on line 13.",
                "value bid per player: number = 0",
                "What each player has promised.",
            ],
        ),
        (game("add ‸bid of dealer to score"), ["`bid of dealer`: a number", "Whose: `dealer`.\n"]),
        (game("add ‸bid of side to score"), ["Whose: `side`. Theirs are counted together."]),
        (game("each rival in players: show ‸hand"), ["`each player` on line 24"]),
        (game("show hand where ‸card is hearts"), ["each card in turn, in `hand where"]),
        (game("move ‸hand to kitty"), ["a hand, standing here for cards", "Move their hand to"]),
        (game("show ‸kitty"), ["`kitty`: cards", "It belongs to the table."]),
        (at("made - ‸missed"), ["a number", "worked out for the player in question, from `each"]),
        (at("difference(‸bid"), ["the player in question wherever `missed` is used"]),
        (at("let ‸made"), ["`made`: a number"]),
        (at("draw(‸how_many"), ["`how_many`: a number"]),
        (at("‸left of"), ["`left of dealer`: a player", "neighbour on the left"]),
        (at("when ‸deal"), ["The number of this deal"]),
        (at("value ‸bid"), ["a number; 0 at the start of each deal"]),
        (
            game("{ ‸ties go to the last }", "{ obey follow_suit }")
            + "phase p: set trump to clubs",
            ["The highest trump wins"],
        ),
        (game("{ ‸ties go to the last }", "{ obey follow_suit }"), ["There are no trumps"]),
        (at("‸show kitty"), ["(with `style=fancy`)", "to everyone"]),
        (game("if ‸stock is empty: end phase"), ["If the stock is empty, skip the rest of this"]),
        (game("add 1 score\nshow ‸hand"), ["Whose: the player", "Show their hand to everyone."]),
        (game("add ‸bid to to"), ["`bid`: a number", "What each player has promised."]),
        (game() + 'example "E" { expect ‸bid of seat 1 is 0 }', ["Whose: `seat 1`.", "English"]),
        (game() + "define spare = ‸bid + 1", ["a number", "wherever this is used"]),
        ("define void = ‸hand has no led\n", ["`hand`: a hand"]),  # a library
        ("extends odynadtsiat\nphase p: do ‸draw", ["While the stock lasts"]),
    ],
    ids=lambda value: value.partition("‸")[2][:20] if isinstance(value, str) else "",
)
async def test_hover(editor, text, phrases):
    found = await editor.type(text).hover()
    assert [each for each in phrases if each not in found] == [], found


async def test_a_keyword_is_not_taken_for_the_name_that_it_spells(editor):
    assert "number of this deal" not in await editor.type(at("player: ‸deal how")).hover()
    assert await editor.type(at("What each ‸player")).hover() is None


async def test_an_authors_text_stays_text_in_a_hover(editor):
    declared = '# ![x](y) <b>\nzone kitty "```": hidden'
    found = await editor.type(game("show ‸kitty").replace("zone kitty: hidden", declared)).hover()
    assert '````adut\nzone kitty "```": hidden\n````' in found and r"!\[x\](y) \<b\>" in found


# ---- Formatting and colour


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("players  2\r\n\tuse french", "players 2\r\nuse french\r\n"),
        ('game  "🂡"\nplayers 2\n\n \n', 'game "🂡"\nplayers 2\n'),
        ("players 2\n", "players 2\n"),
        ("players  2 {", None),
    ],
)
async def test_formatting(editor, text, wanted):
    assert await editor.type(text).formatted() == wanted


async def test_a_word_is_coloured_as_a_keyword_only_where_it_is_one(editor):
    data = await editor.type('end 🂡 when deal is 2  # "x"\nphase p: deal 1 card to 10H').colours()
    kinds = "comment", "string", "number", "keyword", "function"
    found, line, column = [], 0, 0
    for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across + column * (not down)
        piece = types.Range(types.Position(line, column), types.Position(line, column + length))
        found.append(f"{editor.within(piece)}/{kinds[kind][0]}")
    assert " ".join(found) == (
        'end/k 🂡/f when/k is/k 2/n # "x"/c phase/k p/f deal/k 1/n card/k to/k'
    )


# ---- Columns

AWKWARD = "\ufeff" + game(
    'announce "🂡 ♠ e\u0301\u2028"; let cafe\u0301 = 1; add cafe\u0301 + ‸maed to score'
).replace("\n", "\r\n").replace("# What", "# \x0c\u2028\x85 What")


async def columns_are_right(editor):
    assert await marked(editor.type(AWKWARD)) == [("unknown-name", "maed")]
    mended = AWKWARD.replace("‸maed", "made")
    assert list((await editor.fixes()).values()) == [mended]
    editor.type(mended.replace("add cafe", "add c‸afe"))
    assert editor.within((await editor.definition()).range) == "cafe\u0301"
    assert await marked(editor.type("\ufeffuse frnch", "b.game"), "b.game") == [
        ("missing-file", "frnch")
    ]


async def test_columns_count_utf_16_units_of_the_text_as_the_editor_has_it(editor):
    await columns_are_right(editor)


async def test_another_editor_gets_utf_8_columns_and_the_server_leaves_when_told(tmp_path):
    client = await SERVER.start()
    editor = Editor(client, tmp_path, "utf-8")
    assert (await editor.start("neovim")).capabilities.position_encoding == "utf-8"
    await columns_are_right(editor)
    await client.shutdown_session()
    await client.stop()
    assert client._server.returncode == 0
