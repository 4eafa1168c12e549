import re
from pathlib import Path

import pytest

import adut
from adut import limits
from support import game_of, play_randomly

HEAD = "use french\nplayers 2\nend once when true\n"


def doubling(first, step, times):
    return first + "".join(step.format(new=at + 1, old=at) for at in range(times))


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "#" * limits.FILE_BYTES,
        HEAD + "define x = " + "-" * 5000 + "1",
        HEAD + "define x = " + " + ".join("1" * 5000),
        HEAD + "phase a " + "{ if true " * 2000 + "{}" + "}" * 2000,
        HEAD
        + doubling("define d0 = deal\n", "define d{new} = d{old}\n", 2000)
        + "end e when d2000 > 0",
        HEAD + "deck { ranks 33..1 }",
        HEAD + "deck { ranks 1..2000000000 }",
        HEAD + "deck { ranks A (2000000000 copies) }",
        HEAD + "define x = 99999999999" + "9" * 5000,
        HEAD + "".join(f"value v{at} per player: flag\n" for at in range(1100)),
        HEAD + 'phase a: ask dealer "?" to choose a number from 0..1000000000',
        "use french\nplayers 11",
    ],
    ids=lambda text: text.removeprefix(HEAD)[:30],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(adut.RuleError) as raised:
        game_of(text)
    assert "limit" in [problem.code for problem in raised.value.diagnostics]


@pytest.mark.parametrize(
    "text",
    [
        doubling("define d0 = deal - 1\n", "define d{new} = d{old} + d{old}\n", 40)
        + "phase a: add d40 to score of dealer",
        doubling("define d0 {}\n", "define d{new} {{ do d{old}; do d{old} }}\n", 40)
        + "phase a: do d40",
        "phase a: " + "each number in 1..100: " * 5 + "if true {}",
        "phase a: if " + "(" * 5 + "deal is number + 1" + " for some number in 1..100)" * 5 + " {}",
        "phase a { let n = 0; repeat 900000 times { add 1 to n } }",
    ],
    ids=lambda text: text[:30],
)
def test_work_that_would_end_is_stopped_at_the_limit_on_steps(text, monkeypatch):
    stated = f"{limits.STEPS_BETWEEN_DECISIONS:,} steps"
    monkeypatch.setattr(limits, "STEPS_BETWEEN_DECISIONS", 100_000)  # to get there sooner
    with pytest.raises(adut.RuleError) as raised:
        game_of(HEAD + text).start(0)
    (problem,) = raised.value.diagnostics
    assert (problem.code, problem.line > 3) == ("limit", True)
    assert stated in problem.message


def test_deep_nesting_within_the_limit_works():
    depth = limits.NESTING - 10
    sums = game_of(HEAD + "phase a: add " + " + ".join(["deal"] * depth) + " to score of seat 0")
    assert sums.start(0).scores == [depth, 0]
    chain = doubling("define d0(x) = x\n", "define d{new}(x) = d{old} of x\n", depth)
    assert game_of(HEAD + chain + f"phase a: add d{depth}(deal) to score of seat 0").start(
        0
    ).scores == [1, 0]


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("deal 53 cards to hand of dealer", "out-of-cards"),
        ('ask dealer "?" to play a card from hand', "dead-end"),
        ("add few of (deal + 5) to score of dealer", "table-gap"),
        ("repeat until deal is 2 { each player {} }", "endless-loop"),
        ("repeat 40 times: add score of dealer + 1 to score of dealer", "overflow"),
        ("add 1 / (deal - 1) to score of dealer", "division-by-zero"),
        ("add 1 to bid", "unset-value"),
        ("add 1 to score of winner", "nobody"),
        ("set trump to suit of stock", "not-one-card"),
    ],
)
def test_a_fault_in_play_names_its_line_and_seed(statement, code):
    text = (
        HEAD
        + 'value bid: number\nphase a { ask dealer "?" { may go }\n'
        + f"{statement} }}; table few {{ 1: 1 }}"
    )
    state = game_of(text).start(77)
    with pytest.raises(adut.RuleError) as raised:
        state.play("go")
    (problem,) = raised.value.diagnostics
    assert (problem.code, problem.line, problem.seed) == (code, 6, 77)
    assert (state.player, state.winners) == (None, [])
    with pytest.raises(adut.RuleError) as replayed:
        adut.Record.of(state).replay()
    assert replayed.value.diagnostics == (problem,)


def test_a_game_that_goes_on_is_stopped_and_marked_unfinished():
    state = game_of('use french\nplayers 2\nphase a: ask dealer "?" { may go }').start(0)
    assert len(play_randomly(state, 0)) == limits.DECISIONS_PER_GAME
    assert (state.unfinished, state.winners, state.legal_moves()) == (True, [], [])


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"\d[\d,]*\d|\d", page))
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in values.items() if f"{value:,}" not in stated] == []
