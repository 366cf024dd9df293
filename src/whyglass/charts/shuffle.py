"""Predictions against the truth, each with a trail from where it was before a shuffle.

``points``
    ``truth`` (a value, or a place near 0 or 1 for a class), ``before`` and ``after``.
``bands``
    ``truth`` and ``label``: the names of the two places of classes.

The signal ``progress`` slides the points from ``before``, at 0, to ``after``, at 1.
"""

from functools import cache

import altair as alt

from whyglass.charts.display import Chart
from whyglass.charts.scales import output_axis, sign_colour, unit_parameters
from whyglass.charts.style import MUTED, WIDTH, styled


@cache
def spec(kind: str = "value", classes: bool = False) -> Chart:
    """The chart for an output of this kind, whose truth is a class or a number."""
    if classes:
        x = alt.X("truth:Q", scale=alt.Scale(domain=[-0.5, 1.5], nice=False), axis=None)
    else:
        axis = alt.Axis(title="true value", grid=False, tickCount=6)
        x = alt.X("truth:Q", scale=alt.Scale(zero=False), axis=axis)
    scale = alt.Scale(domain=[0, 1]) if kind == "probability" else alt.Scale(zero=False)

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", scale=scale, axis=output_axis("y", domain=False, ticks=False))

    points = alt.Chart(alt.NamedData("points")).transform_calculate(
        now="lerp([datum.before, datum.after], progress)"
    )
    moved = sign_colour("datum.now - datum.before")
    colour = alt.ExprRef(f"datum.now == datum.before ? muted : ({moved.expr})")
    layers = alt.layer(
        # The axis reaches the points' destinations from the start.
        points.mark_circle(opacity=0, aria=False).encode(x=x, y=y("after")),
        points.mark_rule(color=colour, opacity=0.2, aria=False).encode(
            x=x, y=y("before"), y2="now:Q"
        ),
        points.mark_circle(color=colour, opacity=0.75, size=26, aria=False).encode(x=x, y=y("now")),
        alt.Chart(alt.NamedData("bands"))
        .mark_text(y=alt.ExprRef("height + 16"), color=MUTED, limit=alt.ExprRef("width / 2"))
        .encode(x=x, text="label:N"),
    )
    params = [*unit_parameters(kind=kind), alt.VariableParameter(name="progress", value=1)]
    return styled(layers.properties(width=WIDTH, height=270, params=params))
