import shutil
from functools import partial
from unittest.mock import patch

import pytest
from playwright.sync_api import expect, sync_playwright

from adut.web import catalog, table
from support.browser import DESKTOP, new_context
from support.table import TINY, serving

# The first has no windows to draw, and so takes far less time.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("table")


@pytest.fixture(scope="session")
def _site(folder):
    """Each save of a file is checked, for which a few games will do here."""
    with (
        patch.object(catalog, "check", partial(catalog.check, games=20)),
        serving(folder / "saves", folder / "mine.game") as site,
    ):
        yield site


@pytest.fixture(autouse=True)
def untimed_hints(counted_hints, monkeypatch):
    monkeypatch.setattr(table, "HINT_SECONDS", 600)


@pytest.fixture
def mine(folder):
    """The rule file that is served as `mine`."""
    path = folder / "mine.game"
    path.write_text(TINY, encoding="utf-8")
    return path


@pytest.fixture
def site(_site, mine):
    return _site


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        pytest.skip(f"the browser tests need Chromium on PATH: apt-get install {CHROMIUMS[0]}")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all the tests."""
    return new_context(browser, has_touch=True).new_page()


@pytest.fixture
def page(tab, site):
    """A page that must raise no error and fetch nothing from elsewhere."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "console": lambda line: "Security Policy" in line.text and faults.append(line.text),
        "request": lambda asked: site.address in asked.url or faults.append(asked.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size(DESKTOP)
    tab.goto(f"{site.address}#/game/no_such_game")
    expect(tab.get_by_role("alert")).to_have_text("No game of that name is served here.")
    tab.evaluate("""localStorage.clear(); localStorage["adut.pace"] = '"Instant"'""")
    yield tab
    tab.goto(f"{site.address}#/game/no_such_game")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
