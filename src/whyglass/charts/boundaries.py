"""Class regions over two columns, in a panel for each model, with the data on top."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.style import CLASS_COLOURS, INK, MUTED, PAPER, WIDTH, styled
from whyglass.charts.ticks import ticks
from whyglass.charts.wording import portion, titles
from whyglass.data.axis import Axis

HEIGHT = 220
PANEL_WIDTH = 260
MOST_KEYS = 20
# Beyond the last colour, classes differ by shape.
_SHAPES = ["circle", "square", "triangle-up", "diamond"]
_UNKNOWN = "#9ca3af"
# The room for one character of a tick's label, in pixels.
_LETTER = 6.5
_UPWARD = [("regions", "y"), ("regions", "y2"), ("points", "y"), ("marker", "y"), ("y_ticks", "at")]


@dataclass(frozen=True)
class Plane:
    """Regions (models by ``y`` by ``x``) and the real rows to draw on them.

    Classes are positions in ``classes``. ``places`` and ``marker`` are in the axes' units.
    """

    titles: list[str]
    classes: list[str]
    x: Axis
    y: Axis
    regions: Ints
    rows: Ints
    places: tuple[Floats, Floats]
    row_classes: Ints
    marker: tuple[float, float] | None


def layout(plane: Plane) -> tuple[int, int, int]:
    """The arguments of `spec` that suit a plane. Many levels across need a wide panel."""
    count = len(plane.titles)
    if count == 1 or (plane.x.column.kind == "level" and len(plane.x.values) > 6):
        return count, 1, WIDTH - 60
    return (count, 2, PANEL_WIDTH) if count in (2, 4) else (count, 3, PANEL_WIDTH - 50)


@cache
def spec(panels: int = 1, across: int = 1, width: int = PANEL_WIDTH) -> Chart:
    """Panels in rows of ``across``. It serves any columns, since places run from 0 to 1.

    Data sets: ``regions`` (``panel``; ``x``, ``x2``, ``y``, ``y2``; ``class``), ``points``
    (``row``, the position in X; ``x``, ``y``, ``class``, ``label``), ``marker`` (``x``, ``y``),
    ``panels`` (``panel``, ``title``), ``x_ticks`` and ``y_ticks`` (``at``, ``label``; across, also
    ``line`` and ``room``, a share of the width), ``key`` (``class``, ``rank``, ``label``) and
    ``titles`` (``x``, ``y``, and ``lines`` of labels across).
    """
    grid = [_panel(k, width, first=k % across == 0) for k in range(panels)]
    rows = [alt.hconcat(*grid[k : k + across], spacing=22) for k in range(0, panels, across)]
    return styled(alt.hconcat(alt.vconcat(*rows, spacing=18), _key(), spacing=18))


def datasets(plane: Plane) -> Datasets:
    """The data sets of `spec`. A held value changes ``regions`` alone; a weight, ``panels`` too."""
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
    x_ticks, y_ticks = _staggered(ticks(x, 5), layout(plane)[2]), ticks(y, 6)
    data = {
        "regions": rectangles(plane.regions, x.shares(x.edges), y.shares(y.edges)),
        "points": pd.DataFrame(points),
        "marker": pd.DataFrame({"x": x.shares(marker[:, 0]), "y": y.shares(marker[:, 1])}),
        "panels": pd.DataFrame({"panel": range(len(plane.titles)), "title": plane.titles}),
        "x_ticks": x_ticks,
        "y_ticks": y_ticks,
        "key": pd.DataFrame({"class": shown, "rank": range(len(shown)), "label": labels[shown]}),
        "titles": titles(x.column.label, y.column.label).assign(lines=x_ticks["line"].max() + 1),
    }
    if y.column.kind == "level":  # levels read from the top down
        for name, field in _UPWARD:
            data[name][field] = (1 - data[name][field]).round(4)
    return data


def chart(plane: Plane, held: str | None, true: bool, total: int) -> Chart:
    """``held`` says where the other columns are; ``true``, that points show the truth."""
    who = "the model" if len(plane.titles) == 1 else "each model"
    lines = [f"Which class does {who} pick?" + (f" Other columns are held at {held}." * bool(held))]
    lines.append(
        f"Points are {portion(len(plane.rows), total, 'rows')}, "
        f"coloured by their {'true' if true else 'predicted'} class."
        + " The ring is the held row."
        * (plane.marker is not None)
    )
    for axis in (plane.x, plane.y):
        levels = len(axis.column.counts) if axis.column.kind == "level" else 0
        drawn = sum(value is not None for value in axis.values)
        if drawn < levels:
            lines.append(f"{axis.column.label}: the commonest {portion(drawn, levels, 'levels')}.")
    if (count := len(_shown(plane))) > MOST_KEYS:
        lines.append(f"The key names {portion(MOST_KEYS, count, 'classes')}.")
    return attach(spec(*layout(plane)), datasets(plane), "Decision boundaries", lines)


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


def _by_class() -> dict[str, Any]:
    count = len(CLASS_COLOURS)
    colour = f"datum.class < 0 ? '{_UNKNOWN}' : {CLASS_COLOURS}[datum.class % {count}]"
    shape = f"{_SHAPES}[floor(max(datum.class, 0) / {count}) % {len(_SHAPES)}]"
    return {"fill": alt.ExprRef(colour), "shape": alt.ExprRef(shape)}


def _panel(k: int, width: int, first: bool) -> Any:
    # Whole pixels leave no seams between translucent rectangles.
    unit: dict[str, Any] = {"scale": alt.Scale(domain=[0, 1], round=True), "axis": None}
    x, y = alt.X("x:Q", **unit), alt.Y("y:Q", **unit)

    def data(name: str) -> alt.Chart:
        return alt.Chart(alt.NamedData(name))

    own = f"datum.panel == {k}"
    across, up = alt.X("at:Q", **unit), alt.Y("at:Q", **unit)
    layers = [
        data("regions")
        .transform_filter(own)
        .mark_rect(fill=_by_class()["fill"], opacity=0.26, aria=False)
        .encode(x=x, x2="x2:Q", y=y, y2="y2:Q"),
        data("points")
        .mark_point(size=26, opacity=0.9, stroke=PAPER, strokeWidth=0.6, **_by_class())
        .encode(x=x, y=y, tooltip=["row:Q", alt.Tooltip("label:N", title="class")]),
        data("marker").mark_point(size=150, stroke=INK, strokeWidth=2, opacity=1).encode(x=x, y=y),
        data("panels")
        .transform_filter(own)
        .mark_text(x=0, y=-26, align="left", fontSize=12, fontWeight="bold", limit=width)
        .encode(text="title:N"),
        data("x_ticks").mark_rule(color=MUTED, y=HEIGHT, y2=HEIGHT + 3).encode(x=across),
        data("x_ticks")
        .mark_text(color=MUTED, y=_below("datum.line"), limit=alt.ExprRef(f"datum.room * {width}"))
        .encode(x=across, text="label:N", tooltip="label:N"),
        data("titles")
        .mark_text(color=MUTED, x=width / 2, y=_below("datum.lines + 0.3"), limit=width)
        .encode(text="x:N"),
        data("y_ticks").mark_rule(color=MUTED, x=-3, x2=0).encode(y=up),
    ]
    if first:
        layers += [
            data("y_ticks")
            .mark_text(color=MUTED, x=-6, align="right", limit=130)
            .encode(y=up, text="label:N", tooltip="label:N"),
            data("titles")
            .mark_text(color=MUTED, x=0, y=-9, align="left", limit=width)
            .encode(text="y:N"),
        ]
    return alt.layer(*layers).properties(width=width, height=HEIGHT)


def _below(line: str) -> alt.ExprRef:
    return alt.ExprRef(f"{HEIGHT + 12} + 13 * ({line})")


def _key() -> Any:
    key = alt.Chart(alt.NamedData("key"))
    y = alt.ExprRef("6 + 18 * datum.rank")
    return alt.layer(
        key.mark_point(x=5, y=y, size=90, opacity=1, strokeWidth=0, **_by_class()),
        key.mark_text(x=15, y=y, align="left", limit=140).encode(text="label:N", tooltip="label:N"),
    ).properties(width=20, height=HEIGHT)
