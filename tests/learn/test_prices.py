"""What a policy makes of the numbers that are kept between deals."""

import pytest

from adut.bots import Turn, make_bots
from adut.bots.trained import weights_for
from adut.learn.network import Setting
from support import game_of

LOANS = """
    game "Loans"
    use french
    players 2
    value debt per player: number = 0, kept
    value loan per player: number = 0
    phase borrow: each player: ask player "Borrow a point?" {
      may borrow { set loan to 1 }
      may pass
    }
    phase settle: each player { add loan - REPAID * debt to score; set debt to loan }
    end over when deal is 50
"""


@pytest.mark.parametrize(("repaid", "move"), [(3, "pass"), (0, "borrow")])
def test_a_kept_number_is_priced_at_what_it_costs_in_the_next_deal(repaid, move):
    game = game_of(LOANS.replace("REPAID", str(repaid)))
    for bot in make_bots("trained@0.02,trained@0.02:50", 2):
        assert {bot.choose(Turn(game.start(seed))) for seed in range(5)} == {move}
    assert weights_for(game, 0.02)[0, -1, Setting.PRICES] == pytest.approx(-repaid, abs=0.5)


def test_a_price_that_runs_away_is_given_up():
    """The chips score nothing, and are a hundred times as many where a playout ends."""
    game = game_of("""
        game "Swelling"
        use french
        players 2
        value chips per player: number = 0, kept
        phase ante: each player { ask player "Ante" { may ante }; set chips to chips / 100 }
        phase play: each player: ask player "Take a point?" {
          may take { add 1 to score }
          may pass { set chips to 1 }
        }
        phase swell: each player: set chips to chips * 100
        phase clear: if deal mod 3 is 0: each player: set chips to 0
        end over when deal is 50
    """)
    assert weights_for(game, 0.01)[0, -1, Setting.PRICES] == 0
