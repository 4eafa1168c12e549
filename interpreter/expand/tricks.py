"""Expand `play tricks` into the statements that it abbreviates."""

from ..analyse import typed
from ..analyse import typed_play as play
from ..core import algebra as al
from ..core import tree
from ..core.tree import Assign, Body, Const, Expr, Phrase, Read, Statement, Variable, branch, tell
from ..machine.instructions import NONE
from ..machine.layout import Type
from . import choices, offers
from .expander import Bindings, Expander, local, pinned


class Tricks:
    def __init__(
        self, expander: Expander, node: play.Tricks, bound: Bindings, block: offers.BlockExpansion
    ) -> None:
        self.ex = expander
        self.layout = expander.layout
        self.node = node
        self.bound = bound
        self.block = block
        self.at = node.span
        self.hand = al.read(local(node.hand))
        self.hand.variable.never_none = not node.order
        # Where every card has a suit, `led` says whether a card has been played to the trick.
        self.unopened: Read | None = None
        self.specials = expander.rules.specials
        self.first_played = [self._first_played() for _ in self.specials]
        has_odd_cards = self.specials or any(card.suit == NONE for card in self.layout.cards)
        if has_odd_cards or expander.rules.sets_led:
            self.unopened = al.read(Variable("unopened", "local", Type.FLAG, self.at))
        for name in ("hand", "trick", "taken", "tricks"):
            expander.built_in[name].in_use = True

    def expand(self) -> Body:
        node, at, ex = self.node, self.at, self.ex
        playing = ex.value(node.playing, self.bound) if node.playing else ex.everything(Type.HAND)
        if node.order:
            turns = self._in_listed_order([ex.value(each, self.bound) for each in node.order])
        else:
            turns = self._round_the_table(playing)

        trick = (*turns, *self._collect())
        start = Assign(at, self._state("leader"), ex.value(node.leader, self.bound))
        until = ex.value(node.until, self.bound) if node.until else al.FALSE
        if node.count is None:
            going = al.both(self._cards_left(playing), al.negation(until))
            return start, tree.While(at, going, trick, "tricks")
        done = tree.Label()
        trick = (*branch(at, until, (tree.Leave(at, done),)), *trick)
        count = ex.value(node.count, self.bound)
        return start, tree.Block(at, done, (tree.Repeat(at, count, trick, "tricks"),))

    def _first_played(self) -> tuple[Read, Read]:
        """Locals for the card of one special kind that counts in this trick, and its hand."""
        card, hand = (Variable("special", "local", x, self.at) for x in (Type.CARD, Type.HAND))
        return al.read(card), al.read(hand)

    def _state(self, name: str, owner: Expr = al.ZERO) -> Read:
        return al.read(self.ex.built_in[name], owner, self.at)

    def _is_none(self, name: str) -> Expr:
        return al.is_none(self._state(name))

    def _cards_left(self, playing: Expr) -> Expr:
        hands = [Const(Type.HAND, each) for each in range(self.layout.hands)]
        tests = (
            al.both(al.has(playing, hand), al.not_empty(self._state("hand", hand)))
            for hand in hands
        )
        return al.combined(al.either, tests, al.FALSE)

    def _begin(self) -> Body:
        """Until the first card, `winner` and `winning_card` are still those of the last trick."""
        at, leader = self.at, self._state("leader")
        return (
            Assign(at, self._state("led"), Const(Type.SUIT, NONE)),
            *branch(at, self._is_none("winner"), (Assign(at, self._state("winner"), leader),)),
            *([Assign(at, self.unopened, al.TRUE)] if self.unopened else []),
            *(Assign(at, x, Const(x.type, NONE)) for pair in self.first_played for x in pair),
            tell(at, "lead", leader),
        )

    def _open(self) -> Body:
        """The leader holds a trick until a card with a suit is in it."""
        at = self.at
        steps = (
            Assign(at, self._state("winning_card"), Const(Type.CARD, NONE)),
            Assign(at, self._state("winner"), self._state("leader")),
        )
        if self.unopened:
            return branch(at, self.unopened, (*steps, Assign(at, self.unopened, al.FALSE)))
        return branch(at, self._is_none("led"), steps)

    def _round_the_table(self, playing: Expr) -> Body:
        at, leader, players = self.at, self._state("leader"), self.layout.players
        seating, step = self.ex.seating, self.layout.step
        steps: list[Statement] = []
        if not isinstance(playing, Const):
            playing = pinned(playing, "playing", at, steps)
        turn, if_nobody_played = self._turn(), Body()
        if not al.is_const(playing, self.ex.everything(Type.HAND).value):
            passes_on = (Assign(at, leader, seating.onward(leader, step)),)
            sits_out = al.negation(al.has(playing, leader))
            steps.append(
                tree.Repeat(at, al.number(players), branch(at, sits_out, passes_on), "trick")
            )
            turn, if_nobody_played = branch(at, al.has(playing, self.hand), turn), self._open()
        following = seating.following(Type.HAND, step)
        turns = tree.Round(at, self.hand.variable, leader, following, players, turn)
        return (*steps, *self._begin(), turns, *if_nobody_played)

    def _in_listed_order(self, hands: list[Expr]) -> Body:
        at, size = self.at, len(hands)
        position = Variable("position", "local", Type.NUMBER, at)
        whose = hands[-1]
        for index in reversed(range(size - 1)):
            whose = al.cond(al.equal(al.read(position), al.number(index)), hands[index], whose)
        turn = (Assign(at, self.hand, whose), *self._turn())
        following = (*range(1, size), 0)
        return (*self._begin(), tree.Round(at, position, al.ZERO, following, size, turn))

    def _turn(self) -> Body:
        """A dummy's hand is laid open before it is played from, if it is not open yet."""
        at, ex = self.at, self.ex
        turn = self._asked_of(ex.seating.player(self.hand))
        for dummy in reversed(self.node.dummies):
            steps = [tell(at, "open", self._state("hand", self.hand))]
            player = pinned(ex.value(dummy.player, self.bound), "player", at, steps)
            is_dummy = al.equal(self.hand, ex.value(dummy.hand, self.bound))
            turn = branch(at, is_dummy, (*steps, *self._asked_of(player)), turn)
        return turn

    def _asked_of(self, player: Expr) -> Body:
        at, ex, node = self.at, self.ex, self.node
        bound, card = {**self.bound, node.hand: self.hand}, local(node.card)
        held, played = self._state("hand", self.hand), tree.Label()
        body = (
            tree.Move(at, al.single(al.read(card)), held, self._state("trick"), "moved"),
            *self._weigh(al.read(card)),
            *self._weigh_specials(al.read(card)),
            *ex.trace.values(at, {name: self._state(name) for name in ("led", "winner")}),
            *self.block(node.after_card, {**bound, node.card: al.read(card)}),
            *([tree.Leave(at, played)] if node.offers else []),
        )
        a_card = tree.Offer(at, "play", Type.CARD, (), al.TRUE, held, (), card, None, body)
        thing = play.Thing(at, node.card, typed.Everything(at, Type.CARDS))
        a_card = offers.obliged(ex, a_card, node.obligations, thing, bound)
        question = tree.Choose(at, player, self.hand, Phrase(("Play a card",)), False, (a_card,))
        asks = choices.ask(ex, question, node.offers, bound, self.block)
        if not node.offers:
            return asks
        return (tree.Block(at, played, (tree.While(at, al.TRUE, asks, "offers"),)),)

    def _weigh(self, card: Expr) -> Body:
        """The first card that has a suit sets the suit led. A card without one never wins."""
        at, rules, best = self.at, self.ex.cards, self._state("winning_card")
        suit, led = rules.suit(card), self._state("led")
        takes = (Assign(at, best, card), Assign(at, self._state("winner"), self.hand))
        beats = rules.beats(card, best, self.node.last_wins_ties)
        if self.ex.rules.sets_led:  # so the best card so far may be of neither suit that counts
            best_suit = rules.suit(best)
            counts = al.either(al.equal(best_suit, led), al.equal(best_suit, self._state("trump")))
            counts = al.both(al.negation(self._is_none("winning_card")), counts)
            wins = al.either(al.equal(suit, led), al.equal(suit, self._state("trump")))
            beats = al.cond(counts, beats, wins)
        weigh = branch(
            at, self._is_none("led"), (Assign(at, led, suit), *takes), branch(at, beats, takes)
        )
        if not self.unopened:
            return weigh
        losers = (self._cards_of(each) for each in self.specials if not each.wins)
        loses = al.has(al.combined(al.union, losers, al.NO_CARDS), card)
        is_weighed = al.negation(al.either(al.is_none(suit), loses))
        return (*self._open(), *branch(at, is_weighed, weigh))

    def _cards_of(self, special: play.Special) -> Expr:
        return al.only_if(self.ex.test(special.when, {}), self.ex.value(special.cards, {}))

    def _weigh_specials(self, card: Expr) -> Body:
        """After each card, the first `special` that holds decides who has the trick."""
        at, notes, decides = self.at, list[Statement](), Body()
        for special, (first, hand) in reversed(
            list(zip(self.specials, self.first_played, strict=True))
        ):
            if not special.wins:
                continue
            is_out = al.not_none(first)
            counts = al.has(self._cards_of(special), card)
            if not self.node.last_wins_ties:
                counts = al.both(al.negation(is_out), counts)
            notes += branch(at, counts, (Assign(at, first, card), Assign(at, hand, self.hand)))
            if special.beaten:
                beaten = al.common(self._state("trick"), self.ex.value(special.beaten, {}))
                is_out = al.both(is_out, al.not_empty(beaten))
            takes = (
                Assign(at, self._state("winning_card"), first),
                Assign(at, self._state("winner"), hand),
            )
            decides = branch(at, is_out, takes, decides)
        return (*notes, *decides)

    def _collect(self) -> Body:
        at, winner, trick = self.at, self._state("winner"), self._state("trick")
        steps: list[Statement] = [tell(at, "trick", winner)]
        won = pinned(trick, "trick", at, steps)
        taken = al.zone_read(self.ex.seating.owned(self.ex.built_in["taken"], winner, at))
        assert taken is not None
        tricks = self._state("tricks", winner)
        return (
            *steps,
            tree.Move(at, trick, trick, taken, "moved"),
            Assign(at, tricks, al.add(tricks, al.ONE, at)),
            Assign(at, self._state("leader"), winner),
            *self.block(self.node.after_trick, {**self.bound, self.node.trick: won}),
        )
