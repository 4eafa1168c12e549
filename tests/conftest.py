import gc
import shutil
import signal
from contextlib import suppress
from functools import cache, wraps
from random import Random
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from platformdirs import user_cache_path

from adut.api import game
from adut.link import linker
from adut.link.files import BUNDLED_PREFIX
from adut.syntax.lalr import lark

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Or its examples would take constants from whichever modules the earlier tests have loaded.
providers.is_local_module_file = lambda _: False

# As in the `adut` program. Going through all the cached games again and again is slow.
gc.set_threshold(100_000)


def _keep_bundled(module, name, source_of):
    """Or the tests' thousands of other files would push the bundled ones out of that cache."""
    usual = getattr(module, name)
    kept = cache(usual.__wrapped__)

    @wraps(usual.__wrapped__)
    def cached(first, *others):
        is_bundled = source_of(first).name.startswith(BUNDLED_PREFIX)
        return (kept if is_bundled else usual)(first, *others)

    setattr(module, name, cached)


_keep_bundled(linker, "parse_partially", lambda source: source)
_keep_bundled(game, "_book", lambda bundle: bundle.sources[0])
_keep_bundled(game, "_game", lambda book: book.source)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def heeding_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and its tests would then never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def no_weights_but_those_that_tests_train(tmp_path_factory):
    """The parser's tables are taken along, or the first subprocess would build them again."""
    lark()
    tables = user_cache_path("adut") / "tables"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        with suppress(OSError):  # they could not be saved, or this system ignores that variable
            shutil.copy(tables, user_cache_path("adut", ensure_exists=True))
        patch.setenv("ADUT_BACKGROUND_TRAINING", "0")
        yield


@pytest.fixture(autouse=True)
def the_same_drawn_seeds_in_every_run(request):
    with mock.patch("secrets.randbelow", Random(request.node.nodeid).randrange):
        yield


@pytest.fixture
def counted_hints(monkeypatch):
    """Given time enough, a hint ends by its iterations, and so is the same on a busy machine."""
    monkeypatch.setattr("adut.bots.search.MOST_ITERATIONS", 2_000)
