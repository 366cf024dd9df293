"""The waterfall: a step for each column, from the base value down to the row's output.

Its data sets are those of `whyglass.charts.contributions`.
"""

from functools import cache

import altair as alt

from whyglass.charts import contributions as shared
from whyglass.charts.display import Chart
from whyglass.charts.scales import output_axis, sign_colour, unit_parameters
from whyglass.charts.style import INK, MUTED, styled

MOST = 10
_STEP = 24
_HEAD = 20


@cache
def spec(scale: str = "prediction", kind: str = "value", columns: int = MOST) -> Chart:
    """The waterfall of an output of this scale and kind, with room for so many columns."""
    parts = (
        shared.folded(MOST)
        .transform_window(reach="sum(value)", sort=[alt.SortField("rank")])
        .transform_calculate(
            end="datum.base + datum.reach",
            start="datum.end - datum.value",
            low="datum.end - datum.stderr",
            high="datum.end + datum.stderr",
            right="max(datum.start, datum.high)",
            left="min(datum.start, datum.low)",
        )
    )

    def row(offset: float = 0) -> alt.ExprRef:
        return alt.ExprRef(f"{_HEAD} + (datum.rank - 0.5) * {_STEP} + {offset}")

    # An amount stands to the right of its bar where there is room, else to the left, else on it.
    room = "length(datum.amount) * 6.2 + 6"
    after = f"scale('x', datum.right) + {room} < width"
    before = f"scale('x', datum.left) > {room}"
    colour = sign_colour("datum.value")
    amounts = alt.Chart().mark_text(
        x=alt.ExprRef(
            f"{after} ? scale('x', datum.right) + 5 : {before} ? scale('x', datum.left) - 5 : "
            "scale('x', (datum.start + datum.end) / 2) + 20"
        ),
        y=row(),
        align=alt.ExprRef(f"{after} ? 'left' : 'right'"),
        color=alt.ExprRef(f"{after} || {before} ? ink : 'white'"),
    )
    bars = alt.Chart().mark_rect(y=row(-8), y2=row(8), color=colour, cornerRadius=2)
    links = alt.Chart().mark_rule(y=row(-8), y2=row(16), color=MUTED, strokeWidth=0.6)
    whiskers = alt.Chart().mark_rule(y=row(), color=INK, strokeWidth=1.5)
    names = alt.Chart().mark_text(x=-8, y=row(), align="right", limit=220)
    falls = alt.layer(
        links.encode(x="end:Q"),
        bars.encode(x="start:Q", x2="end:Q", tooltip=shared.TOOLTIP),
        whiskers.transform_filter("datum.stderr > 0").encode(x="low:Q", x2="high:Q"),
        amounts.encode(text="amount:N"),
        names.encode(text="label:N", tooltip=shared.TOOLTIP),
        data=parts.data,
        transform=parts.transform,
    )
    summary = alt.Chart(alt.NamedData("summary"))
    foot = _HEAD + min(columns, MOST) * _STEP
    layers = alt.layer(
        shared.extent(output_axis("x", gridOpacity=0.6), padding=12),
        summary.mark_rule(y=_HEAD - 6, y2=_HEAD + 4, color=MUTED).encode(x="base:Q"),
        summary.mark_text(
            y=6, color=MUTED, align=shared.inside("base", 36), text=alt.ExprRef(shared.BASE_TEXT)
        ).encode(x="base:Q"),
        falls,
        summary.mark_text(
            y=foot + 12,
            fontSize=12,
            fontWeight=600,
            align=shared.inside("output", 76),
            text=alt.ExprRef(shared.OUTPUT_TEXT),
        ).encode(x="output:Q"),
    )
    size = {"width": 440, "height": foot + 24}
    return styled(layers.properties(**size, params=unit_parameters(scale, kind)))


def chart(row: shared.Contributions) -> Chart:
    """The waterfall of one row."""
    return shared.titled(spec(row.output.scale, row.output.kind, len(row.labels)), row)
