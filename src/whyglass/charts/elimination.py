"""The score against the number of columns, above the columns that stay at each number."""

from collections.abc import Sequence
from functools import cache

import altair as alt

from whyglass.arrays import Bools, Floats, Ints
from whyglass.charts.captions import choosable, row_labels, y_title
from whyglass.charts.display import Chart, attach
from whyglass.charts.elimination_data import MOST_ROWS, datasets
from whyglass.charts.style import ACCENT, INK, PAPER, WIDTH, styled
from whyglass.charts.wording import portion


@cache
def spec() -> Chart:
    """A line with a band, and under it a bar for each column over the numbers at which it stays.

    Data sets: ``scores`` (``count``, ``mean``, ``low``, ``high``, ``text``), ``marker`` (the one
    record of ``scores`` that is chosen), ``stays`` (``column``, the position among the labels;
    ``row``; ``label``; ``count`` and ``last``, the ends of its bar) and ``titles``.
    """
    # From one column, so that the axis holds still while the scores come in.
    scale = alt.Scale(domain={"unionWith": [1]}, zero=False, nice=False, padding=10)
    axis = alt.Axis(title="number of columns", grid=False, tickMinStep=1, tickCount=8, format="d")
    x, hidden = alt.X("count:Q", scale=scale, axis=axis), alt.X("count:Q", scale=scale, axis=None)
    y = alt.Y("mean:Q", scale=alt.Scale(zero=False), axis=alt.Axis(title=None, tickCount=5))
    tooltip = [alt.Tooltip("count:Q", title="columns"), alt.Tooltip("text:N", title="score")]
    scores = alt.Chart(alt.NamedData("scores")).encode(x=x, y=y)
    marker = alt.Chart(alt.NamedData("marker"))
    rule = marker.mark_rule(color=INK, strokeDash=[3, 3])
    curve = alt.layer(
        scores.mark_line(color=ACCENT, strokeWidth=2),
        scores.mark_area(color=ACCENT, opacity=0.15).encode(y="low:Q", y2="high:Q"),
        scores.mark_circle(
            color=ACCENT, opacity=1, size=alt.ExprRef("length(data('scores')) > 60 ? 0 : 24")
        ).encode(tooltip=tooltip),
        rule.encode(x=x),
        marker.mark_circle(color=ACCENT, stroke=PAPER, size=130, opacity=1).encode(x=x, y=y),
        y_title(),
    ).properties(width=WIDTH - 100, height=200)
    row = alt.Y("row:O", axis=None)
    kept = "datum.count <= extent(pluck(data('marker'), 'count'))[1]"
    stays = alt.layer(
        choosable("stays", y=row),
        alt.Chart(alt.NamedData("stays"))
        .mark_rule(
            stroke=alt.ExprRef(f"{kept} ? '{ACCENT}' : muted"),
            strokeOpacity=alt.ExprRef(f"{kept} ? 1 : 0.35"),
            strokeWidth=8,
            strokeCap="round",
            xOffset=-0.5,  # a canvas draws no line of zero length
        )
        .encode(
            x=hidden, x2="last:Q", y=row, tooltip=["label:N", alt.Tooltip("count:Q", title="from")]
        ),
        rule.encode(x=hidden),
        row_labels("stays", y=row),
    ).properties(width=WIDTH - 100, height=alt.Step(18))
    both = alt.vconcat(curve, stays, spacing=8).resolve_scale(x="shared")
    return styled(both)


def chart(
    labels: Sequence[object],
    counts: Ints,
    scores: Floats,
    support: Bools,
    count: int,
    axis: str,
    rule: str,
) -> Chart:
    """``rule`` is the sentence that says how columns were chosen."""
    data = datasets(labels, counts, scores, support, count, axis)
    folds = scores.shape[1]
    lines = [
        "How few columns does the model need?",
        f"With {portion(count, counts[-1], 'columns')}: {data['marker']['text'].iloc[0]}, the mean "
        f"and standard deviation of {portion(folds, folds, 'folds')}.",
        rule,
    ]
    if counts[-1] > MOST_ROWS:
        lines.append(f"Below: the {portion(MOST_ROWS, counts[-1], 'columns')} that stay longest.")
    return attach(spec(), data, "Recursive elimination", lines)
