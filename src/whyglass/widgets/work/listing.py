"""The table of rows: searching, sorting and one page at a time."""

from collections.abc import Generator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Bools, Floats, Ints
from whyglass.data.column import Column, value_text
from whyglass.data.tables.compressed import SparseTable
from whyglass.methods.context import Context
from whyglass.methods.recent import recent
from whyglass.methods.subjects import predicting
from whyglass.models.output import Output
from whyglass.widgets.cells import label

PAGE = 6
MOST_COLUMNS = 40
# Orders and searches that are remembered, so that turning a page repeats neither.
KEPT = 4
MEASURES = ("position", "prediction", "truth", "error", "worst", "borderline")


def truth(context: Context, output: Output) -> Any:
    """Each row's true label or value for an output, or None."""
    y = context.y
    if y is None or y.ndim == 1:
        return y
    return y[:, output.index] if y.shape[1] == len(context.model.outputs) else None


def errors(context: Context, output: Output, predictions: Floats, rows: Any) -> Floats:
    """For values, the prediction less the truth. For probabilities, that of a wrong class.

    For scores, the best wrong class's lead over the true one. NaN where there is no truth.
    """
    true = truth(context, output)
    if true is None:
        return np.full(len(predictions), np.nan)
    if not context.model.is_classifier or (context.y is not None and context.y.ndim > 1):
        known = pd.to_numeric(pd.Series(true[rows]), errors="coerce")
        return predictions[:, output.index] - known.to_numpy(np.float64, na_value=np.nan)
    right = pd.Index(context.model.outputs, dtype=object).get_indexer(true[rows].astype(object))
    is_right = right[:, None] == np.arange(predictions.shape[1])
    own = np.where(right < 0, np.nan, np.where(is_right, predictions, 0).sum(axis=1))
    if output.kind == "probability":
        return 1 - own
    return np.where(is_right, -np.inf, predictions).max(axis=1) - own


def ordered(
    context: Context, output: Output, by: int | str, descending: bool
) -> Generator[None, None, Ints]:
    """Row positions, sorted by a column's position or by one of `MEASURES`. Missing comes last."""
    keys: Any = np.arange(len(context.table))
    if by == "position":
        return keys[::-1] if descending else keys
    kept = recent(context, "orders", (output.index, by, descending), KEPT)
    if kept:
        return kept["order"]
    if isinstance(by, int):
        keys = context.table.series(by)
    elif by == "truth":
        keys = keys if truth(context, output) is None else truth(context, output)
    else:
        predictions = yield from predicting(context)
        if by == "prediction":
            keys = predictions[:, output.index]
        elif by == "borderline":
            keys = np.ptp(np.sort(predictions, axis=1)[:, -2:], axis=1)
        else:
            keys = errors(context, output, predictions, slice(None))
            if by == "worst":
                keys = -keys if output.kind == "score" else -np.abs(keys)
    series = pd.Series(keys)
    if pd.api.types.infer_dtype(series) == "string":
        series = series.astype("category")  # Each text is compared once, however many rows hold it.
    try:
        series = series.sort_values(ascending=not descending, kind="stable")
    except TypeError, NotImplementedError:
        # Numbers beside text, and Arrow's dictionaries, have no order but that of their text.
        texts = series.astype(object).map(str, na_action="ignore")
        series = texts.sort_values(ascending=not descending, kind="stable")
    kept["order"] = series.index.to_numpy()
    return kept["order"]


def matching(context: Context, output: Output, text: str) -> Generator[None, None, Bools]:
    """The rows with a label or a date that holds the text, or a number that reads as it."""
    table, true = context.table, truth(context, output)
    kept = recent(context, "searches", (output.index, text), KEPT)
    if kept:
        return kept["found"]
    found = _matches(Column("index", pd.Series(table.index.to_flat_index())), text)
    if true is not None:
        found = found | _matches(Column("truth", pd.Series(true)), text)
    if isinstance(table, SparseTable):
        found = found | _matches_stored(table.native, text)
    else:
        for position in range(table.width):
            yield
            found = found | _matches(context.column(position), text)
    kept["found"] = found
    return found


def page(context: Context, output: Output, rows: Ints) -> list[dict[str, Any]]:
    """Rows as the table shows them."""
    if not len(rows):
        return []
    model, table, true = context.model, context.table.take(rows), truth(context, output)
    predictions = model.predict(table)
    picked = model.classify(table) if model.is_classifier else None
    error = errors(context, output, predictions, rows)
    columns = [table.series(j).array for j in range(min(table.width, MOST_COLUMNS))]
    names = context.table.index[rows]
    return [
        {
            "position": position,
            "name": label(names[k]),
            "prediction": predictions[k, output.index],
            "picked": None if picked is None else label(model.outputs[picked[k]]),
            "truth": None if true is None else label(true[position]),
            "error": error[k],
            "cells": [label(values[k]) for values in columns],
        }
        for k, position in enumerate(rows)
    ]


def _matches_stored(matrix: Any, text: str) -> Bools:
    """All of a sparse matrix's cells at once, with one zero for those that it does not store."""
    cells = np.append(matrix.data, np.zeros(1, matrix.dtype))
    hits = _matches(Column("cells", pd.Series(cells)), text)
    found = hits[-1] & (np.diff(matrix.indptr) < matrix.shape[1])
    found[np.searchsorted(matrix.indptr, np.flatnonzero(hits[:-1]), "right") - 1] = True
    return found


def _matches(column: Column, text: str) -> Bools:
    if column.kind != "level" and not column.is_time:
        with suppress(ValueError):
            digits = 0 if column.kind == "integer" else 5e-6
            return np.isclose(column.numbers, float(text), rtol=digits, atol=0)
        return np.isnan(column.numbers) & (text == value_text(None))
    codes, levels = pd.factorize(column.values)
    texts = pd.Series(
        [
            *(levels.map(value_text) if column.unit else levels.to_flat_index().astype(str)),
            value_text(None),
        ],
        dtype=object,
    )
    return texts.str.contains(text, case=False, regex=False).to_numpy(bool)[codes]
