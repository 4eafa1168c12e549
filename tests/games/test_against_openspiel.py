import pytest

from support import EVERY_GAME
from support.lockstep import PAIRINGS, play_in_lockstep


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda pairing: pairing.__name__)
def test_every_move_and_score_agrees(pairing):
    for seed in range(200 if EVERY_GAME else 80):
        play_in_lockstep(pairing, seed)
