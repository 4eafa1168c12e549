"""Keep a policy from bidding fewer tricks than its trumps are certain to take.

Self-play nearly learns that, but certain tricks are too rare for the last step, and an underbid
can even pay, by insuring a partner's bid. No card player expects one, though. The rules do not say
whether a number is a bid of tricks, so the policy's own play decides: underbids are barred at those
questions where it already makes hardly any.
"""

from ..machine.instructions import NONE
from ..machine.layout import Type
from ..native.code import Function
from ..native.frame import Frame
from ..native.values import Memory, Value
from .facts import facts_of
from .outlook import Outlook

MOST_UNDERBIDS = 0.02  # as a share of the decisions that offer one
_COST_OF_A_TRICK = 1e6  # in score; where every number is too low, the highest is left


def may_underbid(frame: Frame) -> bool:
    facts = facts_of(frame.program)
    return facts.has_tricks and facts.trump is not None and facts.is_named(Type.NUMBER)


def bar_underbids(
    f: Function, frame: Frame, state: Memory, moves: Memory, count: Value, scores: Memory
) -> None:
    at = Outlook(f, frame, state)
    certain, numbers = _certain_tricks(at), at.named(Type.NUMBER)
    with f.count(count) as place:
        number = numbers[moves[place] + 1]
        with f.when((number >= 0) & (number < certain)):  # UNSET is below 0
            scores[place] -= (certain - number) * _COST_OF_A_TRICK


def _certain_tricks(at: Outlook) -> Value:
    """Of the hand's best n trumps, all win but one for each higher trump that is out."""
    f, ranking, most = at.f, at.ranking, at.f.variable(0)
    with f.when(ranking.trump != NONE), f.members(at.own & ranking.cards_of(ranking.trump)) as card:
        above = ranking.above(card)
        winning = 1 + (at.own & above).count() - (at.out & above).count()
        most.set((winning > most).select(winning, most))
    return most.get()
