"""Train while people play: one game at a time, in a process of low priority.

That process is this file run as a module. It ends when its input closes, so with its parent.
"""

import os
import pickle
import subprocess
import sys
import threading
from typing import TYPE_CHECKING

from ..api.compiled import compiled_game
from ..api.game import Game
from .trained import USUAL_EFFORT

if TYPE_CHECKING:
    from ..learn.weights import Weights

_SWITCH = "ADUT_BACKGROUND_TRAINING"  # 0 turns it off
_NICENESS = 10

_busy = threading.Lock()
_tried: set[str] = set()


def best_weights(game: Game) -> "Weights | None":
    """The best that need no training. If there are none, training starts when it is free."""
    from ..learn import cache, store

    program = compiled_game(game).program
    weights, key = store.best_ready(program, USUAL_EFFORT), cache.fingerprint(program)
    is_wanted = weights is None and key not in _tried and os.environ.get(_SWITCH) != "0"
    if is_wanted and _busy.acquire(blocking=False):
        _tried.add(key)
        threading.Thread(target=_wait_for_weights, args=(game,), daemon=True).start()
    return weights


def is_training() -> bool:
    return _busy.locked()


def _wait_for_weights(game: Game) -> None:
    """They come back by the pipe too, since the cache may not be writable."""
    from ..learn import store
    from ..learn.weights import aligned

    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    try:
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True
        ) as trainer:
            assert trainer.stdin and trainer.stdout
            pickle.dump((game, USUAL_EFFORT, _NICENESS), trainer.stdin)
            trainer.stdin.flush()
            weights = aligned(pickle.load(trainer.stdout))
        store.hold(compiled_game(game).program, USUAL_EFFORT, weights)
    except (OSError, EOFError, pickle.UnpicklingError):
        pass  # the plain search goes on playing
    finally:
        _busy.release()


def _train() -> None:
    from ..learn import store

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    game, effort, niceness = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=end_with_parent, daemon=True).start()
    weights = store.trained(compiled_game(game).program, effort, 1, lambda _: None)
    pickle.dump(weights, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _train()
