"""Word an expression as a noun phrase.

Some things have two readings: `noun` gives all of them ("the hearts and the Q♠"), and `any_of`
gives one ("a heart or the Q♠"). An operand is put in brackets wherever it could run on into the
words around it, so that two groupings never read alike.
"""

from abc import ABC, abstractmethod
from dataclasses import replace

from ..analyse import typed
from ..analyse.scope import OWNER_TYPES
from ..analyse.typed import Expr, Symbol, plain
from ..analyse.typed_play import Do
from ..link.options import spell
from ..machine.instructions import members
from ..machine.layout import MEMBER_OF, Type
from .idioms import is_holder_of_a_card, is_other_hand
from .phrase import (
    CONDITIONAL,
    JOINED,
    OPEN,
    RELATIVE,
    TIGHT,
    Looseness,
    Phrase,
    a,
    applied,
    card_of,
    determined,
    joined,
    say,
    spaced,
    styled,
    the,
)
from .scope import Scope
from .shapes import are_ranks, is_local, is_single, member_type, stands_for_cards

_SIGNS = {"+": "plus", "-": "minus", "*": "times"}
_OF_TWO = {"highest": "higher of", "lowest": "lower of", "total": "sum of"}
_SETS = typed.Listing | typed.SetOperation | typed.PrintedCards | typed.Present | typed.Where
_KINDS = (Type.SUIT, Type.SUITS, Type.RANK, Type.RANKS, Type.NUMBER, Type.NUMBERS)


class Nouns(Scope, ABC):
    @abstractmethod
    def clause(self, node: Expr, denied: bool = False) -> Phrase:
        """A test, or its denial."""

    def operand(self, node: Expr, limit: Looseness = OPEN) -> Phrase:
        return self.noun(node).enclosed(limit)

    def noun(self, node: Expr) -> Phrase:
        match node:
            case typed.Literal():
                return self._literal(node)
            case typed.Conditional() if node.type is not Type.FLAG:
                return self._conditional(self.noun(node.yes), node.test, self.noun(node.no))
            case Expr(type=Type.FLAG):
                return say("whether {}", self.clause(node)).loosened(RELATIVE)
            case typed.Option():
                return styled(spaced(spell(self.rules.options[node.name])))
            case typed.Everything(type=Type.CARDS):
                return the("whole pack")
            case typed.Everything():
                return the(f"{self.kind(node.type)}s")
            case typed.Local():
                return self.local(node.symbol)
            case typed.Stored():
                return self._stored(node)
            case typed.HandOf() if self.several_hands:
                owner = self.as_a(Type.PLAYER, node.owner)
                return self.belonging(self.layout.hand_kinds[node.kind][1], owner)
            case typed.HandOf():
                return self.noun(node.owner)
            case typed.Unowned(target=target):
                kinds = self.layout.hand_kinds
                return the(kinds[target][1] if isinstance(target, int) else self.name(target))
            case typed.Convert(type=Type.CARDS | Type.CARD):
                return self._as_cards(node.operand)
            case typed.Convert():
                return self.as_a(member_type(node.type), node.operand)
            case typed.Text():
                return self._text(node)
            case typed.Negate():
                return say("minus {}", self.operand(node.operand)).loosened(OPEN)
            case typed.Arithmetic():
                return self._arithmetic(node, JOINED)
            case typed.Summary():
                return self._summary(node)
            case typed.BuiltIn():
                return self._built_in(node)
            case typed.Call():
                return self._call(node)
        return self._set(node, every=True)

    def any_of(self, node: Expr) -> Phrase:
        kind = self.kind(node.type)
        if state := self.state_of(node):
            is_one_word = " " not in str(state)
            return a(say("{} player", state) if is_one_word else say("player {}", state))
        match node:
            case typed.Conditional():
                return self._conditional(self.any_of(node.yes), node.test, self.any_of(node.no))
            case typed.Everything():
                return determined("any", styled(kind))
            case typed.Convert(type=Type.CARDS, operand=inner) if inner.type in _KINDS:
                return self._card_of(inner)
            case typed.Convert() if self.kind(node.operand.type) == kind or are_ranks(node):
                return self.any_of(node.operand)
            case typed.Range():
                return a(say("number from {}", self.noun(node))).loosened(OPEN)
            case typed.NumberList(values=(low, _, _, *_, high) as all) if high - low < len(all):
                return a(say("number from {} to {}", _number(low), _number(high))).loosened(OPEN)
            case _ if isinstance(node, _SETS | typed.NumberList):
                return self._set(node, every=False)
        words = self.noun(node)
        if self.is_place(node):
            return a(say("card in {}", words.enclosed()))
        is_one = is_single(node) and not words.plural
        return words if is_one else determined("one of", say("{}", words.enclosed()), "partitive")

    def all_of(self, node: Expr) -> Phrase:
        """Like `noun`, but it speaks of the cards in a place rather than the place."""
        words = self.noun(node)
        if isinstance(node, typed.Range):
            return the(say("numbers from {}", words, plural=True)).loosened(OPEN)
        if not words.plural and (self.is_place(node) or isinstance(node, typed.Everything)):
            return the(say("cards in {}", words.enclosed(), plural=True))
        return words

    def counted(self, node: Expr) -> Phrase:
        """What follows "the number of"."""
        words, kind = self.all_of(node), self.kind(node.type)
        bare = words.plural and words.without("definite")
        link = "in" if self.is_place(node) else "among"
        return bare or say("{}s {} {}", kind, link, words.enclosed())

    def member(self, node: Expr) -> Phrase:
        """What follows "every" or "the highest": `card in their hand`, `player whose bid is 0`."""
        words, kind = self.any_of(node), self.kind(node.type)
        if whole := words.without("partitive"):
            return say("{} among {}", kind, whole).loosened(words.looseness)
        other = say("{} that is {}", kind, words.enclosed(CONDITIONAL)).loosened(RELATIVE)
        return words.without("indefinite") or other

    def each(self, symbol: Symbol, items: Expr) -> Phrase:
        """Like `member`, but by the author's name for it if there is one."""
        if symbol in self.about(symbol).determiners:
            return self.member(items)
        words = self.all_of(items).enclosed(CONDITIONAL)
        return say("{} among {}", self.common_noun(symbol), words).loosened(words.looseness)

    def target(self, node: Expr) -> Phrase:
        """What a step changes. Several owners each have theirs changed."""
        if isinstance(node, typed.Stored) and node.owner and not is_single(node.owner):
            owners = self.as_a(Type[node.variable.per.upper()], node.owner).enclosed()
            return the(say("{} of each of {}", self.name(node.variable), owners))
        return self.noun(node)

    def key(self, node: Expr) -> Phrase:
        """An item of a ranking, or a key of a table."""
        if are_ranks(node):
            return self.ranks(node, "or")
        words = self.any_of(node).enclosed(RELATIVE)
        return (isinstance(node, typed.Literal) and words.without("definite")) or words

    def is_place(self, node: Expr) -> bool:
        """Whether cards are said to be in it."""
        if node.type is not Type.CARDS or is_single(node):
            return False
        match inner := plain(node):
            case typed.Stored(variable=variable) if variable.kind == "zone":
                return True
            case typed.Stored(variable=named) | typed.Call(instance=named) if inner is node:
                return not self.name(named).plural
            case typed.BuiltIn(name="place"):
                return True
            case typed.Local() if inner is node:
                return not self.common_noun(inner.symbol).plural
        return inner.type in OWNER_TYPES

    def as_a(self, type: Type, node: Expr) -> Phrase:
        """The player, side or hand that goes with somebody; or those that go with several."""
        have, wanted = self.kind(node.type), self.kind(type)
        if type not in OWNER_TYPES or member_type(node.type) not in OWNER_TYPES or have == wanted:
            return self.noun(node)
        match node:
            case typed.BuiltIn(name="opponent") if wanted == "side" and self.layout.sides == 2:
                return self.belonging("opponents", self.noun(node.arguments[0]))
            case typed.Local() if (have, wanted) == (
                "hand",
                "player",
            ) and node.symbol.kind != "let":
                return the("same player").referring(node.symbol)
        are_several = node.type in MEMBER_OF or have == "side" or wanted == "hand"
        return self.belonging(wanted + "s" * are_several, self.noun(node))

    def _relative(self, test: Expr, item: Symbol, plural: bool) -> Phrase:
        """` whose bid is 0`, ` that is a heart`."""
        is_person = self.kind(item.type) == "player"
        inside = self.about(item, "the" if plural or is_person else "that", in_passing=True)
        clause = inside.clause(test)
        match clause.said_of(item):
            case (rest, True):
                return say(" whose {}", rest)
            case (rest, False) if not plural:
                return say(" who{}" if is_person else " that{}", rest)
        is_about_them = is_person and any(run.symbol is item for run in clause.runs)
        return say(" for whom {}" if is_about_them else " where {}", clause)

    def given(self, node: typed.Call | Do) -> list[Phrase]:
        """What a definition is told, in the order in which its explanation lists it."""
        pairs = zip(node.instance.context, node.context, strict=True)
        context = [expr for symbol, expr in pairs if symbol.name != "trick"]
        if isinstance(node, typed.Call) and node.subject:
            context = [node.subject if is_local(each, node.about) else each for each in context]
            context += [node.subject] * (node.subject not in context)
        given = [self.operand(each) for each in context]
        for symbol, each in zip(node.instance.parameters, node.arguments, strict=True):
            is_cards = stands_for_cards(symbol, node.instance)
            words = self.operand(typed.Convert(each.span, Type.CARDS, each) if is_cards else each)
            # A bare number says little: "for step 2".
            is_figure = isinstance(each, typed.Literal) and each.type is Type.NUMBER
            has_a_noun = self.for_players and len(symbol.name) > 2 and symbol.name.isalpha()
            given.append(say("{} {}", symbol.name, words) if is_figure and has_a_noun else words)
        return given

    def _call(self, node: typed.Call) -> Phrase:
        if is_other_hand(node, self.layout):
            if not self.for_players:
                self.mentioned[node.instance] = None
            return self._other_hand(node.arguments[0])
        name, given = self.name(node.instance), self.given(node)
        is_owned = node.context and node.context[0].type in OWNER_TYPES and not node.subject
        words = self.belonging(name, given.pop(0)) if is_owned else the(name)
        if not given:
            return words
        is_open = len(given) > 1 or any(each.type is Type.NUMBER for each in node.arguments)
        rest = applied(name, "for" if is_open else "of", joined(given, "and"))
        return words.followed(rest, OPEN if is_open else TIGHT)

    def _other_hand(self, hand: Expr) -> Phrase:
        match hand:
            case typed.BuiltIn(name="opponent", arguments=(other,)) if self.layout.players == 2:
                owner = self.belonging("opponent", self.noun(other))
                return the(say("hand of the other kind held by {}", owner))
        return self.belonging("other hand", self.noun(hand))

    def _literal(self, node: typed.Literal) -> Phrase:
        if node.type is Type.NUMBER:
            return _number(node.value)
        if node.type is Type.FLAG:
            return say("true" if node.value else "false")
        if node.type is Type.EMPTY or (node.type in MEMBER_OF and not node.value):
            return say("nobody" if node.type is Type.PLAYERS else "nothing")
        if node.type is Type.CARDS:
            return the(say("{}", self.layout.cards[next(iter(members(node.value)))].shown))
        shown = spaced(self.layout.show(node.type, node.value))
        return say("“{}”" if node.type is Type.WORD and node.value else "{}", shown)

    def _stored(self, node: typed.Stored) -> Phrase:
        name, per = self.name(node.variable), node.variable.per
        if node.owner is None:
            return the(name)
        wanted, have = self.kind(Type[per.upper()]), self.kind(node.owner.type)
        widths = ["hand", "player", "side"]
        if not is_single(node.owner) or widths.index(have) > widths.index(wanted):
            name = say("combined {}", name, plural=name.plural)
        if widths.index(have) < widths.index(wanted):
            return self.belonging(name, self.as_a(Type[per.upper()], node.owner))
        return self.belonging(name, self.noun(node.owner))

    def _as_cards(self, node: Expr) -> Phrase:
        """All the cards that a hand, or some suits or ranks, stand for."""
        if node.type in OWNER_TYPES and not self.several_hands:
            return self.belonging("hand", self.noun(node))
        if node.type not in _KINDS:
            return self.noun(node)
        if are_ranks(node):
            return the(say("cards of rank {}", self.ranks(node, "or"), plural=True))
        if isinstance(node, typed.Listing):
            return joined((self._as_cards(plain(each)).enclosed() for each in node.items), "and")
        if isinstance(node, typed.Literal) or self.is_built_in(node, "trump"):
            return the(replace(self._suit(node), plural=True))
        words = self.operand(node)
        if isinstance(node, typed.Call) and node.type is Type.RANKS and words.plural:
            return words  # such as "the figures", which are cards already
        return the(say("cards of {}", words, plural=True))

    def _card_of(self, node: Expr) -> Phrase:
        if are_ranks(node):
            return a(self.ranks(node, "or"))
        if isinstance(node, typed.Listing):
            return joined((self._card_of(plain(each)).enclosed() for each in node.items), "or")
        if isinstance(node, typed.Literal) or self.is_built_in(node, "trump"):
            return card_of(str(self._suit(node)))
        if isinstance(node, typed.Present):
            return a(say("card of {}", self.any_of(node))).loosened(OPEN)
        return a(say("card of {}", self.any_of(node).enclosed()))

    def ranks(self, node: Expr, conjunction: str) -> Phrase:
        """`K or Q`, of a node that lists ranks. No rank can be taken for anything longer."""
        match node := plain(node):
            case typed.Listing():
                words = joined((self.ranks(each, conjunction) for each in node.items), conjunction)
            case typed.NumberList():
                words = joined(node.values, conjunction)
            case _:
                words = self.noun(node)
        return Phrase(words.runs)

    def _suit(self, node: Expr) -> Phrase:
        return say("trumps") if self.is_built_in(node, "trump") else self.operand(node)

    def _set(self, node: Expr, every: bool) -> Phrase:
        reading, conjunction = (self.all_of, "and") if every else (self.any_of, "or")
        match node:
            case typed.Range():
                return joined(map(self.operand, (node.low, node.high)), "to")
            case typed.NumberList():
                return joined(map(_number, node.values), conjunction)
            case typed.Listing():
                return joined((reading(each).enclosed() for each in node.items), conjunction)
            case typed.SetOperation(operator="or"):
                return joined((reading(each).enclosed() for each in _united(node)), conjunction)
            case typed.SetOperation(operator="except"):
                right = reading(node.right)
                rest = say(" other than {}", (right.without("partitive") or right).enclosed())
                return reading(node.left).enclosed().followed(rest, OPEN)
            case typed.SetOperation():
                link = "in" if self.is_place(node.right) else "among"
                rest = say(" {} {}", link, self.operand(node.right))
                return reading(node.left).enclosed().followed(rest, OPEN)
            case typed.PrintedCards() if are_ranks(node.cards):
                ranks = self.ranks(node.cards, conjunction)
                plural = every and not is_single(node)
                return the(say("{} of {}", ranks, self._suit(node.suit), plural=plural))
            case typed.PrintedCards():
                rest = say(" printed as {}", self._suit(node.suit))
                return reading(node.cards).enclosed().followed(rest, OPEN)
            case typed.Present():
                kind = member_type(node.type).name.lower()
                head = the(f"{kind}s") if every else a(kind)
                return head.followed(say(" found in {}", self.operand(node.cards)), OPEN)
        assert isinstance(node, typed.Where)
        items, relative = (
            reading(node.items),
            self._relative(node.test, node.item, every or node.type is Type.GROUPS),
        )
        narrowed = plain(node.items)
        operator = narrowed.operator if isinstance(narrowed, typed.SetOperation) else ""
        if operator == "except":
            relative = say(", but only {}{}", "those" if every else "one", relative)
        elif operator != "in" and not isinstance(narrowed, typed.Present | typed.Range):
            items = items.enclosed()
        return items.followed(relative, RELATIVE)

    def _conditional(self, yes: Phrase, test: Expr, no: Phrase) -> Phrase:
        clause = self.clause(test).enclosed(CONDITIONAL)
        words = say("{} if {}, otherwise {}", yes.enclosed(RELATIVE), clause, no, plural=no.plural)
        return words.loosened(CONDITIONAL)

    def _text(self, node: typed.Text) -> Phrase:
        """An author's sentence in quotes, with a description where something is filled in."""
        parts: list[Phrase | str] = []
        for piece, hole in zip(node.pieces, node.holes, strict=False):
            words = self.noun(hole)
            words = (piece.lower().endswith("the ") and words.without("definite")) or words
            is_known = isinstance(hole, typed.Literal) and hole.type is Type.NUMBER
            parts += piece, words if is_known else say("‹{}›", words)
        return say(f"“{'{}' * len(parts)}{{}}”", *parts, node.pieces[-1])

    def _arithmetic(self, node: typed.Arithmetic, limit: Looseness) -> Phrase:
        """Sums and products read on from the left. `limit` is for the last operand."""
        inner = node.left.operator if isinstance(node.left, typed.Arithmetic) else ""
        reads_on = {inner, node.operator} <= {"+", "-"} or inner == node.operator == "*"
        if reads_on and isinstance(node.left, typed.Arithmetic):
            left = self._arithmetic(node.left, OPEN)
        else:
            left = self.operand(node.left)
        if node.operator == "mod":
            words = say("the remainder of {} divided by {}", left, self.operand(node.right))
        elif node.operator == "/":
            words = say("{} divided by {} (rounded down)", left, self.operand(node.right))
        else:
            words = say("{} {} {}", left, _SIGNS[node.operator], self.operand(node.right, limit))
        return words.loosened(JOINED)

    def _summary(self, node: typed.Summary) -> Phrase:
        word = "sum" if node.name == "total" else node.name
        names = (each for each in node.amount.walk() if isinstance(each, typed.Local))
        is_plain = all(each.symbol is node.item for each in names)
        match node.form, node.amount:
            case "in", typed.Call(instance=named) if is_plain:
                return the(say("total {} of {}", self.name(named), self.operand(node.items)))
            case "everybody", typed.Stored(variable=named) | typed.Call(instance=named) if is_plain:
                scope = "sum of everyone's" if node.name == "total" else node.name
                return the(say("{} {}", scope, self.name(named)))
        amount = self.about(node.item, in_passing=True).operand(node.amount)
        each = self.each(node.item, node.items)
        return the(say("{}, over every {}, of {}", word, each, amount)).loosened(OPEN)

    def _built_in(self, node: typed.BuiltIn) -> Phrase:
        name, (first, *others) = node.name, node.arguments
        if others:
            both = joined(map(self.operand, node.arguments), "and")
            return the(say("{} {}", _OF_TWO.get(name, "difference between"), both)).loosened(OPEN)
        match name:
            case "count":
                words = self.counted(first)
                looseness = RELATIVE if words.looseness == RELATIVE else TIGHT
                return the(say("number of {}", words)).loosened(looseness)
            case "first" if is_holder_of_a_card(node):
                words = self.member(first)
                return the(words).loosened(words.looseness)
            case "first" | "highest" | "lowest":
                words = self.member(first)
                order = " (by the pack's order)" * (name == "first" and node.type is Type.CARD)
                return the(say("{}{} {}", name, order, words)).loosened(max(OPEN, words.looseness))
            case "seat":
                return say("seat {}", self.operand(first))
            case "side" | "player":
                return self.as_a(node.type, first)
            case "left" | "right" | "next" | "opponent":
                return self._neighbour(name if name in ("left", "right") else self.way, first)
        return self.belonging(name, self.noun(first))

    def _neighbour(self, way: str, node: Expr) -> Phrase:
        kind, who = self.kind(node.type), self.noun(node)
        if kind == "side" and self.layout.sides == 2:
            return self.belonging("opponents", who)
        if self.layout.players == 2:
            words = self.belonging("opponent", who)
        else:
            words = the(say("{} on {}", kind.replace("hand", "player"), self.belonging(way, who)))
        return the(say("hand of the same kind held by {}", words)) if kind == "hand" else words


def _number(value: int) -> Phrase:
    return say("−{}" if value < 0 else "{}", abs(value))


def _united(node: Expr) -> list[Expr]:
    if isinstance(node, typed.SetOperation) and node.operator == "or":
        return [*_united(node.left), *_united(node.right)]
    return [node]
