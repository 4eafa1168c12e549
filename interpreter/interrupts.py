"""Ctrl-C and other requests to stop: a command finishes its move, and cleans up."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

# From `kill`, and from closing the terminal, which sends no signal on Windows.
_TERMINATIONS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
_SECONDS_BETWEEN_LOOKS = 0.2


class Terminated(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def terminating_cleanly() -> Iterator[None]:
    """Inside the block, a request to terminate acts like Ctrl-C, unless it is being ignored."""

    def stop(number: int, _: object) -> None:
        raise Terminated(number)

    heeded = [each for each in _TERMINATIONS if signal.getsignal(each) is signal.SIG_DFL]
    with _handling(heeded, stop):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A request to stop that comes inside the block takes effect when the block ends."""
    received: list[int] = []
    try:
        with _handling([signal.SIGINT, *_TERMINATIONS], lambda number, _: received.append(number)):
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


@contextmanager
def interruptible() -> Iterator[None]:
    """For a wait that may have no end, such as for a person's answer.

    Python acts on a signal that comes just before a system call only once the call is over. So a
    timer breaks the call off now and then, and Python takes it up again if no signal has come.
    """
    if sys.platform == "win32" or not _gets_signals():
        yield
        return
    with _handling([signal.SIGALRM], lambda *_: None):
        every = _SECONDS_BETWEEN_LOOKS
        earlier = signal.setitimer(signal.ITIMER_REAL, every, every)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *earlier)


def _gets_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def _handling(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    if not _gets_signals():
        numbers = ()
    ours = [each for each in numbers if signal.getsignal(each) is not None]  # not a C handler's
    before = {number: signal.signal(number, handler) for number in ours}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
