import numpy as np
import pandas as pd
import pytest
import xgboost

import whyglass as wg


@pytest.mark.parametrize("field", ["utf8_bytes", "split_conditions", "sum_hessian"])
def test_trees_with_a_renamed_field_are_explained_by_the_model_itself(field, monkeypatch):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"n": rng.normal(size=40), "c": pd.Categorical(rng.choice([*"abé"], 40))})
    model = xgboost.XGBRegressor(n_estimators=5, enable_categorical=True)
    model.fit(X, X["n"] * (X["c"] == "é"))
    read = wg.Explainer(model, X).shap()
    assert read.method == "tree"

    save = xgboost.Booster.save_raw
    monkeypatch.setattr(
        xgboost.Booster, "save_raw", lambda *args: save(*args).replace(field.encode(), b"renamed")
    )
    found = wg.Explainer(model, X).shap()
    assert found.method.startswith("model-agnostic")
    assert "this version of its library" in found.method
    np.testing.assert_allclose(found.values, read.values, atol=1e-6)
