import threading

import numpy as np
import pytest
from widgets.visitor import Visitor

from whyglass.widgets.core.base import View
from whyglass.widgets.core.requests import background, interactive


class Counter(View):
    def __init__(self):
        self.release, self.stopped = threading.Event(), threading.Event()
        super().__init__("counter", {})

    @interactive
    def double(self, params):
        return {"twice": np.array([2.0 * params["x"].number()]), "nothing": float("nan")}

    @interactive
    def leave(self, params):
        raise SystemExit("gone")

    @background
    def endless(self, params):
        try:
            yield "started"
            while True:
                self.release.wait(60)
                yield None
        finally:
            self.stopped.set()


@pytest.fixture
def visitor():
    view = Counter()
    yield Visitor(view)
    view.close()
    view.release.set()


def test_a_reply_carries_arrays_and_null_for_nan(visitor):
    [reply] = visitor.ask("double", x=2)
    assert (reply["twice"].tolist(), reply["nothing"]) == ([4.0], None)


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("double", {"x": "2"}, "x must be a number"),
        ("double", {"x": float("inf")}, "x must be a number"),
        ("close", {}, "no request 'close'"),
        ("__init__", {}, "no request"),
        ("leave", {}, "SystemExit: gone"),
    ],
)
def test_every_failure_is_answered_and_the_next_request_works(visitor, name, params, message):
    with pytest.raises(RuntimeError, match=message):
        visitor.ask(name, **params)
    assert visitor.ask("double", x=1)


@pytest.mark.parametrize("content", [None, 3, [], {}, {"id": 4}, {"id": "x" * 99}])
def test_a_message_without_an_id_is_ignored(visitor, content):
    visitor.send(content)
    assert len(visitor.ask("double", x=1)) == 1


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_background_work_holds_nothing_up_and_can_be_stopped(visitor, ending):
    visitor.send({"id": "long", "name": "endless"})
    assert visitor.reply() == {"id": "long", "value": "started"}
    assert visitor.ask("double", x=1)
    if ending == "cancel":
        visitor.send({"id": "long", "cancel": True})
        assert visitor.reply() == {"id": "long", "done": True, "cancelled": True}
    else:
        visitor.view.close()
    visitor.view.release.set()
    assert visitor.view.stopped.wait(60)


def test_waiting_work_is_bounded(visitor):
    for k in range(65):
        visitor.send({"id": str(k), "name": "endless"})
    while "error" not in (reply := visitor.reply()):
        pass
    assert reply["id"] == "64"


def test_a_browser_cannot_replace_the_code(visitor):
    view = visitor.view
    before = view._esm, view._bundle.code
    view.set_state({"_esm": "alert(1)"})
    view._bundle.set_state({"code": "alert(1)"})
    assert (view._esm, view._bundle.code) == before
