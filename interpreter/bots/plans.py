"""Sample a deal, and write it as a plan for `worlds.py`.

Most deals are sampled wholly in native code: `solver` finds cards for the steps of the seat's
trace, and a replay makes each unheard move name the cards that then leave the hand. Where the rules
give away more than cards and voids, that fails, and the Python sampler takes over.
"""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random

from ..api.compiled import compiled_game
from ..api.state import State
from ..api.trajectory import arranged_outcomes, trajectory_of
from ..knowledge.information_set import InformationSet, information_set
from ..knowledge.replay import Answer, opening_of
from ..knowledge.sampling import Determinization, NoDeterminization, sample
from ..knowledge.solver import STEP_WORDS, StepRow, solve
from ..knowledge.trace import Trace, trace, visible_words
from ..machine.faces import faces_of
from ..machine.instructions import NONE
from ..native import draws
from ..native.code import Function, Module
from ..native.frame import Field, Frame, signed
from ..native.tiered import TieredModule
from ..native.values import FLAG, POINTER, WIDE, WORD, Memory, Value, Variable
from .worlds import MOVE_WORDS, Freedom, Part, Script, face_order, part_of

_NATIVE_GUESSES = 12  # for each sample
_GUESSES = 100  # in Python for all the samples, so that a game that defies them holds nobody up
_ITERATIONS_PER_NATIVE_SAMPLE = 500
_ITERATIONS_PER_SAMPLE = 2_000
_MOST_SAMPLES = 16
_MOST_EVENTS = 5_000  # in all the Python samples together, since a long deal is slow to sample


class Planner:
    """Makes plans for the seat to move. It takes from the state only what that seat has seen."""

    def __init__(self, frame: Frame, code: TieredModule, state: State, random: Random) -> None:
        assert state.player is not None
        self._frame, self._code, self._state, self._random = frame, code, state, random
        compiled, self._seat = compiled_game(state.game), state.player
        self.legal = [compiled.spelling.exact[move] for move in state.legal_moves()]
        moves, outcomes = trajectory_of(state).moves, arranged_outcomes(state)
        self._trace = trace(compiled.program, state.seed, outcomes, moves, self._seat)
        self._guesses = _GUESSES

    @property
    def deal(self) -> int:
        if self._trace:
            return self._trace.deal
        return self._knowledge.opening(self._knowledge.deals[-1])[0]

    def samples_for(self, iterations: int) -> int:
        """How many plans a search deserves. In between, `draw` varies them."""
        if self._trace:
            return min(_MOST_SAMPLES, 1 + iterations // _ITERATIONS_PER_NATIVE_SAMPLE)
        affordable = min(_MOST_SAMPLES, _MOST_EVENTS // len(self._knowledge.events))
        return min(affordable, 1 + iterations // _ITERATIONS_PER_SAMPLE)

    def plan(self) -> "array[int]":
        """One that is settled. Raises NoDeterminization where no world that fits is soon found."""
        plan = self._from_trace(self._trace) if self._trace else None
        if plan is None:
            self._trace = None
            # The sample need not be mixed, since the native code does that.
            world = sample(self._knowledge, self._random, self._guesses, mixed=False)
            self._guesses = max(0, self._guesses - world.guesses)
            plan = self._from_sample(world)
        if not self._code.call("settle", plan.buffer_info()[0]):
            raise NoDeterminization("The sample does not play again as it did.")
        return plan

    @cached_property
    def _knowledge(self) -> InformationSet:
        machine = trajectory_of(self._state).logged_machine()
        return information_set(machine, self._seat, whole_match=False)

    def _from_trace(self, seen: Trace) -> "array[int] | None":
        program, count = self._frame.program, len(seen.steps) // STEP_WORDS
        blank = self._packed(
            seen.opening,
            {
                Part.TABLE: seen.table,
                Part.DEALT: [0] * seen.dealt,
                Part.MOVES: seen.choices,
                Part.LOOSE: range(len(program.layout.cards)),
            },
        )
        for _ in range(_NATIVE_GUESSES):
            plan, seed = blank[:], self._random.getrandbits(64)
            held = solve(seen.steps, count, len(program.zones), seed)
            if held is None:
                continue
            addresses = (each.buffer_info()[0] for each in (plan, seen.steps, held))
            if self._code.call("fill", *addresses, count, seed):
                return plan
        return None

    def _from_sample(self, world: Determinization) -> "array[int]":
        replay, program = world.replay, self._frame.program
        shuffle, fits = world.paths.substitutes()
        deck, order = range(len(program.layout.cards)), face_order(program)

        def place(answer: Answer) -> int:
            card = program.moves[answer.move].card if answer.card == NONE else answer.card
            return NONE if card is None or answer.known or answer.event <= shuffle else card

        def move(answer: Answer) -> tuple[int, int, int]:
            freedom = Freedom.FIXED
            if not answer.known and answer.card == NONE:
                is_settled = answer.event < replay.knowledge.settled
                freedom = Freedom.SECRET if is_settled else Freedom.WITHHELD
            at = place(answer)
            return answer.move - (0 if at == NONE else order[at]), at, freedom

        dealt = [each for each in replay.answers if each.move == NONE]
        made = [each for each in replay.answers if each.move != NONE]
        return self._packed(
            opening_of(replay.knowledge),
            {
                Part.FITS: (signed(fits.get(card, 0) >> by) for card in deck for by in (0, 64)),
                Part.DEALT: [~each.card if place(each) == NONE else each.card for each in dealt],
                Part.MOVES: (word for each in made for word in move(each)),
                Part.LOOSE: fits,
            },
        )

    def _packed(self, cells: list[int], given: Mapping[Part, Iterable[int]]) -> "array[int]":
        frame, cards = self._frame, len(self._frame.program.layout.cards)
        opening, visible = frame.packed(cells), visible_words(frame, self._seat)
        opening[Field.PC] = NONE
        parts: dict[Part, Iterable[int]] = {
            Part.WORLD: opening,
            Part.OPENING: opening,
            Part.VISIBLE: visible,
            Part.TABLE: visible,
            Part.LEGAL: self.legal,
            Part.FITS: [0, 0] * cards,
            Part.CARDS: range(cards),
            Part.WEIGHING: [0, 0],
            Part.OUTCOMES: given[Part.DEALT],
            **given,
        }
        plan = array("q", [0]) * (len(Part) + 1)
        for part in Part:
            plan[part] = len(plan)
            plan.extend(parts[part])
        plan[len(Part)] = len(plan)
        return plan


def define_fill(module: Module, frame: Frame, play: Function, legal: Function) -> None:
    """`fill(plan, steps, held, count, seed)` makes a plan of a solved trace, if it plays so.

    The plan comes with the trace's choices in place of its moves.
    """
    f = module.function("fill", POINTER, POINTER, POINTER, WORD, WORD)
    _Filling(f, frame, Script(f, frame, f.arguments[0], play, legal)).define()


class _Filling:
    def __init__(self, f: Function, frame: Frame, script: Script) -> None:
        self.f, self.frame, self.program, self.script = f, frame, frame.program, script
        self.plan, self.steps, held, self.count, seed = f.arguments
        self.held, self.random = held.of(WIDE), f.variable(seed)
        self.deck = StepRow(self.steps, 0).allowed.get()
        self.zones = script.state.at(frame.offsets[0]).of(frame.sets)
        self.since, self.loose = f.variable(), f.variable(kind=WIDE)

    def define(self) -> None:
        f, script = self.f, self.script
        self._find_loose_cards()
        self._list_places()
        script.begin()
        moves, words = part_of(self.plan, Part.MOVES)
        with f.count(words.quotient(MOVE_WORDS)) as at:
            entry = moves.at(MOVE_WORDS * at)
            move, step, is_partial = f.variable(entry[0]), entry[1], entry[2]
            entry[1], entry[2] = NONE, Freedom.FIXED
            with f.when(move == NONE):
                planned = self._guess_move(move, step, is_partial)
                card = planned.select(planned.lowest(), self._cards()[move])
                entry[0], entry[2] = move, planned.select(Freedom.FIXED, Freedom.SECRET)
                with f.when((card != NONE) & (step >= self.since)):
                    entry[0], entry[1] = move - f.table(face_order(self.program))[card], card
            script.play(move)
        with f.count(len(self.program.zones)) as zone:
            played, solved = self.zones[zone], self.held[zone].to(self.frame.sets)
            distinct = faces_of(self.program).distinct
            script.reject_if(played != solved if distinct else played.count() != solved.count())
        script.compare_table(is_noting=f.constant(False, FLAG))
        script.compare_offers()
        script.accept()

    def _find_loose_cards(self) -> None:
        """Those unseen since a shuffle: the one that leaves the most in doubt outside the stock."""
        f, stock = self.f, self.program.stock
        in_stock, sighted = f.variable(self.held[stock], WIDE), f.variable(0, WIDE)
        most = f.variable(0)
        with f.count(self.count) as back:
            at = self.count - 1 - back
            step, loose = StepRow(self.steps, at), in_stock & ~sighted
            is_shuffle = (at == 0) | (step.target == stock) & (step.source != stock)
            in_doubt = (loose & ~self.held[stock]).count()
            with f.when(is_shuffle & (in_doubt >= most)):
                most.set(in_doubt)
                self.since.set(at + 1)
                self.loose.set(loose)
            is_seen = (step.size != NONE) & (step.allowed != self.deck)
            sighted.set(sighted | is_seen.select(step.cards, 0))
            crosses = (step.source == stock) ^ (step.target == stock)
            in_stock.set(in_stock ^ crosses.select(step.cards, 0))

    def _list_places(self) -> None:
        f, plan = self.f, self.plan
        fits, (dealt, _) = part_of(plan, Part.FITS)[0].of(WIDE), part_of(plan, Part.DEALT)
        end, outcomes = plan.slot(Part.LOOSE + 1), f.variable(0)
        end.set(plan[Part.LOOSE])
        with f.members(self.loose.get()) as card:
            plan[end], fits[card] = card, self.deck
            end.set(end + 1)
        with f.count(self.count) as at:
            step = StepRow(self.steps, at)
            with f.when(step.is_dealt):
                card, is_place = (
                    step.cards.lowest(),
                    (step.allowed == self.deck) & (at >= self.since),
                )
                dealt[outcomes] = is_place.select(card, ~card)
                outcomes.set(outcomes + 1)
            with f.when((step.size == NONE) & (at >= self.since)), f.members(step.cards) as card:
                fits[card] &= step.allowed

    def _cards(self) -> Memory:
        """By move: the face that it names, or NONE."""
        return self.f.table(
            [NONE if each.card is None else each.card for each in self.program.moves]
        )

    def _copies(self, move: Value) -> Value:
        return self.f.table([0, *faces_of(self.program).copies], WIDE)[self._cards()[move] + 1]

    def _guess_move(self, move: Variable, first: Value, is_partial: Value) -> Value:
        """The first that names a card about to leave, or else any. Gives that card, as a set."""
        f, moves, count = self.f, self.script.moves, self.script.list_moves()
        offered, best = f.variable(0, WIDE), f.variable(NONE)
        with f.count(count) as at:
            offered.set(offered | self._copies(moves[at]))
        leaving = self._leaving(offered.get(), first)
        partial = f.table([each.is_partial for each in self.program.moves])
        with f.count(count) as at:
            merit = (self._copies(moves[at]) & leaving).select(2**32, draws.draw(self.random))
            with f.when((merit > best) & (partial[moves[at]] == is_partial)):
                best.set(merit)
                move.set(moves[at])
        self.script.reject_if(best == NONE)
        planned: Value = self._copies(move) & leaving
        return planned

    def _leaving(self, offered: Value, first: Value) -> Value:
        """The cards on offer that next go to another zone, unless chance takes one before."""
        f, at, leaving = self.f, self.f.variable(first), self.f.variable(0, WIDE)
        with f.loop() as loop:
            loop.leave_if((at >= self.count) | (leaving != 0))
            step = StepRow(self.steps, at)
            holds_some = self.zones[step.source] & offered.to(self.frame.sets) != 0
            with f.when(holds_some & (step.source != step.target)):
                loop.leave_if(step.is_dealt)
                leaving.set(step.cards & offered)
            at.set(at + 1)
        return leaving.get()
