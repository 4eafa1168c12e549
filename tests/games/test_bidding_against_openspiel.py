import math

import pytest

from support.lockstep_bidding import BIDS, SKAT_GAMES, blackjack, bridge, leduc_poker, skat


@pytest.fixture(autouse=True)
def on_the_python_machine(monkeypatch):
    """So few deals are over before they could be compiled."""
    monkeypatch.setattr("adut.native.choice._MOVES_BEFORE_COMPILING", math.inf)


def test_bridge_agrees_in_every_contract_made_or_defeated():
    met = [deal for deal in map(bridge, range(300)) if deal]
    assert {contract for contract, *_ in met} == set(BIDS)
    assert len({(contract.split()[1], made) for contract, _, _, made in met}) == 7 * 2
    assert len({tuple(rest) for _, *rest in met}) == 3 * 2 * 2  # stakes, vulnerable, made


def test_skat_agrees_in_every_game_won_or_lost():
    met = set(map(skat, range(300)))
    assert len({(game, won) for game, _, won in met}) == len(SKAT_GAMES) * 2
    assert len({(announced, won) for _, announced, won in met}) == 4 * 2


def test_leduc_poker_agrees_in_every_way_of_betting():
    # A round ends in a fold in 4 ways, and goes on in 5.
    assert len(set(map(leduc_poker, range(2000)))) == 4 + 5 * (4 + 5)


def test_blackjack_agrees_in_every_outcome():
    assert set(map(blackjack, range(300))) == {-2, 0, 2, 3}
