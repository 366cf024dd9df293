"""The prediction that the user wants, and how far a row is from it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from whyglass.arrays import Bools, Floats
from whyglass.data.column import value_text
from whyglass.data.names import unknown
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.models.members import picks_classes
from whyglass.models.model import Model
from whyglass.models.output import Output


@dataclass(frozen=True)
class Goal:
    """A range for ``output``, ends included; or, without ``bounds``, the class at ``index``."""

    output: Output
    text: str
    index: int
    bounds: tuple[float, float] | None = None

    def gaps(self, model: Model, rows: Table) -> Floats:
        """How far each prediction has to rise, or if negative to fall. Zero is no distance."""
        predictions = model.predict(rows)
        own = predictions[:, self.index]
        if self.bounds is not None:
            return np.clip(own, *self.bounds) - own
        rival = np.delete(predictions, self.index, axis=1).max(axis=1)
        if model.kind != "score":
            # Progress from one in a million to one in a thousand is progress.
            own, rival = np.log(np.maximum([own, rival], 1e-300))
        return np.maximum(rival - own, 0)

    def reached(self, model: Model, rows: Table) -> Bools:
        """The model's own verdict, which for a class need not follow its probabilities."""
        if self.bounds is None:
            return model.classify(rows) == self.index
        return self.gaps(model, rows) == 0


def read_goal(context: Context, to: Any, target: Hashable | None) -> Goal:
    """The ``to`` argument, checked."""
    model = context.model
    if isinstance(to, tuple | list | np.ndarray):
        output = context.output(target, "prediction")
        low, high = _read_range(to, output)
        return Goal(output, _range_text(output.name, low, high), output.index, (low, high))
    if not picks_classes(model, context.table):
        raise ValueError(
            f"The model predicts numbers, so to takes a (low, high) range, not {to!r}. "
            "None leaves an end open."
        )
    if to not in model.outputs:
        raise ValueError(f"{unknown('class', to, model.outputs)} Or give a (low, high) range.")
    wanted = context.output(to, "prediction")
    shown = wanted if target is None else context.output(target, "prediction")
    return Goal(shown, f"the class {wanted.label}", wanted.index)


def usual_class(context: Context, row: Table, target: int) -> int:
    """The target class if the row lacks it, and otherwise the likeliest of the others."""
    if context.model.classify(row)[0] != target:
        return target
    likeliest = np.argsort(-context.model.predict(row)[0], kind="stable")
    return int(likeliest[likeliest != target][0])


def usual_range(context: Context, row: Table, target: int) -> tuple[float | None, float | None]:
    """Beyond a round number half a standard deviation off, on the side where most rows are."""
    model = context.model
    own = float(model.predict(row)[0, target])
    usual = context.cached("background predictions", lambda: model.predict(context.background))
    step = float(usual[:, target].std()) / 2 or abs(own) / 10 or 1.0
    down = own > np.median(usual[:, target])
    end = round(own - step if down else own + step, -math.floor(math.log10(step / 2)))
    if model.kind == "probability":
        end = min(max(end, 0.0), 1.0)
    return (None, end) if down else (end, None)


def _read_range(to: Any, output: Output) -> tuple[float, float]:
    if len(to) != 2 or not all(end is None or isinstance(end, Real) for end in to):
        raise ValueError(f"A range is (low, high), each a number or None, not {to!r}.")
    low = -math.inf if to[0] is None else float(to[0])
    high = math.inf if to[1] is None else float(to[1])
    if not low <= high or low == math.inf or high == -math.inf:
        raise ValueError(f"The range {to!r} is empty. Give (low, high), the lower end first.")
    if output.kind == "probability" and (low > 1 or high < 0):
        raise ValueError(f"{output.name} lies between 0 and 1, so it cannot reach {to!r}.")
    return low, high


def _range_text(name: str, low: float, high: float) -> str:
    name = f"a {name}" if name.startswith(("predict", "score")) else name
    if high == math.inf:
        return name if low == -math.inf else f"{name} of at least {value_text(low)}"
    if low == -math.inf:
        return f"{name} of at most {value_text(high)}"
    return f"{name} from {value_text(low)} to {value_text(high)}"
