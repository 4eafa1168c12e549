"""Single lines of a rule file in plain English, for an editor to show."""

from ..analyse.typed import Call
from ..analyse.typed_play import TypedRules
from ..errors import Span
from ..machine.layout import Type
from .clauses import Wording
from .glossary import Glossary
from .markdown import markdown
from .phrase import say
from .sheet import phase_entries, sections
from .simplify import Simplifier
from .steps import StepWording


def in_english(rules: TypedRules) -> dict[Span, str]:
    """The sheet's own sentence, in Markdown, for each part and line that it words."""
    at, simplifier = Wording(rules), Simplifier(rules)
    sections(at, simplifier)
    if rules.example:
        StepWording(simplifier).block(simplifier.live(rules.example.given, {}), at)
        for each in rules.example.expectations:
            if each.answer.type is Type.FLAG:
                claim = at.clause(simplifier.simplified(each.answer, {}))
                at.worded(each.span, say("it must be so that {}.", claim))
    return _written(at)


def phase_in_english(rules: TypedRules, span: Span) -> dict[Span, str]:
    """The same for just the phase at a span, which is quicker."""
    at, simplifier = Wording(rules), Simplifier(rules)
    for phase in simplifier.live([each for each in rules.phases if each.span == span], {}):
        phase_entries(phase, at, StepWording(simplifier))
    return _written(at)


def term_in_english(rules: TypedRules, span: Span) -> dict[Span, str]:
    """The same for just the table or definition of a value at a span."""
    at, simplifier = Wording(rules), Simplifier(rules)
    instances = (each.instance for each in rules.walk() if isinstance(each, Call))
    at.mentioned.update((each, None) for each in instances if each.part.span == span)
    Glossary(at, simplifier, StepWording(simplifier)).tables_and_terms()
    return _written(at)


def _written(at: Wording) -> dict[Span, str]:
    return {span: markdown([text.capitalised()]) for span, text in at.sentences.items()}
