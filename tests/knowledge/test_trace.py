"""The native trace says just what the seat's stream does."""

from random import Random

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.api.trajectory import trajectory_of
from adut.knowledge.constraints import Constraints
from adut.knowledge.information_set import information_set
from adut.knowledge.replay import opening_of
from adut.knowledge.solver import STEP_WORDS, Column
from adut.knowledge.trace import CHOICE_WORDS, trace
from adut.machine.events import Chose
from adut.machine.rng import MASK
from support import game_of

TANGLED = """use french, tricks
    players 3
    deck { ranks A K Q (2 copies) }
    zone kitty: hidden
    zone laid per player: private
    value rounds: number = 0, kept
    phase deal { deal 5 cards to each hand; deal 2 cards to kitty; add 1 to rounds }
    phase lay: each player together: ask player "?" to lay a card from hand: move card to laid
    phase peek {
      ask dealer secretly "?" to choose a number from 0..2: set rounds to rounds
      show highest of kitty
      open hand of left of dealer
    }
    phase play: play 4 tricks led by dealer { obey follow_suit }
    end twice when deal is 3"""


def steps_of(seen):
    rows = (seen.steps[at : at + STEP_WORDS] for at in range(0, len(seen.steps), STEP_WORDS))
    allowed = Column.ALLOWED
    return [(*row[:3], row[allowed] & MASK | (row[allowed + 1] & MASK) << 64) for row in rows]


@pytest.mark.parametrize("name", ["hearts", "scarto", "tangled"])
def test_steps_and_choices_are_those_of_the_information_set(name, monkeypatch):
    monkeypatch.setattr("adut.knowledge.trace._USUAL_STEPS", 70)  # so that some do not fit
    game = game_of(TANGLED) if name == "tangled" else adut.load(name)
    program, state, chooser, compared = compiled_game(game).program, game.start(5), Random(5), 0
    path = trajectory_of(state)
    while state.player is not None and len(path.moves) < 90:
        seat = chooser.randrange(game.players)
        known = information_set(path.logged_machine(), seat, whole_match=False).with_hands_sorted()
        seen = trace(program, state.seed, [], path.moves, seat)
        assert (seen is None) == (known.settled < len(known.events))
        if seen:
            steps = Constraints(known, known.deals[0]).steps
            assert steps_of(seen) == [
                (source, target, -1 if size is None else size, allowed)
                for _, source, target, size, allowed in steps
            ]
            heard = [each.move for each in known.events if isinstance(each, Chose)]
            assert seen.choices[::CHOICE_WORDS].tolist() == heard
            assert seen.opening == opening_of(known)
            compared += 1
        state.play(chooser.choice(state.legal_moves()))
    assert compared > 30
