"""At most how many instructions a piece of the core tree becomes. Steps are counted in those."""

from functools import cache

from ..core import tree
from ..core.tree import Body, Expr, Statement
from ..machine.layout import Layout, Type
from ..machine.program import SILENT_VERBS

_OWN: dict[type[Expr], int] = {tree.Given: 4, tree.Cond: 3, tree.Fold: 8, tree.Tallied: 2}
REPEATS_IN_A_QUESTION = 2  # its conditions are worked out again, to note what a move gives away
_PER_CHILD = 2  # of a lookup or a call
_PER_STATEMENT = 10
_PER_RULE = 12
_PER_COPY = 3  # equal cards are offered as one
_PER_SHARED_MOVE = 5  # two offers must never spell a move alike at once


class CodeSize:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._copies = max(at - card.face for at, card in enumerate(layout.cards))
        self.of = cache(self._of)
        self.of_body = cache(self._of_body)

    def _of(self, expr: Expr) -> int:
        size = _OWN.get(type(expr), 1) + sum(map(self.of, expr.children))
        if isinstance(expr, tree.Lookup | tree.Call):
            size += _PER_CHILD * (1 + len(expr.children))
        return size

    def _of_body(self, body: Body) -> int:
        return 1 + sum(map(self._of_statement, body))

    def _of_statement(self, node: Statement) -> int:
        repeats = REPEATS_IN_A_QUESTION if isinstance(node, tree.Choose) else 1
        size = _PER_STATEMENT + repeats * sum(map(self.of, tree.worked_out(node)))
        offers = node.offers if isinstance(node, tree.Choose) else ()
        for offer in offers:
            size += _PER_STATEMENT + len(offer.obligations) * (_PER_RULE + self.of(offer.when))
            size += _PER_COPY * self._copies * (offer.argument is Type.CARD)
            moves = len(offer.numbers) or self._layout.sizes.get(offer.argument or Type.FLAG, 1)
            alike = sum(_spelled(each.verb) == _spelled(offer.verb) for each in offers) - 1
            size += _PER_SHARED_MOVE * moves * alike
        inside = () if isinstance(node, tree.Do) else tree.inner(node)
        return size + sum(map(self.of_body, inside))


def _spelled(verb: str) -> str:
    return "" if verb in SILENT_VERBS else verb
