"""One row's SHAP values, as the force bar and the waterfall take them."""

from dataclasses import dataclass

from whyglass.arrays import Floats
from whyglass.models.output import Output


@dataclass(frozen=True)
class Contributions:
    """``labels`` read ``age = 52``; ``row`` is the row's label in the user's index."""

    labels: list[str]
    values: Floats
    stderr: Floats
    base: float
    prediction: float
    output: Output
    row: str
