"""The tables and the fitted models that the benchmarks work on."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

TABLES = ("small", "wide", "large")
MODELS = ("XGBoost", "forest", "Pipeline", "linear", "black box")
OTHER_BOOSTERS = ("LightGBM", "CatBoost")
FITTED_ROWS = 10_000
TEXT_LEVELS = (2, 5, 6, 7, 8, 14, 16, 40)

Data = tuple[pd.DataFrame, pd.Series]


def simulated(rows: int, columns: int = 20, seed: int = 0) -> Data:
    """Normal, skewed and whole-number columns, and a noisy label with curves and interactions."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rows, columns))
    effects = np.sin(z * rng.uniform(0.5, 2, columns)) + 0.5 * z * np.roll(z, 1, axis=1)
    score = effects @ (2 / np.sqrt(1 + np.arange(columns))) + rng.logistic(size=rows)
    z[:, 1::3] = np.exp(z[:, 1::3])
    z[:, 2::3] = np.round(3 * z[:, 2::3])
    return pd.DataFrame(z).add_prefix("c"), pd.Series((score > 0).astype(int), name="label")


@cache
def table(name: str) -> Data:
    """One of `TABLES`, "reference", or the path of a CSV file and its label: ``path:column``."""
    if name == "reference":
        return simulated(10_000)
    if name == "small":
        return load_breast_cancer(return_X_y=True, as_frame=True)
    if name in TABLES:
        rows, columns = (2000, 500) if name == "wide" else (100_000, 20)
        X, y = make_classification(rows, columns, n_informative=12, flip_y=0.1, random_state=0)
        return pd.DataFrame(X).add_prefix("c"), pd.Series(y, name="label")
    path, _, label = name.rpartition(":")
    frame = pd.read_csv(path).dropna().sample(frac=1, random_state=0, ignore_index=True)
    y = frame.pop(label)
    return frame, (y == y.mode()[0] if y.nunique() < 10 else y > y.median()).astype(int)


def with_text(X: pd.DataFrame) -> pd.DataFrame:
    """The table with its last eight columns binned into text, unless it has text already."""
    if len(X.select_dtypes(exclude="number").columns):
        return X
    names = zip(X.columns[-len(TEXT_LEVELS) :], TEXT_LEVELS, strict=True)
    bins = {name: pd.cut(X[name].rank(), levels, labels=False) for name, levels in names}
    return X.assign(**{name: "level " + own.astype(str) for name, own in bins.items()})


def coded(X: pd.DataFrame) -> pd.DataFrame:
    """Text as numbers, which is all that most peers take."""
    text = X.select_dtypes(exclude="number")
    codes = {name: text[name].astype("category").cat.codes for name in text}
    return pd.DataFrame(X.assign(**codes).to_numpy(float), columns=X.columns)


def boosted(X: Any, y: Any) -> Any:
    """The reference model: XGBoost with 300 trees of depth 6."""
    from xgboost import XGBClassifier

    return XGBClassifier(n_estimators=300, max_depth=6, learning_rate=0.1).fit(X, y)


def one_hot(final: Any) -> Pipeline:
    """An unfitted model behind a one-hot encoder of the text columns."""
    text = make_column_selector(dtype_exclude="number")
    encoder = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    return make_pipeline(make_column_transformer((encoder, text), remainder="passthrough"), final)


def fit(kind: str, X: pd.DataFrame, y: pd.Series) -> Any:
    match kind:
        case "XGBoost":
            return boosted(X, y)
        case "LightGBM":
            from lightgbm import LGBMClassifier

            return LGBMClassifier(n_estimators=300, verbose=-1).fit(X, y)
        case "CatBoost":
            from catboost import CatBoostClassifier

            return CatBoostClassifier(300, verbose=0, allow_writing_files=False).fit(X, y)
        case "forest":
            return RandomForestClassifier(random_state=0).fit(X, y)
        case "Pipeline":
            from xgboost import XGBClassifier

            final = XGBClassifier(n_estimators=300, max_depth=6, learning_rate=0.1)
            return one_hot(final).fit(X, y)
        case "linear":
            return LogisticRegression(max_iter=200).fit(X, y)
    network = MLPClassifier((32,), max_iter=30, random_state=0)
    return make_pipeline(StandardScaler(), network).fit(X, y)


@dataclass(frozen=True)
class Workload:
    """A model of one kind on one table. Only the Pipeline is given text."""

    kind: str
    size: str

    @cached_property
    def X(self) -> pd.DataFrame:
        X = table(self.size)[0]
        return with_text(X) if self.kind == "Pipeline" else coded(X)

    @property
    def y(self) -> pd.Series:
        return table(self.size)[1]

    @cached_property
    def model(self) -> Any:
        return fit(self.kind, self.X[:FITTED_ROWS], self.y[:FITTED_ROWS])

    @cached_property
    def numbers(self) -> np.ndarray:
        """The table as an array, with text as codes."""
        return coded(self.X).to_numpy()

    @cached_property
    def levels(self) -> dict[int, np.ndarray]:
        """The levels of each column of text, by its position."""
        text = self.X.select_dtypes(exclude="number")
        return {self.X.columns.get_loc(name): np.sort(text[name].unique()) for name in text}

    def decoded(self, numbers: np.ndarray) -> pd.DataFrame:
        """Rows of `numbers` as the model takes them: what a user of a peer must write."""
        frame = pd.DataFrame(numbers, columns=self.X.columns, copy=False)
        for j, levels in self.levels.items():
            frame.isetitem(j, levels[numbers[:, j].astype(int)])
        return frame

    def chances(self, numbers: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(self.decoded(numbers))

    def explainer(self, rows: int | None = None, **options: Any) -> Any:
        """A new one, so that a time includes all that it reads and checks."""
        import whyglass as wg

        return wg.Explainer(self.model, self.X[:rows], self.y[:rows], **options)
