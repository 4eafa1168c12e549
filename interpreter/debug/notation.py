"""Zones and values under the author's names, where displays for players use labels."""

from ..api.wording import wording
from ..machine.layout import MEMBER_OF, Layout, Type
from ..machine.program import Holder, Program


def written(layout: Layout, type: Type, value: int) -> str:
    """A value in the words of the rule language."""
    if type is Type.FLAG:
        return "true" if value else "false"
    if type is Type.WORD:
        return layout.words[value]
    if not value and (type in MEMBER_OF or type is Type.EMPTY):
        return "empty"
    return layout.show(type, value)


def own_name(holder: Holder) -> str:
    if holder.place is None:
        return holder.name
    place = f"place {holder.place.number} of {holder.place.name}"
    return f"face_down of {place}" if holder.place.face_down else place


def full_name(program: Program, holder: Holder) -> str:
    """`bid of Seat 0`. A hand of some kind is named for the kind, so its owner is the seat."""
    if holder.per == "table":
        return own_name(holder)
    owner = wording(program).holder(holder)
    whose = f"Seat {owner.seats[0]}" if holder.role == "hand" else owner.label
    return f"{own_name(holder)} of {whose}"
