"""The report's charts, drawn by matplotlib as SVG. Text from a rule file stays text."""

import contextlib
import io
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..link.options import spell
from .findings import Distribution, Estimate
from .measures import KeyPart
from .tables import histogram_bins


@contextlib.contextmanager
def _tolerating_any_backend() -> Iterator[None]:
    """matplotlib refuses to load if MPLBACKEND is not installed, as a notebook's may not be.

    The charts use no backend, but the rest of the program still gets the one that it asked for.
    """
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        yield
    finally:
        if backend:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with contextlib.suppress(ValueError):
            matplotlib.rcParams["backend"] = backend


with _tolerating_any_backend():
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

# The first two are A and B.
_COLOURS = ("#2f6fab", "#d9822b", "#3a9a5c", "#b8405e", "#7d5fb2", "#6b7280")
MOST_SERIES = len(_COLOURS)
_LEGEND: dict[str, Any] = {
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
    "frameon": False,
    "fontsize": 9,
    "borderaxespad": 0,
    "columnspacing": 1,
    "alignment": "left",
}
_LEGEND_LETTERS = 52
_LONGEST_LABEL = 28
_MOST_TICKS = 14
_MOST_BARS = 40
_WIDTH = 4.4  # inches
_STYLE: dict[Any, object] = {
    # All of matplotlib's defaults, so that none of the user's settings reaches the page.
    **{key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParams if key != "backend"},
    "font.size": 10,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a9099",
    "xtick.color": "#4a5059",
    "ytick.color": "#4a5059",
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "adut",  # the same findings give the same page
}
_styling = threading.Lock()  # matplotlib's settings are shared by all threads


class Series(NamedTuple):
    name: str  # for the legend, if it needs one
    points: dict[KeyPart, Estimate]


def estimates(series: Sequence[Series], *, is_share: bool, axis: str = "", legend: str = "") -> str:
    """Points along an axis of numbers, or else bars, each with its interval."""
    keys = _in_order([key for each in series for key in each.points])
    are_numbers = len(keys) > 2 and all(type(key) is int for key in keys)

    def draw(axes: Axes) -> None:
        drawn = _points(axes, series) if are_numbers else _bars(axes, series, keys, is_share)
        along, scale = (axes.xaxis, axes.yaxis) if are_numbers else (axes.yaxis, axes.xaxis)
        along.set_label_text(_short(axis))
        scale.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        scale.set_major_formatter(lambda x, _: f"{100 * x:g}%" if is_share else f"{x:,g}")
        if legend:
            names = [_short(each.name) for each in series]
            columns = max(1, _LEGEND_LETTERS // (7 + max(map(len, names))))
            axes.legend(drawn, names, title=_short(legend), ncols=columns, **_LEGEND)

    height = 2.4 if are_numbers else 0.8 + len(keys) * (0.14 + 0.16 * len(series))
    return _svg(draw, height + 0.6 * bool(legend))


def _points(axes: Axes, series: Sequence[Series]) -> list[Any]:
    drawn = []
    for colour, each in zip(_COLOURS, series, strict=False):
        places = np.array(_in_order([*each.points]))
        values, reach = _whiskers([each.points[key] for key in places])
        drawn.append(axes.errorbar(places, values, reach, fmt="o-", ms=3, lw=1, color=colour))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    return drawn


def _bars(axes: Axes, series: Sequence[Series], keys: list[KeyPart], is_share: bool) -> list[Any]:
    drawn, thickness = [], 0.7 / len(series)
    for at, (colour, each) in enumerate(zip(_COLOURS, series, strict=False)):
        places = [keys.index(key) + (at - (len(series) - 1) / 2) * thickness for key in each.points]
        values, reach = _whiskers([*each.points.values()])
        drawn.append(axes.barh(places, values, thickness, xerr=reach, capsize=2, color=colour))
    axes.set_yticks(range(len(keys)), [_short(spell(key)) for key in keys])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(keys) - 0.5, -0.5)
    if is_share:
        axes.set_xlim(0, min(1, axes.get_xlim()[1]))
    return drawn


def _whiskers(found: Sequence[Estimate]) -> tuple[Any, Any]:
    """The values, and how far the intervals reach below and above them."""
    table = np.array([(x.value, x.low, x.high) for x in found], dtype=float).reshape(-1, 3)
    values, lows, highs = table.T
    return values, np.abs([values - lows, highs - values])


def heat_map(
    cells: Mapping[tuple[KeyPart, KeyPart], float], axes_names: Sequence[str], *, is_share: bool
) -> str:
    """For groups of two keys that have too many values for a line each."""
    across, down = (_in_order([key[at] for key in cells]) for at in (0, 1))
    grid = np.full((len(down), len(across)), np.nan)
    for (x, y), value in cells.items():
        grid[down.index(y), across.index(x)] = value

    def draw(axes: Axes) -> None:
        mesh = axes.pcolormesh(np.ma.masked_invalid(grid), cmap="viridis")
        for axis, keys, name in zip(
            (axes.xaxis, axes.yaxis), (across, down), axes_names, strict=True
        ):
            step = -(-len(keys) // _MOST_TICKS)
            axis.set_ticks(
                np.arange(len(keys))[::step] + 0.5, [_short(spell(x)) for x in keys[::step]]
            )
            axis.set_label_text(_short(name))
        if any(isinstance(each, str) for each in across):
            axes.tick_params(axis="x", labelrotation=90)
        scale = axes.figure.colorbar(mesh, format=PercentFormatter(1) if is_share else None)
        assert scale.solids
        scale.solids.set_rasterized(False)  # or it would be an image of its own

    return _svg(draw, 3.2)


def _in_order(keys: list[KeyPart]) -> list[KeyPart]:
    return sorted(
        dict.fromkeys(keys), key=lambda key: (key is None, key if isinstance(key, int) else 0)
    )


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def histogram(matchups: Sequence[Distribution]) -> str:
    """The share of each value, or of each run of values, with a line at the mean."""
    least, most = min(each.least for each in matchups), max(each.most for each in matchups)
    step, width = histogram_bins(matchups, _MOST_BARS)
    edges = np.arange(least, most + width + 1, width) - step / 2

    def draw(axes: Axes) -> None:
        for colour, each in zip(_COLOURS, matchups, strict=False):
            values, counts = np.array(each.counts, dtype=float).reshape(-1, 2).T
            shares = np.histogram(values, edges, weights=counts)[0] / max(counts.sum(), 1)
            axes.stairs(
                shares, edges, fill=True, color=colour, alpha=0.9 if len(matchups) == 1 else 0.2
            )
            axes.stairs(shares, edges, color=colour, linewidth=1.3)
            ink = colour if len(matchups) > 1 else "#1c2026"
            axes.axvline(each.mean.value, color=ink, linestyle="--", linewidth=1)
        axes.set_xlim(edges[0] - width, edges[-1] + width)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    return _svg(draw, 2.2)


def _svg(draw: Callable[[Axes], None], height: float) -> str:
    """One element to put in a page, which sets its size and its font."""
    text = io.StringIO()
    with _styling, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, in its own font
        figure = Figure(figsize=(_WIDTH, height), layout="tight")
        draw(figure.add_subplot())
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", transparent=True, metadata=unsigned)
    drawing = text.getvalue().partition("<svg")[2].partition(">")[2]
    return f'<svg viewBox="0 0 {_WIDTH * 72:g} {height * 72:g}" role="img">{drawing}'
