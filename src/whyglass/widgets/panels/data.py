"""The Data panel: the columns and their pairs, whatever the model does with them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from whyglass.arrays import Ints
from whyglass.charts import bars_data, matrix_data, pair_data
from whyglass.charts.wording import portion
from whyglass.data.cohorts import Cohort
from whyglass.methods.context import Context
from whyglass.methods.importance import rankings
from whyglass.methods.recent import recent
from whyglass.results.rankings import WORDING, ColumnRanking, PairRanking
from whyglass.widgets import cells
from whyglass.widgets.cohort import read_cohort
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.scenario import read_column, read_output
from whyglass.widgets.work.population import shuffled
from whyglass.widgets.work.sweeps import Part

MOST_SHOWN = 50
FIRST_ROWS = 300
# These take long enough for a first look, from few rows, to be worth its cost.
SLOW_MEASURES = ("mutual_information", "kendall")
QUICK_CELLS = 1_000_000
KEPT_ANSWERS = 32


@background
def columns(view: Explorer, params: Param) -> Iterator[Part | None]:
    """Rank1D over the cohort, for the ``most`` columns that score highest."""
    measure = params["measure"].choice(list(rankings.COLUMN_MEASURES))
    return _ranked(view, params, measure, rankings.rank1d_steps, _bars)


@background
def pairs(view: Explorer, params: Param) -> Iterator[Part | None]:
    """Rank2D over the cohort, for the ``most`` columns with the strongest pairs."""
    measure = params["measure"].choice(list(rankings.PAIR_MEASURES))
    return _ranked(view, params, measure, rankings.rank2d_steps, _matrix)


@interactive
def pair(view: Explorer, params: Param) -> Part:
    """The rows over columns ``a`` and ``b``, with the cohort's picked out, and any ``row``."""
    context, cohort = view.context, read_cohort(view, params)
    chosen = (context.column(read_column(context, params[name])) for name in "ab")
    across, up = pair_data.oriented(*chosen)
    rows = _drawn(context, cohort)
    if params["row"].given and (row := params["row"].index(len(context.table))) not in rows:
        rows = np.sort(np.append(rows[1:], row))
    x, y = pair_data.side(across, rows, "x"), pair_data.side(up, rows, "y")
    data = pair_data.datasets(x, y, rows, None if cohort is None else cohort.mask)
    points = data["points"]
    points["name"] = [cells.label(name) for name in context.table.index[points["row"].to_numpy()]]
    notes = pair_data.notes(x, y, rows, len(points), len(context.table))
    if cohort is not None:
        shown = portion(int(points["inside"].sum()), len(cohort), "rows")
        notes.insert(1, f"In colour: the cohort, {shown}.")
    axes = {
        channel: {
            "column": context.table.position(own.column.name),
            "keys": [cells.key_of(own.column, level) for level in own.levels],
            "jitter": own.jitter,
        }
        for channel, own in (("x", x), ("y", y))
    }
    spec = stored_spec("pair", across.kind, up.kind)
    return {"spec": spec, "data": data, "axes": axes, "notes": notes}


def _drawn(context: Context, cohort: Cohort | None) -> Ints:
    """The same rows whatever the cohort, unless too few of them are in it."""
    rows = shuffled(context)[: pair_data.MOST_POINTS]
    least = 0 if cohort is None else min(len(cohort), pair_data.MOST_POINTS // 10)
    if cohort is not None and cohort.mask[rows].sum() < least:
        others = rows[~cohort.mask[rows]][: pair_data.MOST_POINTS - least]
        rows = np.append(others, shuffled(context, cohort.positions)[:least])
    return np.sort(rows)


def _ranked(
    view: Explorer,
    params: Param,
    measure: str,
    steps: Callable[..., Iterator[Any]],
    draw: Callable[[Any, int], Part],
) -> Iterator[Part | None]:
    context, cohort = view.context, read_cohort(view, params)
    target = read_output(context, params).label
    most = params["most"].integer(2, MOST_SHOWN)
    kept = recent(context, "drawn rankings", (measure, target, cohort, most), KEPT_ANSWERS)
    if kept:
        yield kept["part"]
        return
    rows = None if cohort is None else cohort.positions
    total = len(context.table if cohort is None else cohort)
    slow = measure in SLOW_MEASURES or total * context.table.width > QUICK_CELLS
    looks = [shuffled(context, rows)[:FIRST_ROWS]] if slow and total > 4 * FIRST_ROWS else []
    for some in looks:
        for ranking in steps(context, measure, target, some):
            yield draw(replace(ranking, total_rows=total), most)
    for ranking in steps(context, measure, target, rows):
        part = draw(ranking, most)
        # A half-filled answer would take back some of what the first look has shown.
        yield None if looks else part
    kept["part"] = part
    if looks:
        yield part


def _bars(ranking: ColumnRanking, most: int) -> Part:
    taken = np.flatnonzero(~np.isnan(ranking.scores))
    names, axis = [ranking.names[j] for j in taken], WORDING[ranking.measure][2]
    data = bars_data.datasets(names, ranking.scores[taken], most=most, axis=axis)
    data["bars"]["column"] = taken[data["bars"]["column"]]
    cut = [f"The largest {portion(most, len(taken), 'columns')}."] * (len(taken) > most)
    return {
        "spec": stored_spec("bars") if len(taken) else None,
        "data": data,
        "question": ranking.question,
        "notes": [*cut, *ranking.notes()],
        "measured": len(taken),
    }


def _matrix(ranking: PairRanking, most: int) -> Part:
    """Its cells name their columns by position in X."""
    names, scores, at = ranking.names, ranking.scores, ranking.positions
    data = matrix_data.datasets(names, scores, diverging=True, limit=ranking.limit, most=most)
    data["cells"] = data["cells"].assign(a=at[data["cells"]["a"]], b=at[data["cells"]["b"]])
    for labels in ("rows", "heads"):
        data[labels] = data[labels].assign(column=at[data[labels]["column"]])
    cut = f"The {portion(most, len(names), 'columns')} with the strongest pairs."
    return {
        "spec": stored_spec("matrix", True) if len(names) > 1 else None,
        "data": data,
        "question": ranking.question,
        "notes": [*[cut] * (len(names) > most), *ranking.notes()],
        "measured": len(names),
    }
