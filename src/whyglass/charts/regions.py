"""One model's class regions, with the data on top: a panel of `whyglass.charts.boundaries`."""

from functools import cache
from typing import Any

import altair as alt

from whyglass.charts.display import Chart
from whyglass.charts.points import POSITION
from whyglass.charts.style import CLASS_COLOURS, INK, MUTED, PAPER, styled

# Beyond the last colour, classes differ by shape.
_SHAPES = ["circle", "square", "triangle-up", "diamond"]
_UNKNOWN = "#9ca3af"


@cache
def spec() -> Chart:
    """A panel that takes the size of its view, and draws all the ``regions`` that it is given."""
    return styled(plot(260, 200))


def plot(width: int, height: int, panel: int | None = None, labelled: bool = True) -> Any:
    """The layers of one ``panel`` among several, or of the only one. ``labelled`` is for ``y``."""
    # Among several plots, the signals are the size of the whole.
    wide, high = ("width", "height") if panel is None else (width, height)
    # Whole pixels leave no seams between translucent rectangles.
    unit: dict[str, Any] = {"scale": alt.Scale(domain=[0, 1], round=True), "axis": None}
    x, y = alt.X("x:Q", **unit), alt.Y("y:Q", **unit)
    across, up = alt.X("at:Q", **unit), alt.Y("at:Q", **unit)
    limit = alt.ExprRef(f"{wide}")

    def data(name: str) -> alt.Chart:
        return alt.Chart(alt.NamedData(name))

    def own(name: str) -> alt.Chart:
        return (
            data(name) if panel is None else data(name).transform_filter(f"datum.panel == {panel}")
        )

    def below(pixels: str) -> alt.ExprRef:
        return alt.ExprRef(f"{high} + {pixels}")

    dots = data("points").mark_point(
        size=26, opacity=0.9, stroke=PAPER, strokeWidth=0.6, aria=False, **by_class()
    )
    layers = [
        own("regions")
        .mark_rect(fill=by_class()["fill"], opacity=0.26, aria=False)
        .encode(x=x, x2="x2:Q", y=y, y2="y2:Q"),
        dots.encode(x=x, y=y, tooltip=[POSITION, alt.Tooltip("label:N", title="class")]),
        data("marker")
        .mark_point(size=150, fill=None, stroke=INK, strokeWidth=2, opacity=1)
        .encode(x=x, y=y),
        own("panels")
        .mark_text(x=0, y=-26, align="left", fontSize=12, fontWeight="bold", limit=limit)
        .encode(text="title:N"),
        data("x_ticks").mark_rule(color=MUTED, y=below("0"), y2=below("3")).encode(x=across),
        data("x_ticks")
        .mark_text(
            color=MUTED, y=below("12 + 13 * datum.line"), limit=alt.ExprRef(f"datum.room * {wide}")
        )
        .encode(x=across, text="label:N", tooltip="label:N"),
        data("titles")
        .mark_text(
            color=MUTED, x=alt.ExprRef(f"{wide} / 2"), y=below("16 + 13 * datum.lines"), limit=limit
        )
        .encode(text="x:N"),
        data("y_ticks").mark_rule(color=MUTED, x=-3, x2=0).encode(y=up),
    ]
    if labelled:
        layers += [
            data("y_ticks")
            .mark_text(color=MUTED, x=-6, align="right", limit=90 if panel is None else 130)
            .encode(y=up, text="label:N", tooltip="label:N"),
            data("titles")
            .mark_text(color=MUTED, x=0, y=-9, align="left", limit=limit)
            .encode(text="y:N"),
        ]
    return alt.layer(*layers).properties(width=width, height=height)


def by_class() -> dict[str, Any]:
    """A mark's ``fill`` and ``shape``, from the field ``class``."""
    count = len(CLASS_COLOURS)
    colour = f"datum.class < 0 ? '{_UNKNOWN}' : {CLASS_COLOURS}[datum.class % {count}]"
    shape = f"{_SHAPES}[floor(max(datum.class, 0) / {count}) % {len(_SHAPES)}]"
    return {"fill": alt.ExprRef(colour), "shape": alt.ExprRef(shape)}
