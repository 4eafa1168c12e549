"""The laws of secrecy on a few made-up files. tests/benchmarks/secrecy.py tries many."""

from collections import Counter

import pytest

from adut.machine.sight import REFEREE
from support import laws
from support.generated import rules_from_seed
from support.machines import loaded
from support.secretive import secretive_rules


def tried(generator, seeds, **options):
    games = ((seed, loaded(generator(seed))) for seed in seeds)
    return sum((laws.try_laws(game, seed, **options) for seed, game in games if game), Counter())


@pytest.mark.parametrize("generator", [rules_from_seed, secretive_rules])
def test_the_laws_hold(generator):
    counts = tried(generator, range(8))
    assert counts["worlds"] >= 4
    assert counts["pairs, proved"] >= 10


def test_observations_and_native_sight_keep_the_laws():
    assert tried(secretive_rules, range(2), twins=12, natively=True)["native pairs"] >= 10


def test_the_laws_catch_an_observation_of_everything(monkeypatch):
    observe = laws.ObservedGame.observe
    monkeypatch.setattr(laws.ObservedGame, "observe", lambda game, seat: observe(game, REFEREE))
    with pytest.raises(AssertionError, match="the observations differ"):
        tried(secretive_rules, range(2), twins=12, natively=True)


def test_the_laws_catch_an_analysis_that_proves_everything(monkeypatch):
    monkeypatch.setattr(laws, "suspects", lambda rules: [])
    with pytest.raises(AssertionError, match="though the claim is proved"):
        tried(secretive_rules, range(40))
