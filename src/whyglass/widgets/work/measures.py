"""The rankings behind the Importance panel, as work that can be left and taken up again."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Ints
from whyglass.methods.context import Context
from whyglass.methods.importance.elimination import elimination_steps
from whyglass.methods.importance.permutation import permutation_steps
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.recent import digest, recent
from whyglass.methods.shapley.values import is_fast
from whyglass.models.output import Output
from whyglass.results.elimination import Elimination
from whyglass.results.importance import PermutationImportance
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.work.population import shuffled

if TYPE_CHECKING:
    from whyglass.widgets.explorer import Explorer

FIRST_ROWS = 400
SLOW_ROWS = 2_000
FAST_ROWS = 10_000
MOST_CELLS = 1_000_000
REFITTED_ROWS = 10_000
MOST_COUNTS = 30


def labelled(context: Context, rows: Ints | None) -> Ints:
    """The rows of X, or of a cohort, that have a true value, in the order that samples take."""
    y, order = context.require_y("A score"), shuffled(context, rows)
    known = context.cached("labelled", lambda: pd.DataFrame(y).notna().all(axis=1).to_numpy())
    if not known[order].any():
        raise ValueError("None of these rows has a true value, so there is nothing to score.")
    return order[known[order]]


def scorers(context: Context) -> list[str]:
    """The usual scores that this model allows, the default first. Without y there are none."""
    if context.y is None:
        return []
    default = Scoring(context, None, None, "Scoring", labelled(context, None)[:1])
    classes, methods = default.task.classes, default.task.methods
    if default.name == "r2":
        return ["r2", "neg_mean_absolute_error", "neg_root_mean_squared_error"]
    if classes is None or context.y.ndim > 1:
        return [default.name]
    two, chances = len(classes) == 2, "predict_proba" in methods
    names = ["accuracy", "balanced_accuracy", "f1" if two else "f1_macro"]
    if two and (chances or "decision_function" in methods):
        names += ["roc_auc", "average_precision"]
    return names + ["roc_auc_ovr"] * (chances and not two) + ["neg_log_loss"] * chances


class Shuffled(NamedTuple):
    """``shown`` is the best result so far, and ``latest`` the one that is being filled in."""

    shown: PermutationImportance
    latest: PermutationImportance
    done: bool


def shuffling(
    context: Context, scoring: str, output: Output, rows: Ints | None
) -> Iterator[Shuffled]:
    """Permutation importance on a few rows and then on more, from where an earlier call stopped."""
    slot = recent(context, "shuffles", (scoring, output.index, digest(rows)))
    if "steps" not in slot:
        slot["steps"] = _passes(context, scoring, output, rows)
    if "last" in slot:
        yield slot["last"]
    try:
        while (step := next(slot["steps"], None)) is not None:
            slot["last"] = step
            yield step
    except Exception:
        slot.clear()
        raise


def _passes(
    context: Context, scoring: str, output: Output, rows: Ints | None
) -> Iterator[Shuffled]:
    order = labelled(context, rows)

    def steps(count: int) -> Iterator[PermutationImportance]:
        return permutation_steps(context, scoring, target=output.label, rows=np.sort(order[:count]))

    rough = None
    if len(order) > 2 * FIRST_ROWS:
        # A few rows may lack a class that the score needs; any other fault comes up again below.
        with suppress(ValueError):
            for rough in steps(FIRST_ROWS):
                yield Shuffled(rough, rough, False)
    fast = is_fast(context, context.output(output.label, "auto"))
    most = min(FAST_ROWS if fast else SLOW_ROWS, MOST_CELLS // context.table.width)
    for result in steps(max(most, 2 * FIRST_ROWS)):
        done = not np.isnan(result.drops[-1, 0])
        yield Shuffled(result if done or rough is None else rough, result, done)


class Refitting:
    """One recursive elimination, on a thread of its own: a fit cannot be cut into short steps.

    Attributes
    ----------
    settings
        The scorer, the output's position and the `digest` of the cohort that it was started for.
    result
        Every number of columns that has been scored so far.
    """

    def __init__(self, view: Explorer, scoring: str, output: Output, rows: Ints | None) -> None:
        context, order = view.context, labelled(view.context, rows)
        self.settings = scoring, output.index, digest(rows)
        self.rows = np.sort(order[:REFITTED_ROWS])
        self._context = context
        self.total = len(context.table if rows is None else rows)
        self.result: Elimination | None = None
        self.error: str | None = None
        self.stopping = False
        self._view = view
        step = -(-len(context.model.columns) // MOST_COUNTS)
        steps = elimination_steps(context, scoring, 5, step, output.label, self.rows, self._stopped)
        self.thread = threading.Thread(target=self._run, args=[steps], name="whyglass-refitting")
        self.thread.start()

    def _stopped(self) -> bool:
        wanted = threading.main_thread().is_alive() and not self._view._tenure.deserted
        return self.stopping or not wanted

    def _run(self, steps: Iterator[Elimination]) -> None:
        try:
            for result in steps:
                self.result = result
        except Exception as error:
            self.error = error_text(error, self._context)
