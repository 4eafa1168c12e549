"""Hold native observations and native sight to the Python account, on many games.

python tests/benchmarks/observations.py [FILES of each made-up kind]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import adut
from adut.api.compiled import compiled_game
from support import BUNDLED
from support.generated import rules_from_seed
from support.machines import loaded
from support.observations import observations_agree
from support.recall import sight_agrees
from support.secretive import secretive_rules


def compare(name, game, seeds, most, share):
    try:
        sight_agrees(compiled_game(game).program, seeds, most)
        return observations_agree(game, seeds, most, share)
    except AssertionError as error:
        print(f"{name} differs: {error}"[:500], flush=True)
        return 0


if __name__ == "__main__":
    files = range(int(sys.argv[1]) if sys.argv[1:] else 100)
    vectors = sum(compare(name, adut.load(name), range(2), 150, 0.25) for name in BUNDLED)
    print(f"{vectors:,} vectors agree in {len(BUNDLED)} bundled games", flush=True)
    for generator in (rules_from_seed, secretive_rules):
        games = {f"{generator.__name__}({seed})": loaded(generator(seed)) for seed in files}
        counts = [compare(name, game, range(3), 15, 1) for name, game in games.items() if game]
        print(f"{sum(counts):,} vectors agree in {len(counts)} files of {generator.__name__}")
