"""Each simulation's outcomes, held against the numbers in its docstring."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression

from whyglass import datasets

ROWS = 60_000
MAKERS = [getattr(datasets, name) for name in datasets.__all__ if name.islower()]
# For each term, its coefficient. Those that are said to do nothing have zero.
STATED = {
    "leaky_loans": {
        **{"1": -1.5, "income - 45": -0.03, "debt_ratio - 35": 0.07, "missed_before": 0.8},
        "age - 45": 0,
    },
    "heart_risk": {
        **{"1": -1.2, "age - 55": 0.05, "systolic - 130": 0.045, "cholesterol - 5.2": 0.5},
        **{"smoker": 1.2, "systolic_again - systolic": 0, "diastolic - 80": 0, "height - 170": 0},
        **{"pulse - 72": 0, "record_number - record_number.mean()": 0},
    },
    "attrition": {
        **{"1": -2.6, "overtime": 1, "(overtime > 0) & (salary < 45)": 1.2, "commute": 0.03},
        **{"satisfaction - 3": -0.55, "tenure < 3": 0.9, "age - 40": 0, "department == 'Sales'": 0},
    },
    "harvest": {
        **{"1": 4, "fertiliser.clip(0, 100)": 0.03, "fertiliser": 0, "sunshine - 7": 0.2},
        **{"(watering - 20) * (2 * sandy - 1)": 0.06, "watering - 20": 0, "temperature - 20": 0},
    },
}


@pytest.mark.parametrize("name", STATED)
def test_a_fit_recovers_the_stated_effects(name):
    data, stated = getattr(datasets, name)(ROWS), STATED[name]
    terms = pd.DataFrame({t: data.X.eval(t, engine="python") for t in stated}).astype(float)
    sizes = np.sqrt((terms**2).mean())
    if name == "harvest":
        fit = LinearRegression(fit_intercept=False).fit(terms / sizes, data.y)
        assert (data.y - data.truth(data.X)).std() == pytest.approx(0.25, rel=0.02)
    else:
        fit = LogisticRegression(fit_intercept=False).fit(terms / sizes, data.y)
    np.testing.assert_allclose(fit.coef_.ravel(), sizes * list(stated.values()), atol=0.07)


def test_reminders_leak_the_outcome():
    data = datasets.leaky_loans(ROWS)
    means = data.X["reminders"].groupby(data.y).mean()
    assert means.to_dict() == pytest.approx({"repaid": 0.15, "unpaid": 5}, rel=0.05)


def test_words_have_their_stated_effects():
    data = datasets.reviews(20_000)
    stated = {"wonderful": 3, "good": 2, "fine": 0.5, "slow": -1, "bad": -2, "awful": -3}
    stated |= {f"not_{word}": -effect for word, effect in stated.items()} | {"food": 0}
    counts = CountVectorizer(vocabulary=list(stated)).transform(data.X.str.replace("not ", "not_"))
    fit = LogisticRegression(fit_intercept=False).fit(counts, data.y)
    np.testing.assert_allclose(fit.coef_[0], list(stated.values()), atol=0.25)
    assert data.effects(["Not bad, and good", ""]).sum(axis=1).tolist() == [4, 0]


@pytest.mark.parametrize("make", MAKERS)
def test_a_simulation_is_seeded_and_says_what_it_is(make):
    data = make(30)
    assert data.X.equals(make(30).X)
    assert data.y.equals(make(30).y)
    assert not data.X.equals(make(30, random_state=1).X)
    assert "Simulated" in repr(data)
    assert "Simulated" in make.__doc__
    assert [len(part) for part in data.split()] == [20, 10, 20, 10]
    with pytest.raises(ValueError, match="positive whole number"):
        make(0)
