"""The threads of a new cluster worker all want the parser at once."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from adut.syntax import lalr


def test_the_parser_is_built_once_however_many_threads_ask(monkeypatch):
    def slow_to_build(*_, **__):
        time.sleep(0.05)
        return object()

    monkeypatch.setattr(lalr, "Lark", slow_to_build)
    monkeypatch.setattr(lalr, "_built", cache(lalr._built.__wrapped__))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: lalr.lark(), range(4)))) == 1
