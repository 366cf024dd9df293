import threading

import numpy as np
import pandas as pd
import pytest
from browser.scenes import fussy, loans
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.widgets.work import pacing


def scenario(row=0, target=0, **edits):
    edits = [{"column": int(name[1:]), "key": key} for name, key in edits.items()]
    return {"row": row, "target": target, "edits": edits}


def search(visitor, start, rules=(), **goal):
    goal = goal or visitor.ask("whatif.start", **start)[0]
    rules = [{"column": column, "rule": rule} for column, rule in dict(rules).items()]
    goal = {"class": goal.get("class"), "range": goal.get("range")}
    return visitor.ask("whatif.search", scenario=start, rules=rules, **goal)[-1]


def test_the_suggested_class_is_the_target_or_else_the_runner_up():
    X, y = load_iris(return_X_y=True)
    model = LogisticRegression(max_iter=500).fit(X, y)
    visitor = Visitor(wg.explore(model, X))
    *_, second, first = np.argsort(model.predict_proba(X)[60]).tolist()
    assert visitor.ask("whatif.start", **scenario(60, first))[0]["class"] == second
    assert visitor.ask("whatif.start", **scenario(60, 0))[0]["class"] == 0


@pytest.mark.parametrize("row", [0, 39])
def test_the_suggested_range_lies_towards_the_middle_and_can_be_reached(row):
    X = pd.DataFrame({"a": np.arange(40), "b": np.linspace(0, 1, 40)})
    visitor = Visitor(wg.explore(lambda rows: rows["a"] + rows["b"], X))
    [start] = visitor.ask("whatif.start", **scenario(row))
    assert (start["class"], start["range"]) == (None, [None, 34] if row else [6, None])
    assert search(visitor, scenario(row))["answers"]


def test_answers_keep_earlier_edits_obey_the_rules_and_give_the_class():
    model, X, y = loans()
    explorer = wg.explore(model, X, y)
    row = int(np.argmax(model.predict(X.assign(city="Lund")) == "lost"))
    start = scenario(row, 1, c2='"Lund"')
    found = search(Visitor(explorer), start, {0: "up", 2: "locked"})
    assert len(found["answers"]) > 1
    for answer in found["answers"]:
        explorer.set_state({"row": row, "edits": answer["edits"]})
        edited = X.iloc[[row]].assign(**explorer.edits)
        assert edited["city"].item() == "Lund"
        assert edited["age"].item() >= X["age"].iloc[row]
        assert model.predict(edited) == ["repaid"]
        assert answer["prediction"] == pytest.approx(model.predict_proba(edited)[0, 1])


def test_an_answer_that_undoes_an_edit_leaves_no_edit():
    X = pd.DataFrame({"member": [True, False] * 5})
    visitor = Visitor(wg.explore(lambda rows: rows["member"].astype(float), X))
    [answer] = search(visitor, scenario(c0="false"), range=[1, None])["answers"]
    assert answer["edits"] == []
    assert answer["changes"] == [{"column": 0, "old": "False", "new": "True"}]


def test_strong_columns_are_listed_before_an_unused_identifier():
    X = pd.DataFrame({"id": range(40), "weak": np.arange(40) % 7, "strong": np.arange(40) % 9})
    visitor = Visitor(wg.explore(lambda rows: rows["weak"] + 9 * rows["strong"], X))
    [start] = visitor.ask("whatif.start", **scenario())
    assert [line["column"] for line in start["columns"]] == [2, 1, 0]
    assert visitor.ask("cohorts.order") == [[2, 1, 0]]


def test_columns_that_are_not_offered_never_change():
    model, X, y = loans()
    visitor = Visitor(wg.Explainer(model, X, y).explore(columns=["city"]))
    [start] = visitor.ask("whatif.start", **scenario())
    assert [line["column"] for line in start["columns"]] == [0]
    assert search(visitor, scenario(), {0: "locked"})["answers"] == []


def test_contributions_move_as_a_linear_models_must():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (30, 9))).add_prefix("x")
    model = LogisticRegression().fit(X, X["x3"] > 4)
    [part] = Visitor(wg.explore(model, X)).ask("whatif.shifts", **scenario(2, 1, c5="20"))
    lines = pd.DataFrame(part["data"]["shifts"])
    assert lines["name"].tolist() == ["x5", "8 others"]
    assert lines["before"].sum() == pytest.approx(model.coef_[0] @ (X.iloc[2] - X.mean()))
    moves = [model.coef_[0, 5] * (20 - X["x5"][2]), 0]
    np.testing.assert_allclose(lines["after"] - lines["before"], moves, atol=1e-9)


def test_a_scenario_that_the_model_refuses_leaves_the_others_their_predictions():
    visitor = Visitor(wg.explore(*fussy()))
    [part] = visitor.ask("whatif.outcomes", scenarios=[scenario(c0="95"), scenario(c0="20")])
    refused, taken = part["outcomes"]
    assert refused["error"] == "a is out of bounds"
    assert (taken["was"], taken["prediction"]) == (10, 20)


def test_a_search_on_a_slow_model_takes_small_steps_and_can_be_stopped(monkeypatch):
    clock, sizes = [0.0], []
    monkeypatch.setattr(pacing, "time", type("Clock", (), {"perf_counter": lambda: clock[0]}))

    def model(rows):
        clock[0] += len(rows) / 1000
        sizes.append(len(rows))
        return rows.sum(axis=1)

    visitor = Visitor(wg.explore(model, np.random.default_rng(0).normal(size=(200, 30))))
    sizes.clear()
    params = {"scenario": scenario(), "rules": [], "range": [1000, None]}
    visitor.send({"id": "search", "name": "whatif.search", "params": params})
    assert visitor.reply()["value"]["tried"] > 0
    visitor.send({"id": "other", "name": "row.force", "params": {}})
    while (reply := visitor.reply())["id"] == "search":
        assert not reply.get("done")
    visitor.send({"id": "search", "cancel": True})
    for thread in threading.enumerate():
        if thread.name.startswith("whyglass-steps"):
            thread.join(60)
            assert not thread.is_alive()
    assert max(sizes) <= 1000 * pacing.STEP_SECONDS + 1


def test_a_model_with_a_cost_for_each_call_still_gets_large_batches(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(pacing, "time", type("Clock", (), {"perf_counter": lambda: clock[0]}))
    pace = pacing.Pace(5000)
    for _ in range(12):
        with pace.step(pace.size):
            clock[0] += 0.5
    assert pace.size == 5000
