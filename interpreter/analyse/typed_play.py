"""Typed statements and parts, and the typed rules as a whole. Expressions are in `typed.py`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..core.tree import Variable
from ..errors import Diagnostic
from ..link.linker import RuleBook
from ..link.options import OptionValue
from ..machine.layout import Layout, Type
from ..syntax import model
from .typed import Call, Expr, Instance, Node, Statement, Symbol, Text

Block = tuple[Statement, ...]


@dataclass(eq=False)
class Deal(Statement):
    count: Expr | None  # None deals all
    source: Expr | None  # None is the stock
    each: Symbol | None  # the player, hand or side in question in `to each ...`
    target: Expr


@dataclass(eq=False)
class Move(Statement):
    cards: Expr
    target: Expr
    under: bool = False
    face_down: bool | None = None  # if the text says which way


@dataclass(eq=False)
class TurnOver(Statement):
    pile: Expr


@dataclass(eq=False)
class TurnFace(Statement):
    places: Expr
    face_down: bool


@dataclass(eq=False)
class Open(Statement):
    zone: Expr


@dataclass(eq=False)
class Result(Statement):
    value: Expr


@dataclass(eq=False)
class Shuffle(Statement):
    cards: Expr
    target: Expr


@dataclass(eq=False)
class Show(Statement):
    cards: Expr


@dataclass(eq=False)
class Set(Statement):
    target: Expr
    value: Expr


@dataclass(eq=False)
class Add(Statement):
    value: Expr
    target: Expr
    subtracts: bool


@dataclass(eq=False)
class Let(Statement):
    symbol: Symbol
    value: Expr
    keeps_cards: bool  # it names a hand by its cards, which stay as they are now


@dataclass(eq=False)
class Announce(Statement):
    text: Text


@dataclass(eq=False)
class Do(Statement):
    instance: Instance
    arguments: tuple[Expr, ...]
    context: tuple[Expr, ...]


@dataclass(eq=False)
class Leave(Statement):
    what: str  # phase, deal, loop, turn


@dataclass(eq=False)
class Repeat(Statement):
    count: Expr
    body: Block


@dataclass(eq=False)
class RepeatUntil(Statement):
    until: Expr
    body: Block


@dataclass(eq=False)
class Each(Statement):
    item: Symbol
    items: Expr
    start: Expr | None
    together: bool
    body: Block


@dataclass(eq=False)
class Turns(Statement):
    player: Symbol
    start: Expr
    until: Expr
    body: Block


@dataclass(eq=False)
class If(Statement):
    test: Expr
    yes: Block
    no: Block


@dataclass(eq=False)
class Obligation(Node):
    """A rule where it applies. `line` is the rule itself, or the `obey` that names it."""

    rule: model.Rule = field(repr=False)
    line: model.Rule | model.Obey = field(repr=False)
    obeyed_when: Expr | None  # the `when` of the `obey`
    items: Expr  # or, after `so that`, a test of what is chosen
    when: Expr | None

    @property
    def is_a_test(self) -> bool:
        return self.rule.so_that is not None


@dataclass(eq=False)
class Thing(Node):
    """One thing that a move names. Several cards are chosen from groups."""

    chosen: Symbol
    items: Expr


@dataclass(eq=False)
class Offer(Node):
    verb: str
    when: Expr | None
    chosen: Symbol | None  # with `items`, if the move names something
    items: Expr | None
    worth: Expr | None
    body: Block
    obligations: tuple[Obligation, ...] = ()
    others: tuple[Thing, ...] = ()  # what it names after the first thing

    @property
    def things(self) -> tuple[Thing, ...]:
        first = (Thing(self.span, self.chosen, self.items),) if self.chosen and self.items else ()
        return (*first, *self.others)

    @property
    def argument(self) -> Type | None:
        return self.chosen.type if self.chosen else None


@dataclass(eq=False)
class Ask(Statement):
    """`asked` puts the one who is asked in question, unless that is `player`, who is already."""

    who: Expr
    asked: Symbol | None
    hand: Expr | None  # if one hand is in turn
    secret: bool
    prompt: Text
    offers: tuple[Offer, ...]


@dataclass(eq=False)
class Dummy(Node):
    hand: Expr
    player: Expr


@dataclass(eq=False)
class Tricks(Statement):
    """`hand` is the one to play, `card` the one just played, and `trick` the cards just taken."""

    source: model.Tricks = field(repr=False)
    count: Expr | None
    leader: Expr
    until: Expr | None
    playing: Expr | None  # `order` as the hands that take part
    order: tuple[Expr, ...]  # `order` as hands one by one
    last_wins_ties: bool
    hand: Symbol
    card: Symbol
    trick: Symbol
    obligations: tuple[Obligation, ...]  # on the card
    offers: tuple[Offer, ...]  # other moves
    after_card: Block
    after_trick: Block
    dummies: tuple[Dummy, ...] = ()


@dataclass(eq=False)
class Phase(Node):
    part: model.Phase = field(repr=False)
    when: Expr | None
    body: Block


@dataclass(eq=False)
class Ending(Node):
    part: model.Ending = field(repr=False)
    when: Expr
    winners: Expr | None  # sides
    losers: Expr | None = None  # sides


@dataclass(eq=False)
class Treat(Node):
    part: model.Treat = field(repr=False)
    cards: Expr
    suit: Expr
    when: Expr | None = None


@dataclass(eq=False)
class Special(Node):
    """Cards that always win, or win when the trick also holds a `beaten` one, or always lose."""

    part: model.Special = field(repr=False)
    cards: Expr
    wins: bool
    beaten: Expr | None
    when: Expr | None


@dataclass(eq=False)
class Ranking(Node):
    part: model.Ranking = field(repr=False)
    cards: Expr | None
    items: tuple[Expr, ...]  # cards, from the highest to the lowest
    by_ranks: bool  # every item is a plain rank
    when: Expr | None = None


@dataclass(eq=False)
class StartingValue(Node):
    variable: Variable
    value: Expr


@dataclass(eq=False)
class Dealer(Node):
    """`first dealer` or `next dealer`."""

    who: Expr


@dataclass(eq=False)
class Expectation(Node):
    """An example's `turn`, `winners` or `expect`, and the operands to show if it fails."""

    answer: Expr
    operands: tuple[Expr, ...] = ()


@dataclass(eq=False)
class Example(Node):
    """`TypedRules.phases` then starts at the example's phase."""

    given: Block
    expectations: tuple[Expectation, ...]


@dataclass(eq=False)
class TypedRules:
    """One game under one setting of its options. What has an error is left out of it."""

    book: RuleBook
    options: dict[str, OptionValue]
    layout: Layout
    built_in: dict[str, Variable]
    spellings: frozenset[str] = frozenset()  # of the cards, also those that the options leave out
    declared: dict[int, Variable] = field(default_factory=dict)  # by the id() of the part
    # For each layout, the zones of each place: face up, and then face down if it has those.
    tableaux: dict[Variable, tuple[tuple[Variable, ...], ...]] = field(default_factory=dict)
    starting_values: tuple[StartingValue, ...] = ()
    lowest_wins: bool = False
    first_dealer: Dealer | None = None
    next_dealer: Dealer | None = None
    treats: tuple[Treat, ...] = ()
    rankings: tuple[Ranking, ...] = ()
    specials: tuple[Special, ...] = ()
    sets_led: bool = False
    phases: tuple[Phase, ...] = ()
    endings: tuple[Ending, ...] = ()
    example: Example | None = None
    used: set[int] = field(default_factory=set)  # the id() of every part that the rules mention
    problems: tuple[Diagnostic, ...] = ()

    def parts(self) -> list[Node]:
        declared = (
            *self.starting_values,
            *self.treats,
            *self.rankings,
            *self.specials,
            self.first_dealer,
        )
        parts = (*declared, *self.phases, *self.endings, self.next_dealer, self.example)
        return [part for part in parts if part]

    def walk(self) -> Iterator[Node]:
        """Every node, with the body of each instance once."""
        return with_definitions(*self.parts())


def with_definitions(*tops: Node) -> Iterator[Node]:
    """The nodes below some, and those of each instance that they use, once."""
    waiting = list(reversed(tops))
    entered: set[Instance] = set()
    while waiting:
        for each in waiting.pop().walk():
            yield each
            if isinstance(each, Call | Do) and each.instance not in entered:
                entered.add(each.instance)
                waiting += reversed(each.instance.nodes)


def asks(block: Block) -> bool:
    """Whether some statements offer any move."""
    nodes = (node for statement in block for node in statement.walk())
    return any(
        isinstance(x, Ask | Tricks) or (isinstance(x, Do) and x.instance.asks) for x in nodes
    )
