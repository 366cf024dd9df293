"""The scores of shuffles from what a tree or linear model adds up."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Bools, Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.shuffling import PlainScores, Shuffles, score_each
from whyglass.methods.importance.sum_answers import SumAnswers
from whyglass.methods.importance.sums import NO_GAIN, sums_of
from whyglass.methods.running import blocks
from whyglass.methods.shapley.route import Check, Unsuited

FEWEST_PREDICTIONS = 100_000  # under this, reading the trees takes longer than asking the model
CELLS_OF_PREDICTION = 40  # a wider row counts as several
FEWEST_PLAYERS = 4
MOST_DOUBTFUL = 1 / 3
STEP_CELLS = 4_000_000
CHECKED_ROWS = 1000


class SumScores:
    """The numbers of `PlainScores`, for less work. Raises `Unsuited` where it cannot give them."""

    def __init__(
        self,
        context: Context,
        table: Table,
        scoring: Scoring,
        shuffles: Shuffles,
        plain: PlainScores,
    ) -> None:
        model = context.model
        weight = max(1, table.row_cells / CELLS_OF_PREDICTION)
        small = len(table) * len(shuffles) * weight < FEWEST_PREDICTIONS
        if small or len(shuffles.players) < FEWEST_PLAYERS or scoring.method is None:
            raise Unsuited(NO_GAIN)
        if (scoring.task.classes is not None) != model.is_classifier:
            raise Unsuited("the model's outputs are not its classes")
        self._own = plain.answers(scoring.method)
        self._answer = partial(scoring.task.answer, scoring.method)
        self._answers = SumAnswers(scoring, self._own.dtype)
        self._sums = sums_of(context, table, shuffles, self._answers.outputs)
        self._scoring, self._shuffles = scoring, shuffles
        self._context, self._first = context, table.take(slice(table.call_size))
        self.method, self.baseline = self._sums.method, plain.baseline

    def scores(self) -> Iterator[Floats]:
        """The shuffles' scores in order, for as many players at a time as fit in memory."""
        repeats, length = self._shuffles.orders.shape
        most = max(1, STEP_CELLS // (repeats * length * len(self._answers.outputs)))
        for players in self._apart(most):
            sums, changes = self._sums.shuffled(players)
            if players.start == 0:
                self._check_unshuffled(sums)
            changes = changes.reshape(len(sums), -1, length).swapaxes(0, 1)
            yield self._score(players.start * repeats, sums, changes)

    def _apart(self, most: int) -> Iterator[range]:
        """Runs of players that share no column, since a feature has one player in a walk."""
        start, seen = 0, set[int]()
        for at, columns in enumerate(self._shuffles.players):
            if at - start == most or not seen.isdisjoint(columns):
                yield range(start, at)
                start, seen = at, set()
            seen.update(columns)
        yield range(start, len(self._shuffles.players))

    def _check_unshuffled(self, sums: Floats) -> None:
        context, tolerance = self._context, self._sums.tolerance(sums)
        last = context.output(context.model.outputs[self._answers.outputs[-1]], "auto")
        inputs, first = context.model.transform(self._first), slice(len(self._first))
        own = sums[-1, first]
        Check(context.model, inputs, len(own)).verified(last, own, tolerance[-1, first])
        self._require_agreement(sums, self._own)
        ours, doubtful = self._answered(sums)
        if doubtful.mean() > MOST_DOUBTFUL:
            raise Unsuited("the score turns on ties that only the model can settle")
        ours[doubtful] = self._own[doubtful]
        # Shuffles are compared with a score that is rounded as they are, so that no change is zero.
        plain, (self.baseline,) = self.baseline, score_each(self._scoring, [ours])
        if not np.isclose(self.baseline, plain, rtol=1e-6, atol=1e-7):
            raise Unsuited("the score turns on the model's own rounding")

    def _score(self, start: int, sums: Floats, changes: Floats) -> Floats:
        """``changes`` is shuffles by outputs by rows, from shuffle ``start`` on."""
        shuffled = np.add(changes, sums, out=changes)
        answers, asked = map(np.array, zip(*map(self._answered, shuffled), strict=True))
        spots = np.random.default_rng(start).integers(asked.size, size=CHECKED_ROWS)
        shuffle, row = np.divmod(np.append(spots, np.flatnonzero(asked)), asked.shape[1])
        own = self._ask(start + shuffle, row)
        self._require_agreement(shuffled[shuffle, :, row].T, own)
        answers[asked] = own[len(spots) :]
        return score_each(self._scoring, list(answers))

    def _answered(self, sums: Floats) -> tuple[NDArray[Any], Bools]:
        """Each row's answer, and whether it must be left to the model."""
        sums, known = self._sums.settled(sums)
        doubtful = self._answers.doubtful(sums, self._sums.tolerance(sums))
        return self._answers.answer(sums), doubtful & ~known

    def _ask(self, shuffle: Ints, row: Ints) -> NDArray[Any]:
        """The model's own answers for these rows of these shuffles."""
        shuffles, answer = self._shuffles, self._answer
        parts = []
        for some in blocks(len(row), shuffles.table.call_size):
            sources = shuffles.sources(shuffle[some], row[some])
            parts.append(answer(shuffles.replace(shuffles.table.take(row[some]).native, sources)))
        return np.concatenate(parts)

    def _require_agreement(self, sums: Floats, own: NDArray[Any]) -> None:
        if not self._answers.agree(sums, self._sums.tolerance(sums), own).all():
            raise Unsuited("the fast route did not match the model's own predictions")
