"""Round values that cover a column's range, dense where its data is."""

import numpy as np

from whyglass.arrays import Floats

# A column with this few values, each repeated, holds codes; a model may refuse any other value.
FEW_VALUES = 24


def round_values(sample: Floats, count: int, whole: bool) -> Floats:
    """At most ``count`` increasing values from the least of ``sample`` to its greatest.

    Half are spread evenly and half by quantile; each has no more digits than it needs to stand
    apart from its neighbours.
    """
    distinct = np.unique(sample)
    low, high = distinct[0], distinct[-1]
    if len(distinct) == 1 or len(distinct) <= min(FEW_VALUES, count, len(sample) / 3):
        return distinct
    if whole and high - low < count:
        return np.arange(low, high + 1)
    # Inverting the average of the two distributions keeps the gaps smooth.
    share = np.searchsorted(np.sort(sample), distinct) / len(sample)
    position = share / share[-1] + (distinct - low) / (high - low)
    values = np.interp(np.linspace(0, 2, count), position, distinct)
    gaps = np.maximum(np.gradient(values), np.spacing(np.abs(values)))
    digits = -np.floor(np.log10(gaps)).astype(int)
    if whole:
        digits = np.minimum(digits, 0)
    inner = [round(v, d) for v, d in zip(values[1:-1].tolist(), digits[1:-1].tolist(), strict=True)]
    return np.unique(np.clip([low, *inner, high], low, high)) + 0.0  # no negative zero
