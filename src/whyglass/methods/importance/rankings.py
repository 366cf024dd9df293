"""Scores of the data's columns and of their pairs, whatever the model does with them."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from whyglass.arrays import Floats, Ints
from whyglass.data.names import unknown
from whyglass.methods.context import Context
from whyglass.methods.importance.measurable import drawn_rows, measurable
from whyglass.methods.running import blocks, in_threads
from whyglass.models.output import Output
from whyglass.results.rankings import ColumnRanking, PairRanking

# The most rows that each measure of one column takes. SciPy vouches for Shapiro-Wilk up to 5,000.
COLUMN_MEASURES = {"shapiro": 5000, "variance": 2**62, "mutual_information": 10_000}
# The most rows times pairs that each measure of two columns takes.
PAIR_MEASURES = {"pearson": 5e9, "spearman": 5e8, "kendall": 1.25e8, "covariance": 5e9}
MOST_CELLS = 8_000_000
FEWEST_ROWS = 1000
MOST_COLUMNS = 2000
COLUMNS_A_STEP = 64
MEDIAN_ROWS = 200
# The most cells in a step, so that a live view is not held up.
STEP_CELLS = {"shapiro": 2_000_000, "variance": 2_000_000, "mutual_information": 20_000}


def rank1d(
    context: Context,
    measure: str = "shapiro",
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> ColumnRanking:
    """A score for each column. ``rows`` are the positions of a cohort."""
    return deque(rank1d_steps(context, measure, target, rows), maxlen=1)[0]


def rank2d(
    context: Context,
    measure: str = "pearson",
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> PairRanking:
    """A score for each pair of columns. ``rows`` are the positions of a cohort."""
    return deque(rank2d_steps(context, measure, target, rows), maxlen=1)[0]


def rank1d_steps(
    context: Context,
    measure: str = "shapiro",
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> Iterator[ColumnRanking]:
    """`rank1d` after every few columns, with NaN for those still to come."""
    if measure not in COLUMN_MEASURES:
        raise ValueError(unknown("measure", measure, list(COLUMN_MEASURES)))
    output = context.output(target)
    rows, total = drawn_rows(context, rows, COLUMN_MEASURES[measure])
    truth, subject = None, None
    if measure == "mutual_information":
        truth, subject = _truth(context, output)
        rows = rows[pd.notna(truth[rows])]
    skipped: dict[Hashable, str] = {}
    scores = np.full(context.table.width, np.nan)
    columns = measurable(context.table.take(rows), measure, skipped)
    information = None if truth is None else _information(context, truth[rows])
    step = int(np.clip(STEP_CELLS[measure] // max(1, len(rows)), 1, COLUMNS_A_STEP))
    while True:
        some = list(islice(columns, step))
        for j, own, levels in some:
            scores[j] = information(own, levels) if information else _alone(own, measure)
        yield ColumnRanking(
            names=context.table.names,
            measure=measure,
            scores=scores.copy(),
            left_out=tuple(skipped.items()),
            n_rows=len(rows),
            total_rows=total,
            subject=subject,
        )
        if len(some) < step:
            return


def rank2d_steps(
    context: Context,
    measure: str = "pearson",
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> Iterator[PairRanking]:
    """`rank2d` as its matrix fills, with NaN for the pairs still to come."""
    if measure not in PAIR_MEASURES:
        raise ValueError(unknown("measure", measure, list(PAIR_MEASURES)))
    context.output(target)
    table = context.table
    width = min(table.width, MOST_COLUMNS)
    most = min(MOST_CELLS // width, int(2 * PAIR_MEASURES[measure] / width**2))
    rows, total = drawn_rows(context, rows, max(most, FEWEST_ROWS))
    skipped: dict[Hashable, str] = {}
    suited = islice(measurable(table.take(rows), measure, skipped), MOST_COLUMNS)
    columns = {j: own for j, own, _ in suited}
    if len(columns) == MOST_COLUMNS:
        skipped |= dict.fromkeys(table.names[max(columns) + 1 :], f"past the first {width:,}")
    numbers = np.array(list(columns.values())).reshape(len(columns), len(rows))
    if measure in ("pearson", "covariance") or not columns:
        matrices: Any = [_moments(numbers, measure == "pearson")]
    else:
        matrices = _rank_correlations(numbers, measure == "kendall")
    for scores in matrices:
        yield PairRanking(
            names=tuple(table.names[j] for j in columns),
            positions=np.array(list(columns), np.int64),
            measure=measure,
            scores=scores,
            left_out=tuple(skipped.items()),
            n_rows=len(rows),
            total_rows=total,
            data=table,
            rows=rows,
        )


def _alone(values: Floats, measure: str) -> float:
    values = values[~np.isnan(values)]
    if measure == "variance":
        return float(np.var(values - values[0], ddof=1))
    # The statistic has no units, but SciPy takes a very narrow range for none.
    return float(stats.shapiro((values - values[0]) / np.ptp(values)).statistic)


def _truth(context: Context, output: Output) -> tuple[NDArray[Any], str]:
    y = context.require_y("Mutual information")
    named = output.kind == "value" and output.name.startswith("predicted ")
    name = output.name.removeprefix("predicted ") if named else None
    if y.ndim == 1:
        return y, name or ("the class" if context.model.is_classifier else "the target")
    if y.shape[1] != len(context.model.outputs):
        raise ValueError("Mutual information takes one target. Pass one column of y.")
    return y[:, output.index], name or f"target {output.label}"


def _information(context: Context, y: NDArray[Any]) -> Callable[[Floats, bool], float]:
    """A function of a column, and of whether it stands for levels, over the rows that hold it."""
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

    truth = pd.Series(y).infer_objects()
    codes, classes = pd.factorize(truth, sort=True)
    discrete = context.model.is_classifier or truth.dtype.kind not in "iuf" or len(classes) <= 2
    estimate = mutual_info_classif if discrete else mutual_info_regression
    y = codes if discrete else truth.to_numpy(np.float64)

    def information(numbers: Floats, levels: bool) -> float:
        rows = ~np.isnan(numbers)
        # The estimator needs a class with two rows in it, and the noise with which it breaks ties
        # would give a constant column a little.
        if np.ptp(numbers[rows]) == 0 or (discrete and np.bincount(y[rows]).max() < 2):
            return 0.0
        options = {"discrete_features": levels, "random_state": context.seed}
        return float(estimate(numbers[rows, None], y[rows], **options)[0])

    return information


def _moments(numbers: Floats, correlation: bool) -> Floats:
    """Covariances or correlations of columns by rows, each over the rows that hold both."""
    present = ~np.isnan(numbers)
    if len(numbers) == 0:
        return np.zeros((0, 0))
    # About the median, sums stay small and a constant column is exactly zero.
    centred = np.array(
        [own - _middle(own[held]) for own, held in zip(numbers, present, strict=True)]
    )
    gappy = ~present.all(axis=1)
    centred[gappy] = np.nan_to_num(centred[gappy])

    def shared(values: Any) -> Floats:
        """For each pair, the sum of the first's values over the rows that hold the second."""
        sums = np.repeat(values.sum(axis=1, dtype=np.float64)[:, None], len(values), axis=1)
        sums[:, gappy] = values @ present[gappy].T.astype(np.float64)
        return sums

    counts, sums, squares = shared(present), shared(centred), shared(np.square(centred))
    with np.errstate(divide="ignore", invalid="ignore"):
        products = centred @ centred.T - sums * sums.T / counts
        spread = squares - np.square(sums) / counts
        scores = products / (np.sqrt(spread) * np.sqrt(spread.T) if correlation else counts - 1)
    # Where shared rows lie far from the median, the subtraction has lost its digits.
    for a, b in np.argwhere((spread <= 1e-6 * squares) & (squares > 0) & (counts > 1)):
        pair = numbers[[a, b]][:, present[a] & present[b]]
        (first, both), (_, second) = np.cov(pair - pair[:, :1])
        exact = both if not correlation else both / np.sqrt(first * second or np.nan)
        scores[a, b] = scores[b, a] = exact
    scores[(counts < 2) | ~np.isfinite(scores)] = np.nan
    return np.clip(scores, -1, 1) if correlation else scores


def _middle(values: Floats) -> float:
    some = values[:: -(-len(values) // MEDIAN_ROWS)]
    return float(np.partition(some, len(some) // 2)[len(some) // 2])


def _mean_ranks(values: Floats) -> Floats:
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - ties / 2)[places]


def _rank_correlations(numbers: Floats, kendall: bool) -> Iterator[Floats]:
    if not kendall and not np.isnan(numbers).any():
        # Without gaps a column has the same ranks in every pair.
        yield _moments(np.array([_mean_ranks(own) for own in numbers]), True)
        return
    from whyglass.kernels.ranks import correlate

    ranks = np.array([pd.factorize(own, sort=True)[0] for own in numbers], np.int32)

    def with_earlier(column: int) -> Floats:
        order = np.argsort(ranks[column])
        return correlate(ranks, column, order[np.count_nonzero(ranks[column] < 0) :], kendall)

    scores = np.full((len(ranks), len(ranks)), np.nan)
    for block in blocks(len(ranks), COLUMNS_A_STEP):
        for own in in_threads(with_earlier, range(block.start, block.stop)):
            last = len(own) - 1
            scores[last, : last + 1] = scores[: last + 1, last] = np.clip(own, -1, 1)
        yield scores.copy()
