"""Every public method and every request, with arguments that suit the patients."""

import dataclasses
from collections.abc import Mapping
from importlib import import_module

import numpy as np
import pandas as pd
from faults.patients import IMAGES, SEGMENTS, TEXTS, Classifier, Patient, X, y

import whyglass as wg
from whyglass.widgets.explorer import PANELS

METHODS = {
    "shap": lambda ex: ex.shap(X[:3]),
    "pdp": lambda ex: ex.pdp("a"),
    "pdp of a pair": lambda ex: ex.pdp(("a", "b")),
    "pdp of all": lambda ex: ex.pdp(),
    "pdp of classes": lambda ex: ex.pdp("a", classes=True),
    "ale": lambda ex: ex.ale("a"),
    "permutation_importance": lambda ex: ex.permutation_importance(n_repeats=2),
    "permutation_importance by log loss": lambda ex: ex.permutation_importance(
        scoring="neg_log_loss", n_repeats=2
    ),
    "cohort": lambda ex: ex.cohort((X.a > 2).to_numpy()),
    "lime": lambda ex: ex.lime(0, samples=100),
    "counterfactuals": lambda ex: ex.counterfactuals(0, to=0, n=1),
    "summary": lambda ex: ex.summary(0),
    "boundaries": lambda ex: ex.boundaries(("a", "b")),
}
TREE_METHODS = {
    "interactions": lambda ex: ex.interactions(X[:3]),
    "tree_importance": lambda ex: ex.tree_importance(),
    "eliminate_features": lambda ex: ex.eliminate_features(cv=2, step=2),
}
DATA_METHODS = {
    "rank1d": lambda ex: ex.rank1d("variance"),
    "rank2d": lambda ex: ex.rank2d(),
    "oddities": lambda ex: ex.oddities(X[:1] + 100),
    "nearest_rows": lambda ex: ex.nearest_rows(0),
}
FUNCTIONS = {
    "text lime": lambda model: wg.explain_text(model, TEXTS[0]),
    "text shap": lambda model: wg.explain_text(model, TEXTS[0], method="shap"),
    "image lime": lambda model: wg.explain_image(model, IMAGES[0], segments=SEGMENTS),
    "image shap": lambda model: wg.explain_image(
        model, IMAGES[0], segments=SEGMENTS, method="shap"
    ),
    "game": lambda model: wg.ShapleyGame.from_model(model, X, 0).values,
    "compare": lambda model: wg.compare({"old": Patient(), "new": model}, X).explanation,
    "steps": lambda model: wg.PdpSteps(model, X, "a").result,
}

WIDGETS = {
    "explorer": lambda model: wg.explore(Classifier(model), X, y),
    "comparison": lambda model: wg.compare({"old": Patient(), "new": model}, X, y),
    "text": lambda model: wg.explore_text(model, TEXTS),
    "image": lambda model: wg.explore_image(model, list(IMAGES), segments=SEGMENTS),
    "shuffle": lambda model: wg.Shuffle(model, X, y),
}

SCENARIO = {
    "row": 1,
    "edits": [{"column": 1, "key": "3"}],
    "target": 1,
    "scale": "auto",
    "model": 1,
}
# A request reads the fields that it needs, so one object serves nearly all.
FIELDS = SCENARIO | {
    "scenario": SCENARIO,
    "scenarios": [SCENARIO],
    "cohort": [{"on": "column", "column": 0, "min": 1, "max": 4}],
    "subjects": [{"column": 0}, {"on": "prediction", "target": 1}, {"on": "error", "target": 1}],
    "rules": [{"column": 2, "rule": "locked"}],
    "rows": [2],
    "columns": [0],
    "pair": [0, 1],
    "outputs": [1],
    "hidden": [1],
    "payoffs": [0, 1, 2, 4],
    "measure": "pearson",
    "method": "lime",
    "text": "3",
    "search": "",
    "viewer": "one",
    "most": 5,
    **dict.fromkeys(["column", "plotted", "a", "page", "position", "class", "up", "player"], 0),
    **dict.fromkeys(["b", "across", "turn", "step", "response"], 1),
    **dict.fromkeys(["centred", "classes", "descending", "dragged", "removed"], False),
    "predicted": True,
}
OWN_FIELDS = {
    "row.sweeps": {"handle": {"column": 0, "key": "2", "known": ["1"]}},
    "row.crossed": {"dragged": 1, "handle": "2"},
    "data.columns": {"measure": "variance"},
    "solve": {"order": 1},
}


def own_names(view):
    """The names of a view's attributes, with and without an underscore, less deprecated ones."""
    names = {name for name in dir(view) if "widget" not in name}
    return names | {name.removeprefix("_") for name in names}


def requests_of(view):
    """The parameters of every request that a view answers, by name."""
    names = own_names(view)
    for panel in PANELS:
        names |= {
            f"{panel}.{name}" for name in dir(import_module(f"whyglass.widgets.panels.{panel}"))
        }
    answered = [name for name in sorted(names) if hasattr(view._find(name), "lane")]
    return {name: FIELDS | OWN_FIELDS.get(name, {}) for name in answered}


def leaves(value):
    """The arrays, numbers and texts within a result or an answer."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, pd.DataFrame):
        value = value.to_numpy()
    if isinstance(value, Mapping):
        value = [value[key] for key in sorted(value, key=str) if not str(key).startswith("_")]
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value] if isinstance(value, np.ndarray | np.number | float | int | str) else []


def assert_same(found, expected, what=""):
    assert leaves(expected)
    np.testing.assert_equal(leaves(found), leaves(expected), err_msg=what)
