"""Keep only what differs between two sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from .document import Entry, Quote, Section, Step
from .phrase import Phrase, say, styled

_NEW, _GONE, _NOW, _WAS = (
    styled(f"{each}:", "strong") for each in ("New", "No longer", "Now", "Instead of")
)


def differences(before: Sequence[Section], after: Sequence[Section]) -> list[Section]:
    return [
        Section(new.title, tuple(_entries(old.entries, new.entries)))
        for old, new in zip(before, after, strict=True)
    ]


def _entries(before: Sequence[Entry], after: Sequence[Entry]) -> Iterator[Entry]:
    old, new = ({entry.key: entry for entry in entries} for entries in (before, after))
    moved = _out_of_order([key for key in old if key in new], [key for key in new if key in old])
    for at, entry in enumerate(after):
        is_phase = entry.key[0] == "phase"
        earlier = [each.heading for each in after[:at] if each.heading]
        place = say("after {}", earlier[-1]) if earlier else "first"
        if entry.key not in old:
            where = say(" It comes {}.", place) if is_phase else ""
            yield _marked(entry, _NEW, say("{}{}", styled("New.", "strong"), where))
            continue
        changed = _changed(old[entry.key], entry)
        if is_phase and entry.key in moved:
            changed = changed or Entry(entry.key, entry.heading)
            news = say("{} It now comes {}.", styled("Moved.", "strong"), place)
            yield replace(changed, blocks=(news, *changed.blocks))
        elif changed:
            yield changed
    for entry in before:
        if entry.key not in new:
            gone = Entry(entry.key, entry.heading) if entry.heading else entry
            yield _marked(gone, _GONE, styled("No longer used.", "strong"))


def _out_of_order(
    before: list[tuple[str, str]], after: list[tuple[str, str]]
) -> set[tuple[str, str]]:
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {*after} - {key for block in blocks for key in after[block.b : block.b + block.size]}


def _marked(entry: Entry, before_an_item: Phrase, above_the_rest: Phrase) -> Entry:
    if entry.is_item:
        return replace(entry, steps=tuple(_flagged(step, before_an_item) for step in entry.steps))
    return replace(entry, blocks=(above_the_rest, *entry.blocks))


def _flagged(step: Step, flag: Phrase) -> Step:
    notes = step.notes if flag == _NEW else ()
    return replace(step, text=_after(flag, step), notes=notes, numbered=False)


def _after(flag: Phrase | str, step: Step) -> Phrase:
    return say("{} {}", flag, step.text.capitalised())


def _changed(old: Entry, new: Entry) -> Entry | None:
    blocks = [block for block in new.blocks if block not in old.blocks]
    if gone := [block for block in old.blocks if block not in new.blocks]:
        blocks += [_WAS if blocks else _GONE, Quote(tuple(gone))]
    steps = tuple(_steps(old.steps, new.steps))
    notes = tuple(note for note in new.notes if note not in old.notes)
    return Entry(new.key, new.heading, tuple(blocks), steps, notes) if blocks or steps else None


def _steps(before: Sequence[Step], after: Sequence[Step]) -> Iterator[Step]:
    """The steps that differ, under the unchanged ones that hold them."""
    before, after = _without_captions(before), _without_captions(after)
    old_texts, new_texts = ([str(step.text) for step in steps] for steps in (before, after))
    for kind, i, j, k, n in SequenceMatcher(
        None, old_texts, new_texts, autojunk=False
    ).get_opcodes():
        pairs = list(zip(before[i:j], after[k:n], strict=False))
        if kind == "equal":
            for old, new in pairs:
                if inner := tuple(_steps(old.inner, new.inner)):
                    yield Step(new.text, inner, numbered=False)
        elif j - i == n - k and all(bool(old.inner) == bool(new.inner) for old, new in pairs):
            for old, new in pairs:
                notes = (*(each for each in new.notes if each not in old.notes), _after(_WAS, old))
                inner = tuple(_steps(old.inner, new.inner))
                yield Step(_after(_NOW, new), inner, notes, numbered=False, tags=new.tags)
        else:
            if kind == "insert" and after[k].numbered and len(after) > n - k:
                where = _after("After:", after[k - 1]) if k else say("Before all else:")
                yield Step(
                    where, tuple(_flagged(step, _NEW) for step in after[k:n]), numbered=False
                )
                continue
            yield from (_flagged(step, _GONE) for step in before[i:j])
            yield from (_flagged(step, _NEW) for step in after[k:n])


def _without_captions(steps: Sequence[Step]) -> list[Step]:
    return [
        each
        for step in steps
        for each in (_without_captions(step.inner) if step.form == "caption" else (step,))
    ]
