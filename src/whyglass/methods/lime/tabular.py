"""LIME for one row of a table."""

from numbers import Real

import numpy as np

from whyglass.arrays import Bools, Floats, Ints
from whyglass.data.column import Column
from whyglass.data.conditions import Condition, Conditions
from whyglass.data.sampling import sample_rows
from whyglass.data.table import BATCH_CELLS, Table
from whyglass.methods.context import BACKGROUND_ROWS, Context
from whyglass.methods.lime.surrogate import fit, nearness, require_samples
from whyglass.methods.limits import require_room
from whyglass.methods.running import blocks
from whyglass.models.output import Output
from whyglass.models.tracing import owners_if_known
from whyglass.results.lime import LimeWeights

DONOR_ROWS = 5000
# A condition holds in as many samples as rows, within these bounds. They keep enough samples on
# each side to weigh a rare level, or one that the data lacks.
SHARES = (0.25, 0.9)


def lime(
    context: Context, row: Table, output: Output, samples: int, kernel_width: float | None
) -> LimeWeights:
    """The weights of the conditions that one row meets."""
    _require_width(kernel_width)
    return Neighbourhood(context, row, samples).explain(output, kernel_width)


class Neighbourhood:
    """Samples around a row, with all of the model's outputs for them.

    Making one calls the model; `explain` never does. Each cell of a sample is a real value of its
    column. Neighbourhoods of one context share their random draws, so weights do not jitter when
    the row is edited.

    Attributes
    ----------
    default_width
        The lime package's kernel width: 0.75 times the root of the number of columns that vary.
    """

    def __init__(self, context: Context, row: Table, samples: int = 5000) -> None:
        self._row = row
        donors = context.cached("lime donors", lambda: _donors(context))
        self._columns = row.filled_columns()
        cells = row.to_frame().to_numpy(object)[0]
        conditions = [_condition(context, donors, j, cells[j]) for j in self._columns.tolist()]
        self._texts = tuple(condition.text for condition in conditions)
        # The others keep the row's value, and so a weight of exactly zero.
        self._varied = np.flatnonzero(
            np.isin(self._columns, context.cached("used columns", lambda: _used(context)))
            & np.array([not condition.holds.all() for condition in conditions], bool)
        )
        count = len(self._varied)
        require_samples(samples, count + 2, f"{count} columns")
        self.default_width = 0.75 * max(count, 1) ** 0.5

        size = {"samples": samples, "columns": len(conditions)}
        require_room("LIME's samples", "Pass fewer samples.", cell_bytes=40, **size)
        draws = np.random.default_rng(context.seed).random((len(conditions), samples))
        present = np.empty((count, samples), bool)
        sources = np.full((len(conditions), samples + 1), len(donors))
        for k, j in enumerate(self._varied):
            present[k], sources[j, 1:] = _draw(conditions[j].holds, draws[j])
        self._present = present.T
        self._broken = (count - present.sum(axis=0)).astype(np.float64)
        # The first of the sources is the row itself.
        outputs = self._predict(context, donors.stack(row), sources.T)
        self._prediction, self._outputs = outputs[0], outputs[1:]

    def explain(self, output: Output, kernel_width: float | None = None) -> LimeWeights:
        """The surrogate of any output, at any kernel width."""
        _require_width(kernel_width)
        width = self.default_width if kernel_width is None else float(kernel_width)
        found = fit(self._present, self._outputs[:, [output.index]], nearness(self._broken, width))
        weights, stderr = np.zeros((2, len(self._columns)))
        weights[self._varied], stderr[self._varied] = found.weights[0], found.stderr[0]
        return LimeWeights(
            explained=output,
            row=self._row,
            columns=self._columns,
            conditions=self._texts,
            weights=weights,
            stderr=stderr,
            intercept=float(found.intercept[0]),
            prediction=float(self._prediction[output.index]),
            fidelity=float(found.fidelity[0]),
            kernel_width=width,
            samples=len(self._outputs),
            effective_samples=found.effective_samples,
        )

    def _predict(self, context: Context, pool: Table, sources: Ints) -> Floats:
        columns = self._columns.tolist()

        def build(part: Ints) -> Table:
            if len(columns) == pool.width:
                return pool.mix(part)
            copies = self._row.take(np.zeros(len(part), int))
            mixed = pool.select(columns).mix(part).native.toarray()
            return copies.assign(dict(zip(columns, mixed.T, strict=True)))

        parts = blocks(len(sources), max(1, BATCH_CELLS // max(len(columns), 1)))
        return np.concatenate(
            [context.model.predict(build(sources[part]), spare=True) for part in parts]
        )


def _used(context: Context) -> Ints:
    """The columns that can reach the estimator. A Pipeline may drop some, such as an id."""
    owners = owners_if_known(context.model, context.table)
    return np.array(context.model.columns) if owners is None else owners


def _donors(context: Context) -> Table:
    """The rows that lend their values: X, unless it is a few rows beside a larger background."""
    table = context.table
    if len(table) <= BACKGROUND_ROWS and len(context.background) > len(table):
        table = context.background
    return table.take(sample_rows(len(table), DONOR_ROWS, context.seed))


def _condition(context: Context, donors: Table, j: int, value: object) -> Condition:
    conditions = context.cached(
        ("lime conditions", j), lambda: Conditions(Column(donors.names[j], donors.series(j)))
    )
    return conditions.around(value)


def _draw(holds: Bools, draws: Floats) -> tuple[Bools, Ints]:
    """Whether each sample meets a condition, and the donor of its value.

    The explained row comes after the donors, and lends its own value where none of them meets it.
    """
    inside, outside = np.flatnonzero(holds), np.flatnonzero(~holds)
    share = min(max(len(inside) / len(holds), SHARES[0]), SHARES[1])
    if not len(inside):
        inside = np.array([len(holds)])
    donors = np.concatenate([inside, outside])
    ranks = np.interp(draws, [0, share, 1], [0, len(inside), len(donors)]).astype(np.intp)
    return ranks < len(inside), donors.take(ranks, mode="clip")


def _require_width(width: object) -> None:
    if width is not None and not (isinstance(width, Real) and float(width) > 0):
        raise ValueError(f"kernel_width must be a positive number, not {width!r}.")
