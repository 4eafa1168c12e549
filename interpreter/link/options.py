"""A game's options: what can be chosen, and what has been."""

from collections.abc import Mapping
from dataclasses import dataclass

from .. import limits
from ..errors import Span, did_you_mean, listed
from ..syntax import model
from .linker import RuleBook

OptionValue = int | bool | str | None
_LITERALS: dict[str, OptionValue] = {"true": True, "false": False, "none": None}


def spell(value: OptionValue) -> str:
    """A value as rule files and `--set` write it."""
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class OptionSpec:
    """The first choice is the default."""

    name: str
    label: str
    choices: tuple[OptionValue | range, ...]
    span: Span

    @property
    def default(self) -> OptionValue:
        first = self.choices[0]
        return first.start if isinstance(first, range) else first

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(choice for choice in self.choices if isinstance(choice, str))

    @property
    def distinct_choices(self) -> list[OptionValue | range]:
        """Without the numbers that a range covers."""
        ranges = [choice for choice in self.choices if isinstance(choice, range)]
        return [
            choice
            for choice in self.choices
            if type(choice) is not int or not any(choice in each for each in ranges)
        ]

    @property
    def allowed(self) -> str:
        return listed(
            f"{choice.start}..{choice[-1]}" if isinstance(choice, range) else spell(choice)
            for choice in self.distinct_choices
        )

    def accept(self, given: object, at: Span | None = None) -> OptionValue:
        """The choice that `given` is, or spells."""
        text = spell(given) if isinstance(given, OptionValue) else repr(given)
        for choice in self.choices:
            if not isinstance(choice, range):
                if spell(choice).casefold() == text.casefold():
                    return choice
            elif len(text) < 12 and text.isdecimal() and int(text) in choice:
                return int(text)
        raise (at or self.span).error(
            "bad-option",
            f"The option `{self.name}` cannot be `{text[:40]}`.",
            f"It can be {self.allowed}.",
        )


def literal(node: model.Expr) -> OptionValue | range:
    match node:
        case model.Number():
            return node.value
        case model.Negate(operand=model.Number(value=value)):
            return -value
        case model.Name():
            return _LITERALS.get(node.text, node.text)
        case model.Range():
            low, high = literal(node.low), literal(node.high)
            if isinstance(low, int) and isinstance(high, int) and low <= high:
                return range(low, high + 1)
    raise node.span.error("bad-option", "This range is empty.", "Put the smaller number first.")


def _spec(name: str, label: str, nodes: tuple[model.Expr, ...], span: Span) -> OptionSpec:
    choices = tuple(literal(node) for node in nodes)
    kinds = {int if isinstance(each, range) else type(each) for each in choices}
    if len(kinds) > 1 and kinds - {int, type(None)} and kinds - {str, type(None)}:
        raise span.error(
            "bad-option",
            f"The choices of `{name}` are of different kinds.",
            "Offer numbers, or words, or true and false.",
        )
    return OptionSpec(name, label, tuple(dict.fromkeys(choices)), span)


def players_spec(book: RuleBook) -> OptionSpec:
    part = book.one(model.Players)
    if part is None:
        message = "The rules do not say how many play."
        raise book.start.error("missing-part", message, "Add a line such as `players 4`.")
    spec = _spec("players", "Number of players", part.choices, part.span)
    for choice in spec.choices:
        for count in (choice.start, choice[-1]) if isinstance(choice, range) else (choice,):
            if type(count) is not int or not 1 <= count <= limits.PLAYERS:
                message = f"A game has from 1 to {limits.PLAYERS} players."
                raise part.span.error("limit", message, "Write `players 4` or `players 4 or 3..7`.")
    return spec


def option_specs(book: RuleBook) -> dict[str, OptionSpec]:
    """`players` is an option too, where the rules leave a choice."""
    players = players_spec(book)
    specs = {} if players.choices == (players.default,) else {"players": players}
    for part in book.with_hidden(model.Option):
        name = part.name.text
        if name == "players":
            message = "The number of players has a line of its own."
            raise part.span.error("bad-option", message, "Write `players 4 or 3..7`.")
        specs[name] = _spec(name, part.label.text if part.label else "", part.choices, part.span)
    return specs


def example_options(book: RuleBook, example: model.Example) -> dict[str, OptionValue]:
    """The options that an example runs under. An error points at the word that is wrong."""
    given = {}
    for setting in example.settings or ():
        name = setting.name.text
        given[name] = literal(setting.value)
        is_known = name == "players" or name in option_specs(book)
        settle(book, {name: given[name]}, (setting.value if is_known else setting.name).span)
    return settle(book, given)


def settle(
    book: RuleBook, given: Mapping[str, object], at: Span | None = None
) -> dict[str, OptionValue]:
    """The value of every option: the one given, or else its default."""
    specs = option_specs(book)
    for name, value in given.items():
        if name == "players" and name not in specs:
            players_spec(book).accept(value, at)
        elif name not in specs:
            raise (at or book.start).error(
                "bad-option",
                f"{book.title} has no option `{name}`.",
                did_you_mean(name, specs) or f"It offers {listed(specs, 'and')}.",
            )
    return {
        name: spec.accept(given[name], at) if name in given else spec.default
        for name, spec in specs.items()
    }
