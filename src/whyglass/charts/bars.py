"""Horizontal bars by label, largest first."""

from collections.abc import Sequence
from functools import cache

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts.bars_data import MOST_BARS, datasets
from whyglass.charts.captions import choosable, row_labels, x_title, zero_rule
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import ACCENT, INK, LOWERS, RAISES, WIDTH, styled
from whyglass.charts.wording import portion

RANK = alt.Y("rank:O", axis=None, scale=alt.Scale(paddingInner=0.3, paddingOuter=0.15))


@cache
def spec(signed: bool = False) -> Chart:
    """Bars in one colour or, if ``signed``, red above zero and blue below.

    Data sets: ``bars`` (``column``, the position among the labels; ``rank``; ``label``; ``value``;
    ``low`` and ``high``, the whisker or null; ``end``, where ``text`` starts) and ``titles``.
    """
    marks = alt.layer(
        choosable("bars", y=RANK), *layers(signed), row_labels("bars", y=RANK), x_title()
    )
    return styled(marks.properties(width=WIDTH - 140, height=alt.Step(22)))


def layers(signed: bool, title: str | None = None) -> list[alt.Chart]:
    """The bars, whiskers and values of the data set ``bars``, without its labels."""
    bars = alt.Chart(alt.NamedData("bars")).encode(
        y=RANK,
        tooltip=[alt.Tooltip("label:N", title="name"), alt.Tooltip("text:N", title="value")],
    )
    by_sign = alt.when("datum.value < 0").then(alt.value(LOWERS)).otherwise(alt.value(RAISES))
    axis = alt.Axis(title=title, tickCount=5, labelOverlap=True, labelSeparation=8)
    return [
        bars.mark_bar(cornerRadiusEnd=2).encode(
            x=alt.X("value:Q", axis=axis, stack=None),
            color=by_sign if signed else alt.value(ACCENT),
        ),
        zero_rule("x"),
        bars.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
        bars.mark_text(align="left", dx=6).encode(x="end:Q", text="text:N"),
    ]


def chart(
    labels: Sequence[object],
    values: Floats,
    title: str,
    subtitle: str | Sequence[str],
    *,
    spread: Floats | None = None,
    signed: bool = False,
    most: int = MOST_BARS,
    axis: str = "",
    what: str = "columns",
) -> Chart:
    """Bars with whiskers of ``spread`` each way. ``what`` is the plural that names the labels."""
    lines = [subtitle] if isinstance(subtitle, str) else list(subtitle)
    if len(labels) > most:
        lines.append(f"The largest {portion(most, len(labels), what)}.")
    data = datasets(labels, values, spread=spread, signed=signed, most=most, axis=axis)
    return attach(spec(signed), data, title, lines)
