"""Measures, held to exact odds, and their intervals to the rate that they state."""

import csv
import io
from collections import Counter
from math import comb

import pytest

import adut
from adut.playtest import Measure, compare, html, presentation, simulate
from support import game_of

# Each of six deals gives each player five cards, and the dealer names a bid at random.
# `luck` is drawn in the first deal and kept, so the deals of a match are all alike in it.
RULES = """
use french
players 2
option bonus: 0..9
value bid per player: number
value luck: number = 0, kept
value named: suit
define aces = count of A in hand
phase deal: deal 5 cards to each hand
phase fate when deal is 1: ask dealer "Luck" to choose a number from 0..9: set luck to number
phase call {
  ask dealer "Your call in deal {deal}" {
    may bid a number from 1..2: set bid of dealer to number
    may name a suit from hearts or spades: set named to suit
    may pass { }
    may drop a card from first of hand of dealer { }
  }
  add 1 + bonus to score of dealer
}
end six when deal is 6
"""
GAME = game_of(RULES)
ONE_ACE = 4 * comb(48, 4) / comb(52, 5)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def groups(measured):
    return {tuple(each.key): each for each in measured.groups}


def test_shares_and_means_have_their_exact_odds():
    found = simulate(
        GAME,
        10_000,
        seed=1,
        measures=[
            Measure("aces is 1", per="player"),
            Measure("count of hearts in hand", per="hand", by="aces"),
            Measure("score", per="side", at="match"),
            Measure("bid", per="player", when=["bid is not none", "deal <= 3"]),
            Measure("true", per="player", by=["named", "bid"], when="player is dealer"),
        ],
    )
    one_ace, hearts, score, bid, calls = found.measures
    assert one_ace.is_share and covers(one_ace.mean, ONE_ACE)
    assert [(x.key, x.count, x.mean) for x in one_ace.groups] == [([], 120_000, one_ace.mean)]
    for aces in range(3):  # a quarter of the aces are hearts, and a quarter of the other cards
        odds = comb(4, aces) * comb(48, 5 - aces) / comb(52, 5)
        assert groups(hearts)[aces,].count == pytest.approx(120_000 * odds, rel=0.04)
        assert groups(hearts)[aces,].mean.value == pytest.approx(5 / 4, abs=0.03)
    assert (score.count, score.mean.low, score.mean.high) == (20_000, 3, 3)
    assert bid.count == pytest.approx(10_000, rel=0.03) and covers(bid.mean, 1.5)
    assert list(groups(calls)) == [
        *(("spades", None), ("hearts", None)),
        *((None, 1), (None, 2), (None, None)),
    ]

    luck, call = found.questions
    assert (luck.count, call.count, call.prompt) == (10_000, 60_000, "Your call in deal …")
    answers = {each.name: each for each in call.answers}
    offered = ["bid 1", "bid 2", "name spades", "name hearts", "pass", "drop a card"]
    assert [name for name, each in answers.items() if each.count] == offered
    assert all(answers[name].share == pytest.approx(1 / 6, abs=0.006) for name in offered)
    assert answers["bid 2"].count == groups(calls)[None, 2].count


def test_intervals_cover_at_their_rate_also_where_deals_are_alike():
    """Taking the deals as independent, the first two would cover in about 57% of the runs."""
    truths = {
        Measure("luck"): 4.5,
        Measure("luck < 3"): 0.3,
        Measure("luck is 0", per="player", when="luck < 5 and deal <= luck + 2"): 2 / 20,
        Measure("aces is 1", per="player"): ONE_ACE,
        Measure("aces", per="player", when="luck is 0"): 5 / 13,  # a group of some ten matches
    }
    runs, covered = 300, Counter()
    for seed in range(runs):
        found = simulate(GAME, 100, seed=seed, measures=truths, jobs=1)
        for (measure, truth), each in zip(truths.items(), found.measures, strict=True):
            covered[measure] += each.mean.low is None or covers(each.mean, truth)
    assert all(0.92 <= covered[each] / runs <= 0.985 for each in truths), covered.values()


def test_what_never_happens_is_bounded_by_the_matches_and_not_by_the_deals():
    (never,) = simulate(GAME, 100, seed=1, measures="luck > 9").measures
    assert never.count == 600 and never.mean.high == pytest.approx(3.84 / 103.84, rel=0.01)


def with_deal_rows(game, n, **more):
    text = io.StringIO()
    found = simulate(game, n, seed=3, deals_csv=text, **more)
    return found, list(csv.DictReader(io.StringIO(text.getvalue())))


def test_rows_are_those_of_the_deals_as_played_on_any_machine():
    # Two packs take two words a set, and `top` needs the order of a pile.
    rules = RULES.replace(
        "use french", "use french\ndeck { ranks A K Q J 10 9 8 7 6 5 4 3 2 (2 copies) }"
    )
    game = game_of(rules + "pile heap: public\nphase heap: deal 3 cards to heap")
    asked = [
        Measure("aces", per="player", by="top of heap"),
        Measure("score", per="player", at="match"),
    ]
    found, rows = with_deal_rows(game, 12, measures=asked, jobs=2)
    assert (found, rows) == with_deal_rows(game, 12, measures=asked, jobs=1, engine="python")
    assert len(rows) == 12 * 6 * 2
    last = rows[-1]
    state = game.start(int(last["seed"]))
    while state.player is not None:
        state.play(adut.bots.make_bots("random", 1)[0].choose(adut.bots.Turn(state)))
    view = state.full_view()
    hand = [each.cards for each in view.zones if each.name == "hand"][1]
    assert (last["game"], last["deal"], last["player"]) == ("11", "6", "Seat 1")
    assert int(last["measure aces"]) == sum(card.startswith("A") for card in hand)
    assert (last["measure score"], rows[0]["measure score"]) == ("3", "")
    assert len(found.measures[0].groups) == len({row["by top of heap"] for row in rows})


def test_asking_changes_no_game_and_nothing_depends_on_the_split(monkeypatch):
    asked = Measure("aces", per="player", by="luck")
    found = simulate(GAME, 5_000, seed=1, measures=asked, jobs=1)
    assert found.model_copy(update={"measures": []}) == simulate(GAME, 5_000, seed=1)
    monkeypatch.setattr("adut.playtest.work._GAMES_WITH_SNAPSHOTS", 77)
    assert simulate(GAME, 5_000, seed=1, measures=asked, jobs=3) == found


def test_compare_pairs_each_group():
    asked = [Measure("score of dealer", by="deal"), Measure("aces is 1", per="player")]
    found = compare(GAME, game_of(RULES, bonus=1), 200, seed=1, measures=asked)
    rows = {x.name: x for x in found.differences if x.group == found.a.measures[0].title}
    assert [rows[str(deal)].change.value for deal in range(1, 7)] == [1, 1, 2, 2, 3, 3]
    assert (rows["All"].change.low, rows["All"].verdict) == (2, "higher")
    assert [x.verdict for x in found.differences if x.group.startswith("aces")] == ["same"]


def test_a_rare_group_does_not_spoil_the_conclusion():
    asked = Measure("luck", when="count of hearts in hand of dealer is 4", by="deal")
    found = compare(GAME, game_of(RULES, bonus=1), 200, seed=1, measures=asked)
    rare = sum(each.verdict == "too few games" for each in found.differences)
    _, higher, left_out = presentation.conclusion(found)
    assert rare and left_out == f"Not compared: {rare} with too few games."
    assert higher.startswith("Higher in B: Seat 0 score")


def test_a_measure_that_fits_only_one_game_names_the_other():
    with pytest.raises(adut.RuleError) as raised:
        compare(GAME, "kuhn_poker", measures="luck")
    assert raised.value.diagnostics[0].remedy.endswith("That is in Kuhn Poker.")


def test_a_card_that_is_worth_a_number_is_counted_as_that():
    asked = Measure("true", per="hand", by="bid")
    found = simulate("forhend_i_bekhend", 2, seed=1, measures=asked)
    assert {x.name: x.count for x in found.questions[0].answers if x.count} == {
        f"a card worth {x.key[0]}": x.count for x in found.measures[0].groups
    }
    changing = RULES.replace("hand of dealer { }", "hand of dealer worth deal { }")
    assert simulate(game_of(changing), 2, seed=1).questions[1].answers[-1].name == "drop a card"


@pytest.mark.parametrize(
    "measure, file, code",
    [
        (Measure("acse", per="player"), "<measure>", "unknown-name"),
        (Measure("score"), "<measure>", "no-owner"),
        (Measure("named"), "<measure>", "type-mismatch"),
        (Measure("deal", when="deal"), "<when>", "type-mismatch"),
        (Measure("deal", by="stock"), "<by>", "limit"),
        (Measure("bid", per="player"), "<measure>", "unset-value"),
        (Measure("1 / luck"), "<measure>", "division-by-zero"),
    ],
)
def test_a_wrong_measure_is_pointed_at(measure, file, code):
    with pytest.raises(adut.RuleError) as raised:
        simulate(GAME, 10**9, seed=1, measures=measure)
    assert [(each.file, each.code) for each in raised.value.diagnostics] == [(file, code)]


def test_too_many_groups_or_deals_are_refused_at_once(monkeypatch):
    fine = Measure("deal", by=["first of hand of dealer", "luck * 9 + deal"])
    with pytest.raises(adut.SetupError, match="too many groups"):
        simulate(GAME, 10**9, seed=1, measures=fine)
    monkeypatch.setattr("adut.limits.MEASURED_DEALS", 5)
    with pytest.raises(adut.SetupError, match="seed 1 has more than 5 deals"):
        simulate(GAME, 10**9, seed=1, measures="deal")


def test_each_measure_is_charted_and_its_words_stay_text():
    game = game_of(
        RULES.replace("use french", 'use french\nhands one "<i>東$a$", two').replace(
            "hand of dealer", "one of dealer"
        )
    )
    asked = [
        Measure("luck < 3", per="hand", by=["hand", "deal"]),
        Measure("deal", by=["luck", "luck + deal"]),
    ]
    page = html(simulate(game, 9, seed=1, measures=asked))
    assert page.partition("<h2>Who wins")[0].count("<svg") == 2
    assert "luck &lt; 3" in page and "&lt;i&gt;東$a$" in page and "<i>" not in page
    assert not any(each in page for each in ("http", 'href="data'))
