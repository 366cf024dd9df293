"""A cohort against the rest: mean SHAP values, and each column's part of the difference."""

from functools import cache
from textwrap import shorten

import altair as alt
import numpy as np
import pandas as pd

from whyglass.charts import bars, bars_data
from whyglass.charts.captions import row_labels
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.points_data import units
from whyglass.charts.style import ACCENT, MUTED, PAPER, styled
from whyglass.charts.wording import counted, figure, portion
from whyglass.models.output import Output

MOST_COLUMNS = 12


@cache
def spec() -> Chart:
    """Two panels that share their lines.

    Data set: ``bars``, as in `bars.spec` with the difference as ``value``, and with the means
    ``cohort`` and ``rest``. The line that sums the remaining columns has ``column`` -1.
    """
    lines = alt.Chart(alt.NamedData("bars")).encode(y=bars.RANK)
    title = "mean SHAP value: ● cohort, ○ rest"
    axis = alt.Axis(title=title, tickCount=5, labelOverlap=True, labelSeparation=8)
    tooltip = [alt.Tooltip(f"{side}:Q", format="+.3r") for side in ("cohort", "rest")]
    means = alt.layer(
        lines.mark_rule(color=MUTED).encode(x="rest:Q", x2="cohort:Q"),
        lines.mark_point(color=MUTED, fill=PAPER, size=55, opacity=1).encode(
            x="rest:Q", tooltip=tooltip
        ),
        lines.mark_circle(color=ACCENT, size=70, opacity=1).encode(
            x=alt.X("cohort:Q", axis=axis), tooltip=tooltip
        ),
        row_labels("bars", y=bars.RANK),
    )
    gaps = alt.layer(*bars.layers(signed=True, title="cohort − rest"))
    panels = [panel.properties(width=250, height=alt.Step(22)) for panel in (means, gaps)]
    return styled(alt.hconcat(*panels, spacing=28))


def datasets(frame: pd.DataFrame, most: int = MOST_COLUMNS) -> Datasets:
    """The columns that differ most, then the sum of the others, so that the bars add up.

    ``frame`` has ``cohort``, ``rest``, ``difference`` and ``stderr`` by column.
    """
    sizes = frame["difference"].fillna(frame["cohort"]).fillna(frame["rest"]).abs().to_numpy()
    order = np.argsort(-sizes, kind="stable")
    cut = most if len(order) > most + 1 else len(order)
    lines, columns = frame.iloc[order[:cut]], order[:cut].tolist()
    labels = [str(name) for name in lines.index]
    if cut < len(order):
        others = frame.iloc[order[cut:]].sum(skipna=False)
        lines = pd.concat([lines, others.to_frame().T], ignore_index=True)
        columns, labels = [*columns, -1], [*labels, f"{len(order) - cut:,} others"]
    marks = bars_data.records(
        labels, lines["difference"].to_numpy(), lines["stderr"].to_numpy(), True
    )
    sides = {side: lines[side].to_numpy() for side in ("cohort", "rest")}
    return {"bars": marks.assign(column=columns, **sides)}


def chart(
    frame: pd.DataFrame, summary: pd.DataFrame, description: str, output: Output, *, exact: bool
) -> Chart:
    """The chart of a comparison's frame and summary."""
    lines = [
        f"Which columns make {output.name} differ between this cohort and the rest?",
        *(_side(str(name).capitalize(), numbers, output) for name, numbers in summary.iterrows()),
    ]
    gap = summary["mean output"].iloc[0] - summary["mean output"].iloc[1]
    if np.isnan(gap):
        lines.append(f"There is nothing to compare. SHAP values are changes in {units(output)}.")
    else:
        gap_text = figure(gap, signed=True)
        lines.append(f"The bars add up to the gap in mean {units(output)}: {gap_text}.")
    counts = summary[["explained rows", "rows"]].to_numpy().tolist()
    if any(explained < size for explained, size in counts):
        inside, outside = (portion(explained, size, "rows") for explained, size in counts)
        lines.append(f"SHAP values are of a sample: {inside} in the cohort, {outside} outside it.")
    if frame["stderr"].gt(0).any():
        estimated = "" if exact else "SHAP values are estimates. "
        lines.append(f"{estimated}Whiskers give one standard error, at most.")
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
