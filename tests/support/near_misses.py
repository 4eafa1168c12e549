"""Rule files that differ from another in one operator, quantifier or grouping."""

import random
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

import adut
from adut.analyse.game import analyse
from adut.analyse.problems import PastLimit
from adut.errors import RuleError
from adut.expand.constants import evaluate
from adut.explain import explain
from adut.link.files import make_source
from adut.link.options import settle
from adut.syntax import model
from adut.syntax.parser import parse

from . import book_of
from .machines import loaded

_ALTERNATIVES = {
    "operator": [
        ("+", "-", "*", "/", "mod"),
        ("<", "<=", ">", ">=", "is", "is not", "is in", "is not in"),
        ("has", "has no", "is", "is in"),
        ("and", "or"),
        ("or", "except", "in", "of"),
        ("not", ""),
        ("highest", "lowest", "total", "difference", "first"),
        ("left", "right", "next", "opponent", "partner"),
        ("must", "must not", "may only", "may always"),
        *(("top", "bottom"), ("face_up", "face_down"), ("face up", "face down"), ("to", "under")),
        *(("among", "except"), ("one rank", "one suit"), ("pile", "zone"), ("one of", "")),
        *(("always wins", "always loses"), ("won by", "lost by")),
        ("end loop", "end turn", "end phase", "end deal"),
    ],
    "quantifier": [
        ("for some", "for every"),
        ("any of", "all of"),
    ],
}
KINDS = (*_ALTERNATIVES, "grouping")


_OWNERS = [
    [f"{amount} {who}" for who in ("player", "side", "hand")]
    for amount in ("some", "every", "each")
]


def near_misses(text, kind):
    """Every edit of one kind, as (start, end, replacement). Many of them will not load."""
    if kind == "grouping":
        return sorted(set(_regroupings(text)))
    code = re.sub(r'"[^"\n]*"|#[^\n]*', lambda found: " " * len(found[0]), text)
    # Without sides or several hands, the words for an owner all mean the same.
    has_owners = kind == "quantifier" and re.search("^(sides|hands) ", code, re.MULTILINE)
    return [
        (found.start(), found.end(), other)
        for words in _ALTERNATIVES[kind] + (_OWNERS if has_owners else [])
        for word in filter(None, words)
        for found in re.finditer(rf"(?<![\w<>]){re.escape(word)}(?![\w=])", code)
        for other in words
        if other != word
    ]


def _regroupings(text):
    """Take a pair of parentheses away, or put one where the grammar would not have."""
    for node in parse(make_source("test.game", text)).walk():
        if not isinstance(node, model.Expr) or isinstance(node, model.Sentence):
            continue
        if around := node.parentheses:
            yield around.start, around.end, around.text[1:-1]
        operands = [each for _, each in node if isinstance(each, model.Expr)]
        for one, other in pairwise(operands):
            whole = (one.span.start, other.span.end)
            for start in {each.span.start for each in one.walk()}:
                for end in {each.span.end for each in other.walk()}:
                    piece = text[start:end]
                    if piece and (start, end) != whole and piece.count("(") == piece.count(")"):
                        yield start, end, f"({piece})"


@lru_cache(maxsize=32)
def _match(game, seed):
    """What players would notice of the start of a random match; None if the rules fail in it."""
    chooser, seen = random.Random(seed), []
    try:
        state = game.start(seed=seed)
        while state.player is not None and len(seen) < 100:
            seen.append((state.player, state.legal_moves(), state.scores))
            state.play(chooser.choice(state.legal_moves()))
        return seen, state.scores, state.winners, [each.text for each in state.full_view().events]
    except (RuleError, adut.SetupError):
        return None


def play_differently(one, other, matches):
    pairs = ((_match(one, seed), _match(other, seed)) for seed in range(matches))
    return any(first and second and first != second for first, second in pairs)


def _is_well_typed(text):
    """Most near misses are not, and loading would go on to expand them."""
    try:
        book = book_of(text)
        return not analyse(book, settle(book, {}), evaluate).problems
    except (RuleError, PastLimit):
        return False


def _loading(text, kind, chooser):
    """The near misses of a kind that load, in a random order, each with its marked line."""
    edits = near_misses(text, kind)
    for start, end, new in chooser.sample(edits, len(edits)):
        changed = text[:start] + new + text[end:]
        if _is_well_typed(changed) and (game := loaded(changed)):
            before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
            yield kind, game, f"{before}«{text[start:end]} → {new}»{after}".strip()


def try_near_misses(text, seed, how_many, matches=5):
    """Counts of what became of some near misses, and those that break the law of the sheet."""
    chooser, counts, broken = random.Random(seed), Counter(), []
    if not (game := loaded(text)):
        return counts, broken
    kinds = [_loading(text, kind, chooser) for kind in chooser.sample(KINDS, len(KINDS))]
    sheet = explain(game)
    while kinds and counts["pairs"] < how_many:
        if found := next(misses := kinds.pop(0), None):
            kind, other, line = found
            kinds.append(misses)
            counts.update(["pairs", kind])
            if explain(other) == sheet:
                counts["same sheet"] += 1
                broken += [line] * play_differently(game, other, matches)
    return counts, broken
