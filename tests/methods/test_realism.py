import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine

from whyglass.methods.context import Context
from whyglass.methods.realism import nearest_rows, oddities


def context_of(X):
    return Context(lambda rows: np.zeros(rows.shape[0]), X)


def staff(n, seed=0):
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 66, n)
    team = rng.choice(["sales", "lab"], n)
    return pd.DataFrame(
        {
            "age": age,
            "service": ((age - 18) * rng.beta(1, 1.5, n)).round().astype(int),
            "team": team,
            "role": np.where(team == "lab", "chemist", rng.choice(["agent", "lead"], n)),
            "pay": np.where(rng.random(n) < 0.1, np.nan, rng.lognormal(10, 0.6, n)),
            "rating": rng.uniform(0.1, 0.7, n).round(1).astype(np.float32),
            "reviewed": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 366, n), "D"),
            "id": [f"{seed}-{k}" for k in range(n)],
        }
    )


STAFF = staff(3000)
USUAL = STAFF.iloc[0].to_dict() | {"age": 45, "service": 5, "team": "lab", "role": "chemist"}


@pytest.fixture(scope="module")
def context():
    return context_of(STAFF)


@pytest.mark.parametrize(
    ("edits", "kind", "text"),
    [
        ({"age": 80}, "range", "age = 80 is above the highest in the data, 65."),
        ({"rating": 0.0}, "range", "rating = 0 is below the lowest in the data, 0.1."),
        (
            {"reviewed": pd.Timestamp("2026-05-01")},
            "range",
            "reviewed = 2026-05-01 is above the highest in the data, 2024-12-31.",
        ),
        ({"team": "legal"}, "level", "No real row has team = legal."),
        ({"age": None}, "level", "age is never missing in the data."),
        ({"team": None}, "level", "team is never missing in the data."),
        (
            {"role": "agent"},
            "combination",
            "No real row has team = lab together with role = agent.",
        ),
        (
            {"age": 19, "service": 40},
            "combination",
            "No real row has age near 19 together with service near 40.",
        ),
    ],
)
def test_what_has_left_the_data_is_named(context, edits, kind, text):
    row = context.row(USUAL | edits)
    (found,) = oddities(context, row)
    assert (found.kind, found.text) == (kind, text)
    edited = [context.table.position(name) for name in edits]
    assert set(edited) <= set(found.columns)
    assert oddities(context, row, edited) == [found]
    assert oddities(context, row, [4]) == []


@pytest.mark.parametrize(
    "edits", [{}, {"pay": None}, {"id": "new"}, {"age": 64, "service": 40}, {"rating": 0.7}]
)
def test_plausible_edits_pass(context, edits):
    assert oddities(context, context.row(USUAL | edits)) == []


def test_a_hole_inside_the_data_and_a_stray_row_in_one():
    rng = np.random.default_rng(0)
    angle = rng.uniform(0, 2 * np.pi, 2000)
    ring = context_of(np.column_stack([np.cos(angle), np.sin(angle)]))
    assert [o.columns for o in oddities(ring, ring.row(np.zeros(2)))] == [(0, 1)]
    pairs = context_of(np.array([[0, 0], [1, 1]] * 5000 + [[0, 1]]))
    assert oddities(pairs, pairs.row(-1))[0].text.startswith("Only one real row has")


@pytest.mark.parametrize(
    "table",
    [
        staff(1200),
        *(load(as_frame=True).data for load in (load_breast_cancer, load_diabetes, load_wine)),
    ],
)
def test_held_out_real_rows_are_hardly_ever_flagged(table):
    table = table.sample(frac=1, random_state=0)
    held = min(150, len(table) // 3)
    context = context_of(table[held:])
    flagged = [bool(oddities(context, context.row(table[k : k + 1]))) for k in range(held)]
    assert np.mean(flagged) <= 0.02


def test_nearest_rows_match_brute_force():
    X = staff(900).drop(columns="id")
    context = context_of(X)

    def standings(values):
        numbers = (values - values.min()) / (values.max() - values.min())
        ranks = pd.Series(rankdata(numbers, nan_policy="omit"))
        return (numbers + (ranks - ranks.min()) / (ranks.max() - ranks.min())) / 2

    for i in [0, 5, int(np.flatnonzero(X.pay.isna())[0])]:
        total = sum((X[name] != X[name][i]).to_numpy(float) for name in ("team", "role"))
        for name in X.drop(columns=["team", "role"]):
            own = standings(X[name])
            total += (own - own[i]).abs().fillna(1.0 * (own.isna() != np.isnan(own[i])))
        found = nearest_rows(context, context.row(i), 6)
        assert found.tolist() == np.argsort(total.to_numpy())[:6].tolist()
        assert found[0] == i


def test_a_tiny_table_with_constant_and_empty_columns():
    context = context_of(pd.DataFrame({"a": [1, 1], "b": [np.nan] * 2, "c": [0.5, np.inf]}))
    assert oddities(context, context.row(1)) == []
    assert nearest_rows(context, context.row(0), 5).tolist() == [0, 1]
