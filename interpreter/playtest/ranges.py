"""Split a run into ranges of rounds, have workers play them, and take the results in order."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from ..native.halt import Halt
from .matchup import Matchup

FoundT = TypeVar("FoundT")
# What a worker makes of some rounds. It depends on them alone, so it can be done again elsewhere.
Work = Callable[[Sequence[Matchup], range, Halt], FoundT]
Ranges = Iterator[tuple[range, FoundT]]  # in order, each with what was found in it

_SECONDS_PER_RANGE = 0.25
_FIRST_NATIVE_RANGE = 64
_MOST_GROWTH = 16  # one range's time says little about a much longer one's
_RANGES_PER_WORKER = 2  # under way at a time, which bounds the memory


@dataclass(frozen=True)
class RangeTask:
    matchups: Sequence[Matchup]
    rounds: range
    work: Work[Any]


@dataclass(frozen=True)
class RangeResult:
    rounds: range
    found: Any
    seconds: float


class PendingResult(Protocol):
    def result(self, timeout: float | None = None) -> RangeResult: ...


@dataclass(frozen=True)
class Workers:
    submit: Callable[[RangeTask], PendingResult]
    count: int


def play(task: RangeTask, halt: Halt | None = None) -> RangeResult:
    began = time.perf_counter()
    found = task.work(task.matchups, task.rounds, halt or Halt())
    return RangeResult(task.rounds, found, time.perf_counter() - began)


def play_in_ranges(
    matchups: Sequence[Matchup],
    rounds: int,
    work: Work[FoundT],
    workers: Workers,
    deadline: float | None,
) -> Ranges[FoundT]:
    """Ranges grow to a steady length in time, and shrink at the end so that no worker idles.

    Once the first is over, none is waited for past the deadline, which is by `time.monotonic`.
    """
    waiting, under_way = range(rounds), deque[PendingResult]()
    is_native = all(each.is_batched for each in matchups)
    size = _FIRST_NATIVE_RANGE if is_native and deadline is None else 1
    most_under_way, timeout = _RANGES_PER_WORKER * workers.count, None
    while waiting or under_way:
        while waiting and len(under_way) < most_under_way:
            count = min(size, max(len(waiting) // workers.count, size // _MOST_GROWTH, 1))
            under_way.append(workers.submit(RangeTask(matchups, waiting[:count], work)))
            waiting = waiting[count:]
        try:
            played = under_way.popleft().result(timeout)
        except TimeoutError:
            if deadline is None or time.monotonic() < deadline - _SECONDS_PER_RANGE:
                raise  # a bot's own
            return
        growth = _SECONDS_PER_RANGE / max(played.seconds, _SECONDS_PER_RANGE / _MOST_GROWTH)
        size = max(1, int(len(played.rounds) * growth))
        yield played.rounds, played.found
        if deadline is not None and (timeout := deadline - time.monotonic()) <= 0:
            return
