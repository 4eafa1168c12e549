"""Helpers that the tests share."""

import itertools
import os
import random
from functools import cache

from adut.api.examples import run_example
from adut.api.game import from_bundle, read_book
from adut.expand.stages import options_fit
from adut.link.files import Disk, bundled, make_source
from adut.link.linker import link
from adut.link.options import option_specs

BUNDLED = list(bundled())
# The costly tests that take any game get one of each kind. `make test-every-game` gives them all.
_ONE_OF_EACH_KIND = [
    *("forhend_i_bekhend", "odynadtsiat", "euchre", "crazy_eights", "goofspiel", "kuhn_poker"),
    *("bridge", "president", "golf", "even_keel"),
]
EVERY_GAME = bool(os.environ.get("ADUT_TEST_EVERY_GAME"))
SOME_BUNDLED = BUNDLED if EVERY_GAME else _ONE_OF_EACH_KIND


def book_of(text):
    return link(make_source("test.game", text), Disk())


def game_of(text, **options):
    """A game from rule text, which may `use` and extend bundled files."""
    return from_bundle(book_of(text).bundle, options)


def failures_of(text):
    """What goes wrong in the examples of some rule text."""
    book = book_of(text)
    assert book.examples
    return [str(each) for example in book.examples for each in run_example(book, example).failures]


@cache
def settings_of(name):
    """Every combination of a game's options; a long range stands for its ends and its middle."""
    book, values = read_book(name), {}
    for option, spec in option_specs(book).items():
        values[option] = []
        for choice in spec.choices:
            if not isinstance(choice, range):
                choice = [choice]
            elif len(choice) > 5:
                choice = [choice[0], choice[len(choice) // 2], choice[-1]]
            values[option] += [each for each in choice if each not in values[option]]
    settings = [
        dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())
    ]
    return [setting for setting in settings if options_fit(book, setting)]


def play_randomly(state, seed, moves=None):
    """Make so many random moves, or play to the end. Returns the moves made."""
    chooser, made = random.Random(seed), []
    while state.player is not None and len(made) != moves:
        made.append(chooser.choice(state.legal_moves()))
        state.play(made[-1])
    return made
