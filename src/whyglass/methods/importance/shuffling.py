"""Shuffled rows, and their scores by asking the model itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.task import Answers

# Enough to spread the cost of a call, and little enough for a model to work within the cache.
BATCH_ROWS = 32_768
BATCH_CELLS = 1_000_000


@dataclass(frozen=True)
class Shuffles:
    """Every player under every order. Shuffle ``k`` is player ``k // repeats``.

    Attributes
    ----------
    table
        The rows, in the columns that the model takes.
    players
        For each, the columns of ``table`` that move together.
    orders
        Repeats by rows: the row from which a shuffled value comes.
    """

    table: Table
    players: Sequence[Sequence[int]]
    orders: Ints

    def __len__(self) -> int:
        return len(self.players) * len(self.orders)

    def sources(self, shuffle: Ints, row: Ints) -> dict[int, Ints]:
        """For each column that moves in these rows of these shuffles, the rows that it is from."""
        player, repeat = np.divmod(shuffle, len(self.orders))
        moved = self.orders[repeat, row]
        found: dict[int, Ints] = {}
        for own in np.flatnonzero(np.bincount(player)).tolist():
            for column in self.players[own]:
                found[column] = np.where(player == own, moved, found.get(column, row))
        return found

    def replace(self, rows: Any, sources: Mapping[int, Ints]) -> Any:
        """Native ``rows`` with columns taken from other rows. An array is changed in place."""
        own = self.table.native
        if isinstance(rows, np.ndarray):
            for j, at in sources.items():
                rows[:, j] = own[:, j][at]
            return rows
        if isinstance(rows, pd.DataFrame):
            rows = rows.copy(deep=False)
            for j, at in sources.items():
                values = own.iloc[:, j]
                rows.isetitem(j, pd.Series(values.array.take(at), rows.index, values.dtype))
            return rows
        if sparse.issparse(rows):
            # Whole cells move, since a stored zero and an absent one can differ to a model.
            joined = sparse.hstack([rows, *(own[:, [j]][at] for j, at in sources.items())], "csr")
            order = np.arange(rows.shape[1])
            order[list(sources)] = rows.shape[1] + np.arange(len(sources))
            return type(rows)(joined[:, order].sorted_indices())
        return rows.with_columns(own.to_series(j).gather(at) for j, at in sources.items())


def draw_orders(length: int, repeats: int, seed: int) -> Ints:
    """The shuffles that `sklearn.inspection.permutation_importance` makes for this seed."""
    state = np.random.RandomState(np.random.RandomState(seed).randint(2**31))
    step, orders = np.arange(length), [np.arange(length)]
    for _ in range(repeats):
        state.shuffle(step)
        orders.append(orders[-1][step])
    return np.array(orders[1:])


class PlainScores:
    """Scores from the model's own answers, for many shuffles to a call."""

    method = "predictions"

    def __init__(self, scoring: Scoring, shuffles: Shuffles) -> None:
        self._scoring, self._shuffles = scoring, shuffles
        rows = shuffles.table.take(slice(None)).native
        self.answers = self._answers(rows)
        if scoring.method is None:
            self.baseline = self._of_model(rows)
        else:
            # The first call checks the truth and the answers. The second rounds as shuffles do.
            scoring.of_answers(self.answers)
            self.baseline = scoring.of_answers(self.answers, checked=True)
        self._reusable = _unchanged(rows, shuffles.table.native)

    def scores(self) -> Iterator[Floats]:
        """The shuffles' scores in order, a few at first and then more at a time."""
        shuffles, table = self._shuffles, self._shuffles.table
        length = len(table)
        most = min(BATCH_ROWS, BATCH_CELLS // table.width) // length
        most = max(1, most) if self._scoring.method else 1
        done, copies, stack = 0, 0, None
        while done < len(shuffles):
            count = min(most, max(len(shuffles.orders), 3 * done), len(shuffles) - done)
            row = np.tile(np.arange(length), count)
            if count != copies or not self._reusable:
                copies, stack = count, table.take(row).native
            sources = shuffles.sources(np.repeat(np.arange(done, done + count), length), row)
            yield self._score(shuffles.replace(stack, sources), count)
            if isinstance(stack, np.ndarray):
                shuffles.replace(stack, dict.fromkeys(sources, row))
            done += count

    def _answers(self, rows: Any) -> Answers:
        return cache(partial(self._scoring.task.answer, rows=rows))

    def _of_model(self, rows: Any) -> float:
        model = self._scoring.task.model
        with model.lock:
            return self._scoring.of_model(model.estimator, rows, self._scoring.y)

    def _score(self, rows: Any, count: int) -> Floats:
        scoring = self._scoring
        if scoring.method is None:
            return np.array([self._of_model(rows)])
        if isinstance(rows, pd.DataFrame) and count > 1:
            rows.index = pd.RangeIndex(len(rows))  # a model may join on it, so no label repeats
        return score_each(scoring, np.split(scoring.task.answer(scoring.method, rows), count))


def score_each(scoring: Scoring, answers: Sequence[NDArray[Any]]) -> Floats:
    """The score of each shuffle, from what the scorer's method gave for it."""
    return np.array(
        [scoring.of_answers({scoring.method: own}.__getitem__, checked=True) for own in answers]
    )


def _unchanged(rows: Any, original: Any) -> bool:
    """Whether the model left its input alone, so that one copy can serve every call."""
    if isinstance(rows, np.ndarray):
        return np.array_equal(rows, original, equal_nan=rows.dtype.kind == "f")
    return not sparse.issparse(rows) and rows.equals(original)
