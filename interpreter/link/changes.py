"""Add, replace, remove and reorder named parts."""

from collections.abc import Callable, Iterable
from typing import TypeGuard

from ..errors import Span, did_you_mean, listed
from ..syntax import model
from . import questions
from .parts import Parts, Registry, rewritten

_SINGLE_KINDS = (
    *("players", "sides", "direction", "first dealer", "next dealer"),
    *("score", "deck", "hands"),
)
NAMED_KINDS = (
    *model.MENTIONED_KINDS,
    *("ranking", "treat", "special", "phase", "offer", "rule", "end"),
)
KINDS = (*_SINGLE_KINDS, *NAMED_KINDS)


def apply_change(entry: model.Node, registry: Registry) -> None:
    """Let one entry of a file change the parts gathered so far."""
    parts, libraries = registry.parts, list(registry.libraries.values())
    questions.refuse_inner_phases(entry)
    match entry:
        case model.AddOffer():
            questions.add_offer(entry, registry)
        case model.ReplaceOffer():
            questions.replace_offer(entry, registry)
        case model.Remove(kind=model.Name(text="offer"), name=model.Name() as verb):
            questions.remove_offer(verb, entry.phase, registry)
        case model.Remove(phase=model.Name() as phase):
            if entry.kind.text != "rule" or entry.name is None:
                message = "Only an offer or a rule can be removed from one phase."
                raise phase.span.error("misplaced", message, f"Take off `in {phase.text}`.")
            questions.remove_rule(entry.name, phase, registry)
        case model.Rule(phase=model.Name() as phase) | model.Obey(phase=model.Name() as phase):
            questions.add_rule(entry, phase, registry)
        case model.Replace(part=model.Rule() | model.Obey() as rule) if rule.phase:
            questions.replace_rule(rule, rule.phase, registry)
        case model.Replace(part=part):
            _replace(part, parts, libraries)
        case model.Remove():
            key = _key(entry.kind, entry.name)
            found = _find(key, parts)
            if found and key[0] == "name" and found.kind != entry.kind.text:
                raise entry.kind.span.error(
                    "unknown-name",
                    f"`{key[1]}` is a {found.kind}, not a {entry.kind.text}.",
                    f"Write `remove {found.kind} {key[1]}`.",
                )
            _remove(key, entry.name.span if entry.name and key[1] else entry.span, parts, libraries)
        case model.Reorder():
            _reorder(entry, parts)
        case model.Part():
            _add(entry, parts)


def _add(part: model.Part, parts: Parts) -> None:
    placed = isinstance(part, model.PlacedPart) and part.place is not None
    earlier = _find(part.key, parts) if placed else parts.get(part.key)
    if earlier:
        what = _describe(part.key) if part.key[1] else f"`{part.kind}`"
        in_base = earlier.span.source != part.span.source
        raise _name_span(part).error(
            "duplicate-name",
            f"The {what} is already declared.",
            "Start this line with `replace` to change it." if in_base else "Keep one of the two.",
            _name_span(earlier).place("It is first declared here."),
        )
    if isinstance(part, model.PlacedPart) and part.place:
        _insert(part, part.place, parts)
    elif isinstance(part, model.Obey):
        raise part.span.error(
            "misplaced",
            "This does not say where the rule is to be obeyed.",
            "Put it inside `play tricks` or `ask`, or add `in` and a phase, or `after` and a rule.",
        )
    else:
        parts[part.key] = part


def _replace(part: model.Part, parts: Parts, libraries: list[Parts]) -> None:
    key = part.key
    if isinstance(part, model.PlacedPart) and part.place:
        _put_elsewhere(part, part.place, parts)
        return
    if key[0] == "rule" and _edit_rules(parts, key, lambda _: (part,)):
        return
    for scope in (parts, *libraries):
        if key in scope:
            scope[key] = _with_choices_kept(part, scope[key])
            return
    raise _unknown(key, _name_span(part), [parts, *libraries], "replace")


def _with_choices_kept(new: model.Part, old: model.Part) -> model.Part:
    """An option replaced by one value has a new default and the old choices."""
    if isinstance(new, model.Option) and isinstance(old, model.Option) and len(new.choices) == 1:
        kept = {"label": new.label or old.label, "where": new.where or old.where}
        return new.model_copy(update={"choices": new.choices + old.choices, **kept})
    return new


def _remove(key: model.Key, at: Span, parts: Parts, libraries: list[Parts]) -> None:
    if key[0] == "rule" and _edit_rules(parts, key, lambda _: ()):
        return
    for scope in (parts, *libraries):
        if scope.pop(key, None):
            return
    raise _unknown(key, at, [parts, *libraries], "remove")


def _reorder(entry: model.Reorder, parts: Parts) -> None:
    key = _key(entry.kind, entry.name)
    part = _find(key, parts)
    if part is None:
        raise _unknown(key, entry.name.span, [parts], "move")
    if not isinstance(part, model.PlacedPart):
        raise entry.kind.span.error(
            "misplaced", "Only phases and rules have an order.", "Remove this line."
        )
    _put_elsewhere(part, entry.place, parts)


def _put_elsewhere(part: model.PlacedPart, place: model.Placement, parts: Parts) -> None:
    if place.anchor.text == part.name.text:
        message = f"This puts `{part.name.text}` {place.side} itself."
        raise place.span.error("misplaced", message, f"Name another {part.kind}.")
    _remove(part.key, part.name.span, parts, [])
    _insert(part, place, parts)


def _insert(part: model.PlacedPart, place: model.Placement, parts: Parts) -> None:
    anchor = (part.key[0], place.anchor.text)
    part = part.model_copy(update={"place": None})

    def beside(other: model.Part) -> tuple[model.Part, ...]:
        return (part, other) if place.side == "before" else (other, part)

    if part.kind == "rule" and _edit_rules(parts, anchor, beside):
        return
    if part.kind == "rule" or anchor not in parts:
        raise _unknown(anchor, place.anchor.span, [parts], f"put this {place.side}")
    ordered = [
        new for old in parts.values() for new in (beside(old) if old.key == anchor else [old])
    ]
    parts.clear()
    parts.update({each.key: each for each in ordered})


def _edit_rules(
    parts: Parts, key: model.Key, edit: Callable[[model.Part], tuple[model.Part, ...]]
) -> bool:
    """Put `edit(rule)` wherever the rule stands inside a part. False if it stands nowhere."""
    holders = [
        part
        for part in parts.values()
        if part.key != key and any(_is(node, key) for node in part.walk())
    ]
    for part in holders:
        parts[part.key] = rewritten(part, lambda node: edit(node) if _is(node, key) else None)
    return bool(holders)


def _is(node: model.Node, key: model.Key) -> TypeGuard[model.Part]:
    return isinstance(node, model.Part) and node.key == key


def _nested(scopes: Iterable[Parts]) -> list[model.Part]:
    tops = [part for parts in scopes for part in parts.values()]
    return [node for part in tops for node in part.walk() if isinstance(node, model.Part)]


def _find(key: model.Key, parts: Parts) -> model.Part | None:
    return next((part for part in _nested([parts]) if part.key == key), None)


def _key(kind: model.Name, name: model.Name | None) -> model.Key:
    whole = f"{kind.text} {name.text}" if name else kind.text
    if whole in _SINGLE_KINDS:
        return whole, ""
    if kind.text in KINDS and name:
        return model.namespace(kind.text), name.text
    raise kind.span.error(
        "unknown-name",
        "Say what kind of part this is and then its name, as in `phase bidding`.",
        f"The kinds are {listed(KINDS, 'and')}.",
    )


def _name_span(part: model.Part) -> Span:
    return part.name.span if isinstance(part, model.NamedPart) else part.span


def _describe(key: model.Key) -> str:
    return f"{key[0]} `{key[1]}`"


def _unknown(key: model.Key, at: Span, scopes: list[Parts], action: str) -> Exception:
    names = sorted({part.key[1] for part in _nested(scopes) if part.key[0] == key[0]})
    if not key[1]:
        message, remedy = f"There is no `{key[0]}` to {action}.", "Declare it without `replace`."
    else:
        message = f"There is no {_describe(key)} to {action}."
        remedy = did_you_mean(key[1], names) or f"The game has: {listed(names, 'and')}."
    return at.error("unknown-name", message, remedy)
