"""A model as a function of the user's table."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyglass.arrays import Floats, Ints
from whyglass.data.names import listing
from whyglass.data.table import Table
from whyglass.models import heads
from whyglass.models.answers import as_outputs
from whyglass.models.guessing import with_outputs
from whyglass.models.head import IDENTITY, Head
from whyglass.models.inputs import input_columns, wants_array
from whyglass.models.locks import in_this_process, lock_of
from whyglass.models.output import Output
from whyglass.models.unwrapping import require_usable, unwrap
from whyglass.models.watch import Watch

PROBE_ROWS = 8
# How many rows show whether a model has changed. A function may pay dearly for each.
WATCHED_ROWS = 128
WATCHED_ROWS_OF_FUNCTION = 32


class Model:
    """Calls a model on tables, in bounded batches and from one thread at a time.

    Attributes
    ----------
    estimator
        The model as the user gave it.
    steps, final
        The transformers of a Pipeline, and the estimator after them.
    columns
        The positions of the table's columns that the model takes, in its order.
    outputs
        Class labels, or the names of the outputs.
    lock
        Held during every call of the model or of its steps, by whichever explainer.
    watch
        Notices a change in the model's answers.
    """

    def __init__(self, estimator: Any, table: Table, y: Any = None) -> None:
        self.estimator = estimator
        self.steps, self.final = unwrap(estimator)
        require_usable(self.final)
        first = [*self.steps, self.final][0]
        self.columns = input_columns(first, table)
        self._wants_array = wants_array(first, table)
        self.lock = lock_of(self.final, *self.steps)
        with self.lock, in_this_process():
            self._meet(heads.head(self.final), table, y)

    def _meet(self, head: Head, table: Table, y: Any) -> None:
        probe, answer, predictions = self._probe(head, table)
        head = with_outputs(head, self.final, answer, predictions, y)
        self.outputs: tuple[Hashable, ...] = head.outputs or ()
        if len(self.outputs) != predictions.shape[1]:
            raise ValueError(
                f"The model has {len(self.outputs)} classes but returned {predictions.shape[1]} "
                "numbers for each row. Wrap it in a function that returns one for each class."
            )
        self.head = head if self._link_holds(head, probe, predictions) else _without_link(head)
        self.kind, self.link = self.head.kind, self.head.link
        self.watch = Watch(partial(self._ask, probe), predictions)

    @property
    def is_classifier(self) -> bool:
        return self.kind != "value"

    def feed(self, table: Table, spare: bool = False) -> Any:
        """The rows as the whole model takes them, which it is free to overwrite.

        They are copied, unless the table is ``spare``: made for this call alone.
        """
        if self.columns != list(range(table.width)):
            table = table.select(self.columns)
        rows = (table if spare else table.take(slice(None))).native
        if isinstance(rows, pd.DataFrame):
            rows.index = pd.RangeIndex(len(rows))  # perturbed rows would repeat their labels
        return rows.to_numpy().copy() if self._wants_array else rows

    def transform(self, table: Table) -> Any:
        """The rows as the final estimator takes them."""
        self.watch.note()
        with self.lock, in_this_process():
            rows = self._transform(table)
            # A step may reuse its buffer as soon as another thread has the lock.
            return rows.copy("K") if self.steps and isinstance(rows, np.ndarray) else rows

    def answer(self, inputs: Any, length: int, *, margin: bool = False) -> Floats:
        """The final estimator's predictions, or margins, for rows that `transform` gave."""
        function = self.head.margin if margin and self.head.margin else self.head.predict
        with self.lock, in_this_process():
            return as_outputs(function(inputs), length, len(self.outputs))

    def predict(self, table: Table, *, spare: bool = False) -> Floats:
        """Probabilities, scores or values: rows by outputs."""
        return self._batched(table, self.answer, spare)

    def evaluate(self, table: Table, output: Output, *, spare: bool = False) -> Floats:
        """One output for each row, on that output's scale."""
        margin = output.link is not IDENTITY
        return self._batched(
            table,
            lambda inputs, length: self.answer(inputs, length, margin=margin)[:, output.index],
            spare,
        )

    def classify(self, table: Table) -> Ints:
        """For each row, the position in ``outputs`` of the label that the model itself picks."""
        classify = self.head.classify
        if classify is None:
            return self.predict(table).argmax(axis=1)
        position = {label: k for k, label in enumerate(self.outputs)}

        def positions(inputs: Any, length: int) -> Ints:
            picked = np.ravel(classify(inputs))
            self._check_labels(picked, length)
            labels, codes = np.unique(picked, return_inverse=True)
            return np.array([position[label] for label in labels])[codes]

        return self._batched(table, positions)

    def check(self, method: str, answer: NDArray[Any], length: int) -> None:
        """Refuse what one of the estimator's own methods gave, unless it suits ``length`` rows."""
        if method == "predict" and self.head.classify and answer.size == len(answer):
            self._check_labels(answer.ravel(), length)
        elif answer.dtype.kind == "f" and answer.ndim <= 2:
            of_classes = method == "predict_proba" and self.is_classifier
            as_outputs(answer, length, len(self.outputs) if of_classes else None)

    def _check_labels(self, picked: NDArray[Any], length: int) -> None:
        labels = pd.unique(picked).tolist()
        if len(picked) != length or not set(self.outputs).issuperset(labels):
            raise ValueError(
                f"The model's predict must return one of {listing(self.outputs)} for each of "
                f"{length} rows. It returned {len(picked)}, among {listing(labels)}."
            )

    def _batched(
        self, table: Table, function: Callable[[Any, int], Any], spare: bool = False
    ) -> Any:
        self.watch.note()
        parts = []
        for batch in [table] if len(table) <= table.call_size else table.batches(table.call_size):
            with self.lock, in_this_process():
                parts.append(
                    function(self._transform(batch, spare or batch is not table), len(batch))
                )
        return np.concatenate(parts)

    def _transform(self, table: Table, spare: bool = False) -> Any:
        return _through(self.steps, self.feed(table, spare))

    def _ask(self, table: Table) -> Floats:
        """The predictions of the model as it is now: a search or a Pipeline may have new parts."""
        with self.lock, in_this_process():
            steps, final = unwrap(self.estimator)
            head = self.head if final is self.final else heads.head(final)
            answer = head.predict(_through(steps, self.feed(table)))
            return as_outputs(answer, len(table), len(self.outputs))

    def _probe(self, head: Head, table: Table) -> tuple[Table, Any, Floats]:
        """Some rows that the model takes, with its answer as it gave it and as numbers."""
        probe = _varied(table, WATCHED_ROWS_OF_FUNCTION if callable(self.final) else WATCHED_ROWS)
        with suppress(Exception):  # A model may refuse some rows, and still be of use on others.
            answer = head.predict(self._transform(probe))
            return probe, answer, as_outputs(answer, len(probe))
        probe = table.take(slice(PROBE_ROWS))
        try:
            answer = head.predict(self._transform(probe))
        except Exception as error:
            error.add_note("The model raised this on the first rows of X. Pass X as it takes it.")
            raise
        return probe, answer, as_outputs(answer, len(probe))

    def _link_holds(self, head: Head, probe: Table, predictions: Floats) -> bool:
        """A subclass may predict otherwise than the library whose margins it inherits."""
        if head.margin is None:
            return True
        margins = as_outputs(head.margin(self._transform(probe)), len(probe))
        return margins.shape == predictions.shape and np.allclose(
            head.link.inverse(margins), predictions, rtol=1e-4, atol=1e-6
        )


def _through(steps: list[Any], rows: Any) -> Any:
    for step in steps:
        rows = step.transform(rows)
    return rows


def _varied(table: Table, count: int) -> Table:
    """The first rows, then rows made of cells from all over the table.

    Real rows alone would not do: any two fully grown trees agree on their training rows.
    """
    first = np.arange(min(PROBE_ROWS, len(table)))
    count = max(len(first), min(count, table.batch_size))
    rng = np.random.default_rng(0)
    pool = table.take(np.append(first, rng.integers(len(table), size=count - len(first))))
    sources = rng.integers(count, size=(count, table.width))
    sources[first] = first[:, None]
    return pool.mix(sources)


def _without_link(head: Head) -> Head:
    return replace(head, link=IDENTITY, margin=None)
