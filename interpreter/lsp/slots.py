"""What kind of name belongs at a position, to judge by the words before it.

The grammar only asks for a name, whether a phase, a verb or a word such as `hidden` is meant.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..analyse.deck import COLOURS
from ..analyse.declarations import PERS, TRAITS, VALUE_TYPES, VISIBILITIES
from ..analyse.scope import CONTEXT_WORDS, LOOP_EXITS
from ..link.changes import KINDS, NAMED_KINDS
from ..link.files import Role
from .cursor import Cursor


@dataclass(frozen=True)
class File:
    role: Role


@dataclass(frozen=True)
class Part:
    """One that a variant can name. `kind` is the keyword that declares it."""

    kind: str


@dataclass(frozen=True)
class Words:
    words: Iterable[str]


@dataclass(frozen=True)
class Choice:
    option: str


_Other = Literal["phase or procedure", "procedure", "verb", "move", "card", "value"]
Slot = File | Part | Words | Choice | _Other

# Each pattern is matched with the whole of `Cursor.before`.
_CHANGE = r"(?:replace |move )?"
_PLACED = r"(?: (?:before|after) \S+)?"
_LABELLED = r'\S+(?: "")?(?: per \S+)?'
_STATEMENT = r"(?:.* : )?"
_CHOICE = r'example "" with(?: .* ,)? (\S+) =|replace option (\S+)(?: "")? :'
_EXITS = Words(("phase", "deal", *LOOP_EXITS))
_ANYWHERE: dict[str, Slot] = {
    "extends": File("game"),
    r"use(?: \S+ ,)*": File("library"),
    "remove": Words(KINDS),
    **{f"(?:replace|remove) {kind}": Part(kind) for kind in NAMED_KINDS},
    r"(?:replace )?offer in|remove \S+ \S+ in": "phase or procedure",
    rf"{_CHANGE}(?:rule|obey) \S+{_PLACED} in": "phase or procedure",
    rf"move phase|{_CHANGE}phase \S+ (?:before|after)|example .* from": Part("phase"),
    rf"move rule|{_CHANGE}(?:obey|(?:rule|obey) \S+ (?:before|after))": Part("rule"),
    r"(?:replace )?offer in \S+ (?:before|after)": Part("offer"),
    rf"replace offer in \S+{_PLACED} to": Part("offer"),
    r'example "" with(?: .* ,)?': Part("option"),
    rf"{_CHANGE}rule .* : (?:must|must not|may only|may always)": "verb",
    rf"{_STATEMENT}do": "procedure",
    rf'{_CHANGE}(?:zone|pile|layout|value) \S+(?: "")? per': Words(PERS),
    rf"{_CHANGE}(?:(?:zone|pile|team) {_LABELLED} :|layout .* ,)": Words(VISIBILITIES),
    rf"{_CHANGE}value {_LABELLED} :": Words(VALUE_TYPES),
    rf"{_CHANGE}value [^(\[]* ,": Words(TRAITS),
    rf"{_CHANGE}direction": Words(("left", "right")),
    rf'{_CHANGE}score(?: "")? :': Words(("highest", "lowest")),
    rf'{_CHANGE}suit .* ""': Words(COLOURS),
    rf"{_CHANGE}special .* always": Words(("wins", "loses")),
    rf"{_CHANGE}combination .* of one": Words(("rank", "suit")),
    ".* : end": _EXITS,
    ".* face": Words(("up", "down")),
    "after each": Words(("card", "trick")),
    "ties go to the": Words(("first", "last")),
    rf"{_STATEMENT}each|.* for (?:every|some|each)": Words(CONTEXT_WORDS),
}
_IN_BRACES: dict[str, Slot] = {"end": _EXITS}
_OUTSIDE_BRACES: dict[str, Slot] = {"move": Words(("phase", "rule"))}
_IN_AN_EXAMPLE: dict[str, Slot] = {
    "refuse .* by": Part("rule"),
    "(?:play|legal|refuse)(?: .*)?": "move",
    "stack(?: .*)?": "card",
}


def slot_at(cursor: Cursor) -> Slot | None:
    """None where no name belongs, or only a new one."""
    if cursor.in_comment:
        return None
    if found := re.fullmatch(_CHOICE, cursor.before):
        return Choice(found[1] or found[2])
    patterns = _ANYWHERE | (_IN_BRACES if cursor.in_braces else _OUTSIDE_BRACES)
    patterns |= _IN_AN_EXAMPLE if cursor.in_example else {}
    slot = next((patterns[each] for each in patterns if re.fullmatch(each, cursor.before)), None)
    if cursor.in_text:
        return slot if isinstance(slot, File) else None
    return slot or ("value" if cursor.takes_a_value else None)
