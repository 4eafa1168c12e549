"""What is on offer at the question where a machine has stopped, and what each rule does to that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..errors import Span
from ..machine.instructions import members
from ..machine.machine import Machine
from ..machine.program import Branch, Filter


@dataclass
class _Effect:
    """Of one rule, on all the offers of its verb."""

    rule: Filter
    excluded: set[int] = field(default_factory=set)
    applies: bool = False
    is_obeyed: bool = False  # by some move that the earlier rules left


def offered_moves(machine: Machine) -> list[str]:
    branches = machine.decision.branches
    return _shown(
        machine, (x for each in branches for x in _moves(each, machine.cells[each.offered]))
    )


def withheld_offers(machine: Machine) -> list[Span]:
    """The lines that offer no move here. One line may have several branches."""
    branches = machine.decision.branches
    offering = {each.span for each in branches if machine.cells[each.offered]}
    return [*dict.fromkeys(each.span for each in branches if each.span not in offering)]


def rule_effects(machine: Machine) -> Iterator[tuple[Filter, str]]:
    cells, effects = machine.cells, dict[object, _Effect]()
    for branch in machine.decision.branches:
        before = cells[branch.offered]
        for rule in branch.filters if before else ():
            effect = effects.setdefault((rule.name, rule.span), _Effect(rule))
            effect.excluded.update(_moves(branch, before & ~cells[rule.left]))
            effect.applies |= rule.applies is None or bool(cells[rule.applies])
            effect.is_obeyed |= bool(before & cells[rule.wanted])
            before = cells[rule.left]
    legal = set(machine.legal())
    for effect in effects.values():
        if not effect.applies:
            yield effect.rule, "does not apply"
        elif effect.rule.exempts:
            exempt = ", ".join(_shown(machine, effect.excluded))
            yield effect.rule, f"keeps {exempt} legal" if exempt else "exempts nothing"
        elif lost := effect.excluded - legal:  # a move stays legal if one of its copies does
            yield effect.rule, f"takes away {', '.join(_shown(machine, lost))}"
        elif not effect.is_obeyed:
            yield effect.rule, "gives way, since no remaining move obeys it"
        else:
            yield effect.rule, "takes nothing away"


def _moves(branch: Branch, some: int) -> Iterator[int]:
    return (branch.moves[member] for member in members(some))


def _shown(machine: Machine, moves: Iterable[int]) -> list[str]:
    return [machine.program.moves[move].shown for move in sorted(set(moves))]
