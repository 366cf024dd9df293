"""Horizontal bars by label, largest first."""

from collections.abc import Sequence
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.captions import figure, portion, row_labels, titles, x_title, zero_rule
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.style import ACCENT, INK, LOWERS, RAISES, WIDTH, styled
from whyglass.data.arguments import require_count

MOST_BARS = 20
RANK = alt.Y("rank:O", axis=None, scale=alt.Scale(paddingInner=0.3, paddingOuter=0.15))


@cache
def spec(signed: bool = False) -> Chart:
    """Bars in one colour or, if ``signed``, red above zero and blue below.

    Data sets: ``bars`` (``column``, the position among the labels; ``rank``; ``label``; ``value``;
    ``low`` and ``high``, the whisker or null; ``end``, where ``text`` starts) and ``titles``.
    """
    marks = alt.layer(*layers(signed), row_labels("bars", y=RANK), x_title())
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


def datasets(
    labels: Sequence[object],
    values: Floats,
    *,
    spread: Floats | None = None,
    signed: bool = False,
    most: int = MOST_BARS,
    axis: str = "",
) -> Datasets:
    """The ``most`` largest values; by size, if ``signed``. NaN comes last and reads ``n/a``."""
    values = np.asarray(values, dtype=np.float64)
    order = np.argsort(-np.abs(values) if signed else -values, kind="stable")[: at_least_one(most)]
    reach = np.zeros(len(order)) if spread is None else np.asarray(spread, np.float64)[order]
    bars = records([str(labels[j]) for j in order], values[order], reach, signed)
    return {"bars": bars.assign(column=order), "titles": titles(axis)}


def records(labels: Sequence[str], values: Floats, spread: Floats, signed: bool) -> pd.DataFrame:
    """The data set ``bars`` in the order given, without ``column``."""
    reach = np.where(spread > 0, spread, np.nan)
    bars = {
        "rank": np.arange(len(values)),
        "label": labels,
        "value": values,
        "low": values - reach,
        "high": values + reach,
        # To the right of zero, a negative bar's text cannot run into the labels.
        "end": np.fmax(np.fmax(values, values + reach), 0),
        "text": [
            figure(value, signed=signed) + (f" ± {figure(error)}" if error > 0 else "")
            for value, error in zip(values, reach, strict=True)
        ],
    }
    return pd.DataFrame(bars)


def at_least_one(most: int) -> int:
    """``most``, checked."""
    require_count("most", most)
    return most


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
