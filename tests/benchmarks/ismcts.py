"""`search` beside OpenSpiel's C++ ISMCTSBot, on one deal of Hearts without passing.

    python tests/benchmarks/ismcts.py speed [DEALS]
    python tests/benchmarks/ismcts.py strength [DEALS] [MILLISECONDS a move] [UCT_C]

Speed is timed at the second card, in processor time. Adut's time includes drawing its samples, but
not compiling. For strength, each deal is played twice, with two seats for each bot and
the seats exchanged, and each gets the iterations that take it that long in a few trial deals.
"""

import random
import statistics
import sys
import time
from collections import Counter

import pyspiel
from strength import mean_and_error

import adut
from adut.api.compiled import compiled_game
from adut.bots import Turn, make_bots
from adut.bots.halving import searcher
from adut.knowledge.trace import tracer

GAME = adut.load("hearts", deals=1, passing=False)
PEER = pyspiel.load_game("hearts(pass_cards=false)")
NAMES = ["adut", "openspiel"]
CARDS = [rank + suit for rank in [*map(str, range(2, 11)), *"JQKA"] for suit in "CDHS"]


def dealt(seed):
    """The same deal in both engines, with the forced first card played."""
    deck = random.Random(seed).sample(CARDS, len(CARDS))
    ours, theirs = GAME.start(seed, dealer=3, shuffles=[deck]), PEER.new_initial_state()
    theirs.apply_action(0)  # no passing
    for card in deck:
        theirs.apply_action(CARDS.index(card))
    play(ours, theirs, "2C")
    return ours, theirs


def play(ours, theirs, card):
    assert ours.player == theirs.current_player()
    assert sorted(ours.legal_moves()) == sorted(CARDS[each] for each in theirs.legal_actions())
    ours.play(card)
    theirs.apply_action(CARDS.index(card))


def contestants(seed, our_iterations, their_iterations, uct_c):
    search = make_bots(f"search:{our_iterations}", 1)[0]
    peer = pyspiel.ISMCTSBot(
        seed,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c,
        their_iterations,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
    )
    return {
        "adut": lambda ours, _: search.choose(Turn(ours)),
        "openspiel": lambda _, theirs: CARDS[peer.step(theirs)],
    }


def compile_ahead():
    program = compiled_game(GAME).program
    for _, code in (searcher(program, None), tracer(program)):
        code.optimise()
    contest([0], [1, 10], 10)


def seconds_per_move(deals, ours, theirs):
    positions = [each for each in map(dealt, range(deals)) if len(each[0].legal_moves()) > 1]
    compile_ahead()
    spent = Counter()
    for position in positions:
        for name, choose in contestants(1, ours, theirs, 10).items():
            began = time.process_time()
            choose(*position)
            spent[name] += (time.process_time() - began) / len(positions)
    return spent["adut"], spent["openspiel"]


def speed(deals=20):
    print(f"{'iterations a move':>18}{'adut /s':>12}{'openspiel /s':>14}{'ratio':>8}")
    for iterations in (200, 2_000, 20_000):
        ours, theirs = (iterations / each for each in seconds_per_move(deals, *[iterations] * 2))
        print(f"{iterations:18,}{ours:12,.0f}{theirs:14,.0f}{ours / theirs:8.1f}", flush=True)


def contest(seeds, budgets, uct_c):
    """For each bot: its seconds a move, and its mean penalty points in each deal."""
    spent, moves, points = Counter(), Counter(), {name: [] for name in NAMES}
    for seed in seeds:
        bots, taken = contestants(seed, *budgets, uct_c), Counter()
        for seating in (NAMES * 2, NAMES[::-1] * 2):
            ours, theirs = dealt(seed)
            while ours.player is not None:
                name, (card, *others) = seating[ours.player], ours.legal_moves()
                if others:
                    began = time.process_time()
                    card = bots[name](ours, theirs)
                    spent[name] += time.process_time() - began
                    moves[name] += 1
                play(ours, theirs, card)
            for name, score in zip(seating, ours.scores, strict=True):
                taken[name] += score / GAME.players
        for name in NAMES:
            points[name].append(taken[name])
    return [spent[name] / moves[name] for name in NAMES], list(points.values())


def strength(deals=200, milliseconds=20, uct_c=10):
    compile_ahead()
    budgets = [2_000, 500]
    for _ in range(5):
        took, _ = contest(range(deals, deals + 2), budgets, uct_c)
        budgets = [int(n * milliseconds / 1000 / t) for n, t in zip(budgets, took, strict=True)]
    took, points = contest(range(deals), budgets, uct_c)
    for name, iterations, seconds, each in zip(NAMES, budgets, took, points, strict=True):
        print(
            f"{name:10}{iterations:7,} iterations, {1000 * seconds:5.1f} ms a move, "
            f"{statistics.fmean(each):.2f} penalty points a deal"
        )
    print("difference", mean_and_error([one - other for one, other in zip(*points, strict=True)]))


if __name__ == "__main__":
    if sys.argv[1:2] not in (["speed"], ["strength"]):
        sys.exit(__doc__)
    {"speed": speed, "strength": strength}[sys.argv[1]](*map(int, sys.argv[2:]))
