"""Expand a typed expression."""

from functools import partial

from .. import limits
from ..analyse import typed
from ..analyse.conversions import OWNER_SETS
from ..analyse.problems import AlreadyReported
from ..core import algebra as al
from ..core import tree
from ..core.tree import Const, Expr, Variable
from ..link.options import spell
from ..machine.instructions import Op
from ..machine.layout import MEMBER_OF, Type
from ..machine.program import Tally
from . import calls, conversions, functions, loops, operators, searches
from .budget import TooLarge
from .expander import Between, Bindings, Expander, Meaning, Numbers
from .seating import element
from .statements import Statements
from .tableau import Places

_DEEPEST_EXPRESSION = 2 * limits.NESTING
_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "mod": Op.REMAINDER}


class Expressions(Expander):
    def meaning(self, node: typed.Expr, bound: Bindings) -> Meaning:
        self.budget.spend(node.span, not isinstance(node, typed.Convert))
        meaning = self._by_form(node, bound)
        if isinstance(meaning, Expr) and (
            meaning.size > limits.EXPANSION or meaning.depth > _DEEPEST_EXPRESSION
        ):
            raise TooLarge(node.span)
        return meaning

    def _by_form(self, node: typed.Expr, bound: Bindings) -> Meaning:
        at, value = node.span, self.value
        match node:
            case typed.Local():
                if node.symbol not in bound:
                    raise AlreadyReported  # by its `let`
                return bound[node.symbol]
            case typed.Literal():
                return Const(node.type, node.value)
            case typed.Convert():
                return conversions.convert(self, node, bound)
            case typed.Stored():
                return self._stored(node, bound)
            case typed.Comparison():
                return operators.comparison(self, node, bound)
            case typed.Call():
                return calls.call(self, node, bound)
            case typed.BuiltIn():
                return functions.built_in(self, node, bound)
            case typed.HandOf():
                return self.seating.hands_of(value(node.owner, bound), node.kind)
            case typed.Everything():
                return self.everything(MEMBER_OF[node.type])
            case typed.Option():
                return self._option(node)
            case typed.Arithmetic():
                sides = value(node.left, bound), value(node.right, bound)
                return al.apply(Type.NUMBER, _ARITHMETIC[node.operator], *sides, span=at)
            case typed.Negate():
                return al.negative(value(node.operand, bound), at)
            case typed.Not():
                return al.negation(value(node.operand, bound))
            case typed.Logic():
                join = al.both if node.operator == "and" else al.either
                return join(value(node.left, bound), value(node.right, bound))
            case typed.Conditional():
                return al.cond(*(value(each, bound) for each in (node.test, node.yes, node.no)))
            case typed.Rows():
                return self._lookup(node, bound)
            case typed.Among():
                who, others = value(node.who, bound), value(node.others, bound)
                return self.seating.first_among(who, others, self.seating.step(node.way), at)
            case typed.Steps():
                return Statements(self).computed(node, bound)
            case typed.Text():
                return self.text(node, bound)
        return self._set_or_loop(node, bound)

    def _set_or_loop(self, node: typed.Expr, bound: Bindings) -> Meaning:
        about = partial(self.about, bound)
        if (meaning := searches.expand(self, node, bound)) is not None:
            return meaning
        match node:
            case typed.Team():
                seats = (Const(Type.PLAYER, seat) for seat in range(self.layout.players))
                flagged = (
                    al.only_if(al.read(node.variable, x, node.span), al.single(x)) for x in seats
                )
                return al.combined(al.union, flagged, Const(Type.PLAYERS, 0))
            case typed.Best():
                return loops.best(
                    self, node.item, self.value(node.items, bound), searches.keys(self, node, bound)
                )
            case typed.Range():
                return Between(self.value(node.low, bound), self.value(node.high, bound))
            case typed.NumberList():
                return Numbers(node.values)
            case typed.Listing():
                items = (self.value(each, bound) for each in node.items)
                return al.combined(al.union, items, Const(node.type, 0))
            case typed.SetOperation():
                return operators.set_operation(self, node, bound)
            case typed.PrintedCards():
                suit = self.cards.printed(self.value(node.suit, bound))
                return al.common(self.value(node.cards, bound), suit)
            case typed.Present():
                cards = self.value(node.cards, bound)
                if node.type is Type.RANKS:
                    return self.cards.ranks_in(cards, node.span)
                return self.cards.suits_in(cards, printed=node.printed)
            case typed.Where():
                test = about(node.item, node.test)
                return loops.narrowed(self, node.item, self.items(node.items, bound), test)
            case typed.Quantified():
                holds, every = about(node.item, node.test), node.amount == "every"
                telling = (lambda one: al.negation(holds(one))) if every else holds
                found = loops.narrowed(self, node.item, self.items(node.items, bound), telling)
                exists = loops.exists(self, found, node.item.span)
                return al.negation(exists) if every else exists
        assert isinstance(node, typed.Summary)
        among, amount = self.items(node.items, bound), about(node.item, node.amount)
        return loops.summary(self, node.name, node.item, among, amount, node.span)

    def _option(self, node: typed.Option) -> Expr:
        value = self.rules.options[node.name]
        if node.type is Type.WORD:
            return Const(Type.WORD, self.layout.words.index(spell(value)))
        if value is None:
            return conversions.no_number(f"The option `{node.name}`", node.span)
        return Const(node.type, int(value))

    def _stored(self, node: typed.Stored, bound: Bindings) -> Meaning:
        variable, at = node.variable, node.span
        if (zones := self.rules.tableaux.get(variable)) is None:
            return self._held(variable, node, bound)
        held = [self._held(zone, node, bound) for place in zones for zone in place]
        if one := al.zone_read(held[0]):
            return Places(variable.name, zones, one.owner, at)
        return al.combined(al.union, held, al.NO_CARDS)  # of several owners

    def _held(self, variable: Variable, node: typed.Stored, bound: Bindings) -> Expr:
        at = node.span
        if node.owner is None:
            variable.in_use = variable.in_use or variable.kind == "zone"
            return element(variable, al.ZERO, at)
        who = self.value(node.owner, bound)
        if who.type not in OWNER_SETS:
            return self.seating.owned(variable, who, at)
        variable.in_use = True
        owner = typed.Symbol(variable.per, MEMBER_OF[who.type], "item", at)

        def own(one: Expr) -> Expr:
            return self.seating.owned(variable, one, at)

        if variable.type is Type.NUMBER:
            return loops.summary(self, "total", owner, who, own, at)
        return loops.fold(self, owner, who, own, al.union, al.NO_CARDS)

    def _lookup(self, node: typed.Rows, bound: Bindings) -> Expr:
        """Rows that cannot be the first to hold are left out."""
        rows: list[tree.Row] = []
        for row in node.rows:
            tests = (self.value(key, bound) for key in row.keys)
            test, value = al.combined(al.either, tests, al.TRUE), self.value(row.value, bound)
            if not al.is_const(test, 0) and not (rows and al.is_const(rows[-1].test, 1)):
                keys = " ".join(key.span.text for key in row.source.keys) or "otherwise"
                tally = Tally("row", f"{node.table.name.text} of {keys}", row.span)
                rows.append(tree.Row(test, value, tally))
        return tree.Lookup(
            node.type, node.table, self.value(node.key, bound), tuple(rows), node.span
        )
