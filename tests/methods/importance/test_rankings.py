from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

import whyglass as wg
from whyglass.methods.context import Context
from whyglass.methods.importance.rankings import rank2d, rank2d_steps

RNG = np.random.default_rng(0)
Z = RNG.normal(size=(200, 5)) @ RNG.normal(size=(5, 5))
NUMBERS = pd.DataFrame(
    {
        "plain": Z[:, 0],
        "far": 1e9 + Z[:, 1],
        "tied": pd.array(Z[:, 2].round(), dtype="Int64"),
        "gappy": np.where(Z[:, 0] > 1, np.nan, np.exp(Z[:, 3])),
        "patchy": np.where(RNG.random(200) < 0.3, np.nan, Z[:, 4].round(1)),
        "flag": Z[:, 1] > 0,
    }
)
MIXED = NUMBERS.assign(same=0.1, text=np.where(Z[:, 0] > 0, "a", "b"), empty=np.nan)
PAIRS = {
    "pearson": lambda a, b: stats.pearsonr(a, b).statistic,
    "spearman": lambda a, b: stats.spearmanr(a, b).statistic,
    "kendall": lambda a, b: stats.kendalltau(a, b).statistic,
    "covariance": lambda a, b: np.cov(a, b)[0, 1],
}


def zeros(rows):
    return np.zeros(len(rows))


@pytest.mark.parametrize("measure", PAIRS)
def test_pairs_agree_with_scipy_over_the_rows_that_hold_both(measure):
    found = wg.Explainer(zeros, MIXED).rank2d(measure)
    frame = found.to_frame()
    for a, b in combinations(NUMBERS, 2):
        both = NUMBERS[[a, b]].astype(float).dropna()
        assert frame.loc[a, b] == pytest.approx(PAIRS[measure](both[a], both[b]), rel=1e-6)
        assert frame.loc[b, a] == pytest.approx(frame.loc[a, b], rel=1e-12)
    skipped = {"text": "not numbers", "empty": "too few values"}
    if measure == "covariance":
        assert (frame["same"] == 0).all()
    else:
        skipped["same"] = "constant"
        np.testing.assert_allclose(np.diag(frame), 1)
    assert found.skipped == skipped


@pytest.mark.parametrize("measure", ["pearson", "spearman", "kendall"])
def test_a_pair_with_nothing_to_compare_has_no_score(measure):
    nan = np.nan
    rows = pd.DataFrame(
        {
            "a": [0.1, 0.1, 0.1, 5, 7, 9, 8],
            "constant_beside": [1, 2, 4, nan, nan, nan, nan],
            "apart": [nan, nan, nan, 1, 2, 4, 3],
        }
    )
    frame = wg.Explainer(zeros, rows).rank2d(measure).to_frame()
    assert frame["constant_beside"].isna().tolist() == [True, False, True]


def test_single_columns_agree_with_scipy():
    explainer = wg.Explainer(zeros, MIXED)
    shapiro, variance = (explainer.rank1d(m).to_frame()["score"] for m in ("shapiro", "variance"))
    for name, values in NUMBERS.astype(float).items():
        assert shapiro[name] == pytest.approx(stats.shapiro(values.dropna()).statistic, rel=1e-6)
        assert variance[name] == pytest.approx(stats.tvar(values.dropna()), rel=1e-6)
    assert shapiro[["same", "text", "empty"]].isna().all()
    assert variance["same"] == 0


@pytest.mark.parametrize(
    ("model", "y", "peer"),
    [
        (DummyClassifier(), np.where(Z[:, 0] > 0.5, "yes", "no"), mutual_info_classif),
        (DummyRegressor(), Z[:, 0] + Z[:, 3], mutual_info_regression),
    ],
)
def test_mutual_information_agrees_with_scikit_learn(model, y, peer):
    rows = MIXED[["plain", "tied", "text", "gappy"]].assign(id=[f"n{k}" for k in range(200)])
    found = wg.Explainer(model.fit(rows, y), rows, y, random_state=3).rank1d("mutual_information")
    coded = np.c_[rows.plain, rows.tied.astype(float), rows.text == "a"]
    alone = [peer(coded[:, [j]], y, discrete_features=j == 2, random_state=3)[0] for j in range(3)]
    np.testing.assert_allclose(found.scores[:3], alone)
    held = rows.gappy.notna()
    assert found.scores[3] == peer(rows.loc[held, ["gappy"]], y[held], random_state=3)[0]
    assert found.skipped == {"id": "mostly unique levels"}


def test_a_sample_is_stated():
    values = RNG.exponential(size=(6000, 1))
    found = wg.Explainer(zeros, values).rank1d()
    assert found.notes() == ["Measured on 5,000 of 6,000 rows."]
    assert found.scores[0] == pytest.approx(stats.shapiro(values[:5000, 0]).statistic, abs=0.01)


def test_a_wide_cohort_comes_in_steps():
    wide, cohort = RNG.normal(size=(40, 130)), np.arange(0, 40, 2)
    context = Context(zeros, wide)
    first = next(rank2d_steps(context, "kendall", rows=cohort)).scores
    assert np.isfinite(first[1, 0])
    assert np.isnan(first[-1]).all()
    found = rank2d(context, "spearman", rows=cohort)
    np.testing.assert_allclose(found.scores, stats.spearmanr(wide[cohort]).statistic, atol=1e-12)


def test_bad_input_names_its_cause():
    explainer = wg.Explainer(zeros, MIXED)
    with pytest.raises(ValueError, match="needs the true values"):
        explainer.rank1d("mutual_information")
    with pytest.raises(ValueError, match="Did you mean 'kendall'"):
        explainer.rank2d("kendal")
