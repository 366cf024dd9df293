"""Words on a chart. They come from data sets, since the user's text is never in a specification."""

from typing import Any

import altair as alt

from whyglass.charts.style import ACCENT, INK, MUTED

LABEL_WIDTH = 220


def row_labels(data: str, **channels: Any) -> alt.Chart:
    """The field ``label`` to the left of the plot. ``channels`` give its ``y``."""
    return (
        alt.Chart(alt.NamedData(data))
        .mark_text(align="right", dx=-8, color=INK, fontSize=12, limit=LABEL_WIDTH)
        .encode(x=alt.value(0), text="label:N", tooltip="label:N", **channels)
    )


def choosable(data: str, inset: int = 0, **channels: Any) -> alt.Chart:
    """A band to click behind each line, tinted where ``column`` is the signal ``chosen``.

    ``channels`` give its ``y``, and it starts ``inset`` to the left of the plot.
    """
    tint = alt.ExprRef("datum.column === chosen ? 0.14 : 0")
    return (
        alt.Chart(alt.NamedData(data))
        .mark_rect(color=ACCENT, fillOpacity=tint, cornerRadius=4, x=-inset, aria=False)
        .encode(x2=alt.value("width"), **channels)
        .add_params(alt.param(name="chosen", value=-1))
    )


def zero_rule(channel: str) -> alt.Chart:
    """A line across the plot where ``x`` or ``y`` is zero."""
    rule = alt.Chart(alt.sequence(0, 1)).mark_rule(color=MUTED, aria=False)
    return rule.encode(x=alt.datum(0)) if channel == "x" else rule.encode(y=alt.datum(0))


def x_title(below: int = 32) -> alt.Chart:
    """The field ``x`` of the data set ``titles``, under the plot."""
    return _title("x", x=alt.ExprRef("width / 2"), y=alt.ExprRef(f"height + {below}"))


def y_title() -> alt.Chart:
    """The field ``y`` of the data set ``titles``, horizontal, above the plot."""
    return _title("y", x=0, y=-12, align="left")


def _title(field: str, **place: Any) -> alt.Chart:
    titles = alt.Chart(alt.NamedData("titles"))
    return titles.mark_text(color=MUTED, limit=alt.ExprRef("width"), **place).encode(
        text=f"{field}:N"
    )
