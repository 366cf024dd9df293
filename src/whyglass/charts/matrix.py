"""A symmetric matrix as a heat map of its pairs.

Each pair is drawn once, under the diagonal, which leaves room for horizontal column labels.
"""

from collections.abc import Sequence
from functools import cache

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts.captions import LABEL_WIDTH, row_labels
from whyglass.charts.display import Chart, attach
from whyglass.charts.matrix_data import MOST_LABELS, datasets
from whyglass.charts.style import ACCENT, GRID, INK, LOWERS, PAPER, RAISES, styled
from whyglass.charts.wording import portion

CELL_WIDTH = 34


@cache
def spec(diverging: bool = False) -> Chart:
    """Colour that deepens from zero or, if ``diverging``, is red above zero and blue below.

    Data sets: ``cells`` (``a`` and ``b``, positions among the labels; ``x``; ``y``; ``value``;
    ``text``; ``deep``; ``pair``; ``figure``), ``rows`` and ``heads`` (``column``, ``x``, ``y``,
    ``label``) and ``extent`` (``value``, the ends of the colour scale).
    """
    x, y = alt.X("x:O", axis=None), alt.Y("y:O", axis=None)
    colour = alt.Color(
        "value:Q",
        scale=alt.Scale(
            range=[LOWERS, GRID, RAISES] if diverging else [GRID, ACCENT], interpolate="rgb"
        ),
        legend=alt.Legend(
            title=None, orient="bottom", gradientLength=200, gradientThickness=10, tickCount=3
        ),
    )
    cells = alt.Chart(alt.NamedData("cells")).encode(
        x=x, y=y, tooltip=["pair:N", alt.Tooltip("figure:N", title="value")]
    )
    layers = [
        cells.mark_rect(stroke=PAPER, strokeWidth=1.5, invalid="filter").encode(color=colour),
        alt.Chart(alt.NamedData("extent")).mark_rect(opacity=0, width=0, height=0).encode(colour),
        cells.mark_text(fontSize=10, color=alt.ExprRef("datum.deep ? 'white' : ink")).encode(
            text="text:N"
        ),
        row_labels("rows", y=y),
        alt.Chart(alt.NamedData("heads"))
        .mark_text(align="left", dx=4 - CELL_WIDTH / 2, color=INK, fontSize=12, limit=LABEL_WIDTH)
        .encode(x=x, y=y, text="label:N", tooltip="label:N"),
    ]
    return styled(alt.layer(*layers).properties(width=alt.Step(CELL_WIDTH), height=alt.Step(22)))


def chart(
    labels: Sequence[object],
    values: Floats,
    title: str,
    subtitle: str | Sequence[str],
    *,
    diverging: bool = False,
    limit: float | None = None,
    most: int = MOST_LABELS,
) -> Chart:
    """The pairs of ``values``, which is labels by labels. Its diagonal is not drawn."""
    lines = [subtitle] if isinstance(subtitle, str) else list(subtitle)
    if len(labels) > most:
        lines.append(f"The {portion(most, len(labels), 'columns')} with the strongest pairs.")
    data = datasets(labels, values, diverging=diverging, limit=limit, most=most)
    return attach(spec(diverging), data, title, lines)
