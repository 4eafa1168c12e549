"""What a playtest finds, held to games played one by one and to odds worked out by hand."""

import csv
import io
import os
import signal
import statistics
import threading
from collections import Counter

import pytest
from scipy import stats

import adut
from adut.bots import Turn, make_bots
from adut.playtest import compare, html, simulate
from adut.playtest.intervals import student
from support import game_of

# The dealer names a number, and the next player scores 1. So the dealer wins a third of the
# games, draws a third and loses a third, with a score that is uniform on 0..2.
DICE = """
game "Dice"
use french
players 2
option bonus: 0..9
option spite: false or true
table worth_of { 0: 0, 1: 1, 2: 2, otherwise: 9 }
phase throw {
  ask dealer "Throw" to choose a number from 0..2 {
    add worth_of of number + bonus to score of dealer
    if number is 2: announce "Top."
  }
  add 1 to score of opponent of dealer
}
phase gloat when spite: announce "Ha."
end once when deal is 1
"""
SOLO = 'use french\nplayers 2\nphase play: ask dealer "?" to choose a number from {}\nend e when {}'


def run(game, seed, bots="random"):
    state, seated = game.start(seed, engine="python"), make_bots(bots, game.players)
    offered = []
    while state.player is not None:
        offered.append(len(state.legal_moves()))
        state.play(seated[state.player].choose(Turn(state)))
    return state, offered


def with_rows(game, n, **more):
    text = io.StringIO()
    found = simulate(game, n, csv=text, **more)
    return found, list(csv.DictReader(io.StringIO(text.getvalue())))


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


class Highest:
    def choose(self, turn):
        return turn.legal_moves[-1]


def test_the_findings_are_those_of_the_games_played_one_by_one():
    game = adut.load("odynadtsiat")
    found, rows = with_rows(game, 12, seed=5)
    games = [run(game, int(row["seed"])) for row in rows]
    assert rows[0]["seed"] == "5" and len({row["seed"] for row in rows}) == 12
    for row, (state, offered) in zip(rows, games, strict=True):
        sheet = state.full_view().sheet
        leaders = [a > b for a, b in sheet if a != b]
        assert [int(row["score_0"]), int(row["score_1"])] == state.scores
        assert [int(row["winners"])] == state.winners
        assert (int(row["deals"]), int(row["decisions"])) == (len(sheet), len(offered))
        assert int(row["first_dealer"]) == game.start(state.seed).full_view().dealer
        assert int(row["lead_changes"]) == sum(map(bool.__ne__, leaders, leaders[1:]))
    assert found.wins == [sum(state.winners == [seat] for state, _ in games) for seat in (0, 1)]
    offered = [count for _, counts in games for count in counts]
    assert found.choices.counts == sorted(Counter(offered).items())
    assert found.choices.mean.value == pytest.approx(statistics.mean(offered))

    scores = [state.scores[0] for state, _ in games]
    spread = found.scores[0]
    assert (spread.least, spread.median) == (min(scores), statistics.median_low(scores))
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert (spread.mean.low, spread.mean.high) == pytest.approx(expected, abs=1e-3)
    expected = stats.binomtest(found.wins[0], 12).proportion_ci(method="wilson")
    assert (found.by_seat[0].wins.low, found.by_seat[0].wins.high) == pytest.approx(expected)


def test_known_odds_by_role_and_by_name():
    found = simulate(game_of(DICE), 60_000, seed=1)
    dealer, other = found.by_role
    assert covers(dealer.wins, 1 / 3) and covers(dealer.draws, 1 / 3) and covers(dealer.score, 1)
    assert (other.score.low, other.score.high) == (1, 1)
    assert sum(found.wins) + found.draws == found.games == 60_000
    assert found.margin.counts == [(0, found.draws), (1, sum(found.wins))]
    named = {each.name: each for each in found.occurrences}
    assert named["Top."].count == named["worth_of of 2"].count == round(dealer.wins.value * 60_000)
    assert named["worth_of of otherwise"].first_seed is None
    assert max(run(game_of(DICE), named["Top."].first_seed)[0].scores) == 2
    assert run(game_of(DICE), found.first_drawn_seed)[0].winners == [0, 1]


def test_roles_follow_the_direction_of_play_and_partners_share_a_win():
    rules = "use french\nplayers 6\nsides 3\ndirection right\nend e when true\n"
    found = simulate(game_of(rules + "phase p: add 1 to score of next of dealer"), 9, seed=1)
    assert [role.wins.value for role in found.by_role] == [0, 1, 0]
    assert found.wins[:3] == found.wins[3:] and sum(found.wins) == 18


@pytest.mark.parametrize(
    "name, measure, expected",
    [
        ("forhend_i_bekhend", lambda found: found.mean_scores[0], 83.1),
        ("odynadtsiat", lambda found: found.deals.mean.value, 8.6),
    ],
)
def test_the_founding_games_come_out_as_known(name, measure, expected):
    assert measure(simulate(name, 10_000, seed=1)) == pytest.approx(expected, rel=0.02)


def test_nothing_depends_on_the_workers_or_the_machine():
    game = game_of(DICE)
    alone = with_rows(game, 300, seed=2**64 - 5, jobs=1)
    assert with_rows(game, 300, seed=2**64 - 5, jobs=3) == alone
    assert with_rows(game, 300, seed=2**64 - 5, jobs=1, engine="python") == alone
    assert simulate(game, 70_000, seed=1, jobs=1) == simulate(game, 70_000, seed=1, jobs=5)


def test_neighbouring_seeds_share_no_game():
    one, other = ({row["seed"] for row in with_rows(game_of(DICE), 50, seed=s)[1]} for s in (1, 2))
    assert not one & other


def test_bots_keep_their_seats_unless_rotated():
    game, bots = game_of(DICE), [Highest(), "random"]
    _, rows = with_rows(game, 4, seed=1, bots=bots, jobs=1)
    assert {row["bots"] for row in rows} == {"Highest,random"}
    found, rows = with_rows(game, 400, seed=1, bots=bots, rotate=True, jobs=1)
    assert [row["bots"] for row in rows[:2]] == ["Highest,random", "random,Highest"]
    assert run(game, int(rows[1]["seed"]), bots[::-1])[0].scores[1] == int(rows[1]["score_1"])
    # It wins whenever it deals, and a third of the other games.
    assert covers(found.by_bot[0].wins, 2 / 3) and covers(found.by_bot[1].wins, 1 / 6)


def test_games_that_never_end_are_counted_as_unfinished():
    found = simulate(game_of(SOLO.format("0..1 { }", "false")), 10, seed=1)
    assert (found.unfinished, found.wins, found.draws) == (10, [0, 0], 0)
    assert found.first_unfinished_seed == 1


def test_huge_scores_keep_exact_moments_and_a_small_histogram():
    rules = SOLO.format("0..99: set score of seat 0 to 21474836 * number + 1", "true")
    found, rows = with_rows(game_of(rules), 500, seed=1)
    scores = [int(row["score_0"]) for row in rows]
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert (found.scores[0].mean.low, found.scores[0].mean.high) == pytest.approx(expected)
    assert found.scores[0].most == 2_126_000_000


def test_the_first_fault_is_told_as_the_python_machine_tells_it():
    game = game_of(SOLO.format("0..99: add 1 / number to score", "true"))
    told = []
    for more in ({"jobs": 4}, {"jobs": 1, "engine": "python"}):
        with pytest.raises(adut.RuleError, match="divides by 0") as raised:
            simulate(game, 100_000, seed=1, **more)
        told.append(raised.value.diagnostics)
    with pytest.raises(adut.RuleError) as raised:
        run(game, told[0][0].seed)
    assert told[0] == told[1] == raised.value.diagnostics


def test_ctrl_c_stops_native_code_in_the_middle_of_a_range():
    game = game_of(SOLO.format("0..1: repeat 100000 times: set score to score * 7 mod 9", "false"))
    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        simulate(game, 10**9, jobs=2, csv=Interrupting())
    assert threading.active_count() <= threads + 1  # the timer's


class Interrupting:
    """The heading is written when all is compiled, and just before the first range begins."""

    def write(self, text):
        assert text.startswith("game,"), "a whole range was played"
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()


@pytest.mark.parametrize(
    "more, message",
    [
        ({"n": 0}, "number of games"),
        ({"jobs": 0}, "number of jobs"),
        ({"bots": "clever"}, "no bot called"),
        ({"bots": ""}, "no bot called"),
        ({"engine": "gpu"}, "no engine"),
        ({"jobs": 2, "cluster": "tcp://127.0.0.1:1"}, "either"),
    ],
)
def test_wrong_arguments_are_refused(more, message):
    with pytest.raises(adut.SetupError, match=message):
        simulate(game_of(DICE), **more)


@pytest.mark.parametrize("freedom", [4, 10, 100])
@pytest.mark.parametrize("probability", [0.975, 0.9995])
def test_students_quantiles(probability, freedom):
    expected = stats.t.ppf(probability, freedom)
    assert student(probability, freedom) == pytest.approx(expected, rel=0.02)


def verdicts(found):
    return {each.name: each.verdict for each in found.differences}


def test_a_game_is_the_same_as_itself():
    found = compare(game_of(DICE), game_of(DICE), 1000, seed=1)
    assert set(verdicts(found).values()) == {"same"}
    assert found.a == found.b == simulate(game_of(DICE), 1000, seed=1)


def test_the_same_seeds_cancel_luck_out_of_a_difference():
    found = compare(game_of(DICE), game_of(DICE, bonus=1, spite=True), 1000, seed=1)
    told = verdicts(found)
    assert (told["First dealer wins"], told["Other player wins"]) == ("higher", "lower")
    assert (told["Other player score"], told["Ha."]) == ("same", "only in B")
    assert told["Drawn"] == "within noise"  # a third of the games in both, but other games
    change = next(each.change for each in found.differences if each.name == "First dealer score")
    assert (change.low, change.value, change.high) == (1, 1, 1)


def test_noise_is_seldom_called_a_difference():
    """Scoring the numbers in reverse changes most games, and none of the odds."""
    a, b = game_of(DICE), game_of(DICE.replace("worth_of of number", "worth_of of (2 - number)"))
    runs = [set(verdicts(compare(a, b, 300, seed=seed, jobs=1)).values()) for seed in range(40)]
    assert all("within noise" in each for each in runs)
    assert sum(not each <= {"within noise", "same"} for each in runs) <= 4


def test_a_few_games_prove_nothing():
    found = compare(game_of(DICE), game_of(DICE, bonus=9), 3, seed=1)
    assert set(verdicts(found).values()) == {"too few games"}


def test_the_page_is_whole_in_itself_and_keeps_text_as_text():
    game = game_of(DICE.replace("Dice", "<b>$Кости$</b>").replace("Top.", "<script>x</script>"))
    for found in (simulate(game, 9, seed=1), compare(game, game_of(DICE), 9, seed=1)):
        page = html(found)
        assert "&lt;b&gt;$Кости$&lt;/b&gt;" in page and "&lt;script&gt;" in page
        assert page.count("<svg") == 5  # wins by seat and role, two scores and the margin
        assert not any(each in page for each in ("<script", "http", "src=", "<link"))
