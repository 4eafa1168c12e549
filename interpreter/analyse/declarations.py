"""Zones and values: those that every game has, and those that the rules declare."""

from collections.abc import Collection
from dataclasses import replace
from math import prod
from typing import TypeVar, get_args

from .. import limits
from ..core.tree import Variable
from ..errors import Span, did_you_mean, listed
from ..machine.instructions import NONE
from ..machine.layout import MEMBER_OF, SET_OF, Per, Type, Visibility, blank
from ..machine.program import TableauPlace
from ..syntax import model
from .deck import Evaluate
from .problems import Problems
from .typed_play import TypedRules

WordT = TypeVar("WordT", bound=str)

PERS: tuple[Per, ...] = ("player", "hand", "side")
VISIBILITIES: tuple[Visibility, ...] = get_args(Visibility)
VALUE_TYPES = {type.name.lower(): type for type in (Type.NUMBER, Type.FLAG, *SET_OF, *MEMBER_OF)}
TRAITS = ("kept", "bookkeeping", *VISIBILITIES)
# Declaring one of these again changes its label or who sees it. The owners it may have:
_ADJUSTABLE = {
    "hand": ("player", "hand"),
    "stock": ("table",),
    "trick": ("table",),
    "taken": ("player", "side"),
    "trump": ("table",),
}


def one_of(name: model.Name, choices: Collection[WordT], what: str) -> WordT:
    for choice in choices:
        if choice == name.text:
            return choice
    raise name.span.error(
        "unknown-name",
        f"`{name.text}` is not {what}.",
        did_you_mean(name.text, choices) or f"Write {listed(f'`{each}`' for each in choices)}.",
    )


def built_in_variables(at: Span, score_label: str) -> dict[str, Variable]:
    zone = Variable("", "zone", Type.CARDS, at, in_use=False)
    value = Variable("", "value", Type.NUMBER, at, in_use=False)
    state = Variable("", "local", Type.HAND, at, initial=NONE, settable=False)
    variables = {
        "hand": replace(zone, role="hand", per="hand", visibility="private"),
        "stock": replace(zone, role="stock", visibility="hidden", in_use=True),
        "trick": replace(zone, role="trick"),
        "taken": replace(zone, role="taken", per="player"),
        "trump": replace(value, role="trump", type=Type.SUIT, initial=NONE),
        "tricks": replace(value, role="tricks", per="hand"),
        "score": replace(value, role="score", per="side", kept=True, in_use=True),
        "deal": replace(state, type=Type.NUMBER, initial=0, kept=True),
        "dealer": replace(state, type=Type.PLAYER, kept=True, never_none=True),
        "leader": replace(state, settable=True),
        "winner": replace(state, settable=True),
        "led": replace(state, type=Type.SUIT, settable=True),
        "winning_card": replace(state, type=Type.CARD),
    }
    for name, variable in variables.items():
        variable.name, variable.label = name, name
    variables["score"].label = score_label
    return variables


def declare(rules: TypedRules, problems: Problems, evaluate: Evaluate) -> None:
    for part in rules.book.with_hidden(model.NamedPart):
        if part.key[0] == "name":
            with problems.reporting():
                _declare_part(rules, part, evaluate)


def _declare_part(rules: TypedRules, part: model.NamedPart, evaluate: Evaluate) -> None:
    name = part.name.text
    variable = None
    if isinstance(part, model.Zone | model.Tableau):
        visibility = one_of(part.visibility, VISIBILITIES, "a way to say who sees a zone")
        variable = Variable(name, "zone", Type.CARDS, part.span, visibility=visibility)
        variable.ordered = isinstance(part, model.Pile)
    elif isinstance(part, model.Team):
        visibility = one_of(part.visibility, VISIBILITIES, "a way to say who knows a team")
        label = part.label.text if part.label else name.replace("_", " ")
        team = Variable(name, "value", Type.FLAG, part.span, label, "player", visibility, "team")
        rules.declared[id(part)] = team
    elif isinstance(part, model.Value):
        variable = _value(part)
    if variable and isinstance(part, model.Zone | model.Tableau | model.Value):
        variable.in_use = False
        variable.label = part.label.text if part.label else name.replace("_", " ")
        variable.per = one_of(part.per, PERS, "an owner") if part.per else "table"
        if variable.visibility == "private" and variable.per == "table":
            raise part.span.error(
                "misplaced",
                f"`{name}` is private, but belongs to nobody.",
                "Add `per player`, or make it `hidden`.",
            )
        if isinstance(part, model.Tableau):
            rules.tableaux[variable] = _places(part, variable, evaluate)
        elif variable.ordered and name == "stock":
            message = "The stock has no order, since its cards are dealt at random."
            raise part.name.span.error("misplaced", message, "Deal them to a pile of another name.")
        else:
            variable = _adjusted(rules, variable) or variable
        rules.declared[id(part)] = variable
    if name in ("trump", "score") and rules.declared.get(id(part)) is not rules.built_in[name]:
        raise part.name.span.error(
            "duplicate-name",
            f"Every game already has `{name}`.",
            f"Remove this line, and change it in a phase with `set {name} to ...`.",
        )


def _places(
    part: model.Tableau, whole: Variable, evaluate: Evaluate
) -> tuple[tuple[Variable, ...], ...]:
    size = [evaluate(each, Type.NUMBER) for each in part.size]
    if min(size) < 1 or prod(size) > limits.PLACES:
        message = f"A layout has from 1 to {limits.PLACES} places."
        raise part.span.error("limit", message, "Change its size.")

    def zone(number: int, face_down: bool) -> Variable:
        columns = size[1] if len(size) == 2 else None
        return replace(
            whole,
            name=f"{whole.name} {number}{' face down' * face_down}",
            label=f"{whole.label} {number}",
            visibility=whole.visibility if face_down else "public",
            in_use=True,
            place=TableauPlace(whole.name, whole.label, number, columns, face_down),
        )

    faces = (False,) if whole.visibility == "public" else (False, True)
    return tuple(tuple(zone(at + 1, face) for face in faces) for at in range(prod(size)))


def words_of(part: model.Value) -> tuple[str, ...]:
    return tuple(word.text for word in (part.type, *part.other_words)) if part.other_words else ()


def _value(part: model.Value) -> Variable:
    words = words_of(part)
    type = Type.WORD if words else VALUE_TYPES[one_of(part.type, VALUE_TYPES, "a kind of value")]
    variable = Variable(part.name.text, "value", type, part.span, initial=blank(type), words=words)
    for trait in part.traits:
        said = one_of(trait, TRAITS, "something a value can be")
        if said == "kept":
            variable.kept = True
        elif said == "bookkeeping":
            variable.role = "bookkeeping"
        else:
            variable.visibility = one_of(trait, VISIBILITIES, "a way to say who sees a value")
    return variable


def _adjusted(rules: TypedRules, declared: Variable) -> Variable | None:
    if declared.per not in _ADJUSTABLE.get(declared.name, ()):
        return None
    variable = rules.built_in[declared.name]
    if (variable.kind, variable.type) != (declared.kind, declared.type):
        return None
    variable.label, variable.visibility = declared.label, declared.visibility
    variable.initial, variable.kept, variable.span = declared.initial, declared.kept, declared.span
    variable.in_use, variable.ordered = True, declared.ordered
    if variable.role == "taken":
        variable.per = declared.per
    return variable
