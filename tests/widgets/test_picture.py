from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

import whyglass as wg
from whyglass.widgets.core import picture

X = np.random.default_rng(0).normal(size=(20, 2))


@pytest.fixture
def outputs(monkeypatch):
    """What a kernel that nbconvert drives would be told to display."""
    shown = []
    shell = SimpleNamespace(kernel=None, get_parent=lambda: {"content": {"allow_stdin": False}})
    monkeypatch.setattr(picture, "get_ipython", lambda: shell)
    monkeypatch.setattr(picture, "display", lambda data, **_: shown.append(data))
    return shown


def test_any_view_with_a_chart_gets_its_picture(outputs):
    models = {"old": LinearRegression().fit(X, X[:, 0]), "new": Ridge().fit(X, X[:, 1])}
    view = wg.compare(models, X)
    view._ipython_display_()
    (output,) = outputs
    assert output["image/png"] == view.chart()._repr_mimebundle_()[0]["image/png"]
    assert output["image/png"] in output["text/html"]


def test_there_is_no_picture_of_a_failure_or_in_voila(outputs, monkeypatch):
    view = wg.explore(LinearRegression().fit(X, X[:, 0]), X, edits={"x0": None})
    view._ipython_display_()
    view.edits = {}
    monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    view._ipython_display_()
    assert outputs == []
