"""Duplicate play, trained bots, sweeps, searches, and runs that are cut short."""

import csv
import io
import signal
from collections import Counter

import pytest

import adut
from adut.playtest import Interrupted, Measure, compare, find, html, simulate, sweep, trends
from support import game_of

# Each player scores the luck of ten cards, and a number that they name.
RULES = """
use french
players 2 or 3..4
option rounds: 1..9
phase deal: deal 10 cards to each hand
phase play {
  each player {
    add 5 * count of hearts in hand to score
    ask player "?" to choose a number from 0..2: add number to score
  }
}
end last when deal is rounds
"""
GAME = game_of(RULES)
WITH_TRAINED = "trained@0.002,random"


class Names:
    def __init__(self, number):
        self.number = number

    def choose(self, turn):
        return str(self.number)


def with_rows(game, n, **more):
    text = io.StringIO()
    found = simulate(game, n, csv=text, **{"seed": 1, "jobs": 1, **more})
    return found, list(csv.DictReader(io.StringIO(text.getvalue())))


def test_duplicate_play_cancels_the_luck_of_the_cards():
    found, rows = with_rows(GAME, 39, bots=[Names(2), Names(0)], duplicate=True)
    assert found.games == 40 and set(Counter(row["seed"] for row in rows).values()) == {2}
    assert [row["bots"] for row in rows[:2]] == ["Names 1,Names 2", "Names 2,Names 1"]
    (pair,) = found.pairs
    assert (pair.a, pair.b, pair.games) == ("Names 1", "Names 2", 40)
    assert (pair.score.low, pair.score.high) == (2, 2)
    assert pair.wins.value == pytest.approx(found.by_bot[0].wins.value - found.by_bot[1].wins.value)


@pytest.mark.parametrize(("players", "lineups"), [(2, 2), (3, 6), (4, 2)])
def test_more_bots_than_seats_meet_in_pairs(players, lineups):
    bots = [Names(each % 3) for each in range(players + 1)]
    game, pairs = game_of(RULES, players=players), players * (players + 1) // 2
    found = simulate(game, 2 * pairs * lineups, seed=1, bots=bots, jobs=1)
    numbers = {f"Names {at + 1}": bot.number for at, bot in enumerate(bots)}
    assert [each.name for each in found.by_bot] == list(numbers) and len(found.pairs) == pairs
    for pair in found.pairs:
        assert (pair.games, pair.score.value) == (2 * lineups, numbers[pair.a] - numbers[pair.b])


def test_a_bot_is_named_once_in_a_round_robin():
    with pytest.raises(adut.SetupError, match="named once"):
        simulate(GAME, bots="random,random,search")


def test_a_trained_bot_plays_the_same_games_natively_and_in_python():
    game, asked = adut.load("oh_hell", deals=2, hand_size=3), Measure("tricks", "player", "bid")
    more = {"bots": WITH_TRAINED, "duplicate": True, "measures": asked}
    native = with_rows(game, 12, **more)
    assert with_rows(game, 12, engine="python", **more) == native
    assert simulate(game, 900, seed=1, jobs=1, **more) == simulate(
        game, 900, seed=1, jobs=3, **more
    )


def test_a_guided_search_plays_the_same_games_in_any_process():
    more = {"bots": "trained@0.002:4,random", "duplicate": True}
    assert with_rows(GAME, 8, **more, jobs=2) == with_rows(GAME, 8, **more, jobs=1)


def test_the_intervals_of_duplicate_play_cover_at_their_rate():
    """Each seat's luck comes twice, and games taken as independent would cover in 83% of runs."""
    runs, more = 200, {"bots": WITH_TRAINED, "duplicate": True, "jobs": 1}
    whole = simulate(GAME, 100_000, seed=10**6, **more)
    covered = Counter()
    for seed in range(runs):
        found = simulate(GAME, 80, seed=seed, **more)
        for name, estimate, truth in (
            ("seat", found.by_seat[0].score, 12.5 + (whole.by_bot[0].score.value - 11.5) / 2),
            ("wins", found.by_bot[0].wins, whole.by_bot[0].wins.value),
            ("pair", found.pairs[0].score, whole.pairs[0].score.value),
        ):
            covered[name] += estimate.low <= truth <= estimate.high
    assert all(each / runs >= 0.92 for each in covered.values()), covered
    assert covered["seat"] / runs <= 0.985


def test_a_sweep_is_a_simulation_of_each_value_on_the_same_seeds():
    asked = Measure("score", per="player", by="deal")
    found = sweep(game_of(RULES, players=3), "rounds", range(1, 4), 9, seed=4, measures=asked)
    assert (found.option, found.values, found.games, found.seed) == ("rounds", [1, 2, 3], 9, 4)
    assert found.simulations == [
        simulate(game_of(RULES, players=3, rounds=each), 9, seed=4, measures=asked)
        for each in (1, 2, 3)
    ]
    assert "<figcaption>Deals</figcaption><svg" in html(found)


def test_each_value_gets_its_games_although_the_seats_and_lineups_differ():
    bots = [Names(2), Names(0)]
    found = sweep(GAME, "players", [2, 3], 6, seed=1, bots=bots, duplicate=True, jobs=1)
    assert (found.games, [each.games for each in found.simulations]) == (6, [6, 9])
    assert [line.split(" from")[0] for line in trends.setting(found)] == [
        "players=2: 6 games",
        "players=3: 9 games",
    ]


def test_find_gives_the_first_deals_in_which_it_holds():
    game, condition = game_of(RULES, rounds=4), "count of hearts in hand >= 7 for some player"
    text = io.StringIO()
    simulate(game, 3_000, seed=1, measures=Measure("true", when=condition), deals_csv=text)
    firsts = {}
    for row in csv.DictReader(io.StringIO(text.getvalue())):
        firsts.setdefault((int(row["game"]), int(row["seed"])), int(row["deal"]))
    found = find(game, condition, seed=1, count=4, jobs=3)
    assert [(x.seed, x.deal) for x in found.found] == [(k[1], firsts[k]) for k in [*firsts][:4]]
    assert found.games == [*firsts][3][0] + 1
    assert find(game, condition, found.games - 1, seed=1, count=4).found == found.found[:3]
    nothing = find(game, "deal is 5", 700, seed=1)
    assert (nothing.games, nothing.found) == (700, [])


def test_find_is_not_stopped_by_a_fault_that_comes_after_its_finds():
    condition = "10 / count of hearts in hand of seat 0 > 0"
    with pytest.raises(adut.RuleError, match="divides by 0") as raised:
        find(GAME, condition, seed=2, count=1_000)
    before = (raised.value.diagnostics[0].seed - 2) // 1_000_003
    assert 0 < before < 64 and find(GAME, condition, seed=2, count=before).games == before


@pytest.mark.parametrize("more", [{"jobs": 2}, {"jobs": 1, "engine": "python"}])
def test_a_run_that_ends_on_time_is_repeated_by_its_number_of_games(more):
    found = compare(GAME, game_of(RULES, rounds=2), seconds=0.2, seed=1, **more)
    assert found == compare(GAME, game_of(RULES, rounds=2), found.games, seed=1)


def test_ctrl_c_keeps_the_games_so_far_with_just_their_rows():
    class Rows(io.StringIO):
        def write(self, text):
            if self.tell() > 1_000:
                signal.raise_signal(signal.SIGINT)
            return super().write(text)

    rows, again = Rows(), io.StringIO()
    with pytest.raises(Interrupted) as raised:
        simulate(GAME, 10**9, seed=1, csv=rows)
    found = raised.value.found
    assert found == simulate(GAME, found.games, seed=1, csv=again)
    assert rows.getvalue() == again.getvalue()
