"""A model as a function of the user's table."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.models import heads
from whyglass.models.answers import as_outputs
from whyglass.models.head import IDENTITY, Head
from whyglass.models.inputs import input_columns, wants_array
from whyglass.models.output import Output
from whyglass.models.unwrapping import require_usable, unwrap

PROBE_ROWS = 8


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
        Held during every call of the model or of its steps.
    """

    def __init__(self, estimator: Any, table: Table) -> None:
        self.estimator = estimator
        self.steps, self.final = unwrap(estimator)
        require_usable(self.final)
        first = [*self.steps, self.final][0]
        self.columns = input_columns(first, table)
        self._wants_array = wants_array(first, table)
        self.lock = threading.RLock()
        head = heads.head(self.final)
        probe = table.take(slice(PROBE_ROWS))
        try:
            inputs = self.transform(probe)
            answer = head.predict(inputs)
        except Exception as error:
            error.add_note("The model raised this on the first rows of X. Pass X as it takes it.")
            raise
        predictions = as_outputs(answer, len(probe))
        names: Any = head.outputs or getattr(answer, "columns", range(predictions.shape[1]))
        self.outputs: tuple[Hashable, ...] = tuple(names)
        if len(self.outputs) != predictions.shape[1]:
            raise ValueError(
                f"The model has {len(self.outputs)} classes but returned {predictions.shape[1]} "
                "numbers for each row. Wrap it in a function that returns one for each class."
            )
        self.head = head if self._link_holds(head, probe, predictions) else _without_link(head)
        self.kind, self.link = self.head.kind, self.head.link

    @property
    def is_classifier(self) -> bool:
        return self.kind != "value"

    def feed(self, table: Table) -> Any:
        """A copy of the rows as the whole model takes them, which it is free to overwrite."""
        if self.columns != list(range(table.width)):
            table = table.select(self.columns)
        rows = table.take(slice(None)).native
        if isinstance(rows, pd.DataFrame):
            rows.index = pd.RangeIndex(len(rows))  # perturbed rows would repeat their labels
        return rows.to_numpy().copy() if self._wants_array else rows

    def transform(self, table: Table) -> Any:
        """The rows as the final estimator takes them."""
        rows = self.feed(table)
        with self.lock:
            for step in self.steps:
                rows = step.transform(rows)
        return rows

    def answer(self, inputs: Any, length: int, *, margin: bool = False) -> Floats:
        """The final estimator's predictions, or margins, for rows that `transform` gave."""
        function = self.head.margin if margin and self.head.margin else self.head.predict
        with self.lock:
            return as_outputs(function(inputs), length)

    def predict(self, table: Table) -> Floats:
        """Probabilities, scores or values: rows by outputs."""
        return self._batched(table, self.answer)

    def evaluate(self, table: Table, output: Output) -> Floats:
        """One output for each row, on that output's scale."""
        margin = output.link is not IDENTITY
        return self._batched(
            table,
            lambda inputs, length: self.answer(inputs, length, margin=margin)[:, output.index],
        )

    def classify(self, table: Table) -> Ints:
        """For each row, the position in ``outputs`` of the label that the model itself picks."""
        classify = self.head.classify
        if classify is None:
            return self.predict(table).argmax(axis=1)
        position = {label: k for k, label in enumerate(self.outputs)}

        def positions(inputs: Any, _: int) -> Ints:
            with self.lock:
                labels, codes = np.unique(np.ravel(classify(inputs)), return_inverse=True)
            return np.array([position[label] for label in labels])[codes]

        return self._batched(table, positions)

    def _batched(self, table: Table, function: Callable[[Any, int], Any]) -> Any:
        batches = [table] if len(table) <= table.batch_size else table.batches()
        return np.concatenate([function(self.transform(batch), len(batch)) for batch in batches])

    def _link_holds(self, head: Head, probe: Table, predictions: Floats) -> bool:
        """A subclass may predict otherwise than the library whose margins it inherits."""
        if head.margin is None:
            return True
        margins = as_outputs(head.margin(self.transform(probe)), len(probe))
        return margins.shape == predictions.shape and np.allclose(
            head.link.inverse(margins), predictions, rtol=1e-4, atol=1e-6
        )


def _without_link(head: Head) -> Head:
    return replace(head, link=IDENTITY, margin=None)
