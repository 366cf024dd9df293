import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
from browser.media import AWKWARD, messages, touchy
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.widgets.media import weighing

LONG = " ".join(f"word{k}" for k in range(30)) + " good"


def weights(visitor, position=0, method="lime", outputs=(0,), **scene):
    parts = visitor.ask("weights", position=position, method=method, outputs=[*outputs], **scene)
    return parts[-1]["classes"][0]


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_the_weights_are_those_of_the_text_without_its_dropped_words(method):
    model, texts = messages()
    view = wg.explore_text(model, texts, method=method, document=2)
    assert view.target == model.predict(texts[2:3])[0]
    view.dropped = [4, 0]
    rest = " ".join(np.delete(texts.iloc[2].split(), [0, 4]))
    expected = wg.explain_text(model, rest, method=method, target=view.target)
    np.testing.assert_allclose(np.delete(view.explanation.weights, [0, 4]), expected.weights)
    assert not view.explanation.weights[[0, 4]].any()
    assert view.prediction == view.explanation.prediction == expected.prediction
    assert view.explanation.to_html().count("line-through") == 2

    sent = weights(Visitor(view), 2, method, [expected.explained.index], hidden=[0, 4])
    np.testing.assert_array_equal(sent["weights"], view.explanation.weights)
    bars = sent["bars"]["data"]["bars"]
    assert [texts.iloc[2].split()[int(k)] for k in bars["column"]] == bars["label"]


@pytest.mark.parametrize("text", [AWKWARD, "", "  ", "good"])
def test_any_text_survives_in_pieces_and_is_weighed(text):
    visitor = Visitor(wg.explore_text(touchy, text))
    pieces = visitor.ask("content", position=0)[0]["pieces"]
    assert "".join(pieces) == text
    assert pieces[1::2] == visitor.view.explanation.tokens
    assert weights(visitor, method="shap")["weights"].sum() == text.count("good")


def test_traits_follow_each_other_from_both_sides():
    view = wg.explore_text(touchy, ["good day", "bad day"])
    view.dropped = [0]
    view.text = "good good"
    assert (view.dropped, view.prediction) == ((), 2)
    view.dropped = [1]
    view.document = -1
    assert (view.document, view.text, view.dropped, view._edit) == (1, "bad day", (), None)
    view.set_state({"_edit": "so very good", "dropped": [2]})
    assert (view.text, view.dropped, view.prediction) == ("so very good", (2,), 0)
    view.set_state({"document": 0, "_edit": None, "dropped": []})
    assert (view.text, view.prediction) == ("good day", 1)
    for refused in ({"dropped": [2]}, {"document": 2}, {"_edit": "x" * 50_001}, {"text": "x"}):
        view.set_state(refused)
        assert (view.document, view.text, view.dropped) == (0, "good day", ())


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("dropped", [2], "among 2 tokens"),
        ("dropped", "good", "numbers"),
        ("document", 1, "position"),
        ("method", "lim", "lime"),
        ("target", "other", "other"),
        ("text", "x" * 50_001, "at most 50,000"),
    ],
    ids=range(6),
)
def test_a_bad_value_is_refused(name, value, message):
    with pytest.raises(ValueError, match=message):
        setattr(wg.explore_text(touchy, "good day"), name, value)


@pytest.mark.parametrize("texts", [[], ["a", None], pd.DataFrame({"a": ["b"]}), 3, b"bytes"])
def test_what_is_not_texts_is_refused(texts):
    with pytest.raises((TypeError, ValueError), match="text"):
        wg.explore_text(touchy, texts)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
def test_a_long_list_is_searched_and_paged(container):
    texts = [f"note {k}" + (" Straße good" if k % 1000 == 7 else "") for k in range(20_000)]
    visitor = Visitor(wg.explore_text(touchy, container(texts)))
    (page,) = visitor.ask("list", search="STRASSE", page=1)
    assert page["total"] == 20
    assert [row["position"] for row in page["rows"]] == list(range(6007, 12_000, 1000))
    assert {row["prediction"] for row in page["rows"]} == {1}
    (page,) = visitor.ask("list", search="", position=19_999)
    assert page["rows"][-1]["preview"] == "note 19999"
    assert visitor.ask("list", search="nowhere", page=3)[0]["rows"] == []
    assert visitor.received < 5000


def test_a_failing_model_is_reported_and_the_view_goes_on():
    visitor = Visitor(wg.explore_text(touchy, ["good", "boom", "void"]))
    for position, message in [(1, "broke"), (2, "NaN")]:
        with pytest.raises(RuntimeError, match=message):
            visitor.ask("predict", position=position)
        for _ in range(2):
            with pytest.raises(RuntimeError, match=message):
                weights(visitor, position)
    rows = visitor.ask("list", search="", page=0)[0]["rows"]
    assert [row.get("prediction") for row in rows] == [1, None, None]
    assert weights(visitor, 1, edit="good boom", hidden=[1], method="shap")["weights"][0] == 1


def test_what_a_browser_can_ask_for_is_bounded():
    visitor = Visitor(wg.explore_text(touchy, "good"))
    for params, message in [
        ({"edit": "x" * 50_001}, "at most 50,000"),
        ({"edit": "x " * 2001}, "too many"),
        ({"outputs": [0] * 4}, "at most 3"),
        ({"hidden": [1]}, "among 1"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            weights(visitor, **params)


def test_superseded_work_stops_and_is_resumed_not_repeated():
    sent, entered, release = [], threading.Event(), threading.Event()

    def model(texts):
        if texts == [LONG]:  # It is asked again and again, to see whether the model has changed.
            return touchy(texts)
        sent.append(len(texts))
        if len(sent) == 2:
            entered.set()
            release.wait(60)
        return touchy(texts)

    visitor = Visitor(wg.explore_text(model, LONG))
    params = {"position": 0, "method": "lime", "outputs": [0]}
    visitor.send({"id": "old", "name": "weights", "params": params})
    assert entered.wait(60)
    visitor.send({"id": "old", "cancel": True})
    release.set()
    assert visitor.reply()["cancelled"]
    visitor.ask("list", search="none", page=0)  # It waits its turn in the same lane.
    assert len(sent) == 2
    expected = wg.explain_text(touchy, LONG).weights
    np.testing.assert_array_equal(weights(visitor)["weights"], expected)
    np.testing.assert_array_equal(visitor.view.explanation.weights, expected)
    assert sum(sent) == 5000


@pytest.mark.parametrize(("each_call", "each_text", "largest"), [(0, 0.01, 8), (2, 0.01, 202)])
def test_batches_suit_the_models_speed(monkeypatch, each_call, each_text, largest):
    clock, sizes = [0.0], []

    def model(texts):
        clock[0] += each_call + each_text * len(texts)
        sizes.append(len(texts))
        return touchy(texts)

    monkeypatch.setattr(weighing, "perf_counter", lambda: clock[0])
    assert wg.explore_text(model, LONG).explanation.samples == 5000
    assert max(sizes) == pytest.approx(largest, rel=0.05)
