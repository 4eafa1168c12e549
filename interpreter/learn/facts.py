"""What the policy's inputs need to know of the rules, worked out once from the program."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..machine.instructions import NONE, Op
from ..machine.layout import Type
from ..machine.machine import Machine, Status
from ..machine.program import Branch, Decision, Holder, Probe, Program, Role

_MOST_QUESTIONS = 12  # any further kinds share the last one's weights
_MOST_NOTABLE_CARDS = 6
_MOST_KEPT_NUMBERS = 8


@dataclass(frozen=True)
class Standings:
    """By card, under one trump: the suit that it counts as, and that suit's other cards.

    Cards without a suit count as one further suit.
    """

    suits: list[int]
    above: list[int]
    below: list[int]
    cards_of: list[int]  # by suit


@dataclass(frozen=True)
class Question:
    """Decisions that offer the same kinds of move. Each such kind has its own weights."""

    plays_to_trick: bool
    verbs: dict[int, int]  # by move, numbered within the question
    worths: dict[int, int]  # by move


class Facts:
    """Probes are run here at the start of a match, and not in play. So a ranking or a `worth` that
    depends on more than the trumps and the move is seen as it is then, which can only weaken play.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.layout = program.layout
        self.trump = _first_with(program.values, "trump")
        self.tricks = _first_with(program.values, "tricks")
        self.trick = _first_with(program.zones, "trick")
        self.has_tricks = self.tricks is not None and self.trick is not None
        kinds = dict.fromkeys(map(_offers, program.decisions))
        self._numbers = {kind: min(at, _MOST_QUESTIONS - 1) for at, kind in enumerate(kinds)}

    def is_named(self, type: Type) -> bool:
        """Whether some move names a thing of that type."""
        return any(type in dict(each.things) for each in self.program.moves)

    @cached_property
    def question_at(self) -> list[int]:
        """By instruction: the number of the question that it asks, if it asks one."""
        decisions = self.program.decisions
        return [
            self._numbers[_offers(decisions[each.a])] if each.op is Op.CHOOSE else 0
            for each in self.program.code
        ]

    @cached_property
    def questions(self) -> list[Question]:
        grouped: dict[int, list[Decision]] = {0: []}
        for decision in self.program.decisions:
            grouped.setdefault(self._numbers[_offers(decision)], []).append(decision)
        return [self._question(decisions) for decisions in grouped.values()]

    def _question(self, decisions: list[Decision]) -> Question:
        branches = [branch for decision in decisions for branch in decision.branches]
        numbers = {key: at for at, key in enumerate(dict.fromkeys(map(_verb, branches)))}
        verbs = {move: numbers[_verb(each)] for each in branches for move in each.moves}
        worths = {}
        for branch in branches:
            for member, move in enumerate(branch.moves):
                if branch.worth and move not in worths:
                    worths[move], *_ = self._probed(branch.worth, {branch.chosen: member}) or [0]
        plays = any((each.verb, each.argument) == ("play", Type.CARD) for each in branches)
        return Question(self.has_tricks and plays, verbs, worths)

    @cached_property
    def standings(self) -> list[Standings]:
        """With no trumps, and then with each suit as trumps."""
        return [self._standings(trump) for trump in range(NONE, len(self.layout.suits))]

    def _standings(self, trump: int) -> Standings:
        program, odd = self.program, len(self.layout.suits)
        found = []
        for at, card in enumerate(self.layout.cards):
            probed = None
            if standing := program.standing:
                trumps = {each.cell: trump for each in program.values if each.role == "trump"}
                probed = self._probed(standing.probe, {standing.card: at, **trumps})
            suit, strength = probed or (card.suit, card.strength)
            found.append((odd if suit == NONE else suit, strength))

        def cards(suit: int, lowest: float, highest: float) -> int:
            fitting = (each == suit and lowest < strength < highest for each, strength in found)
            return sum(fits << at for at, fits in enumerate(fitting))

        endless = float("inf")
        return Standings(
            suits=[suit for suit, _ in found],
            above=[cards(suit, strength, endless) for suit, strength in found],
            below=[cards(suit, -endless, strength) for suit, strength in found],
            cards_of=[cards(suit, -endless, endless) for suit in range(odd + 1)],
        )

    @cached_property
    def of_rank(self) -> list[int]:
        cards = list(enumerate(self.layout.cards))
        ranks = range(len(self.layout.ranks))
        return [sum(1 << at for at, card in cards if card.rank == rank) for rank in ranks]

    @cached_property
    def neighbours(self) -> list[int]:
        """By card: those of its suit whose rank is next to its own, round the corner too."""
        cards, ranks = self.layout.cards, len(self.layout.ranks)
        return [
            sum(
                1 << at
                for at, other in enumerate(cards)
                if other.suit == card.suit and (other.rank - card.rank) % ranks in (1, ranks - 1)
            )
            for card in cards
        ]

    @cached_property
    def notable_cards(self) -> list[int]:
        """The sets of one card that the rules name, such as a queen that costs points."""
        program, size = self.program, len(self.layout.cards)
        named = (program.cells[cell] for cell in sorted(program.constants & program.set_cells))
        single = [cards for cards in named if cards.bit_count() == 1 and cards >> size == 0]
        return single[:_MOST_NOTABLE_CARDS]

    @cached_property
    def kept_numbers(self) -> list[list[int]]:
        """The cells, by seat, of each number but the score that rivals keep between deals."""
        values, layout = self.program.values, self.layout
        found = [
            [values[at + seat % layout.owners(each.per)].cell for seat in range(layout.players)]
            for at, each in enumerate(values)
            if each.kept and each.in_use and each.type is Type.NUMBER and each.owner == 0
            if each.per in ("player", "side") and each.cell not in self.program.score_cells
        ]
        return found[:_MOST_KEPT_NUMBERS] if layout.sides > 1 else []

    @cached_property
    def _machine(self) -> Machine:
        return Machine(self.program, 0)

    def _probed(self, probe: Probe, inputs: dict[int, int]) -> tuple[int, ...] | None:
        probed = self._machine.probe(probe, inputs)
        return None if probed.status is Status.FAULT else probe.results.read(probed.cells)


def _first_with(holders: tuple[Holder, ...], role: Role) -> int | None:
    found = (at for at, each in enumerate(holders) if each.role == role and each.in_use)
    return next(found, None)


def _verb(branch: Branch) -> tuple[str, str]:
    return branch.verb, branch.pick or ""


def _offers(decision: Decision) -> frozenset[tuple[str, Type | None]]:
    return frozenset((branch.verb, branch.argument) for branch in decision.branches)


facts_of = lru_cache(maxsize=32)(Facts)
