"""The first text of a new variant: it changes nothing yet, and suggests what could be changed."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence

from ..api.compiled import compiled_game
from ..api.game import Game
from ..expand.stages import options_fit
from ..link.linker import RuleBook
from ..link.options import option_specs, spell
from ..syntax import model

_MOST_OF_A_KIND = 3
_WIDTH = 100


def starter(title: str, reference: str, base: Game) -> str:
    """`reference` is what follows `extends`. Each suggestion loads when its `#` is taken away."""
    book = compiled_game(base).book
    title, base_title = (_quotable(each) for each in (title, book.title))
    own = list(book.parts.values())
    groups = {
        "Change the default of an option.": list(_options(base)),
        "Change a table.": _replacements(own, model.Table),
        "Change what a term means.": _replacements(own, model.Definition),
        "Change how the game ends.": _replacements(own, model.Ending),
        "Drop a rule.": [f"remove rule {name}" for name in _rule_names(book)][:_MOST_OF_A_KIND],
        "Take a move away.": list(_offers(book))[:1],  # another may lie inside this one
        "Add a phase.": list(_new_phase(book)),
        "State what must follow from the rules, for `adut test`.": list(_example(base)),
    }
    paragraphs = [
        _comment(f"{title}: a variant of {base_title}."),
        f'extends {reference}\ngame "{title}"',
        _comment(
            "Say only what differs. To try a suggestion, take away its `#` and edit it. "
            "`adut explain` on this file shows the rules in force, with the name of each part."
        ),
    ]
    for heading, suggestions in groups.items():
        if suggestions:
            # Part of a switched-off suggestion would pass for a comment on the one below it.
            gap = "\n\n" if any("\n" in each for each in suggestions) else "\n"
            switched_off = (textwrap.indent(each, "# ") for each in suggestions)
            paragraphs.append(f"# ---- {heading}\n{gap.join(switched_off)}")
    return "\n\n".join(paragraphs) + "\n"


def _quotable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text).replace('"', "'")


def _comment(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="# ", subsequent_indent="# ")


def _options(base: Game) -> Iterator[str]:
    book = compiled_game(base).book
    for name, spec in option_specs(book).items():
        values = itertools.chain.from_iterable(
            each[:2] if isinstance(each, range) else (each,) for each in spec.choices
        )
        for value in values:
            if value != spec.default and options_fit(book, {**base.options, name: value}):
                part = "players" if name == "players" else f"option {name}:"
                yield f"replace {part} {spell(value)}"
                break


def _replacements(parts: Sequence[model.Part], kind: type[model.Part]) -> list[str]:
    return [f"replace {part.span.text}" for part in parts if isinstance(part, kind)][
        :_MOST_OF_A_KIND
    ]


def _rule_names(book: RuleBook) -> list[str]:
    nodes = (node for phase in book.all(model.Phase) for node in phase.walk())
    rules = (node for node in nodes if isinstance(node, model.Rule | model.Obey))
    return list(dict.fromkeys(rule.name.text for rule in rules))


def _offers(book: RuleBook) -> Iterator[str]:
    """Only those that are not the one move of their question."""
    for phase in book.all(model.Phase):
        verbs = [node.verb.text for node in phase.walk() if isinstance(node, model.Offer)]
        for question in (
            node for node in phase.walk() if isinstance(node, model.Ask | model.Tricks)
        ):
            own = [each.verb.text for each in question.lines or () if isinstance(each, model.Offer)]
            if len(own) + isinstance(question, model.Tricks) > 1 and verbs.count(own[-1]) == 1:
                yield f"remove offer {own[-1]} in {phase.name.text}"


def _new_phase(book: RuleBook) -> Iterator[str]:
    phases = [phase.name.text for phase in book.all(model.Phase)]
    names = itertools.chain(["bonus"], (f"bonus_{number}" for number in itertools.count(2)))
    place = f" after {phases[-1]}" if phases else ""
    name = next(name for name in names if name not in phases)
    yield f"phase {name}{place}: add 1 to score of dealer"


def _example(base: Game) -> Iterator[str]:
    state = base.start(seed=0, dealer=base.players - 1)
    if state.player is not None:
        yield f'example "Who moves first" {{ turn seat {state.player} }}'
