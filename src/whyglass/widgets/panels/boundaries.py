"""The Boundaries panel: each model's class regions over two columns, through the selected row."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from whyglass.arrays import Ints
from whyglass.charts import boundaries_data
from whyglass.charts.palette import CLASS_COLOURS
from whyglass.data.axis import cut
from whyglass.data.column import plain
from whyglass.methods.boundaries import COARSE, FINE, boundary_steps, points, telling_columns
from whyglass.methods.recent import recent
from whyglass.models.members import members, voting_weights
from whyglass.results.boundaries import Boundaries
from whyglass.widgets import cells
from whyglass.widgets.boundaries import BoundaryExplorer
from whyglass.widgets.cohort import cohort_rows
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.scenario import Scenario, read_column
from whyglass.widgets.work.sweeps import Part

MOST_HELD = 32
STEP_CELLS = 6400


@interactive
def about(view: Explorer, params: Param) -> Part:
    """The chart, the columns in the order in which to offer them, and any voters' weights."""
    model, opening = view.context.model, view.opening if isinstance(view, BoundaryExplorer) else ()
    weights = voting_weights(model) or ()
    return {
        "spec": stored_spec("regions"),
        "order": list(dict.fromkeys([*opening, *telling_columns(view.context)])),
        "voters": [{"name": n, "weight": w} for n, w in zip(members(model), weights, strict=False)],
        "colours": CLASS_COLOURS,
    }


@interactive
def held(view: Explorer, params: Param) -> Part:
    """A row's own cells in some ``columns``, by position."""
    context = view.context
    row = context.row(params["row"].index(len(context.table)))
    columns = [read_column(context, item) for item in params["columns"].items(MOST_HELD)]
    return {str(j): cells.cells(context.column(j), row.series(j).array)[0] for j in columns}


@interactive
def draw(view: Explorer, params: Param) -> Iterator[Part | None]:
    """Coarse regions and then, unless a value is being ``dragged``, fine ones.

    Fine regions are remembered, so that other ``weights`` or another cohort call no model.
    """
    context, rows = view.context, cohort_rows(view, params)
    scenario = Scenario.read(context, params)
    pair = read_column(context, params["across"]), read_column(context, params["up"])
    given = params["weights"].items(len(members(context.model))) if params["weights"].given else []
    weights = [weight.number(0) for weight in given]
    models = view.models if isinstance(view, BoundaryExplorer) else {}
    row, names = scenario.table, [context.table.names[j] for j in pair]

    def found(size: int) -> Generator[None, None, Boundaries]:
        for result in boundary_steps(context, names, row, models, None, size, STEP_CELLS):
            if result is not None:
                return result
            yield None
        raise AssertionError

    def part(result: Boundaries, fine: bool) -> Part:
        result = result.reweighted(weights) if weights else result
        return _drawn(view, result, rows) | {"fine": fine}

    if params["dragged"].flag():
        yield part((yield from found(COARSE)), False)
        return
    slot = recent(context, "boundaries", (pair, scenario.row, scenario.edits, *models.items()))
    if not slot:
        yield part((yield from found(COARSE)), False)
        slot["fine"] = yield from found(FINE)
    yield part(slot["fine"], True)


def _drawn(view: Explorer, result: Boundaries, rows: Ints | None) -> Part:
    # Always the fine axes, so that no point or tick moves between a coarse picture and a fine one.
    x, y = (
        cut(
            axis.column,
            FINE,
            plain(result.held.series(result.held.names.index(axis.column.name))[0]),
        )
        for axis in (result.x, result.y)
    )
    drawn = points(view.context, x, y, result.classes, rows)
    plane = replace(replace(result, points=drawn).plane(), x=x, y=y)
    return {
        "data": boundaries_data.datasets(plane, 500 if len(plane.titles) == 1 else 230),
        "notes": boundaries_data.notes(plane, drawn.true, drawn.total),
    }
