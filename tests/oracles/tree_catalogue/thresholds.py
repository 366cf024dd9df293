"""Rows at and next to a model's thresholds, which are found without whyglass's readers."""

import json

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import xgboost
from scipy import sparse


def on_thresholds(model, X, n_splits=12):
    """Rows of ``X``'s type and dtypes, each with one cell moved to or next to a threshold.

    Each of up to ``n_splits`` splits gives six rows: the threshold and its two neighbours, in
    float64 and in float32. A model without numeric splits gives the first rows of ``X``.
    """
    splits = sorted({(int(c), float(t)) for c, t in _splits(model) if abs(t) < 1e30})
    splits = [(column, threshold) for column, threshold in splits if _is_numeric(X, column)]
    # The thresholds around zero are where the libraries' rules differ most.
    order = np.random.default_rng(0).permutation(len(splits))
    order = sorted(order, key=lambda k: abs(splits[k][1]) > 1e-30)[:n_splits]
    cells = [(splits[k][0], value) for k in order for value in _around(splits[k][1])]
    rows = np.arange(len(cells) or 6) % X.shape[0]
    if sparse.issparse(X):
        moved = X.tocsr()[rows].tolil()
        for row, (column, value) in enumerate(cells):
            moved[row, column] = value
        return type(X)(moved)
    if isinstance(X, np.ndarray):
        moved = X[rows]
        for row, (column, value) in enumerate(cells):
            moved[row, column] = value
        return moved
    moved = X[rows] if isinstance(X, pl.DataFrame) else X.iloc[rows].copy()
    for row, (column, value) in enumerate(cells):
        if isinstance(X, pl.DataFrame):
            moved[row, column] = value if X.dtypes[column].is_float() else int(value)
        else:
            moved.iloc[row, column] = X.dtypes.iloc[column].type(value)
    return moved


def _around(threshold):
    return [
        float(np.nextafter(kind(threshold), kind(towards)))
        for kind in (np.float64, np.float32)
        for towards in (-np.inf, threshold, np.inf)
    ]


def _is_numeric(X, column):
    if isinstance(X, pl.DataFrame):
        return X.dtypes[column].is_numeric()
    return not isinstance(X, pd.DataFrame) or X.dtypes.iloc[column].kind in "iuf"


def _nested(node):
    """Every dictionary within a parsed JSON document."""
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _nested(child)


def _splits(model):
    """Pairs of an input column and a threshold."""
    if isinstance(model, xgboost.XGBModel | xgboost.Booster):
        booster = model if isinstance(model, xgboost.Booster) else model.get_booster()
        trees = [own for own in _nested(json.loads(booster.save_raw("json"))) if "parents" in own]
        fields = "split_indices", "split_conditions", "left_children", "split_type"
        nodes = [node for tree in trees for node in zip(*map(tree.get, fields), strict=True)]
        return [(c, np.float32(t)) for c, t, left, kind in nodes if left > 0 and not kind]
    if isinstance(model, lightgbm.LGBMModel | lightgbm.Booster):
        dump = (model if isinstance(model, lightgbm.Booster) else model.booster_).dump_model()
        nodes = [node for node in _nested(dump) if node.get("decision_type") == "<="]
        return [(node["split_feature"], node["threshold"]) for node in nodes]
    if isinstance(model, catboost.CatBoost):
        return [(column, t) for column, borders in model.get_borders().items() for t in borders]
    if hasattr(model, "_predictors"):
        nodes = np.concatenate([tree.nodes for trees in model._predictors for tree in trees])
        nodes = nodes[(nodes["is_leaf"] == 0) & (nodes["is_categorical"] == 0)]
        columns = np.arange(model.n_features_in_)
        if model.is_categorical_ is not None:
            columns = np.r_[columns[model.is_categorical_], columns[~model.is_categorical_]]
        return zip(columns[nodes["feature_idx"]], nodes["num_threshold"], strict=True)
    members = [model] if hasattr(model, "tree_") else np.ravel(model.estimators_)
    drawn = getattr(model, "estimators_features_", [range(model.n_features_in_)] * len(members))
    return [
        (columns[feature], threshold)
        for member, columns in zip(members, drawn, strict=True)
        for feature, threshold in zip(member.tree_.feature, member.tree_.threshold, strict=True)
        if feature >= 0
    ]
