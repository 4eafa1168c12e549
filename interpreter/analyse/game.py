"""Type a whole game: its declarations, its phases and its endings, or one of its examples."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ..errors import did_you_mean, listed
from ..link.linker import RuleBook
from ..link.options import OptionValue
from ..machine.layout import Type
from ..syntax import model
from . import typed
from . import typed_play as play
from .choices import guarded_test
from .deck import spelled
from .declarations import declare, one_of, words_of
from .expressions import Expressions
from .layout import Evaluator, fixed_value, laid_out
from .problems import PastLimit, Problems
from .scope import Scope, check_name
from .statements import Statements
from .typed_play import TypedRules
from .unused import check_names


def analyse(
    book: RuleBook,
    options: dict[str, OptionValue],
    evaluator: Evaluator,
    example: model.Example | None = None,
) -> TypedRules:
    """The typed rules, with their `problems`. Only an error in the layout is raised."""
    rules, problems = laid_out(book, options, evaluator), Problems()
    try:
        _Game(rules, problems, evaluator).fill_in(example)
    except PastLimit as error:
        problems.found.append(error.problem)
    rules.problems = tuple(problems.found)
    return rules


def analyse_examples(
    book: RuleBook,
    options: dict[str, OptionValue],
    evaluator: Evaluator,
    examples: Iterable[model.Example],
) -> list[TypedRules]:
    """Each example typed without the phases, which is quick. They share their `problems`."""
    rules, problems = laid_out(book, options, evaluator), Problems()
    game, found = _Game(rules, problems, evaluator), []
    try:
        game.declare()
        for example in examples:
            found.append(game.example(example))
            with problems.reporting():
                _from_phase(book.all(model.Phase), example.phase)
    except PastLimit as error:
        problems.found.append(error.problem)
    return [replace(rules, example=each, problems=tuple(problems.found)) for each in found]


class _Game:
    def __init__(self, rules: TypedRules, problems: Problems, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.rules = rules
        self.book = rules.book
        self.problems = problems
        self.an = Expressions(rules, problems)
        self.statements = Statements(self.an)

    def declare(self) -> None:
        declare(self.rules, self.problems, partial(fixed_value, self.an, self.evaluator))

    def fill_in(self, example: model.Example | None) -> None:
        rules, book, reporting = self.rules, self.book, self.problems.reporting
        for part in book.all(model.NamedPart):
            with reporting():
                check_name(part.name)
        self.declare()
        rules.starting_values = tuple(self._starting_values())
        if scoring := book.one(model.Scoring):
            with reporting():
                best = one_of(scoring.best, ("highest", "lowest"), "a way to win")
                rules.lowest_wins = best == "lowest"
        rules.treats, rules.rankings = tuple(self._treats()), tuple(self._rankings())
        rules.specials = tuple(self._specials())
        phases = book.all(model.Phase)
        if example:
            rules.example = self.example(example)
            with reporting():
                phases = _from_phase(phases, example.phase)
        rules.phases = tuple(map(self._phase, phases))
        rules.endings = tuple(self._endings())
        rules.first_dealer = self._dealer(book.one(model.FirstDealer))
        rules.next_dealer = None if example else self._dealer(book.one(model.NextDealer))
        check_names(self.an)

    def _starting_values(self) -> Iterator[play.StartingValue]:
        for part in self.book.with_hidden(model.Value):
            variable = self.rules.declared.get(id(part))
            if variable is None or part.initial is None:
                continue
            with self.problems.reporting():
                if words_of(part) and isinstance(part.initial, model.Name):
                    word = one_of(part.initial, ("none", *words_of(part)), "one of its words")
                    value: typed.Expr = self.an.names.word(word, part.initial.span)
                else:
                    value = self.an.expecting(part.initial, Scope(), variable.type)
                yield play.StartingValue(part.span, variable, value)

    def _treats(self) -> Iterator[play.Treat]:
        scope = Scope(printed_suits=True)
        for part in self.book.all(model.Treat):
            with self.problems.reporting():
                cards = self.an.expecting(part.cards, scope, Type.CARDS)
                suit = self.an.expecting(part.suit, scope, Type.SUIT)
                yield play.Treat(part.span, part, cards, suit, self.an.test(part.when, scope))

    def _rankings(self) -> Iterator[play.Ranking]:
        for part in self.book.all(model.Ranking):
            with self.problems.reporting():
                cards = self.an.optional(part.cards, Scope(), Type.CARDS)
                words = list(spelled(part.words))
                items = tuple(self.an.expecting(word, Scope(), Type.CARDS) for word in words)
                by_ranks = all(word.text in self.rules.layout.ranks for word in words)
                yield play.Ranking(
                    part.span, part, cards, items, by_ranks, self.an.test(part.when, Scope())
                )

    def _specials(self) -> Iterator[play.Special]:
        an = self.an
        for part in self.book.all(model.Special):
            with self.problems.reporting():
                if (part.always is None) == (part.beaten is None):
                    remedy = "Write one of `always wins`, `always loses` and `beats ...`."
                    raise part.span.error("syntax", "What is special about these cards?", remedy)
                does = (
                    one_of(part.always, ("wins", "loses"), "what a card always does")
                    if part.always
                    else "wins"
                )
                cards = an.expecting(part.cards, Scope(), Type.CARDS)
                beaten, when = (
                    an.optional(part.beaten, Scope(), Type.CARDS),
                    an.test(part.when, Scope()),
                )
                yield play.Special(part.span, part, cards, does == "wins", beaten, when)

    def _phase(self, part: model.Phase) -> play.Phase:
        when = guarded_test(self.an, part.when, Scope()) if part.when else None
        body = self.statements.block(part.body, Scope(exits=("phase", "deal")))
        return play.Phase(part.span, part, when, body)

    def _endings(self) -> Iterator[play.Ending]:
        for part in self.book.all(model.Ending):
            with self.problems.reporting():
                when = self.an.expecting(part.when, Scope(), Type.FLAG)
                winners = self.an.optional(part.winners, Scope(), Type.SIDES)
                losers = self.an.optional(part.losers, Scope(), Type.SIDES)
                if winners and losers:
                    message = "Whoever does not win loses, so only one of the two can be named."
                    raise losers.span.error("misplaced", message, "Remove `won by` or `lost by`.")
                yield play.Ending(part.span, part, when, winners, losers)

    def _dealer(self, part: model.FirstDealer | model.NextDealer | None) -> play.Dealer | None:
        if part:
            with self.problems.reporting():
                return play.Dealer(part.span, self.an.expecting(part.who, Scope(), Type.PLAYER))
        return None

    def example(self, example: model.Example) -> play.Example:
        given: play.Block = ()
        expectations = []
        for step in example.steps:
            with self.problems.reporting():
                if isinstance(step, model.Given):
                    given += self.statements.block(step.body, Scope(in_example=True))
                elif isinstance(step, model.Turn | model.Winners):
                    type = Type.PLAYER if isinstance(step, model.Turn) else Type.PLAYERS
                    who = self.an.expecting(step.who, Scope(), type)
                    expectations.append(play.Expectation(step.span, who))
                elif isinstance(step, model.Expect):
                    test = self.an.expecting(step.test, Scope(), Type.FLAG)
                    expectations.append(play.Expectation(step.span, test, tuple(_operands(test))))
        return play.Example(example.span, given, tuple(expectations))


def _from_phase(phases: list[model.Phase], first: model.Name | None) -> list[model.Phase]:
    names = [phase.name.text for phase in phases]
    if first and first.text not in names:
        raise first.span.error(
            "unknown-name",
            f"There is no phase `{first.text}`.",
            did_you_mean(first.text, names) or f"The phases are {listed(names, 'and')}.",
        )
    return phases[names.index(first.text) if first else 0 :]


def _operands(test: typed.Expr) -> Iterator[typed.Expr]:
    """The sides of its comparisons, as they are written, but a hand by its cards."""
    if isinstance(test, typed.Logic):
        yield from (*_operands(test.left), *_operands(test.right))
        return
    sides = (test.left, test.right) if isinstance(test, typed.Comparison) else (test,)
    for side in sorted(map(typed.plain, sides), key=lambda each: each.span.start):
        if isinstance(side, typed.HandOf):
            yield typed.Convert(side.span, Type.CARDS, side)
        elif side.type not in (Type.NUMBERS, Type.GROUPS):
            yield side
