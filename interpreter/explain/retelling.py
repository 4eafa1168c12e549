"""Decide whether an author's comment says enough to stand for some steps, or for a term.

Nothing can tell that a comment is right, but a remark on the side can be told from a description.
A description is a sentence that mentions every zone and value that the steps read or change, and
gives every number in them. It may leave a definition or a `let` unsaid by calling it by its name,
and the sheet then explains that name. A comment never stands for a player's choice.
"""

import re
from collections.abc import Iterable, Mapping

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.typed import Expr, Instance, Node, Symbol
from ..core.tree import Variable
from ..errors import Span
from ..machine.layout import Type
from ..syntax import model
from .comments import comment_above
from .document import Block, text_of
from .phrase import Phrase, prose_pattern, spaced
from .simplify import Named, Retold, Simplifier

_STEM = 4  # letters by which a word of a name is recognised in another form
_SENTENCE_END = re.compile(r"[.!?:。！？][)\"”»]?$")
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve thirteen"
_NUMBERS = {
    **{word: number for number, word in enumerate(_NUMBER_WORDS.split(), 2)},
    **dict.fromkeys(("twice", "double", "doubled", "half", "pair"), 2),
}
_OTHER_WORDS = {
    "score": "point",
    "stock": "deal draw turn",
    "hand": "deal draw hold",
    "taken": "capture take took",
    "trick": "lead",
    "led": "lead follow",
    "winner": "win won take",
    "winning_card": "take best",
}
_IN_ANY_COMMENT = {"the", "card", "cards", "player"}


class _Comment:
    def __init__(self, blocks: tuple[Block, ...], rules: play.TypedRules) -> None:
        self._rules = rules
        self._text = text_of(blocks).casefold()
        self._words = re.findall(r"\w+", self._text)
        digits = {int(each) for each in re.findall(r"\d{1,18}", self._text)}
        self._numbers = {0, 1, *digits, *(_NUMBERS.get(word, 0) for word in self._words)}

    def gives(self, numbers: Iterable[int]) -> bool:
        return self._numbers.issuperset(map(abs, numbers))

    def names(self, name: str) -> bool:
        return bool(prose_pattern(name).search(self._text))

    def mentions(self, variable: Variable) -> bool:
        """By a word of its name or label, in any form."""
        words = f"{spaced(variable.name)} {variable.label}"
        if variable is self._rules.built_in.get(variable.name):
            words += f" {_OTHER_WORDS.get(variable.name, '')}"
        found = {*re.findall(r"\w{3,}", words.casefold())} - _IN_ANY_COMMENT
        stems = tuple(each if each == "dealer" else each[:_STEM] for each in found)
        return self.names(variable.name) or any(word.startswith(stems) for word in self._words)


def retold(
    span: Span,
    nodes: tuple[Node, ...],
    simplifier: Simplifier,
    lets: Mapping[Symbol, Expr | None],
    defined: Iterable[str] = (),
) -> Retold | None:
    """The comment above the span in place of some simplified nodes, if it describes them.

    `lets` has the value of each `let` in force, or None if that is set again. The comment has to
    use the names that the nodes have `defined` for the rest of the sheet.
    """
    blocks, effect = comment_above(span, simplifier.rules), simplifier.usage(nodes)
    opening = blocks[0] if blocks else None
    if not (nodes and isinstance(opening, Phrase) and _SENTENCE_END.search(str(opening))):
        return None
    comment = _Comment(blocks, simplifier.rules)
    if effect.has(play.Ask | play.Tricks) or not all(map(comment.names, defined)):
        return None

    named: dict[Named, None] = {}
    waiting, entered = list(nodes), set[Instance | Symbol]()
    entered.update(
        each.symbol for top in nodes for each in top.walk() if isinstance(each, play.Let)
    )
    while waiting:
        match node := waiting.pop():
            case typed.Literal(type=Type.NUMBER) if not comment.gives([node.value]):
                return None
            case typed.NumberList() if not comment.gives(node.values):
                return None
            case typed.Stored() | typed.Team():
                if not comment.mentions(node.variable):
                    return None
                named[node.variable] = None
            case typed.HandOf() if not comment.mentions(simplifier.rules.built_in["hand"]):
                return None
            case typed.Combination(part=model.Combination(name=name)) if comment.names(name.text):
                named[node] = None
                continue
            case typed.Call() if comment.names(node.instance.name):
                named[node.instance] = None
            case typed.Call() | play.Do() if node.instance not in entered:
                entered.add(node.instance)
                body = node.instance.body
                waiting += simplifier.live(body if isinstance(body, tuple) else (body,), {})
            case typed.Local(symbol=symbol) if symbol in lets and symbol not in entered:
                entered.add(symbol)
                if comment.names(symbol.name):
                    named[symbol] = None
                elif value := lets[symbol]:
                    waiting.append(value)
                else:
                    return None
            case play.Announce():
                continue
        waiting += reversed([*node.children()])
    return Retold(span, blocks, effect, tuple(named))
