"""How each column's contribution moved between a row and an edited copy of it.

``shifts``
    ``place``, down the chart; ``column``, its position or -1 for the rest; ``name``;
    ``value``, as text; ``edited``; ``before`` and ``after``; and ``stderr``, of their difference.
"""

from functools import cache
from typing import Any

import altair as alt

from whyglass.charts.display import Chart
from whyglass.charts.scales import number_text, sign_colour
from whyglass.charts.style import GRID, INK, MUTED, PAPER, styled

_MOVE = "(datum.after - datum.before)"


@cache
def spec() -> Chart:
    """An arrow for each column, from its contribution in the row to that in the scenario."""
    axis = alt.Axis(title=None, tickCount=4, grid=False, labelOverlap=True)
    scale = alt.Scale(zero=True, nice=False, padding=10)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=axis, scale=scale)

    tips = {"name": "column", "value": "value", "was": "original", "now": "scenario"}
    lines = (
        alt.Chart(alt.NamedData("shifts"))
        .transform_calculate(
            zero="0",
            was=number_text("datum.before", signed=True),
            now=number_text("datum.after", signed=True),
            move=f"{number_text(_MOVE, signed=True)} + "
            "(datum.stderr > 0 ? ' ± ' + format(datum.stderr, ',.2r') : '')",
        )
        .encode(
            y=alt.Y("place:O", axis=None),
            tooltip=[alt.Tooltip(f"{field}:N", title=title) for field, title in tips.items()],
        )
    )
    colour = sign_colour(_MOVE)
    moved = lines.transform_filter(f"abs({_MOVE}) > 1e-12")
    head: dict[str, Any] = {
        "shape": alt.ExprRef(f"{_MOVE} < 0 ? 'triangle-left' : 'triangle-right'"),
        "xOffset": alt.ExprRef(f"{_MOVE} < 0 ? 3 : -3"),
    }
    layers = alt.layer(
        lines.mark_rule(color=GRID).encode(x=alt.value(0), x2=alt.value(alt.ExprRef("width"))),
        alt.Chart(alt.NamedData("shifts"))
        .transform_filter("datum.place == 0")
        .transform_calculate(zero="0")
        .mark_rule(color=MUTED, opacity=0.6)
        .encode(x=x("zero")),
        moved.mark_rule(color=colour, strokeWidth=2.5).encode(x=x("before"), x2="after:Q"),
        moved.mark_point(fill=colour, strokeWidth=0, size=110, opacity=1, **head).encode(
            x=x("after")
        ),
        lines.mark_point(fill=PAPER, stroke=MUTED, strokeWidth=1.5, size=32, opacity=1).encode(
            x=x("before")
        ),
        lines.mark_text(
            x=-8,
            align="right",
            limit=140,
            color=INK,
            fontWeight=alt.ExprRef("datum.edited ? 600 : 400"),
        ).encode(text="name:N"),
        lines.mark_text(x=alt.ExprRef("width + 8"), align="left", color=INK).encode(text="move:N"),
    )
    return styled(layers.properties(width=420, height=150))
