"""Play many games of some rules, and tell how they went."""

from .findings import (
    Answer,
    Comparison,
    Difference,
    Distribution,
    Estimate,
    FoundDeal,
    Group,
    Measured,
    Occurrence,
    Pair,
    Question,
    Search,
    Simulation,
    Standing,
    Sweep,
)
from .measures import Measure
from .runs import Interrupted, compare, find, simulate, sweep

__all__ = [
    "Answer",
    "Comparison",
    "Difference",
    "Distribution",
    "Estimate",
    "FoundDeal",
    "Group",
    "Interrupted",
    "Measure",
    "Measured",
    "Occurrence",
    "Pair",
    "Question",
    "Search",
    "Simulation",
    "Standing",
    "Sweep",
    "compare",
    "find",
    "html",
    "simulate",
    "sweep",
]


def html(found: Simulation | Comparison | Sweep) -> str:
    """One page of charts and tables, which needs no other file."""
    from .report import page  # matplotlib is slow to import

    return page(found)
