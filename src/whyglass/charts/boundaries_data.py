"""The data sets of `whyglass.charts.boundaries`, without Altair."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts.palette import CLASS_COLOURS
from whyglass.charts.ticks import ticks
from whyglass.charts.wording import portion, titles
from whyglass.data.axis import Axis

PANEL_WIDTH = 260
MOST_KEYS = 20
# The room for one character of a tick's label, in pixels.
_LETTER = 6.5
_UPWARD = [("regions", "y"), ("regions", "y2"), ("points", "y"), ("marker", "y"), ("y_ticks", "at")]


@dataclass(frozen=True)
class Plane:
    """Regions (models by ``y`` by ``x``) and the real rows to draw on them.

    Classes are positions in ``classes``. ``places`` and ``marker`` are in the axes' units, as
    are ``edges``, those of the regions' cells, which may be coarser than the axes' own.
    """

    titles: list[str]
    classes: list[str]
    x: Axis
    y: Axis
    regions: Ints
    edges: tuple[Floats, Floats]
    rows: Ints
    places: tuple[Floats, Floats]
    row_classes: Ints
    marker: tuple[float, float] | None


def datasets(plane: Plane, width: int = PANEL_WIDTH) -> dict[str, pd.DataFrame]:
    """The data sets of the specification, for panels about ``width`` pixels wide."""
    x, y = plane.x, plane.y
    labels = np.array([*plane.classes, "another label"], dtype=object)
    points = {
        "row": plane.rows,
        "x": _jittered(x, plane.places[0], seed=0),
        "y": _jittered(y, plane.places[1], seed=1),
        "class": plane.row_classes,
        "label": labels[plane.row_classes],
    }
    marker = np.reshape(plane.marker or [], (-1, 2))
    shown = _shown(plane)[:MOST_KEYS]
    x_ticks, y_ticks = _staggered(ticks(x, 5), width), ticks(y, 6)
    data = {
        "regions": rectangles(plane.regions, *map(_filling, (x, y), plane.edges, strict=True)),
        "points": pd.DataFrame(points),
        "marker": pd.DataFrame({"x": x.shares(marker[:, 0]), "y": y.shares(marker[:, 1])}),
        "panels": pd.DataFrame({"panel": range(len(plane.titles)), "title": plane.titles}),
        "x_ticks": x_ticks,
        "y_ticks": y_ticks,
        "key": pd.DataFrame({"class": shown, "rank": range(len(shown)), "label": labels[shown]}),
        "titles": titles(x.column.title, y.column.title).assign(lines=x_ticks["line"].max() + 1),
    }
    if y.column.kind == "level":  # levels read from the top down
        for name, field in _UPWARD:
            data[name][field] = (1 - data[name][field]).round(4)
    return data


def notes(plane: Plane, true: bool, total: int) -> list[str]:
    """What the points are, and what is left out. ``true`` says that they show the truth."""
    lines = [
        f"Points are {portion(len(plane.rows), total, 'rows')}, "
        f"coloured by their {'true' if true else 'predicted'} class."
        + " The ring is the held row."
        * (plane.marker is not None)
    ]
    if not np.ptp(plane.regions[0]):
        lines.append(f"With the others held here, these two cannot sway {plane.titles[0]}.")
    for axis in (plane.x, plane.y):
        levels = len(axis.column.counts) if axis.column.kind == "level" else 0
        drawn = sum(value is not None for value in axis.values)
        if drawn < levels:
            lines.append(f"{axis.column.label}: the commonest {portion(drawn, levels, 'levels')}.")
    if (count := len(_shown(plane))) > MOST_KEYS:
        lines.append(f"The key names {portion(MOST_KEYS, count, 'classes')}.")
    return lines


def rectangles(regions: Ints, x_edges: Floats, y_edges: Floats) -> pd.DataFrame:
    """Runs of equal cells along ``x``, each joined to the same run in the lines above it."""
    starts = np.ones(regions.shape, bool)
    starts[..., 1:] = regions[..., 1:] != regions[..., :-1]
    panel, line, first = np.nonzero(starts)
    following = np.append(first[1:], 0)
    runs = np.array([panel, first, np.where(following, following, regions.shape[2])])
    runs = np.vstack([runs, regions[starts]])
    order = np.lexsort([line, *runs[::-1]])
    runs, line = runs[:, order], line[order]
    new = np.append(True, np.diff(runs).any(axis=0) | (np.diff(line) != 1))
    panel, first, last, picked = runs[:, new]
    x, y = x_edges.round(4), y_edges.round(4)
    top = line[np.append(new[1:], True)] + 1
    corners = {"x": x[first], "x2": x[last], "y": y[line[new]], "y2": y[top]}
    return pd.DataFrame({"panel": panel, **corners, "class": picked})


def _filling(axis: Axis, edges: Floats) -> Floats:
    """Edges as shares of an axis, with the outer cells reaching its ends."""
    return np.concatenate([[0], axis.shares(edges[1:-1]).clip(0, 1), [1]])


def _shown(plane: Plane) -> Ints:
    """Every class; or of very many, those in the picture."""
    if len(plane.classes) <= len(CLASS_COLOURS):
        return np.arange(len(plane.classes))
    drawn = np.unique(plane.regions)
    return np.append(drawn, np.setdiff1d(plane.row_classes, [-1, *drawn]))


def _jittered(axis: Axis, places: Floats, seed: int) -> Floats:
    """Rows that share a cell of a discrete axis are spread within it, to be seen and clicked."""
    if axis.discrete:
        room = np.diff(axis.edges).min()
        places = places + room * np.random.default_rng(seed).uniform(-0.3, 0.3, len(places))
    return axis.shares(places).round(4)


def _staggered(marks: pd.DataFrame, width: int) -> pd.DataFrame:
    """Labels that would run together take turns on up to three lines."""
    gap = np.diff(marks["at"]).min(initial=1)
    longest = _LETTER * max(map(len, marks["label"]), default=0) / width
    lines = int(np.clip(np.ceil(longest / gap), 1, 3))
    return marks.assign(line=np.arange(len(marks)) % lines, room=gap * lines - 4 / width)
