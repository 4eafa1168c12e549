"""A trace is true of the author's lines, whatever the compiler makes of them."""

import random
import re

import pytest

import adut
from adut import limits
from adut.api.compiled import compiled_game
from adut.debug.trace import Tracer, traced_program
from adut.machine.machine import Machine, Status
from support import SOME_BUNDLED, game_of
from support.generated import rules_from_seed
from support.machines import loaded

HEAD = "use french, tricks\nplayers 2\nfirst dealer: seat 1\nend once when true\n"


def told(lines):
    return ["  " * each.depth + " -> ".join([each.text, *each.results]).strip() for each in lines]


def trace_of(rules, *moves):
    """What is told between the start of the one deal and its ending."""
    game = game_of(HEAD + rules)
    lines = told(Tracer(game, 1).follow([game.moves.index(move) for move in moves]))
    assert lines[:2] == ["first dealer -> dealer = Seat 1", "Deal 1: Seat 1 deals."]
    return "\n" + "".join(f"{x}\n" for x in lines[2:] if not x.startswith("end once"))


def test_lines_that_come_to_no_instruction_are_told():
    rules = """option big: false or true
    value n: number = 0
    define bump(by) { add by to n }
    phase never when big: set n to 99
    phase sums {
      if big { set n to 50 } # a comment: with a colon
      else if 1 + 1 is 2: do bump(3 * 4)
      each number in [1 2 3] {
        if number is 2: end turn
        let twice = 2 * number
        set twice to twice + n
      }
      repeat 0 times { set n to 7 }
      move empty to trick
    }"""
    assert trace_of(rules) == """
phase never when big -> false
phase sums
  if big -> false
    if 1 + 1 is 2 -> true
      do bump(3 * 4) -> by = 12
        add by to n -> n = 12 (was 0)
  each number in [1 2 3]
    round 1 -> number = 1
      if number is 2 -> false
      let twice = 2 * number -> twice = 2
      set twice to twice + n -> twice = 14
    round 2 -> number = 2
      if number is 2 -> true
        end turn
    round 3 -> number = 3
      if number is 2 -> false
      let twice = 2 * number -> twice = 6
      set twice to twice + n -> twice = 18
  repeat 0 times -> nothing happens
  move empty to trick -> nothing happens
"""  # fmt: skip


def test_lines_that_are_jumped_over_are_not_told():
    rules = """value n: number = 0, hidden
    define stop { end phase }
    define capped(x) {
      if x > 1: result 1
      result x
    }
    phase first {
      repeat until false { add 2 to n; end loop; add 10 to n }
      do stop
      add 100 to n
    }
    phase second { announce "{capped(n)}: {capped(n)}"; end deal }
    phase third: add 1000 to n"""
    assert trace_of(rules) == """
phase first
  repeat until false
    round 1
      add 2 to n -> n = 2 (was 0)
      end loop
  do stop
    end phase
phase second
  announce "{capped(n)}: {capped(n)}"
    define capped(x) -> x = 2
      if x > 1 -> true
        result 1 -> result = 1
    -> "1: 1"
  end deal
"""  # fmt: skip


def test_each_rule_tells_what_it_did_to_the_moves():
    rules = """phase play {
      move [AS 2S KH 3D 4C] to hand of seat 0
      ask seat 0 "Which?" {
        may choose a card from hand: show card
        may pass
        may knock when hand is empty
        rule club: may always choose clubs
        rule later: must choose hearts when deal > 1
        rule no_aces: must not choose A
        rule queens: must choose Q
        rule low: must choose [A 2 3]
        rule any: must choose deck
      }
    }"""
    assert trace_of(rules, "3D").partition('  ask seat 0 "Which?"')[2] == """
    Seat 0 is asked: "Which?" -> on offer: A♠, 2♠, K♥, 3♦, 4♣, pass
      may knock when hand is empty -> not on offer
      rule club: may always choose clubs -> keeps 4♣ legal
      rule later: must choose hearts when deal > 1 -> does not apply
      rule no_aces: must not choose A -> takes away A♠
      rule queens: must choose Q -> gives way, since no remaining move obeys it
      rule low: must choose [A 2 3] -> takes away K♥
      rule any: must choose deck -> takes nothing away
    Move 1, by Seat 0: 3♦
    may choose a card from hand
      show card -> hand of Seat 0 shows 3♦
"""  # fmt: skip


def test_a_dead_end_shows_the_rule_that_left_nothing():
    rules = """phase play {
      move 2S to hand of seat 0
      play tricks led by seat 0 { rule red: may only play hearts }
    }"""
    assert trace_of(rules).endswith(
        "rule red: may only play hearts -> takes away 2♠\n    Fault: Seat 0 has no legal move.\n"
    )


def test_a_long_stretch_is_abridged_and_an_endless_one_stops(monkeypatch):
    monkeypatch.setattr(limits, "TRACED_LINES", 10)
    monkeypatch.setattr(limits, "LOGGED_EVENTS", 1000)
    lines = trace_of("phase p: repeat 50 times { add 1 to score of seat 0 }").splitlines()
    assert "... 95 lines left out ..." in lines  # of 50 rounds of two, and five others
    assert lines[-1].endswith("score of Seat 0 = 50 (was 49)")
    endless = trace_of("phase p: repeat until false { let n = 1 }")
    assert endless.endswith("The trace stops here, at the limit of steps or of events.\n")


def test_rules_at_the_limit_of_size_can_be_traced(monkeypatch):
    game = adut.load("odynadtsiat")
    size = len(compiled_game(game).program.code)
    monkeypatch.setattr(limits, "INSTRUCTIONS", size)
    assert len(traced_program(game).code) > size


def random_match(game, seed, most):
    machine, moves = Machine(compiled_game(game).program, seed), []
    chooser = random.Random(seed)
    while machine.legal() and len(moves) < most:
        moves.append(chooser.choice(machine.legal()))
        machine.play(moves[-1])
    return machine, moves


def check_against_play(game, most):
    """The last value that the trace gives each score is the real one, and so are the moves left."""
    played, tracer = Machine(compiled_game(game).program, 1), Tracer(game, 1)
    moves, scores = random_match(game, 1, most)[1], {}
    for count in range(len(moves) + 1):
        results = [x for line in tracer.follow(moves[:count]) for x in line.results]
        left = set()
        for result in results:
            if found := re.fullmatch(r"score of Seats? (\d).* = (-?\d+) \(was (-?\d+)\)", result):
                seat, new, old = map(int, found.groups())
                assert scores.get(seat, 0) == old
                scores[seat] = new
            elif result.startswith("on offer: "):
                left = set(result.removeprefix("on offer: ").split(", "))
            elif result.startswith("takes away "):
                left -= set(result.removeprefix("takes away ").split(", "))
        if played.status is not Status.DECISION:
            break
        assert left == {played.program.moves[move].shown for move in played.legal()}
        assert all(played.scores[seat] == score for seat, score in scores.items())
        if count < len(moves):
            played.play(moves[count])


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_a_trace_agrees_with_play(name):
    game = adut.load(name)
    assert not any(note.frame for note in compiled_game(game).program.notes)
    check_against_play(game, 70)


@pytest.mark.parametrize("seed", range(12))
def test_a_trace_does_not_depend_on_what_is_filled_in(seed, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_BETWEEN_DECISIONS", 100_000)
    game = next(filter(None, (loaded(rules_from_seed(1000 * seed + x)) for x in range(50))))
    moves, traces = random_match(game, 1, 20)[1], []
    for size in (0, 1000):
        monkeypatch.setattr("adut.expand.calls._SMALL_BODY", size)
        monkeypatch.setattr("adut.expand.loops.MOST_WRITTEN_OUT", size)
        traces.append(told(Tracer(game, 1).follow(moves)))
    assert traces[0] == traces[1]
    check_against_play(game, 20)
