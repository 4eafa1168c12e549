"""Expand a whole game: the loop of deals, with its phases and endings."""

from collections.abc import Iterator

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.layout import not_constant
from ..core import algebra as al
from ..core import tree
from ..core.tree import Assign, Body, Const, Expr, Phrase, Rules, Statement, Variable, tell
from ..errors import Span
from ..machine.layout import Type
from ..machine.program import Tally
from .expander import Expander, pinned
from .statements import Statements


class Match:
    def __init__(self, expander: Expander) -> None:
        self.ex = expander
        self.typed = expander.rules
        self.trace = expander.trace
        self.reporting = expander.problems.reporting
        self.at = self.typed.book.start
        self.dealer, self.deal = (al.read(expander.built_in[name]) for name in ("dealer", "deal"))
        self.names_winners = False

    def rules(self) -> Rules:
        """For an example they play one deal, from its position."""
        game, at = self.typed, self.at
        for start in game.starting_values:
            with self.reporting():
                start.variable.initial = self._constant(start.value)
        standing = self.ex.cards.standing()  # this checks rankings that play never asks for, too
        variables = [
            zone
            for variable in dict.fromkeys((*game.built_in.values(), *game.declared.values()))
            for place in game.tableaux.get(variable, [[variable]])
            for zone in place
        ]
        deal_over = tree.Label()
        deal = (
            *self._clear_table(variables),
            tree.Block(at, deal_over, self._phases(deal_over)),
            tell(at, "dealt out"),
            *self._endings(),
        )
        if game.example:
            match: Body = (*deal, tree.Finish(at, Const(Type.PLAYERS, 0)))
        else:
            span = game.endings[0].span if game.endings else at
            match = (tree.While(span, al.TRUE, (*deal, *self._next_dealer()), "match"),)
        return Rules(
            layout=game.layout,
            body=(*self._first_dealer(), *match),
            probes=tuple(self._probes()),
            variables=tuple(each for each in variables if each.kind != "local"),
            built_in=game.built_in,
            names_winners=self.names_winners,
            lowest_wins=game.lowest_wins,
            standing=standing,
            used=frozenset(game.used),
            bulk=self.ex.budget.bulk,
            is_traced=self.ex.trace.is_on,
        )

    def _constant(self, node: typed.Expr) -> int:
        value = al.constant(self.ex.value(node, {}))
        if value is None:
            raise not_constant(node.span)
        return value

    def _first_dealer(self) -> Body:
        if part := self.typed.first_dealer:
            with self.reporting():
                return self._deals(Const(Type.PLAYER, self._constant(part.who)), part.span)
        return (tree.Lot(self.at, self.dealer),)

    def _next_dealer(self) -> Body:
        if part := self.typed.next_dealer:
            with self.reporting():
                return self._deals(self.ex.value(part.who, {}), part.span)
        following = self.ex.seating.onward(self.dealer, self.ex.layout.step)
        return (Assign(self.at, self.dealer, following),)

    def _deals(self, who: Expr, at: Span) -> Body:
        trouble = tree.Trouble(
            "nobody", Phrase(("This names nobody to deal.",)), "Name a player.", at
        )
        nobody = al.less(who, Const(Type.PLAYER, 0))
        change = Assign(at, self.dealer, al.cond(nobody, tree.Fail(Type.PLAYER, trouble), who))
        return self.trace.framed(at, (change, *self.trace.values(at, {"dealer": self.dealer})))

    def _clear_table(self, variables: list[Variable]) -> Body:
        at, deck = self.at, self.ex.everything(Type.CARD)
        steps: list[Statement] = [Assign(at, self.deal, al.add(self.deal, al.ONE, at))]
        for variable in variables:
            value = deck if variable.role == "stock" else Const(variable.type, variable.initial)
            for owner in range(0 if variable.kept else self.ex.layout.owners(variable.per)):
                steps.append(Assign(at, al.read(variable, al.number(owner)), value, reset=True))
        return (
            *steps,
            Assign(at, self.ex.shuffles, al.ZERO),
            tree.Shuffle(at, self.ex.shuffles),
            tell(at, "deal", self.deal, self.dealer),
        )

    def _phases(self, deal_over: tree.Label) -> Body:
        steps: list[Statement] = []
        if example := self.typed.example:
            steps += Statements(self.ex, in_example=True).block(example.given, {})
        for phase in self.typed.phases:
            at, name, over = phase.span, phase.part.name.text, tree.Label()
            statements = Statements(self.ex, {"phase": over, "deal": deal_over})
            with (
                self.reporting(),
                self.ex.budget.spending_on(f"the phase `{name}`", phase.part.name.span),
            ):
                body: Body = (
                    tree.Count(at, Tally("phase", name, at)),
                    tree.Tell(at, "phase", Phrase((name,))),
                    *statements.block(phase.body, {}),
                )
                body = (tree.Block(at, over, body),)
                if phase.when:
                    body = self.trace.branch(at, self.ex.value(phase.when, {}), body)
                steps += self.trace.framed(at, body)
        return tuple(steps)

    def _endings(self) -> Body:
        steps: list[Statement] = []
        for ending in self.typed.endings:
            with self.reporting():
                steps += self._ending(ending)
        return tuple(steps)

    def _ending(self, ending: play.Ending) -> Body:
        at, test = ending.span, self.ex.value(ending.when, {})
        named = ending.winners and self.ex.value(ending.winners, {}).reads
        is_team = any(variable.role == "team" for variable in named or ())
        tally = Tally("end", ending.part.name.text, at, ending.losers is not None, is_team)
        body: list[Statement] = [tree.Count(at, tally)]
        if ending.winners:
            self.names_winners |= not al.is_const(test, 0)
            sides = self.ex.value(ending.winners, {})
            phrase = Phrase(("The game ends here, but this names nobody as the winner.",))
            remedy = "Name a winner in every case."
            trouble = tree.Trouble("no-winner", phrase, remedy, ending.winners.span)
            sides = al.cond(al.not_empty(sides), sides, tree.Fail(Type.SIDES, trouble))
        elif ending.losers:
            self.names_winners |= not al.is_const(test, 0)
            sides = al.without(self.ex.everything(Type.SIDE), self.ex.value(ending.losers, {}))
        else:
            sides = self._leading_sides()
        winners = self.ex.seating.spread(pinned(sides, "winners", at, body), Type.SIDE, Type.PLAYER)
        return self.trace.framed(at, self.trace.branch(at, test, (*body, tree.Finish(at, winners))))

    def _leading_sides(self) -> Expr:
        sides = [Const(Type.SIDE, each) for each in range(self.ex.layout.sides)]
        scores = [al.read(self.ex.built_in["score"], side) for side in sides]
        top = al.combined(al.smaller if self.typed.lowest_wins else al.larger, scores, al.ZERO)
        level = (
            al.only_if(al.equal(score, top), al.single(side))
            for side, score in zip(sides, scores, strict=True)
        )
        return al.combined(al.union, level, Const(Type.SIDES, 0))

    def _probes(self) -> Iterator[Phrase]:
        """For each expectation: its answer, then what each changing operand actually is."""
        for expectation in self.typed.example.expectations if self.typed.example else ():
            with self.reporting():
                pieces, holes = [""], [self.ex.value(expectation.answer, {})]
                for node in expectation.operands:
                    if (value := self.ex.value(node, {})).reads:
                        pieces.append(f"{', and ' if len(holes) > 1 else ''}`{node.span.text}` is ")
                        holes.append(value.operand if isinstance(value, tree.Given) else value)
                yield Phrase((*pieces, ""), tuple(holes))
