"""Ownership is checked by changing one column at a time, through the real transformers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import feature_selection as selection
from sklearn import preprocessing as pre
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.dummy import DummyRegressor
from sklearn.feature_extraction import text
from sklearn.frozen import FrozenEstimator
from sklearn.impute import KNNImputer, MissingIndicator, SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union

from whyglass.data.tables import as_table
from whyglass.models.model import Model
from whyglass.models.tracing import Untraceable, trace

pytestmark = pytest.mark.filterwarnings(
    "ignore:Skipping features", "ignore:Bins whose", "ignore:The current default"
)

rng = np.random.default_rng(0)
N = 90
NUMBERS = pd.DataFrame(rng.uniform(0.1, 2, (N, 4)), columns=list("abcd"))
GAPS = NUMBERS.mask(rng.random((N, 4)) < [0, 0.2, 1, 0.2])
# Names such as "a_b" belong to one column and read like an encoding of another.
LEVELS = pd.DataFrame(
    {
        "a": rng.choice(["b", "b_c", "d", "e", "f"], N, p=[0.4, 0.3, 0.2, 0.05, 0.05]),
        "a_b": rng.choice(["x", "y"], N),
        "c": rng.choice(["p", "q", "r"], N),
    }
)
MIXED = NUMBERS.assign(b=LEVELS["a"], d=rng.choice(["red fox", "old red hen", "fox"], N))
Y = np.digitize(NUMBERS["b"] + NUMBERS["d"], [1.7, 2.4])


class Doubled(TransformerMixin, BaseEstimator):
    """Two outputs for each input, which nothing but its code could tell."""

    def fit(self, X, y=None):
        self.fitted_ = True
        return self

    def transform(self, X):
        return np.hstack([np.asarray(X), np.asarray(X) ** 2])


class Reversed(pre.StandardScaler):
    def transform(self, X):
        return super().transform(X)[:, ::-1]


class Swapped(ColumnTransformer):
    pass


def columns(*branches, **options):
    return make_column_transformer(*branches, **options)


def scale(selector, **options):
    return columns((pre.StandardScaler(), selector), **options)


def fitted(steps, X):
    steps = steps if isinstance(steps, list) else [steps]
    return make_pipeline(*map(clone, steps), DummyRegressor()).fit(X, Y)


def owners_of(pipeline, X):
    table = as_table(X)
    return trace(Model(pipeline, table), table)


def assert_owners_hold(pipeline, X, convert=lambda rows: rows):
    def encode(rows):
        encoded = pipeline[:-1].transform(convert(rows))
        encoded = encoded.toarray() if sparse.issparse(encoded) else encoded
        return np.array(encoded, dtype=float)

    before = encode(X)
    moved = np.full(before.shape[1], -1)
    for j, name in enumerate(X):
        after = encode(X.assign(**{name: np.roll(X[name], 1)}))
        changed = ~np.isclose(before, after, equal_nan=True).all(axis=0)
        assert (moved[changed] == -1).all()
        moved[changed] = j
    assert owners_of(pipeline, convert(X)).tolist() == moved.tolist()


ON_NUMBERS = [
    pre.StandardScaler(),
    pre.MinMaxScaler(),
    pre.MaxAbsScaler(),
    pre.RobustScaler(),
    pre.PowerTransformer(),
    pre.QuantileTransformer(n_quantiles=9),
    pre.Binarizer(threshold=1),
    *(
        pre.KBinsDiscretizer([2, 5, 3, 4], encode=encode, strategy="uniform")
        for encode in ("onehot", "onehot-dense", "ordinal")
    ),
    pre.SplineTransformer(),
    pre.SplineTransformer(include_bias=False, sparse_output=True),
    pre.SplineTransformer(extrapolation="periodic"),
    pre.PolynomialFeatures(1),
    pre.FunctionTransformer(),
    pre.FunctionTransformer(np.log1p),
    [scale([3, 1, 0]), selection.VarianceThreshold()],
    selection.SelectKBest(k=2),
    selection.SelectPercentile(percentile=50),
    selection.SelectFpr(),
    selection.SelectFdr(),
    selection.SelectFwe(),
    selection.GenericUnivariateSelect(mode="k_best", param=2),
    selection.SelectFromModel(Ridge()),
    selection.RFE(Ridge()),
    selection.RFECV(Ridge(), cv=2),
    selection.SequentialFeatureSelector(Ridge(), n_features_to_select=1, cv=2),
    FrozenEstimator(selection.SelectKBest(k=2).fit(NUMBERS, Y)),
    *(
        scale(selector, remainder=remainder)
        for remainder in ("drop", "passthrough", pre.SplineTransformer())
        for selector in (["d", "b"], [-1, 0], slice("b", "c"), [False, True, False, True])
    ),
    scale(slice(1, 3)),
    scale(np.array([2, 0])),
    scale(pd.Index(["c", "a"])),
    scale(make_column_selector("[bd]")),
    scale(lambda X: ["c", "a"]),
    scale([], remainder="passthrough"),
    columns(("drop", ["a"]), ("passthrough", ["d", "b"]), ("passthrough", ["b"])),
    ColumnTransformer([("x", "passthrough", [2, 1])], transformer_weights={"x": 3}),
    columns((scale([1], remainder="passthrough"), ["d", "a", "c"]), (Doubled(), ["b"])),
    columns((make_pipeline(Doubled(), "passthrough", PCA(), pre.Normalizer()), ["c"]),
            ("passthrough", ["a"])),
    [columns((Doubled(), ["c"]), (Doubled(), ["a"])), columns((PCA(1), [2, 3]), (PCA(1), [0, 1]))],
    make_union(pre.SplineTransformer(), "passthrough", selection.SelectKBest(k=1)),
    FeatureUnion([("a", "drop"), ("b", make_pipeline(scale(["c"]), Doubled())), ("c", scale([0]))]),
    make_pipeline(make_pipeline(scale([2, 3, 0]), None), pre.SplineTransformer(n_knots=2)),
    [scale([1, 0]), pre.PolynomialFeatures(1), columns((PCA(1), [0, 2]), ("passthrough", [0]))],
]  # fmt: skip
ON_GAPS = [
    SimpleImputer(),
    SimpleImputer(strategy="most_frequent", add_indicator=True),
    [SimpleImputer(add_indicator=True), pre.StandardScaler()],
    [scale(["d", "a", "b"]), SimpleImputer(keep_empty_features=True, add_indicator=True)],
    [scale(["d", "a", "b"]), MissingIndicator()],
    [scale(["d", "b"]), MissingIndicator(features="all")],
]
ON_LEVELS = [
    pre.OneHotEncoder(),
    pre.OneHotEncoder(drop="first"),
    pre.OneHotEncoder(drop="if_binary"),
    pre.OneHotEncoder(min_frequency=12),
    pre.OneHotEncoder(max_categories=2, drop="first"),
    pre.OrdinalEncoder(max_categories=3),
    pre.TargetEncoder(),
    pre.TargetEncoder(target_type="continuous"),
    [SimpleImputer(strategy="most_frequent"), pre.OneHotEncoder(), selection.SelectKBest(k=5)],
]
ON_MIXED = [
    columns((text.CountVectorizer(), "d"), (pre.OneHotEncoder(), ["b"]), remainder="passthrough"),
    columns(
        (make_pipeline(text.TfidfVectorizer(), TruncatedSVD(2, random_state=0)), 3),
        (pre.OneHotEncoder(), [1]),
        ("passthrough", make_column_selector(dtype_include="number")),
        sparse_threshold=1,
    ),
    [pre.FunctionTransformer(), columns((text.TfidfVectorizer(), "d")), pre.Normalizer()],
]


def words(texts):
    return [sentence.split()[1:] for sentence in texts]


def test_lists_of_words_may_be_empty():
    X = MIXED.assign(d=["fox", *MIXED["d"][1:]])
    count = make_pipeline(pre.FunctionTransformer(words), text.CountVectorizer(analyzer=list))
    assert_owners_hold(fitted(columns((count, "d"), ("passthrough", ["a"])), X), X)


def cases(X, all_steps):
    return [pytest.param(X, steps, id=" ".join(str(steps).split())[:50]) for steps in all_steps]


@pytest.mark.parametrize(
    ("X", "steps"),
    cases(NUMBERS, ON_NUMBERS) + cases(LEVELS, ON_LEVELS) + cases(MIXED, ON_MIXED),
)
def test_each_encoded_column_moves_with_its_owner_alone(X, steps):
    assert_owners_hold(fitted(steps, X), X)


@pytest.mark.parametrize("steps", ON_GAPS, ids=str)
def test_imputers_drop_empty_columns_and_add_flags(steps):
    pipeline = fitted(steps, GAPS)
    # With values in the empty column, its flag has something to respond to.
    assert_owners_hold(pipeline, GAPS.assign(c=GAPS["b"].to_numpy()[::-1]))


@pytest.mark.parametrize("output", ["pandas", "polars"])
@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
def test_frames_between_the_steps(output, convert):
    steps = [
        columns(
            (pre.OneHotEncoder(sparse_output=False, drop="first"), ["b"]),
            (pre.MinMaxScaler(), ["c", "a"]),
            verbose_feature_names_out=False,
        ),
        scale(["a", "b_d"], remainder="passthrough"),
        selection.SelectKBest(k=5),
    ]
    if (output, convert) == ("pandas", pl.from_pandas):
        steps.insert(0, pre.FunctionTransformer())
    pipeline = make_pipeline(*steps, DummyRegressor())
    for step in pipeline[-4:-1]:
        step.set_output(transform=output)
    assert_owners_hold(pipeline.fit(convert(MIXED), Y), MIXED, convert)


@pytest.mark.parametrize("convert", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_arrays_and_sparse_matrices(convert):
    steps = [columns((pre.MaxAbsScaler(), [3, 0]), (pre.Binarizer(threshold=1), [2]))]
    pipeline = fitted([*steps, selection.SelectKBest(k=2)], sparse.csr_array(NUMBERS))
    container = convert if convert is np.array else lambda rows: convert(rows).tocsr()
    assert_owners_hold(pipeline, NUMBERS, container)


@pytest.mark.parametrize(
    ("steps", "names", "owners"),
    [
        (scale(["d", "b"], remainder="passthrough"), "cxdab", [2, 4, 3, 0]),
        (scale([3, 1]), "db", [0, 1]),
        (make_pipeline(scale([3, 1])), "bad", [2, 0]),
        (pre.StandardScaler(), "dcxba", [4, 3, 1, 0]),
    ],
)
def test_owners_are_positions_in_the_users_table(steps, names, owners):
    rows = NUMBERS.assign(x=0)[list(names)]
    assert owners_of(fitted(steps, NUMBERS), rows).tolist() == owners


def test_a_model_without_steps_takes_the_columns_themselves():
    assert owners_of(Ridge().fit(NUMBERS, Y), NUMBERS[list("badc")]).tolist() == [1, 0, 3, 2]


def test_a_hashed_vocabulary_is_never_made_dense():
    pipeline = fitted(columns((text.HashingVectorizer(), "d"), ("passthrough", ["a"])), MIXED)
    assert np.bincount(owners_of(pipeline, MIXED)).tolist() == [1, 0, 0, 2**20]


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (PCA(), "PCA combines columns"),
        (pre.Normalizer(), "Normalizer combines columns"),
        (KNNImputer(), "KNNImputer combines columns"),
        (pre.PolynomialFeatures(), "PolynomialFeatures combines columns"),
        (Reversed(), "Reversed may combine columns"),
        (Swapped([("all", "passthrough", [0, 1])]), "Swapped may combine columns"),
        (Doubled(), "Doubled may combine columns"),
        (pre.FunctionTransformer(np.fliplr), "FunctionTransformer may combine columns"),
        (
            [scale(["a"]), pre.FunctionTransformer(iter), pre.FunctionTransformer(list)],
            "FunctionTransformer returns no table",
        ),
        (scale(["a"], remainder=make_pipeline(make_union(PCA()))), "PCA combines columns"),
        (columns((pre.FunctionTransformer(lambda x: x - x.mean()), ["a"])), "beside other rows"),
        (columns((pre.FunctionTransformer(pd.DataFrame.rank), ["a"])), "beside other rows"),
    ],
)
def test_steps_that_may_mix_are_refused(steps, reason):
    with pytest.raises(Untraceable, match=reason):
        owners_of(fitted(steps, NUMBERS), NUMBERS)
