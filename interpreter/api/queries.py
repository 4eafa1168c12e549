"""Expressions that are asked of a game from outside its rules, as on the command line.

A query is compiled into a program of its own, which is given a copy of the game's cells. So asking
changes nothing in the game's program, its step counts or what its bots are shown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..errors import Diagnostic, RuleError, Source, Span
from ..expand.query import query_rules
from ..link.files import make_source
from ..lower.program import lower
from ..machine.layout import Per, Type
from ..machine.machine import Machine, Status
from ..machine.program import Probe, Program, Text
from ..syntax.parser import parse_expression
from .compiled import compiled_game
from .game import Game


def asked(origin: str, text: str) -> Source:
    """An expression as it was typed. Errors name its `origin`, such as `<by>`, as their file."""
    return make_source(origin, text.strip())


@dataclass(frozen=True, eq=False)
class Query:
    """Made by `compile_query`. The cells are those of its own `program`."""

    program: Program
    spans: tuple[Span, ...]  # of the expressions
    owners: int
    inputs: dict[int, int]  # for each cell, the game's cell that it is a copy of
    owner_cell: int
    holds_cell: int  # whether the tests hold
    answers: Text

    @property
    def types(self) -> tuple[Type, ...]:
        return tuple(type for type, _ in self.answers.holes)

    def evaluate(
        self, cells: Sequence[int], owner: int = 0, seed: int | None = None
    ) -> tuple[int, ...] | None:
        """The answers in a game's cells, or None if a test fails. A fault is told with the seed."""
        inputs = {own: cells[cell] for own, cell in self.inputs.items()}
        probed = self._machine.probe(Probe(0, self.answers), inputs | {self.owner_cell: owner})
        if probed.status is Status.FAULT:
            raise RuleError([probed.fault().model_copy(update={"seed": seed})])
        return self.answers.read(probed.cells) if probed.cells[self.holds_cell] else None

    @cached_property
    def _machine(self) -> Machine:
        machine = Machine(self.program, 0)
        machine.steps = 0
        return machine


@lru_cache(maxsize=256)
def compile_query(
    game: Game,
    expressions: tuple[Source, ...],
    per: Per = "table",
    tests: tuple[Source, ...] = (),
    *,
    to_show: bool = False,
) -> Query:
    """With a player, side or hand in question, as `per` says. A wrong one raises RuleError.

    If they are `to_show`, a hand gives its cards, and groups give their count and then their list.
    """
    compiled = compiled_game(game)
    nodes = [parse_expression(each) for each in expressions]
    try:
        rules = query_rules(
            compiled.book,
            dict(compiled.options),
            nodes,
            [*map(parse_expression, tests)],
            per,
            to_show,
        )
    except RuleError as error:
        raise RuleError(map(_without_statements, error.diagnostics)) from None
    program, played = lower(rules), compiled.program
    owner, holds, *answers = program.values[len(played.values) :]
    inputs = {each.cell: each.cell for each in (*played.zones, *played.values)}
    for own, cells in zip(program.readable, played.readable, strict=True):
        inputs |= zip(own, cells, strict=False)
    return Query(
        program=program,
        spans=tuple(node.span for node in nodes),
        owners=program.layout.owners(per),
        inputs=inputs,
        owner_cell=owner.cell,
        holds_cell=holds.cell,
        answers=Text(("",) * (len(answers) + 1), tuple((x.type, x.cell) for x in answers)),
    )


def _without_statements(problem: Diagnostic) -> Diagnostic:
    """The usual remedies declare a part or add a loop, which an expression cannot do."""
    if problem.code == "no-owner":
        remedy = "Say which, as in `score of dealer` or `score > 9 for some player`."
    elif problem.code == "unknown-name" and (problem.remedy or "").startswith("Declare"):
        remedy = "Use the values, zones, tables and definitions that the rule file names."
    else:
        return problem
    return problem.model_copy(update={"remedy": remedy})
