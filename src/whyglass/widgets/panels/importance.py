"""The Importance panel: which columns matter, by each measure, and how few the model needs."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

import numpy as np

from whyglass.arrays import Floats
from whyglass.charts import bars_data, beeswarm_data, elimination_data, rankings_data
from whyglass.charts.points_data import ESTIMATED
from whyglass.charts.wording import counted, portion
from whyglass.methods.importance.narrowing import refittable
from whyglass.methods.importance.splits import tree_importance
from whyglass.methods.recent import digest
from whyglass.results.importance import score_text, shap_note
from whyglass.widgets.cohort import cohort_rows
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.scenario import Scenario, read_output
from whyglass.widgets.work import measures
from whyglass.widgets.work.population import population
from whyglass.widgets.work.sweeps import Part

LANES = 14
LINES = 20
STAYS = 14
PAUSE_SECONDS = 0.2
SHAP = "mean |SHAP|"
EMPTY = {"notice": "The cohort has no rows."}


@interactive
def scorers(view: Explorer, params: Param) -> list[tuple[str, str]]:
    """The scores on offer, each with its name in words."""
    names = _scorers(view)
    return [(name, score_text(name.removeprefix("neg_"), None)) for name in names]


@background
def swarm(view: Explorer, params: Param) -> Iterator[Part | None]:
    """The beeswarm and every column's mean absolute SHAP value, for more and more rows."""
    context, rows = view.context, cohort_rows(view, params)
    output, pace = read_output(context, params), _Pace()
    if rows is not None and not len(rows):
        yield EMPTY
    for positions, shap, total, done in population(context, output, rows):
        if not pace.due(done):
            yield None
            continue
        data = beeswarm_data.datasets(shap.rows, shap.values, shap.stderr, output, LANES, positions)
        drawn = min(len(positions), beeswarm_data.MOST_ROWS)
        notes = [
            f"{portion(len(positions), total, 'rows')}{'' if done else ' so far'}"
            + f", {drawn} of them drawn" * (drawn < len(positions))
            + f"; {portion(LANES, context.table.width, 'columns')}.",
            *[ESTIMATED] * (not shap.exact),
        ]
        sizes = np.abs(shap.values).mean(axis=0)
        spec = stored_spec("beeswarm", LANES, True)
        yield {"spec": spec, "data": data, "notes": notes, "measures": {SHAP: sizes}}


@background
def own(view: Explorer, params: Param) -> Floats:
    """The SHAP values of the selected row, with its edits."""
    return view.explain(Scenario.read(view.context, params)).values[0]


@background
def permutation(view: Explorer, params: Param) -> Iterator[Part | None]:
    """Bars of permutation importance, column by column on a few rows and then from more."""
    context, rows, pace = view.context, cohort_rows(view, params), _Pace()
    total = len(context.table if rows is None else rows)
    if not total:
        yield EMPTY
        return
    output = read_output(context, params)
    for shown, latest, done in measures.shuffling(context, _scoring(view, params), output, rows):
        if not pace.due(done):
            yield None
            continue
        data = bars_data.datasets(
            shown.names, shown.mean, spread=shown.std, most=LINES, axis=shown.axis_title
        )
        data["bars"].loc[data["bars"]["value"].isna(), "text"] = "…"
        width = len(shown.names)
        notes = [
            f"Mean ± standard deviation of {counted(shown.drops.shape[1], 'shuffles')} of "
            f"{portion(shown.n_rows, total, 'rows')}; {portion(LINES, width, 'columns')}."
        ]
        if not done:
            measured = portion(int(np.isfinite(latest.mean).sum()), width, "columns")
            notes.append(f"Shuffling {latest.n_rows:,} rows: {measured} done.")
        yield {
            "spec": stored_spec("bars"),
            "data": data,
            "notes": notes,
            "measures": shown.rankings(),
        }


@background
def compared(view: Explorer, params: Param) -> Iterator[Part | None]:
    """Every ranking that the model allows, side by side. One that fails leaves the others."""
    context, rows, pace = view.context, cohort_rows(view, params), _Pace()
    if rows is not None and not len(rows):
        yield EMPTY
        return
    output, waiting = read_output(context, params), np.full(context.table.width, np.nan)
    found, notes = {SHAP: waiting}, {SHAP: ""}

    def shuffles() -> Iterator[None]:
        found["permutation"] = waiting
        yield
        try:
            for shown, _, _ in measures.shuffling(context, _scoring(view, params), output, rows):
                # Ranks among only some of the columns would mislead.
                if not np.isnan(shown.mean).any():
                    found["permutation"], notes["permutation"] = shown.mean, shown.note
                yield
        except Exception as error:
            del found["permutation"]
            notes["permutation"] = f"No permutation importance: {error_text(error, view.context)}"

    def part() -> Part:
        data = rankings_data.datasets(context.table.names, found, LINES)
        lines = [note for note in notes.values() if note]
        if context.table.width > LINES:
            lines.append(f"The {portion(LINES, len(waiting), 'columns')} that rank highest in any.")
        spec = stored_spec("rankings", len(found))
        return {"spec": spec, "data": data, "notes": lines, "measures": found}

    steps = iter(()) if context.y is None else shuffles()
    next(steps, None)
    notes["permutation"] = "Permutation importance needs y." * (context.y is None)
    with suppress(TypeError, ValueError):  # Not trees, or not splits on the user's columns.
        found |= tree_importance(context).rankings()
        notes["trees"] = "Gain, cover and frequency: totals from training" + (
            "." if rows is None else ", which do not follow the cohort."
        )
    for sample, _ in zip_longest(population(context, output, rows), steps):
        if sample:
            found[SHAP], notes[SHAP] = (
                np.abs(sample.shap.values).mean(axis=0),
                shap_note(sample.shap),
            )
        yield part() if pace.due(False) else None
    yield part()


@interactive
def elimination(view: Explorer, params: Param) -> Part:
    """How far recursive elimination has come, after an ``order`` to start or stop it, if any."""
    context, rows = view.context, cohort_rows(view, params)
    scoring, output = _scoring(view, params), read_output(context, params)
    order = params["order"].choice(["start", "stop", None])
    try:
        refittable(context.model.estimator)
    except TypeError as error:
        return {"running": False, "unable": str(error)}
    slot: dict[str, measures.Refitting] = context.cached("refitting", dict)
    run = slot.get("run")
    if run and order == "stop":
        run.stopping = True
    if order == "start" and not (run and run.thread.is_alive()):
        run = slot["run"] = measures.Refitting(view, scoring, output, rows)
    if run is None:
        return {"running": False}
    # In this order, so that a run that is said to be over has its last result.
    running, result = run.thread.is_alive(), run.result
    part = {
        "running": running,
        "stopping": run.stopping,
        "error": run.error,
        "current": run.settings == (scoring, output.index, digest(rows)),
    }
    if result is None:
        return part
    counts, axis = result.counts, score_text(result.scoring, result.subject)
    data = elimination_data.datasets(
        result.names, counts, result.scores, result.support, result.best, axis, STAYS
    )
    notes = [
        f"Mean ± standard deviation of {counted(result.scores.shape[1], 'folds')} of "
        f"{portion(len(run.rows), run.total, 'rows')}. {result.rule}",
        *[f"Bars: the {STAYS} columns that stay longest."] * bool(counts[-1] > STAYS),
    ]
    since = np.where(result.support.any(axis=0), counts[result.support.argmax(axis=0)], np.inf)
    drawn = {"spec": stored_spec("elimination"), "data": data, "notes": notes}
    return part | {"drawn": drawn | {"since": since, "best": result.best, "axis": axis}}


class _Pace:
    """Lets the first part and the last through, and others only as often as an eye can use."""

    def __init__(self) -> None:
        self._next = 0.0

    def due(self, last: bool) -> bool:
        due = last or time.monotonic() >= self._next
        if due:
            self._next = time.monotonic() + PAUSE_SECONDS
        return due


def _scorers(view: Explorer) -> list[str]:
    return view.context.cached("scorers", lambda: measures.scorers(view.context))


def _scoring(view: Explorer, params: Param) -> str:
    view.context.require_y("A score")
    return (
        params["scoring"].choice(_scorers(view)) if params["scoring"].given else _scorers(view)[0]
    )
