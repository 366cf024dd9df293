"""Classifiers' regions over two columns, with the other columns held."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Ints
from whyglass.data.axis import Axis, cut
from whyglass.data.column import plain
from whyglass.data.names import listing
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.data.tables.compressed import SparseTable
from whyglass.methods.context import Context
from whyglass.methods.recent import digest, recent
from whyglass.methods.running import blocks
from whyglass.models.members import Ballots, ballots, members, picks_classes, voting_weights
from whyglass.models.model import Model
from whyglass.results.boundaries import Boundaries, Points

# Cells along a side: while a value is being dragged, and once it rests.
COARSE = 48
FINE = 160
MOST_POINTS = 500
PROBED_ROWS = 2000


def boundaries(
    context: Context,
    columns: Sequence[Hashable],
    held: Table | None,
    models: Mapping[str, Any] | None,
    target: Hashable | None = None,
    cells: int = FINE,
) -> Boundaries:
    """The regions of the model, of its members and of ``models``, with at most ``cells`` a side.

    A caller that draws often passes ``models`` through `prepare` once.
    """
    *_, result = boundary_steps(context, columns, held, models, target, cells)
    assert result is not None
    return result


def boundary_steps(
    context: Context,
    columns: Sequence[Hashable],
    held: Table | None,
    models: Mapping[str, Any] | None,
    target: Hashable | None = None,
    cells: int = FINE,
    step: int = FINE**2,
) -> Iterator[Boundaries | None]:
    """None between each ``step`` cells and the next, and then the result of `boundaries`."""
    across, up = positions(context.table, columns)
    model = context.model
    require_classifier(context)
    output = context.output(target, "prediction")
    others = prepare(context, models or {})
    title = next((name for name, other in others.items() if other is model), None)
    others = {name: other for name, other in others.items() if name != title}
    classes = tuple(dict.fromkeys(k for m in (model, *others.values()) for k in m.outputs))

    row = typical_row(context) if held is None else held
    own = [None if held is None else row.cell(j) for j in (across, up)]
    x, y = cut(context.column(across), cells, own[0]), cut(context.column(up), cells, own[1])
    weights = voting_weights(model)
    parts: list[Ints] = []
    answers = []
    for block in blocks(len(y.values), max(1, min(step, row.call_size) // len(x.values))):
        if parts:
            yield None
        grid = row.vary({up: y.values[block], across: x.values})
        inside = [ballots(model, grid)] if members(model) else []
        # A vote is counted from the answers in hand, to spare calling each member again.
        whole = model.classify(grid) if weights is None else inside[0].vote(weights)
        beside = [_classify(other, grid, classes) for other in others.values()]
        parts.append(np.vstack([whole, *(answer.picks for answer in inside), *beside]))
        answers += inside

    yield Boundaries(
        explained=output,
        names=(title or _name(model), *members(model), *others),
        classes=classes,
        x=x,
        y=y,
        regions=np.hstack(parts).reshape(-1, len(y.values), len(x.values)),
        points=points(context, x, y, classes),
        held=row,
        typical=held is None,
        weights=weights,
        ballots=None if weights is None else _joined(answers),
    )


def require_classifier(context: Context) -> None:
    """Refuse a model that picks no class."""
    if not context.cached("picks classes", partial(picks_classes, context.model, context.table)):
        raise ValueError(
            "Decision boundaries need a classifier, and this model predicts numbers. "
            "pdp((a, b)) shows its prediction over two columns."
        )


def telling_columns(context: Context) -> list[int]:
    """The columns in order of how good a picture they promise: strong, and with many values."""

    def rank() -> list[int]:
        table, width = context.table, context.table.width
        count = int(np.clip(PROBED_ROWS // width, 8, 128))
        rows = table.take(sample_rows(len(table), count, context.seed))
        own = np.arange(len(rows))[:, None]
        other = np.random.default_rng(context.seed).permutation(own)
        variety = np.count_nonzero(np.diff(np.sort(rows.codes(), axis=0), axis=0), axis=0) + 1
        before, moves = context.model.predict(rows), np.zeros(width)
        varied = np.flatnonzero(variety > 1)
        for block in blocks(len(varied), max(1, table.batch_size // len(rows))):
            swapped = varied[block, None, None] == np.arange(width)
            after = context.model.predict(
                rows.mix(np.where(swapped, other, own).reshape(-1, width))
            )
            change = after.reshape(-1, *before.shape) - before
            moves[varied[block]] = np.abs(change).mean(axis=(1, 2))
        return np.argsort(-moves * np.log1p(variety), kind="stable").tolist()

    return context.cached("telling columns", rank)


def prepare(context: Context, models: Mapping[str, Any]) -> dict[str, Model]:
    """Other classifiers by name, checked against the data and the explained model's classes."""
    if not isinstance(models, Mapping):
        raise TypeError("models takes a dict from names to fitted classifiers.")
    prepared = {}
    for name, given in models.items():
        model = context.model if given is context.model.estimator else given
        model = model if isinstance(model, Model) else Model(model, context.table, context.y)
        if not picks_classes(model, context.table):
            raise ValueError(f"The model {name!r} predicts numbers. Pass classifiers only.")
        if set(model.outputs).isdisjoint(context.model.outputs):
            raise ValueError(
                f"The model {name!r} has the classes {listing(model.outputs)}, but the explained "
                f"model has {listing(context.model.outputs)}. Fit both on the same labels."
            )
        prepared[str(name)] = model
    return prepared


def typical_row(context: Context) -> Table:
    """One row of each column's median or commonest level. Every cell comes from a real row."""

    def build() -> Table:
        table = context.table
        sources = [_typical(context, j) for j in range(table.width)]
        rows, places = np.unique(sources, return_inverse=True)
        return table.take(rows).mix(places[None])

    return context.cached("typical row", build)


def _typical(context: Context, position: int) -> int:
    if isinstance(context.table, SparseTable):
        stored = context.table.stored(position)[0]
        if 2 * len(stored) < len(context.table):
            # The first row that lacks the cell, as most do.
            return int(np.count_nonzero(stored == np.arange(len(stored))))
    column = context.column(position)
    if column.kind == "level":
        codes = pd.factorize(column.values, use_na_sentinel=False)[0]
        return int(np.argmax(codes == np.bincount(codes).argmax()))
    middle = (np.count_nonzero(~np.isnan(column.numbers)) - 1) // 2
    return int(np.argpartition(column.numbers, middle)[middle])


def positions(table: Table, columns: Sequence[Hashable]) -> tuple[int, int]:
    """Where the columns across and up are."""
    if isinstance(columns, str) or not hasattr(columns, "__len__") or len(columns) != 2:
        raise ValueError(f"Boundaries are drawn over a pair (a, b) of columns, not {columns!r}.")
    across, up = map(table.position, columns)
    if across == up:
        raise ValueError(f"Choose two different columns; both are {table.names[up]!r}.")
    return across, up


def _classify(model: Model, grid: Table, classes: tuple[Hashable, ...]) -> Ints:
    return np.array([classes.index(label) for label in model.outputs])[model.classify(grid)]


def _joined(answers: list[Ballots]) -> Ballots:
    chances = [answer.probabilities for answer in answers if answer.probabilities is not None]
    picks = np.hstack([answer.picks for answer in answers])
    return Ballots(picks, np.concatenate(chances, axis=1) if chances else None)


def _name(model: Model) -> str:
    return getattr(model.final, "__name__", type(model.final).__name__)


def _levels(axis: Axis) -> tuple[Any, ...]:
    """What the places of the data depend on."""
    return axis.values if axis.column.kind == "level" else ()


def points(
    context: Context, x: Axis, y: Axis, classes: tuple[Hashable, ...], among: Ints | None = None
) -> Points:
    """A sample of the rows of X, or of those ``among`` a cohort, that have a place on both axes."""
    key = (x.column.name, y.column.name, classes, _levels(x), _levels(y), digest(among))
    slot = recent(context, "boundary points", key)
    if not slot:
        slot["points"] = _points(context, x, y, classes, among)
    return slot["points"]


def _points(
    context: Context, x: Axis, y: Axis, classes: tuple[Hashable, ...], among: Ints | None
) -> Points:
    across, up = x.places(x.column.values), y.places(y.column.values)
    among = np.arange(len(across)) if among is None else among
    drawable = among[~np.isnan(across[among]) & ~np.isnan(up[among])]
    rows = drawable[sample_rows(len(drawable), MOST_POINTS, context.seed)]
    position = {label: k for k, label in enumerate(classes)}
    truth = context.y
    if truth is not None and truth.ndim == 1 and any(plain(k) in position for k in truth[rows]):
        labels, true = np.array([position.get(plain(k), -1) for k in truth[rows]]), True
    else:
        labels, true = (
            context.model.classify(context.table.take(rows)) if len(rows) else rows,
            False,
        )
    return Points(rows, across[rows], up[rows], labels, true, len(among))
