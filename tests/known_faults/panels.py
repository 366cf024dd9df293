"""Checks of the Explorer's answers and of its saved page against the model's own."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from known_faults.checks import ROW
from oracles.shapley import brute_force
from widgets.saved_pages import contents, numbers
from widgets.visitor import Visitor


def visit(case):
    """A visitor, and the request's fields for the row on screen."""
    target = case.classes.index(case.target) if case.classes else 0
    scenario = {"row": ROW, "target": target, "scale": "auto", "edits": []}
    return Visitor(case.ex.explore(row=ROW)), scenario


def sweeps(case):
    """A stop's key, chosen in the browser, is a value whose numbers the sweep held already."""
    visitor, scenario = visit(case)
    parts = visitor.ask("row.sweeps", scenario=scenario, columns=[0])
    (control,) = visitor.ask("row.controls", columns=[0])[0]
    swept = {
        key: (part, k)
        for part in parts
        if "prediction" in part
        for k, key in enumerate(part["keys"])
    }
    stops = control["stops"]
    for stop in stops[len(stops) // 3 :: len(stops) // 2 + 1]:
        assert visitor.ask("row.parse", column=0, text=stop["text"])[0]["text"] == stop["text"]
        visitor.view.set_state({"edits": [{"column": 0, "key": stop["key"]}]})
        row = case.varied(case.X.iloc[[ROW]], [case.first], [(visitor.view.edits[case.first],)])
        part, k = swept[stop["key"]]
        case.close(part["prediction"][k], case.predict(row)[0])
        expected = brute_force(case.additive, row, case.background)
        case.close(visitor.view.explanation.values, expected)
        if "values" in part:
            case.close(part["values"].reshape(len(part["keys"]), -1)[k], expected[0], 1e-6)
    visitor.view.close()


def requests(case):
    """Every panel answers, and no part of an answer is an error."""
    visitor, row = visit(case)
    last, some = case.X.shape[1] - 1, [{"rows": list(range(9))}]
    subjects = [{"column": 0}, {"on": "truth"}, {"on": "error"}]
    asked = {
        "row.explain": row,
        "row.realism": row,
        "row.effects": {"columns": [0]},
        "row.table": {"column": 0, "descending": True, "search": "1", "page": 0},
        "effects.partial": {"column": 0, "centred": False, "classes": bool(case.classes)},
        "effects.own": {**row, "column": 0, "centred": True},
        "effects.dependence": {"column": 0, "colour": last},
        "effects.surface": {"pair": [0, last]},
        "effects.own_surface": {**row, "pair": [0, last]},
        "importance.swarm": {"most": 5},
        "importance.permutation": {"most": 5},
        "cohorts.histograms": {"subjects": subjects, "predicted": True, "cohort": some},
        "cohorts.choices": {"subjects": subjects},
        "cohorts.compare": {"cohort": some},
        "data.columns": {"measure": "mutual_information", "most": 5},
        "data.pair": {"a": 0, "b": last},
        "whatif.start": row,
    }
    if case.classes:
        asked["boundaries.draw"] = {**row, "across": 0, "up": last, "dragged": True}
    for name, params in asked.items():
        parts = visitor.ask(name, **{"target": row["target"], **params})
        assert parts, name
        assert not list(_errors(parts)), name
    visitor.view.close()


def saved_page(case):
    view = case.ex.explore(row=ROW)
    with TemporaryDirectory() as folder:
        view.save_html(path := Path(folder) / "page.html")
        page = contents(path)
    view.close()
    row = case.X.iloc[[ROW]]
    for number in (*case.predict(row), *brute_force(case.additive, row, case.background)[0]):
        assert np.isclose(numbers(page), number, 1e-5, 1e-5).any()


def _errors(value):
    if isinstance(value, dict):
        # A line of the table has an error too: that of its prediction.
        if isinstance(value.get("error"), str) and "position" not in value:
            yield value["error"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _errors(item)
