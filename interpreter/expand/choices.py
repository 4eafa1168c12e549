"""Expand a question, with all its offers."""

from collections.abc import Sequence
from dataclasses import replace

from ..analyse import typed_play as play
from ..core import algebra as al
from ..core import tree
from ..core.builder import BodyBuilder
from ..machine.layout import Type
from . import compound_moves, offers
from .expander import Bindings, Expander


def ask(
    ex: Expander,
    question: tree.Choose,
    nodes: Sequence[play.Offer],
    bound: Bindings,
    block: offers.BlockExpansion,
) -> tree.Body:
    """The question with more offers, as far as the options leave them, after what they need."""
    found, before = list(question.offers), BodyBuilder(question.span)
    for node in nodes:
        with ex.problems.reporting():
            if node.others:
                found += compound_moves.several_things(ex, node, bound, block, before)
            elif node.argument is Type.CARDS:
                found += compound_moves.several_cards(ex, node, bound, block, before, question)
            else:
                found.append(offers.plain(ex, node, bound, block))
    left = tuple(offer for offer in found if not al.is_const(offer.when, 0))
    return (*before.body, replace(question, offers=left))
