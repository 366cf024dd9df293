"""Small fitted Pipelines and wrappers on simulated data, and the route that each should take."""

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import ensemble, linear_model, preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import (
    ColumnTransformer,
    TransformedTargetRegressor,
    make_column_selector,
    make_column_transformer,
)
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import KNNImputer, MissingIndicator, SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVR, LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

NUMBERS, LEVELS = ["age", "hours"], ["job", "town"]


def people(length=120):
    """Rows, and a target of each kind. ``age`` and ``job`` have missing values."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "job": rng.choice(["clerk", "nurse", "pilot", "vet"], length, p=[0.4, 0.3, 0.24, 0.06]),
            "age": rng.uniform(18, 70, length).round(1),
            "note": rng.choice(["paid late", "paid on time", "late again", "new"], length),
            "hours": rng.integers(5, 60, length),
            "town": pd.Categorical(rng.choice(["Ayr", "Bath", "Cork"], length)),
        }
    )
    signal = (
        X["age"] / 20 * (1 + (X["job"] == "nurse"))
        + X["hours"] / 20 * (X["town"] != "Bath")
        + X["note"].str.contains("late")
        + rng.normal(0, 0.3, length)
    ).to_numpy()
    X.loc[1::7, "age"] = np.nan
    X.loc[2::9, "job"] = np.nan
    targets = {
        "value": signal,
        "binary": (signal > np.median(signal)).astype(int),
        "classes": np.array(["low", "mid", "top"])[np.argsort(np.argsort(signal)) * 3 // length],
    }
    return X, targets


def encode(numbers=None, levels=None, **options):
    """``numbers`` follow an imputer; ``note`` is dropped."""
    return ColumnTransformer(
        [
            ("levels", levels or OneHotEncoder(handle_unknown="ignore"), LEVELS),
            ("numbers", make_pipeline(SimpleImputer(), numbers or StandardScaler()), NUMBERS),
        ],
        **options,
    )


def with_text(**options):
    return make_column_transformer(
        (TfidfVectorizer(), "note"),
        (OneHotEncoder(drop="first"), LEVELS),
        (SimpleImputer(add_indicator=True), NUMBERS),
        **options,
    )


def ordinal_and_rest():
    text = make_column_selector(dtype_exclude="number")
    return make_column_transformer((OrdinalEncoder(), text), remainder="passthrough")


def imputed_and_flagged():
    union = make_union(SimpleImputer(strategy="median"), MissingIndicator())
    return make_column_transformer((union, [1, 3]), (OneHotEncoder(max_categories=3), [0, 4]))


def native_categories():
    keep = [("keep", "passthrough", ["town", "hours", "age"]), ("job", OrdinalEncoder(), ["job"])]
    return ColumnTransformer(keep).set_output(transform="pandas")


def forest(kind=ensemble.RandomForestRegressor):
    return kind(n_estimators=5, max_depth=5, random_state=0)


def boosted(kind, **options):
    quiet = {"verbose": -1, "min_child_samples": 5} if "LGBM" in kind.__name__ else {}
    return kind(n_estimators=8, max_depth=3, n_jobs=1, **quiet, **options)


def logistic():
    return linear_model.LogisticRegression(max_iter=2000)


def tree(kind=DecisionTreeRegressor):
    return kind(max_depth=5, random_state=0)


def search(model, **grid):
    return GridSearchCV(model, grid, cv=2)


pipe = make_pipeline
# Each entry is the kind of target, and a function that makes the unfitted model.
_TREE = {
    "one-hot forest": ("value", lambda: pipe(encode(), forest())),
    "one-hot forest, three classes": (
        "classes",
        lambda: pipe(encode(), forest(ensemble.RandomForestClassifier)),
    ),
    "sparse text, extra trees": (
        "value",
        lambda: pipe(with_text(sparse_threshold=1), forest(ensemble.ExtraTreesRegressor)),
    ),
    "ordinal codes, histogram boosting": (
        "binary",
        lambda: pipe(
            ordinal_and_rest(),
            ensemble.HistGradientBoostingClassifier(
                max_iter=8, min_samples_leaf=5, categorical_features=[0, 2]
            ),
        ),
    ),
    "union of imputer and flags, gradient boosting": (
        "binary",
        lambda: pipe(imputed_and_flagged(), forest(ensemble.GradientBoostingClassifier)),
    ),
    "bins and a selector, tree": (
        "value",
        lambda: pipe(
            encode(preprocessing.KBinsDiscretizer(4, strategy="uniform")),
            SelectKBest(f_regression, k=9),
            tree(),
        ),
    ),
    "one-hot XGBoost": ("binary", lambda: pipe(encode(), boosted(XGBClassifier))),
    "sparse text, XGBoost": (
        "value",
        lambda: pipe(with_text(sparse_threshold=1), boosted(XGBRegressor)),
    ),
    "pandas output, XGBoost categories": (
        "value",
        lambda: pipe(native_categories(), boosted(XGBRegressor, enable_categorical=True)),
    ),
    "pandas output, LightGBM categories": (
        "classes",
        lambda: pipe(native_categories(), boosted(LGBMClassifier, min_data_per_group=5)),
    ),
    "target encoding, LightGBM Poisson": (
        "value",
        lambda: pipe(
            encode(levels=preprocessing.TargetEncoder(cv=KFold(3))).set_output(transform="pandas"),
            boosted(LGBMRegressor, objective="poisson"),
        ),
    ),
    "search over a Pipeline": (
        "value",
        lambda: search(pipe(encode(), tree()), decisiontreeregressor__max_depth=[2, 4]),
    ),
    "search inside a Pipeline": (
        "binary",
        lambda: pipe(encode(), search(tree(DecisionTreeClassifier), max_depth=[2, 4])),
    ),
}
_LINEAR = {
    "one-hot ridge": ("value", lambda: pipe(encode(), linear_model.Ridge())),
    "sparse text, logistic": ("binary", lambda: pipe(with_text(sparse_threshold=1), logistic())),
    "splines, multinomial": (
        "classes",
        lambda: pipe(encode(preprocessing.SplineTransformer(n_knots=3)), logistic()),
    ),
    "weighted branches, Poisson": (
        "value",
        lambda: pipe(
            encode(transformer_weights={"levels": 2.0}), linear_model.PoissonRegressor(alpha=0.1)
        ),
    ),
    "power transform, LinearSVC": (
        "binary",
        lambda: pipe(encode(preprocessing.PowerTransformer()), LinearSVC(random_state=0)),
    ),
}
_AGNOSTIC = {
    "PCA, forest": ("value", lambda: pipe(encode(PCA()), forest())),
    "neighbours' imputation, ridge": (
        "value",
        lambda: pipe(ordinal_and_rest(), KNNImputer(), linear_model.Ridge()),
    ),
    "interactions, logistic": (
        "binary",
        lambda: pipe(encode(), preprocessing.PolynomialFeatures(), logistic()),
    ),
    "one-hot SVR": ("value", lambda: pipe(encode(), SVR())),
    "nearest neighbours": ("classes", lambda: pipe(encode(), KNeighborsClassifier())),
    "calibrated Pipeline": (
        "binary",
        lambda: CalibratedClassifierCV(pipe(encode(), logistic()), cv=2),
    ),
    "log of the target": (
        "value",
        lambda: TransformedTargetRegressor(
            pipe(encode(), tree()), func=np.log1p, inverse_func=np.expm1
        ),
    ),
    "soft voting": (
        "classes",
        lambda: ensemble.VotingClassifier(
            [
                ("line", pipe(encode(), logistic())),
                ("tree", pipe(ordinal_and_rest(), tree(DecisionTreeClassifier))),
            ],
            voting="soft",
        ),
    ),
    "stacking": (
        "value",
        lambda: pipe(
            encode(),
            ensemble.StackingRegressor([("line", linear_model.Ridge()), ("tree", tree())], cv=2),
        ),
    ),
}


def _fitter(target, make):
    def fit():
        X, targets = people()
        return make().fit(X, targets[target]), X

    return fit


_GROUPS = {"tree": _TREE, "linear": _LINEAR, "model-agnostic": _AGNOSTIC}
ROUTES = {name: route for route, group in _GROUPS.items() for name in group}
CONFIGURATIONS = {
    name: _fitter(*entry) for group in _GROUPS.values() for name, entry in group.items()
}
