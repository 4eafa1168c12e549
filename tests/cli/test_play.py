"""`adut play`, with its input typed ahead. test_terminal.py has what needs a real terminal."""

import io
import random
import re
from functools import partial
from pathlib import Path

import pytest

import adut
from adut.bots.live import live_hints
from support import SOME_BUNDLED

FIXED = """game "Fixed"
use french, tricks
players 2
first dealer: seat 1
table pips { A: 11, K: 4, otherwise: 0 }
value bid per player: number

phase deal {
  move [AS 9S 2H] to hand of seat 0
  move [KS 4H 3H] to hand of seat 1
}
phase bidding {
  ask seat 0 "What now?" {
    may score
    may bid a number from 3..9: set bid to number
    may choose a card from hand worth pips of card: set bid to pips of card
  }
}
phase play {
  play tricks led by seat 1 {
    rule king_first: must play KS
    obey follow_suit
  }
}
phase count { each player: add tricks to score }
end one when deal is 1
"""


@pytest.fixture
def fixed(cli):
    Path("fixed.game").write_text(FIXED)

    def play(*lines):
        words = "play fixed.game --bots random --seed 77123 --record a.json"
        done = cli(*words.split(), typed="".join(f"{line}\n" for line in lines))
        assert (done.status, done.err) == (0, "")
        return done.out

    return play


def saved(path="a.json"):
    return adut.Record.load(path)


class RandomPerson(io.StringIO):
    """Types so many legal moves, having looked them up in the record."""

    def __init__(self, moves):
        super().__init__()
        self.left, self.chooser = moves, random.Random(1)

    def readline(self, _):
        if not self.left:
            return ""
        self.left -= 1
        return f"{self.chooser.choice(saved().replay().legal_moves())}\n"


def test_the_table_shows_the_hand_its_worth_and_the_other_moves(fixed):
    assert """\
Seat 1 (random, dealer)  3 cards   Score: 0   Tricks: 0
Seat 0 (you)             3 cards   Score: 0   Tricks: 0
        [A♠] [9♠]  [2♥]
  worth  11   0     0
What now?
Or: [score] [bid 3 to 9]
Seat 0> """ in fixed()


def test_only_legal_cards_are_marked_and_the_news_is_told(fixed):
    told = fixed("bid 4").partition("> bid 4\n")[2]
    assert "Seat 0: bid 4. Bid: 4.\n  Seat 1 plays K♠.\n" in told
    assert "Bid: 4   Tricks: 0\n    [A♠] [9♠]  2♥\nTrick: K♠ (Seat 1)\n" in told


def test_the_other_hand_and_the_seed_are_not_shown_during_play(cli):
    words = "play odynadtsiat --bots random --seed 77123 --record a.json"
    told = cli(*words.split(), typed="table\ndeal\nlast\nscore\nhelp\n").out
    state = saved().replay()
    seen = {state.game.cards[card].shown for zone in state.view(0).zones for card in zone.cards}
    assert set(re.findall(r"\w+[♠♥♦♣]", told)) == seen
    assert "77123" not in told


def test_an_illegal_card_is_answered_with_its_rule_and_a_typo_asks_again(fixed):
    told = fixed("bid 4", "2h", "QD", "xyzzy", "hnit", "", "a♠")
    assert "2♥ is not allowed: Follow suit if you can (rule `follow_suit`" in told
    assert "Q♦ is not in Seat 0's hand." in told
    assert "'xyzzy' is not a move in this game. You can play AS or 9S." in told
    assert "Did you mean `hint`?" in told
    assert saved().moves == ("bid 4", "KS", "AS")


def test_a_command_never_shadows_a_legal_move(fixed):
    told = fixed("/score", "score", "score")
    assert saved().moves == ("score", "KS")
    assert told.count("Score sheet") == 2


def test_commands_answer_and_make_no_move(fixed, monkeypatch):
    monkeypatch.setattr("adut.cli.terminal_game.live_hints", partial(live_hints, seconds=0))
    told = fixed("bid 4", "last", "AS", "last", "?", "rules", "hint", "quit", "9S")
    assert "No trick has been taken yet." in told
    assert "Last trick: K♠ (Seat 1)  A♠ (Seat 0)  Seat 0 took it." in told
    assert "stop for now" in told
    assert told.count("S for ♠, H for ♥, D for ♦ and C for ♣") == 2
    assert "must **follow suit**" in told.partition("> rules")[2]
    assert set(re.findall("9♠|2♥", told.partition("> hint")[2])) == {"9♠", "2♥"}
    assert saved().moves == ("bid 4", "KS", "AS")
    assert told.endswith("adut play --resume a.json\n")


def test_enter_plays_the_only_move_and_the_end_is_told(fixed):
    told = fixed("bid 4", "AS", "9S", "")
    assert "Seat 0 (Enter for 2♥)> " in told
    assert "  Tricks   2       1\n" in told
    assert "Seat 0 wins. The seed was 77123." in told


def test_a_shared_screen_ends_with_what_either_person_has_not_heard(cli):
    Path("fixed.game").write_text(FIXED)
    moves = "bid 4", "KS", "AS", "9S", "3H", "2H", "4H"
    hands_over = True, True, True, False, True, True, True
    typed = "".join("\n" * first + f"{m}\n" for first, m in zip(hands_over, moves, strict=True))
    told = cli("play", "fixed.game", "--seat", "all", typed=typed).out.rpartition("> 4H\n")[2]
    assert told.strip().startswith("Seat 0 plays 2♥. Seat 1 plays 4♥. Seat 1 takes the trick.")
    assert "Seat 0 wins." in told


def test_without_a_record_each_game_is_saved_in_a_file_of_its_own(cli):
    told = [cli("play", "odynadtsiat", "--bots", "random").out for _ in range(2)]
    paths = {re.search("Saved after every move in (.*)", each)[1] for each in told}
    assert [saved(path).title for path in paths] == ["Odynadtsiat"] * 2
    done = cli("play")
    assert done.status == 2
    assert any(path in done.err for path in paths)


def test_the_opponent_is_search_unless_another_is_named(cli):
    Path("fixed.game").write_text(FIXED)
    cli("play", "fixed.game", "--record", "a.json")
    assert saved().players == ("person", "best")


def test_resuming_goes_on_as_if_there_had_been_no_break(cli):
    words = "play", "euchre", "--seed", 1, "--seat", 2, "--bots", "random", "--record", "a.json"
    cli(*words, typed=RandomPerson(9))
    unbroken, person = saved(), RandomPerson(4)
    cli(*words, "--force", typed=person)
    person.left = 5
    cli("play", "--resume", "a.json", typed=person)
    assert saved() == unbroken
    assert unbroken.players == ("random", "random", "person", "random")


def test_resuming_into_another_file_with_other_seats_leaves_the_first(cli, fixed):
    fixed("bid 4")
    before = saved()
    cli("play", "--resume", "a.json", "--record", "b.json", "--seat", "all", typed="\nAS\n")
    assert saved() == before
    assert (saved("b.json").moves[-1], saved("b.json").players) == ("AS", ("person", "person"))


def test_a_record_cannot_make_python_be_imported(cli, monkeypatch):
    Path("planted.py").write_text("open('imported', 'w')")
    monkeypatch.syspath_prepend(".")
    adut.Record.of(adut.load("kuhn_poker").start(1), ["person", "planted:Bot"]).save("a.json")
    done = cli("play", "--resume", "a.json")
    assert (done.status, Path("imported").exists()) == (2, False)
    assert "--bots" in done.err
    assert cli("play", "--resume", "a.json", "--bots", "random").status == 0


def test_a_failed_save_is_not_called_saved(cli, monkeypatch):
    class FillsTheDisk(io.StringIO):
        def readline(self, _):
            monkeypatch.setattr("os.fsync", full)
            return "bid 4\n"

    def full(_):
        raise OSError(28, "No space left on device")

    Path("fixed.game").write_text(FIXED)
    done = cli("play", "fixed.game", "--bots", "random", "--record", "a.json", typed=FillsTheDisk())
    assert (done.status, saved().moves) == (1, ())
    assert "a.json: No space left on device." in done.err
    assert "is saved" not in done.out


@pytest.mark.parametrize(
    "words",
    [
        "odynadtsiat --seat 2",
        "odynadtsiat --seat 0;1",
        "odynadtsiat --bots random,random",
        "odynadtsiat --bots clever",
        "odynadtsiat --bots person",
        "odynadtsiat --resume a.json",
        "--resume a.json --seed 0",
    ],
)
def test_wrong_usage_saves_nothing(cli, words):
    assert cli("play", *words.split()).status == 2
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", SOME_BUNDLED)
def test_every_game_marks_exactly_its_legal_moves(cli, name):
    bots = ("--bots", "random") if adut.load(name).players > 1 else ()
    told = cli("play", name, "--seed", 1, *bots, "--record", "a.json", typed=RandomPerson(3)).out
    state = saved().replay()
    if state.player is None:
        assert state.view(0).result in told
        return
    marked = set()
    for move in re.findall(r"\[(.*?)\]", told.rpartition("-- Deal")[2]):
        run = re.fullmatch(r"(.*?)(\d+)(?: to (\d+))?( \D+)?", move)
        if not run or not (run[3] or "/" in move):
            marked.add(move)
            continue
        numbers = range(int(run[2]), int(run[3] or run[2]) + 1)
        things = (run[4] or "").split("/")
        marked |= {f"{run[1]}{n} {thing.strip()}".strip() for n in numbers for thing in things}
    assert marked == {offer.shown for offer in state.view(0).choice.offers}
