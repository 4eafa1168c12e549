"""Lower a decision: work out each offer's legal set, stop, and go on with the move made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from ..core import algebra as al
from ..core import tree
from ..machine.instructions import Op
from ..machine.layout import Type
from ..machine.program import Branch, Decision, Fault, Filter, Note, Probe, Text
from ..secrecy.public import PublicKnowledge
from .expressions import ExpressionLowering, nobody
from .moves import MoveTable


class DecisionLowering:
    def __init__(
        self, expressions: ExpressionLowering, moves: MoveTable, public: PublicKnowledge
    ) -> None:
        self.expressions = expressions
        self.out = expressions.out
        self.moves = moves
        self.public = public
        self.decisions: list[Decision] = []

    def choose(self, choose: tree.Choose, lower_body: Callable[[tree.Body], None]) -> None:
        out, expressions = self.out, self.expressions
        entry = len(out.code)
        player, hand = expressions.value(choose.player), expressions.value(choose.hand)
        missing = out.scratch()
        out.emit(Op.LESS, missing, player, out.constant(0))
        present = out.emit(Op.JUMP_UNLESS, 0, missing)
        out.emit(Op.FAIL, fault=nobody("The player to ask"))
        out.land(present)
        prompt = expressions.text(choose.prompt)
        sealed = choose in self.public.sealed
        decision = Decision(
            entry, player, hand, prompt, choose.secret, sealed, choose.continues, ()
        )
        offers = sorted(choose.offers, key=lambda offer: self.moves.of(offer)[:1])
        branches = [self._branch(choose, offer) for offer in offers]
        for pair in zip(combinations(offers, 2), combinations(branches, 2), strict=True):
            self._keep_apart(*pair)
        number = len(self.decisions)
        self.decisions.append(decision)
        dead_end = Fault(
            "dead-end",
            Text(("", " has no legal move."), ((Type.PLAYER, player),)),
            "Leave a move for every case, and check that the hand still has cards.",
        )
        out.emit(Op.CHOOSE, number, fault=dead_end)

        done = []
        for at, offer in enumerate(offers):
            worth = self.probe(tree.Phrase(("", ""), (offer.worth,))) if offer.worth else None
            branches[at] = replace(branches[at], target=len(out.code), worth=worth)
            self._note_lacking(choose, offer)
            lower_body(offer.body)
            if offer is not offers[-1]:
                done.append(out.emit(Op.JUMP))
        out.land(*done)
        self.decisions[number] = replace(decision, branches=tuple(branches))

    def _note_lacking(self, choose: tree.Choose, offer: tree.Offer) -> None:
        out, expressions = self.out, self.expressions
        for zone, cards in self.public.lacking(choose, offer):
            out.begin_statement(offer.span)
            holes = (
                (Type.NUMBER, expressions.zone_number(zone)),
                (Type.CARDS, expressions.value(cards)),
            )
            out.emit(Op.NOTE, out.notes(Note("lacks", Text(("", "", ""), holes))))

    def _keep_apart(self, offers: Sequence[tree.Offer], branches: Sequence[Branch]) -> None:
        """Two offers may spell a move alike, as the number 0 and seat 0 do, but never at once."""
        out = self.out
        remedy = "Give one of the two lines another verb."
        for move in sorted(set(branches[0].moves) & set(branches[1].moves)):
            message = f"This line and another both offer `{self.moves.moves[move].spelling}`."
            members = [branch.moves.index(move) for branch in branches]
            if all(map(_always_offers, offers, members)):
                other = offers[0].span.place("It is offered here too.")
                raise offers[1].span.error("duplicate-name", message, remedy, other)
            mark, skips = out.mark(), []
            for branch, member in zip(branches, members, strict=True):
                is_legal = out.scratch()
                out.emit(Op.HAS, is_legal, branch.legal, out.constant(member))
                skips.append(out.emit(Op.JUMP_UNLESS, 0, is_legal))
            fault = Fault("duplicate-name", Text((message,)), remedy)
            out.emit(Op.FAIL, at=offers[1].span, fault=fault)
            out.land(*skips)
            out.release(mark)

    def probe(self, phrase: tree.Phrase) -> Probe:
        """The code must stand where play cannot run into it."""
        entry = len(self.out.code)
        self.out.begin_statement(self.out.at)
        results = self.expressions.text(phrase)
        self.out.emit(Op.END_PROBE)
        return Probe(entry, results)

    def _branch(self, choose: tree.Choose, offer: tree.Offer) -> Branch:
        out, expressions = self.out, self.expressions
        zone = al.zone_read(offer.offered)
        zone_number = expressions.zone_number(zone) if zone else None
        legal = offered = expressions.value(al.only_if(offer.when, offer.offered))
        filters, exempt = [], []
        for obligation in offer.obligations:
            filters.append(self._filter(choose, offer, obligation, offered, legal))
            if obligation.exempts:
                exempt.append(out.scratch(Type.CARDS))
                out.emit(Op.WITHOUT, exempt[-1], legal, filters[-1].left)
            legal = filters[-1].left
        for set_aside in exempt:
            out.emit(Op.UNION, set_aside, set_aside, legal)
            legal = set_aside
        if offer.argument is Type.CARD:
            legal = self._one_of_equal_cards(legal)
        return Branch(
            verb=offer.verb,
            argument=offer.argument,
            moves=self.moves.of(offer),
            legal=legal,
            chosen=out.home(offer.chosen)[0],
            target=0,
            offered=offered,
            zone=zone_number,
            filters=tuple(filters),
            worth=None,
            pick=offer.pick,
            span=offer.span,
        )

    def _filter(
        self,
        choose: tree.Choose,
        offer: tree.Offer,
        rule: tree.Obligation,
        offered: int,
        before: int,
    ) -> Filter:
        out, expressions = self.out, self.expressions
        narrowing = self.public.narrowing(choose, offer, rule)
        everything = out.constant((1 << len(self.moves.of(offer))) - 1, Type.CARDS)
        left, wanted = out.scratch(Type.CARDS), out.scratch(Type.CARDS)
        premise = out.scratch(Type.CARDS) if narrowing.premise else everything
        # The `when` of a rule on a compound move also asks whether the rule can be obeyed.
        is_simple = not (offer.pick or offer.before or offer.after)
        applies = out.scratch() if out.is_traced and is_simple else None
        if applies is not None:
            out.emit(Op.COPY, applies, out.constant(0))
        mark = out.mark()
        when = al.both(offer.when, narrowing.when)
        if not al.is_const(when, 1) or narrowing.premise:
            out.emit(Op.COPY, left, before)
            out.emit(Op.COPY, wanted, everything)
        skips = expressions.jumps(when, False)
        expressions.into(wanted, narrowing.wanted)
        if narrowing.premise:
            held = out.scratch(Type.CARDS)
            expressions.into(premise, narrowing.premise)
            out.emit(Op.COMMON, held, offered, premise)
            skips.append(out.emit(Op.JUMP_UNLESS, 0, held))
        out.emit(Op.COMMON if rule.strict else Op.NARROW, left, before, wanted)
        if applies is not None:
            out.emit(Op.COPY, applies, out.constant(1))
        if not rule.exempts:  # what an exemption sets aside stays legal
            narrowed = out.scratch()
            out.emit(Op.UNEQUAL, narrowed, left, before)
            out.emit(Op.TALLY, out.tallies(rule.tally), narrowed)
        out.land(*skips)
        out.release(mark)
        name, span = rule.tally.name, rule.tally.span
        return Filter(
            name, rule.text, span, left, wanted, premise, narrowing.is_public, rule.exempts, applies
        )

    def _one_of_equal_cards(self, cards: int) -> int:
        """Keep the last of each run of copies that the set holds."""
        out, deck = self.out, self.out.layout.cards
        result = cards
        for distance in range(1, max(at - card.face for at, card in enumerate(deck)) + 1):
            pairs = zip(deck, deck[distance:], strict=False)
            twinned = sum(
                1 << at for at, (card, later) in enumerate(pairs) if card.face == later.face
            )
            result = out.scratch(Type.CARDS) if result == cards else result
            mark, doubles = out.mark(), out.scratch(Type.CARDS)
            out.emit(Op.SHIFT, doubles, cards, out.constant(distance))
            out.emit(Op.COMMON, doubles, doubles, out.constant(twinned, Type.CARDS))
            out.emit(Op.WITHOUT, result, cards if distance == 1 else result, doubles)
            out.release(mark)
        return result


def _always_offers(offer: tree.Offer, member: int) -> bool:
    offered = al.has(al.only_if(offer.when, offer.offered), al.number(member))
    return al.is_const(offered, 1) and not offer.obligations
