"""Carry out over states the statements that change the table or ask for a move."""

from collections.abc import Iterable, Iterator
from functools import cache

from ..core import algebra as al
from ..core import tree
from ..core.tree import Expr, Read, Rules, Statement
from ..errors import counted, listed
from ..machine.instructions import NONE
from ..machine.layout import Type
from . import bounds, cardflow, static
from .bounds import Members
from .extents import extend
from .failures import Failure, Stuck, doubt, nobody
from .flow import Flow
from .state import PEOPLE, AbstractState, members, numbers

_DEAL_FEWER = "Deal fewer cards, or test first that it `is not empty`."


class Actions(Flow):
    def __init__(self, rules: Rules, work: int) -> None:
        super().__init__(rules, work)
        self._totals = static.trick_totals(rules)
        self._increment = cache(static.increment)
        self._only_if = cache(al.only_if)  # the same expression each time, to be remembered by
        self._tricks: list[tuple[Statement, list[Members], int | None]] = []  # and how each began

    def act(self, statement: Statement, state: AbstractState) -> list[AbstractState]:
        match statement:
            case tree.Assign():
                return self._assign(statement, state)
            case tree.Move():
                return self._move(statement, state)
            case tree.Draw():
                return self._draw(statement, state)
            case tree.Choose():
                return self._choose(statement, state)
            case tree.Tell():
                for hole in statement.phrase.holes:
                    self.result(hole, state)
            case tree.Finish():
                self.result(statement.winners, state)
                self.facts.finishes = True
                self.escapes += 1
                return []
        return [state]

    def _places(self, read: Read, state: AbstractState) -> Iterator[tuple[AbstractState, int]]:
        for part, owner in self.cases(read.owner, state):
            if owner == NONE:
                self.fail(nobody(f"The owner of `{read.variable.name}`", read.span))
            else:
                yield part, self.space.places[read.variable][owner]

    def _assign(self, node: tree.Assign, state: AbstractState) -> list[AbstractState]:
        space, variable, after = self.space, node.target.variable, []
        if node.reset:
            assert isinstance(node.target.owner, tree.Const)
            at = space.places[variable][node.target.owner.value]
            state.cells[at] = self.result(node.value, state).value
            return [state]
        for part, at in self._places(node.target, state):
            names_people = at >= space.first_local and variable.type in PEOPLE
            for each in self.split(node.value, part) if names_people else [part]:
                with self.failing():
                    self._store(node, each, at)
                    after.append(each)
        return after

    def _store(self, node: tree.Assign, state: AbstractState, at: int) -> None:
        variable, result = node.target.variable, self.result(node.value, state)
        value = result.value
        if variable in self._totals:
            capped = bounds.clipped(numbers(value), variable.initial, self._totals[variable])
            value = capped or bounds.just(self._totals[variable])
        if variable.type is Type.NUMBER:
            extend(self.extents.stored, variable, *bounds.ends(numbers(value)))
            if added := self._increment(node):
                amounts = bounds.ends(numbers(self.result(added[1], state).value))
                extend(self.extents.added, node, *sorted(added[0] * each for each in amounts))
        location = self._location(node.value, state) if at >= self.space.first_local else None
        state.cells[at] = value
        state.locations.pop(at, None)
        if location is not None:
            state.locations[at] = location

    def _location(self, cards: Expr, state: AbstractState) -> int | None:
        """The zone that is sure to hold some cards."""
        holder = static.container(cards) if cards.type in (Type.CARD, Type.CARDS) else None
        if holder is None:
            return None
        owners = self.evaluator.result(holder.owner, state.cells)
        owner = bounds.only(numbers(owners.value))
        if owners.failure or owner is None or owner == NONE:
            return None
        at = self.space.places[holder.variable][owner]
        return at if holder.variable.kind == "zone" else state.locations.get(at)

    def _move(self, node: tree.Move, state: AbstractState) -> list[AbstractState]:
        after = []
        holder = node.source or static.container(node.cards)
        for part, target in self._places(node.target, state):
            sources = self._places(node.source, part) if node.source else None
            parts = self.split(holder.owner, part) if holder and not sources else [part]
            for each, source in sources or [
                (one, self._location(node.cards, one)) for one in parts
            ]:
                with self.failing():
                    self._carry(node, each, source, target)
                    after.append(each)
        return after

    def _carry(
        self, node: tree.Move, state: AbstractState, source: int | None, target: int
    ) -> None:
        space, cards = self.space, members(self.result(node.cards, state).value)
        kept = static.left_behind(node.cards)
        spared = members(self.result(kept, state).value).most if kept else 0
        zones = space.zones if source is None else (source,)
        sources = (at for at in zones if members(state.cells[at]).may & cards.may)
        self._note_move(node, cards, sources)
        if source is None:
            cardflow.gather(space, state, cards, target)
        elif al.zone_read(node.cards):
            cardflow.empty_into(state, source, target)
        else:
            cardflow.transfer(state, cards, source, target)
        if source is not None and source != target and kept:
            must, may, fewest, most = members(state.cells[source])
            state.cells[source] = bounds.holding(must, may, fewest, min(most, spared))
        if local := static.whole_local(node.cards):
            state.locations[space.places[local][0]] = target

    def _note_move(self, node: Statement, cards: Members, sources: Iterable[int]) -> None:
        extend(self.extents.moved, node, cards.fewest, cards.most)
        zones = (self.space.variables[at] for at in sources)
        self.extents.sources.setdefault(node, set()).update(zones)

    def _draw(self, node: tree.Draw, state: AbstractState) -> list[AbstractState]:
        after = []
        for part, source in self._places(node.source, state):
            held = members(part.cells[source])
            if not held.fewest:
                self.facts.doubts.add(doubt("out-of-cards", node.span))
            if not held.most:
                message = f"There is no card left in `{node.source.variable.name}` to deal."
                self.fail(Failure("out-of-cards", message, _DEAL_FEWER, node.span))
                continue
            for each, target in self._places(node.target, part):
                card = bounds.holding(0, held.may, 1, 1)
                self._note_move(node, card, (source,))
                cardflow.transfer(each, card, source, target)
                after.append(each)
        return after

    def repeat(self, node: tree.Repeat, state: AbstractState) -> list[AbstractState]:
        counts = self.evaluator.result(node.count, state.cells)
        if node.kind == "deal" and not counts.failure:
            with self.failing():
                self._check_supply(node, bounds.ends(numbers(counts.value))[0], state)
                return super().repeat(node, state)
            return []
        if node.kind != "tricks":
            return super().repeat(node, state)
        self._tricks.append((node, self._hands(state), bounds.only(numbers(counts.value))))
        after = super().repeat(node, state)
        self._tricks.pop()
        return after

    def repeat_while(self, node: tree.While, state: AbstractState) -> list[AbstractState]:
        if node.kind != "tricks":
            return super().repeat_while(node, state)
        self._tricks.append((node, self._hands(state), None))
        try:
            return super().repeat_while(node, state)
        finally:
            self._tricks.pop()

    def _hands(self, state: AbstractState) -> list[Members]:
        return [members(state.cells[at]) for at in self.space.places[self.rules.built_in["hand"]]]

    def _check_supply(self, node: tree.Repeat, rounds: int, state: AbstractState) -> None:
        """A deal that is too large is told by its numbers, not by the card that is missing."""
        draw = next(each for each in tree.statements(node.body) if isinstance(each, tree.Draw))
        source, hands = (
            draw.source,
            node.body[0].count if isinstance(node.body[0], tree.Round) else 1,
        )
        if source.variable.per == "table" and source.variable is not draw.target.variable:
            held = members(state.cells[self.space.places[source.variable][0]])
            if rounds * hands > held.most:
                amount = f"{held.most}" if held.fewest == held.most else f"at most {held.most}"
                message = (
                    f"This deals {counted(rounds * hands, 'card')}, "
                    f"but `{source.variable.name}` holds {amount if held.most else 'none'}."
                )
                raise Stuck(Failure("out-of-cards", message, _DEAL_FEWER, node.span))

    def _choose(self, node: tree.Choose, state: AbstractState) -> list[AbstractState]:
        after = []
        for part, seat in self.cases(node.player, state):
            if seat == NONE:
                self.fail(nobody("The player to ask", node.span))
                continue
            with self.failing():
                for hole in node.prompt.holes:
                    self.result(hole, part)
                legal = [self._legal(offer, part) for offer in node.offers]
                if not any(moves.fewest for moves in legal):
                    self.facts.doubts.add(doubt("dead-end", node.span))
                if not any(moves.most for moves in legal):
                    raise Stuck(self._dead_end(node, part))
                for offer, moves in zip(node.offers, legal, strict=True):
                    after += self._take(offer, moves, part) if moves.most else []
        return after

    def _legal(self, offer: tree.Offer, state: AbstractState) -> Members:
        legal = members(self.result(self._only_if(offer.when, offer.offered), state).value)
        exempt = bounds.EMPTY
        for rule in offer.obligations:
            applies = self._only_if(offer.when, rule.when)
            wanted = members(self.result(self._only_if(applies, rule.wanted), state).value)
            always = self.result(applies, state).value == bounds.YES
            if rule.exempts:
                exempt = bounds.holding(0, legal.may, 0, legal.most)
            elif rule.strict and self.result(applies, state).value != bounds.NO:
                kept = bounds.common(legal, wanted)
                legal = kept if always else members(bounds.join(legal, kept))
            elif always and bounds.common(legal, wanted).fewest:
                legal = bounds.common(legal, wanted)
            else:
                legal = bounds.holding(0, legal.may, min(legal.fewest, 1), legal.most)
        return bounds.union(legal, exempt)

    def _take(self, offer: tree.Offer, moves: Members, state: AbstractState) -> list[AbstractState]:
        at, after = self.space.places[offer.chosen][0], []
        for each in self.sides(offer.when, state.fork(sure=False))[0]:
            each.sure = state.sure and moves.fewest > 0
            each.cells[at] = bounds.any_of(moves.may)
            each.locations.pop(at, None)
            if (location := self._location(offer.offered, each)) is not None:
                must, may, fewest, most = members(each.cells[location])
                each.cells[location] = bounds.holding(must, may, max(fewest, 1), most)
                each.locations[at] = location
            if offer.worth:
                with self.failing():
                    self.result(offer.worth, each)
            after += self.body(offer.body, [each])
        return after

    def _dead_end(self, node: tree.Choose, state: AbstractState) -> Failure:
        loop, began, count = self._tricks[-1] if self._tricks else (None, [], None)
        hand = bounds.only(numbers(self.result(node.hand, state).value))
        out_of_cards = hand is not None and hand != NONE and not self._hands(state)[hand].most
        if loop is None or loop.span != node.span or not out_of_cards:
            remedy = "Leave a move for every case, and check that the hand still has cards."
            return Failure(
                "dead-end", "Whoever is asked here has no legal move.", remedy, node.span
            )
        sizes = sorted(each.most for each in began if each.fewest == each.most)
        if len(sizes) == len(began) and len(set(sizes)) > 1:
            message = (
                f"These tricks begin with hands of {listed(sizes, 'and')} cards, so one runs out."
            )
            remedy = "Give the hands the same number of cards, or `order` only those that play."
            return Failure("unequal-hands", message, remedy, node.span)
        if isinstance(loop, tree.Repeat):
            tricks = "These tricks are" if count is None else f"{count} tricks are"
            held = f": they begin with {sizes[0]} each" if len(sizes) == len(began) else ""
            message = f"{tricks} more than the hands have cards for{held}."
            return Failure(
                "too-many-tricks", message, "Play fewer tricks, or deal more cards.", node.span
            )
        message = "One hand runs out of cards while another still has some to play."
        return Failure("unequal-hands", message, "Let all hands draw and discard alike.", node.span)
