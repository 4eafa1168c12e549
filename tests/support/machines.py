"""Hold the native machine to the Python one, on rules that nobody wrote with care."""

import random
import re
from array import array

import adut
from adut.api.compiled import compiled_game
from adut.link.files import bundled
from adut.machine.machine import Machine, Status
from adut.native.batch import Batch
from adut.native.code import Module
from adut.native.frame import STOPS, Field, Frame, Stop
from adut.native.policy import Policy, choose
from adut.native.recorder import Recorder
from adut.native.results import Column, joined
from adut.native.stepping import define_legal, define_play

from . import game_of

# Low enough for the Python machine to reach at once.
SMALL_LIMITS = {"STEPS_BETWEEN_DECISIONS": 8_000, "STEPS_PER_GAME": 30_000}


def _in_python(program, seed, policy, most):
    machine = Recorder(program, seed)
    while machine.player is not None and machine.decisions < most:
        machine.play(choose(machine, policy))
    if machine.status is Status.DECISION:
        machine.status = Status.UNFINISHED
    return machine


def batches_agree(program, seeds, most, policies=tuple(Policy)):
    """Every figure of every game is the same. Gives the ways in which the games stopped."""
    batch, stops = Batch(Frame(program), optimised=True), set()
    for policy in policies:
        (native,) = batch.play(seeds, policy, most)
        games = [_in_python(program, seed, policy, most) for seed in seeds]
        expected = joined([each.results() for each in games])
        assert native.table.T.tolist() == expected.table.T.tolist()
        assert native.choices.tolist() == expected.choices.tolist()
        assert native.answers.tolist() == expected.answers.tolist()
        stops |= {
            machine.fault().code if machine.status is Status.FAULT else Stop(status).name
            for machine, status in zip(games, native[Column.STATUS], strict=True)
        }
    return stops


def routines(program, *definitions):
    frame, module = Frame(program), Module()
    for define in definitions:
        define(module, frame)
    return frame, module.compile(optimised=frame.optimised)


def steps_agree(program, seeds, most):
    """After each move, all that a state shows is the same, and a wrong move changes nothing."""
    frame, code = routines(program, define_legal, define_play)
    play, listed = code["play"].call, array("q", [0] * (frame.most_moves + 1))
    for seed in seeds:
        machine, state, chooser = Machine(program, seed), frame.blank(seed), random.Random(seed)
        address = state.buffer_info()[0]
        stop = play(address, 0)
        while True:
            assert stop == STOPS[machine.status]
            assert state[: Field.SCRIPT] == frame.of(machine)[: Field.SCRIPT]
            shown = sorted(frame.observed)
            assert [frame.read(state, cell) for cell in shown] == [machine.cells[c] for c in shown]
            legal = machine.legal()
            assert list(listed[: code["legal"].call(address, listed.buffer_info()[0])]) == legal
            before, wrong = state[:], chooser.randrange(-2, len(program.moves) + 2)
            if wrong not in legal:
                assert play(address, wrong) == Stop.ILLEGAL
                assert state == before
            if not legal or machine.decisions == most:
                break
            move = chooser.choice(legal)
            machine.play(move)
            stop = play(address, move)


_SWAPS = [
    ["and", "or"],
    ["is", "is not"],
    ["+", "-", "*", "/", "mod"],
    ["<", "<=", ">", ">="],
    ["highest", "lowest"],
    ["left", "right", "partner"],
    ["dealer", "winner", "leader", "player"],
    ["hand", "taken", "trick", "stock"],
    ["must", "may only", "must not"],
    ["trump", "led", "hearts"],
]
_NUMBERS = ["0", "1", "2", "7", "14", "2147483647"]


def mutant(seed):
    """A bundled game with a few words changed or lines lost, which still loads."""
    chooser = random.Random(seed)
    name = chooser.choice(sorted(bundled()))
    original = compiled_game(adut.load(name)).book.source.text.split("\nexample ")[0]
    while True:
        words = re.split(r"( +|\n)", re.sub("#.*", "", original))
        for _ in range(3):
            choices = {
                at: others
                for at, word in enumerate(words)
                for others in ([_NUMBERS] if word.isdecimal() else _SWAPS)
                if word.isdecimal() or word in others
            }
            if choices:
                at = chooser.choice(list(choices))
                words[at] = chooser.choice(choices[at])
        lines = "".join(words).splitlines()
        if chooser.random() < 0.5:
            del lines[chooser.randrange(len(lines))]
        try:
            return game_of("\n".join(lines))
        except adut.RuleError:
            continue


def loaded(text):
    """The game, or None where the rules are refused before play."""
    try:
        return game_of(text)
    except adut.RuleError:
        return None
