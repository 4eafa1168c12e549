"""Adut beside OpenSpiel's C++ on one core: one deal of random play under the same rules.

    python tests/benchmarks/speed.py [SECONDS for each timing] [playtest|trained|loop]

The two are timed in turn, in processor time, and the best of several rounds counts for each.
"""

import random
import sys
import time

import pyspiel

import adut
from adut.playtest import simulate

ROUNDS = 5
GAMES = [
    ("hearts", {"passing": False}, "hearts(pass_cards=false)"),
    ("hearts", {"passing": True}, "hearts(pass_cards=true)"),
    ("oh_hell", {"players": 3, "hand_size": 10}, "oh_hell(players=3,num_tricks_fixed=10)"),
    ("spades", {"spade_leads": "last"}, "spades"),
    ("euchre", {}, "euchre"),
    ("bridge", {}, "bridge(use_double_dummy_result=false)"),
    ("skat", {}, "skat"),  # the peer has no auction and no game values
    ("cribbage", {"deals": None}, "cribbage"),  # whole matches, since the peer plays no less
    ("gin_rummy", {}, "gin_rummy"),
]


def rate(work, deals):
    began = time.process_time()
    work(deals)
    return deals / (time.process_time() - began)


def race(name, ours, theirs, seconds, digits=1):
    """Each is a function that plays so many deals."""
    sizes = []
    for work in (ours, theirs):
        work(200)  # compiles
        deals = 200
        while deals < (speed := rate(work, deals)) * seconds / 4:
            deals *= 4
        sizes.append(int(speed * seconds))
    rounds = [(rate(ours, sizes[0]), rate(theirs, sizes[1])) for _ in range(ROUNDS)]
    adut_rate, peer_rate = map(max, zip(*rounds, strict=True))
    ratio = f"{adut_rate / peer_rate:8.{digits}f}"
    print(f"{name:48}{adut_rate:12,.0f}{peer_rate:12,.0f}{ratio}", flush=True)


def playtests(seconds, games=GAMES, bot="random"):
    for name, options, peer_name in games:
        game, peer = adut.load(name, **{"deals": 1, **options}), pyspiel.load_game(peer_name)
        simulate(game, 20_000, bots=bot, seed=1, jobs=1)  # long enough for the optimiser to be used
        bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.players)]

        def ours(deals, game=game):
            simulate(game, deals, bots=bot, seed=1, jobs=1)

        def theirs(deals, peer=peer, bots=bots):
            for seed in range(deals):
                pyspiel.evaluate_bots(peer.new_initial_state(), bots, seed)

        settings = " ".join(f"{option}={value}" for option, value in options.items())
        race(f"simulate {name} {settings}, {bot}", ours, theirs, seconds)


def trained(seconds):
    """The peer still plays at random. The effort changes the weights, and not their number."""
    playtests(seconds, GAMES[:2], "trained@0.05")


def loops(seconds):
    game, peer = adut.load("hearts", deals=1, passing=False), pyspiel.load_game(GAMES[0][2])
    pick = random.Random(1).choice

    def ours(deals):
        for seed in range(deals):
            state = game.start(seed)
            while state.player is not None:
                state.play(pick(state.legal_moves()))

    def theirs(deals):
        for _ in range(deals):
            state = peer.new_initial_state()
            while not state.is_terminal():  # its chance is uniform, so this is the quickest way
                state.apply_action(pick(state.legal_actions()))

    race("legal_moves() and play() on hearts", ours, theirs, seconds)


if __name__ == "__main__":
    seconds = float(sys.argv[1]) if sys.argv[1:] else 0.5
    print(f"{'deals a second':48}{'Adut':>12}{'OpenSpiel':>12}{'ratio':>8}")
    for part, run in (("playtest", playtests), ("trained", trained), ("loop", loops)):
        if sys.argv[2:] in ([], [part]):
            run(seconds)
