"""Partial dependence on two columns, as a heat map under a sample of the real rows."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt

from whyglass.arrays import Floats, Ints
from whyglass.charts import points
from whyglass.charts.captions import row_labels, x_title, y_title
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import ACCENT, INK, styled
from whyglass.charts.surface_data import arrange, datasets
from whyglass.charts.wording import counted, portion
from whyglass.data.column import Column
from whyglass.models.output import Output

PLOT_WIDTH = 480


@cache
def spec(
    across: str = "number",
    down: str = "number",
    height: int = 340,
    percent: bool = False,
    live: bool = False,
) -> Chart:
    """The heat map of two columns of these kinds, with its key in ``percent`` or plain numbers.

    Data sets: ``cells`` (``x``, ``x2``, ``y``, ``y2``; ``i`` and ``k``, positions in the grids
    across and down; ``value``; ``at``; ``reading``), ``rows`` (``row``, a position; ``x``; ``y``),
    ``titles``, and the labels of levels in ``heads`` (``x``, ``line``, ``room``, ``label``) and
    ``lanes`` (``y``, ``label``).

    A ``live`` chart draws ``marker`` and ``ghost`` (``x``, ``y``), and its selection ``hand`` holds
    the ``i`` and ``k`` of the cell under a pressed pointer.
    """
    tight = {"zero": False, "nice": False}
    x = alt.X("x:Q", axis=None, scale=alt.Scale(**tight))  # type: ignore[arg-type]
    x = x if across == "level" else points.column_axis(alt.X, "x", across)
    y = points.lane() if down == "level" else points.column_axis(alt.Y, "y", down)
    colour = alt.Color(
        "value:Q",
        scale=alt.Scale(scheme="viridis"),
        legend=alt.Legend(
            title=None,
            gradientLength=alt.ExprRef("min(height, 200)"),
            gradientThickness=12,
            format=".3~p" if percent else alt.Undefined,
        ),
    )
    reading = alt.Tooltip("reading:N", title="average")
    if percent:
        reading = alt.Tooltip("value:Q", title="average", format=".3~p")
    layers = [
        alt.Chart(alt.NamedData("cells"))
        # The stroke closes the hairlines that antialiasing leaves between cells.
        .mark_rect(strokeWidth=0.6, stroke=alt.ExprRef("scale('color', datum.value)"), aria=False)
        .encode(
            x,
            y,
            colour,
            x2="x2",
            y2="y2",
            tooltip=["at:N", reading],
        ),
        alt.Chart(alt.NamedData("rows"))
        .mark_point(size=9, fill="white", stroke="black", strokeWidth=0.4, opacity=0.6, aria=False)
        .encode(x, y),
        y_title(),
    ]
    if live:
        pressed = "pointerdown, [pointerdown, window:pointerup] > pointermove"
        hand = alt.selection_point("hand", fields=["i", "k"], on=pressed, toggle=False, clear=False)
        layers[0] = layers[0].add_params(hand)
        for name, size, fill in (("ghost", 90, "transparent"), ("marker", 260, ACCENT)):
            layers.append(
                alt.Chart(alt.NamedData(name))
                .mark_point(size=size, fill=fill, stroke="white", strokeWidth=2.5, opacity=1)
                .encode(x, y)
            )
    if down == "level":
        layers.append(row_labels("lanes", y=y))
    if across == "level":
        heads = alt.Chart(alt.NamedData("heads")).mark_text(
            y=alt.ExprRef("height + 11 + 13 * datum.line"),
            limit=alt.ExprRef("datum.room * width - 6"),
            color=INK,
        )
        layers.append(heads.encode(x, text="label:N", tooltip="label:N"))
    layers.append(x_title(56 if across == "level" else 32))
    return styled(alt.layer(*layers).properties(width=PLOT_WIDTH, height=height))


def chart(
    columns: Sequence[Column],
    grids: Sequence[Sequence[Any]],
    average: Floats,
    output: Output,
    positions: Ints,
) -> Chart:
    """``average`` is the first grid by the second, over the rows of X at ``positions``."""
    across, down, average = arrange(columns, grids, average)
    data = datasets(across, down, average, positions)
    pair = f"{columns[0].label} and {columns[1].label}"
    lines = [
        f"How does the prediction change with {pair} together?",
        f"Colour: the average of {counted(len(positions), 'rows')}. "
        f"Dots: {len(data['rows'])} of them. Far from the dots, the model is guessing.",
        *(
            f"{side.column.label}: {portion(len(side.kept), side.total, 'values')}."
            for side in (across, down)
            if len(side.kept) < side.total
        ),
    ]
    height = max(120, 22 * len(down.kept)) if down.kind == "level" else 340
    drawing = spec(across.kind, down.kind, height, output.kind == "probability")
    return attach(drawing, data, f"{output.name} by {pair}", lines)
