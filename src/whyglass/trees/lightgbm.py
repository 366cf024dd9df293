"""LightGBM's wrappers and boosters."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from scipy import sparse

from whyglass.arrays import Floats, Ints
from whyglass.trees.assemble import Nodes, assemble, boosted, count_splits, starts
from whyglass.trees.columns import is_frame, numbers
from whyglass.trees.format import Ensemble, Importance, UnreadableTrees
from whyglass.trees.levels import LevelSplits, set_bits

# LightGBM takes magnitudes up to this for zero.
_ZERO = float(np.float32(1e-35))

# A column gives one feature for each way in which a split can read it.
_AS_NUMBER, _ZERO_AS_MISSING, _AS_LEVEL = _READINGS = range(3)


class Task(NamedTuple):
    """What a LightGBM model predicts."""

    booster: lightgbm.Booster
    objective: str  # "sqrt" for any regression on the target's square root
    n_margins: int
    classifies: bool
    factor: float  # from the library's raw score to the margin

    @property
    def binary(self) -> bool:
        """Whether one margin stands for two classes."""
        return self.classifies and self.n_margins == 1


def describe(model: Any) -> Task | None:
    """The task of a wrapper or booster; None for any other object of the library."""
    if not isinstance(model, lightgbm.LGBMModel | lightgbm.Booster):
        return None
    booster = model if isinstance(model, lightgbm.Booster) else model.booster_
    header = _fields(booster.model_to_string(num_iteration=1).partition("\n\n")[0])
    objective, *words = header.get("objective", ["custom"])[0].split()
    options = dict(word.partition(":")[::2] for word in words)
    factor = float(options.get("sigmoid", 1))
    if "average_output" in header:
        # A random forest predicts from the mean of its trees, yet its raw score is their sum.
        factor /= (
            booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
        )
    classifies = isinstance(model, lightgbm.LGBMClassifier) or (
        model is booster and objective in ("binary", "multiclass", "multiclassova")
    )
    objective = "sqrt" if "sqrt" in options else objective
    return Task(booster, objective, booster.num_model_per_iteration(), classifies, factor)


def read(model: Any) -> Ensemble | None:
    """The trees that the model's own ``predict`` uses."""
    task = describe(model)
    if task is None:
        return None
    fields = _fields(task.booster.model_to_string().partition("\nend of trees\n")[0])
    n_leaves = _parse(fields["num_leaves"], np.intp)
    # Each tree is laid out as its splits and then its leaves.
    is_split = np.repeat(
        np.tile([True, False], len(n_leaves)), np.column_stack([n_leaves - 1, n_leaves]).ravel()
    )
    nodes = _nodes(fields, n_leaves, is_split)
    n_columns = task.booster.num_feature()
    source = np.repeat(np.arange(n_columns), len(_READINGS))

    def importance() -> Importance:
        gain = _spread(is_split, _parse(fields["split_gain"], float), 0)
        return count_splits(nodes, gain, source, n_columns)

    if "1" in fields["is_linear"]:
        raise UnreadableTrees("its leaves are linear models", importance)
    value = _spread(is_split, 0, _parse(fields["leaf_value"], float) * task.factor)
    tree_output = np.arange(len(n_leaves)) % task.n_margins
    leaves = boosted(value, np.zeros(task.n_margins), tree_output, task.binary)
    return assemble(nodes, leaves, partial(_features, model, task.booster), source, importance)


def _fields(text: str) -> defaultdict[str, list[str]]:
    """The text after each ``name=``, with an entry for each time that the name occurs."""
    fields = defaultdict(list)
    for line in text.split("\n"):
        name, _, rest = line.partition("=")
        fields[name].append(rest)
    return fields


def _parse(lines: list[str], dtype: Any) -> Any:
    return np.fromstring(" ".join(lines).strip(), dtype, sep=" ")


def _spread(is_split: Any, at_splits: Any, at_leaves: Any) -> Any:
    result = np.empty(len(is_split), np.result_type(at_splits, at_leaves))
    result[is_split], result[~is_split] = at_splits, at_leaves
    return result


def _nodes(fields: dict[str, list[str]], n_leaves: Ints, is_split: Any) -> Nodes:
    first_leaf = np.repeat(n_leaves - 1, n_leaves - 1)

    def children(name: str) -> Ints:
        child = _parse(fields[name], np.intp)
        return _spread(is_split, np.where(child < 0, first_leaf + ~child, child), -1)

    threshold = _parse(fields["threshold"], float)
    decision = _parse(fields["decision_type"], np.intp)
    by_level, default_left, missing_type = decision & 1 > 0, decision & 2 > 0, decision >> 2 & 3
    # A split that knows no missing values compares NaN as if it were zero.
    missing_left = np.where(missing_type == 0, threshold >= 0, default_left) & ~by_level
    reading = np.select([by_level, missing_type == 1], [_AS_LEVEL, _ZERO_AS_MISSING], _AS_NUMBER)
    feature = _parse(fields["split_feature"], np.intp) * len(_READINGS) + reading
    counts = _parse(fields["internal_count"], float), _parse(fields["leaf_count"], float)

    levels = None
    if by_level.any():
        tree = np.repeat(np.arange(len(n_leaves)), n_leaves - 1)[by_level]
        n_sets = _parse(fields["num_cat"], np.intp)
        node_of_set = np.empty(len(tree), dtype=np.intp)
        own_set = starts(n_sets)[tree] + threshold[by_level].astype(np.intp)
        node_of_set[own_set] = np.flatnonzero(is_split)[by_level]
        member_of, code = _members(fields)
        levels = LevelSplits(_spread(is_split, by_level, False), node_of_set[member_of], code)
    return Nodes(
        sizes=2 * n_leaves - 1,
        left=children("left_child"),
        right=children("right_child"),
        feature=_spread(is_split, feature, 0),
        threshold=_spread(is_split, threshold, 0),
        missing_left=_spread(is_split, missing_left, False),
        cover=_spread(is_split, *counts),
        levels=levels,
    )


def _members(fields: dict[str, list[str]]) -> tuple[Ints, Ints]:
    """Pairs of a set's number, counted over all trees, and a code in it."""
    # Each tree's boundaries start again from 0, which makes a step down between trees.
    n_words = np.diff(_parse(fields["cat_boundaries"], np.intp))
    n_words = n_words[n_words > 0]
    words = _parse(fields["cat_threshold"], np.uint32)
    filled = np.flatnonzero(words)
    row, bit = set_bits(words[filled, None])
    word = filled[row]
    member_of = np.searchsorted(np.cumsum(n_words), word, side="right")
    return member_of, 32 * (word - starts(n_words)[member_of]) + bit


def _features(model: Any, booster: lightgbm.Booster, X: Any, used: Ints) -> Floats:
    columns, reading = np.divmod(used, len(_READINGS))
    trained: dict[int, list[Any]] = {}
    if isinstance(X, pd.DataFrame) and booster.pandas_categorical is not None:
        places = [k for k, own in enumerate(X.dtypes) if isinstance(own, pd.CategoricalDtype)]
        if len(places) != len(booster.pandas_categorical):
            raise ValueError("The columns of dtype category are not those used in training.")
        trained = dict(zip(places, booster.pandas_categorical, strict=True))

    def codes(position: int, values: pd.Categorical) -> Any:
        found = pd.Index(trained.get(position, values.categories)).get_indexer(values.categories)
        return np.where(found < 0, np.nan, found)

    # An array of anything but floats is rounded to float32; a wrapper converts objects first.
    keeps_precision = (
        is_frame(X) or X.dtype == np.float64 or (X.dtype == object and model is not booster)
    )
    matrix = numbers(X, columns, np.float64 if keeps_precision else np.float32, codes=codes)
    is_zero = np.abs(matrix) <= _ZERO
    if not sparse.issparse(X):
        matrix[is_zero] = 0
    matrix[is_zero & (reading == _ZERO_AS_MISSING)] = np.nan
    matrix[:, reading == _AS_LEVEL] = np.trunc(matrix[:, reading == _AS_LEVEL])
    return matrix
