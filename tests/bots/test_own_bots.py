"""Naming bots, and what a user's own bot is handed."""

import sys

import pytest

import adut
from adut.bots import Turn, make_bots

SOURCE = """
class First:
    def choose(self, turn):
        return turn.legal_moves[0]

class Cheat:
    def choose(self, turn):
        turn.legal_moves.append("fly")
        return "fly"

class Broken:
    def choose(self, turn):
        return 1 / 0

class Fussy:
    def __init__(self, depth):
        pass

class Mute:
    pass
"""


@pytest.fixture
def turn():
    return Turn(adut.load("odynadtsiat").start(1))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(SOURCE)
    (tmp_path / "needy_bots.py").write_text("import no_such_library\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    yield
    sys.modules.pop("my_bots", None)


def test_a_bot_is_found_in_the_current_folder_and_made_once_for_each_seat(turn):
    one, _, other = make_bots("my_bots:First, random", 3)
    assert one.choose(turn) == turn.legal_moves[0]
    assert one is not other


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("serch", "no bot called 'serch'. Did you mean `search`?"),
        ("", "The bots are `random`, `search`"),
        ("search:0", "must be a number from 1 to 100000000"),
        ("search:-5", "must be a number"),
        ("search:", "must be a number"),
        ("search:" + "9" * 5000, "must be a number"),
        ("random:5", "no bot called 'random:5'"),
        ("./my_bots.py:First", "your own as `module:Class`"),
        ("random,random,random", "3 bots are named for 2 seats"),
        ("no_bots:First", "no module `no_bots`"),
        ("my_bots:Frist", "has no class `Frist`. Did you mean `First`?"),
        ("my_bots:Mute", "has no method `choose(turn)`"),
        ("my_bots:Fussy", "cannot be made: TypeError"),
        ("needy_bots:Any", "No module named 'no_such_library' ("),
        ([object()], "is not a bot"),
        ([Turn], "is a class"),
    ],
    ids=lambda each: str(each)[:20] if isinstance(each, str) else "object",
)
def test_a_bad_name_is_explained(spec, message):
    with pytest.raises(adut.SetupError) as caught:
        make_bots(spec, 2)
    assert message in str(caught.value)


def test_a_failing_bot_is_named_with_its_line(turn):
    with pytest.raises(adut.AdutError, match=r"my_bots:Broken.*ZeroDivision.*my_bots.py, line 13"):
        make_bots("my_bots:Broken", 1)[0].choose(turn)
    with pytest.raises(adut.AdutError, match="my_bots:Cheat chose 'fly'"):
        make_bots("my_bots:Cheat", 1)[0].choose(turn)


def test_a_turn_shows_only_what_the_seat_knows():
    state = adut.load("odynadtsiat").start(1)
    turns = Turn(state), Turn(state.resample(state.player, seed=1))
    public = {name for name in dir(turns[0]) if not name.startswith("_")}
    assert public == {"game", "seat", "legal_moves", "seed", "view", "observation", "resample"}
    one, other = (
        (each.game, each.seat, each.legal_moves, each.view, each.resample(3).full_view())
        for each in turns
    )
    assert one == other
    assert turns[0].observation.tolist() == turns[1].observation.tolist()


def test_a_turns_samples_differ_but_follow_from_the_games_seed():
    state = adut.load("odynadtsiat").start(1)
    one, other = ([turn.resample().seed for _ in range(3)] for turn in (Turn(state), Turn(state)))
    assert one == other
    assert len({*one, state.seed}) == 4


def test_a_turn_stays_as_it_was_when_the_game_goes_on():
    state = adut.load("odynadtsiat").start(1)
    turn, view = Turn(state), state.view(state.player)
    state.play(turn.legal_moves[0])
    assert turn.view == view
    assert turn.resample().legal_moves() == turn.legal_moves
