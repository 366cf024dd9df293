import gc
import threading
import weakref

import numpy as np
import pytest
from ipywidgets import Widget
from sklearn.linear_model import LinearRegression
from widgets.visitor import Visitor

import whyglass as wg

X = np.random.default_rng(0).normal(size=(20, 2))


def explorer():
    """An Explorer, and a function that says whether its model has been collected."""
    model = LinearRegression().fit(X, X[:, 0])
    reference = weakref.ref(model)

    def collected():
        for thread in threading.enumerate():
            if thread.name in ("whyglass-ahead", "whyglass-interactive"):
                thread.join()
        gc.collect()
        return reference() is None

    return wg.explore(model, X), collected


def test_a_view_that_was_never_shown_goes_with_its_name():
    view, collected = explorer()
    ids = {view.model_id, view.layout.model_id}
    assert not collected()
    assert ids <= Widget.get_manager_state()["state"].keys()
    del view
    assert collected()
    assert not ids & Widget.get_manager_state()["state"].keys()


@pytest.mark.parametrize("alone", [False, True])
def test_a_view_lasts_until_its_last_output_is_removed(alone):
    view, collected = explorer()
    (view.panel("row") if alone else view)._repr_mimebundle_()
    view = weakref.ref(view)
    assert not collected()
    for name, viewer, removed in [
        ("_alive", "first", None),
        ("_left", "first", False),  # The page is being reloaded.
        ("_alive", "second", None),
        ("_alive", "third", None),
        ("_left", "second", True),
    ]:
        Visitor(view()).ask(name, viewer=viewer, removed=removed)
        assert not collected()
    Visitor(view()).ask("_left", viewer="third", removed=True)
    assert collected()


def test_a_closed_view_says_so_and_is_not_kept():
    view, collected = explorer()
    view._repr_mimebundle_()
    view.close()
    with pytest.raises(RuntimeError, match="has been closed"):
        view._ipython_display_()
    del view
    assert collected()
