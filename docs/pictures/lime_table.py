"""The picture of tabular LIME in docs/lime.md, on scikit-learn's wine data."""

from pathlib import Path

from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier

import whyglass as wg
from whyglass.charts.display import picture

wine = load_wine(as_frame=True)
X, y = wine.data, wine.target_names[wine.target]
model = RandomForestClassifier(random_state=0).fit(X, y)
result = wg.Explainer(model, X).lime(0, target="class_0")
(Path(__file__).parent.parent / "images" / "lime-table.png").write_bytes(picture(result.chart()))
