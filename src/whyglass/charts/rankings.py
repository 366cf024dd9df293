"""Several rankings of the same columns, side by side."""

from collections.abc import Mapping, Sequence
from functools import cache

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts.captions import choosable, row_labels
from whyglass.charts.display import Chart, attach
from whyglass.charts.rankings_data import MOST_ROWS, datasets
from whyglass.charts.style import ACCENT, CLASS_COLOURS, GRID, INK, MUTED, styled
from whyglass.charts.wording import portion

CELL_WIDTH = 136
DISPUTED = CLASS_COLOURS[1]


@cache
def spec(count: int) -> Chart:
    """A table of bars for ``count`` rankings, each on its own scale and with its rank.

    Data sets: ``cells`` (``column``, the position among the labels; ``row``; ``label``;
    ``measure``; ``rank``; ``text``; ``disputed``; and the places ``at``, ``zero``, ``tip`` and
    ``end``), ``rows`` (``column``, ``row``, ``label``) and ``heads`` (``measure``, ``at``).
    """
    y = alt.Y("row:O", axis=None, scale=alt.Scale(paddingInner=0.3, paddingOuter=0.15))

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=None, scale=alt.Scale(domain=[0, count], nice=False))

    fields = {"label": "name", "measure": "measure", "rank": "rank", "text": "value"}
    cells = alt.Chart(alt.NamedData("cells")).encode(
        y=y, tooltip=[alt.Tooltip(f"{field}:N", title=title) for field, title in fields.items()]
    )
    heads = alt.Chart(alt.NamedData("heads")).encode(x=x("at"))
    layers = [
        choosable("rows", y=y),
        heads.mark_rule(color=GRID),
        cells.transform_filter("datum.disputed")
        .mark_rect(color=DISPUTED, opacity=0.35, cornerRadius=4, width=24, xOffset=-9)
        .encode(x=x("at")),
        cells.mark_bar(color=alt.ExprRef(f"datum.disputed ? '{DISPUTED}' : '{ACCENT}'")).encode(
            x=x("zero"), x2="tip:Q"
        ),
        cells.mark_text(
            align="right", color=INK, fontWeight=alt.ExprRef("datum.disputed ? 'bold' : 'normal'")
        ).encode(x=x("at"), text="rank:N"),
        cells.mark_text(align="left", dx=4, color=MUTED).encode(x=x("end"), text="text:N"),
        heads.mark_text(align="left", y=-10, dx=6, color=INK, fontSize=12, fontWeight=600).encode(
            text="measure:N"
        ),
        row_labels("rows", y=y),
    ]
    return styled(alt.layer(*layers).properties(width=CELL_WIDTH * count, height=alt.Step(22)))


def chart(
    labels: Sequence[object],
    rankings: Mapping[str, Floats],
    title: str = "Rankings side by side",
    question: str = "Do the measures agree on which columns matter?",
    notes: Sequence[str] = (),
) -> Chart:
    """Each ranking has one value for each label, under its heading."""
    data = datasets(labels, rankings)
    lines = [question, *notes, "Each cell: rank and value."]
    if data["cells"]["disputed"].any():
        lines[-1] += " Orange: far from that column's median rank."
    if len(labels) > MOST_ROWS:
        lines.append(f"The {portion(MOST_ROWS, len(labels), 'columns')} that rank highest in any.")
    return attach(spec(len(rankings)), data, title, lines)
