import numpy as np
import pandas as pd
import pytest

from whyglass.data.partner import strongest_partner
from whyglass.data.tables import as_table

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(1000, 3)), columns=["x", "other", "loud"]).assign(
    twin=lambda t: t["x"] + rng.normal(0, 0.1, 1000),
    level=rng.choice(list("abc"), 1000),
    rare=np.where(rng.random(1000) < 0.1, rng.random(1000), 0),
    gappy=np.where(rng.random(1000) < 0.3, np.nan, 1.0),
    name=np.arange(1000).astype(str),
)


@pytest.mark.parametrize(
    ("column", "effect", "partner"),
    [
        ("x", 5 * np.sin(X["x"]) + X["x"] * X["other"], "other"),
        ("x", 5 * X["x"] + X["x"] * (X["level"] == "b"), "level"),
        ("x", X["x"] * (X["rare"] > 0), "rare"),
        ("x", X["x"] * X["gappy"].isna(), "gappy"),
        ("level", (X["level"] == "a") * X["other"], "other"),
        ("x", np.sin(3 * X["x"]), None),
        ("x", np.floor(3 * X["x"]), None),
        ("x", X["x"] + rng.normal(size=1000), None),
        ("level", (X["level"] == "a") * 1.0, None),
        ("name", X["other"], None),
    ],
)
def test_the_partner_is_the_column_in_the_product(column, effect, partner):
    values = np.random.default_rng(1).normal(size=X.shape) * np.where(X.columns == "loud", 50, 1)
    j = X.columns.get_loc(column)
    values[:, j] = effect
    found = strongest_partner(as_table(X), values, j)
    assert (None if found is None else X.columns[found]) == partner
