"""Everything that the methods share: the model, the data and the user's choices."""

import operator
import threading
from collections.abc import Callable, Hashable
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_integer

from whyglass.arrays import Floats
from whyglass.data.column import Column
from whyglass.data.names import listing, unknown
from whyglass.data.sampling import sample_rows, spread_rows
from whyglass.data.table import Table
from whyglass.data.tables import as_table, conform, unpacked
from whyglass.data.truth import read_truth
from whyglass.models.head import IDENTITY
from whyglass.models.inputs import fitted_names
from whyglass.models.model import Model
from whyglass.models.output import Output, find_output, output_name
from whyglass.models.unwrapping import require_usable, unwrap

ScaleChoice = Literal["auto", "prediction"]

BACKGROUND_ROWS = 256
BACKGROUND_CANDIDATES = 10_000


class Context:
    """One model and its data, checked. Safe to use from several threads.

    Attributes
    ----------
    table, given
        The rows that methods work on, and X itself. They differ where only some columns are
        offered.
    y
        The true labels or values by position, or None. Two-dimensional for several targets.
    follows_cover
        Whether absent columns follow the trees' training rows rather than a background.
    """

    def __init__(
        self,
        model: Any,
        X: Any,
        y: Any = None,
        *,
        background: Any = None,
        target: Hashable | None = None,
        scale: ScaleChoice = "auto",
        random_state: int = 0,
    ) -> None:
        self.table = self.given = as_table(_with_names(unpacked(X), model))
        self.y, self.units = read_truth(y, self.table.index)
        self.model = Model(model, self.table, self.y)
        self.seed = operator.index(random_state)
        self.scale = scale
        self.target = target
        self._cache: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.RLock] = {}
        self.follows_cover = isinstance(background, str)
        if self.follows_cover and background != "tree_path":
            raise ValueError(f"background takes rows like X, or 'tree_path', not {background!r}.")
        if background is not None and not self.follows_cover:
            self._cache["background"] = conform(background, self.table, "background")
        self.output()
        self._check_labels()

    def cached[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """What ``compute`` returns, computed once for each key."""
        with self._locks.setdefault(key, threading.RLock()):
            if key not in self._cache:
                self._cache[key] = compute()
            return self._cache[key]

    @property
    def background(self) -> Table:
        """The rows from which absent columns are taken."""
        return self.cached("background", self._default_background)

    @property
    def hides_columns(self) -> bool:
        """Whether the last column of ``table`` stands for those of X that are not offered."""
        return self.given is not self.table

    def column(self, position: int) -> Column:
        return self.cached(("column", position), lambda: self.table.column(position))

    def output(self, target: Hashable | None = None, scale: ScaleChoice | None = None) -> Output:
        """The output to explain; what is not given is as the explainer was told."""
        model, scale = self.model, scale or self.scale
        model.watch.note()  # Every number of the model's is of an output, remembered ones too.
        if scale not in ("auto", "prediction"):
            raise ValueError(unknown("scale", scale, ["auto", "prediction"]))
        target = self.target if target is None else target
        index = find_output(model.outputs, model.kind, target, model.head.guessed)
        label = model.outputs[index]
        unit = self.units[index] if len(self.units) == len(model.outputs) else None
        name = output_name(label, model.kind, len(model.outputs) == 1, unit)
        return Output(index, label, name, model.kind, model.link if scale == "auto" else IDENTITY)

    def rows(self, rows: Any = None) -> Table:
        """A ``rows`` argument as a table: all of X, or other rows like it."""
        return self.table if rows is None else conform(rows, self.table, "rows")

    def row(self, row: Any) -> Table:
        """A ``row`` argument, a position in X or a one-row table, as a table."""
        if is_integer(row):
            if not -len(self.table) <= row < len(self.table):
                raise IndexError(
                    f"There is no row at position {row}: X has {len(self.table)} rows."
                )
            return self.table.take([int(row)])
        table = conform(row, self.table, "row")
        if len(table) != 1:
            raise ValueError(
                f"row must be one row, or its position in X; it has {len(table)} rows."
            )
        return table

    def known_predictions(self, rows: Table) -> Floats | None:
        """The model's answers for ``rows``, if they are X and it has given them already."""
        return self._cache.get("predictions") if rows is self.table else None

    def require_y(self, purpose: str) -> NDArray[Any]:
        """The truth, for a method that cannot do without it."""
        if self.y is None:
            raise ValueError(f"{purpose} needs the true values. Pass y along with the model and X.")
        return self.y

    def _default_background(self) -> Table:
        if len(self.table) <= BACKGROUND_ROWS:
            return self.table
        candidates = sample_rows(len(self.table), BACKGROUND_CANDIDATES, self.seed)
        if len(candidates) == len(self.table):
            predictions = self.cached("predictions", lambda: self.model.predict(self.table))
        else:
            predictions = self.model.predict(self.table.take(candidates))
        keys = predictions[:, 0]
        if self.model.is_classifier and predictions.shape[1] > 2:
            # One background serves every class: order by class, then by confidence in it.
            order = np.lexsort([predictions.max(axis=1), predictions.argmax(axis=1)])
            keys = np.argsort(order).astype(np.float64)
        return self.table.take(candidates[spread_rows(keys, BACKGROUND_ROWS)])

    def _check_labels(self) -> None:
        if self.y is None:
            return
        outputs = self.model.outputs
        if self.y.ndim > 1 and self.y.shape[1] > len(outputs):
            raise ValueError(
                f"y has {self.y.shape[1]} columns, but the model has {len(outputs)} output(s). "
                "Pass only what the model predicts."
            )
        if self.y.ndim > 1 or not self.model.is_classifier:
            return
        seen = pd.unique(self.y).tolist()
        if set(self.model.outputs).isdisjoint(label for label in seen if pd.notna(label)):
            raise ValueError(
                f"y holds {listing(seen)}, but the model's classes are "
                f"{listing(self.model.outputs)}. Pass y coded as it was for fitting."
            )


def _with_names(X: Any, model: Any) -> Any:
    """An array's columns take the names that the model was fitted with."""
    if type(X) is not np.ndarray or X.ndim != 2:
        return X
    steps, final = unwrap(model)
    require_usable(final)
    names = fitted_names([*steps, final][0])
    if names is None or len(names) != X.shape[1]:
        return X
    return pd.DataFrame(X, columns=names).infer_objects()
