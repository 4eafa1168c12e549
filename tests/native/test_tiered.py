import math
import threading

import adut
from adut.api.compiled import compiled_game
from adut.bots import Turn, make_bots
from adut.bots.halving import searcher


def test_the_search_makes_the_same_moves_before_and_after_it_is_optimised(monkeypatch):
    def moves():
        state, (bot,), made = game.start(3), make_bots("search:300", 1), []
        while state.player is not None:
            made.append(bot.choose(Turn(state)))
            state.play(made[-1])
        return made

    game = adut.load("agram", players=2)
    monkeypatch.setattr("adut.native.tiered._SECONDS_WORTH_OPTIMISING", math.inf)
    searcher.cache_clear()
    before = moves()
    quick = searcher(compiled_game(game).program, None)[1]._routines
    monkeypatch.setattr("adut.native.tiered._SECONDS_WORTH_OPTIMISING", 0)
    running = set(threading.enumerate())
    during = moves()
    for thread in set(threading.enumerate()) - running:
        thread.join()
    assert searcher(compiled_game(game).program, None)[1]._routines is not quick
    assert before == during == moves()
