"""Following a Pipeline's encoded columns back to the user's own.

A column's *owner* is the position in the user's table of the one column that it is computed from.
Owners come from what each step is known to do, never from the names of its outputs. A few real
rows travel along, to tell the names and the number of the columns that each step receives.
"""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from whyglass.arrays import Ints
from whyglass.data.table import Table
from whyglass.models.locks import in_this_process
from whyglass.models.model import Model
from whyglass.models.restoring import Restorer
from whyglass.models.tracing.steps import NO_COLUMN, follow, scikit_name

PROBE_ROWS = 64


class Untraceable(Exception):
    """Some encoded column has no single owner. The text is a phrase that says why."""


def trace(model: Model, table: Table) -> Ints:
    """The owner of each column that the final estimator receives; -1 where it is a constant.

    Raises
    ------
    Untraceable
        If a step combines columns, or is not known to keep them apart.
    """
    owners: Ints = np.array(model.columns, dtype=np.int64)
    if not model.steps:
        return owners
    probe = table.take(slice(None, None, -(-len(table) // PROBE_ROWS)))
    with model.lock, in_this_process():
        owners, encoded = _chain(model.steps, owners, model.feed(probe))
    some = np.arange(len(probe))[::-3]
    if not _same(_safe_indexing(_indexable(encoded), some), model.transform(probe.take(some))):
        raise Untraceable("the Pipeline encodes a row differently beside other rows")
    return owners


def owners_if_known(model: Model, table: Table) -> Ints | None:
    """What `trace` gives, or None where it refuses."""
    try:
        return trace(model, table)
    except Untraceable:
        return None


def _chain(steps: Iterable[Any], owners: Ints, rows: Any) -> tuple[Ints, Any]:
    """The owners and the rows after these steps."""
    for step in steps:
        if step is None or isinstance(step, str):  # "passthrough"
            continue
        # A step is free to overwrite its input.
        after = step.transform(deepcopy(rows))
        owners, rows = _through(step, owners, rows, _width(step, after)), after
    return owners, rows


def _through(step: Any, owners: Ints, rows: Any, width: int) -> Ints:
    """The owners of the ``width`` columns that a step makes of ``rows``."""
    if len(set(owners.tolist()) - {NO_COLUMN}) <= 1:
        return np.full(width, owners.max(initial=NO_COLUMN))
    if isinstance(step, Restorer):
        return owners[step.sources]
    name = scikit_name(step)
    found: Ints | None
    if name == "FrozenEstimator":
        return _through(step.estimator, owners, rows, width)
    if name == "Pipeline":
        found = _chain([part for _, part in step.steps], owners, rows)[0]
    elif name == "FeatureUnion":
        found = _side_by_side((part, owners, rows) for _, part in step.transformer_list)
    elif name == "ColumnTransformer":
        found = _side_by_side(_branches(step, owners, rows))
    else:
        found = follow(step, owners)
    if found is None or len(found) != width:
        sure = found is None and name not in (None, "FunctionTransformer")
        raise Untraceable(f"{type(step).__name__} {'combines' if sure else 'may combine'} columns")
    return found


def _side_by_side(branches: Iterable[tuple[Any, Ints, Any]]) -> Ints:
    parts = [_chain([step], owners, rows)[0] for step, owners, rows in branches if step != "drop"]
    return np.concatenate([np.zeros(0, np.int64), *parts])


def _branches(step: Any, owners: Ints, rows: Any) -> Iterable[tuple[Any, Ints, Any]]:
    """Each transformer of a ColumnTransformer, with the owners and the rows that it is given."""
    by_name = hasattr(step, "feature_names_in_") and hasattr(rows, "columns")
    position = {name: j for j, name in enumerate(rows.columns)} if by_name else {}
    for name, part, selector in step.transformers_:
        at = list(step._transformer_to_input_indices[name])
        if part == "drop" or not at:
            continue
        if by_name:
            at = [position[column] for column in step.feature_names_in_[at]]
        key = at[0] if np.isscalar(selector) else at
        yield part, owners[at], _safe_indexing(_indexable(rows), key, axis=1)


def _width(step: Any, rows: Any) -> int:
    """A flat sequence, of texts for instance, is one column."""
    if hasattr(rows, "shape"):
        return rows.shape[1] if len(rows.shape) > 1 else 1
    if not isinstance(rows, list):
        raise Untraceable(f"{type(step).__name__} returns no table")
    # A row's list of words may be empty, and is still made from its column.
    return max(1, len(rows[0])) if isinstance(rows[0], list | tuple | np.ndarray) else 1


def _indexable(rows: Any) -> Any:
    return rows.tocsr() if sparse.issparse(rows) else rows


def _same(first: Any, second: Any) -> bool:
    """Whether two encodings agree, up to the rounding that a batch's size can change."""
    if sparse.issparse(first) and sparse.issparse(second) and first.shape == second.shape:
        first, second = first.tocsr(), second.tocsr()
        used = np.union1d(first.indices, second.indices)
        first, second = first[:, used], second[:, used]
    frames = [
        pd.DataFrame(rows.toarray() if sparse.issparse(rows) else np.asarray(rows))
        for rows in (first, second)
    ]
    if frames[0].equals(frames[1]):
        return True
    try:
        pd.testing.assert_frame_equal(frames[0], frames[1], check_dtype=False, atol=1e-6)
    except AssertionError:
        return False
    return True
