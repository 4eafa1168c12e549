"""Word groups of cards, the parts of piles and layouts, and picks among some items."""

from ..analyse import typed
from ..analyse.typed import Expr
from ..machine.layout import Type
from .nouns import Nouns
from .phrase import CONDITIONAL, OPEN, RELATIVE, Phrase, joined, say, the
from .shapes import literal

_PARTS = {
    "top": ("top card of {}", False),
    "bottom": ("bottom card of {}", False),
    "face_up": ("face-up cards of {}", True),
    "face_down": ("face-down cards of {}", True),
    "places": ("filled places of {}", True),
}


class Groups(Nouns):
    def noun(self, node: Expr) -> Phrase:
        match node:
            case typed.Combination(part=None):
                return self._so_many(node.size)
            case typed.Combination():
                return the(say("{}", self.name(node), plural=True))
            case typed.Team():
                return the(say("{} players", self.name(node.variable), plural=True))
            case typed.Split():
                return self._split(node)
            case typed.Best():
                return self._best(node)
            case typed.Among():
                return self._among(node)
            case typed.BuiltIn(name="place", arguments=(typed.Local() as number, cards)) if (
                self.for_players and number.symbol in self.determiners
            ):
                return the(say("place with {} in {}", self.noun(number), self.operand(cards)))
            case typed.BuiltIn(name="place", arguments=(number, cards)):
                return say("place {} of {}", self._figure(number), self.operand(cards))
            case typed.BuiltIn(name="top" | "bottom", arguments=(number, cards)):
                count = self._figure(number)
                text = say("{} {} cards of {}", node.name, count, self.operand(cards), plural=True)
                return the(text).loosened(OPEN)
            case typed.BuiltIn(name="one", arguments=(cards,)):
                text = say("one copy each of {}", self.all_of(cards).enclosed(), plural=True)
                return text.loosened(OPEN)
            case typed.BuiltIn(arguments=(cards,)) if node.name in _PARTS:
                template, plural = _PARTS[node.name]
                return the(say(template, self.operand(cards), plural=plural))
        return super().noun(node)

    def any_of(self, node: Expr) -> Phrase:
        match node:
            case typed.Combination(part=None):
                return self.noun(node)
            case typed.SetOperation(left=typed.Combination(part=None) as some, right=cards):
                return say("{} from {}", self.noun(some), self.operand(cards))
        return super().any_of(node)

    def described(self, node: typed.Combination) -> Phrase:
        """What makes some cards one of a combination's groups."""
        alike = [
            each for each, holds in (("rank", node.one_rank), ("suit", node.one_suit)) if holds
        ]
        text = say("any {}{}", self._so_many(node.size), "".join(f" of one {k}" for k in alike))
        if node.order:
            ranks = " ".join(self.layout.ranks[rank] for rank in node.order)
            text = say("{} whose ranks follow one another in the order {}", text, ranks)
        if node.group and node.test and not literal(node.test):
            text = say("{}, where {}", text, self.about(node.group).clause(node.test))
        if node.wild:
            wild = self.any_of(node.wild).enclosed(RELATIVE).capitalised()
            text = say("{}. {} is wild, but a group needs one card that is not", text, wild)
        return text

    def _among(self, node: typed.Among) -> Phrase:
        way, who = self.way if node.way == "next" else node.way, self.operand(node.who)
        if state := self.state_of(node.others):
            template = "{} (or, if not {}, the next player to the {} who is)"
            return say(template, who, state, way).loosened(OPEN)
        template = "{} or, if they are not among {}, the next to the {} who is"
        return say(template, who, self.operand(node.others), way).loosened(CONDITIONAL)

    def _so_many(self, size: Expr | None) -> Phrase:
        if size is None:
            return say("one or more cards", plural=True)
        return say("{} card{}", self._figure(size), "s" * (literal(size) != 1), plural=True)

    def _figure(self, node: Expr) -> Phrase:
        """A number where a figure is expected: anything but a figure is put in brackets."""
        return say(
            "{}" if isinstance(node, typed.Literal | typed.Range) else "({})", self.noun(node)
        )

    def _split(self, node: typed.Split) -> Phrase:
        what = "groups of" if node.type is Type.GROUPS else "cards left over by"
        cards, groups = self.operand(node.cards), self.operand(node.groups)
        cost = self.about(node.card).noun(node.cost)
        template = "{} the cheapest split of {} into {}, where each card left over costs {}"
        return the(say(template, what, cards, groups, cost, plural=True)).loosened(RELATIVE)

    def _best(self, node: typed.Best) -> Phrase:
        inside = self.about(node.item, in_passing=True)
        keys = (
            say("{} is {}", inside.operand(key.value), "highest" if key.highest else "lowest")
            for key in node.keys
        )
        text = joined(keys, "and then, among equals,")
        link = "whom" if self.kind(node.type) == "player" else "which"
        rest = say(" for {} {}", link, text)
        if (said := text.said_of(node.item)) and said[1]:
            rest = say(" whose {}", said[0])
        return self.all_of(node.items).enclosed().followed(rest, RELATIVE)
