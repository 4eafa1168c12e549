"""Expressions asked of a game from outside its rules."""

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.api.queries import asked, compile_query
from adut.machine.instructions import UNSET
from adut.machine.machine import Machine
from support import game_of

RULES = """
use french
players 2
pile heap: public
value bid per player: number
define double = 2 * bid
phase play {
  move 3S to heap; move KH to heap; move 2C to heap
  set bid of dealer to 4
  set winner to dealer
}
first dealer: seat 1
end once when true
"""


def answers(text, per="table", when=()):
    game = game_of(RULES)
    tests = tuple(asked("--when", each) for each in when)
    query = compile_query(game, (asked("--show", text),), per, tests)
    cells = Machine(compiled_game(game).program, 1).cells
    return [query.evaluate(cells, owner, seed=1) for owner in range(query.owners)]


def test_it_reads_values_piles_and_what_is_built_in():
    assert answers("double of winner + deal + count of heap") == [(12,)]
    assert answers("top of heap is 2C and bottom of heap is 3S and leader is none") == [(1,)]


def test_it_is_taken_for_each_owner_where_the_tests_hold():
    assert answers("bid", "player") == [(UNSET,), (4,)]
    assert answers("double", "player", when=["bid is not none", "double > 7"]) == [None, (8,)]


@pytest.mark.parametrize(
    "text, code, column",
    [
        ("1 + bod of dealer", "unknown-name", 5),
        ("bid", "no-owner", 1),
        ("deal == 1", "syntax", 6),
        ("", "syntax", 1),
        ("deal + heap", "type-mismatch", 8),
        ("1 + bid of seat 0", "unset-value", 5),
    ],
)
def test_an_error_points_into_what_was_typed(text, code, column):
    with pytest.raises(adut.RuleError) as raised:
        answers(text)
    (problem,) = raised.value.diagnostics
    assert (problem.file, problem.code, problem.column) == ("--show", code, column)
