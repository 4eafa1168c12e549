"""A game's weights: from memory, from the cache, or else by training."""

import threading
from collections import OrderedDict
from collections.abc import Callable

from ..machine.program import Program
from ..native.compiled import remembering
from . import cache
from .network import NativePolicy, native_policy
from .training import train
from .weights import Weights

_MOST_IN_MEMORY = 32

_in_memory = OrderedDict[tuple[str, float], Weights]()
_lock = threading.Lock()


def policy_of(program: Program) -> NativePolicy:
    return native_policy(remembering(program).frame)


def ready(program: Program, effort: float) -> Weights | None:
    """The weights of that effort, if they can be had without training."""
    with _lock:
        weights = _in_memory.get((cache.fingerprint(program), effort))
    if weights is None and effort in cache.efforts(program):
        weights = cache.read(program, effort, policy_of(program).shape)
        if weights is not None:
            hold(program, effort, weights)
    return weights


def best_ready(program: Program, least_effort: float) -> Weights | None:
    """The weights of the greatest effort that can be had without training."""
    with _lock:
        held = [effort for key, effort in _in_memory if key == cache.fingerprint(program)]
    efforts = sorted({*held, *cache.efforts(program)}, reverse=True)
    found = (ready(program, effort) for effort in efforts if effort >= least_effort)
    return next((weights for weights in found if weights is not None), None)


def trained(
    program: Program, effort: float, jobs: int, progress: Callable[[float], None]
) -> Weights:
    """Train anew, and keep the result."""
    weights = train(remembering(program).frame, effort, jobs, progress)
    hold(program, effort, weights)
    cache.write(program, effort, weights)
    return weights


def hold(program: Program, effort: float, weights: Weights) -> None:
    """Keep weights in memory, so that this process needs no cache to find them again."""
    with _lock:
        _in_memory[cache.fingerprint(program), effort] = weights
        while len(_in_memory) > _MOST_IN_MEMORY:
            _in_memory.popitem(last=False)
