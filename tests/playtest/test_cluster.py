"""A real Dask cluster on loopback."""

import io
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import adut
from adut.playtest import simulate

ROOT = Path(__file__).parents[2]
RULES = """use french
players 2
phase play: ask dealer "?" to choose a number from 0..9: add number to score
end nine when deal is 9
"""


def local_cluster(threads, folder):
    return LocalCluster(
        n_workers=1,  # one that dies is replaced
        threads_per_worker=threads,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=folder,
    )


def test_a_worker_killed_in_mid_run_loses_no_game_and_repeats_none(tmp_path):
    path = tmp_path / "mine.game"
    path.write_text(RULES)
    game = adut.load(path)
    path.unlink()  # workers need no copy
    local, remote, died = io.StringIO(), io.StringIO(), tmp_path / "died"
    asked = {"bots": "trained@0.001,random", "duplicate": True, "measures": "score of dealer"}
    expected = simulate(game, 1_000, seed=1, csv=local, **asked)

    def die_once_in_a_later_range():
        from adut.playtest import cluster

        def play(task, usual=cluster.play):
            if task.rounds.start:
                with suppress(FileExistsError):
                    died.touch(exist_ok=False)
                    os._exit(1)
            return usual(task)

        cluster.play = play

    with local_cluster(2, tmp_path) as cluster, Client(cluster, set_as_default=False) as client:
        client.run(die_once_in_a_later_range)
        address = cluster.scheduler_address
        found = simulate(game, 1_000, seed=1, cluster=address, csv=remote, **asked)
    assert died.exists()
    assert found == expected
    assert remote.getvalue() == local.getvalue()


def test_a_worker_with_other_code_is_refused(tmp_path, monkeypatch):
    code = tmp_path / "adut"
    shutil.copytree(ROOT / "interpreter", code)
    for folder in ("games", "grammar"):
        shutil.copytree(ROOT / folder, code / folder)
    module = code / "machine/rng.py"
    original = module.read_bytes()
    bot = "class Bot:\n    def choose(self, turn):\n        return turn.legal_moves[{}]\n"
    (tmp_path / "cluster_bot.py").write_text(bot.format(0))
    (tmp_path / "here").mkdir()
    (tmp_path / "here/cluster_bot.py").write_text(bot.format(-1))

    def load_from_the_copy(folder):
        sys.path.insert(0, folder)
        for name in [name for name in sys.modules if name.partition(".")[0] == "adut"]:
            del sys.modules[name]

    with local_cluster(1, tmp_path) as cluster, Client(cluster, set_as_default=False) as client:
        (worker,) = client.nthreads()
        monkeypatch.syspath_prepend(tmp_path / "here")

        def run(**more):
            return simulate("kuhn_poker", 5, seed=1, cluster=cluster.scheduler_address, **more)

        module.write_bytes(original.replace(b"\n", b"\r\n"))  # as Git checks it out on Windows
        client.run(load_from_the_copy, str(tmp_path))
        assert run() == simulate("kuhn_poker", 5, seed=1)
        with pytest.raises(adut.SetupError, match="other code for `cluster_bot`"):
            run(bots="cluster_bot:Bot")

        module.write_bytes(original + b"MASK >>= 1\n")
        client.run(load_from_the_copy, str(tmp_path))
        with pytest.raises(adut.SetupError, match=f"{re.escape(worker)} has other code for Adut"):
            run()

        (code / "playtest/cluster.py").unlink()  # as in the first release
        client.run(load_from_the_copy, str(tmp_path))
        with pytest.raises(adut.SetupError, match="other code for Adut"):
            run()


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(adut.SetupError, match=r"\[cluster\]"):
        simulate("odynadtsiat", cluster="tcp://127.0.0.1:1")
