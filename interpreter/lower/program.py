"""Put the whole program together."""

from collections.abc import Iterator

from ..core.tree import Phrase, Rules
from ..machine.program import Holder, Program, StandingProbe
from ..secrecy.public import PublicKnowledge
from .decisions import DecisionLowering
from .emitter import Emitter
from .expressions import ExpressionLowering
from .moves import MoveTable
from .piles import Piles
from .statements import StatementLowering


def lower(rules: Rules) -> Program:
    layout, built_in = rules.layout, rules.built_in
    out = Emitter(rules, rules.body[0].span)
    moves = MoveTable(layout, rules.body)
    public = PublicKnowledge(rules)
    piles = Piles(rules)
    decisions = DecisionLowering(ExpressionLowering(out, piles), moves, public)
    statements = StatementLowering(rules, decisions)
    statements.body(rules.body)
    probes = tuple(map(decisions.probe, rules.probes))
    standing = None
    if asked := rules.standing:
        probe = decisions.probe(Phrase(("", "", ""), (asked.suit, asked.strength)))
        standing = StandingProbe(out.home(asked.card)[0], probe)
    return_sites = statements.routines.finish(decisions.expressions.into, statements.body)
    scores, deal, dealer = (out.home(built_in[name]) for name in ("score", "deal", "dealer"))
    readable = (*(each for each in built_in.values() if each.kind == "local"), piles.heights)
    return Program(
        layout=layout,
        code=tuple(out.code),
        cells=tuple(out.cells),
        set_cells=frozenset(out.set_cells),
        constants=frozenset(out.constants.values()),
        arrays=out.arrays.items,
        charts=out.charts.items,
        return_sites=return_sites,
        zones=tuple(_holders(rules, out, public, "zone")),
        values=tuple(_holders(rules, out, public, "value")),
        decisions=tuple(decisions.decisions),
        notes=out.notes.items,
        tallies=out.tallies.items,
        moves=moves.moves,
        probes=probes,
        standing=standing,
        lot=statements.lot,
        deal_entry=statements.deal_entry,
        stock=out.home(built_in["stock"])[0],
        score_cells=tuple(scores[seat % layout.sides] for seat in range(layout.players)),
        deal_cell=deal[0],
        dealer_cell=dealer[0],
        readable=tuple(map(out.home_if_any, readable)),
        names_winners=rules.names_winners,
        lowest_wins=rules.lowest_wins,
    )


def _holders(rules: Rules, out: Emitter, public: PublicKnowledge, kind: str) -> Iterator[Holder]:
    layout = rules.layout
    for variable in rules.variables:
        for owner, cell in enumerate(out.home(variable) if variable.kind == kind else ()):
            name, label = variable.name, variable.label
            if variable.role == "hand" and layout.hand_kinds[0][0] != "hand":
                name, label = layout.hand_kinds[owner // layout.players]
            viewers = {
                "public": range(layout.players),
                "private": layout.seats(variable.per, owner),
            }
            yield Holder(
                name=name,
                label=label,
                role=variable.role,
                type=variable.type,
                per=variable.per,
                owner=owner,
                visibility=variable.visibility,
                seen_by=frozenset(viewers.get(variable.visibility, ())),
                cell=cell,
                initial=variable.initial,
                kept=variable.kept,
                carries_secret=public.carries_secret(variable),
                in_use=variable.in_use and variable.role != "bookkeeping",
                ordered=variable.ordered,
                place=variable.place,
            )
