import subprocess
import sys

from whyglass import charts
from whyglass.widgets.core import specs

OPEN = """
import sys
import numpy as np, whyglass as wg
sys.path.insert(0, sys.argv[1])
from widgets.visitor import Visitor
visitor = Visitor(wg.explore(lambda rows: rows[:, 0], np.linspace(0, 1, 9)[:, None]))
assert "layer" in visitor.ask("row.force")[0]
assert "layer" in visitor.ask("row.effects", columns=[0], target=0)[0]["spec"]
assert "altair" not in sys.modules
"""


def test_a_later_kernel_draws_the_row_view_without_altair(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    specs.stored_spec.__wrapped__("force", "prediction", "value", True)
    specs.stored_spec.__wrapped__("pdp", "number", "value")
    tests = pytestconfig.rootpath / "tests"
    subprocess.run([sys.executable, "-c", OPEN, tests], check=True)


def test_a_damaged_file_or_an_unwritable_folder_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    expected = charts.force.spec().to_dict()
    assert specs.stored_spec.__wrapped__("force") == expected
    [path] = tmp_path.glob("whyglass/charts/*/*")
    path.write_text("{")
    assert specs.stored_spec.__wrapped__("force") == expected
    monkeypatch.setenv("XDG_CACHE_HOME", str(path / "below a file"))
    assert specs.stored_spec.__wrapped__("force") == expected
