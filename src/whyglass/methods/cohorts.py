"""A cohort of rows against the rest of X."""

from collections.abc import Hashable, Sequence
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
    context: Context, cohort: Any, target: Hashable | None = None
) -> CohortComparison:
    """How the rows of filters or a mask differ from the rest, and which columns account for it."""
    found, output = find_cohort(context, cohort, target), context.output(target)
    sides = [_explain(context, mask, output) for mask in (found.mask, ~found.mask)]
    return compare_explained(context, found, output, sides)


def compare_explained(
    context: Context, cohort: Cohort, output: Output, sides: Sequence[ShapValues | None]
) -> CohortComparison:
    """The comparison, given SHAP values of a fair sample of the cohort and of the rest.

    Where a side has none, its size, score and mean prediction are all that is known of it.
    """
    metric = "accuracy" if context.model.is_classifier else "mean absolute error"
    return CohortComparison(
        explained=output,
        columns=context.table.labels(),
        description=cohort.description,
        mask=cohort.mask,
        metric=metric if subjects.has_error(context, output) else None,
        cohort=_group(context, np.flatnonzero(cohort.mask), output, sides[0]),
        rest=_group(context, np.flatnonzero(~cohort.mask), output, sides[1]),
    )


def _explain(context: Context, mask: Bools, output: Output) -> ShapValues | None:
    rows = np.flatnonzero(mask)
    if len(rows) == 0:
        return None
    fast_rows = max(SLOW_ROWS, FAST_VALUES // context.table.width)
    most = fast_rows if is_fast(context, output) else SLOW_ROWS
    if len(rows) > most:
        # Even steps through the sorted predictions keep the sample's mean output near the side's.
        rows = rows[spread_rows(subjects.predictions(context)[rows, output.index], most)]
    return explain(context, context.table.take(rows), output)


def _group(context: Context, rows: Ints, output: Output, shap: ShapValues | None) -> Group:
    nothing = np.full(context.table.width, np.nan)
    if len(rows) == 0:
        return Group(0, 0, np.nan, np.nan, np.nan, nothing, nothing, exact=True)
    score = _score(context, rows, output)
    prediction = float(subjects.predictions(context)[rows, output.index].mean())
    if shap is None:
        return Group(len(rows), 0, score, prediction, np.nan, nothing, nothing, exact=True)

    values = shap.values
    count, means = len(values), values.mean(axis=0)
    sampling = np.zeros(len(means))
    if count < len(rows):
        sampling = values.std(axis=0, ddof=1) * np.sqrt(1 / count - 1 / len(rows))
    return Group(
        size=len(rows),
        explained_rows=count,
        score=score,
        prediction=prediction,
        output=shap.base + float(means.sum()),
        values=means,
        # Rows share their random draws, so their errors are not assumed to cancel.
        stderr=np.hypot(sampling, shap.stderr.mean(axis=0)),
        exact=shap.exact,
    )


def _score(context: Context, rows: Ints, output: Output) -> float:
    if not subjects.has_error(context, output):
        return np.nan
    errors = subjects.subject(context, {"on": "error", "target": output.label}).values
    errors = errors.iloc[rows].dropna()
    return float((errors == "right" if context.model.is_classifier else errors.abs()).mean())
