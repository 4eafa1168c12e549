"""Who plays the ranges: this thread, other threads, other processes, or a Dask cluster."""

import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from pickle import PicklingError

from ..errors import AdutError, SetupError
from ..native.halt import Halt
from .evaluation import routine
from .matchup import Matchup
from .measures import query_of
from .ranges import RangeResult, RangeTask, Workers, play


def start_workers(
    matchups: Sequence[Matchup], jobs: int, cluster: str | None
) -> AbstractContextManager[Workers]:
    if cluster is not None:
        from .cluster import cluster_workers

        return cluster_workers(cluster, matchups)
    if not all(matchup.is_batched for matchup in matchups):
        return nullcontext(Workers(_Deferred, 1)) if jobs == 1 else _processes(jobs)
    for matchup in matchups:  # compiled once, not in each thread
        matchup.native_code()
        for measure in matchup.measures:
            routine(query_of(matchup.game, measure), matchup.program)
    return _threads(jobs)


@dataclass(frozen=True)
class _Deferred:
    """Played in this thread when its result is wanted, so a user's bot meets no other."""

    task: RangeTask

    def result(self, timeout: float | None = None) -> RangeResult:
        halt = Halt()
        timer = threading.Timer(timeout or 0, halt.set)
        if timeout is not None:
            timer.start()
        try:
            return play(self.task, halt)
        except CancelledError:
            raise TimeoutError from None
        finally:
            timer.cancel()


@contextmanager
def _threads(jobs: int) -> Iterator[Workers]:
    """Native code lets other threads run, so they share one compilation, and Ctrl-C is seen."""
    pool, halt = ThreadPoolExecutor(jobs), Halt()
    try:
        yield Workers(lambda task: pool.submit(play, task, halt), jobs)
    finally:
        halt.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(jobs: int) -> Iterator[Workers]:
    from loky import ProcessPoolExecutor

    workers_end, own_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(workers_end,))
    try:
        yield Workers(lambda task: pool.submit(play, task), jobs)
    except PicklingError as error:
        raise SetupError("A bot cannot be sent to another process. Use one job.") from error
    except BrokenExecutor as error:
        raise AdutError("A worker process died before its games were over.") from error
    finally:
        pool.shutdown(kill_workers=True)
        own_end.close()
        workers_end.close()


def _start_worker(parent: Connection) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that does, even if it is killed."""

    def follow() -> None:
        wait([parent])  # nothing is ever sent, so this returns when the other end is closed
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
