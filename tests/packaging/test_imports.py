import subprocess
import sys

PROGRAM = """
import sys
import whyglass as wg

def refuse(*names):
    assert not (loaded := set(names) & set(sys.modules)), loaded

refuse("numpy", "pandas", "numba", "sklearn", "altair")

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

X = np.eye(4)
for model in (Ridge().fit(X, X[0]), lambda rows: rows[:, 0]):
    wg.Explainer(model, X).shap()
refuse("numba")
assert wg.Explainer(DecisionTreeRegressor().fit(X, X[0]), X).shap().method == "tree"
refuse("altair", "ipywidgets", "anywidget", "distributed")
"""


def test_heavy_libraries_load_only_when_they_are_needed():
    result = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
