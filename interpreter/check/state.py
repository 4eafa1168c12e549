"""An abstract state stands for many states of play at once: it has bounds in place of values."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from ..core import tree
from ..core.tree import Rules, Variable
from ..machine.instructions import UNSET
from ..machine.layout import MEMBER_OF, SET_OF, Type, blank
from . import bounds, static
from .bounds import Bounds, Members

PEOPLE = (Type.PLAYER, Type.SIDE, Type.HAND, Type.PLAYERS, Type.SIDES, Type.HANDS)
_MOST_STATES = 16

Cells = list[Bounds]


@dataclass(slots=True)
class AbstractState:
    """`sure` says that some real game passes through one of the states that it stands for."""

    cells: Cells
    locations: dict[int, int]  # for locals that hold cards, the zone where those lie
    sure: bool

    def fork(self, *, sure: bool) -> "AbstractState":
        return AbstractState(self.cells[:], dict(self.locations), sure)


def is_a_set(type: Type) -> bool:
    return type in MEMBER_OF or type is Type.EMPTY


def constant(type: Type, value: int) -> Bounds:
    return bounds.exactly(value) if is_a_set(type) else bounds.just(value)


def join_cells(one: Cells, other: Cells) -> Cells:
    return [a if a is b else bounds.join(a, b) for a, b in zip(one, other, strict=True)]


def join(one: AbstractState, other: AbstractState) -> AbstractState:
    return AbstractState(
        join_cells(one.cells, other.cells),
        dict(one.locations.items() & other.locations.items()),
        one.sure or other.sure,
    )


class StateSpace:
    """Gives every zone, value and local its cells, and decides which states are kept apart."""

    def __init__(self, rules: Rules) -> None:
        self.layout = rules.layout
        self.places: dict[Variable, range] = {}
        self.variables: list[Variable] = []
        self._changes = static.assignments(rules)
        lasting = dict.fromkeys([*rules.variables, *rules.built_in.values()])
        for variable in lasting:
            self._add(variable)
        self.first_local = len(self.variables)
        for statement in tree.statements(rules.body):
            for variable in introduced(statement):
                if variable not in self.places:
                    self._add(variable)

        def cells(wanted: Callable[[int, Variable], bool]) -> list[int]:
            return [at for at, each in enumerate(self.variables) if wanted(at, each)]

        self.zones = cells(lambda _, each: each.kind == "zone")
        self.unplayed = cells(lambda _, each: each.kind == "zone" and each.role != "taken")
        self._hands = self.places[rules.built_in["hand"]]
        self._people = cells(lambda at, each: at >= self.first_local and each.type in PEOPLE)
        # Telling apart all that can be set card by card would multiply the work for little gain.
        in_tricks = [static.changed_in(body, rules) for body in static.run_for_each_card(rules)]
        watched = set(filter(_faults_when_blank, rules.variables)).difference(*in_tricks)
        self._blanks = [
            (at, bounds.just(self.variables[at].initial))
            for at in cells(lambda _, each: each in watched)
        ]
        self._growing = set(cells(lambda _, each: self._can_grow(each)))

    def _add(self, variable: Variable) -> None:
        start = len(self.variables)
        self.variables += [variable] * self.layout.owners(variable.per)
        self.places[variable] = range(start, len(self.variables))

    def _can_grow(self, variable: Variable) -> bool:
        values = (each.value for each in self._changes.get(variable, ()))
        calculated = any(not isinstance(value, tree.Const) for value in values)
        return variable.type in MEMBER_OF or (variable.type is Type.NUMBER and calculated)

    def start(self) -> AbstractState:
        cells = [constant(each.type, each.initial) for each in self.variables]
        return AbstractState(cells, {}, True)

    def forget(self, state: AbstractState, cells: Iterable[int]) -> None:
        """Clear what is no longer needed, so that it keeps no states apart."""
        for at in cells:
            variable = self.variables[at]
            state.cells[at] = constant(variable.type, variable.initial)
            state.locations.pop(at, None)

    def anything(self, variable: Variable) -> Bounds:
        type, sizes = variable.type, self.layout.sizes
        if type in MEMBER_OF:
            size = sizes[MEMBER_OF[type]]
            return Members(0, (1 << size) - 1, 0, size)
        if type in SET_OF:
            return bounds.between(blank(type), sizes[type] - 1)
        if type is Type.WORD:
            return bounds.between(0, len(self.layout.words))
        if type is Type.FLAG:
            return bounds.MAYBE
        return bounds.join(bounds.ANY_NUMBER, bounds.just(variable.initial))

    def merge(self, states: list[AbstractState]) -> list[AbstractState]:
        """Join those that differ in nothing that later faults are likely to turn on."""
        if len(states) < 2:
            return states
        for key in self._keys(states):
            groups: dict[Hashable, AbstractState] = {}
            for state in states:
                other = groups.get(name := key(state))
                groups[name] = state if other is None else join(other, state)
            states = list(groups.values())
            if len(states) <= _MOST_STATES:
                break
        return states

    def _keys(self, states: list[AbstractState]) -> Iterator[Callable[[AbstractState], Hashable]]:
        """What to keep states apart by, from the finest to the coarsest."""
        yield self._by_what_is_set
        if self._is_uneven(states):
            yield from (self._by_empty, self.at_loop_head)
        else:
            yield self._by_sizes
        yield from (self._by_people, lambda _: 0)

    def _is_uneven(self, states: list[AbstractState]) -> bool:
        """Whether the sizes of the hands are already uncertain, so that little is left to lose."""
        sizes = (members(each.cells[at]) for each in states for at in self._hands)
        return any(each.fewest != each.most for each in sizes)

    def at_loop_head(self, state: AbstractState) -> Hashable:
        return self._by_people(state), *self._unset(state)

    def _unset(self, state: AbstractState) -> list[bool]:
        return [state.cells[at] == nothing for at, nothing in self._blanks]

    def _by_people(self, state: AbstractState) -> Hashable:
        return tuple([state.cells[at] for at in self._people])

    def _by_sizes(self, state: AbstractState) -> Hashable:
        sizes = [members(state.cells[at])[2:] for at in self.unplayed]
        return self._by_people(state), *sizes

    def _by_empty(self, state: AbstractState) -> Hashable:
        empty = [not members(state.cells[at]).most for at in self._hands]
        return self.at_loop_head(state), *empty

    def _by_what_is_set(self, state: AbstractState) -> Hashable:
        return self._by_sizes(state), *self._unset(state)

    def widen(self, old: AbstractState, new: AbstractState) -> AbstractState:
        both = join(old, new)
        for at in self._growing:
            both.cells[at] = bounds.widen(old.cells[at], both.cells[at])
        both.sure = old.sure
        return both


def members(value: Bounds) -> Members:
    assert isinstance(value, Members)
    return value


def numbers(value: Bounds) -> bounds.Numbers:
    assert not isinstance(value, Members)
    return value


def introduced(statement: tree.Statement) -> list[Variable]:
    """The locals that a statement gives a value."""
    match statement:
        case tree.Assign() if statement.target.variable.kind == "local":
            return [statement.target.variable]
        case tree.Each() | tree.Round():
            return [statement.item]
        case tree.Choose():
            return [offer.chosen for offer in statement.offers]
    return []


def _faults_when_blank(variable: Variable) -> bool:
    return variable.initial == UNSET or variable.type in (Type.PLAYER, Type.SIDE, Type.HAND)
