from adut.api.compiled import compiled_game
from adut.explain.lines import in_english
from support import game_of

RULES = """
use french, tricks
players 2
phase p {
  if stock is empty {
    # A comment.
    set trump to hearts
  }
  play tricks led by dealer { obey follow_suit }
}
end once when deal is 2
"""


def test_each_line_has_its_own_sentence():
    found = in_english(compiled_game(game_of(RULES)).typed)
    lines = {span.text: words for span, words in found.items()}
    assert lines["set trump to hearts"] == "The trump suit is now hearts."
    assert lines["obey follow_suit"] == "They must play a card of the suit led, if they can."
    assert lines["end once when deal is 2"].startswith("If this is deal 2, the game ends")


def test_the_lines_of_a_trick_and_a_table_have_theirs():
    rules = RULES.replace(
        "obey follow_suit", "after each trick: add pips in trick to score of winner"
    )
    found = in_english(compiled_game(game_of(rules + "table pips { A: 11, otherwise: 0 }")).typed)
    lines = {span.text.split()[0]: words for span, words in found.items()}
    assert lines["after"].startswith("After each trick, add the total *pips* of that trick")
    assert lines["table"] == "11 for A and 0 for any other."
