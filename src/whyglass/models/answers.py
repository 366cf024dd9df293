"""Checking what a model returns."""

from typing import Any

import numpy as np

from whyglass.arrays import Floats


def as_outputs(answer: Any, length: int, width: int | None = None) -> Floats:
    """A model's answer for ``length`` inputs as finite numbers, one column for each output.

    It is a copy, because a model may reuse its buffer. ``width`` is the number of its outputs.
    """
    if hasattr(answer, "detach"):  # a tensor that carries gradients
        answer = answer.detach()
    try:
        numbers = np.asarray(answer, dtype=np.float64).copy()
    except TypeError, ValueError:
        raise TypeError(
            "The model must return numbers. For a classifier, pass the estimator itself or its "
            "predict_proba, not a function that returns labels."
        ) from None
    if numbers.ndim not in (1, 2) or len(numbers) != length or numbers.size == 0:
        raise ValueError(
            f"The model returned shape {numbers.shape} for {length} inputs. It must return one "
            "number, or one row of numbers, for each."
        )
    numbers = numbers.reshape(length, -1)
    if width not in (None, numbers.shape[1]):
        raise ValueError(
            f"The model returned {numbers.shape[1]} numbers for each input, but it has {width} "
            "classes or outputs. It must return one for each."
        )
    if not np.isfinite(numbers).all():
        bad = int((~np.isfinite(numbers)).any(axis=1).sum())
        raise ValueError(
            f"The model returned NaN or infinity for {bad} of {length} inputs. It must return a "
            "finite number for each, missing values included."
        )
    return numbers
