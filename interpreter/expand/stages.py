"""Run analysis and expansion in turn, and raise the errors of both together."""

from collections.abc import Mapping

from ..analyse.game import analyse
from ..analyse.layout import OPTION_CONFLICT, laid_out
from ..analyse.problems import PastLimit, Problems
from ..analyse.typed_play import TypedRules
from ..core.tree import Rules
from ..errors import RuleError
from ..link.linker import RuleBook
from ..link.options import OptionValue
from ..syntax import model
from .budget import TooLarge
from .constants import evaluate
from .expressions import Expressions
from .match import Match


def analyse_and_expand(
    book: RuleBook,
    options: Mapping[str, OptionValue],
    example: model.Example | None = None,
    *,
    traced: bool = False,
) -> tuple[TypedRules, Rules]:
    problems = Problems()
    try:
        typed = analyse(book, dict(options), evaluate, example)
        problems.found += typed.problems
        expander = Expressions(typed, problems, traced=traced)
        rules = Match(expander).rules()
    except TooLarge as error:
        problems.found.append(expander.budget.problem(error))
    except PastLimit as error:
        problems.found.append(error.problem)
    except RuleError as error:
        problems.found += error.diagnostics
    if found := list(dict.fromkeys(problems.found)):
        found.sort(key=lambda each: (each.file != book.source.name, each.file, each.line))
        raise RuleError(map(book.located, found))
    return typed, rules


def options_fit(book: RuleBook, options: Mapping[str, OptionValue]) -> bool:
    """False if the `where` of an option rules this setting out."""
    try:
        laid_out(book, dict(options), evaluate)
    except RuleError as error:
        return error.diagnostics[0].code != OPTION_CONFLICT
    except PastLimit:
        pass
    return True
