"""What the text shows to be wrong under one setting of the options."""

from collections.abc import Iterator

from ..core import algebra as al
from ..core import tree
from ..core.tree import Rules
from ..errors import Diagnostic
from ..link.linker import RuleBook
from ..syntax import model
from . import bounds, one_sided, static, tables
from .facts import Facts


def problems(book: RuleBook, rules: Rules, facts: Facts) -> Iterator[Diagnostic]:
    yield from _idle_loops(rules, facts)
    for failure in facts.failures.values():
        yield failure.span.diagnostic(failure.code, failure.message, failure.remedy)
    yield from tables.gaps(rules, facts)
    yield from _no_end(book, rules, facts)
    yield from _no_winner(book, rules)
    yield from one_sided.cannot_lose(book, rules.layout)


def _idle_loops(rules: Rules, facts: Facts) -> Iterator[Diagnostic]:
    for loop in tree.statements(rules.body):
        if not (isinstance(loop, tree.While) and loop.kind in ("repeat", "turns")):
            continue
        entered = loop in facts.reached and (not loop.body or loop.body[0] in facts.reached)
        changed = static.changed_in(loop.body, rules) & loop.test.reads
        if entered and not changed and not static.can_leave(loop.body):
            names = sorted({f"`{each.name}`" for each in loop.test.reads})
            yield loop.span.diagnostic(
                "endless-loop",
                "Nothing in this loop changes its condition, so once begun it never ends.",
                f"Change {' or '.join(names)} inside it." if names else "Give it a way to end.",
            )


def _no_end(book: RuleBook, rules: Rules, facts: Facts) -> Iterator[Diagnostic]:
    written = book.all(model.Ending)
    if not static.endings(rules):
        message = "No `end` can apply, so" if written else "There is no `end`, so"
        yield (written[0].span if written else book.start).diagnostic(
            "no-end",
            f"{message} the match goes on for ever.",
            "Add a line such as `end target when highest of score >= 100`.",
        )
    elif facts.endless:
        first = static.endings(rules)[0]
        remedy = "Change the condition, or the rules that should bring it about."
        if isinstance(first, tree.If) and rules.built_in["score"] in first.test.reads:
            remedy = f"{_reach(facts.scores)}Change the target, or the scoring."
        message = "This can never come true, so the match goes on for ever."
        yield first.span.diagnostic("unreachable-target", message, remedy)


def _reach(scores: bounds.Numbers) -> str:
    (low, high), (least, most) = bounds.ends(scores), bounds.ends(bounds.ANY_NUMBER)
    if low == high:
        return f"Every score is always {low}. "
    if high < most:
        return f"No score rises above {high}. "
    return f"No score falls below {low}. " if low > least else ""


def _no_winner(book: RuleBook, rules: Rules) -> Iterator[Diagnostic]:
    changed = static.assignments(rules)
    scored = any(
        not al.is_const(each.value, 0) for each in changed.get(rules.built_in["score"], ())
    )
    if rules.layout.sides > 1 and static.endings(rules) and not scored and not rules.names_winners:
        yield static.endings(rules)[0].span.diagnostic(
            "no-winner",
            "Nothing ever scores and no ending names a winner, so every match is a draw.",
            "Add to `score` in a phase, or end with `won by` and a player.",
        )
