"""XGBoost's wrappers and boosters."""

from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import orjson
import pandas as pd
import xgboost
from scipy import sparse

from whyglass.arrays import Floats, Ints
from whyglass.trees.assemble import Nodes, assemble, boosted, count_splits, starts
from whyglass.trees.columns import numbers
from whyglass.trees.format import Ensemble, UnreadableTrees
from whyglass.trees.levels import LevelSplits

# Before 3.5, XGBoost looks for its missing value among a frame's codes, and then recodes them.
_CODES_CAN_BE_MISSING = [int(part) for part in xgboost.__version__.split(".")[:2]] < [3, 5]


class Task(NamedTuple):
    """What an XGBoost model predicts."""

    booster: xgboost.Booster
    objective: str
    n_margins: int
    classifies: bool  # whether it picks one class for each row
    has_trees: bool

    @property
    def binary(self) -> bool:
        """Whether one margin stands for two classes."""
        return self.classifies and self.n_margins == 1


def describe(model: Any) -> Task | None:
    """The task of a wrapper or booster; None for any other object of the library."""
    if not isinstance(model, xgboost.XGBModel | xgboost.Booster):
        return None
    booster = model if isinstance(model, xgboost.Booster) else model.get_booster()
    learner = orjson.loads(booster.save_config())["learner"]
    objective, shape = learner["objective"]["name"], learner["learner_model_param"]
    n_margins = max(int(shape["num_class"]), int(shape["num_target"]))
    two_classes = isinstance(model, xgboost.XGBClassifier) or (
        model is booster and objective.startswith("binary:")
    )
    classifies = objective.startswith("multi:") or (two_classes and n_margins == 1)
    has_trees = learner["gradient_booster"]["name"] != "gblinear"
    return Task(booster, objective, n_margins, classifies, has_trees)


def read(model: Any) -> Ensemble | None:
    """The trees that the model's own ``predict`` uses."""
    task = describe(model)
    if task is None or not task.has_trees:
        return None
    try:
        dump = orjson.loads(task.booster.save_raw("json"))["learner"]["gradient_booster"]
    except orjson.JSONDecodeError as error:
        raise UnreadableTrees("its trees hold numbers that are not finite") from error
    stored = dump.get("gbtree", dump)["model"]
    rounds = task.booster.num_boosted_rounds()
    # After early stopping a wrapper stops at the best round, and a bare booster does not.
    if model is not task.booster and hasattr(model, "best_iteration"):
        rounds = model.best_iteration + 1
    trees = stored["trees"][: stored["iteration_indptr"][rounds]]

    conditions = _gather(trees, "split_conditions", np.float32)
    nodes = _nodes(trees, conditions)
    value, tree_output = conditions.astype(np.float64), np.array(stored["tree_info"][: len(trees)])
    has_vectors = any("leaf_weights" in tree for tree in trees)
    if has_vectors:
        value = _vector_leaves(trees, nodes, task.n_margins)
    if dropout := stored.get("weight_drop", dump.get("weight_drop")):
        value = (value.T * np.repeat(dropout[: len(trees)], nodes.sizes)).T

    source = np.arange(task.booster.num_features())
    labels = [_labels(column) for column in stored.get("cats", {}).get("enc", [])]
    missing = np.float32(getattr(model, "missing", None))  # None becomes NaN
    is_level = np.zeros(len(source), dtype=bool)
    if nodes.levels is not None:
        is_level[nodes.feature[nodes.levels.by_level]] = True

    def features(X: Any, used: Ints) -> Floats:
        is_coded = np.zeros(len(used), dtype=bool)

        def codes(position: int, values: pd.Categorical) -> Any:
            is_coded[used == position] = True
            own = np.arange(len(values.categories))
            trained = _codes(labels[position], values) if labels else own
            return np.where((own == missing) & _CODES_CAN_BE_MISSING, np.nan, trained)

        matrix = numbers(X, used, np.float32, absent=np.nan, codes=codes)
        if not np.isnan(missing):
            matrix[(matrix == missing) & ~is_coded] = np.nan
        matrix[:, is_level[used]] = np.floor(matrix[:, is_level[used]])
        return matrix

    # One round shows the intercept, except that XGBoost 3.2 shifts it with each weighted tree.
    intercepts = _intercepts(task, rounds if dropout else min(rounds, 1))
    leaves = boosted(value, intercepts, None if has_vectors else tree_output, task.binary)
    gain = _gather(trees, "loss_changes", float)
    importance = partial(count_splits, nodes, gain, source, len(source))
    return assemble(nodes, leaves, features, source, importance)


def blank_row(task: Task) -> Any:
    """A row in which everything is missing, to put questions to the booster."""
    return sparse.csr_matrix((1, task.booster.num_features()), dtype=np.float32)


def _intercepts(task: Task, rounds: int) -> Floats:
    """Measured, since each objective has its own way from the stored score to a margin."""
    row, options = blank_row(task), {"iteration_range": (0, rounds), "validate_features": False}
    from_zero = xgboost.DMatrix(row, base_margin=np.zeros((1, task.n_margins)), nthread=1)
    trees_alone = task.booster.predict(from_zero, output_margin=True, **options)
    margins = task.booster.inplace_predict(row, predict_type="margin", **options)
    return np.subtract(margins, trees_alone, dtype=np.float64).ravel()


def _gather(trees: list[dict[str, Any]], field: str, dtype: Any) -> Any:
    return np.fromiter(chain.from_iterable(tree[field] for tree in trees), dtype)


def _nodes(trees: list[dict[str, Any]], conditions: Any) -> Nodes:
    sizes = np.array([len(tree["left_children"]) for tree in trees], dtype=np.intp)
    return Nodes(
        sizes=sizes,
        left=_gather(trees, "left_children", np.int32),
        right=_gather(trees, "right_children", np.int32),
        feature=_gather(trees, "split_indices", np.int64),
        # Between float32 numbers, `x < t` says that x is at most the number before t.
        threshold=np.nextafter(conditions, np.float32(-np.inf)),
        missing_left=_gather(trees, "default_left", bool),
        cover=_gather(trees, "sum_hessian", float),
        levels=_level_splits(trees, sizes),
        has_orphans=any(tree["tree_param"]["num_deleted"] != "0" for tree in trees),
    )


def _level_splits(trees: list[dict[str, Any]], sizes: Ints) -> LevelSplits | None:
    counts = [len(tree["categories_nodes"]) for tree in trees]
    if not any(counts):
        return None
    node = _gather(trees, "categories_nodes", np.intp) + np.repeat(starts(sizes), counts)
    return LevelSplits(
        by_level=_gather(trees, "split_type", bool),
        node=np.repeat(node, _gather(trees, "categories_sizes", np.intp)),
        code=_gather(trees, "categories", np.intp),
        members_left=False,
    )


def _vector_leaves(trees: list[dict[str, Any]], nodes: Nodes, n_margins: int) -> Floats:
    """Nodes by outputs. Such a leaf keeps its row of the tree's weights as its right child."""
    weights = _gather(trees, "leaf_weights", np.float32).reshape(-1, n_margins)
    n_rows = np.array([len(tree["leaf_weights"]) // n_margins for tree in trees])
    row = np.repeat(starts(n_rows), nodes.sizes) + np.where(nodes.left < 0, nodes.right, 0)
    return weights[row].astype(np.float64)


def _labels(stored: dict[str, Any]) -> list[Any]:
    """A column's levels in training, by code: numbers, or the bytes of texts."""
    if "offsets" not in stored:
        return stored["values"]
    field = "utf8_bytes" if "utf8_bytes" in stored else "values"  # renamed in XGBoost 3.5
    text = np.array(stored[field]).astype(np.uint8).tobytes()
    return [text[start:stop] for start, stop in pairwise(stored["offsets"])]


def _codes(known: list[Any], values: pd.Categorical) -> list[float]:
    """The training codes of a column's levels. An unknown level is refused if a row holds it."""
    keys = levels = values.categories.tolist()
    if known and isinstance(known[0], bytes):
        keys = [str(level).encode() for level in levels]
        if not set(keys) <= set(known):
            # XGBoost 3.2 cuts the bytes of a pandas column's labels at counts of characters.
            text, cuts = b"".join(keys), accumulate((len(str(one)) for one in levels), initial=0)
            cut = [text[start:stop] for start, stop in pairwise(cuts)]
            keys = cut if set(cut) <= set(known) else keys
    code = {key: position for position, key in enumerate(known)}
    for level, key in zip(levels, keys, strict=True):
        if key not in code and (values == level).any():
            raise ValueError(f"The model was not trained with the category {level!r}.")
    return [code.get(key, np.nan) for key in keys]
