import base64
import io
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from sklearn.linear_model import LinearRegression, Ridge

import whyglass as wg
from whyglass.widgets import picture

X = np.random.default_rng(0).normal(size=(20, 2))


@pytest.fixture
def outputs(monkeypatch):
    """What a kernel that nbconvert drives would be told to display."""
    shown = []
    shell = SimpleNamespace(kernel=None, get_parent=lambda: {"content": {"allow_stdin": False}})
    monkeypatch.setattr(picture, "get_ipython", lambda: shell)
    monkeypatch.setattr(picture, "display", lambda data, **_: shown.append(data))
    return shown


def test_any_view_with_an_explanation_gets_a_picture(outputs):
    models = {"<b>old": LinearRegression().fit(X, X[:, 0]), "new": Ridge().fit(X, X[:, 1])}
    wg.compare(models, X)._ipython_display_()
    (output,) = outputs
    assert "&lt;b&gt;old" in output["text/html"]
    pngs = [part.split('"')[0] for part in output["text/html"].split("base64,")[1:]]
    assert len(set(pngs)) == 2
    assert Image.open(io.BytesIO(base64.b64decode(pngs[0]))).convert("L").getextrema()[0] < 100


def test_there_is_no_picture_of_a_failure_or_in_voila(outputs, monkeypatch):
    view = wg.explore(LinearRegression().fit(X, X[:, 0]), X, edits={"x0": None})
    view._ipython_display_()
    view.edits = {}
    monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    view._ipython_display_()
    assert outputs == []
