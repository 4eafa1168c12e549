"""A bot against `random` in each bundled game, with every seed played from every side.

python tests/benchmarks/against_random.py BOT [GAME...]
"""

import sys

import adut
from adut.link.files import bundled
from adut.playtest.strength import trial
from adut.playtest.tables import mean_text, share_text

SECONDS = 5

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    bot, *names = sys.argv[1:]
    for name in names or bundled():
        found = trial(adut.load(name), bot, "random", SECONDS, jobs=1)
        both = found.bot, found.rival
        cells = [
            *(share_text(each.wins) for each in both),
            *(mean_text(each.score) for each in both),
        ]
        print(f"| `{name}` | {found.games:,} | {' | '.join(cells)} |", flush=True)
