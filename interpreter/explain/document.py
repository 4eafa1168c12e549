"""The shape of a rule sheet, before it is written out in any format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..syntax import model
from .phrase import Phrase, say, styled


@dataclass(frozen=True)
class Heading:
    level: int
    text: Phrase
    part: str = ""  # such as `phase play`


@dataclass(frozen=True)
class Grid:
    """The first row holds the headings."""

    rows: tuple[tuple[Phrase, ...], ...]


@dataclass(frozen=True)
class Quote:
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Step:
    """An item of a list, with the items under it, the author's comment and the parts' names.

    Its `form` says how it can be made part of another: an `action` is one plain sentence, a
    `governed` one has an opening such as "If", a `question` lists the moves on offer, and a
    `caption` only introduces the items under it.
    """

    text: Phrase
    inner: tuple["Step", ...] = ()
    notes: tuple["Block", ...] = ()
    numbered: bool = True
    tags: tuple[Phrase, ...] = ()
    form: Literal["action", "governed", "compound", "question", "caption"] = "action"


Steps = tuple[Step, ...]
Block = Phrase | Heading | Grid | Quote | Steps


@dataclass(frozen=True)
class Entry:
    """What the sheet says about one part. `key` finds the same entry on a base game's sheet."""

    key: model.Key
    heading: Phrase | None = None
    blocks: tuple[Block, ...] = ()
    steps: Steps = ()
    notes: tuple[Block, ...] = ()

    @property
    def is_item(self) -> bool:
        return not (self.heading or self.blocks or self.notes)


@dataclass(frozen=True)
class Section:
    title: str
    entries: tuple[Entry, ...]
    opening: Phrase | None = None


def item(key: model.Key, text: Phrase, notes: tuple[Block, ...] = (), *tags: Phrase) -> Entry:
    return Entry(key, steps=(Step(text, (), notes, numbered=False, tags=tags),))


def is_numbered(steps: Steps) -> bool:
    return len(steps) > 1 and all(step.numbered for step in steps)


def text_of(blocks: Iterable[Block]) -> str:
    """The words of some paragraphs and lists."""
    lists = (block if isinstance(block, tuple) else (block,) for block in blocks)
    return " ".join(str(getattr(each, "text", each)) for items in lists for each in items)


def as_prose(steps: Steps) -> tuple[tuple[Block, ...], Steps]:
    """A lone step as a paragraph and the steps under it, since one item is no list."""
    if len(steps) != 1:
        return (), steps
    return (*steps[0].notes, steps[0].text.capitalised()), steps[0].inner


def bullets(steps: Iterable[Step]) -> Steps:
    return tuple(replace(step, numbered=False) for step in steps)


def noted(steps: Steps, notes: tuple[Block, ...]) -> Steps:
    return (replace(steps[0], notes=(*notes, *steps[0].notes)), *steps[1:]) if steps else ()


def only(steps: Steps) -> Step | None:
    """The step, if there is just one and an opening put before it would govern all of it."""
    is_simple = len(steps) == 1 and not steps[0].inner and steps[0].form != "compound"
    return steps[0] if is_simple else None


def under(opening: Phrase, steps: Steps, nested: bool = False) -> Steps:
    """Steps with an opening such as "If ...": in one sentence, if there is only one."""
    if nested or not (step := only(steps)):
        return (Step(say("{}:", opening), steps),) if steps else ()
    mark = ":" if opening.looseness or step.form == "governed" else ","
    return (replace(step, text=say("{}{} {}", opening, mark, step.text), form="governed"),)


def asking(opening: Phrase, steps: Steps) -> Steps:
    """A lone question in one sentence with the opening, or nothing if the steps are not that."""
    match steps:
        case (Step(form="question", notes=()) as step,):
            return (replace(step, text=say("{}, {}", opening, step.text), form="compound"),)
    return ()


def laid_out(sections: Sequence[Section]) -> Iterator[Block]:
    """Entries that are just an item make one list with their neighbours."""
    for section in (each for each in sections if each.entries):
        yield from (Heading(2, styled(section.title)), section.opening or ())
        items: list[Step] = []
        for entry in section.entries:
            if entry.is_item:
                items += entry.steps
                continue
            heading = Heading(3, entry.heading, " ".join(entry.key)) if entry.heading else ()
            yield from (tuple(items), heading)
            yield from (*entry.notes, *entry.blocks, entry.steps)
            items = []
        yield tuple(items)
