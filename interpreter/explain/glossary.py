"""The tables, terms and options that the rest of the sheet relies on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from ..analyse import typed
from ..analyse.typed import Instance
from ..analyse.typed_play import TypedRules
from ..expand.constants import constant
from ..link.options import OptionValue, option_specs, spell
from ..machine.instructions import members
from ..machine.layout import MEMBER_OF, Type
from ..syntax import model
from .clauses import Wording
from .document import Block, Entry, Grid, Step, as_prose, item
from .phrase import Phrase, a, applied, joined, prose_pattern, say, spaced, styled
from .shapes import numbers, stands_for_cards
from .simplify import Simplifier
from .steps import StepWording, retelling

Entries = tuple[Entry, ...]
Meaning = Step | tuple[Block, ...]  # of a term, or of a table


class Glossary:
    """Explains each table and term once, when it has been mentioned."""

    def __init__(self, at: Wording, simplifier: Simplifier, steps: StepWording) -> None:
        self._at, self._simplifier, self._steps = at, simplifier, steps
        self._done: set[object] = set()
        self._said: set[tuple[int, Meaning]] = set()

    def tables_and_terms(self) -> tuple[Entries, Entries]:
        """For the end of an author's sheet."""
        at, tables, terms = self._at, [], []
        for part, found in self._new_meanings():
            if items := [each for each in found if isinstance(each, Step)]:
                items[0] = replace(items[0], notes=at.notes(part.span), tags=at.tags(part))
                at.worded(part.span, items[0].text)
                terms.append(Entry(part.key, steps=tuple(items)))
            else:
                blocks = [block for each in found if isinstance(each, tuple) for block in each]
                at.worded(part.span, _in_a_line(blocks))
                tables.append(Entry(part.key, at.title(part), (*blocks,), (), at.notes(part.span)))
        return tuple(tables), tuple(sorted(terms, key=lambda entry: entry.key))

    def in_passing(self) -> Iterator[Entry]:
        """For a player's sheet, right after the steps that have brought them up."""
        for part, found in self._new_meanings():
            blocks: list[Block] = []
            for each in found:
                if isinstance(each, Step):
                    paragraphs, inner = as_prose((each,))
                    blocks += *paragraphs, inner
                else:
                    blocks += each
            notes = self._at.notes(part.span)
            is_table = isinstance(part, model.Table)
            yield Entry(part.key, blocks=(*notes, *blocks) if is_table else (*blocks, *notes))

    def _new_meanings(self) -> list[tuple[model.NamedPart, list[Meaning]]]:
        """Explaining one may bring up another. Uses that read alike are explained once."""
        at, meanings = self._at, dict[int, tuple[model.NamedPart, list[Meaning]]]()
        absorbed = {} if at.for_players else self._simplifier.absorbed
        while waiting := [each for each in (*at.mentioned, *absorbed) if each not in self._done]:
            self._done.update(waiting)
            for each in waiting:
                part: model.NamedPart
                if isinstance(each, Instance):
                    part, meaning = each.part, _meaning(each, at, self._simplifier, self._steps)
                elif isinstance(each, typed.Combination) and each.part:
                    part, meaning = each.part, _combination(each, at)
                else:
                    continue
                if (id(part), meaning) not in self._said:
                    self._said.add((id(part), meaning))
                    meanings.setdefault(id(part), (part, []))[1].append(meaning)
        return list(meanings.values())


def _combination(node: typed.Combination, at: Wording) -> Step:
    below = list(node.walk())
    own = {node.group, *(getattr(each, "item", None) for each in below)}
    for symbol in dict.fromkeys(each.symbol for each in below if isinstance(each, typed.Local)):
        at = at if symbol in own else at.about(symbol)
    return Step(say("{}: {}.", at.name(node, "strong"), at.described(node)), numbered=False)


def _meaning(
    instance: Instance, at: Wording, simplifier: Simplifier, steps: StepWording
) -> Meaning:
    at, given = replace(at, moment="in a trick"), []  # it may be used there
    for symbol in (*instance.context, *instance.parameters):
        at = at.about(symbol)
        if symbol.unowned is not None:  # each zone or value has an instance of its own
            given.append(at.noun(typed.Unowned(symbol.span, symbol.type, symbol.unowned)))
        elif symbol.name != "trick":
            given.append(a(at.common_noun(symbol)))
    name = styled(spaced(instance.name), "strong")
    if description := simplifier.description(instance):
        step = retelling(description, at)
        return replace(step, text=step.text.stressing(prose_pattern(instance.name)))
    if given:
        is_of = isinstance(instance.body, typed.Expr) and instance.body.type is not Type.FLAG
        name = say("{}{}", name, applied(name, "of" if is_of else "for", joined(given, "and")))
    if isinstance(instance.body, tuple):
        inner = steps.block(simplifier.live(instance.body, {}), at)
        return Step(say("{}:" if inner else "{}: do nothing.", name), inner, numbered=False)
    hands = (each for each in instance.parameters if stands_for_cards(each, instance))
    as_cards = {each: typed.Local(each.span, Type.CARDS, each) for each in hands}
    body = simplifier.simplified(instance.body, as_cards)
    if isinstance(body, typed.Steps):
        text = say("{}: follow these steps until one gives the result.", name)
        return Step(text, steps.block(body.body, at), numbered=False)
    if isinstance(body, typed.Rows):
        return tuple(_table(body, instance, at))
    if body.type is Type.FLAG and not isinstance(body, typed.Literal):
        words = say("{} when {}", "applies" if at.for_players else "true", at.clause(body))
    elif body.type is Type.RANKS and isinstance(body, typed.Listing):
        words = at.noun(typed.Convert(body.span, Type.CARDS, body))
    elif body.type is Type.CARDS and any(isinstance(each, typed.Where) for each in body.walk()):
        words = at.any_of(body)
    else:
        words = at.noun(body)
    return Step(say("{}: {}.", name, words), numbered=False)


def _table(node: typed.Rows, instance: Instance, at: Wording) -> Iterator[Block]:
    if _may_overlap(node, at.rules):
        yield say("The first row that fits counts.")
    rows = [
        (joined([at.key(key.right) for key in row.keys] or ["any other"], "or"), at.noun(row.value))
        for row in node.rows
    ]
    if at.for_players and node.key.type is not Type.NUMBER:
        rows = [*_with_number_cards_together(rows)]
    heads = _key_name(instance, at) or at.kind(node.key.type), spaced(node.table.name.text)
    yield Grid((tuple(styled(each).capitalised() for each in heads), *rows))


def _in_a_line(table: list[Block]) -> Phrase:
    grid = next(block for block in table if isinstance(block, Grid))
    return say("{}.", joined((say("{} for {}", value, key) for key, value in grid.rows[1:]), "and"))


def _key_name(table: Instance, at: Wording) -> str | None:
    """The name of the value that every use of a table looks up, if there is one."""
    calls = (each for each in at.rules.walk() if isinstance(each, typed.Call))
    keys = [typed.plain(call.arguments[0]) for call in calls if call.instance is table]
    names = {_name(key) if key.type in (Type.NUMBER, Type.WORD) else "" for key in keys}
    return spaced(names.pop()) if len(names) == 1 else None


def _name(node: typed.Expr) -> str:
    if isinstance(node, typed.Call):
        return node.instance.name
    return node.variable.name if isinstance(node, typed.Stored) else ""


def _with_number_cards_together(
    rows: list[tuple[Phrase, Phrase]],
) -> Iterator[tuple[Phrase, Phrase]]:
    for are_alike, group in groupby(
        rows, lambda row: str(row[0]).isdigit() and str(row[0]) == str(row[1])
    ):
        alike = list(group)
        if are_alike and len(alike) > 2:
            yield joined((key for key, _ in alike), "or"), say("its number")
        else:
            yield from alike


def _may_overlap(node: typed.Rows, rules: TypedRules) -> bool:
    """Whether one key might fit two rows. A last row for any other does not count."""
    stretches: list[range] = []
    for key in (key.right for row in node.rows for key in row.keys):
        fits = numbers(key) if node.key.type is Type.NUMBER else None
        if fits is None:
            if (value := constant(rules, key)) is None:
                return True
            fits = tuple(members(value)) if key.type in MEMBER_OF else (value,)
        stretches += [fits] if isinstance(fits, range) else [range(n, n + 1) for n in fits]
    stretches.sort(key=lambda each: each.start)
    overlaps = any(one.stop > other.start for one, other in pairwise(stretches))
    return overlaps or not all(row.keys for row in node.rows[:-1])


def options(at: Wording) -> Iterator[Entry]:
    """Players are told the setting that the sheet is for, and authors the other choices too."""
    rules = at.rules
    for name, spec in option_specs(rules.book).items():
        label, value = spec.label.strip(" .\t") or spaced(name), _setting(rules.options[name])
        text = say("{}: {}.", label, styled(value, "strong"))
        if name == "players" or not at.for_players:
            text = say("{} It can be {}.", text, joined(map(_setting, spec.distinct_choices), "or"))
        elif rules.options[name] is None:
            continue
        part = rules.book.find(("players", "") if name == "players" else ("name", name))
        assert part
        notes = at.notes(part.span) if part.key[1] else ()
        yield item(("option", name), at.worded(part.span, text), notes, *at.tags(part))


def _setting(value: OptionValue | range) -> str:
    if isinstance(value, range):
        return f"{value.start} to {value[-1]}"
    return ("no", "yes")[value] if isinstance(value, bool) else spaced(spell(value))
