"""Partial dependence on many columns: a small plot for each, all on one scale.

Places are counted in tiles, so that the chart is one plot, which fits any width.

``tiles``
    ``column``, a position; ``x``, ``y``; and the words ``label``, ``first``, ``last``, ``range``.
``curves``
    ``column``, ``x``, ``y``; ``alone``, for a point on no line; the words ``value``, ``average``.
``ticks``, ``extent``
    ``y`` and ``label``; one record of ``across`` and ``down``.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt
import numpy as np

from whyglass.charts.display import Chart, attach
from whyglass.charts.multiples_data import BOTTOM, LEFT, MOST_TILES, RIGHT, TOP, Tile, datasets
from whyglass.charts.style import ACCENT, GRID, INK, MUTED, styled
from whyglass.charts.wording import counted, portion
from whyglass.models.output import Output

ACROSS = 4
TILE_WIDTH, TILE_HEIGHT = 160, 116


@cache
def spec(height: int = 4 * TILE_HEIGHT) -> Chart:
    """The tile whose ``column`` equals the signal ``chosen`` stands out."""

    def place(channel: Any, field: str, size: str) -> Any:
        domain: list[Any] = [0, alt.ExprRef(size)]
        scale = alt.Scale(domain=domain, nice=False, reverse=size == "down")
        return channel(f"{field}:Q", axis=None, scale=scale)

    x, y = place(alt.X, "x", "across"), place(alt.Y, "y", "down")

    def within(left: float, top: float, right: float = 0, bottom: float = 0) -> alt.Chart:
        return (
            alt.Chart(alt.NamedData("tiles"))
            .transform_calculate(x2=f"datum.x + {right}", y2=f"datum.y + {bottom}")
            .transform_calculate(x1=f"datum.x + {left}", y1=f"datum.y + {top}")
            .encode(place(alt.X, "x1", "across"), place(alt.Y, "y1", "down"))
        )

    def words(field: str, left: float, top: float, room: float, **style: Any) -> alt.Chart:
        limit = alt.ExprRef(f"{room} * width / across")
        return within(left, top).mark_text(limit=limit, **style).encode(text=f"{field}:N")

    ink = alt.ExprRef(f"datum.column == chosen ? '{ACCENT}' : ink")
    curves = alt.Chart(alt.NamedData("curves")).encode(x, y)
    small: dict[str, Any] = {"color": MUTED, "fontSize": 10}
    layers = alt.layer(
        within(LEFT - 0.02, TOP - 0.04, RIGHT + 0.02, BOTTOM + 0.04)
        .mark_rect(color=GRID, opacity=0.45, cornerRadius=4)
        .encode(x2="x2", y2="y2"),
        words("label", LEFT - 0.02, 0.12, 0.94, align="left", color=ink, fontSize=12),
        words("first", LEFT - 0.02, 0.89, 0.6, align="left", **small),
        words("last", RIGHT + 0.02, 0.89, 0.45, align="right", **small),
        alt.Chart(alt.NamedData("ticks"))
        .mark_text(x=-2, align="right", **small)
        .encode(y, text="label:N"),
        within(0, 0, 1, 1)
        .mark_rect(opacity=0, cursor="pointer")
        .encode(x2="x2", y2="y2", tooltip=[alt.Tooltip("label:N", title="column"), "range:N"]),
        curves.transform_filter("!datum.alone")
        .mark_line(color=ink, strokeWidth=2)
        .encode(detail="column:N"),
        curves.transform_filter("datum.alone")
        .mark_circle(color=ink, size=30, opacity=1)
        .encode(tooltip=["value:N", "average:N"]),
    )
    sizes = [
        alt.param(name, expr=f"length(data('extent')) ? data('extent')[0].{name} : 1")
        for name in ("across", "down")
    ]
    # Vega keeps only the data sets that some mark draws.
    layers += alt.Chart(alt.NamedData("extent")).mark_point(color=INK, opacity=0, x=0, y=0)
    layers = layers.add_params(alt.param("chosen", -1), *sizes)
    return styled(layers.properties(width=ACROSS * TILE_WIDTH, height=height))


def chart(tiles: Sequence[Tile], output: Output, rows: int, most: int = MOST_TILES) -> Chart:
    """The ``most`` tiles with the widest range, the widest first."""
    kept = sorted(tiles, key=lambda tile: -np.ptp(tile.average))[:most]
    lines = [
        "How does the prediction change with each column, all else held?",
        f"The average of {counted(rows, 'rows')}, on one scale. "
        f"{portion(len(kept), len(tiles), 'columns')}, from the widest range down.",
    ]
    height = TILE_HEIGHT * -(-len(kept) // ACROSS)
    return attach(spec(height), datasets(kept, output, ACROSS), f"{output.name} by column", lines)
