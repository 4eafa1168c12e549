import json

import pytest


@pytest.fixture(autouse=True)
def one_rival(monkeypatch):
    monkeypatch.setattr("adut.cli.train._RIVALS", ["random"])


def test_train_tells_how_strong_the_bot_is_and_how_to_seat_it(cli):
    done = cli("train", "kuhn_poker", "--effort", "0.004")
    assert done.status == 0
    assert "Training a bot for Kuhn Poker" in done.err
    assert "against random" in done.out
    assert "--bots trained@0.004," in done.out
    again = cli("train", "kuhn_poker", "--effort", "0.004", "--json")
    (trial,) = json.loads(again.out)["trials"]
    assert (trial["bot"]["name"], trial["rival"]["name"]) == ("trained@0.004", "random")
    assert trial["bot"]["score"]["value"] == -trial["rival"]["score"]["value"]
    assert "Training" not in again.err


@pytest.mark.parametrize("effort", ["0", "-1", "nan", "1001"])
def test_a_wrong_effort_is_refused(cli, effort):
    done = cli("train", "kuhn_poker", "--effort", effort)
    assert (done.status, "--effort takes" in done.err) == (2, True)
