"""Expand a query into rules of its own, which work its answers out and end."""

from collections.abc import Sequence
from dataclasses import replace

from .. import limits
from ..analyse.problems import PastLimit, Problems
from ..analyse.query import TypedQuery, analyse_query
from ..analyse.typed import Expr as Node
from ..core import algebra as al
from ..core import tree
from ..core.builder import BodyBuilder
from ..core.tree import Assign, Const, Expr, Rules, Variable
from ..errors import RuleError, Span
from ..link.linker import RuleBook
from ..link.options import OptionValue
from ..machine.layout import Per, Type
from ..syntax import model
from .budget import TooLarge
from .expander import Bindings, Expander
from .expressions import Expressions
from .stages import analyse_and_expand


def query_rules(
    book: RuleBook,
    options: dict[str, OptionValue],
    expressions: Sequence[model.Expr],
    tests: Sequence[model.Expr],
    per: Per,
    to_show: bool,
) -> Rules:
    """Their values are the game's, then the owner, whether the tests hold, and each answer."""
    # Expansion marks what is in use, so it gets variables that no loaded game shares.
    typed, rules = analyse_and_expand(book, options)
    problems = Problems()
    expander = Expressions(typed, problems)
    try:
        query = analyse_query(typed, problems, expressions, tests, per, to_show)
        with problems.reporting():
            rules = _answering(rules, expander, query, expressions[0].span)
    except TooLarge as error:
        problems.found.append(expander.budget.problem(error))
    except PastLimit as error:
        problems.found.append(error.problem)
    if problems.found:
        raise RuleError(problems.found)
    return rules


def _answering(rules: Rules, ex: Expander, query: TypedQuery, at: Span) -> Rules:
    def variable(type: Type) -> Variable:
        return Variable("query", "value", type, at, role="bookkeeping", settable=False)

    owner, holds = variable(query.owner.type if query.owner else Type.NUMBER), variable(Type.FLAG)
    owner.never_none = True
    bound: Bindings = {query.owner: al.read(owner)} if query.owner else {}
    test = al.combined(al.both, (ex.value(each, bound) for each in query.tests), al.TRUE)
    answers = [
        (variable(type), value)
        for each in query.expressions
        for type, value in _answers(ex, each, bound)
    ]
    answering = tuple(Assign(at, al.read(held), _or_none(value)) for held, value in answers)
    body = (
        Assign(at, al.read(holds), test),
        *tree.branch(at, al.read(holds), answering),
        tree.Finish(at, Const(Type.PLAYERS, 0)),
    )
    variables = (*rules.variables, owner, holds, *(held for held, _ in answers))
    return replace(rules, variables=variables, body=body, standing=None, bulk=ex.budget.bulk)


def _answers(ex: Expander, node: Node, bound: Bindings) -> list[tuple[Type, Expr]]:
    """Groups take several: how many there are, and then each place of their list."""
    if node.type is not Type.GROUPS:
        return [(node.type, ex.value(node, bound))]
    search = BodyBuilder(node.span)
    listed, count = ex.groups(node, bound).listed(search, once=True)
    places = ((Type.CARDS, listed(al.number(at))) for at in range(limits.LISTED_GROUPS))
    return [(Type.NUMBER, search.giving(count)), *places]


def _or_none(value: Expr) -> Expr:
    """A number that has no value is an answer too."""
    return value.operand if isinstance(value, tree.Given) else value
