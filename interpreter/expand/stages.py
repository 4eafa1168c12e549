"""Run analysis and expansion in turn, and raise the errors of both together."""

from collections.abc import Iterable, Mapping

from ..analyse.game import analyse
from ..analyse.layout import OPTION_CONFLICT, laid_out
from ..analyse.problems import PastLimit, Problems
from ..analyse.typed_play import TypedRules
from ..core.tree import Rules
from ..errors import Diagnostic, RuleError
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
    try:
        typed = analyse(book, dict(options), evaluate, example)
    except PastLimit as error:
        raise _located(book, [error.problem]) from None
    except RuleError as error:
        raise _located(book, error.diagnostics) from None
    return typed, expand(typed, traced=traced)


def expand(typed: TypedRules, *, traced: bool = False) -> Rules:
    """This also settles the starting values of the typed rules, and which zones are in use."""
    problems = Problems(typed.problems)
    try:
        expander = Expressions(typed, problems, traced=traced)
        rules = Match(expander).rules()
    except TooLarge as error:
        problems.found.append(expander.budget.problem(error))
    except PastLimit as error:
        problems.found.append(error.problem)
    except RuleError as error:
        problems.found += error.diagnostics
    if problems.found:
        raise _located(typed.book, problems.found)
    return rules


def _located(book: RuleBook, problems: Iterable[Diagnostic]) -> RuleError:
    found = list(dict.fromkeys(problems))
    found.sort(key=lambda each: (each.file != book.source.name, each.file, each.line))
    return RuleError(map(book.located, found))


def options_fit(book: RuleBook, options: Mapping[str, OptionValue]) -> bool:
    """False if the `where` of an option rules this setting out."""
    try:
        laid_out(book, dict(options), evaluate)
    except RuleError as error:
        return error.diagnostics[0].code != OPTION_CONFLICT
    except PastLimit:
        pass
    return True
