"""How often each answer was given to each question of the rules."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ..errors import Span
from ..machine.instructions import Op
from ..machine.layout import Type
from ..machine.machine import Machine, Status
from ..machine.program import Branch, Program
from ..native import flow
from ..native.results import answer_places
from .findings import Answer, Question

_Order = tuple[int, int]


def questions(program: Program, given: Counter[int], files: Mapping[str, str]) -> list[Question]:
    """`given` is by `answer_places`. One that is compiled into several places is told once."""
    places = answer_places(program)
    asked: dict[tuple[Span, str], dict[str, tuple[_Order, int]]] = {}
    for instruction in (each for each in program.code if each.op is Op.CHOOSE):
        decision = program.decisions[instruction.a]
        answers = asked.setdefault((instruction.span, "…".join(decision.prompt.pieces)), {})
        for branch in (each for each in decision.branches if each.target in places):
            for place, (order, name) in zip(
                places[branch.target], _answers(program, branch), strict=True
            ):
                order, count = answers.get(name, (order, 0))
                answers[name] = order, count + given[place]
    return [
        Question(
            prompt=prompt,
            file=files[span.source.name],
            line=span.line,
            count=total,
            answers=[
                Answer(name=name, count=count, share=count / total)
                for name, (_, count) in sorted(answers.items(), key=lambda each: each[1][0])
            ],
        )
        for (span, prompt), answers in asked.items()
        if len(answers) > 1 and (total := sum(count for _, count in answers.values()))
    ]


def _answers(program: Program, branch: Branch) -> Iterator[tuple[_Order, str]]:
    """For each member, its place and its name. Cards go by their worth, or else all as one."""
    layout, worths = program.layout, _worths(program, branch)
    for member, number in enumerate(branch.moves):
        move = program.moves[number]
        if move.card is None:
            yield (number, 0), move.shown
            continue
        card = "cards" if branch.pick else "a card"
        worth = worths[member] if worths else None
        if worth is not None and branch.worth:
            card += f" worth {branch.worth.results.fill(layout, [worth])}"
        things = (card if each[0] is Type.CARD else layout.show(*each) for each in move.things)
        verb = [] if branch.verb == "choose" else [branch.verb.replace("_", " ")]
        yield (branch.moves[0], worth or 0), " ".join([*verb, *things])


def _worths(program: Program, branch: Branch) -> list[int | None] | None:
    """What each card is worth, if that depends on nothing but the card."""
    if branch.argument is not Type.CARD or branch.worth is None:
        return None
    if not flow.cells_needed(program, branch.worth) <= {branch.chosen}:
        return None
    machine = Machine(program, 0)
    probed = (machine.probe(branch.worth, {branch.chosen: x}) for x in range(len(branch.moves)))
    return [
        None if each.status is Status.FAULT else branch.worth.results.read(each.cells)[0]
        for each in probed
    ]
