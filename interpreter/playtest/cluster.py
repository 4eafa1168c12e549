"""Play on the workers of a Dask cluster, once each has shown that it runs the same code."""

import hashlib
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from ..bots import make_bots
from ..errors import AdutError, SetupError
from .matchup import Matchup
from .ranges import RangeResult, RangeTask, Workers, play

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_ADUT = "Adut"
_DATA_FOLDERS = ("games", "grammar")


def _digest(files: Iterable[Path]) -> str:
    """The same wherever the files are, and whatever their line ends."""
    contents = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _own_code() -> Iterator[Path]:
    """The same files in a clone and in an installation, where the data is inside the package."""
    package = Path(__file__).parents[1]
    yield from (each for each in package.rglob("*.py") if each.parent.name not in _DATA_FOLDERS)
    yield from Path(str(resources.files("adut.grammar"))).glob("*.lark")


# Taken on import, since a worker goes on running its code after the files are upgraded.
_OWN_FINGERPRINT = _digest(_own_code())


@cache
def _module_fingerprint(name: str) -> str:
    file = getattr(sys.modules.get(name), "__file__", None)
    return _digest([Path(file)] if file else [])


def _bot_fingerprints(matchups: Sequence[Matchup]) -> dict[str, str]:
    """Of the modules from which a worker imports bots. Classes without one are sent whole."""
    modules = set()
    for bot in (bot for matchup in matchups for bot in matchup.seating.bots):
        if isinstance(bot, str):
            module, _, name = bot.partition(":")
            if name.isidentifier():
                make_bots(bot, 1)  # imports the module
                modules.add(module)
        elif "<locals>" not in type(bot).__qualname__:
            modules.add(type(bot).__module__)
    return {f"`{module}`": _module_fingerprint(module) for module in modules - {"__main__"}}


def play_if_same(expected: dict[str, str], pickled: bytes) -> RangeResult | str:
    """On a worker: the result, or else the name of the code that differs here."""
    from distributed.protocol.pickle import loads

    if expected[_ADUT] != _OWN_FINGERPRINT:
        return _ADUT
    task = loads(pickled)
    for module, fingerprint in _bot_fingerprints(task.matchups).items():
        if expected[module] != fingerprint:
            return module
    return play(task)


def _entry_point() -> Callable[[dict[str, str], bytes], tuple[str, RangeResult | str]]:
    """A nested function is sent whole, so it answers also where Adut is older or missing."""

    def play_range(expected: dict[str, str], pickled: bytes) -> tuple[str, Any]:
        from distributed import get_worker

        try:
            from .cluster import play_if_same
        except ImportError:
            return get_worker().address, _ADUT
        return get_worker().address, play_if_same(expected, pickled)

    return play_range


@dataclass(frozen=True)
class _RemoteResult:
    future: Any

    def result(self, timeout: float | None = None) -> RangeResult:
        worker, answer = self.future.result(timeout)
        if isinstance(answer, RangeResult):
            return answer
        raise SetupError(
            f"The Dask worker at {worker} has other code for {answer} than this machine. "
            "Install the same on both, and restart the worker."
        )


@contextmanager
def cluster_workers(address: str, matchups: Sequence[Matchup]) -> Iterator[Workers]:
    """Dask plays a lost worker's ranges again on another, and each result is taken once.

    The code is compared for every range, since a worker may join at any time.
    """
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import resolve_address
        from distributed.protocol.pickle import dumps
    except ImportError:
        raise SetupError(
            'A cluster needs Dask. In a clone of Adut, run: pip install ".[cluster]"'
        ) from None
    try:
        resolve_address(address)  # a Client that fails on a malformed one hangs Python's exit
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SetupError(f"No Dask scheduler answers at {address}. {error}") from None
    expected = {_ADUT: _OWN_FINGERPRINT, **_bot_fingerprints(matchups)}

    def submit(task: RangeTask) -> _RemoteResult:
        return _RemoteResult(client.submit(_entry_point(), expected, dumps(task), pure=False))

    with _unlogged("distributed.client"), client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise SetupError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            yield Workers(submit, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise AdutError("Workers of the cluster keep dying on the same games.") from error
        except CancelledError as error:
            raise AdutError(f"The Dask scheduler at {address} dropped the run.") from error


@contextmanager
def _unlogged(name: str) -> Iterator[None]:
    """Dask logs a traceback for a lost scheduler, which is told as an error here."""
    logger = logging.getLogger(name)
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
