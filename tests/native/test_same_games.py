"""The native machine plays just the games that the Python machine does."""

from array import array
from functools import cache

import pytest
from hypothesis import assume, given, settings

import adut
from adut import limits
from adut.api.compiled import compiled_game
from adut.machine.chance import Arranged
from adut.machine.machine import Machine
from adut.native import frame, host
from adut.native.compiled import Compiled
from adut.native.frame import Field, Stop
from adut.native.policy import Policy, played
from adut.native.stepping import define_play, define_playout
from support import EVERY_GAME, SOME_BUNDLED, game_of
from support.generated import made_up_rules
from support.machines import (
    SMALL_LIMITS,
    batches_agree,
    loaded,
    mutant,
    routines,
    steps_agree,
)

RAGGED = """
use french
players 2
deck { ranks A K (2 copies) }
phase deal: deal 2 cards to each hand
phase play: each player: ask player "?" to choose a card from hand { add 1 to score }
end three when deal is 3
"""


@pytest.fixture
def small_limits(monkeypatch):
    for name, value in SMALL_LIMITS.items():
        monkeypatch.setattr(limits, name, value)


@pytest.fixture
def unoptimised(monkeypatch):
    """As for very large rules. It also compiles in a fraction of the time."""
    monkeypatch.setattr(frame, "_LONGEST_OPTIMISED", 0)


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_whole_games_of_every_bundled_game(name, request):
    if not EVERY_GAME and name not in ("euchre", "golf"):
        request.getfixturevalue("unoptimised")
    short = {"deals": 2} if "deals" in adut.load(name).options else {}
    program = compiled_game(adut.load(name, **short)).program
    assert batches_agree(program, range(2**64 - 1, 2**64), 1500, [Policy.RANDOM]) == {"OVER"}


@pytest.mark.parametrize("name", ["scarto", "euchre"] if EVERY_GAME else ["scarto"])
def test_move_by_move(name):
    steps_agree(compiled_game(adut.load(name)).program, range(2), 200)


@pytest.mark.parametrize("seed", range(8 if EVERY_GAME else 3))
def test_mutants_of_bundled_games(small_limits, unoptimised, seed):
    assert batches_agree(compiled_game(mutant(seed)).program, range(2), 60)


@given(made_up_rules())
@settings(max_examples=4 if EVERY_GAME else 2)
def test_made_up_rules(text):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SMALL_LIMITS.items():
            patch.setattr(limits, name, value)
        game = loaded(text)
        assume(game)
        batches_agree(compiled_game(game).program, range(2), 40)


FAULTS = """
use french
players 2
deck { ranks A K 30..1 }
value big: number = 46341
value nobody: player
value mark per player: number = 0
table steps { 0: 1 }
phase play {
  ask dealer "?" {
    may overflow: add big * big to score of dealer
    may underflow: set big to 0 - 2147483647 - deal
    may divide: set big to big mod (deal - 1)
    may read: set big to mark of nobody
    may write: set mark of nobody to 1
    may give: move hearts to hand of nobody
    may look_up: set big to steps of deal
    may spin: repeat until big is 0: set big to 1
    may exhaust: deal 65 cards to each hand
    may stall: ask dealer "?" to choose a card from hand { }
    may round: set score of dealer to (0 - big) / 10 * 100 + (0 - big) mod 10 + big mod (0 - 10)
    may dawdle: repeat until big is 0 { repeat 900 times { }; ask dealer "?" { may wait } }
  }
}
end once when deal is 1
"""


def test_every_kind_of_fault_and_limit(small_limits):
    program = compiled_game(game_of(FAULTS)).program
    assert batches_agree(program, range(60), 100, [Policy.RANDOM]) == {
        *("overflow", "division-by-zero", "nobody", "table-gap", "endless-loop"),
        *("out-of-cards", "dead-end", "OVER", "UNFINISHED"),
    }
    steps_agree(program, range(40), 100)


def test_the_policies_differ_as_they_are_named():
    program = compiled_game(game_of(RAGGED)).program
    assert batches_agree(program, range(8), 100) == {"OVER"}
    for seed in range(8):
        legal = Machine(program, seed).legal()
        assert played(program, seed, Policy.FIRST)[1][0] == legal[0]
        assert played(program, seed, Policy.LAST)[1][0] == legal[-1]


@cache
def ragged():
    return routines(compiled_game(game_of(RAGGED)).program, define_play, define_playout)


def scripted(outcomes):
    (layout, code), script = ragged(), array("q", outcomes)
    state = layout.blank(7)
    state[Field.SCRIPT], state[Field.SCRIPT_LEFT] = script.buffer_info()
    return code["play"].call(state.buffer_info()[0], 0), layout, state


def test_a_script_answers_chance_before_the_seed_does():
    program = compiled_game(game_of(RAGGED)).program
    outcomes = (1, 4, 4, 15)  # the dealer, a card and its equal, and one more
    stop, layout, state = scripted(outcomes)
    machine = Machine(program, 7, Arranged(outcomes))
    assert stop == Stop.DECISION
    assert [layout.read(state, hand) for hand in (0, 1)] == machine.cells[:2]
    assert machine.cells[0] == 1 << 4 | 1 << 15


@pytest.mark.parametrize("outcomes", [(2,), (0, 4, 4, 4), (0, 16), (0, 64), (0, -1)])
def test_a_script_that_cannot_happen_is_refused(outcomes):
    assert scripted(outcomes)[0] == Stop.MISFIT


@pytest.mark.parametrize(
    "last_deal, stop, score", [(1, Stop.PAUSED, 1), (2, Stop.PAUSED, 2), (3, Stop.OVER, 3)]
)
def test_a_playout_ends_with_its_last_deal(last_deal, stop, score):
    layout, code = ragged()
    program = layout.program
    state = layout.of(Machine(program, 1))
    assert code["playout"].call(state.buffer_info()[0], 5, last_deal) == stop
    assert [layout.read(state, cell) for cell in program.score_cells] == [score, score]


def test_a_long_batch_comes_back_in_parts(monkeypatch):
    monkeypatch.setattr("adut.native.batch._STEPS_PER_CALL", 1_000)
    parts = list(Compiled(compiled_game(game_of(RAGGED)).program).batch(99).play(range(3, 300, 3)))
    assert len(parts) > 5
    assert [seed for part in parts for seed in part.seeds] == list(range(3, 300, 3))


def test_rules_that_the_optimiser_cannot_finish_are_compiled_as_they_stand(monkeypatch):
    """LLVM needs minutes for this chain of remainders."""
    monkeypatch.setattr(host, "_SECONDS_TO_OPTIMISE", 0.3)
    steps = "add mark * deal mod 3 to mark\n" * 150
    rules = "use french\nplayers 4\nvalue mark per player: number = 1\nend two when deal is 2\n"
    program = compiled_game(game_of(f"{rules}phase play {{ each player {{ {steps} }} }}")).program
    assert batches_agree(program, range(1), 1, [Policy.RANDOM]) == {"OVER"}
