"""The committed project, built and installed away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
PROGRAM = """
import whyglass as wg
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

X, y = load_iris(return_X_y=True, as_frame=True)
explorer = wg.explore(DecisionTreeClassifier().fit(X, y), X, y)
print(wg.__file__, explorer.explanation.method, round(explorer.explanation.output[0], 9))
"""


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    path = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, path, check=True)
    return path


def test_an_install_from_git_holds_the_bundle_with_its_licences_and_works(clone, tmp_path):
    run(UV, "venv", "--python", sys.executable, tmp_path / "env", check=True)
    installed = run(UV, "pip", "install", "--python", tmp_path / "env", f"git+{clone.as_uri()}")
    assert installed.returncode == 0, installed.stderr

    result = run(tmp_path / "env/bin/python", "-c", PROGRAM, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    module, method, output = result.stdout.split()
    assert Path(module).is_relative_to(tmp_path)
    assert (method, output) == ("tree", "1.0")
    static = "".join(path.read_text() for path in Path(module).with_name("static").iterdir())
    assert "University of Washington Interactive Data Lab" in static
    assert "Jason Miller" in static
    assert (tmp_path / "env/share/jupyter/whyglass/app.ipynb").is_file()
    assert (tmp_path / "env/share/jupyter/voila/templates/whyglass/index.html.j2").is_file()


def test_a_source_build_without_node_says_what_it_needs(clone, tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path)}
    built = run(UV, "build", "--wheel", "--python", sys.executable, clone, env=environment)
    assert built.returncode != 0
    assert "needs Node 20" in built.stderr
