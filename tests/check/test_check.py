from pathlib import Path

import pytest

import adut
from adut.api.game import read_book
from adut.check import check
from adut.check.settings import MOST_SETTINGS, choose_settings
from adut.link.files import bundled
from support import BUNDLED, EVERY_GAME, book_of
from support.claims import with_little_work

HERE = Path(__file__).parent
RULES = """use french, tricks
players 2
phase deal: deal {cards} cards to each hand
phase play {{ play tricks led by dealer }}
phase count {{ each player: add tricks to score }}
end over when deal is {deals}
"""


@pytest.fixture
def checked(tmp_path):
    def run(text, games=0):
        (tmp_path / "mine.game").write_text(text, encoding="utf-8")
        return check(tmp_path / "mine.game", games=games)

    return run


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr("adut.check.sampling._GAMES_TO_FIND_AN_END", 10)


def complaints(report):
    return [each for each in report.diagnostics if each.severity != "note"]


# CI also runs `adut check --strict` on them all, with the usual work.
@pytest.mark.parametrize("name", BUNDLED if EVERY_GAME else ["crazy_eights", "euchre", "even_keel"])
def test_the_text_of_a_bundled_game_is_clean(name):
    with with_little_work():
        assert complaints(check(name, games=0)) == []


@pytest.mark.parametrize(
    ("name", "sampled"), [("forhend_i_bekhend", ()), ("odynadtsiat", ("the match ends",))]
)
def test_a_founding_game_is_proved_sound_and_to_end_if_its_deals_are_counted(name, sampled):
    report = check(name, games=400)
    assert complaints(report) == []
    assert (len(report.proved), report.sampled) == (6 - len(sampled), sampled)
    assert tuple(report.unproved) == sampled


def test_by_default_thousands_of_games_are_played():
    assert check("kuhn_poker").games > 2000


@pytest.mark.parametrize("name", list(bundled("library")))
def test_a_bundled_library_is_clean(name):
    assert [each.code for each in check(bundled("library")[name]).diagnostics] == ["library"]


@pytest.mark.parametrize("text", ["", "# nothing\n", "what?"])
def test_a_file_without_rules_is_an_error_and_no_exception(checked, text):
    assert not checked(text).passes()


def test_a_missing_file_is_an_error_and_no_exception():
    assert [each.code for each in check("nowhere.game").diagnostics] == ["missing-file"]


def test_a_negative_number_of_games_is_refused():
    with pytest.raises(adut.SetupError):
        check("kuhn_poker", games=-1)


def test_the_games_asked_for_are_shared_among_the_settings():
    report = check("goofspiel", games=101)
    assert (report.games, report.settings, report.all_settings) == (101, 2, True)


def test_without_play_nothing_is_called_sampled():
    report = check("whist", games=0)
    assert (report.games, report.sampled, report.unsettled) == (0, (), ("the match ends",))


def test_a_check_comes_out_the_same_every_time():
    path = HERE / "rejected" / "playing" / "dead-end.game"
    assert check(path, games=50) == check(path, games=50)


@pytest.mark.parametrize("name", ["playing/division-by-zero", "reading/out-of-cards"])
def test_the_record_and_the_seed_of_a_fault_both_show_it(name):
    report = check(HERE / "rejected" / f"{name}.game", games=30)
    ((problem, record),) = report.records.items()
    with pytest.raises(adut.RuleError) as replayed:
        adut.Record.loads(record.dumps()).replay()
    with pytest.raises(adut.RuleError) as rerun:
        state, bot = record.game().start(seed=problem.seed), adut.bots.make_bots("random", 1)[0]
        while True:
            state.play(bot.choose(adut.bots.Turn(state)))
    for raised in (replayed, rerun):
        fault = raised.value.diagnostics[0]
        assert (fault.code, fault.line) == (problem.code, problem.line)


def test_a_rigged_deal_finds_what_a_fair_one_all_but_never_gives(checked):
    rules = RULES.format(cards=26, deals=1) + (
        "table grand { 0..25: 0 }\nphase grand { each player: add grand of tricks to score }"
    )
    assert [each.severity for each in checked(rules).diagnostics] == ["warning"]
    report = checked(rules, games=10)
    ((problem, record),) = report.records.items()
    assert (problem.severity, problem.code, problem.seed) == ("error", "table-gap", None)
    with pytest.raises(adut.RuleError, match="no row for 26"):
        record.replay()


def test_only_the_options_at_fault_are_named(checked):
    options = "option size: 5 or 27\noption long: false or true\n"
    rules = RULES.format(cards="size", deals="(3 if long else 1)") + options
    (problem,) = checked(rules).diagnostics
    assert problem.message.startswith("With size=27: This deals 54 cards")


def test_more_deals_than_a_match_can_last_are_a_note_when_they_are_only_on_offer(checked, brief):
    rules = RULES.format(cards=2, deals="deals") + "option deals: 1 or 100000"
    (note,) = checked(rules, games=4).diagnostics
    assert (note.severity, note.code) == ("note", "never-ends")
    (error,) = checked(RULES.format(cards=2, deals=100000), games=4).diagnostics
    assert (error.severity, error.code) == ("error", "never-ends")


def test_a_game_that_only_careful_play_ends_gets_a_note():
    (note,) = check(HERE / "accepted" / "only-careful-play-ends.game", games=20).diagnostics
    assert (note.severity, note.code) == ("note", "never-ends")
    assert note.message.startswith("No random game came to an end")


def test_a_fault_in_the_base_also_shows_the_line_that_brings_it_in(checked):
    (problem,) = checked("extends kuhn_poker\nreplace deck { ranks K in spades }").diagnostics
    assert (problem.code, problem.file) == ("out-of-cards", "<adut>/kuhn_poker.game")
    assert [place.source_line for place in problem.related] == ["extends kuhn_poker"]


def test_a_sample_of_settings_has_the_largest_hand_for_each_number_of_players():
    settings = choose_settings(read_book("oh_hell"))
    assert not settings.exhaustive
    assert len(settings.chosen) <= MOST_SETTINGS
    tried = {(each["players"], each["hand_size"]) for each in settings.chosen}
    assert {(players, 51 // players) for players in range(3, 8)} <= tried


def test_very_many_options_are_sampled():
    options = "".join(f"option o{number}: 1..50\n" for number in range(40))
    settings = choose_settings(book_of(RULES.format(cards=1, deals=1) + options))
    assert (len(settings.chosen), settings.possible) == (MOST_SETTINGS, 50**40)
    assert set(settings.chosen[0].values()) == {1}
