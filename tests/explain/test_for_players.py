"""The sheet for players: what gives way to comments and meanings, and that it stays true."""

import re
from html.parser import HTMLParser

import pytest

import adut
from adut.api.game import read_book
from adut.explain import explain, printable_page
from support import game_of, near_misses
from support.generated import rules_from_seed

TABLE = """
use french, tricks
players 4
option bonus: 10 or 1..99
zone kitty: hidden
value bid per player: number = 0
value maker: player
value broken "Hearts broken": flag
table pips { A: 11, otherwise: 0 }
end once when deal is 9
"""


def sheet_of(text, **options):
    return explain(game_of(TABLE + text, **options), for_players=True)


def steps_of(statements, parts="", **options):
    sheet = sheet_of(f"{parts}\nphase p {{\n{statements}\n}}", **options)
    return sheet.partition("### P\n")[2].partition("## Winning")[0].strip()


def without_comments(name):
    return re.sub(r"(?m)^ *#.*\n", "", read_book(name).source.text)


def test_the_founding_game_reads_well_without_its_comments():
    sheet = explain(game_of(without_comments("forhend_i_bekhend")), for_players=True)
    for words in (
        "Trumps are spades in deal 1, hearts in deal 2, diamonds in deal 3, clubs in deal 4 and "
        "none in deal 5, and so on again from deal 6.",
        "3. The leader's other hand\n  4. The hand of the other kind held by the leader's opponent",
        "Only if this is deal 5, 10, 15 and so on:",
        "If every player has the same *set errors*",
    ):
        assert words in sheet
    assert not re.search("deal of the set|fewest|remainder", sheet)


def test_a_comment_stands_for_the_paragraph_that_it_describes():
    steps = steps_of(
        "# The dealer is the maker, and scores 5.\n"
        "set maker to dealer\nadd 5 to score of maker\n\nshow kitty"
    )
    assert steps == "1. The dealer is the maker, and scores 5.\n2. Show the *kitty* to everyone."


def test_the_steps_that_a_comment_leaves_out_are_still_told():
    steps = steps_of("# The dealer is the maker.\nset maker to dealer\nset trump to hearts")
    assert steps == "1. The dealer is the maker.\n2. The trump suit is now hearts."


@pytest.mark.parametrize(
    "comment",
    [
        "# The dealer scores 4 if hearts are broken.",  # another number
        "# The dealer scores 5.",  # no word of the condition
        "# The dealer gets 5 if hearts are broken.",  # nor of what changes
        "# dealer scores 5 if hearts are broken",  # no sentence
        "# This is disputed.",
    ],
)
def test_a_remark_does_not_stand_for_a_step(comment):
    steps = steps_of(f"{comment}\nif broken: add 5 to score of dealer")
    assert comment[2:] in steps
    assert "If hearts are *broken*, add 5 to the dealer's score." in steps


def test_a_comment_never_stands_for_a_choice_or_a_phase():
    sheet = sheet_of(
        "# The dealer scores 5.\nphase p: add 5 to score of dealer\n"
        'phase q {\n# The dealer may pass.\nask dealer "?" { may pass; may knock }\n}'
    )
    assert "Add 5 to the dealer's score." in sheet and "**Knock**" in sheet


def test_what_a_comment_calls_by_name_is_explained_and_the_rest_is_not():
    parts = "define loot = 3 * pips in taken of maker + 7"
    lines = "let twice = 2 * loot\n# The maker scores {}.\nadd twice to score of maker"
    named = steps_of(lines.format("double the loot"), parts)
    assert "**Loot**: (3 times" in named and "| A | 11 |" in named and "twice" not in named
    spelled_out = steps_of(lines.format("double of 7 and 3 times 11 for each ace taken"), parts)
    assert spelled_out == "The maker scores double of 7 and 3 times 11 for each ace taken."


def test_a_comment_that_names_its_definition_stands_for_the_meaning():
    parts = "# The loot is 3 for each trick of the maker.\ndefine loot = 3 * tricks of maker"
    assert steps_of("add loot to score of maker", parts) == (
        "Add the *loot* to the *maker*'s score.\n\nThe **loot** is 3 for each trick of the maker."
    )


STALE = """
define prize = bonus + bid
phase p {
  # Everybody scores their bid, and a good deal more: 10 points.
  each player: add prize to score

  # The dealer is the maker.
  set maker to dealer
}
# Follow suit.
phase q: play tricks led by dealer { obey follow_suit }
"""


@pytest.mark.parametrize("for_players", [False, True])
def test_a_comment_goes_when_an_option_changes_what_it_is_about(for_players):
    usual, other = (
        explain(game_of(TABLE + STALE, bonus=each), for_players=for_players) for each in (10, 1)
    )
    assert "a good deal more" in usual and "a good deal more" not in other
    assert "1 plus their *bid*" in other and "The dealer is the maker." in other


@pytest.mark.parametrize(
    ("change", "gone"),
    [
        ("", []),
        ("replace define prize = bid", ["Everybody"]),
        ("replace option bonus: 1", ["Everybody"]),
        ("replace value bid per player: number = 1", ["Everybody"]),
        ("remove rule follow_suit", ["Follow suit."]),
        ("replace players 3", ["Everybody", "The dealer is the maker.", "Follow suit."]),
    ],
)
def test_a_comment_goes_when_a_variant_changes_what_it_is_about(change, gone, tmp_path):
    (tmp_path / "base.game").write_text(TABLE + STALE, encoding="utf-8")
    (tmp_path / "mine.game").write_text(f'extends "base.game"\n{change}', encoding="utf-8")
    sheet = explain(adut.load(tmp_path / "mine.game"), for_players=True)
    comments = ["Everybody", "The dealer is the maker.", "Follow suit."]
    assert [each for each in comments if each not in sheet] == gone


def test_a_comment_goes_when_a_later_line_of_its_paragraph_changes():
    lines = "# The dealer is the maker and scores 10.\n"
    lines += "set maker to dealer\nadd bonus to score of maker"
    assert steps_of(lines) == "The dealer is the maker and scores 10."
    assert steps_of(lines, bonus=1).splitlines() == [
        "1. The dealer becomes the *maker*.",
        "2. Add 1 to the *maker*'s score.",
    ]


def test_a_phase_that_an_option_switches_on_keeps_its_comment():
    sheet = explain(adut.load("odynadtsiat", tie="deal"), for_players=True)
    assert "the factor for the next deal is 2" in sheet and "not for the usual options" in sheet
    remarked = sheet_of("# A rich deal.\nphase p when bonus > 10: show kitty", bonus=11)
    assert "A rich deal." in remarked


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("let x = left of dealer\nset maker to x", "The player on the dealer's left becomes"),
        ("let x = maker\nset maker to dealer\nadd 1 to bid of x", "Call the *maker* the *x*."),
        (
            "let x = count of kitty\ndeal 1 card to kitty\nadd x to bid of dealer",
            "Work out the *x*",
        ),
        ("let x = bid of dealer\nrepeat 2 times: add x to bid of dealer", "Work out the *x*"),
        ("let x = bid of dealer\nadd x to bid of dealer", "Add the dealer's *bid* to the dealer's"),
        ("let x = 2\nadd 1 to x\nadd x to bid of dealer", "The *x* starts as 2."),
        ("each player { let x = bid\neach player: add x to score }", "Work out the *x*: their"),
    ],
)
def test_a_let_gives_way_to_its_value_only_while_that_is_the_same(statements, words):
    assert words in steps_of(statements)


def test_a_flag_that_only_ends_a_loop_is_not_named():
    steps = steps_of(
        "let over = false\n"
        'repeat until over { ask dealer "?" { may go; may stop: set over to true } }'
    )
    assert "**Stop**. Make this the last repetition." in steps and "Over" not in steps
    steps = steps_of(
        "take turns from dealer until broken { let over = false\n"
        'repeat until over { ask player "?" { may go; may stop: set over to true } } }'
    )
    assert "**Stop**. The turn ends after this." in steps


def test_an_announcement_stays_only_if_it_tells_something():
    steps = steps_of(
        'let n = count of hearts in kitty\nannounce "Hearts: {n}"\n'
        'announce "The bid is {bid of dealer}"\nannounce "Go!"'
    )
    assert "Hearts: " in steps and "Go!" in steps and "The bid is" not in steps


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("deal mod 3 is 1", "this is deal 1, 4, 7 and so on"),
        ("not (deal mod 3 is 1)", "this is not deal 1, 4, 7 and so on"),
        ("(deal + 1) mod 4 is not 0", "this is not deal 3, 7, 11 and so on"),
        ("deal mod 2 + deal > 5", "(the remainder of the number of the deal divided by 2) plus"),
        ("not (count of kitty < 2)", "the *kitty* holds at least 2 cards"),
        ("highest of bid > lowest of bid", "not every player has the same *bid*"),
        ("lowest of bid > highest of bid", "the lowest *bid* is more than the highest *bid*"),
    ],
)
def test_idioms(condition, words):
    assert steps_of(f"if {condition}: end deal").startswith(f"If {words}")


@pytest.mark.parametrize(
    ("label", "phrases"),
    [
        ("Hearts broken", ["hearts are *broken*", "hearts are not *", "are no longer *broken*"]),
        ("The dealer has passed", ["dealer has *passed*", "has not *passed*", "no longer applies"]),
        ("The dealer has queens", ["has *queens*", "does not have *queens*", "no longer has *q"]),
        ("The stock is open", ["the stock is *open*", "is not *open*", "is no longer *open*"]),
        # To put "not" after the verb would not deny these.
        ("Every hand is open", ["open” applies", "open” does not apply", "no longer applies"]),
        ("The stock is not open", ["open” applies", "open” does not apply", "no longer applies"]),
    ],
)
def test_a_flag_whose_label_is_a_statement_is_told_as_one(label, phrases):
    steps = steps_of(
        "if f: end deal\nif not f: end deal\nset f to false", f'value f "{label}": flag'
    ).splitlines()
    assert [words in step for words, step in zip(phrases, steps, strict=True)] == [True] * 3, steps


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("add dealer to willing", "The dealer is now *willing*."),
        ("subtract dealer from willing", "The dealer is no longer *willing*."),
        ("add players to willing", "Add the players to the *willing* players."),
        ("if dealer is not in willing: end deal", "If the dealer is not *willing*,"),
        ("if willing is not empty: end deal", "If somebody is *willing*,"),
        ("if not (count of still_in > 2): end deal", "If at most 2 players are *still in*,"),
        ("each player in still_in: show hand", "For each player *still in*, show"),
        ("if dealer is in defence: end deal", "If the dealer is one of the *defence* players,"),
    ],
)
def test_players_are_said_to_be_what_their_set_is_called(statement, words):
    parts = "".join(f"value {name}: players\n" for name in ("willing", "still_in", "defence"))
    assert steps_of(statement, parts).startswith(words)


@pytest.mark.parametrize(
    ("whose", "words"),
    [("player", "they have no *spares*"), ("left of player", "there are no ")],
)
def test_only_a_players_own_cards_are_theirs_to_have(whose, words):
    parts = "value spares per player: suits"
    assert words in steps_of(f"each player: if spares of {whose} is empty: end deal", parts)


@pytest.mark.parametrize(("last", "times"), [("hearts", 1), ("clubs", 2)])
def test_what_follows_every_move_alike_is_told_once(last, times):
    moves = f"may a: set trump to hearts\nmay b: set trump to hearts\nmay c: set trump to {last}"
    steps = steps_of(f'ask dealer "?" {{\n{moves}\n}}')
    assert (steps.count("now hearts"), "After any of these" in steps) == (times, times == 1)


def test_a_suit_without_cards_is_told_apart_from_the_pack():
    sheet = sheet_of('suit grand: G "★"\ndeck { ranks A K in hearts spades }\nphase p: show kitty')
    assert "“Grand” also counts as a suit, but has no cards of its own." in sheet
    assert "★" not in sheet


def test_files_without_comments_that_play_differently_never_share_a_sheet(monkeypatch):
    monkeypatch.setattr(near_misses, "explain", lambda game: explain(game, for_players=True))
    for seed in (5, 6):
        counts, broken = near_misses.try_near_misses(rules_from_seed(seed), seed, 3, matches=2)
        assert (counts["pairs"], broken) == (3, [])


def test_changes_can_be_told_to_players():
    sheet = explain(adut.load("omnibus_hearts"), changes=True, for_players=True)
    assert "**New.** It comes after Count." in sheet and "`" not in sheet


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("for_players", [False, True])
def test_an_authors_text_stays_text_on_the_page(for_players):
    text = "</title><script>x</script> <img src=y> &amp; $sheet *a*"
    rules = (
        '# {0}\ngame "{0}"\nuse french\nplayers 2\noption o "{0}": 1 or 2\n'
        'score "{0}": lowest wins\nzone z "{0}": public\nsuit spades: S "{0}"\n# {0}\n'
        'phase p {{\n# {0}.\nannounce "!"\n'
        'ask dealer "{0}" {{ may choose a card from z; rule r "{0}": must choose AS }} }}\n'
    )
    found, plain = (
        Page(printable_page(game_of(rules.format(each)), for_players=for_players))
        for each in (text, "x")
    )
    assert found.tags == plain.tags and found.text.count(text) >= 11
