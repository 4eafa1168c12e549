"""The text is read over bounds. Real games of damaged rules are the judge of what that says."""

import random

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.check.survey import survey
from adut.check.termination import ENDLESS
from adut.core import tree
from adut.link.files import bundled
from adut.machine.machine import Status
from adut.native.policy import played
from support import EVERY_GAME, game_of
from support.mutants import KINDS, mutate, without_examples


def loading_mutants(name, count):
    text, chooser = without_examples(bundled()[name].read_text(encoding="utf-8")), random.Random(1)
    while count:
        try:
            yield game_of(mutate(text, chooser.choice([KINDS[0], KINDS[3]]), chooser) or text)
            count -= 1
        except adut.RuleError:
            continue


@pytest.mark.parametrize("name", ["kuhn_poker", "agram", "odynadtsiat", "goofspiel"])
def test_what_is_ruled_out_never_happens_and_what_is_certain_does(name):
    complete = 0
    for game in loading_mutants(name, 8 if EVERY_GAME else 5):
        facts, _ = survey(compiled_game(game).rules, 30_000, 5_000)
        machines = [
            played(compiled_game(game).program, seed, most_decisions=80)[0] for seed in range(3)
        ]
        faults = {each.fault().code for each in machines if each.status is Status.FAULT}
        assert faults or not facts.failures
        if facts.complete:
            complete += 1
            doubted = {each.code for each in facts.doubts}
            assert faults <= doubted | (ENDLESS if doubted & ENDLESS else set())
            counts = (
                each
                for each in tree.statements(compiled_game(game).rules.body)
                if isinstance(each, tree.Count)
            )
            never = {each.tally for each in counts} - {
                getattr(each, "tally", None) for each in facts.reached
            }
            for machine in machines:
                fired = zip(compiled_game(game).program.tallies, machine.tallies, strict=True)
                assert not any(count for tally, count in fired if tally in never)
    assert complete


@pytest.mark.parametrize("work", range(50, 2_000, 330))
def test_running_out_of_work_anywhere_proves_nothing_and_finds_nothing_false(work):
    facts, _ = survey(compiled_game(adut.load("schnapsen")).rules, work, 3_000)
    assert not facts.complete
    assert not facts.failures


def test_cards_passed_by_the_number_of_the_deal_leave_equal_hands():
    facts, _ = survey(compiled_game(adut.load("hearts")).rules, 200_000, 0)
    assert facts.complete
    assert "dead-end" not in {each.code for each in facts.doubts}
