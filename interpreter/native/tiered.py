"""Routines that answer soon the first time, and fast once they have been used."""

import threading
import time

from .code import Module

_SECONDS_WORTH_OPTIMISING = 0.3


class TieredModule:
    """Compiled without the optimiser at first, and with it later, while calls go on."""

    def __init__(self, module: Module, *, optimisable: bool) -> None:
        self._module = module
        self._routines = module.compile(optimised=False)
        self._seconds = 0.0
        self._claimed = threading.Lock()  # taken for good by whoever starts the optimiser
        if not optimisable:
            self._claimed.acquire()

    def call(self, name: str, *arguments: float) -> int:
        routine = self._routines[name]  # kept, as it owns the code in use
        start = time.thread_time()
        result = routine.call(*arguments)
        self._seconds += time.thread_time() - start
        if self._seconds > _SECONDS_WORTH_OPTIMISING and self._claimed.acquire(blocking=False):
            threading.Thread(target=self.optimise).start()
        return result

    def optimise(self) -> None:
        self._claimed.acquire(blocking=False)
        self._routines = self._module.compile(optimised=True)
