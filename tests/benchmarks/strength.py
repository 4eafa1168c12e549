"""How often one bot beats another, and by how much.

Every seed is played once with BOT on each side in turn, and RIVAL on all the others. The lead is
BOT's score over its rivals' mean, for each deal, in the direction that wins. Intervals are of 95%.
"""

import argparse
import json
import math
import statistics
import subprocess
import time
from collections import Counter

import adut
from adut.api.compiled import compiled_game
from adut.bots import Turn, make_bots
from adut.link.files import bundled
from adut.machine.machine import Machine
from adut.playtest.intervals import student, wilson

# It uses only what the first release has. A seed gives the same deals in every release.
ANSWERING = """
import json, sys, time, adut
from adut.bots import Turn, make_bots
(bot,), game = make_bots(sys.argv[1], 1), adut.load(sys.argv[2])
for line in sys.stdin:
    seed, moves = json.loads(line)
    state = state if seed is None else game.start(seed)
    for move in moves:
        state.play(move)
    began = time.thread_time()
    print(json.dumps([bot.choose(Turn(state)), time.thread_time() - began]), flush=True)
"""


class Here:
    def __init__(self, spec):
        (self.bot,) = make_bots(spec, 1)

    def timed_move(self, state, moves):
        began = time.thread_time()
        return self.bot.choose(Turn(state)), time.thread_time() - began


class Elsewhere:
    """A bot of the Adut that another Python has."""

    def __init__(self, python, spec, game):
        command, pipe = [python, "-P", "-c", ANSWERING, spec, game], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.state, self.told = None, 0

    def timed_move(self, state, moves):
        is_new = state is not self.state
        news = [state.seed, moves] if is_new else [None, moves[self.told :]]
        self.state, self.told = state, len(moves)
        print(json.dumps(news), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def play(game, seed, side, bots, most_deals, seconds, turns):
    """Whether the side won alone, its lead, and the deals played."""
    state, moves, program = game.start(seed), [], compiled_game(game).program
    twin = Machine(program, state.seed)  # it tells the deal's number, and does no work for a bot
    while state.player is not None and twin.cells[program.deal_cell] <= most_deals:
        bot, (move, *others) = bots[state.player not in side], state.legal_moves()
        if others:
            move, taken = bot.timed_move(state, moves)
            seconds[bot] += taken
            turns[bot] += 1
        state.play(move)
        twin.play(compiled_game(game).spelling.exact[move])
        moves.append(move)
    others = [score for seat, score in enumerate(state.scores) if seat not in side]
    lead = state.scores[side[0]] - statistics.fmean(others or [0])
    deals = min(twin.cells[program.deal_cell], most_deals)
    return state.winners == side, -lead if program.lowest_wins else lead, deals


def mean_and_error(samples):
    return ratio_and_error(samples, [1] * len(samples))


def ratio_and_error(leads, deals):
    ratio = sum(leads) / sum(deals)
    spread = statistics.stdev(
        lead - ratio * count for lead, count in zip(leads, deals, strict=True)
    )
    error = student(0.975, len(leads) - 1) * spread * math.sqrt(len(leads)) / sum(deals)
    return f"{ratio:+.2f} ± {error:.2f}"


def duel(name, given):
    game, most_deals = adut.load(name), given.deals or math.inf
    python, seconds, turns = given.rival_python, Counter(), Counter()
    bots = Here(given.bot), Elsewhere(python, given.rival, name) if python else Here(given.rival)
    play(game, -1, game.sides[0], bots, 1, Counter(), Counter())  # trains and compiles
    rounds = [
        [play(game, seed, side, bots, most_deals, seconds, turns) for side in game.sides]
        for seed in range(max(2, math.ceil(given.matches / len(game.sides))))
    ]
    wins, leads, deals = ([sum(one[at] for one in each) for each in rounds] for at in range(3))
    games = len(rounds) * len(game.sides)
    share = wilson(sum(wins) / games, games)
    won = f"won {sum(wins) / games:6.1%} ({share.low:.1%} to {share.high:.1%}) of {games}"
    times = " and ".join(f"{1000 * seconds[bot] / max(turns[bot], 1):.2f}" for bot in bots)
    print(
        f"{name:20} {len(game.sides)} sides  {'' if given.deals else won}  "
        f"lead {ratio_and_error(leads, deals)} in {sum(deals)} deals  {times} ms a move",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot")
    parser.add_argument("rival")
    parser.add_argument("matches", type=int)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--deals", type=int, help="stop each match after so many deals")
    parser.add_argument("--rival-python", help="the Python of the release that RIVAL comes from")
    given = parser.parse_args()
    for name in given.games or bundled():
        duel(name, given)
