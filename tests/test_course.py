"""Each lesson runs, with its folded solutions, and what its prose says is true of its numbers."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

LESSONS = sorted((Path(__file__).parents[1] / "notebooks" / "course").glob("*.ipynb"))
SOLUTION = re.compile(r"```python\n(.*?)```", re.DOTALL)
WIDGET = "application/vnd.jupyter.widget-view+json"
# Evaluated in the lesson's kernel, after its last cell.
CLAIMS = {
    "1": [
        "round(100 * model.score(X, y)) == 99",
        "min(risks, key=risks.get) == 'set reminders to 0'",
        "flagged <= 5",
        "(y == 'repaid').mean() < honest.score(X_known, y) < ceiling < 0.85",
    ],
    "2": [
        "shuffles.min() < 0 and abs(drops['record_number']) < 0.015",
        "importance.baseline - drops['age'] > 0.65",
        "together > max(apart, drops['age']) and drops['age'] > drops[readings].max()",
        "splits['frequency']['record_number'] > splits['frequency'][['age', 'smoker']].max()",
        "abs(drops['diastolic']) < 0.01 and X['diastolic'].groupby(y).mean().idxmax() == 'ill'",
        "wg.Explainer(model, X_train, y_train).permutation_importance(scoring='roc_auc')"
        ".to_frame()['mean'][['smoker', 'record_number']].idxmax() == 'record_number'",
    ],
    "3": [
        "(variance.idxmax(), variance.idxmin()) == ('record_number', 'smoker')",
        "set(elimination.kept(enough)) == set(patients.effects())",
        "0 < len(useless) < 5",
        "scores[scores.index >= enough].std() < elimination.to_frame()['std'].min() / 5",
        "set(ex.rank1d('mutual_information').to_frame()['score'].nlargest(4).index)"
        " == {'age', 'systolic', 'systolic_again', 'diastolic'}",
        "abs(auc(clone(model).fit(X[spare], y), X_test[spare], y_test) - tested[enough]) < 0.01",
    ],
    "4": [
        "half - none > 2.5 and abs(full - half) < 0.3",
        "abs(change.mean()) < 0.3 and 1.5 < change[X['sandy'] == 1].mean() < 2.4",
        "np.allclose(wild_elsewhere(X), fields.truth(X))",
        "spans['the ALE'] < 0.05 and spans['the PDP'] > 2",
        "np.ptp(ex.ale('watering').average) < 0.5",
    ],
    "5": [
        "abs(band.values['drums'] - 10) < 1e-9 and abs(boy.values['gender'] - 0.7125) < 1e-9",
        "abs(shap.values[0] - list(game.values.values())).max() < 1e-6",
    ],
    "6": [
        "content < -0.5",
        "abs(rested - expit(shap.output[row] - values['overtime'].iloc[row])) > 0.15",
        "values['overtime'][X['overtime'] == 1].groupby(X['salary'] < 45).mean().idxmax()",
        "(X[['satisfaction', 'tenure', 'age']].groupby(likely).mean().diff().iloc[1] < 0).all()",
        "X['overtime'][likely].mean() > 0.75",
        "gaps.idxmax() == 'overtime' and 0 < gaps['department'] < gaps['overtime'] / 2",
        "abs(among_peers.to_frame()['overtime'].iloc[0]) < 1e-9 and among_peers.base > shap.base",
    ],
    "7": [
        "condition == 'debt_ratio > 44' and lime.prediction - lower > 0.1",
        "lime.fidelity < 0.7 and lime.prediction - lime.local_prediction > 0.1",
        "by_word['bad'] < -0.1 and wg.explain_text(words, review).fidelity > 0.97",
        "abs(weight) < 0.1 and without < 0.3 < 0.7 < with_not and by_pair.fidelity < 0.9",
        "digits.target[1504] == 3 == read(three[None]).argmax()",
        "abs(patches.weights[blank]).max() < 1e-9",
        "abs(wg.explain_image(read, three, target=3, fill=16).weights[blank]).max() > 0.02",
    ],
    "8": [
        "min(patterns, key=patterns.get) == 'tree'",
        "on_map > 1.5 * on_wines",
        "(model.predict(X) != y)[astray].mean() < 0.5",
        "model.predict_proba(X[:1])[0, 0] > 0.9 and 'B' in weaker",
        "len(ways.predictions) > 1 and max(ways.predictions) < 0.7",
        "set(ex.counterfactuals(0, to='B', fixed=['alcohol']).changes().query('new < old')"
        "['column']) == {'flavanoids', 'color_intensity'}",
    ],
}

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def test_every_lesson_is_there():
    assert [path.name[0] for path in LESSONS] == list(CLAIMS)


@each_lesson
def test_a_lesson_is_unrun_and_hides_its_answers(path):
    cells = nbformat.read(path, 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    exercises = [cell for cell in cells if "wg.Question(" in cell.source]
    assert len(exercises) >= 3
    assert all(cell.metadata.jupyter.source_hidden for cell in exercises)
    assert "<details>" in cells[-1].source


@each_lesson
def test_a_lesson_runs_and_its_prose_is_true(path):
    notebook = nbformat.read(path, 4)
    # The solutions' results are not displayed, which would render each chart.
    solutions = "".join(SOLUTION.findall(notebook.cells[-1].source))
    claims = "".join(f"assert {claim}, {claim!r}\n" for claim in CLAIMS[path.name[0]])
    notebook.cells.append(nbformat.v4.new_code_cell(solutions + claims))
    cells = NotebookClient(notebook, timeout=180).execute().cells
    warned = [o.text for c in cells for o in c.get("outputs", []) if o.get("name") == "stderr"]
    assert warned == []
    live = [
        c.source for c in cells if any(WIDGET in o.get("data", {}) for o in c.get("outputs", []))
    ]
    assert sum("wg.Question(" in source for source in live) >= 3
    assert any("wg.Question(" not in source for source in live)
