"""What a match or a playout is worth to each seat, in IR."""

from .. import limits
from ..machine.payoff import WIN
from .code import Function
from .frame import Field, Frame, Stop
from .values import REAL, Memory, Operand, Value

HORIZONS = (0, 1, 3, 7)  # the deals after its own that a playout may need before anybody scores
BONUS_FOR_WINS_ALONE = 3  # in deviations, so that a win outweighs any likely gain in score
_MOST_STEPS = 1_000_000  # in one playout


def cut_short(state: Memory, decisions: int) -> tuple[int, int]:
    """Let the machine's limits end a long playout. Gives the decisions and steps it starts at."""
    counted = limits.DECISIONS_PER_GAME - decisions, limits.STEPS_PER_GAME - _MOST_STEPS
    state[Field.DECISIONS], state[Field.STEPS] = counted
    return counted


def gains(frame: Frame, before: Memory, after: Memory) -> list[Value]:
    """By seat: how far its score has moved in the direction that wins."""
    pairs = zip(_signed_scores(frame, before), _signed_scores(frame, after), strict=True)
    return [later - earlier for earlier, later in pairs]


def _signed_scores(frame: Frame, state: Memory) -> list[Value]:
    """By seat, such that more is better."""
    sign = -1 if frame.program.lowest_wins else 1
    return [sign * state[frame.offsets[cell]] for cell in frame.program.score_cells]


def match_payoffs(f: Function, frame: Frame, game: Memory) -> list[Value]:
    """By seat, as `machine/payoff.py` pays for a match that has ended."""
    program, seats = frame.program, range(frame.program.layout.players)
    if program.names_winners:
        worth = [WIN * (game[Field.WINNERS] >> seat & 1) for seat in seats]
    else:
        worth = _signed_scores(frame, game)
    if program.layout.sides > 1:
        baseline = sum(worth, f.constant(0)) / len(worth)
    else:
        baseline = (game[Field.STATUS] == Stop.OVER).select(WIN / 2 * program.names_winners, 0.0)
    return [each - baseline for each in worth]


def playout_payoffs(
    f: Function, frame: Frame, before: Memory, after: Memory, win_bonus: Operand
) -> Memory:
    """Reals by seat: its gain on the mean score, and its share of the win bonus at the end.

    In a game that pays for wins alone, the gain stands in for them only until the match ends.
    Where all are on one side the whole gain counts, and a loss costs what a win would pay.
    """
    program, gained = frame.program, gains(frame, before, after)
    players, winners = program.layout.players, after[Field.WINNERS]
    ended = after[Field.STATUS] == Stop.OVER
    if program.layout.sides > 1:
        mean, share = sum(gained, f.constant(0)) / players, winners.count() / players
    else:
        mean = f.constant(0) / players
        share = ended / 2 if program.names_winners else winners.count() / players
    payoffs = f.array(players, REAL)
    for seat, gain in enumerate(gained):
        won = winners >> seat & 1
        lead = ended.select(0.0, gain - mean) if program.names_winners else gain - mean
        payoffs[seat] = lead + WIN * win_bonus * (won - share)
    return payoffs
