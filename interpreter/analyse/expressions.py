"""Type an expression of the syntax tree."""

from collections.abc import Sequence

from ..errors import Span
from ..machine.layout import MEMBER_OF, SET_OF, Type
from ..syntax import model
from . import combinations, definitions, functions, operators, ranging, typed
from .analyser import Analyser, check_count
from .conversions import shared_type
from .deck import spelled
from .names import FUNCTIONS, NUMBERED, Callee, Usable
from .scope import Scope, in_question
from .statements import Statements
from .typed import Expr


class Expressions(Analyser):
    def meaning(self, node: model.Expr, scope: Scope) -> Expr:
        self.descend(node.span)
        try:
            meaning = self._by_form(node, scope)
        finally:
            self.ascend()
        meaning.parenthesised |= node.parentheses is not None
        return meaning

    def steps(self, part: model.Procedure, scope: Scope) -> Expr:
        return Statements(self).steps(part, scope)

    def _by_form(self, node: model.Expr, scope: Scope) -> Expr:
        at = node.span
        match node:
            case model.Name():
                return self._name(node, scope)
            case model.Number():
                return typed.Literal(at, Type.NUMBER, node.value)
            case model.Binary():
                return operators.binary(self, node, scope)
            case model.Of():
                return self._of(node.head, [node.operand], scope, at)
            case model.Call():
                return self._of(node.name, node.arguments, scope, at)
            case model.Within():
                return self._within(node, scope)
            case model.Range():
                return self._range(node, scope)
            case model.Listing():
                return self._listing(node, scope)
            case model.Negate():
                return typed.Negate(
                    at, Type.NUMBER, self.expecting(node.operand, scope, Type.NUMBER)
                )
            case model.Not():
                return typed.Not(at, Type.FLAG, self.expecting(node.operand, scope, Type.FLAG))
            case model.Where():
                return ranging.where(self, node, scope)
            case model.Best():
                return ranging.best(self, node, scope)
            case model.Among():
                return operators.among(self, node, scope)
            case model.Quantified():
                return ranging.quantified(self, node, scope)
            case model.ConditionalValue():
                return self._conditional(node, scope)
        assert isinstance(node, model.Sentence)
        return self.text(node, scope)

    def _name(self, node: model.Name, scope: Scope) -> Expr:
        if local := scope.get(node.text):
            return local.read(node.span)
        found = self.names.find(node)
        if found is None:
            raise self.names.unknown(node, scope)
        if isinstance(found, Callee):
            return definitions.call(self, found, [], scope, node.span)
        if isinstance(found, model.Combination):
            return combinations.combination(self, found, scope, node.span)
        return found

    def _of(self, head: model.Expr, operands: Sequence[model.Expr], scope: Scope, at: Span) -> Expr:
        if regrouped := self._regrouped(head, operands, at):
            return self.meaning(regrouped, scope)
        if numbered := self._numbered(head):
            return functions.built_in(self, numbered[0], (numbered[1], *operands), scope, at)
        found: Expr | Usable | None = None
        if isinstance(head, model.Name):
            local = scope.get(head.text)
            if local and local.symbol and local.symbol.unowned is not None:
                found = local.read(head.span)
            else:
                found = self.names.find(head)
            if head.text == "rank" and local and self.value(operands[0], scope).type is Type.SUIT:
                found = local.read(head.span)  # as in `rank of spades`, with a rank in question
            if _is_free(found) and head.text in FUNCTIONS:
                return functions.built_in(self, head.text, operands, scope, at)
        if isinstance(found, Callee):
            arguments = [definitions.argument(self, each, scope) for each in operands]
            return definitions.call(self, found, arguments, scope, at)
        check_count(head.span.text, operands, 1, at)
        if not isinstance(found, typed.Unowned):
            found = self.meaning(head, scope)
        if isinstance(found, typed.Unowned):
            return self.owned(found, self.value(operands[0], scope), at)
        is_ranks = found.type in (Type.RANK, Type.RANKS, Type.NUMBERS)
        if not (is_ranks or isinstance(head, model.Number)):
            raise head.span.error(
                "type-mismatch",
                f"There is only one `{head.span.text}`, so `of` cannot follow it.",
                "Declare it `per player` if each player has one, or remove what follows it.",
            )
        suit = self.expecting(operands[0], scope, Type.SUIT)
        return typed.PrintedCards(at, Type.CARDS, self.to(found, Type.CARDS, scope), suit)

    def _numbered(self, head: model.Expr) -> tuple[str, model.Expr] | None:
        """The function and the number of `top 3 of` or `place(n) of`."""
        match head:
            case (
                model.Of(head=model.Name() as name, operand=model.Number() as number)
                | model.Call(name=name, arguments=(number,))
            ):
                if name.text in NUMBERED and _is_free(self.names.find(name)):
                    return name.text, number
        return None

    def _regrouped(
        self, head: model.Expr, operands: Sequence[model.Expr], at: Span
    ) -> model.Within | None:
        """`K of trump in hand` and `suit of card in hand` group to the left, as they are read."""
        inner = operands[0]
        if len(operands) > 1 or not isinstance(inner, model.Within) or inner.span.end != at.end:
            return None
        if self._numbered(head):
            return None
        if isinstance(head, model.Name) and head.text not in ("suit", "rank", *self.layout.ranks):
            return None
        span = Span(at.source, at.start, (inner.head.parentheses or inner.head.span).end)
        first = model.Of.model_construct(span=span, head=head, operand=inner.head)
        return model.Within.model_construct(span=at, head=first, operand=inner.operand)

    def _within(self, node: model.Within, scope: Scope) -> Expr:
        """`hearts in hand` are cards; `points in taken` is the sum of the points of each card."""
        head, at = node.head, node.span
        is_global = isinstance(head, model.Name) and not scope.get(head.text)
        part = self.names.find(head) if is_global and isinstance(head, model.Name) else None
        if isinstance(part, model.Table) or (
            isinstance(part, model.Definition) and part.parameters
        ):
            card = in_question(Type.CARD, at)
            amount = definitions.number_of_card(self, part, card, scope, head.span)
            cards = self.expecting(node.operand, scope, Type.CARDS)
            return typed.Summary(at, Type.NUMBER, "total", amount, card, cards, "in")
        left = self.meaning(head, scope)
        if is_global and head.span.text in ("suits", "ranks") and _is_fixed_kinds(left):
            cards = self.expecting(node.operand, scope, Type.CARDS)
            present = typed.Present(at, left.type, cards, scope.printed_suits)
            if isinstance(left, typed.Everything):
                return present
            return typed.SetOperation(at, left.type, left, "in", present)
        return operators.joined(self, node, left, "in", self.meaning(node.operand, scope), scope)

    def _range(self, node: model.Range, scope: Scope) -> Expr:
        low, high = (self.expecting(end, scope, Type.NUMBER) for end in (node.low, node.high))
        match node.low, node.high:
            case model.Number(value=first), model.Number(value=last) if last < first:
                low, high = high, low
        return typed.Range(node.span, Type.NUMBERS, low, high)

    def _listing(self, node: model.Listing, scope: Scope) -> Expr:
        words = list(spelled(node.words))
        if all(word.text.isdecimal() and word.text.isascii() for word in words):
            numbers = sorted({int(word.text) for word in words})
            return typed.NumberList(node.span, Type.NUMBERS, tuple(numbers))
        values = [self.value(word, scope) for word in words]
        if all(value.type is Type.NUMBER for value in values):
            message = "A list of numbers holds only plain ones."
            raise node.span.error("type-mismatch", message, "Write the numbers out.")
        type = shared_type(values)
        whole = SET_OF.get(type, type if type in MEMBER_OF else Type.CARDS)
        return typed.Listing(
            node.span, whole, tuple(self.to(each, whole, scope) for each in values)
        )

    def _conditional(self, node: model.ConditionalValue, scope: Scope) -> Expr:
        test = self.expecting(node.test, scope, Type.FLAG)
        values = [self.value(side, scope) for side in (node.yes, node.no)]
        type = shared_type(values)
        yes, no = (self.to(value, type, scope) for value in values)
        return typed.Conditional(node.span, type, yes, test, no)


def _is_free(found: Expr | Usable | None) -> bool:
    """Whether a name can be a built-in function. A word of an option never takes `of`."""
    return found is None or (isinstance(found, typed.Literal) and found.type is Type.WORD)


def _is_fixed_kinds(meaning: Expr) -> bool:
    """Whether it is all the suits or ranks, or the author's own fixed list of them."""
    if isinstance(meaning, typed.Call) and isinstance(body := meaning.instance.body, Expr):
        changes = any(isinstance(each, typed.Stored | typed.Local) for each in body.walk())
        return meaning.type in (Type.SUITS, Type.RANKS) and not changes
    return isinstance(meaning, typed.Everything)
