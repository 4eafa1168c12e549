"""What `check` says of leaks. Each error is borne out by two games, and so is a real leak."""

from pathlib import Path

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.check.leaks import leaks
from adut.secrecy import suspects
from support import BUNDLED, SOME_BUNDLED, game_of, settings_of

FILES = Path(__file__).parent / "files"
TABLE = """use french, tricks
players 2
deck { ranks A K Q J }
zone pile: public
zone kitty: hidden
zone away per player: hidden
zone down per player: private
value mark: number = 0
value bid per player: number = 0
value plan per player: number = 0, private
value code: number = 0, hidden
phase deal { deal 3 cards to each hand; deal 1 card to kitty }
end once when deal is 1
"""
RED = "kitty has any of (hearts or diamonds)"


def asking(condition, who="dealer"):
    return f'ask {who} "?" {{ may pass\nmay go when {condition} }}'


def asking_each(condition):
    return f"each player {{ {asking(condition, 'player')} }}"


def told_of(game):
    compiled = compiled_game(game)
    return {(each.severity, each.message) for each in leaks(compiled.rules, compiled.program)}


def told(phase, table=TABLE):
    return told_of(game_of(f"{table}phase play {{\n{phase}\n}}"))


# In these, the course of play turns on hidden cards, as a go does in Cribbage, or the analysis
# cannot tell that it does not. `check` says of each that the claim is not proved.
UNPROVED = {"blackjack", "cribbage", "durak", "go_fish", "schwimmen", "scopa"}


@pytest.mark.parametrize("name", [name for name in BUNDLED if name not in UNPROVED])
def test_a_bundled_game_is_proved(name):
    for setting in [{}, settings_of(name)[-1]] if name in SOME_BUNDLED else [{}]:
        assert suspects.suspects(compiled_game(adut.load(name, **setting)).rules) == []


@pytest.mark.parametrize(
    ("name", "starts"),
    [
        ("proved_after_an_announcement", ["The legal moves depend on a `hand`"]),
        ("proved_after_showing_one_card", ["The legal moves depend on a `hand`"]),
        ("proved_under_a_secret_if", ["Which question is asked depends on"]),
        ("worth_shows_the_kitty", ["The `worth` depends on a `kitty`"]),
        ("together", ["The prompt depends on `bid`", "Whose turn it is depends on"]),
    ],
)
def test_a_file_that_leaks_gets_errors(name, starts):
    found = sorted(told_of(adut.load(FILES / f"{name}.game")))
    assert [severity for severity, _ in found] == ["error"] * len(starts)
    assert all(map(str.startswith, (message for _, message in found), starts))


LEAKING = {
    "a prompt": 'ask dealer "{kitty}" { may pass }',
    "a let set under a secret test": f"let n = 0\nif {RED}: set n to 1\n{asking('n is 1')}",
    "a let set after a secret way out": (
        f"let n = 0\nrepeat until {RED} or n is 1: set n to 1\n{asking('n is 1')}"
    ),
    "a let set by another's secret choice": (
        'let n = 0\nask seat 0 secretly "?" { may one: set n to 1\nmay two }\n'
        + asking("n is 1", "seat 1")
    ),
    "a secret carried round a loop": (
        f"let a = 0\nrepeat 2 times {{ {asking('a is 1')}\n"
        "set a to count of (hearts or diamonds) in kitty }"
    ),
    "when a public value changed": (
        f"if {RED}: set mark to 1\nlet n = mark\nset mark to 1\n{asking('n is 1')}"
    ),
    "which announcement was which": (
        f'let n = count of (hearts or diamonds) in kitty\nif {RED}: announce "{{0}}"\n'
        f'announce "{{n}}"\nif not {RED}: announce "{{1}}"\n{asking("n is 1")}'
    ),
    "a hand that has changed since it was shown": (
        "each player: show hand\neach player: deal 3 cards to hand\n"
        f"{asking_each('hand of next of player has A')}"
    ),
    "the hand of somebody else who was shown": (
        f"show hand of dealer\n{asking('hand of next of dealer has A')}"
    ),
    "a card that another put away in secret": (
        'ask seat 0 secretly "?" to choose a card from hand: move card to away\n'
        + asking("away of seat 0 has any of (hearts or diamonds)", "seat 1")
    ),
    "a rule that leaves nothing": (
        'ask dealer "?" { may pass\nmay choose a card from hand\n'
        f"rule none_left: may only choose (hearts in spades) when {RED} }}"
    ),
    "the order of two questions": (
        f'if {RED} {{ ask dealer "?" {{ may left }} }}\nask dealer "?" {{ may right }}'
    ),
    "a public total that sealed choices add to": (
        'each player together: ask player "?" to choose a number from 1..3: add number to mark'
    ),
    "a total and an announcement that sealed choices add to": (
        'each player together { ask player "?" to choose a number from 1..3: add number to mark\n'
        'announce "{mark}" }'
    ),
    "the size of a pile that sealed choices add to": (
        'each player together { ask player "{count of pile}" { may pass\n'
        "may choose a card from hand: move card to pile } }"
    ),
}


@pytest.mark.parametrize("phase", LEAKING.values(), ids=LEAKING)
def test_a_leak_is_an_error(phase):
    assert "error" in {severity for severity, _ in told(phase)}


@pytest.mark.parametrize(
    "phase",
    [
        "let one = kitty\nshow kitty\ndeal 1 card to kitty\ndeal 1 card from kitty to pile\n"
        + asking("count of (one in pile) is 1"),
        "move kitty to pile\n" + asking("count of (pile except (first of (pile or stock))) is 1"),
    ],
)
def test_which_of_two_equal_cards_is_which_is_a_secret(phase):
    table = TABLE.replace("A K Q J }", "A in spades (2 copies) }").replace("3 cards", "0 cards")
    assert told(phase, table)


def test_equal_cards_alone_are_no_leak():
    table = TABLE.replace("A K Q J }", "A K (2 copies) }")
    phase = f"""each player: ask player "?" to choose a card from hand {{
          move card to pile; move pile except card to taken; move lowest of hand to down }}
        {asking_each("count of AS in hand is 2 or pile has K")}
        play tricks led by dealer {{ obey follow_suit; obey head_the_trick }}"""
    assert told(phase, table) == set()


SOUND = {
    "every hand shown": f"each player: show hand\n{asking_each('hand of next of player has A')}",
    "an announced value": (
        f'set code to count of A in kitty\nannounce "{{code}}"\n{asking("code is 1")}'
    ),
    "a public value set from a secret": (
        f"set mark to count of A in kitty\nlet n = mark\n{asking('n is 1')}"
    ),
    "a hidden value made of public things": f"set code to count of stock\n{asking('code is 9')}",
    "a let that is secret only later": (
        f"let n = 1\n{asking('n is 1')}\nset n to count of A in kitty"
    ),
    "one's own hand under another name": asking_each("player is dealer and hand of dealer has A"),
    "a question that one's own hand brings": (
        f"each player {{ if hand has A {{ {asking('hand has K', 'player')} }} }}"
    ),
    "a secret test whose effect is seen": (
        f'if {RED} {{ announce "Red"\n{asking("true")} }} else {{ {asking("false")} }}'
    ),
    "a secret that no question follows": f"{asking('true')}\nif {RED}: add 1 to score of dealer",
    "whoever holds a card": asking(
        "hand has K", "(dealer if hand of dealer has A else next of dealer)"
    ),
    "one's own secret choice": (
        'each player { let n = 0\nask player secretly "?" { may one: set n to 1\nmay two }\n'
        f"{asking('n is 1', 'player')} }}"
    ),
    "two questions each, together": (
        'each player together { repeat 2 times { ask player "{count of down}" to choose a card '
        "from hand: move card to down } }"
    ),
    "tricks until a private total": (
        "play tricks led by dealer until plan of dealer > 1 { obey follow_suit\n"
        "after each trick: add count of A in hand of winner to plan of winner }"
    ),
    "a first lead by a hidden card": (
        "play tricks led by (dealer if hand of dealer has A else next of dealer) {\n"
        "rule high: must play A when player is leader }"
    ),
    "go fish": """take turns from dealer until hand is empty for some player {
        let done = false
        repeat until done or hand is empty {
          ask player "Whom?" { may name a rival from players except player {
            ask player "Ask {rival} for" to want a rank from ranks in hand {
              if hand of rival has rank: move rank in hand of rival to hand
              else { announce "Go fish"; if stock is not empty: deal 1 card to hand
                set done to true }
              if count of rank in hand is 4: move rank in hand to taken
        } } } } }""",
}


@pytest.mark.parametrize("phase", SOUND.values(), ids=SOUND)
def test_what_a_seat_can_work_out_is_no_leak(phase):
    assert told(phase) == set()


def test_a_partner_sees_the_sides_private_value_and_a_rival_does_not():
    table = (
        TABLE.replace("players 2", "players 4\nsides 2")
        + "value sign per side: number = 0, private\n"
    )
    setting = "each side: set sign to count of A in hand\n"
    assert told(f"{setting}{asking_each('sign of partner of player > 0')}", table) == set()
    assert told(f"{setting}{asking_each('sign of left of player > 0')}", table)


def test_a_suspicion_that_no_game_bears_out_is_no_error():
    assert told(asking("count of A in kitty > 1")) == {
        ("warning", "The legal moves depend on a `kitty` that the player cannot see.")
    }


def test_calls_that_multiply_are_followed_once():
    padding = "\n".join(["add 1 to mark"] * 12)
    steps = "".join(
        f"define step{at} {{ {padding}\ndo step{at + 1}\ndo step{at + 1} }}\n" for at in range(30)
    )
    table = f"{TABLE}{steps}define step30 {{ {asking('mark is 1')} }}\n"
    assert told("do step0", table) == set()


def test_rules_too_large_to_follow_are_not_proved(monkeypatch):
    monkeypatch.setattr(suspects, "_WORK", 5)
    assert told(asking("true")) == {("note", "The rules are too large to follow from here on.")}
