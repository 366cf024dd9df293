"""What whyglass knows of a model's last step: its outputs, and the scale on which it adds up."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy.special import expit, softmax

from whyglass.arrays import Floats

Scale = Literal["prediction", "log-odds", "log", "raw"]
Kind = Literal["probability", "score", "value"]


@dataclass(frozen=True)
class Link:
    """The way from margins to predictions.

    ``inverse`` is elementwise and never decreasing, unless ``joint``: then it needs the margins
    of all outputs, along the last axis.
    """

    scale: Scale
    inverse: Callable[[Floats], Floats]
    joint: bool = False


IDENTITY = Link("prediction", np.asarray)
LOGIT = Link("log-odds", expit)
LOG = Link("log", np.exp)
SOFTMAX = Link("raw", partial(softmax, axis=-1), joint=True)


@dataclass(frozen=True)
class Head:
    """A final estimator, booster or function, called on the input that it takes itself.

    Attributes
    ----------
    predict
        The model's own answer, with one column for each output. A classifier has one for each
        class, even when there are two.
    kind
        Whether that answer is class probabilities, class scores, or values in the target's units.
    outputs
        Class labels or output names; by default the outputs are numbered.
    margin
        The model's own answer before ``link``, in the same shape. A binary classifier's margins
        are ``[-z, z]``. None when the link is the identity.
    classify
        The model's own choice of label; by default the largest output is chosen.
    guessed
        Whether the model is taken for a classifier only because it returns probabilities.
    """

    predict: Callable[[Any], Any]
    kind: Kind = "value"
    outputs: tuple[Hashable, ...] | None = None
    link: Link = IDENTITY
    margin: Callable[[Any], Any] | None = None
    classify: Callable[[Any], Any] | None = None
    guessed: bool = False


def both_classes(margin: Any) -> Floats:
    """Margins with a column for each class, where a binary model gives only the second's."""
    margin = np.asarray(margin, dtype=np.float64).reshape(len(margin), -1)
    return np.hstack([-margin, margin]) if margin.shape[1] == 1 else margin
