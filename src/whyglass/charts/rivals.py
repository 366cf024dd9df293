"""One row's SHAP values in several models, side by side."""

from collections.abc import Mapping, Sequence
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import CLASS_COLOURS, INK, styled
from whyglass.charts.wording import figure, portion
from whyglass.models.output import Output

MOST = 10


@cache
def spec() -> Chart:
    """The data set ``bars`` has ``label``, ``model``, ``value``, and a whisker's two ends."""
    bars = alt.Chart(alt.NamedData("bars")).encode(
        y=alt.Y(
            "label:N",
            sort=None,
            title=None,
            axis=alt.Axis(labelLimit=240, labelPadding=6, ticks=False),
        ),
        yOffset=alt.YOffset("model:N", sort=None),
    )
    colour = alt.Color("model:N", sort=None, title=None, scale=alt.Scale(range=CLASS_COLOURS))
    layers = alt.layer(
        bars.mark_bar().encode(x=alt.X("value:Q", title=None).axis(tickCount=6), color=colour),
        bars.mark_rule(color=INK).encode(x="low:Q", x2="high:Q"),
    )
    return styled(layers.properties(width=380, height=alt.Step(10)))


def chart(
    predictions: Mapping[str, float],
    labels: Sequence[str],
    values: Floats,
    stderr: Floats,
    output: Output,
    row: str,
) -> Chart:
    """``predictions`` are by model; ``values`` and ``stderr`` are models by columns."""
    strongest = np.argsort(-np.abs(values).max(axis=0), kind="stable")[:MOST]
    bars = pd.DataFrame(
        [
            (labels[j], f"{name}: {figure(prediction)}", values[k, j], stderr[k, j])
            for j in strongest
            for k, (name, prediction) in enumerate(predictions.items())
        ],
        columns=["label", "model", "value", "stderr"],
    )
    bars = bars.assign(low=bars["value"] - bars["stderr"], high=bars["value"] + bars["stderr"])
    shown = portion(len(strongest), len(labels), "columns")
    lines = ["Why do the models differ?", f"SHAP values of {shown}, on the {output.scale} scale."]
    if stderr.any():
        lines.append("Whiskers give one standard error of an estimate.")
    return attach(spec(), {"bars": bars}, f"{output.name} for row {row}", lines)
