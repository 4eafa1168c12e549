"""Games that all win or lose together, games for one, and games with a loser."""

import io

import pyspiel
import pytest

import adut
from adut import openspiel
from adut.bots import Turn, hint
from adut.playtest import compare, html, presentation, simulate
from support import game_of

# Naming the ace wins, so that random play wins one game in four.
TOGETHER = """
use french
players 1 or 3
sides 1
value found: flag
phase p: ask dealer "?" to choose a rank from [A K Q J] {
  set found to rank is A
  if not found: add 5 to score
}
end success when found won by players
end failure when true lost by players
"""
FOR_SCORE = """
use french
players 1
score: {} wins
phase p: ask dealer "?" to choose a number from [2 7]: add number to score
end one when true
"""
# Seat 0 says who loses: one seat, or all three.
A_LOSER = """
use french
players 3
value out: players
phase p: ask seat 0 "?" {
  may blame a rival from players except player: add rival to out
  may wreck: set out to players
}
end over when true lost by out
"""


def after(game, move, engine="python"):
    state = game.start(1, engine=engine)
    state.play(move)
    return state


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("players", "move", "winners", "paid", "result"),
    [
        (3, "A", [0, 1, 2], 1, "Everybody wins."),
        (3, "K", [], -1, "Everybody loses."),
        (1, "A", [0], 1, "Seat 0 wins."),
        (1, "K", [], -1, "Seat 0 loses."),
    ],
)
def test_one_side_wins_or_loses_whatever_it_scores(engine, players, move, winners, paid, result):
    state = after(game_of(TOGETHER, players=players), move, engine)
    assert (state.player, state.unfinished) == (None, False)
    assert (state.winners, state.returns) == (winners, [paid] * players)
    assert state.view(0).result == adut.Record.of(state).replay().view(None).result == result


@pytest.mark.parametrize(("way", "sign"), [("highest", 1), ("lowest", -1)])
def test_without_named_winners_one_side_is_paid_its_score(way, sign):
    game = game_of(FOR_SCORE.format(way))
    assert after(game, "7").returns == [7 * sign]
    assert after(game, "7").view(0).result == "The game is over, with a score of 7."
    values = {each.move: each.value for each in hint(Turn(game.start(1)), 0)}
    assert values == {"2": 2 * sign, "7": 7 * sign}
    tree = openspiel.load(game)
    assert [tree.min_utility(), tree.max_utility()] == sorted([2 * sign, 7 * sign])
    found = simulate(game, 20, seed=1, jobs=1, engine="python")
    assert "Wins" not in presentation.standings(found)[0].headings


def test_search_values_the_win_and_not_the_score():
    hints = hint(Turn(game_of(TOGETHER, players=3).start(1)), 0)
    assert hints[0].move == "rank A" and [each.value for each in hints] == [1, -1, -1, -1]


@pytest.mark.parametrize(("players", "utility"), [(3, "IDENTICAL"), (1, "GENERAL_SUM")])
def test_openspiel_is_told_that_it_is_not_zero_sum(players, utility):
    tree = openspiel.load(game_of(TOGETHER, players=players))
    assert tree.get_type().utility.name == utility
    assert (tree.min_utility(), tree.max_utility(), tree.utility_sum()) == (-1, 1, None)
    pyspiel.random_sim_test(tree, 5, serialize=False, verbose=False)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_playtest_counts_a_loss_as_a_loss(engine):
    rows = io.StringIO()
    found = simulate(game_of(TOGETHER, players=3), 400, seed=1, jobs=1, engine=engine, csv=rows)
    ends = {each.name: each.count for each in found.occurrences if each.kind == "end"}
    assert 70 < ends["success"] < 130
    assert (found.wins, found.lost) == ([ends["success"]] * 3, ends["failure"])
    assert (found.draws, found.unfinished) == (0, 0)
    assert rows.getvalue().count(",lost,,") == found.lost
    (table,) = presentation.standings(found)
    assert table.notes[0].startswith(f"Lost: {found.lost} games")


def test_a_comparison_of_one_side_leaves_out_what_needs_two():
    game = game_of(TOGETHER, players=3)
    found = compare(game, game, 20, seed=1, jobs=1, engine="python")
    names = {each.name for each in found.differences}
    assert "Lost by all" in names and not names & {"Drawn", "Winning margin", "Lead changes"}
    assert "Wins by role" not in html(found)


def test_those_who_do_not_lose_win_and_do_not_draw():
    game = game_of(A_LOSER)
    blamed, wrecked = after(game, "blame seat 1"), after(game, "wreck")
    assert (blamed.winners, blamed.view(0).result) == ([0, 2], "Seat 1 loses.")
    assert blamed.returns == pytest.approx([2 / 3, -4 / 3, 2 / 3])
    assert (wrecked.returns, wrecked.view(0).result) == ([0, 0, 0], "Everybody loses.")
    found = simulate(game, 90, seed=1, jobs=1, engine="python")
    assert found.draws == 0 and found.lost > 0
    assert found.wins[0] == 90 - found.lost == found.wins[1] + found.wins[2]


def test_a_team_that_is_named_wins_together():
    team = "team us: public\nphase q: set us to players except seat 1\nend over when true won by us"
    game = game_of(A_LOSER.replace("end over when true lost by out", team))
    assert after(game, "wreck").view(0).result == "Seats 0 and 2 win."
    found = simulate(game, 5, seed=1, jobs=1, engine="python")
    assert (found.wins, found.draws) == ([5, 0, 5], 0)
