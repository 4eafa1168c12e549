"""The suits that the cards in a view count as, and their order of strength."""

from collections import Counter
from collections.abc import Sequence

from ..machine.instructions import NONE, members
from ..machine.machine import Machine, Status
from .view import Standing, View


def with_standings(view: View, machine: Machine, values: Sequence[int]) -> View:
    """`values` are those of `Program.values` as the viewer knows them.

    The probe is given the table as the viewer knows it, so it tells nothing that is still sealed.
    """
    program, layout = machine.program, machine.program.layout
    if program.standing is None:
        return view
    copies = {card.spelling: [*members(layout.copies[card.face])] for card in layout.cards}
    known = {holder.cell: value for holder, value in zip(program.values, values, strict=True)}
    known |= {program.deal_cell: view.deal, program.dealer_cell: view.dealer}
    in_sight: set[int] = set()
    for holder, zone in zip(
        (each for each in program.zones if each.in_use), view.zones, strict=True
    ):
        held = [
            card for each, count in Counter(zone.cards).items() for card in copies[each][:count]
        ]
        known[holder.cell] = sum(1 << card for card in held)
        in_sight.update(layout.cards[card].face for card in held)

    probe, ranked = program.standing.probe, []
    for face in in_sight:
        probed = machine.probe(probe, known | {program.standing.card: face})
        if probed.status is Status.FAULT:  # the ranking may rest on a value that is not yet set
            return view
        suit, strength = probe.results.read(probed.cells)
        ranked.append((suit == NONE, suit, -strength, face))
    standings = tuple(
        Standing(card=layout.cards[face].spelling, suit=None if bare else layout.suits[suit].name)
        for bare, suit, _, face in sorted(ranked)
    )
    return view.model_copy(update={"standings": standings})
