"""One row's SHAP values, as the force bar and the waterfall take them.

Both charts draw these data sets, and read the signals of `scales.unit_parameters`.

``contributions``
    ``column`` (its position), ``label``, ``value``, ``stderr``, and ``weight``, which sets the
    order. A live view keeps the weights fixed so that nothing changes place under the hand.
    A record that stands for several columns says how many it ``joins``.
``summary``
    One record: ``base``, ``output``, ``prediction``, and ``was``, an earlier output or null.
``extent``
    ``x``: further places that the axis must reach.
"""

from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.scales import number_text, percent_text
from whyglass.models.output import Output

# A notebook keeps every record, and there may be a column for each word of a vocabulary.
MOST_RECORDS = 100
TOOLTIP = [alt.Tooltip("label:N", title="column"), alt.Tooltip("amount:N", title="contribution")]

_ON_SCALE = f"(units == 'raw' ? 'score' : units) + ' ' + {number_text('datum.output')}"
OUTPUT_TEXT = (
    f"(kind == 'probability' ? {percent_text('datum.prediction')} : "
    f"{number_text('datum.prediction')}) + "
    f"(units == 'prediction' || kind == 'score' ? '' : ' (' + {_ON_SCALE} + ')')"
)
BASE_TEXT = (
    f"'base ' + (units == 'log-odds' ? {percent_text('1 / (1 + exp(-datum.base))')} : "
    f"units == 'prediction' && kind == 'probability' ? {percent_text('datum.base')} : "
    f"units == 'log' ? {number_text('exp(datum.base)')} : "
    f"(units == 'raw' ? 'score ' : '') + {number_text('datum.base')})"
)


@dataclass(frozen=True)
class Contributions:
    """``labels`` read ``age = 52``; ``row`` is the row's label in the user's index."""

    labels: list[str]
    values: Floats
    stderr: Floats
    base: float
    prediction: float
    output: Output
    row: str


def datasets(row: Contributions) -> Datasets:
    """The data sets of one row."""
    columns = {"label": row.labels, "value": row.values, "stderr": row.stderr}
    weights = np.abs(row.values)
    records = pd.DataFrame({"column": range(len(weights)), **columns, "weight": weights})
    if len(records) > MOST_RECORDS:
        ranked = records.sort_values("weight", ascending=False, kind="stable")
        records, rest = ranked[:MOST_RECORDS].copy(), ranked[MOST_RECORDS - 1 :]
        joined = [rest["value"].sum(), np.linalg.norm(rest["stderr"]), len(rest)]
        records.loc[records.index[-1], ["value", "stderr", "joins"]] = joined
    summary = {"base": row.base, "output": row.base + row.values.sum(), "was": np.nan}
    return {
        "contributions": records,
        "summary": pd.DataFrame([{**summary, "prediction": row.prediction}]),
        "extent": pd.DataFrame({"x": [row.base]}),
    }


def titled(spec: Chart, row: Contributions) -> Chart:
    """A specification as the chart of one row."""
    notes = {
        "log-odds": "Contributions are in log-odds; the axis is ticked in probabilities.",
        "log": "Contributions are in logs; the axis is ticked in the prediction's own units.",
        "raw": "Contributions are in the model's raw score.",
    }
    lines = ["What raises (+) and lowers (−) it, starting from the base value?"]
    if row.output.scale in notes:
        lines.append(notes[row.output.scale])
    if row.stderr.any():
        lines.append("These are estimates: whiskers and ± give one standard error.")
    return attach(spec, datasets(row), f"{row.output.name} for row {row.row}", lines)


def folded(most: int) -> alt.Chart:
    """The heaviest columns in order of ``rank``, and the rest as one, whose ``column`` is -1.

    Each record also has ``base``, ``output`` and its value as text, in ``amount``.
    """
    amount = (
        f"{number_text('datum.value', signed=True)} + "
        "(datum.stderr > 0 ? ' ± ' + format(datum.stderr, ',.2r') : '')"
    )
    return (
        alt.Chart(alt.NamedData("contributions"))
        .transform_window(place="row_number()", sort=[alt.SortField("weight", "descending")])
        .transform_calculate(
            rank=f"min(datum.place, {most})",
            square="pow(datum.stderr, 2)",
            joins="datum.joins || 1",
        )
        # An aggregate would keep running sums, whose rounding builds up in a live view.
        .transform_window(
            total="sum(value)",
            variance="sum(square)",
            size="sum(joins)",
            groupby=["rank"],
            frame=[None, None],
        )
        .transform_filter(f"datum.place <= {most}")
        .transform_calculate(
            label="datum.size > 1 ? datum.size + ' others' : datum.label",
            column="datum.size > 1 ? -1 : datum.column",
            value="datum.total",
            stderr="sqrt(datum.variance)",
            base="data('summary')[0].base",
            output="data('summary')[0].output",
            amount=amount,
        )
    )


def extent(axis: alt.Axis, padding: int, only: bool = False) -> alt.Chart:
    """The layer that carries the x axis and stretches it over ``extent``, or ``only`` over that."""
    scale = alt.Scale(zero=False, nice=False, padding=padding)
    if only:
        scale["domain"] = alt.ExprRef("extent(pluck(data('extent'), 'x'))")
    return (
        alt.Chart(alt.NamedData("extent"))
        .mark_rule(opacity=0, aria=False)
        .encode(alt.X("x:Q", scale=scale, axis=axis))
    )


def inside(field: str, margin: int) -> alt.ExprRef:
    """The alignment that keeps a label at ``field`` from running off either end of the chart."""
    at = f"scale('x', datum.{field})"
    return alt.ExprRef(f"{at} < {margin} ? 'left' : {at} > width - {margin} ? 'right' : 'center'")
