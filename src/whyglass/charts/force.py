"""The force bar: columns that raise the output push from the left, the others from the right.

Its data sets are those of `whyglass.charts.contributions`.
"""

from functools import cache

import altair as alt

from whyglass.charts import contributions as shared
from whyglass.charts.display import Chart
from whyglass.charts.scales import output_axis, sign_colour, unit_parameters
from whyglass.charts.style import INK, MUTED, PAPER, styled

MOST = 14
_TOP, _BOTTOM = 20, 54
_MIDDLE = (_TOP + _BOTTOM) / 2
_ROOM = "(abs(scale('x', datum.outer) - scale('x', datum.inner)) - 14)"
_LETTER, _BOLD = 5.9, 6.3
_NAME = "split(datum.label, ' = ')[0]"
# Of a name that is cut shorter than this, nobody can tell which column it is.
_LEAST_LETTERS = 7


@cache
def spec(scale: str = "prediction", kind: str = "value", framed: bool = False) -> Chart:
    """The force bar of an output of this scale and kind.

    If ``framed``, the axis spans ``extent`` and no more, so new values do not lay it out again.
    """
    parts = (
        shared.folded(MOST)
        .transform_filter("datum.value != 0")
        .transform_calculate(side="datum.value > 0")
        .transform_window(reach="sum(value)", groupby=["side"], sort=[alt.SortField("rank")])
        .transform_calculate(
            outer="datum.output - datum.reach",
            inner="datum.outer + datum.value",
            middle="datum.outer + datum.value / 2",
            low="datum.outer - datum.stderr",
            high="datum.outer + datum.stderr",
        )
    )
    named = f"{_ROOM} + 4 > min(length({_NAME}), {_LEAST_LETTERS}) * {_BOLD}"
    # Where a label is too long, the column's value gives way before its name does.
    name = f"{_ROOM} > length(datum.label) * {_BOLD} ? datum.label : {_NAME}"
    measured = f"{_ROOM} + 6 > length(datum.amount) * {_LETTER}"
    bars = alt.Chart().mark_rect(y=_TOP, y2=_BOTTOM, color=sign_colour("datum.value"))
    arrows = alt.Chart().mark_point(
        y=_MIDDLE,
        shape="M-0.14,-1L0.14,0L-0.14,1",
        angle=alt.ExprRef("datum.side ? 0 : 180"),
        size=(_BOTTOM - _TOP) ** 2,
        stroke=PAPER,
        strokeWidth=1.5,
        opacity=alt.ExprRef(f"{_ROOM} > -8 ? 1 : 0"),
    )
    names = alt.Chart().mark_text(
        y=alt.ExprRef(f"{measured} ? {_MIDDLE - 7} : {_MIDDLE}"),
        color="white",
        fontWeight=600,
        limit=alt.ExprRef(f"max({_ROOM} + 4, 1)"),
        text=alt.ExprRef(f"{named} ? ({name}) : ''"),
    )
    amounts = alt.Chart().mark_text(
        y=alt.ExprRef(f"{named} ? {_MIDDLE + 7} : {_MIDDLE}"),
        color="white",
        text=alt.ExprRef(f"{measured} ? datum.amount : ''"),
    )
    whiskers = alt.Chart().mark_rule(y=_BOTTOM + 2, color=INK, strokeWidth=1.5)
    # With a key, a live view moves the marks that it has, rather than making them all anew.
    pushes = alt.layer(
        bars.encode(x="outer:Q", x2="inner:Q", tooltip=shared.TOOLTIP),
        arrows.encode(x="outer:Q"),
        names.encode(x="middle:Q", tooltip=shared.TOOLTIP),
        amounts.encode(x="middle:Q", tooltip=shared.TOOLTIP),
        whiskers.transform_filter("datum.stderr > 0").encode(x="low:Q", x2="high:Q"),
        data=parts.data,
        transform=parts.transform,
    ).encode(key="rank:O")
    summary = alt.Chart(alt.NamedData("summary")).encode(key="base:Q")
    was = "scale('x', datum.was)"
    layers = alt.layer(
        shared.extent(output_axis("x", grid=False), padding=8, only=framed),
        pushes,
        summary.mark_rule(y=_BOTTOM, y2=_BOTTOM + 7, color=MUTED).encode(x="base:Q"),
        summary.mark_text(
            y=_BOTTOM + 13,
            color=MUTED,
            align=shared.inside("base", 36),
            text=alt.ExprRef(shared.BASE_TEXT),
        ).encode(x="base:Q"),
        # An earlier output may lie off the axis. Its mark then stays at the end, and points to it.
        summary.transform_filter("isValid(datum.was)").mark_point(
            x=alt.ExprRef(f"clamp({was}, 3, width - 3)"),
            y=_TOP - 4,
            shape=alt.ExprRef(
                f"{was} < 0 ? 'triangle-left' : {was} > width ? 'triangle-right' : 'triangle-down'"
            ),
            size=36,
            color=MUTED,
        ),
        summary.mark_rule(y=_TOP - 6, y2=_BOTTOM + 3, color=INK, strokeWidth=2).encode(
            x="output:Q"
        ),
        summary.mark_text(
            y=_TOP - 14,
            fontSize=12,
            fontWeight=600,
            align=shared.inside("output", 76),
            text=alt.ExprRef(shared.OUTPUT_TEXT),
        ).encode(x="output:Q"),
    )
    whole = styled(layers.properties(width=720, height=76, params=unit_parameters(scale, kind)))
    if framed:  # A view reads out its own controls, and not each mark.
        whole["config"] = {**whole["config"], "aria": False}
    return whole


def chart(row: shared.Contributions) -> Chart:
    """The force bar of one row."""
    return shared.titled(spec(row.output.scale, row.output.kind), row)
