"""The law that no game contradicts a proved claim, for the tests and the benchmark."""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import adut
from adut import limits
from adut.api.compiled import compiled_game
from adut.check import checker
from adut.check.claims import CLAIMS, NO_LEAKS
from adut.machine.machine import Status
from adut.native.policy import Policy, played

from . import book_of

ENDS = "the match ends"
# Low enough for the Python machine to reach at once, and for a proof to have to mind them.
_LOW_LIMITS = {
    "STEPS_BETWEEN_DECISIONS": 60_000,
    "STEPS_PER_GAME": 200_000,
    "DECISIONS_PER_GAME": 60,
}
_CLAIM_AGAINST = {code: claim for claim, codes in CLAIMS.items() for code in codes}


def refuted(program, seeds):
    """The claims that real games go against, each with a game that does."""
    found = {}
    for seed in seeds:
        policy = list(Policy)[seed % len(Policy)]
        machine, _ = played(program, seed, policy)
        if machine.status is Status.FAULT:
            found.setdefault(_CLAIM_AGAINST.get(machine.fault().code), (seed, machine.fault()))
        elif machine.status is not Status.OVER:
            found.setdefault(ENDS, (seed, "unfinished"))
        if len(found) > 1 or ENDS in found:  # such games are slow, and show nothing more
            break
    return found


def with_little_work():
    """The checker's bounds get a fiftieth of their work, and so prove less."""
    return patch.multiple(checker, _WORK=12_000, _CLOSER_WORK=2_000)


@contextmanager
def quickly():
    """With low limits, little work on each file, and no checks but those of the bounds."""
    with (
        patch.multiple(limits, **_LOW_LIMITS),
        patch.multiple(checker, _MOST_WORK=15_000, _CLOSER_WORK=4_000, leaks=lambda *_: ()),
        patch.multiple(
            checker.typed_checks, misreadings=lambda _: (), errors_in_unused_parts=lambda *_: ()
        ),
    ):
        yield


def judged(text, seeds):
    """Counts of what was proved and refuted of a file, and the claims that were both."""
    try:
        check = checker._Check(book_of(text), games=0)
    except adut.RuleError:
        return Counter(["files"]), {}
    report = check.report()
    if not check.loaded:
        return Counter(["files"]), {}
    program = compiled_game(check.loaded[0][0]).program
    assert set(report.proved) | set(report.unproved) == set(CLAIMS)
    assert all(report.unproved.values())
    against = refuted(program, seeds)
    counts = Counter(["files", "loaded"])
    counts.update(("proved", claim) for claim in report.proved if claim != NO_LEAKS)
    counts.update(("refuted", claim) for claim in against)
    return counts, {claim: against[claim] for claim in report.proved if claim in against}
