"""The scores of shuffles from a tree model's own trees."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass import trees
from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.shuffling import PlainScores, Shuffles, score_each
from whyglass.methods.importance.tree_answers import TreeAnswers
from whyglass.methods.running import blocks, in_threads
from whyglass.methods.shapley.route import Unsuited, verified
from whyglass.methods.trees import trees_of
from whyglass.trees.format import Forest

FEWEST_PREDICTIONS = 100_000  # under this, reading the trees takes longer than asking the model
FEWEST_TREES = 10
FEWEST_PLAYERS = 4
MOST_ENCODED = 40_000_000
MOST_DOUBTFUL = 1 / 3
BLOCK_ROWS = 2560
STEP_CELLS = 4_000_000
CHECKED_ROWS = 1000


class TreeScores:
    """The numbers of `PlainScores`, for less work. Raises `Unsuited` where it cannot give them."""

    method = "trees"

    def __init__(
        self,
        context: Context,
        table: Table,
        scoring: Scoring,
        shuffles: Shuffles,
        plain: PlainScores,
    ) -> None:
        model = context.model
        small = len(table) * len(shuffles) < FEWEST_PREDICTIONS
        # CatBoost's own predictions are quicker than any walk of its trees.
        quick = trees.library(model.final) == "catboost" or len(shuffles.players) < FEWEST_PLAYERS
        found = None if small or quick else trees_of(context)
        if found is None or scoring.method is None:
            raise Unsuited("the model's own predictions serve better")
        if (scoring.task.classes is not None) != model.is_classifier:
            raise Unsuited("the model's outputs are not its classes")
        self._own = plain.answers(scoring.method)
        self._answer = partial(scoring.task.answer, scoring.method)
        self._answers = TreeAnswers(scoring, self._own.dtype)
        outputs = self._answers.outputs
        first, last = found.forest(outputs[0]), found.forest(outputs[-1])
        # Where outputs share their trees, the model walks them once for all.
        shared = len(outputs) > 1 and np.array_equal(first.threshold, last.threshold)
        if (
            shared
            or len(first.roots) < FEWEST_TREES
            or len(table) * len(found.owners) > MOST_ENCODED
        ):
            raise Unsuited("the model's own predictions serve better")
        self._trees, self._scoring, self._shuffles = found, scoring, shuffles
        self._forests = [_on_a_grid(found.forest(output)) for output in outputs]
        self._context, self._first = context, table.take(slice(table.call_size))
        self._lines = np.empty((len(found.owners), len(table)))
        for block in blocks(len(table), table.call_size):
            self._lines[:, block] = found.encode(table.take(block)).T
        self.baseline = plain.baseline

    def scores(self) -> Iterator[Floats]:
        """The shuffles' scores in order, for as many players at a time as fit in memory."""
        repeats, length = self._shuffles.orders.shape
        most = max(1, STEP_CELLS // (repeats * length * len(self._forests)))
        for players in self._apart(most):
            sums, changes = self._walk(players)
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

    def _walk(self, players: range) -> tuple[Floats, Floats]:
        """Sums as outputs by rows, and their changes as outputs by players by repeats by rows."""
        from whyglass.kernels.shuffles import Lines, add_shuffled

        lines, orders, taken = self._lines, self._shuffles.orders, self._context.model.columns
        playing = np.full(self._context.table.width + 1, -1, np.int32)  # the last is for constants
        for k, own in enumerate(players):
            playing[[taken[j] for j in self._shuffles.players[own]]] = k
        player = playing[self._trees.owners]
        moving = lines[player >= 0]
        first = (len(lines) + len(orders) * (np.cumsum(player >= 0) - 1)).astype(np.int32)

        def walk(block: slice) -> tuple[Floats, Floats]:
            length = block.stop - block.start
            shuffled = moving.take(orders[:, block], axis=1).reshape(-1, length)
            own = Lines(np.vstack([lines[:, block], shuffled]), player, first)
            sums = np.array([np.full(length, forest.intercept) for forest in self._forests])
            changes = np.zeros((len(sums), len(players), len(orders), length))
            for k, forest in enumerate(self._forests):
                add_shuffled(forest, own, sums[k], changes[k])
            return sums, changes

        fitting = STEP_CELLS // max(1, len(lines) + len(moving) * len(orders))
        parts = in_threads(walk, blocks(lines.shape[1], max(64, min(BLOCK_ROWS, fitting))))
        sums, changes = map(partial(np.concatenate, axis=-1), zip(*parts, strict=True))
        return sums, changes

    def _tolerance(self, sums: Floats) -> Floats:
        pairs = zip(self._answers.outputs, sums, strict=True)
        return np.array([self._trees.tolerance(output, own) for output, own in pairs])

    def _check_unshuffled(self, sums: Floats) -> None:
        context, tolerance = self._context, self._tolerance(sums)
        last = context.output(context.model.outputs[self._answers.outputs[-1]], "auto")
        inputs, first = context.model.transform(self._first), slice(len(self._first))
        verified(context.model, last, inputs, sums[-1, first], tolerance[-1, first])
        self._require_agreement(sums, self._own)
        doubtful = self._answers.doubtful(sums, tolerance)
        if doubtful.mean() > MOST_DOUBTFUL:
            raise Unsuited("the score turns on ties that only the model can settle")
        ours = self._answers.answer(sums)
        ours[doubtful] = self._own[doubtful]
        # Shuffles are compared with a score that is rounded as they are, so that no change is zero.
        plain, (self.baseline,) = self.baseline, score_each(self._scoring, [ours])
        if not np.isclose(self.baseline, plain, rtol=1e-6, atol=1e-7):
            raise Unsuited("the score turns on the model's own rounding")

    def _score(self, start: int, sums: Floats, changes: Floats) -> Floats:
        """``changes`` is shuffles by outputs by rows, from shuffle ``start`` on."""
        shuffled = np.add(changes, sums, out=changes)
        answers = np.array([self._answers.answer(own) for own in shuffled])
        asked = np.array([self._answers.doubtful(own, self._tolerance(own)) for own in shuffled])
        spots = np.random.default_rng(start).integers(asked.size, size=CHECKED_ROWS)
        shuffle, row = np.divmod(np.append(spots, np.flatnonzero(asked)), asked.shape[1])
        own = self._ask(start + shuffle, row)
        self._require_agreement(shuffled[shuffle, :, row].T, own)
        answers[asked] = own[len(spots) :]
        return score_each(self._scoring, list(answers))

    def _ask(self, shuffle: Ints, row: Ints) -> NDArray[Any]:
        """The model's own answers for these rows of these shuffles."""
        shuffles, answer = self._shuffles, self._answer
        parts = []
        for some in blocks(len(row), shuffles.table.call_size):
            sources = shuffles.sources(shuffle[some], row[some])
            parts.append(answer(shuffles.replace(shuffles.table.take(row[some]).native, sources)))
        return np.concatenate(parts)

    def _require_agreement(self, sums: Floats, own: NDArray[Any]) -> None:
        if not self._answers.agree(sums, self._tolerance(sums), own).all():
            raise Unsuited("the fast route did not match the model's own predictions")


def _on_a_grid(forest: Forest) -> Forest:
    """Leaves rounded in their last bits, so that sums are exact in any order and ties stay ties."""
    reach = abs(forest.intercept) + 2 * len(forest.roots) * np.abs(forest.value).max()
    unit = np.spacing(2 * reach or 1.0)
    return forest._replace(
        value=np.rint(forest.value / unit) * unit,
        intercept=float(np.rint(forest.intercept / unit) * unit),
    )
