"""A Pygments lexer for rule files, made from the TextMate grammar so that the two colour alike."""

import json
import re
from collections.abc import Iterator
from importlib import resources
from typing import Any

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

__all__ = ["AdutLexer"]

_GRAMMAR = json.loads((resources.files("adut.grammar") / "game.tmLanguage.json").read_text("utf-8"))
_TOKENS = {
    None: Name,
    "comment.line.number-sign.adut": Comment.Single,
    "string.quoted.double.adut": String.Double,
    "variable.other.interpolated.adut": String.Interpol,
    "keyword.other.declaration.adut": Keyword.Declaration,
    "keyword.control.adut": Keyword,
    "keyword.operator.adut": Operator,
    "entity.name.function.adut": Name.Function,
    "constant.language.adut": Keyword.Constant,
    "constant.numeric.adut": Number.Integer,
    "constant.numeric.card.adut": Name.Constant,
}
_TEXT = _GRAMMAR["repository"]["text"]


def _rules(pattern: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    if "include" in pattern:
        yield from _rules(_GRAMMAR["repository"][pattern["include"].removeprefix("#")])
    elif pattern is _TEXT:
        yield pattern["begin"], String.Double, "text"
    elif "captures" in pattern:
        groups = range(1, re.compile(pattern["match"]).groups + 1)
        scopes = (pattern["captures"].get(str(group)) for group in groups)
        tokens = (_TOKENS[scope["name"]] if scope else Punctuation for scope in scopes)
        yield pattern["match"], bygroups(*tokens)
    elif "match" in pattern:
        yield pattern["match"], _TOKENS[pattern.get("name")]
    else:
        yield from (rule for each in pattern["patterns"] for rule in _rules(each))


class AdutLexer(RegexLexer):
    """For Adut's `.game` files."""

    name = "Adut"
    aliases = ["adut", "game"]  # noqa: RUF012
    filenames = ["*.game"]  # noqa: RUF012
    tokens = {  # noqa: RUF012
        "root": [*_rules(_GRAMMAR), (r"\n|[^\S\n]+", Whitespace), (".", Punctuation)],
        "text": [
            *(rule for each in _TEXT["patterns"] for rule in _rules(each)),
            (_TEXT["end"], String.Double, "#pop"),
            (r'[^"{\n]+|\{', String.Double),
        ],
    }
