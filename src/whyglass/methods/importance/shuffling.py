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
from whyglass.data.tables.compressed import SparseTable
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.task import Answers
from whyglass.methods.running import blocks
from whyglass.models.locks import in_this_process

# Enough to spread the cost of a call, and little enough for a model to work within the cache.
BATCH_ROWS = 32_768
BATCH_CELLS = 4_000_000
# A larger table is never copied whole, or given to the model whole.
WHOLE_CELLS = 5_000_000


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
        if isinstance(self.table, SparseTable):
            # Whole cells move, since a stored zero and an absent one can differ to a model.
            moved = (self.table.by_column[:, [j]].tocsr()[at] for j, at in sources.items())
            joined = sparse.hstack([rows, *moved], "csr")
            order = np.arange(rows.shape[1])
            order[list(sources)] = rows.shape[1] + np.arange(len(sources))
            return type(rows)(joined[:, order].sorted_indices())
        return rows.with_columns(own.to_series(j).gather(at) for j, at in sources.items())


def draw_orders(length: int, repeats: int, seed: int) -> Ints:
    """The shuffles that `sklearn.inspection.permutation_importance` makes for this seed."""
    state = np.random.RandomState(np.random.RandomState(seed).randint(2**31))
    step, order = np.arange(length), np.arange(length)
    orders = np.empty((repeats, length), np.intp)
    for k in range(repeats):
        state.shuffle(step)
        order = orders[k] = order[step]
    return orders


class PlainScores:
    """Scores from the model's own answers, for many shuffles to a call."""

    method = "predictions"

    def __init__(self, scoring: Scoring, shuffles: Shuffles) -> None:
        self._scoring, self._shuffles = scoring, shuffles
        table = shuffles.table
        self._parts = blocks(len(table), max(1, WHOLE_CELLS // table.row_cells))
        self._whole = len(self._parts) == 1 or scoring.method is None
        rows = table.take(slice(None)).native if self._whole else None
        self.answers: Answers = cache(
            partial(scoring.task.answer, rows=rows) if self._whole else self._in_parts
        )
        if scoring.method is None:
            self.baseline = self._of_model(rows)
        else:
            # The first call checks the truth and the answers. The second rounds as shuffles do.
            scoring.of_answers(self.answers)
            self.baseline = scoring.of_answers(self.answers, checked=True)
        self._reusable = self._whole and _unchanged(rows, table.native)

    def scores(self) -> Iterator[Floats]:
        """The shuffles' scores in order, a few at first and then more at a time."""
        shuffles, table = self._shuffles, self._shuffles.table
        if not self._whole:
            for k in range(len(shuffles)):
                yield score_each(self._scoring, [self._in_parts(str(self._scoring.method), k)])
            return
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

    def _in_parts(self, method: str, shuffle: int | None = None) -> NDArray[Any]:
        """The method's answer for every row, as it is or in one shuffle."""
        shuffles, answers = self._shuffles, []
        for part in self._parts:
            rows, at = shuffles.table.take(part).native, np.arange(part.start, part.stop)
            if shuffle is not None:
                rows = shuffles.replace(rows, shuffles.sources(np.full(len(at), shuffle), at))
            answers.append(self._scoring.task.answer(method, rows))
        return np.concatenate(answers)

    def _of_model(self, rows: Any) -> float:
        model = self._scoring.task.model
        with model.lock, in_this_process():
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
