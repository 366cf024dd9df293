"""The committed project, built and installed away from the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
PROGRAM = """
import sys
import whyglass as wg
from numba.core.event import install_recorder
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier
from whyglass.widgets.core.specs import stored_spec

X, y = load_iris(return_X_y=True, as_frame=True)
with install_recorder("numba:compile") as compiles:
    result = wg.explore(DecisionTreeClassifier().fit(X, y), X, y).explanation
assert "layer" in stored_spec("force")
assert (result.method, round(result.output[0], 9)) == ("tree", 1)
try:
    open(wg.__file__ + ".probe", "w")
except PermissionError:
    print(wg.__file__, bool(compiles.buffer), "altair" in sys.modules)
"""
# Root ignores permission bits, unless it gives up the right to.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    path = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, path, check=True)
    return path


@pytest.fixture(scope="module")
def package(clone, tmp_path_factory):
    """The package's folder in a fresh environment, where nothing can be added to it."""
    env = tmp_path_factory.mktemp("env")
    run(UV, "venv", "--python", sys.executable, env, check=True)
    installed = run(UV, "pip", "install", "--python", env, f"git+{clone.as_uri()}")
    assert installed.returncode == 0, installed.stderr
    [path] = env.glob("lib/*/site-packages/whyglass")
    run("find", path, "-type", "d", "-exec", "chmod", "a-w", "{}", "+", check=True)
    return path


def open_explorer(package, home):
    """Whether opening an Explorer compiled a kernel, and whether it imported Altair."""
    python = package.parents[3] / "bin/python"
    result = run(
        *UNPRIVILEGED, python, "-c", PROGRAM, cwd=home, env={"HOME": home, "PATH": os.defpath}
    )
    assert result.returncode == 0, result.stderr
    module, *slow = result.stdout.split()
    assert Path(module).parent == package
    return slow


def test_a_read_only_install_compiles_once_for_a_user(package, tmp_path):
    assert open_explorer(package, tmp_path) == ["True", "True"]
    assert open_explorer(package, tmp_path) == ["False", "False"]


def test_it_works_with_nowhere_to_write(package, tmp_path):
    tmp_path.chmod(0o555)
    assert open_explorer(package, tmp_path) == ["True", "True"]
    assert not any(tmp_path.iterdir())


def test_an_install_from_git_holds_the_bundle_with_its_licences(package):
    static = "".join(path.read_text() for path in (package / "static").iterdir())
    shared = package.parents[3] / "share/jupyter"
    assert "University of Washington Interactive Data Lab" in static
    assert "Jason Miller" in static
    assert (shared / "whyglass/app.ipynb").is_file()
    assert (shared / "voila/templates/whyglass/index.html.j2").is_file()


def test_the_bundle_is_built_from_the_locked_libraries(clone, package):
    locked = json.loads((clone / "package-lock.json").read_text())["packages"]
    notices = (package / "static/LICENSES.txt").read_text()
    bundled = re.findall(r"^(\S+) (\d+\.\d+\.\d+) \(", notices, re.MULTILINE)
    assert set(bundled) <= {
        (path.split("node_modules/")[-1], v.get("version")) for path, v in locked.items()
    }
    # Each copy would refuse the scales of the others.
    assert [name for name, _ in bundled].count("vega-scale") == 1
    assert not any("resolved" in entry for entry in locked.values())


def test_a_source_build_without_node_says_what_it_needs(clone, tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path)}
    built = run(UV, "build", "--wheel", "--python", sys.executable, clone, env=environment)
    assert built.returncode != 0
    assert "needs Node 26" in built.stderr
