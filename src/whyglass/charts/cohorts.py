"""A cohort against the rest: mean SHAP values, and each column's part of the difference."""

from functools import cache
from textwrap import shorten

import altair as alt
import pandas as pd

from whyglass.charts import bars
from whyglass.charts.captions import choosable, row_labels, zero_rule
from whyglass.charts.cohorts_data import datasets, notes
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import ACCENT, MUTED, PAPER, styled
from whyglass.charts.wording import counted, figure
from whyglass.models.output import Output


@cache
def spec(part: str = "both") -> Chart:
    """Two panels that share their lines, or one of them: ``"means"``, with labels, or ``"gaps"``.

    Data set: ``bars``, as in `bars.spec` with the difference as ``value``, and with the means
    ``cohort`` and ``rest``. The line that sums the remaining columns has ``column`` -1.
    """
    lines = alt.Chart(alt.NamedData("bars")).encode(y=bars.RANK)
    title = "mean SHAP value: ● cohort, ○ rest"
    axis = alt.Axis(title=title, grid=True, tickCount=5, labelOverlap=True, labelSeparation=8)
    tooltip = [alt.Tooltip(f"{side}:Q", format="+.3r") for side in ("cohort", "rest")]
    tooltip.insert(0, alt.Tooltip("label:N", title="name"))
    means = alt.layer(
        choosable("bars", y=bars.RANK).transform_filter("datum.column >= 0"),
        zero_rule("x"),
        lines.mark_rule(color=MUTED).encode(x="rest:Q", x2="cohort:Q"),
        lines.mark_point(color=MUTED, fill=PAPER, size=55, opacity=1).encode(
            x="rest:Q", tooltip=tooltip
        ),
        lines.mark_circle(color=ACCENT, size=70, opacity=1).encode(
            x=alt.X("cohort:Q", axis=axis, scale=alt.Scale(padding=8, nice=False)), tooltip=tooltip
        ),
        row_labels("bars", y=bars.RANK),
    )
    gaps = alt.layer(*bars.layers(signed=True, title="cohort − rest"))
    panels = [panel.properties(width=250, height=alt.Step(22)) for panel in (means, gaps)]
    parts = {"means": panels[0], "gaps": panels[1], "both": alt.hconcat(*panels, spacing=28)}
    return styled(parts[part])


def chart(
    frame: pd.DataFrame, summary: pd.DataFrame, description: str, output: Output, *, exact: bool
) -> Chart:
    """The chart of a comparison's frame and summary."""
    lines = [
        f"Which columns make {output.name} differ between this cohort and the rest?",
        *(_side(str(name).capitalize(), numbers, output) for name, numbers in summary.iterrows()),
    ]
    lines += notes(frame, summary, output, exact=exact)
    title = f"Cohort: {shorten(description, 90, placeholder=' …')}"
    return attach(spec(), datasets(frame), title, lines)


def _side(name: str, numbers: pd.Series, output: Output) -> str:
    size = int(numbers["rows"])
    facts = [counted(size, "rows")]
    if size:
        facts.append(f"mean {output.name} {figure(numbers['mean prediction'])}")
        metrics = numbers.drop(["rows", "mean prediction", "explained rows", "mean output"])
        facts += [f"{metric} {figure(score)}" for metric, score in metrics.items()]
    return f"{name}: {', '.join(facts)}."
