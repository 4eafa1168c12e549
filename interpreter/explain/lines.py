"""Single lines of a rule file in plain English, for an editor to show."""

from ..analyse.typed_play import TypedRules
from ..errors import Span
from .clauses import Wording
from .markdown import markdown
from .sheet import sections
from .simplify import Simplifier


def in_english(rules: TypedRules) -> dict[Span, str]:
    """The sheet's own sentence, in Markdown, for each part and line that it words."""
    at = Wording(rules)
    sections(at, Simplifier(rules))
    return {span: markdown([text.capitalised()]) for span, text in at.sentences.items()}
