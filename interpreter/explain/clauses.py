"""Word a test as a clause, or as its denial."""

from ..analyse import typed
from ..analyse.typed import Expr, plain
from ..machine.layout import MEMBER_OF, Type
from .groups import Groups
from .idioms import cycle, extremes_of
from .phrase import (
    CONDITIONAL,
    JOINED,
    OPEN,
    RELATIVE,
    Phrase,
    a,
    determined,
    is_adjective,
    joined,
    say,
    stated,
    styled,
)
from .shapes import is_local, is_single, literal

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_RANKING = {"<": "below", "<=": "no higher than", ">": "above", ">=": "no lower than"}
_AMOUNTS = {"<": "fewer than", "<=": "at most", ">": "more than", ">=": "at least"}
_STATES = {  # by whether it is told to players, whether it is a change, and the truth
    (False, False): ("is false", "is true"),
    (False, True): ("becomes false", "becomes true"),
    (True, False): ("does not apply", "applies"),
    (True, True): ("no longer applies", "now applies"),
}
_NAMED_VALUES = (Type.NUMBER, Type.SUIT, Type.RANK, Type.WORD)
_DENIALS = {"is": "is not", "has": "does not have", "may": "may not", "can": "cannot"}
_CHANGING_SETS = typed.Where | typed.SetOperation | typed.Stored | typed.HandOf


class Wording(Groups):
    """Words for any simplified expression, at one point of the sheet."""

    def noun(self, node: Expr) -> Phrase:
        is_looked_up = isinstance(node, typed.Call) and isinstance(node.instance.body, typed.Rows)
        if not (is_looked_up and node.type in _NAMED_VALUES and (values := self._by_deal(node))):
            return super().noun(node)
        turns = (
            say("{} in deal {}", self.noun(typed.Literal(node.span, node.type, value)), deal)
            for deal, value in enumerate(values, 1)
        )
        words = say("{}, and so on again from deal {}", joined(turns, "and"), len(values) + 1)
        return words.loosened(CONDITIONAL)

    def clause(self, node: Expr, denied: bool = False) -> Phrase:
        match node:
            case typed.Literal():
                return say("it is always so" if bool(node.value) != denied else "it is never so")
            case typed.Not():
                return self.clause(node.operand, not denied)
            case typed.Logic():
                conjunction = "and" if (node.operator == "and") != denied else "or"
                return joined(self._joined(node, denied, conjunction), conjunction)
            case typed.Comparison():
                return self._comparison(node, denied != node.negated)
            case typed.Quantified():
                return self._quantified(node, denied)
            case typed.Conditional():
                test = self.clause(node.test).enclosed(JOINED)
                yes, no = (self.clause(each, denied).enclosed() for each in (node.yes, node.no))
                return say("(if {}, then {}; if not, then {})", test, yes, no)
        return self.flag(node, not denied)

    def conditions(self, *tests: Expr | None) -> Phrase | None:
        """None if they all hold anyway."""
        live = [test for test in tests if test and not literal(test)]
        if len(live) < 2:
            return self.clause(live[0]) if live else None
        return joined((each for test in live for each in self._joined(test, False, "and")), "and")

    def flag(self, node: Expr, truth: bool, is_change: bool = False) -> Phrase:
        """A value or definition that is true or false, by its name."""
        about: list[Phrase] = []
        match node:
            case typed.Stored(variable=variable, owner=owner):
                name = self.name(variable)
                about += [self.as_a(Type[variable.per.upper()], owner).enclosed()] if owner else []
            case typed.Call():
                name, about = self.name(node.instance), self.given(node)
            case typed.Local():
                name = self.common_noun(node.symbol)
            case _:
                name = self.operand(node)
        state, link = _STATES[self.for_players, is_change][truth], "for"
        if self.for_players and not is_change and (said := _predicate(name, about, truth)):
            return said
        if self.for_players and not about and (said := stated(name, truth, is_change)):
            return said
        if self.for_players:
            name, link = say("“{}”", styled(str(name)).capitalised()), "to"
        if not about:
            return say("{} {}", name, state)
        whom = joined(about, "and")
        return say("{} {} {} {}", name, state, link, whom).loosened(whom.looseness)

    def absence(self, node: Expr, denied: bool) -> Phrase:
        if self.is_built_in(node, "trump"):
            return say("there is a trump suit" if denied else "there are no trumps")
        if self.is_built_in(node, "led"):
            return say("{} suit has been led", "a" if denied else "no")
        if isinstance(node := plain(node), typed.Stored) and not node.owner:
            name = self.name(node.variable)
            verb = "are" if name.plural else "is"
            return say("there {} {}", verb, a(name) if denied else say("no {}", name))
        return self._is(node, not denied, "set")

    def _joined(self, node: Expr, denied: bool, conjunction: str) -> list[Phrase]:
        """The clauses of a run of `and`s or of `or`s."""
        if isinstance(node, typed.Not):
            return self._joined(node.operand, not denied, conjunction)
        if isinstance(node, typed.Logic) and (node.operator == conjunction) != denied:
            sides = node.left, node.right
            return [each for side in sides for each in self._joined(side, denied, conjunction)]
        return [self.clause(node, denied).enclosed()]

    def _quantified(self, node: typed.Quantified, denied: bool) -> Phrase:
        amount = {"every": "some", "some": "no"}[node.amount] if denied else node.amount
        test = node.test
        if denied and node.amount == "every":
            test = typed.Not(test.span, Type.FLAG, test)
        each, inside = self.each(node.item, node.items), self.about(node.item, in_passing=True)
        clause = inside.clause(test)
        is_plain = isinstance(node.items, typed.Everything) and node.item in inside.determiners
        if is_plain and (said := clause.said_of(node.item)):
            return say("{} {}{}{}", amount, each, "'s " * said[1], said[0])
        link = "for whom" if self.kind(node.item.type) == "player" else "for which"
        opening = say("there is {} {}{} {}", amount, each, "," * bool(each.looseness), link)
        opening = say("for every {},", each) if amount == "every" else opening
        return say("{} {}", opening, clause.enclosed()).loosened(RELATIVE)

    def _is(self, subject: Expr, denied: bool, what: Phrase | str) -> Phrase:
        words = self.operand(subject, RELATIVE)
        what = what.enclosed(RELATIVE) if isinstance(what, Phrase) else what
        return say("{} {}{} {}", words, "are" if words.plural else "is", " not" * denied, what)

    def _comparison(self, node: typed.Comparison, denied: bool) -> Phrase:
        left, right, is_to_play = node.left, node.right, self.to_play is self.latest is not None
        if values := self._by_deal(node):
            return self._in_deals([bool(each) != (denied != node.negated) for each in values])
        if words := self._count(node, denied) or self._level(node, denied):
            return words
        match node.relation:
            case "<" | "<=" | ">" | ">=":
                sign = _OPPOSITE[node.relation] if denied else node.relation
                return self._order(left, sign, right)
            case "is none":
                return self.absence(left, denied)
            case "is empty" if is_to_play and self.is_built_in(left, "trick"):
                return say("they are {}leading", "not " * denied)
            case "is empty" if self.is_place(left):
                return self._is(left, denied, "empty")
            case "is empty" if state := self.state_of(left):
                return say("{} is {}", "somebody" if denied else "nobody", state)
            case "is empty" if theirs := self._their_own(left):
                return say("they have {} {}", "some" if denied else "no", theirs)
            case "is empty":
                words = self.counted(left)
                opening = say("there are some " if denied else "there are no ")
                return opening.followed(words, words.looseness)
            case "is in" | "is one of":
                return self._is_in(left, right, denied)
            case "are all in":
                return self._all_in(left, right, denied)
            case "has all":
                return self._all_in(right, left, denied)
            case "has any":
                holder = self.operand(left, JOINED)
                verb = "hold" if self.is_place(left) and not holder.plural else "include"
                plain_form, auxiliary = (verb, "do") if holder.plural else (f"{verb}s", "does")
                verb = f"{auxiliary} not {verb}" if denied else plain_form
                held = self.any_of(right)
                if denied and (several := held.without("partitive")):
                    held = determined("any of", several)
                return say("{} {} {}", holder, verb, held.enclosed(RELATIVE))
        return self._equality(left, right, denied)

    def _their_own(self, node: Expr) -> Phrase | None:
        """`playable cards`, for a node that is worded as "their playable cards"."""
        words = self.noun(node)
        is_simple = not words.looseness and all(run.role != "possessive" for run in words.runs)
        return words.without("pronoun") if words.plural and is_simple else None

    def _by_deal(self, node: Expr) -> list[int] | None:
        """Its values in deals 1, 2 and so on, if they then come round again."""
        values, definitions = cycle(node, self.rules) or (None, [])
        if not self.for_players:
            self.mentioned.update(dict.fromkeys(definitions))
        return values

    def _in_deals(self, holds: list[bool]) -> Phrase:
        is_exception = sum(holds) * 2 > len(holds)
        rounds = enumerate(holds * 3, 1)
        numbers = ", ".join(str(number) for number, each in rounds if each != is_exception)
        return say("this is {}deal {} and so on", "not " * is_exception, numbers).loosened(OPEN)

    def _count(self, node: typed.Comparison, denied: bool) -> Phrase | None:
        """`their hand holds at least 6 cards`, `there is exactly one player whose bid is 0`."""
        match node.left, node.right:
            case typed.BuiltIn(name="count", arguments=(items,)), typed.Literal(value=number):
                if node.relation in _AMOUNTS:
                    amount = _AMOUNTS[_OPPOSITE[node.relation] if denied else node.relation]
                elif node.relation == "equals" and not denied:
                    amount = "exactly"
                else:
                    return None
            case _:
                return None
        figure = say("{} {}", amount, "one" if number == 1 else self.noun(node.right))
        if self.is_place(items):
            place = self.operand(items, JOINED)
            return say(
                "{} hold{} {} card{}", place, "s" * (not place.plural), figure, "s" * (number != 1)
            )
        if state := self.state_of(items):
            return say("{} {} {}", figure, "player is" if number == 1 else "players are", state)
        match items:
            case typed.SetOperation(operator="in", left=typed.Literal() as card, right=zone) if (
                card.type is Type.CARDS and self.is_place(zone)
            ):
                holder, copies = self.operand(zone, JOINED), "copy" if number == 1 else "copies"
                verb = "hold" if holder.plural else "holds"
                return say("{} {} {} {} of {}", holder, verb, figure, copies, self.noun(card))
        is_picked = isinstance(plain(items), typed.Where)
        if items.type not in (Type.PLAYERS, Type.SIDES) or not is_picked:
            return None
        words = self.member(items) if number == 1 else self.counted(items)
        opening = say("there {} {} ", "is" if number == 1 else "are", figure)
        return opening.followed(words, words.looseness)

    def _level(self, node: typed.Comparison, denied: bool) -> Phrase | None:
        """`every player has the same score`, where the lowest is compared with the highest."""
        rising, falling = extremes_of(node.left, node.right), extremes_of(node.right, node.left)
        value = rising or falling
        if not value or node.relation not in ("equals", "<" if rising else ">"):
            return None
        differs = (node.relation != "equals") != denied
        owner = self.kind(Type[value.variable.per.upper()])
        return say("{}every {} has the same {}", "not " * differs, owner, self.name(value.variable))

    def _order(self, left: Expr, sign: str, right: Expr) -> Phrase:
        functions = (each for each in (left, right) if isinstance(each, typed.BuiltIn))
        cards = [each.arguments[0] for each in functions if each.name == "strength"]
        if len(cards) == 2:
            one, other = map(self.operand, cards)
            return say("{} ranks {} {}", one, _RANKING[sign], other)
        return self._is(left, False, say("{} {}", _ORDER[sign], self.operand(right, RELATIVE)))

    def _is_in(self, member: Expr, items: Expr, denied: bool) -> Phrase:
        if items.type is Type.GROUPS:
            return self._is(
                member, denied, say("exactly {}", self.any_of(items).enclosed(RELATIVE))
            )
        if state := self.state_of(items):
            return self._is(member, denied, state)
        if self.is_place(items):
            return self._is(member, denied, say("in {}", self.operand(items)))
        if isinstance(plain(items), typed.Range) and member.type is Type.NUMBER:
            return self._is(member, denied, say("from {}", self.noun(plain(items))))
        words, one = self.any_of(items), plain(items)
        if one.type is member.type and not isinstance(one, typed.Literal):
            # Unlike `is`, this does not hold between two that are both none.
            words = say("{} ({} none)", words.enclosed(RELATIVE), "or is" if denied else "and not")
        return self._is(member, denied, words)

    def _all_in(self, some: Expr, items: Expr, denied: bool) -> Phrase:
        if is_single(some) and not (self.partnerships and plain(some).type is Type.SIDE):
            return self._is_in(some, items, denied)
        words, link = self.all_of(some), "in" if self.is_place(items) else "among"
        where = say("{} {}", link, self.operand(items, JOINED))
        if isinstance(plain(some), typed.Listing | typed.PrintedCards):
            return say("{} are {}all {}", words.enclosed(RELATIVE), "not " * denied, where)
        clause = say("{}all of {} are {}", "not " * denied, words.enclosed(JOINED), where)
        may_be_empty = any(isinstance(each, _CHANGING_SETS) for each in some.walk())
        proviso = " (or there are none)" if denied else " (and there is at least one)"
        return say("{}{}", clause, proviso * may_be_empty)

    def _equality(self, left: Expr, right: Expr, denied: bool) -> Phrase:
        match left, right:
            case _, typed.Literal(type=Type.FLAG, value=value):
                return self.clause(left, denied == bool(value))
            case Expr(type=Type.FLAG), _:
                one, other = (self.clause(each).enclosed() for each in (left, right))
                template = "either {} or {}, but not both" if denied else "{} if and only if {}"
                return say(template, one, other).loosened(CONDITIONAL)
            case _, typed.Literal() if self.is_built_in(left, "deal"):
                return say("this is {}deal {}", "not " * denied, self.noun(right))
            case typed.Arithmetic(operator="mod", left=whole, right=part), typed.Literal(value=0):
                return self._is(whole, denied, say("a multiple of {}", self.operand(part)))
            case typed.Summary(name="total", form="everybody", amount=amount), _:
                if self.is_built_in(amount, "tricks") and literal(right) == 0:
                    return say("{} trick has been taken in this deal", "a" if denied else "no")
            case typed.Local(symbol=hand), typed.HandOf(kind=kind, owner=owner):
                if self.several_hands and is_local(owner, hand):
                    return self._is(left, denied, a(self.layout.hand_kinds[kind][1]))
        words = self.operand(right, RELATIVE)
        if self.for_players and left.type is Type.NUMBER and not isinstance(right, typed.Literal):
            words = say("equal to {}", words)
        return self._is(left, denied, say("exactly {}", words) if left.type in MEMBER_OF else words)


def _predicate(name: Phrase, about: list[Phrase], truth: bool) -> Phrase | None:
    """`the player is not facing a bet`, if the name can be said of the first that it is about."""
    verb, _, rest = str(name).partition(" ")
    if verb.endswith("ing") and is_adjective(verb):
        verb, rest = "is", str(name)
    if not (about and rest and verb in _DENIALS) or about[0].plural:
        return None
    others = say(" ({})", joined(about[1:], "and")) if about[1:] else ""
    return say(
        "{} {} {}{}", about[0], verb if truth else _DENIALS[verb], styled(rest, "term"), others
    )
