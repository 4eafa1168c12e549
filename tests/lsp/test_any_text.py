"""What must hold at any position of any text. These call the server's modules directly."""

import random
from pathlib import Path

import pytest
from pygls.workspace import PositionCodec

from adut.analyse.names import FUNCTIONS, Names
from adut.analyse.problems import Problems
from adut.link.files import bundled
from adut.lsp import built_ins
from adut.lsp.analysis import Analysis
from adut.lsp.colours import semantic_tokens
from adut.lsp.completion import completions
from adut.lsp.cursor import Cursor
from adut.lsp.documents import Document
from adut.lsp.fixes import fixes
from adut.lsp.hover import hover
from adut.lsp.names import in_reach, meant
from adut.lsp.outline import outline
from adut.syntax import model
from support.mutants import KINDS, mutate

PATH = str(Path("unsaved.game").resolve())


def damaged(text, chooser):
    """As it is while somebody types: cut short, with a stretch missing, or with a slip."""
    at, kind = chooser.randrange(len(text)), chooser.choice(("short", "gap", "sign", *KINDS))
    if kind in KINDS:
        return mutate(text, kind, chooser) or text, at
    rest = {
        "short": "",
        "gap": text[at + chooser.randrange(60) :],
        "sign": chooser.choice('{}()[]":;#,') + text[at:],
    }
    return text[:at] + rest[kind], at


def ask_everything(text, offsets):
    analysis = Analysis(PATH, {PATH: text})
    document = Document("file:///unsaved.game", text, PositionCodec())
    for fix in fixes(analysis):
        assert fix.edits and fix.problem.file == PATH
    for symbol in outline(analysis.parsed.file, document):
        assert symbol.name and symbol.range.start <= symbol.selection_range.start
    assert min(semantic_tokens(analysis.parsed, document).data, default=0) >= 0
    for offset in (min(each, len(text)) for each in offsets):
        cursor = Cursor(analysis.source, offset)
        assert cursor.word.start <= offset <= cursor.word.end
        assert document.offset(document.position(offset)) == offset
        assert isinstance(hover(analysis, cursor), str)
        for item in completions(analysis, document, cursor, "markdown"):
            assert item.text_edit.range.end == document.position(offset)


@pytest.mark.parametrize("name", ["kuhn_poker", "even_keel", "omnibus_hearts"])
def test_every_request_is_answered_in_a_damaged_file(name):
    chooser, whole = random.Random(name), bundled()[name].read_text("utf-8")
    for _ in range(8):
        text, at = damaged(whole, chooser)
        ask_everything(text, (at, chooser.randrange(len(whole))))


@pytest.mark.parametrize(
    "text", ["", "\n", '"', "}", "#", "use", 'extends "unsaved.game"', 'use "\0.game"']
)
def test_every_request_is_answered_in_next_to_nothing(text):
    ask_everything(text, (0, len(text)))


def test_each_name_in_a_game_is_known_and_would_have_been_offered():
    analysis = Analysis(PATH, {PATH: bundled()["forhend_i_bekhend"].read_text("utf-8")})
    names = {x.text: x for x in analysis.parsed.file.walk() if isinstance(x, model.Name)}
    for name in names.values():
        cursor = Cursor(analysis.source, name.span.start)
        named = meant(analysis, cursor)
        offered = {each.name for each in in_reach(analysis, cursor)}
        assert named and (named.span == name.span or name.text in offered), name.span


def test_all_that_is_built_in_has_its_description():
    analysis = Analysis(PATH, {PATH: "players 2\ndeck { extra Fool }"})
    described = {*built_ins.VALUES, *built_ins.CONSTANTS, *built_ins.IN_QUESTION}
    known = set(Names(analysis.rules, Problems()).known())
    assert set(built_ins.FUNCTIONS) == set(FUNCTIONS)
    assert described | set(FUNCTIONS) == known - {"Fool"} | {"cards"}
