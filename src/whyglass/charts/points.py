"""What the charts with a point for each row share: marks, axes and standard errors."""

from typing import Any

import altair as alt

from whyglass.charts.style import MUTED

# Elsewhere "row" is followed by a label of the user's index, which is another number.
POSITION = alt.Tooltip("row:Q", title="position in X")


def dots(data: str, size: int, **channels: Any) -> alt.Chart:
    """Points in their field ``colour``, and hollow where it is null."""
    ring = alt.ExprRef("datum.colour ? null : ink")
    fill = alt.ExprRef("datum.colour || 'transparent'")
    marks = alt.Chart(alt.NamedData(data)).mark_point(
        size=size, fill=fill, stroke=ring, strokeWidth=0.9, opacity=0.85, aria=False
    )
    return marks.encode(**channels)


def whiskers(data: str, along: str, **channels: Any) -> alt.Chart:
    """Lines of ``stderr`` each way from ``value``, along the channel ``x`` or ``y``."""
    return (
        alt.Chart(alt.NamedData(data))
        .transform_filter("datum.stderr > 0")
        .transform_calculate(low="datum.value - datum.stderr", high="datum.value + datum.stderr")
        .mark_rule(color=MUTED, opacity=0.3, aria=False)
        .encode(**{along: "low:Q", f"{along}2": "high:Q"}, **channels)
    )


def tooltip(*fields: str) -> list[alt.Tooltip]:
    """A point's row, these fields, and its SHAP value."""
    titles = {"holds": "value", "partner": "colour"}
    return [
        POSITION,
        *(alt.Tooltip(f"{field}:N", title=titles[field]) for field in fields),
        alt.Tooltip("value:Q", title="SHAP value", format="+.3r"),
    ]


def lane() -> alt.Y:
    """The field ``y`` down the data set ``lanes``, centred on 0, 1, 2 and so on."""
    domain: list[Any] = [-0.5, alt.ExprRef("length(data('lanes')) - 0.5")]
    return alt.Y("y:Q", axis=None, scale=alt.Scale(domain=domain, reverse=True, nice=False))


def column_axis(channel: Any, field: str, kind: str, **scale: Any) -> Any:
    """An encoding of places on the axis of a column of numbers or dates."""
    axis = alt.Axis(title=None, grid=False, tickCount=6, labelOverlap=True, labelSeparation=8)
    if kind == "date":
        return channel(f"{field}:T", scale=alt.Scale(type="utc", **scale), axis=axis)
    if kind == "integer":
        axis["tickMinStep"] = 1
        whole = "format(datum.value, abs(datum.value) < 1e4 ? 'd' : ',d')"
        axis["labelExpr"] = f"datum.value % 1 ? '' : {whole}"
    return channel(f"{field}:Q", scale=alt.Scale(zero=False, nice=False, **scale), axis=axis)
