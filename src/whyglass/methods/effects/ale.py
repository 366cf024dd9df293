"""Accumulated local effects (Apley and Zhu): small steps from real rows, added up."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.data.arguments import require_count
from whyglass.data.column import GRID_POINTS, Column, plain
from whyglass.data.sampling import sample_rows
from whyglass.methods.context import Context
from whyglass.methods.effects.pdp import chosen_rows
from whyglass.methods.running import blocks, progress
from whyglass.results.ale import AccumulatedEffects

# How much of the table is read to judge which levels are alike.
LIKENESS_ROWS = 10_000
LIKENESS_COLUMNS = 100
LIKENESS_LEVELS = 20


class Layout(NamedTuple):
    """A grid, and the rows that measure each step between two of its neighbouring values."""

    examples: Ints  # for each value of the grid, a row of X that holds it
    axis: Floats  # each value's place
    places: Floats  # the place of each row that takes part
    rows: Ints
    steps: Ints  # rows[i] is moved from value steps[i] to value steps[i] + 1


def ale(
    context: Context,
    column: Hashable,
    bins: int = 20,
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> AccumulatedEffects:
    """A column's effect, centred on zero over ``rows``: positions in X, by default all."""
    require_count("bins", bins)
    output = context.output(target, "prediction")
    j = context.table.position(column)
    own, rows = context.column(j), chosen_rows(context, rows)
    layout = _levels(context, j, rows) if own.kind == "level" else _bins(own, rows, bins)

    # Values are taken from the column itself, which keeps their dtype and every digit.
    edges = own.values.iloc[layout.examples]
    gains = np.zeros(len(layout.rows))
    parts = blocks(len(gains), max(1, context.table.call_size // 2))
    for part in progress(parts, len(parts), "Local effects"):
        ends = np.concatenate([layout.steps[part], layout.steps[part] + 1])
        moved = context.table.take(np.tile(layout.rows[part], 2)).assign({j: edges.iloc[ends]})
        before, after = context.model.predict(moved, spare=True)[:, output.index].reshape(2, -1)
        gains[part] = after - before
    means = np.bincount(layout.steps, gains) / np.bincount(layout.steps)
    effect = np.concatenate([[0.0], np.cumsum(means)])
    return AccumulatedEffects(
        explained=output,
        column=own,
        points=tuple(map(plain, edges.array)),
        average=effect - np.interp(layout.places, layout.axis, effect).mean(),
        places=layout.places,
        total=len(rows),
    )


def _bins(column: Column, rows: Ints, bins: int) -> Layout:
    """Bins of about equal counts. Edges are values of the data, so that no bin is empty."""
    rows = rows[np.isfinite(column.numbers[rows])]
    if len(rows) == 0:
        raise ValueError(f"{column.label} is missing in all of these rows. Widen the cohort.")
    places = column.numbers[rows]
    distinct, counts = np.unique(places, return_counts=True)
    edges = distinct[_edges(counts, bins)]
    above = np.searchsorted(edges, places)
    on_edge = np.flatnonzero(edges[above] == places)
    examples = rows[on_edge[np.unique(above[on_edge], return_index=True)[1]]]
    if len(edges) == 1:
        return Layout(examples, edges, places, rows[:0], rows[:0])
    return Layout(examples, edges, places, rows, np.maximum(above - 1, 0))


def _edges(counts: Ints, bins: int) -> Ints:
    """Which distinct values bound the bins.

    A value counts for one bin at most. Plain quantiles would spend nearly all the bins of a
    mostly-zero column on zero.
    """
    if len(counts) <= bins + 1:
        return np.arange(len(counts))
    largest = np.sort(counts)[::-1][:bins]
    share = ((counts.sum() - (np.cumsum(largest) - largest)) / (bins - np.arange(bins))).min()
    reached = np.cumsum(np.minimum(counts, share))
    inner = np.searchsorted(reached, reached[-1] * np.arange(1, bins) / bins)
    return np.unique([0, *inner, len(counts) - 1])


def _levels(context: Context, j: int, rows: Ints) -> Layout:
    """The most frequent levels in a line. Rows measure the steps to both of their neighbours."""
    column = context.column(j)
    codes = _frequent(column.values.iloc[rows], GRID_POINTS)
    rows, codes = rows[codes >= 0], codes[codes >= 0]
    examples = rows[np.unique(codes, return_index=True)[1]]
    if getattr(column.values.dtype, "ordered", False) or len(examples) <= 2:
        levels = column.values.iloc[examples].reset_index(drop=True)
        order = levels.astype("category").sort_values().index.to_numpy()
    else:
        order = _by_likeness(context, j, rows, codes, examples)
    places = np.argsort(order)[codes]
    up, down = places < len(order) - 1, places > 0
    return Layout(
        examples[order],
        np.arange(len(order), dtype=np.float64),
        places.astype(np.float64),
        np.concatenate([rows[up], rows[down]]),
        np.concatenate([places[up], places[down] - 1]),
    )


def _frequent(values: pd.Series, most: int) -> Ints:
    """Each row's level, numbered from the most frequent; -1 beyond ``most``. Missing is a level."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
    return np.where(ranks < most, ranks, -1)


def _by_likeness(context: Context, j: int, rows: Ints, codes: Ints, examples: Ints) -> Ints:
    """Levels along the first principal component of their rows' means in the other columns.

    A step between levels whose rows are alike keeps a row close to the data.
    """
    drawn = sample_rows(len(rows), LIKENESS_ROWS, context.seed)
    sample = context.table.take(np.concatenate([examples, rows[drawn]]))
    groups = np.concatenate([np.arange(len(examples)), codes[drawn]])
    profiles = [np.zeros((len(examples), 1))]
    for k in [k for k in context.model.columns if k != j][:LIKENESS_COLUMNS]:
        other = Column(k, sample.series(k))
        if other.kind == "level":
            features = pd.get_dummies(_frequent(other.values, LIKENESS_LEVELS))
        else:
            # Ranks are stretched to the spread of an indicator, so that neither kind rules.
            features = pd.DataFrame(other.numbers).rank(pct=True).fillna(0.5) * 2
        profiles.append(features.groupby(groups).mean().to_numpy(np.float64))
    means = np.hstack(profiles)
    scores = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[0][:, 0]
    # The component's sign and its last digits are arbitrary.
    scores = scores.round(9)
    return np.argsort(scores * np.sign(scores[np.flatnonzero(scores)[0]]), kind="stable")
