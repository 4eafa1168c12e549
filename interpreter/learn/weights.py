"""A policy's weights: by kind of question, rows of `native.vectors.WIDTH` numbers."""

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float32]
_LINE = 16  # numbers in a line of the processor's cache


def aligned(weights: Weights) -> Weights:
    """A copy whose rows each begin a line of the cache, which makes them faster to read."""
    room = np.empty(weights.size + _LINE, np.float32)
    first = -(room.ctypes.data // room.itemsize) % _LINE
    copy = room[first : first + weights.size].reshape(weights.shape)
    copy[...] = weights
    return copy
