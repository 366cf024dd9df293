"""A small histogram of all rows, with a cohort's part of each bar."""

from functools import cache

import altair as alt

from whyglass.charts.display import Chart
from whyglass.charts.points import column_axis
from whyglass.charts.style import ACCENT, INK, MUTED, styled

_ALL = {"color": MUTED, "opacity": 0.35}
_SHARE = alt.Scale(domain=[0, 1], nice=False)


@cache
def spec(kind: str) -> Chart:
    """For a column of this kind, or ``"probability"``. Levels lie flat, so that their names fit.

    Data set: ``bins`` (``bin``; ``label``; the counts ``rows`` and ``cohort``; the lengths
    ``rows_share`` and ``cohort_share``; and, except for levels, ``low`` and ``high``).
    """
    tooltip = [
        alt.Tooltip("label:N", title="value"),
        alt.Tooltip("rows:Q", format=","),
        alt.Tooltip("cohort:Q", title="in the cohort", format=","),
    ]
    bins = alt.Chart(alt.NamedData("bins")).encode(tooltip=tooltip)
    layers = _flat(bins) if kind == "level" else _upright(bins, kind)
    return styled(alt.layer(*layers).properties(width=180, height=76 if kind == "level" else 56))


def _flat(bins: alt.Chart) -> list[alt.Chart]:
    bins = bins.encode(y=alt.Y("bin:O", axis=None, scale=alt.Scale(paddingInner=0.2)))
    return [
        # The whole line takes a click, however short its bar.
        bins.mark_rect(color="transparent"),
        *(
            bins.mark_bar(cornerRadiusEnd=2, **look).encode(
                x=alt.X(f"{name}_share:Q", axis=None, scale=_SHARE, stack=None)
            )
            for name, look in (("rows", _ALL), ("cohort", {"color": ACCENT}))
        ),
        bins.mark_text(x=-6, align="right", color=INK, limit=100).encode(text="label:N"),
    ]


def _upright(bins: alt.Chart, kind: str) -> list[alt.Chart]:
    x = column_axis(alt.X, "low", kind)
    x["axis"]["tickCount"], x["axis"]["labelFlush"] = 4, True
    if kind == "probability":
        x["axis"]["format"] = "~%"
    return [
        bins.mark_rect(x2Offset=-0.7, **look).encode(
            x=x, x2="high", y=alt.Y(f"{name}_share:Q", axis=None, scale=_SHARE), y2=alt.datum(0)
        )
        for name, look in (("rows", _ALL), ("cohort", {"color": ACCENT}))
    ]
