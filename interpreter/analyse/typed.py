"""Typed expressions. They keep the author's shape, and say in full what each word means.

Every node has its span and type. A name has become what it is bound to, an owner that the text
leaves out is an `implied` local, and a `Convert` stands wherever one thing is taken for another.
Nothing is folded or filled in. Tools that talk to the author read these and nothing else.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal as OneOf

from ..core.tree import Variable
from ..errors import Span
from ..machine.layout import Type
from ..syntax import model


@dataclass(eq=False)
class Node:
    span: Span

    def children(self) -> list["Node"]:
        """The nodes directly below. The body of a definition is not below its uses."""
        found = []
        for value in vars(self).values():
            if isinstance(value, Node):
                found.append(value)
            elif isinstance(value, tuple):
                found += [each for each in value if isinstance(each, Node)]
        return found

    def walk(self) -> Iterator["Node"]:
        waiting: list[Node] = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children())


@dataclass(eq=False)
class Symbol:
    """What a local name is bound to: a `let`, a parameter, or the one in question.

    A `context` symbol is a definition's name for what is in question where it is used. A `fixed`
    one must be known before the game, as the ends of a range that is listed must.
    """

    name: str
    type: Type
    kind: OneOf["let", "item", "chosen", "parameter", "context"]
    span: Span
    fixed: bool = False
    word: str | None = None  # a parameter whose argument spells one of the game's words
    unowned: Variable | int | None = None  # a parameter whose argument is an `Unowned`


@dataclass(eq=False)
class Expr(Node):
    type: Type
    parenthesised: bool = field(default=False, kw_only=True)


# ---- Names


@dataclass(eq=False)
class Literal(Expr):
    """A number, flag, word, suit, rank, `none`, `empty`, or (as cards) every copy of a card."""

    value: int  # as a cell holds it


@dataclass(eq=False)
class Everything(Expr):
    """`deck`, `suits`, `ranks`, `players`, `sides` or `hands`; `implied` in `each player`."""

    implied: bool = False


@dataclass(eq=False)
class Option(Expr):
    """Its value is in `TypedRules.options`."""

    name: str


@dataclass(eq=False)
class Local(Expr):
    """`implied` if the text does not say it, as with the owner of a bare `score`."""

    symbol: Symbol
    implied: bool = False


@dataclass(eq=False)
class Stored(Expr):
    """A zone or value, built in or declared. An owner who has several gets their sum or union."""

    variable: Variable
    owner: Expr | None  # a hand, player or side, or a set of them; None for the table's
    parameter: Symbol | None = None  # if the text calls it by a parameter's name


@dataclass(eq=False)
class HandOf(Expr):
    """A player's hand of one kind, or (as hands) those of some players."""

    kind: int  # its place in `Layout.hand_kinds`
    owner: Expr
    parameter: Symbol | None = None


@dataclass(eq=False)
class Unowned(Expr):
    """An argument that names a zone, a value or a kind of hand where nobody is in question."""

    target: Variable | int
    parameter: Symbol | None = None


@dataclass(eq=False)
class Convert(Expr):
    """One thing standing for another. With `printed`, a suit's cards ignore `treat`."""

    operand: Expr
    printed: bool = False


# ---- Numbers and text


@dataclass(eq=False)
class Text(Expr):
    """One more piece than there are holes."""

    pieces: tuple[str, ...]
    holes: tuple[Expr, ...]


@dataclass(eq=False)
class Range(Expr):
    low: Expr
    high: Expr


@dataclass(eq=False)
class NumberList(Expr):
    values: tuple[int, ...]  # ascending


@dataclass(eq=False)
class Negate(Expr):
    operand: Expr


@dataclass(eq=False)
class Arithmetic(Expr):
    left: Expr
    operator: str  # + - * / mod
    right: Expr


# ---- Tests


@dataclass(eq=False)
class Not(Expr):
    operand: Expr


@dataclass(eq=False)
class Logic(Expr):
    left: Expr
    operator: str  # and, or
    right: Expr


Relation = OneOf[
    "<",
    "<=",
    ">",
    ">=",
    "equals",  # two things of one type; equal cards are equal
    "is none",  # `right` is the `none`
    "is empty",  # `right` is the `empty`
    "is one of",  # `card is hearts`: a card, and cards
    "is in",  # a member, and its set or some numbers; or cards, and groups
    "are all in",  # two sets; false if the first is empty
    "has any",  # two sets; or cards, and groups
    "has all",  # two sets; false if the second is empty
]


@dataclass(eq=False)
class Comparison(Expr):
    """What `is`, `is in`, `has` and the signs come to. The operands of `is` may be swapped."""

    left: Expr
    relation: Relation
    right: Expr
    negated: bool = False


@dataclass(eq=False)
class Conditional(Expr):
    yes: Expr
    test: Expr
    no: Expr


# ---- Sets


@dataclass(eq=False)
class Listing(Expr):
    """The union of its items, each converted to the list's type."""

    items: tuple[Expr, ...]


@dataclass(eq=False)
class SetOperation(Expr):
    """Of two sets of one type. Between numbers, `right` may be a single one.

    `pairs in hand` has groups and then cards.
    """

    left: Expr
    operator: str  # or, except, in
    right: Expr


@dataclass(eq=False)
class PrintedCards(Expr):
    """`J of trump`: those of the cards that are printed with the suit."""

    cards: Expr
    suit: Expr


@dataclass(eq=False)
class Present(Expr):
    """`suits in hand` or `ranks in hand`."""

    cards: Expr
    printed: bool = False


@dataclass(eq=False)
class Where(Expr):
    item: Symbol
    items: Expr
    test: Expr


@dataclass(eq=False)
class Quantified(Expr):
    test: Expr
    amount: str  # some, every
    item: Symbol
    items: Expr


@dataclass(eq=False)
class Summary(Expr):
    """The total, highest or lowest `amount` across some items.

    Its form is `total of (... for each ...)`, `highest of score` (across everybody), or
    `points in taken` (across cards).
    """

    name: str
    amount: Expr
    item: Symbol
    items: Expr
    form: OneOf["for each", "everybody", "in"]


@dataclass(eq=False)
class BuiltIn(Expr):
    """A built-in function. `highest` and `lowest` take two numbers, or some cards.

    `top 3 of pile` and `place 3 of grid` have the number, then the cards.
    """

    name: str
    arguments: tuple[Expr, ...]
    printed: bool = False  # `suit of` inside `treat`


@dataclass(eq=False)
class Team(Expr):
    """The players whose flag is set."""

    variable: Variable


@dataclass(eq=False)
class Among(Expr):
    """The first of the `others`, going round from `who`, who counts too."""

    who: Expr
    others: Expr
    way: str  # next, left, right


@dataclass(eq=False)
class SortKey(Node):
    highest: bool
    value: Expr


@dataclass(eq=False)
class Best(Expr):
    """The items that are best by the first key, and of those by the next, and so on."""

    item: Symbol
    items: Expr
    keys: tuple[SortKey, ...]


# ---- Groups of cards. `Where`, `Quantified`, `Summary` and `SetOperation` work on them too.


@dataclass(eq=False)
class Combination(Expr):
    """Every group of cards of one kind. It has no `part` in an offer such as `2 cards from`."""

    part: model.Combination | None = field(repr=False)
    size: Expr | None  # a number or a range; None for one or more
    one_rank: bool = False
    one_suit: bool = False
    order: tuple[int, ...] = ()  # the ranks that a run goes through
    wild: Expr | None = None
    group: Symbol | None = None  # with `test`
    test: Expr | None = None


@dataclass(eq=False)
class Split(Expr):
    """The groups of the best split of some cards (`split`), or what they leave (`leftover`)."""

    cards: Expr
    groups: Expr
    card: Symbol
    cost: Expr  # of a card that is left over


# ---- Definitions and tables


@dataclass(eq=False)
class Steps(Expr):
    """The body of a definition that has statements and a `result`."""

    body: "tuple[Statement, ...]"


@dataclass(eq=False)
class Row(Node):
    """Each key is a test of the table's parameter. The `otherwise` row has none."""

    source: model.Row = field(repr=False)
    keys: tuple[Comparison, ...]
    value: Expr


@dataclass(eq=False)
class Rows(Expr):
    """The body of a table: the value of the first row with a key that holds."""

    table: model.Table = field(repr=False)
    key: Expr
    rows: tuple[Row, ...]


@dataclass(eq=False)
class Instance:
    """A definition, table or procedure, typed once for all the uses that give it the same types.

    `context` has a symbol for each of the things in question at a use that the body relies on.
    """

    part: model.Definition | model.Table | model.Procedure = field(repr=False)
    parameters: tuple[Symbol, ...]
    context: tuple[Symbol, ...]
    body: "Expr | tuple[Statement, ...]"
    exits: frozenset[str] = frozenset()  # what a procedure may `end`
    asks: bool = False  # whether a procedure offers any move
    uses: int = 0

    @property
    def name(self) -> str:
        return self.part.name.text

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The statements of the body, or its one expression."""
        return self.body if isinstance(self.body, tuple) else (self.body,)


@dataclass(eq=False)
class Call(Expr):
    """`arguments` and `context` match the instance's. In `errors of dealer`, the dealer is the
    `subject`; the context then has the symbol `about` where the body relies on it."""

    instance: Instance
    arguments: tuple[Expr, ...]
    context: tuple[Expr, ...]
    subject: Expr | None = None
    about: Symbol | None = None


@dataclass(eq=False)
class Statement(Node):
    """The statements are in `typed_play.py`."""


def plain(expr: Expr) -> Expr:
    """The expression as the author wrote it, without the conversions around it."""
    while isinstance(expr, Convert):
        expr = expr.operand
    return expr


def outcomes(node: Expr) -> Iterator[Expr]:
    """What an expression may come to, through definitions, `if` and tables, each only once."""
    waiting, seen = [node], set[Instance]()
    while waiting:
        each = waiting.pop()
        match each:
            case Call(instance=Instance(body=Expr() as body)):
                if each.instance not in seen:
                    seen.add(each.instance)
                    waiting.append(body)
            case Conditional():
                waiting += each.yes, each.no
            case Rows():
                waiting += (row.value for row in each.rows)
            case _:
                yield each
