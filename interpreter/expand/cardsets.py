"""Questions about every card of a set, answered with masks where possible and loops where not."""

from dataclasses import replace

from ..core import algebra as al
from ..core.tree import Apply, Chart, Cond, Const, Expr, Fold, Lookup, Read, Tallied, Variable
from ..errors import Span
from ..machine.instructions import NONE, Op
from ..machine.layout import Layout, Type
from .effects import may_fault

_SMALL_ENOUGH_TO_TRY_EVERY_CARD = 400
_WORTH_REPEATING = 30


class CardSets:
    """`card` is the variable that tests and amounts mention.

    A mask works the rest of a test out once for all cards. What may fault is worked out only if
    some card would come to it, and where that takes a look at each card, the test stays a loop.
    """

    def __init__(self, layout: Layout, card: Variable, span: Span) -> None:
        self.layout = layout
        self.card = card
        self.span = span
        self.everything = Const(Type.CARDS, (1 << len(layout.cards)) - 1)

    def keep(self, cards: Expr, test: Expr) -> Expr:
        """The cards that pass the test."""
        mask = self._mask(test)
        if mask is not None and may_fault(mask):
            mask = al.only_if(al.not_empty(cards), mask) if cards.size <= _WORTH_REPEATING else None
        if mask is not None:
            return mask if al.is_const(cards, self.everything.value) else al.common(cards, mask)
        kept = self._result(Type.CARDS)
        step = al.union(al.read(kept), al.only_if(test, al.single(al.read(self.card))))
        return Fold(Type.CARDS, self.card, cards, kept, al.NO_CARDS, step)

    def total(self, cards: Expr, amount: Expr) -> Expr:
        """The sum of an amount over the cards."""
        if self.card not in amount.reads:
            return self._times(amount, al.count(cards))
        if isinstance(amount, Cond) and (mask := self._safe_mask(amount.test)) is not None:
            inside = self.total(al.common(cards, mask), amount.yes)
            return al.add(inside, self.total(al.without(cards, mask), amount.no), self.span)
        if isinstance(amount, Lookup) and (by_rows := self._total_by_rows(cards, amount)):
            return by_rows
        result = self._result(Type.NUMBER)
        step = al.add(al.read(result), amount, self.span)
        return Fold(Type.NUMBER, self.card, cards, result, al.ZERO, step)

    def best(self, cards: Expr, strength: Expr, highest: bool) -> Expr:
        """The strongest or weakest card, or none."""
        result = self._result(Type.CARD)
        rival = al.substitute(strength, {self.card: al.read(result)})
        better = al.less(rival, strength) if highest else al.less(strength, rival)
        nothing = Const(Type.CARD, NONE)
        take = al.either(al.equal(al.read(result), nothing), better)
        step = al.cond(take, al.read(self.card), al.read(result))
        return Fold(Type.CARD, self.card, cards, result, nothing, step)

    def _result(self, type: Type) -> Variable:
        return Variable("result", "local", type, self.span)

    def _times(self, amount: Expr, count: Expr) -> Expr:
        product = al.apply(Type.NUMBER, Op.MULTIPLY, amount, count, span=self.span)
        # An amount that no card asks for must not get the chance to fault.
        return (
            product
            if isinstance(amount, Const)
            else al.cond(al.less(al.ZERO, count), product, al.ZERO)
        )

    def _total_by_rows(self, cards: Expr, lookup: Lookup) -> Expr | None:
        terms = []
        unmatched: Expr = self.everything
        for row in lookup.rows:
            mask = self._safe_mask(row.test)
            if mask is None or not isinstance(row.value, Const):
                return None
            matched = al.count(al.common(cards, al.common(unmatched, mask)))
            terms.append(self._times(row.value, Tallied(Type.NUMBER, matched, row.tally)))
            unmatched = al.without(unmatched, mask)
        if not al.is_const(unmatched, 0):
            # The first card that no row covers faults, just as its own lookup would.
            left, gap = al.common(cards, unmatched), replace(lookup, rows=())
            terms.append(
                Fold(Type.NUMBER, self.card, left, self._result(Type.NUMBER), al.ZERO, gap)
            )
        return al.combined(lambda one, other: al.add(one, other, self.span), terms, al.ZERO)

    def _safe_mask(self, test: Expr) -> Expr | None:
        mask = self._mask(test)
        return None if mask is None or may_fault(mask) else mask

    def _mask(self, test: Expr) -> Expr | None:
        """All the cards of the deck that pass the test, as set algebra."""
        if self.card not in test.reads:
            return al.only_if(test, self.everything)
        if isinstance(test, Apply) and test.op is Op.HAS:
            items, member = test.operands
            if self._is_card(member) and self.card not in items.reads:
                return items
        if test.reads == {self.card} and test.cost <= _SMALL_ENOUGH_TO_TRY_EVERY_CARD:
            answers = [
                al.substitute(test, {self.card: Const(Type.CARD, card)})
                for card in range(len(self.layout.cards))
            ]
            if all(isinstance(answer, Const) for answer in answers):
                passed = (1 << at for at, answer in enumerate(answers) if al.is_const(answer, 1))
                return Const(Type.CARDS, sum(passed))
        if isinstance(test, Cond):
            return self._mask_of_cond(test.test, test.yes, test.no)
        if isinstance(test, Apply) and test.op in (Op.EQUAL, Op.UNEQUAL):
            left, right = test.operands
            mask = self._mask_of_equal(
                *((left, right) if self.card in left.reads else (right, left))
            )
            return (
                mask if mask is None or test.op is Op.EQUAL else al.without(self.everything, mask)
            )
        return None

    def _mask_of_cond(self, test: Expr, yes: Expr, no: Expr) -> Expr | None:
        if_yes, if_no = self._mask(yes), self._mask(no)
        if if_yes is None or if_no is None:
            return None
        if self.card not in test.reads:
            return al.cond(test, if_yes, if_no)
        passing = self._mask(test)
        if passing is None or may_fault(if_yes) or may_fault(if_no):
            return None
        return al.union(al.common(passing, if_yes), al.without(if_no, passing))

    def _mask_of_equal(self, varying: Expr, fixed: Expr) -> Expr | None:
        if self.card in fixed.reads:
            return None
        if varying.type is Type.FLAG and al.is_const(fixed, 0):
            mask = self._mask(varying)
            return None if mask is None else al.without(self.everything, mask)
        if self._is_card(varying):
            return al.single(fixed)
        if isinstance(varying, Cond):
            tests = (al.equal(branch, fixed) for branch in (varying.yes, varying.no))
            return self._mask_of_cond(varying.test, *tests)
        size = self.layout.sizes.get(varying.type)
        if isinstance(varying, Chart) and self._is_card(varying.index) and size is not None:
            masks = [
                sum(1 << card for card, entry in enumerate(varying.entries[1:]) if entry == value)
                for value in range(NONE, size)
            ]
            return al.chart(Type.CARDS, masks[1:], fixed, masks[0])
        return None

    def _is_card(self, expr: Expr) -> bool:
        return isinstance(expr, Read) and expr.variable is self.card
