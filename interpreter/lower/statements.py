"""Lower statements."""

from dataclasses import replace

from ..core import algebra as al
from ..core import tree
from ..machine.instructions import ANYWHERE, NONE, Op
from ..machine.layout import Type
from ..machine.program import Fault, How, Note, Text
from .decisions import DecisionLowering
from .expressions import no_owner, nobody
from .piles import MoveOne


class StatementLowering:
    def __init__(self, rules: tree.Rules, decisions: DecisionLowering) -> None:
        self.rules = rules
        self.decisions = decisions
        self.expressions = decisions.expressions
        self.out = decisions.out
        self.routines = self.expressions.routines
        self._dealt = tree.Variable("dealt", "local", Type.CARD, self.out.at)
        self.lot: int | None = None
        self.deal_entry = NONE
        self._leaving: dict[tree.Label, list[int]] = {}
        self._block_ends: dict[tree.Label, int] = {}
        self._first_value = sum(
            len(self.out.home(each)) for each in rules.variables if each.kind == "zone"
        )

    def body(self, body: tree.Body) -> None:
        for statement in body:
            self.out.begin_statement(statement.span)
            self._statement(statement)

    def _statement(self, node: tree.Statement) -> None:
        out, expressions = self.out, self.expressions
        match node:
            case tree.Assign():
                self._assign(node)
            case tree.If():
                skips = expressions.jumps(node.test, False)
                self.body(node.yes)
                done = [out.emit(Op.JUMP)] if node.no else []
                out.land(*skips)
                self.body(node.no)
                out.land(*done)
            case tree.While():
                start = len(out.code)
                with self.routines.blaming(self.routines.conditional(node)):
                    exits = expressions.jumps(node.test, False)
                    self._close_loop(node, node.body, start, exits)
            case tree.Repeat() | tree.Round():
                self._counted(node)
            case tree.Each():
                remaining = out.cell(node.items.type)
                expressions.into(remaining, node.items)
                start = out.emit(Op.JUMP_UNLESS, 0, remaining)
                expressions.take_first(out.home(node.item)[0], remaining)
                self._close_loop(node, node.body, start, [start])
            case tree.Block():
                self._leaving[node.label] = []
                self.body(node.body)
                out.land(*self._leaving.pop(node.label))
                self._block_ends[node.label] = len(out.code)
            case tree.Leave() if node.label in self._block_ends:  # out of a procedure
                out.emit(Op.JUMP, self._block_ends[node.label])
            case tree.Leave():
                self._leaving[node.label].append(out.emit(Op.JUMP))
            case tree.Do():
                self.routines.call(node.procedure)
            case tree.Move() if node.target.variable.ordered and not isinstance(node, MoveOne):
                self.body(
                    expressions.piles.move(replace(node, how=self.decisions.public.how(node)))
                )
            case tree.Move():
                cards = expressions.value(node.cards)
                source = (
                    expressions.zone_number(node.source) if node.source else out.constant(ANYWHERE)
                )
                target = expressions.zone_number(node.target)
                how = node.how if isinstance(node, MoveOne) else self.decisions.public.how(node)
                out.emit(Op.MOVE, cards, source, target, fault=no_owner(node.target), how=how)
            case tree.Draw():
                self._draw(node)
            case tree.Lot():
                seats = out.constant((1 << out.layout.players) - 1, Type.PLAYERS)
                dealer = expressions.value(node.target)
                self.lot = out.emit(Op.CHANCE, dealer, seats, out.constant(NONE))
            case tree.Shuffle():
                deal = out.home(self.rules.built_in["deal"])[0]
                out.emit(Op.SHUFFLE, deal, expressions.value(node.count))
            case tree.Tell():
                self._tell(node)
            case tree.Count():
                out.emit(Op.TALLY, out.tallies(node.tally), out.constant(1))
            case tree.Choose():
                self.decisions.choose(node, self.body)
            case tree.Finish():
                out.emit(Op.FINISH, expressions.value(node.winners))

    def _assign(self, node: tree.Assign) -> None:
        out, expressions, target = self.out, self.expressions, node.target
        if target.variable is self.rules.built_in["deal"] and self.deal_entry == NONE:
            self.deal_entry = len(out.code)
        home = out.home(target.variable)
        owner = expressions.value(target.owner)
        if (value := expressions.direct(target)) is not None:
            expressions.into(value, node.value)
        else:
            value = expressions.value(node.value)
            out.emit(
                Op.STORE, value, out.arrays(home), owner, at=target.span, fault=no_owner(target)
            )
        if target.variable.kind == "value" and not node.reset:
            text = Text(("", "", ""), ((Type.NUMBER, owner), (target.variable.type, value)))
            out.emit(Op.NOTE, out.notes(Note("value", text, home.start - self._first_value)))

    def _tell(self, node: tree.Tell) -> None:
        out, expressions = self.out, self.expressions
        if node.kind in ("open", "turned over") and (zone := al.zone_read(node.phrase.holes[0])):
            expressions.value(zone)  # faults if its owner is none
            text = Text(("", ""), ((Type.NUMBER, expressions.zone_number(zone)),))
        else:
            text = expressions.text(node.phrase)
        out.emit(Op.NOTE, out.notes(Note(node.kind, text, frame=node.frame)))
        if node.kind == "turned over":
            self.body(expressions.piles.turned_over(node))

    def _draw(self, node: tree.Draw) -> None:
        out, expressions = self.out, self.expressions
        card, cards = out.home(self._dealt)[0], out.scratch(Type.CARDS)
        held, source = expressions.value(node.source), expressions.zone_number(node.source)
        empty = Fault(
            "out-of-cards",
            Text((f"There is no card left in `{node.source.variable.name}` to deal.",)),
            "Deal fewer cards, or test first that it `is not empty`.",
        )
        if node.source.variable.ordered:
            holds_some = out.emit(Op.JUMP_IF, 0, held)
            out.emit(Op.FAIL, fault=empty)
            out.land(holds_some)
            top = tree.PileEnd(Type.CARDS, node.source, al.ONE, True, node.span)
            expressions.into(card, al.first(top))
        else:
            out.emit(Op.CHANCE, card, held, source, fault=empty)
        out.emit(Op.SINGLE, cards, card, card)
        target = expressions.zone_number(node.target)
        how: How = "top" if node.source.variable.ordered else "dealt"
        out.emit(Op.MOVE, cards, source, target, fault=no_owner(node.target), how=how)
        if node.target.variable.ordered:
            self.body(expressions.piles.raised(al.read(self._dealt), node))

    def _counted(self, node: tree.Repeat | tree.Round) -> None:
        out, expressions = self.out, self.expressions
        if isinstance(node, tree.Repeat) and al.is_const(node.count, 1):
            self.body(node.body)
            return
        count = node.count if isinstance(node, tree.Repeat) else al.number(node.count)
        left, body = out.cell(), node.body
        if isinstance(node, tree.Round):
            item = al.read(node.item)
            expressions.into(out.home(node.item)[0], node.start)
            missing = expressions.jumps(al.less(item, al.ZERO), False)
            out.emit(Op.FAIL, fault=nobody("The one to begin"))
            out.land(*missing)
            body = (
                *body,
                tree.Assign(node.span, item, tree.Chart(item.type, (NONE, *node.following), item)),
            )
        expressions.into(left, count)
        going, start = out.scratch(), len(out.code)
        out.emit(Op.LESS, going, out.constant(0), left)
        exit = out.emit(Op.JUMP_UNLESS, 0, going)
        out.emit(Op.SUBTRACT, left, left, out.constant(1))
        rounds = count.value if isinstance(count, tree.Const) else None
        with self.routines.blaming(self.routines.counted(node.span, rounds)):
            self._close_loop(node, body, start, [exit])

    def _close_loop(
        self, node: tree.Statement, body: tree.Body, start: int, exits: list[int]
    ) -> None:
        self.body(body)
        self.out.begin_statement(node.span)
        self.routines.loop_back(start)
        self.out.land(*exits)
