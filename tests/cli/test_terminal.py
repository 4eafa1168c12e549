"""`adut play` as a process at a real terminal."""

import os
import re
import select
import signal
import subprocess
import sys

import pytest
from rich.cells import cell_len

import adut

pty = pytest.importorskip("pty")

# Makes the terminal the process's own, so that a typed Ctrl-C reaches it as a signal.
LAUNCH = """
import fcntl, signal, sys, termios
from adut.cli import main
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""
# With the signal left to another thread, the read goes on, as when Ctrl-C comes just before it.
UNWOKEN = """
import signal, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
"""
WIPE = "\x1b[H\x1b[2J\x1b[3J"
PATIENCE = 60


class Terminal:
    def __init__(self, record, words, prelude, env):
        self.record, self.received, self.read_up_to = record, b"", 0
        self.end, far_end = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-c", prelude + LAUNCH, "play", *words, "--record", record],
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            start_new_session=True,
            env={**os.environ, "TERM": "xterm", "PYTHONUTF8": "1", "NO_COLOR": "", **env},
        )
        os.close(far_end)

    @property
    def shown(self):
        return self.received.decode()

    def state(self):
        return adut.Record.load(self.record).replay()

    def type(self, text):
        os.write(self.end, text.encode())

    def wait_for(self, text):
        while (at := self.received.find(text.encode(), self.read_up_to)) < 0:
            assert select.select([self.end], [], [], PATIENCE)[0], self.received
            self.received += os.read(self.end, 65536)
        self.read_up_to = at + len(text.encode())

    def wait_for_prompt(self):
        self.wait_for("-- Deal")
        self.wait_for("> \x1b[0m")

    def make_move(self):
        move = self.state().legal_moves()[0]
        self.type(f"{move}\n")
        return move


@pytest.fixture
def terminal(tmp_path):
    opened = []

    def open_one(words, prelude="", **env):
        opened.append(Terminal(tmp_path / "game.json", words.split(), prelude, env))
        return opened[-1]

    yield open_one
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.end)


@pytest.mark.parametrize(("key", "status"), [("\x03", 130), ("\x04", 0), (None, -signal.SIGKILL)])
def test_ctrl_c_end_of_input_and_a_kill_lose_no_move(terminal, key, status):
    table, typed = terminal("odynadtsiat --seed 1 --bots random"), []
    table.wait_for_prompt()
    for _ in range(3):
        typed.append(table.make_move())
        table.wait_for_prompt()
    if key:
        table.type(key)
        table.wait_for("adut play --resume")
    else:
        table.process.kill()
    assert table.process.wait(PATIENCE) == status
    plays = [event for event in table.state().view(0).events if event.kind == "play"]
    assert [play.move for play in plays if play.owner.seats == (0,)] == typed
    assert table.state().player == 0
    assert "Traceback" not in table.shown


def test_ctrl_c_is_heeded_though_it_does_not_break_off_the_read(terminal):
    table = terminal("odynadtsiat --seed 1 --bots random", UNWOKEN)
    table.wait_for_prompt()
    table.type("\x03")
    table.wait_for("adut play --resume")
    assert table.process.wait(PATIENCE) == 130


def test_ctrl_c_in_the_middle_of_a_move_waits_until_it_is_saved(cli, monkeypatch):
    play = adut.State.play

    def interrupted(state, move):
        signal.raise_signal(signal.SIGINT)
        play(state, move)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(adut.State, "play", interrupted)
        done = cli("play", "goofspiel", "--bots", "random", "--record", "a.json", typed="KS\n")
    signal.signal(signal.SIGINT, before)
    assert (done.status, adut.Record.load("a.json").moves) == (130, ("KS",))


def test_people_who_share_a_terminal_never_see_each_others_cards(terminal):
    table = terminal("forhend_i_bekhend --seed 1 --seat 0,1")
    cards = adut.load("forhend_i_bekhend").cards

    def on_screen():
        return set(re.findall(r"\w+[♠♥♦♣]", re.sub(r"\x1b\[.*?m", "", table.shown.split(WIPE)[-1])))

    for _ in range(4):
        table.wait_for("nobody else is looking")
        assert on_screen() == set()
        table.type("\n")
        table.wait_for_prompt()
        state = table.state()
        seen = [zone.cards for zone in state.view(state.player).zones]
        assert on_screen() == {cards[card].shown for zone in seen for card in zone}
        table.make_move()
    table.wait_for("nobody else is looking")
    table.type("\n")
    table.wait_for_prompt()
    table.type("\x03")
    table.wait_for("adut play --resume")
    assert on_screen() == set()


def test_a_narrow_terminal_without_colour_is_respected(terminal):
    table = terminal("scarto --seed 1 --bots random", COLUMNS="50", NO_COLOR="1")
    table.wait_for_prompt()
    assert not re.search(r"\x1b\[(\d+;)*3\d", table.shown)
    lines = re.sub(r"\x1b\[.*?[mK]", "", table.shown.partition("-- Deal")[2]).splitlines()
    assert max(map(cell_len, lines)) <= 50
