"""The core tree: the few expressions and statements that every construct expands into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..errors import Span
from ..machine.instructions import Op
from ..machine.layout import Layout, Per, Type, Visibility
from ..machine.program import Frame, How, NoteKind, Pick, Role, TableauPlace, Tally
from ..syntax import model


@dataclass(eq=False)
class Variable:
    """A zone, a value or a local, with one element for each owner."""

    name: str
    kind: Literal["zone", "value", "local"]
    type: Type
    span: Span
    label: str = ""
    per: Per = "table"
    visibility: Visibility = "public"  # of a zone or value
    role: Role = "other"
    initial: int = 0
    kept: bool = False
    settable: bool = True
    in_use: bool = True
    words: tuple[str, ...] = ()  # what a value of words can be
    never_none: bool = False
    ordered: bool = False  # a pile
    place: TableauPlace | None = None
    length: int | None = None  # an array, which only a `Compute` has; an index is its "owner"


@dataclass(frozen=True, eq=False)
class Expr:
    """Expressions have no effects, apart from faults and tallies."""

    type: Type

    @property
    def children(self) -> tuple["Expr", ...]:
        return ()

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @cached_property
    def cost(self) -> int:
        """Its size if every call were filled in, and every loop over a constant written out."""
        return 1 + sum(child.cost for child in self.children)

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @cached_property
    def reads(self) -> frozenset[Variable]:
        own = {self.variable} if isinstance(self, Read) else set()
        return frozenset(own.union(*(child.reads for child in self.children)))


@dataclass(frozen=True)
class Phrase:
    pieces: tuple[str, ...]
    holes: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Trouble:
    """What to say when something goes wrong in play."""

    code: str
    phrase: Phrase
    remedy: str
    span: Span


@dataclass(frozen=True, eq=False)
class Const(Expr):
    value: int


@dataclass(frozen=True, eq=False)
class Read(Expr):
    """A fault if the owner is none."""

    variable: Variable
    owner: Expr
    span: Span

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.owner,)


@dataclass(frozen=True, eq=False)
class Given(Expr):
    """A number that may have no value yet, which is then a fault."""

    operand: Expr
    trouble: Trouble

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.operand,)


@dataclass(frozen=True, eq=False)
class Apply(Expr):
    op: Op
    operands: tuple[Expr, ...]
    span: Span | None = None  # of arithmetic, which can fault

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.operands


@dataclass(frozen=True, eq=False)
class Chart(Expr):
    """`entries[index + 1]`: the first entry is for none."""

    entries: tuple[int, ...]
    index: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.index,)


@dataclass(frozen=True, eq=False)
class Cond(Expr):
    """Also `and` (`no` is false) and `or` (`yes` is true)."""

    test: Expr
    yes: Expr
    no: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.test, self.yes, self.no


@dataclass(frozen=True)
class Row:
    test: Expr
    value: Expr
    tally: Tally


@dataclass(frozen=True, eq=False)
class Lookup(Expr):
    """The value of the first row whose test holds. Rows that cannot hold are left out."""

    table: model.Table
    key: Expr
    rows: tuple[Row, ...]
    span: Span

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.key, *(each for row in self.rows for each in (row.test, row.value))


@dataclass(frozen=True, eq=False)
class Tallied(Expr):
    """A number, which is also added to a tally."""

    operand: Expr
    tally: Tally

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.operand,)


@dataclass(frozen=True, eq=False)
class Fold(Expr):
    """`result` starts as `start` and becomes `step` for each `item` of a set, ascending."""

    item: Variable
    items: Expr
    result: Variable
    start: Expr
    step: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.items, self.start, self.step

    @cached_property
    def cost(self) -> int:
        rounds = self.items.value.bit_count() if isinstance(self.items, Const) else 1
        return self.items.cost + self.start.cost + rounds * self.step.cost

    @cached_property
    def reads(self) -> frozenset[Variable]:
        return self.items.reads | self.start.reads | (self.step.reads - {self.item, self.result})


@dataclass(frozen=True, eq=False)
class Function:
    """An expression that is compiled once and called. It never calls itself."""

    name: str
    span: Span
    parameters: tuple[Variable, ...]
    body: Expr
    folded: dict[tuple[int, ...], Expr] = field(default_factory=dict)  # by constant arguments


@dataclass(frozen=True, eq=False)
class Call(Expr):
    """The arguments are worked out first, in order. The function's body is not a child."""

    function: Function
    arguments: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.arguments

    @cached_property
    def cost(self) -> int:
        return self.function.body.cost + sum(each.cost for each in self.arguments)

    @cached_property
    def depth(self) -> int:
        return 1 + max(each.depth for each in (self.function.body, *self.arguments))

    @cached_property
    def reads(self) -> frozenset[Variable]:
        inside = self.function.body.reads.difference(self.function.parameters)
        return inside.union(*(each.reads for each in self.arguments))


@dataclass(frozen=True, eq=False)
class PileEnd(Expr):
    """The top or bottom `count` of some cards that lie in one pile, or all if they are fewer."""

    cards: Expr
    count: Expr
    top: bool
    span: Span

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.cards, self.count


@dataclass(frozen=True, eq=False)
class Compute(Expr):
    """What `result` holds after some statements, which change only their own `locals`.

    Its children are all that those statements work out. An analysis need not follow the statements:
    the locals, and so the value, depend on nothing but the other variables that the children read.
    With `part_of`, the value is known to be some of those cards.
    """

    body: "Body"
    result: Variable
    span: Span
    part_of: Expr | None = None

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return tuple(expr for each in statements(self.body) for expr in worked_out(each))

    @cached_property
    def locals(self) -> frozenset[Variable]:
        inside = list(statements(self.body))
        assigned = (each.target.variable for each in inside if isinstance(each, Assign))
        items = (each.item for each in inside if isinstance(each, Each | Round))
        arrays = (each for child in self.children for each in child.reads if each.length)
        return frozenset((*assigned, *items, *arrays))

    @cached_property
    def reads(self) -> frozenset[Variable]:
        return frozenset[Variable]().union(*(each.reads for each in self.children)) - self.locals


@dataclass(frozen=True, eq=False)
class Fail(Expr):
    trouble: Trouble

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.trouble.phrase.holes


@dataclass(frozen=True, eq=False)
class Statement:
    span: Span


Body = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Assign(Statement):
    target: Read
    value: Expr
    reset: bool = False  # part of clearing the table for a deal


@dataclass(frozen=True, eq=False)
class If(Statement):
    test: Expr
    yes: Body
    no: Body = ()


LoopKind = Literal[
    "repeat", "turns", "tricks", "deal", "trick", "offers", "search", "pile", "match"
]


@dataclass(frozen=True, eq=False)
class While(Statement):
    test: Expr
    body: Body
    kind: LoopKind


@dataclass(frozen=True, eq=False)
class Repeat(Statement):
    count: Expr
    body: Body
    kind: LoopKind


@dataclass(frozen=True, eq=False)
class Each(Statement):
    """Run the body for each member of a set, ascending."""

    item: Variable
    items: Expr
    body: Body


@dataclass(frozen=True, eq=False)
class Round(Statement):
    """Go once round: `count` items from `start`, each followed by `following[item]`."""

    item: Variable
    start: Expr
    following: tuple[int, ...]
    count: int
    body: Body


class Label:
    """The identity of a Block."""


@dataclass(frozen=True, eq=False)
class Block(Statement):
    label: Label
    body: Body


@dataclass(frozen=True, eq=False)
class Leave(Statement):
    """Go on after the enclosing block with this label."""

    label: Label


@dataclass(frozen=True, eq=False)
class Procedure:
    """Statements that are compiled once and called. It never calls itself.

    A `Leave` inside it may name a block around its calls, which is then the same for all of them.
    """

    name: str
    span: Span
    parameters: tuple[Variable, ...]
    body: Body

    @cached_property
    def cost(self) -> int:
        """How many statements it has if every call is filled in."""

        def of(body: Body) -> int:
            return sum(
                each.procedure.cost if isinstance(each, Do) else 1 + sum(map(of, inner(each)))
                for each in body
            )

        return 1 + of(self.body)


@dataclass(frozen=True, eq=False)
class Do(Statement):
    """Run a procedure. The statements before this one have assigned its parameters."""

    procedure: Procedure


@dataclass(frozen=True, eq=False)
class Move(Statement):
    """Without a `source` the cards are taken from wherever they are."""

    cards: Expr
    source: Read | None
    target: Read
    how: How


@dataclass(frozen=True, eq=False)
class Draw(Statement):
    """Deal one card, which is a pile's top or else any; a fault if the source is empty."""

    source: Read
    target: Read


@dataclass(frozen=True, eq=False)
class Lot(Statement):
    target: Read


@dataclass(frozen=True, eq=False)
class Shuffle(Statement):
    """The stock is shuffled, for the `count`th time in the deal."""

    count: Expr


@dataclass(frozen=True, eq=False)
class Tell(Statement):
    kind: NoteKind
    phrase: Phrase
    frame: Frame | None = None


@dataclass(frozen=True, eq=False)
class Count(Statement):
    tally: Tally


@dataclass(frozen=True, eq=False)
class Finish(Statement):
    winners: Expr


@dataclass(frozen=True)
class Obligation:
    """While `when` holds, keep the moves in `wanted`; unless `strict`, only if any are left.

    If it `exempts`, the moves outside `wanted` are not lost but set aside: they stay legal
    whatever follows.
    """

    tally: Tally
    text: str
    strict: bool
    when: Expr
    wanted: Expr
    exempts: bool


@dataclass(frozen=True)
class Offer:
    """A move, or a family of them. `offered` is a set; a plain move is its member 0.

    Numbers are offered by their positions in `numbers`, and `chosen` gets the position.
    """

    span: Span
    verb: str
    argument: Type | None
    numbers: tuple[int, ...]
    when: Expr
    offered: Expr
    obligations: tuple[Obligation, ...]
    chosen: Variable
    worth: Expr | None
    body: Body
    # Where a move names several things, each offer has constants for all of them but one.
    before: tuple[Const, ...] = ()
    after: tuple[Const, ...] = ()
    pick: Pick | None = None


@dataclass(frozen=True, eq=False)
class Choose(Statement):
    player: Expr
    hand: Expr
    prompt: Phrase
    secret: bool
    offers: tuple[Offer, ...]
    continues: bool = False  # it asks for a further card of a move that is begun


@dataclass(frozen=True)
class Standing:
    """The suit that `card` counts as in play, and its strength."""

    card: Variable
    suit: Expr
    strength: Expr


@dataclass(frozen=True)
class Bulk:
    """The definition or loop that accounts for most of the rules' size."""

    what: str
    span: Span


@dataclass(frozen=True, eq=False)
class Rules:
    """One game under one setting of its options."""

    layout: Layout
    variables: tuple[Variable, ...]  # zones, hands first, and values
    built_in: dict[str, Variable]
    names_winners: bool  # some ending that these options leave says `won by`
    lowest_wins: bool
    body: Body
    probes: tuple[Phrase, ...]
    standing: Standing | None  # None if the cards count as printed, or that is a secret
    used: frozenset[int]  # the id() of every part that the rules mention
    bulk: Bulk | None = None
    is_traced: bool = False


def tell(at: Span, kind: NoteKind, *holes: Expr) -> Statement:
    return Tell(at, kind, Phrase(("",) * (len(holes) + 1), holes))


def branch(at: Span, test: Expr, yes: Body, no: Body = ()) -> Body:
    if isinstance(test, Const):
        return yes if test.value else no
    return (If(at, test, yes, no),)


def worked_out(statement: Statement) -> Iterator[Expr]:
    """What a statement itself works out, leaving aside the statements inside it."""
    match statement:
        case Assign():
            yield from (statement.target.owner, statement.value)
        case If() | While():
            yield statement.test
        case Repeat():
            yield statement.count
        case Each():
            yield statement.items
        case Round():
            yield statement.start
        case Move():
            yield from (statement.cards, statement.target.owner)
            yield from [statement.source.owner] if statement.source else []
        case Draw():
            yield from (statement.source, statement.target.owner)
        case Tell():
            yield from statement.phrase.holes
        case Finish():
            yield statement.winners
        case Choose():
            yield from (statement.player, statement.hand, *statement.prompt.holes)
            for offer in statement.offers:
                yield from (offer.when, offer.offered, *([offer.worth] if offer.worth else []))
                for rule in offer.obligations:
                    yield from (rule.when, rule.wanted)


def inner(statement: Statement) -> Iterator[Body]:
    """The bodies directly inside a statement."""
    match statement:
        case If():
            yield from (statement.yes, statement.no)
        case While() | Repeat() | Each() | Round() | Block():
            yield statement.body
        case Do():
            yield statement.procedure.body
        case Choose():
            yield from (offer.body for offer in statement.offers)


def statements(body: Body) -> Iterator[Statement]:
    """Every statement of a body, at any depth. A procedure's come once, at its first call."""
    return _statements(body, set())


def _statements(body: Body, entered: set[Procedure]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, Do):
            if statement.procedure in entered:
                continue
            entered.add(statement.procedure)
        for each in inner(statement):
            yield from _statements(each, entered)
