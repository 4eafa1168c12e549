"""What the words of an event mean for the vector, worked out before any game as plain tables."""

from ..api.view import Owner
from ..api.wording import wording
from ..machine.instructions import NONE
from ..machine.program import Program


class Meanings:
    """A chooser is a hand, or else the number of hands plus a seat."""

    def __init__(self, program: Program) -> None:
        self._program, layout, naming = program, program.layout, wording(program)
        self._owners = [naming.holder(zone) for zone in program.zones]
        zones = range(len(program.zones))
        self.place_of_zone = [self._place(zone, self._owners[zone]) for zone in zones]
        choosers = [
            *(naming.owner("hand", hand) for hand in range(layout.hands)),
            *(naming.owner("player", seat) for seat in range(layout.players)),
        ]
        self.place_of_choice = [self._place(zone, who) for who in choosers for zone in zones]
        self.owning_seats = [sum(1 << seat for seat in owner.seats) for owner in self._owners]
        public = {NONE, *(at for at in zones if program.zones[at].visibility == "public")}
        self.is_open_trick = [
            zone.role == "trick" and public >= {at, *self.place_of_choice[at :: len(zones)]}
            for at, zone in enumerate(program.zones)
        ]

        moves = program.moves
        self.bare_card = [
            0 if move.card is None or " " in move.spelling else 1 << move.card for move in moves
        ]
        picked = (move.spelling.split()[:-1] if move.card is not None else [] for move in moves)
        verbs_of_moves = ["".join(f"{word} " for word in words) for words in picked]
        verbs = list(dict.fromkeys(["", *verbs_of_moves]))
        self.verb = [0, *map(verbs.index, verbs_of_moves)]  # from NONE on; 0 is no verb
        numbers = {move.spelling: at for at, move in enumerate(moves)}
        self.move_of_card = [
            numbers.get(verb + card.spelling, NONE) for verb in verbs for card in layout.cards
        ]

    def _place(self, zone: int, owner: Owner) -> int:
        """Where an event that names a zone and an owner is taken to leave its cards, or NONE.

        A choice names the chooser, who need not be the zone's owner.
        """
        zones, seats = self._program.zones, set(owner.seats)
        named = [
            at for at, each in enumerate(zones) if each.in_use and each.name == zones[zone].name
        ]
        exact = [at for at in named if self._owners[at].label == owner.label]
        near = [at for at in named if seats <= set(self._owners[at].seats or seats)]
        return next((found[0] for found in (exact, near) if len(found) == 1), NONE)
