"""A cohort of rows against the rest of X."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from whyglass.arrays import Bools, Ints
from whyglass.data.cohorts import Cohort, select
from whyglass.data.filters import json_value, read_filters
from whyglass.data.sampling import spread_rows
from whyglass.methods import subjects
from whyglass.methods.context import Context
from whyglass.methods.shapley.values import explain, is_fast
from whyglass.models.output import Output
from whyglass.results.cohorts import CohortComparison, Group
from whyglass.results.shap import ShapValues

# The most rows of each side to explain: on a fast route as many as fit in this many values.
FAST_VALUES = 400_000
SLOW_ROWS = 100
# Values at hand that cover fewer rows of a side than this are not enough to stand for it.
FEWEST_REUSED = 30

Known = tuple[Ints, ShapValues]


def find_cohort(context: Context, cohort: Any, target: Hashable | None = None) -> Cohort:
    """The rows of X that filters or a boolean mask select. What is malformed raises ValueError.

    A filter that depends on the output and names none is given ``target``, so the cohort's
    ``filters`` select the same rows whichever output is explained later.
    """
    filters = read_filters(cohort, context.table.index)
    if len(context.model.outputs) > 1:
        on_output = ["prediction"]
        if not context.model.is_classifier:
            on_output += ["truth", "error", "absolute_error"]
        for given in filters:
            if given["on"] in on_output and given.get("target") is None:
                given["target"] = json_value(context.output(target).label)
    return select(filters, len(context.table), lambda given: subjects.subject(context, given))


def compare_cohort(
    context: Context, cohort: Any, target: Hashable | None = None, known: Known | None = None
) -> CohortComparison:
    """How a cohort differs from the rest, and which columns account for it.

    Parameters
    ----------
    cohort
        Filters, a boolean mask, or what `find_cohort` gave.
    known
        Positions in X, all of them or a random sample, and their SHAP values. A side of which
        they cover enough rows needs no new values.
    """
    found = cohort if isinstance(cohort, Cohort) else find_cohort(context, cohort, target)
    output = context.output(target)
    if known and (known[1].explained != output or len(known[0]) != len(known[1].values)):
        raise ValueError(f"known must hold SHAP values of {output.name}, a row for each position.")
    metric = "accuracy" if context.model.is_classifier else "mean absolute error"
    inside, outside = (_group(context, mask, output, known) for mask in (found.mask, ~found.mask))
    return CohortComparison(
        explained=output,
        columns=context.table.labels(),
        description=found.description,
        mask=found.mask,
        metric=metric if subjects.has_error(context, output) else None,
        cohort=inside,
        rest=outside,
    )


def _group(context: Context, mask: Bools, output: Output, known: Known | None) -> Group:
    rows = np.flatnonzero(mask)
    if len(rows) == 0:
        nothing = np.full(context.table.width, np.nan)
        return Group(0, 0, np.nan, np.nan, np.nan, nothing, nothing, exact=True)

    predicted = subjects.predictions(context)[rows, output.index]
    if known and np.count_nonzero(mask[known[0]]) >= min(len(rows), FEWEST_REUSED):
        shap, picked = known[1], mask[known[0]]
    else:
        fast_rows = max(SLOW_ROWS, FAST_VALUES // context.table.width)
        most = fast_rows if is_fast(context, output) else SLOW_ROWS
        # Even steps through the sorted predictions keep the sample's mean output near the side's.
        drawn = rows if len(rows) <= most else rows[spread_rows(predicted, most)]
        shap, picked = (
            explain(context, context.table.take(drawn), output),
            np.ones(len(drawn), bool),
        )
    values = shap.values[picked]
    count, means = len(values), values.mean(axis=0)
    sampling = np.zeros(len(means))
    if count < len(rows):
        sampling = values.std(axis=0, ddof=1) * np.sqrt(1 / count - 1 / len(rows))
    return Group(
        size=len(rows),
        explained_rows=count,
        score=_score(context, rows, output),
        prediction=float(predicted.mean()),
        output=shap.base + float(means.sum()),
        values=means,
        # Rows share their random draws, so their errors are not assumed to cancel.
        stderr=np.hypot(sampling, shap.stderr[picked].mean(axis=0)),
        exact=shap.exact,
    )


def _score(context: Context, rows: Ints, output: Output) -> float:
    if not subjects.has_error(context, output):
        return np.nan
    errors = subjects.subject(context, {"on": "error", "target": output.label}).values
    errors = errors.iloc[rows].dropna()
    return float((errors == "right" if context.model.is_classifier else errors.abs()).mean())
