"""How `adut simulate` starts and scales, by the clock. Run it on an idle machine with two cores.

python tests/benchmarks/scaling.py [GAMES of Odynadtsiat in the smaller run]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import adut
from adut.api.compiled import compiled_game
from adut.playtest import Measure, simulate

ROUNDS = 3


def command(*words):
    """The seconds that it takes, and its peak memory in MB."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "adut", "simulate", *map(str, words)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def playing(games, jobs):
    began = time.perf_counter()
    simulate(adut.load("odynadtsiat"), games, seed=1, jobs=jobs)
    return time.perf_counter() - began


def asking(games):
    """Processor time with a grouped measure, against that without."""
    game, seconds = adut.load("forhend_i_bekhend"), {}
    for measures in [(), (Measure("errors is 0", per="hand", by="bid"),)] * (ROUNDS + 1):
        began = time.process_time()
        simulate(game, games, seed=1, jobs=1, measures=measures)
        seconds[measures] = min(time.process_time() - began, seconds.get(measures, float("inf")))
    plain, measured = seconds.values()
    print(f"Forhend i Bekhend with `errors is 0` by bid: {measured / plain:.2f} times the time")


def first_result(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edited.game")
        text = compiled_game(adut.load(name)).book.source.text
        seconds = []
        for edit in range(ROUNDS):
            path.write_text(f"{text}\nphase edit: add {edit + 1} to score of dealer\n", "utf-8")
            seconds.append(command(path, "--jobs", 1)[0])
    print(f"10,000 games of {name}, just edited, from start to finish: {min(seconds):.2f} s")


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 200_000
    for name in ("forhend_i_bekhend", "odynadtsiat"):
        first_result(name)
    # Before this process grows: a child's peak counts what it had before it began the command.
    memory = [command("odynadtsiat", "-n", n, "--jobs", 1)[1] for n in (games, 10 * games)]
    print(f"Peak memory for {games:,} games: {memory[0]:.0f} MB; ten times: {memory[1]:.0f} MB")
    playing(20_000, 1)  # long enough for the optimiser to be used
    runs = ((games, 1), (10 * games, 1), (10 * games, 2))
    rounds = [[playing(*run) for run in runs] for _ in range(ROUNDS)]
    few, many, shared = map(min, zip(*rounds, strict=True))
    print(
        f"{games / few:,.0f} games a second; ten times the games: {many / few:.1f} times the time"
    )
    print(f"Two jobs: {many / shared:.2f} times one job")
    asking(20_000)
