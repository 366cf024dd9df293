"""The data set and the notes of `whyglass.charts.cohorts`, without Altair."""

import numpy as np
import pandas as pd

from whyglass.charts import bars_data
from whyglass.charts.points_data import units
from whyglass.charts.wording import figure, portion
from whyglass.models.output import Output

MOST_COLUMNS = 12


def datasets(frame: pd.DataFrame, most: int = MOST_COLUMNS) -> dict[str, pd.DataFrame]:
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


def notes(frame: pd.DataFrame, summary: pd.DataFrame, output: Output, *, exact: bool) -> list[str]:
    """Sentences on what the bars add up to, and on how sure they are."""
    lines = []
    counts = summary[["explained rows", "rows"]].to_numpy().tolist()
    sampled = any(explained < size for explained, size in counts)
    gap = summary["mean output"].iloc[0] - summary["mean output"].iloc[1]
    if np.isnan(gap):
        lines.append(f"There is nothing to compare. SHAP values are changes in {units(output)}.")
    else:
        gap_text, whose = figure(gap, signed=True), "the sample's" if sampled else "the"
        lines.append(f"The bars add up to {whose} gap in mean {units(output)}: {gap_text}.")
    if sampled:
        inside, outside = (portion(explained, size, "rows") for explained, size in counts)
        lines.append(f"SHAP values are of a sample: {inside} in the cohort, {outside} outside it.")
    if frame["stderr"].gt(0).any():
        estimated = "" if exact else "SHAP values are estimates. "
        lines.append(f"{estimated}Whiskers give one standard error, at most.")
    return lines
