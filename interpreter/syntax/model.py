"""The rule model: one frozen class for each construct of grammar/game.lark."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, InstanceOf

from ..errors import Span


class Node(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    span: InstanceOf[Span]

    def children(self) -> list["Node"]:
        found: list[Node] = []
        for value in self.__dict__.values():
            # Pydantic makes `isinstance` slow for what is not a model.
            if Node in type(value).__mro__:
                found.append(value)
            elif type(value) is tuple:
                found += [each for each in value if Node in type(each).__mro__]
        return found

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        waiting: list[Node] = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children())


class Quoted(Node):
    text: str


class Expr(Node):
    parentheses: InstanceOf[Span] | None = None  # around it, if the author wrote any


class Name(Expr):
    text: str


class Number(Expr):
    value: int


class Range(Expr):
    low: Expr
    high: Expr


class Listing(Expr):
    words: tuple[Expr, ...]


class Negate(Expr):
    operand: Expr


class Not(Expr):
    operand: Expr


class Binary(Expr):
    left: Expr
    operator: str
    right: Expr


class Of(Expr):
    head: Expr
    operand: Expr


class Within(Expr):
    head: Expr
    operand: Expr


class Call(Expr):
    name: Name
    arguments: tuple[Expr, ...]


class Where(Expr):
    items: Expr
    test: Expr


class SortKey(Node):
    extreme: str
    value: Expr


class Best(Expr):
    items: Expr
    keys: tuple[SortKey, ...]


class Among(Expr):
    who: Expr
    others: Expr


class Some(Expr):
    """In place of a number of cards: one or more."""


class ConditionalValue(Expr):
    yes: Expr
    test: Expr
    no: Expr


class Quantified(Expr):
    test: Expr
    amount: str
    name: Name
    items: Expr | None


class Sentence(Expr):
    """Text with expressions in braces: one more piece than there are holes."""

    pieces: tuple[str, ...]
    holes: tuple[Expr, ...]


class Statement(Node):
    pass


Block = tuple[Statement, ...]


class Deal(Statement):
    count: Expr
    source: Expr | None
    each: str | None
    target: Expr


class Move(Statement):
    cards: Expr
    target: Expr
    face: Name | None


class MoveUnder(Statement):
    cards: Expr
    target: Expr


class Shuffle(Statement):
    cards: Expr
    target: Expr


class TurnOver(Statement):
    pile: Expr


class TurnFace(Statement):
    places: Expr
    face: Name


class Open(Statement):
    zone: Expr


class Result(Statement):
    value: Expr


class Show(Statement):
    cards: Expr


class Set(Statement):
    target: Expr
    value: Expr


class Add(Statement):
    value: Expr
    target: Expr


class Subtract(Add):
    pass


class Let(Statement):
    name: Name
    value: Expr


class Announce(Statement):
    sentence: Sentence


class Do(Statement):
    name: Name
    arguments: tuple[Expr, ...] | None


class Leave(Statement):
    what: Name


class Repeat(Statement):
    count: Expr
    body: Block


class RepeatUntil(Statement):
    until: Expr
    body: Block


class Each(Statement):
    name: Name
    items: Expr | None
    start: Expr | None
    together: str | None
    body: Block


class Turns(Statement):
    start: Expr
    until: Expr
    body: Block


class If(Statement):
    test: Expr
    yes: Block
    no: Block | None


class Argument(Node):
    name: Name
    items: Expr
    worth: Expr | None


class SeveralCards(Node):
    amount: Expr
    items: Expr


class Offer(Node):
    verb: Name
    arguments: tuple[Argument | SeveralCards, ...]
    when: Expr | None
    body: Block | None


class Ask(Statement):
    who: Expr
    secretly: str | None
    prompt: Sentence
    lines: tuple[Node, ...]


class Order(Node):
    hands: tuple[Expr, ...]


class Ties(Node):
    which: Name


class Dummy(Node):
    hand: Expr
    player: Expr


class After(Node):
    what: Name
    body: Block


class Tricks(Statement):
    count: Expr | None
    leader: Expr
    until: Expr | None
    lines: tuple[Node, ...] | None


Key = tuple[str, str]
MENTIONED_KINDS = (
    *("option", "suit", "zone", "pile", "layout", "team", "value"),
    *("table", "combination", "define"),
)


class Part(Node):
    """Something a variant can replace or remove. `kind` is the keyword that declares it."""

    kind: ClassVar[str]

    @property
    def key(self) -> Key:
        """No two parts of a game share a key: a namespace and a name in it."""
        return self.kind, ""


class NamedPart(Part):
    name: Name

    @property
    def key(self) -> Key:
        return namespace(self.kind), self.name.text


def namespace(kind: str) -> str:
    """Parts that expressions can mention share one namespace; other kinds have their own."""
    return "name" if kind in MENTIONED_KINDS else kind


class Players(Part):
    kind = "players"
    choices: tuple[Expr, ...]


class Sides(Part):
    kind = "sides"
    count: Expr


class Direction(Part):
    kind = "direction"
    way: Name


class FirstDealer(Part):
    kind = "first dealer"
    who: Expr


class NextDealer(Part):
    kind = "next dealer"
    who: Expr


class Scoring(Part):
    kind = "score"
    label: Quoted | None
    best: Name


class Option(NamedPart):
    kind = "option"
    label: Quoted | None
    choices: tuple[Expr, ...]
    where: Expr | None


class Suit(NamedPart):
    kind = "suit"
    letter: Name
    symbol: Quoted
    colour: Name | None


class RankRow(Node):
    ranks: tuple[Expr, ...]
    suits: tuple[Expr, ...] | None
    copies: Expr | None
    when: Expr | None


class ExtraRow(Node):
    ranks: tuple[Expr, ...]
    copies: Expr | None
    when: Expr | None


class WithoutRow(Node):
    words: tuple[Expr, ...]
    when: Expr | None


class Deck(Part):
    kind = "deck"
    rows: tuple[RankRow | ExtraRow | WithoutRow, ...]


class HandKind(Node):
    name: Name
    label: Quoted | None


class Hands(Part):
    kind = "hands"
    kinds: tuple[HandKind, ...]


class Zone(NamedPart):
    kind = "zone"
    label: Quoted | None
    per: Name | None
    visibility: Name


class Pile(Zone):
    kind = "pile"


class Tableau(NamedPart):
    """Its `size` is a number of places, or else of rows and of the places in each."""

    kind = "layout"
    label: Quoted | None
    per: Name | None
    size: tuple[Expr, ...]
    visibility: Name


class Team(NamedPart):
    kind = "team"
    label: Quoted | None
    visibility: Name


class Value(NamedPart):
    kind = "value"
    label: Quoted | None
    per: Name | None
    type: Name
    other_words: tuple[Name, ...]  # with these, `type` is the first of the words that it can be
    initial: Expr | None
    traits: tuple[Name, ...]


class Row(Node):
    """A row of a table. The `otherwise` row has no keys."""

    keys: tuple[Expr, ...]
    value: Expr


class Table(NamedPart):
    kind = "table"
    rows: tuple[Row, ...]


class Ranking(NamedPart):
    kind = "ranking"
    cards: Expr | None
    words: tuple[Expr, ...]
    when: Expr | None


class Treat(NamedPart):
    kind = "treat"
    cards: Expr
    suit: Expr
    when: Expr | None


class Special(NamedPart):
    kind = "special"
    cards: Expr
    always: Name | None
    beaten: Expr | None
    when: Expr | None


class Combination(NamedPart):
    kind = "combination"
    label: Quoted | None
    size: Expr
    alike: tuple[Name, ...]
    order: tuple[Expr, ...] | None
    wild: Expr | None
    test: Expr | None


class Definition(NamedPart):
    kind = "define"
    parameters: tuple[Name, ...]
    value: Expr


class Procedure(NamedPart):
    kind = "define"
    parameters: tuple[Name, ...]
    body: Block


class Placement(Node):
    side: str
    anchor: Name


class PlacedPart(NamedPart):
    """A part whose position among its kind matters."""

    place: Placement | None


class Phase(PlacedPart):
    kind = "phase"
    when: Expr | None
    body: Block


class Ending(NamedPart):
    kind = "end"
    when: Expr
    winners: Expr | None
    losers: Expr | None


class Rule(PlacedPart):
    kind = "rule"
    phase: Name | None  # or a definition; like `place`, it is gone once the rule is linked
    text: Quoted | None
    duty: str
    verb: Name
    so_that: str | None
    items: Expr
    when: Expr | None


class Obey(PlacedPart):
    kind = "rule"
    phase: Name | None
    when: Expr | None


class Title(Node):
    text: Quoted


class Extends(Node):
    base: Name | Quoted


class Use(Node):
    libraries: tuple[Name | Quoted, ...]


class Replace(Node):
    part: Part


class Remove(Node):
    kind: Name
    name: Name | None
    phase: Name | None


class Question(Node):
    """Which `ask` or `play tricks` a variant means: by its phase, and perhaps another offer."""

    phase: Name
    place: Placement | None


class AddOffer(Node):
    question: Question | None
    offer: Offer


class ReplaceOffer(Node):
    question: Question | None
    offer: Offer


class Reorder(Node):
    kind: Name
    name: Name
    place: Placement


class Spoken(Node):
    """A move as a player would type it."""

    words: tuple[Expr, ...]


class Given(Node):
    body: Block


class Stack(Node):
    cards: tuple[Expr, ...]


class Play(Node):
    moves: tuple[Spoken, ...]


class Legal(Node):
    moves: tuple[Spoken, ...]


class Refuse(Node):
    move: Spoken
    rule: Name | None


class Turn(Node):
    who: Expr


class Winners(Node):
    who: Expr


class Losers(Winners):
    pass


class Expect(Node):
    test: Expr


class Setting(Node):
    name: Name
    value: Expr


class Example(Node):
    title: Quoted
    settings: tuple[Setting, ...] | None
    phase: Name | None
    steps: tuple[Node, ...]


class File(Node):
    entries: tuple[Node, ...]
    comments: tuple[InstanceOf[Span], ...]  # comments.py says which node each belongs to
