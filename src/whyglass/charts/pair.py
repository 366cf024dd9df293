"""The rows over two columns, each of numbers, dates or levels."""

from functools import cache
from typing import Any

import altair as alt

from whyglass.arrays import Ints
from whyglass.charts.captions import x_title, y_title
from whyglass.charts.display import Chart, attach
from whyglass.charts.pair_data import datasets, notes, oriented, side
from whyglass.charts.style import ACCENT, INK, MUTED, PAPER, WIDTH, styled
from whyglass.data.column import Column

HEIGHT = 320


@cache
def spec(across: str = "number", up: str = "number") -> Chart:
    """A scatter plot of columns of these kinds.

    Data sets: ``points`` (``row``, the position in the table; ``x`` and ``y``, a place on the
    column's axis or near a level's position; ``x_text``; ``y_text``; ``name``; ``inside``, false
    for a row outside the cohort), ``x_levels`` and ``y_levels`` (``x`` or ``y``, ``label``),
    ``chosen`` and ``corners`` (``x``, ``y``) and ``titles``.
    """
    x, y = _channel("x", across), _channel("y", up)
    tooltip = [
        alt.Tooltip("name:N", title="row"),
        alt.Tooltip("x_text:N", title="across"),
        alt.Tooltip("y_text:N", title="up"),
    ]
    faint = alt.ExprRef("(length(data('points')) > 500 ? 0.4 : 0.7) * (datum.inside ? 1 : 0.5)")
    colour = alt.ExprRef(f"datum.inside ? '{ACCENT}' : muted")
    layers = [
        alt.Chart(alt.NamedData("points"))
        .mark_circle(color=colour, size=20, opacity=faint, aria=False)
        .encode(x=x, y=y, tooltip=tooltip),
        alt.Chart(alt.NamedData("corners")).mark_circle(opacity=0, aria=False).encode(x=x, y=y),
        alt.Chart(alt.NamedData("chosen"))
        .mark_circle(color=INK, stroke=PAPER, strokeWidth=1.5, size=90, opacity=1, aria=False)
        .encode(x=x, y=y),
        x_title(),
        y_title(),
    ]
    if across == "level":
        room = alt.ExprRef("width / max(1, length(data('x_levels'))) - 6")
        names = alt.Chart(alt.NamedData("x_levels")).encode(x=x, text="label:N", tooltip="label:N")
        layers.append(names.mark_text(y=alt.ExprRef("height + 12"), color=MUTED, limit=room))
    if up == "level":
        names = alt.Chart(alt.NamedData("y_levels")).encode(y=y, text="label:N", tooltip="label:N")
        layers.append(names.mark_text(x=-8, align="right", color=INK, limit=150))
    return styled(alt.layer(*layers).properties(width=WIDTH - 60, height=HEIGHT))


def chart(first: Column, second: Column, rows: Ints, total: int) -> Chart:
    """``rows`` are positions in the columns, and a sample of ``total`` rows."""
    across, up = oriented(first, second)
    x, y = side(across, rows, "x"), side(up, rows, "y")
    data = datasets(x, y, rows)
    lines = [
        "How do these two columns go together?",
        *notes(x, y, rows, len(data["points"]), total),
    ]
    return attach(spec(across.kind, up.kind), data, f"{up.label} against {across.label}", lines)


def _channel(name: str, kind: str) -> Any:
    scale: dict[str, Any] = {"zero": False, "nice": False, "padding": 0 if kind == "level" else 8}
    axis = {"title": None, "tickCount": 6, "labelOverlap": True}
    if kind == "date":
        scale = {"type": "utc", "padding": 8}
    if kind == "integer":
        axis["tickMinStep"] = 1
    return {
        "field": name,
        "type": "temporal" if kind == "date" else "quantitative",
        "scale": scale | {"reverse": kind == "level" and name == "y"},
        "axis": None if kind == "level" else axis,
    }
