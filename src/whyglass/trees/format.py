"""The one array format that every library's trees are read into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from whyglass.arrays import Bools, Floats, Ints


class Importance(NamedTuple):
    """Totals over all splits, with one entry for each input column of the estimator."""

    gain: Floats  # what the splits achieved in training, in the library's own measure
    cover: Floats  # the training weight that reached them
    frequency: Floats  # their number


class UnreadableTrees(Exception):
    """The model is not a sum of constant leaves over splits of one column; the text says why.

    Its splits can often be counted all the same: ``importance`` is then that of `Ensemble`.
    """

    def __init__(self, reason: str, importance: Callable[[], Importance] | None = None) -> None:
        super().__init__(reason)
        self.importance = importance


class Forest(NamedTuple):
    """One output of a model: ``intercept`` plus the value of one leaf from each tree.

    The node arrays run over all trees, and hold only nodes that a root reaches. They are
    C-contiguous, writable and exactly int32, float64 or bool, so that kernels compile once.

    With ``x`` the row's encoded value of ``feature``, the row goes left

    - if ``x`` is NaN: when ``missing_left``;
    - else if ``level_count`` is 0: when ``x <= threshold``;
    - else: when ``level_left[level_start + min(int(x), level_count - 1)]``. Codes are never
      negative, and a node's last entry stands for every code beyond it.

    A feature is split either by value or by level, never both.
    """

    roots: Ints
    left: Ints  # position of the child in these arrays; -1 at a leaf
    right: Ints
    feature: Ints  # column of the encoded matrix; 0 at a leaf
    threshold: Floats
    missing_left: Bools
    level_start: Ints
    level_count: Ints
    level_left: Bools
    cover: Floats  # the training weight that path-dependent SHAP follows
    value: Floats  # at a leaf, with every rate, weight, average and sign applied; else 0
    intercept: float


@dataclass(frozen=True)
class Ensemble:
    """A tree model, as forests over one encoded matrix.

    Attributes
    ----------
    forest
        From the position of an output (for a classifier, of a class, binary ones included) to
        its forest, on the scale on which the model adds up.
    encode
        From what the estimator's ``predict`` takes to a C-contiguous float64 matrix, rows by
        features. It applies the library's rounding, category codes and rules for missing
        values. Only features that some split uses are in it, so sparse input stays small.
    source
        For each feature, the position of the one input column from which it is computed.
    importance
        Counts the splits of the trees that the model predicts with, over all outputs.
    """

    forest: Callable[[int], Forest]
    encode: Callable[[Any], Floats]
    source: Ints
    importance: Callable[[], Importance]
