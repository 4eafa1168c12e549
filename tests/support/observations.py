"""Hold the native observation to the one that is worked out from a view."""

import random
from unittest.mock import patch

import numpy as np

import adut
from adut.api.compiled import compiled_game
from adut.machine.sight import ONLOOKER, REFEREE
from adut.observation.layout import vector_layout
from adut.observation.observed import observation_of

from .view_encoder import Encoder


def differing(encoder, native, expected):
    pairs = zip(encoder.split(native).items(), encoder.split(expected).values(), strict=True)
    return {
        name: (np.argwhere(one != other).tolist(), one[one != other], other[one != other])
        for (name, one), other in pairs
        if one.tobytes() != other.tobytes()
    }


def observed(state, viewer):
    """In memory that is not zero, as that of a new array need not be."""
    with patch("numpy.empty", lambda size, kind: np.full(size, 99, kind)):
        return observation_of(state, viewer)


def observations_agree(game, seeds, most, share=1.0):
    """For every viewer, at that share of the decisions and at the end. Counts the vectors."""
    encoder, layout, count = Encoder(game), vector_layout(compiled_game(game).program), 0
    assert list(layout.shapes.items()) == list(encoder.shapes.items())
    assert (layout.low == encoder.low).all() and (layout.high == encoder.high).all()
    for seed in seeds:
        chooser, moves = random.Random(seed), []
        try:
            state = game.start(seed, engine="python")
            while True:
                is_last = state.player is None or len(moves) == most
                viewers = [*range(game.players), ONLOOKER, REFEREE]
                for viewer in viewers if is_last or chooser.random() < share else ():
                    view, (vector, mask) = state._view(viewer), observed(state, viewer)
                    wrong = differing(encoder, vector, encoder.encode(view))
                    assert not wrong, (wrong, seed, viewer, moves)
                    legal = state.legal_moves() if viewer == state.player else []
                    assert [game.moves[at] for at in np.flatnonzero(mask)] == legal
                    count += 1
                if is_last:
                    break
                moves.append(chooser.choice(state.legal_moves()))
                state.play(moves[-1])
        except adut.RuleError:
            continue
    return count
