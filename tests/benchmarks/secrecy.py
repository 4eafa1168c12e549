"""Try the laws of secrecy on generated rule files.

python tests/benchmarks/secrecy.py general|secretive FILES [the first file's seed]
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.generated import rules_from_seed
from support.laws import try_laws
from support.machines import loaded
from support.secretive import secretive_rules

GENERATORS = {"general": rules_from_seed, "secretive": secretive_rules}


def main(generator, files, first=0):
    counts = Counter()
    for seed in range(first, first + files):
        game = loaded(GENERATORS[generator](seed))
        try:
            counts += try_laws(game, seed, natively=True) if game else Counter(["do not load"])
        except AssertionError as error:
            counts["broken"] += 1
            print(f"file {seed}: {error}", flush=True)
    print(", ".join(f"{name}: {count:,}" for name, count in counts.items()))
    return bool(counts["broken"])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])))
