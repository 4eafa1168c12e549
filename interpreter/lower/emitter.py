"""The growing instruction table, and the cells that it works on."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from .. import limits
from ..core.tree import Rules, Variable
from ..errors import RuleError, Span
from ..machine.instructions import Op
from ..machine.layout import MEMBER_OF, Type
from ..machine.program import Fault, How, Instruction, Note, Tally

ItemT = TypeVar("ItemT", bound=Hashable)


class Numbering(Generic[ItemT]):
    """Gives each distinct item a number, in order of first mention."""

    def __init__(self) -> None:
        self._numbers: dict[ItemT, int] = {}

    def __call__(self, item: ItemT) -> int:
        return self._numbers.setdefault(item, len(self._numbers))

    @property
    def items(self) -> tuple[ItemT, ...]:
        return tuple(self._numbers)


def is_set(type: Type) -> bool:
    return type in MEMBER_OF or type is Type.EMPTY


class Emitter:
    def __init__(self, rules: Rules, at: Span) -> None:
        self.layout = rules.layout
        self._bulk = rules.bulk
        self.is_traced = rules.is_traced  # then the ordinary build has passed the limits
        self.at = at  # the statement being lowered
        self.code: list[Instruction] = []
        self.cells: list[int] = []
        self.set_cells: set[int] = set()
        self.arrays: Numbering[range] = Numbering()
        self.charts: Numbering[tuple[int, ...]] = Numbering()
        self.notes: Numbering[Note] = Numbering()
        self.tallies: Numbering[Tally] = Numbering()
        self.constants: dict[tuple[bool, int], int] = {}
        self._homes: dict[Variable, range] = {}
        self._scratch: dict[bool, list[int]] = {False: [], True: []}
        self._scratch_used = {False: 0, True: 0}
        for kind in ("zone", "value"):
            for variable in rules.variables:
                if variable.kind == kind:
                    self.home(variable)

    def cell(self, type: Type = Type.NUMBER, initial: int = 0) -> int:
        """A cell of its own."""
        if len(self.cells) == limits.STATE_CELLS and not self.is_traced:
            message = f"The state of this game needs more than {limits.STATE_CELLS:,} numbers."
            raise self._too_large(message, "Use fewer zones, values and `let`s.")
        if is_set(type):
            self.set_cells.add(len(self.cells))
        self.cells.append(initial)
        return len(self.cells) - 1

    def home(self, variable: Variable) -> range:
        if variable not in self._homes:
            owners = range(variable.length or self.layout.owners(variable.per))
            cells = [self.cell(variable.type, variable.initial) for _ in owners]
            self._homes[variable] = range(cells[0], cells[-1] + 1)
        return self._homes[variable]

    def home_if_any(self, variable: Variable) -> range:
        return self._homes.get(variable, range(0))

    def constant(self, value: int, type: Type = Type.NUMBER) -> int:
        key = is_set(type), value
        if key not in self.constants:
            self.constants[key] = self.cell(type, value)
        return self.constants[key]

    def scratch(self, type: Type = Type.NUMBER) -> int:
        """A cell that keeps its value until the next statement begins, or its mark is released."""
        kind = is_set(type)
        if self._scratch_used[kind] == len(self._scratch[kind]):
            self._scratch[kind].append(self.cell(type))
        self._scratch_used[kind] += 1
        return self._scratch[kind][self._scratch_used[kind] - 1]

    def mark(self) -> dict[bool, int]:
        return dict(self._scratch_used)

    def release(self, mark: dict[bool, int]) -> None:
        self._scratch_used = dict(mark)

    def begin_routine(self, at: Span) -> None:
        """Its scratch cells are its own, since those of its callers outlive the call."""
        self._scratch = {False: [], True: []}
        self.begin_statement(at)

    def begin_statement(self, at: Span) -> None:
        self.at = at
        self.release({False: 0, True: 0})

    def emit(
        self,
        op: Op,
        a: int = 0,
        b: int = 0,
        c: int = 0,
        *,
        at: Span | None = None,
        fault: Fault | None = None,
        how: How | None = None,
    ) -> int:
        if len(self.code) == limits.INSTRUCTIONS and not self.is_traced:
            message = f"These rules need more than {limits.INSTRUCTIONS:,} instructions."
            raise self._too_large(message, "Write repeated lines once, as a definition.")
        self.code.append(Instruction(op, a, b, c, at or self.at, fault, how))
        return len(self.code) - 1

    def _too_large(self, message: str, remedy: str) -> RuleError:
        if self._bulk is None:
            return self.at.error("limit", message, remedy)
        message += f" The largest piece is {self._bulk.what}."
        return self._bulk.span.error("limit", message, "Make it smaller, or use it less often.")

    def land(self, *jumps: int) -> None:
        """Make these jumps go to the next instruction."""
        for jump in jumps:
            self.code[jump] = self.code[jump]._replace(a=len(self.code))
