"""Whether the trained bot bids like a card player, in self-play.

python tests/benchmarks/bidding.py [BOT] [DEALS] [GAME...]
"""

import sys
from collections import Counter

import adut
from adut.api.compiled import compiled_game
from adut.bots import Turn, make_bots
from adut.machine.instructions import members
from adut.machine.machine import Machine

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def self_play(name, bot, deals, *, moves=None):
    """The machine before each move of a match's first deal with that move, and after the last."""
    game = adut.load(name)
    compiled = compiled_game(game)
    for seed in range(deals):
        state, machine, history = game.start(seed), Machine(compiled.program, seed), []
        while machine.cells[compiled.program.deal_cell] == 1 and len(history) != moves:
            move = bot.choose(Turn(state))
            history.append((machine.clone(), move))
            state.play(move)
            machine.play(compiled.spelling.exact[move])
        yield history, machine


def value(machine, name):
    return next(machine.cells[each.cell] for each in machine.program.values if each.name == name)


def heights(machine, suit):
    """The ranks that the seat to move holds in a suit, from 0 for the two, the highest first."""
    cards = (machine.program.layout.cards[at] for at in members(machine.cells[machine.player]))
    held = (RANKS.index(card.spelling[:-1]) for card in cards if card.spelling.endswith(suit))
    return sorted(held, reverse=True)


def certain_tricks(spades):
    """Of its best n spades, all win but one for each higher spade that the others hold."""
    return max((n - (13 - height - n) for n, height in enumerate(spades, 1)), default=0)


def is_plain_nil(machine):
    """At most three spades, none above the 8, and every suit low enough to duck three times."""
    spades = heights(machine, "S")
    suits = [heights(machine, suit)[::-1] for suit in "SHDC"]
    ducks = all(rank <= most for suit in suits for rank, most in zip(suit, (3, 6, 8), strict=False))
    return len(spades) <= 3 and max(spades, default=0) <= 6 and ducks


def spades(bot, deals):
    counts = Counter()
    for history, _ in self_play("spades", bot, 10 * deals, moves=4):
        for turn, (machine, move) in enumerate(history):
            # A partner's bid can forbid the right one, or make a second nil unwise.
            partner = int(history[turn - 2][1]) if turn > 1 else None
            certain = min(certain_tricks(heights(machine, "S")), 13 - (partner or 0))
            plain = is_plain_nil(machine) and partner != 0
            counts.update(bids=1, under=int(move) < certain, nil=move == "0", tricks=int(move))
            counts.update(plain=plain, plain_nil=plain and move == "0")
    print(
        f"Spades: {counts['under']} of {counts['bids']} bids were under the certain tricks. "
        f"Nil on {counts['plain_nil']} of {counts['plain']} plain nil hands, "
        f"{counts['nil']} in all. The mean bid was {counts['tricks'] / counts['bids']:.2f}."
    )


def contracts(name, bot, deals, level):
    made, levels = 0, Counter()
    for history, after in self_play(name, bot, deals):
        last, _ = history[-1]
        if (declarer := value(last, "declarer")) >= 0:
            levels[level(last)] += 1
            made += after.cells[after.program.score_cells[declarer]] > 0
    print(
        f"{name.title()}: {levels.total()} contracts in {deals} deals, {made} made. "
        + ", ".join(f"{each}: {count}" for each, count in sorted(levels.items()))
    )


def bridge(bot, deals):
    contracts("bridge", bot, deals, lambda machine: f"level {value(machine, 'contract')}")


def skat(bot, deals):
    contracts("skat", bot, deals, lambda at: at.program.layout.suits[value(at, "trump")].name)


if __name__ == "__main__":
    spec, deals, *names = sys.argv[1:] + ["trained", "1000"][len(sys.argv) - 1 :]
    (bot,) = make_bots(spec, 1)
    for name in names or ("spades", "bridge", "skat"):
        {"spades": spades, "bridge": bridge, "skat": skat}[name](bot, int(deals))
