"""The kernels' cache, on a copy of the package with two small kernel files added."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from whyglass.caching import PACKAGE
from whyglass.kernels.compiling import SOURCES

CALLEE = """
from whyglass.kernels.compiling import step
@step
def factor():
    return {}
"""
CALLER = """
from whyglass.kernels.callee import factor
from whyglass.kernels.compiling import kernel
@kernel
def scale(number):
    return number * factor()
"""
PROGRAM = """
from whyglass.kernels.caller import scale
print(*map(scale, {}), "compiled", len(scale.stats.cache_misses))
"""


@pytest.fixture
def start(tmp_path):
    ignored = shutil.ignore_patterns("static", "__pycache__")
    shutil.copytree(PACKAGE, tmp_path / "whyglass", ignore=ignored)
    (tmp_path / "whyglass/kernels/callee.py").write_text(CALLEE.format(2))
    (tmp_path / "whyglass/kernels/caller.py").write_text(CALLER)
    folders = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    return lambda *numbers: subprocess.Popen(
        [sys.executable, "-B", "-c", PROGRAM.format(numbers)],
        env=os.environ | folders,
        stdout=subprocess.PIPE,
        text=True,
    )


def said(process):
    return process.communicate(timeout=120)[0].strip()


def test_rival_processes_damage_and_a_changed_callee_never_give_wrong_code(start, tmp_path):
    rivals = [start(3, 0.25), start(0.25, 3)]
    assert [said(rival).split()[:2] for rival in rivals] == [["6", "0.5"], ["0.5", "6"]]
    assert said(start(3, 0.25)) == "6 0.5 compiled 0"

    damaged, _ = tmp_path.glob("cache/whyglass/kernels/*/*")
    damaged.write_bytes(damaged.read_bytes()[:500])
    assert said(start(3, 0.25)) == "6 0.5 compiled 1"

    (tmp_path / "whyglass/kernels/callee.py").write_text(CALLEE.format(4))
    assert said(start(3, 0.25)) == "12 1.0 compiled 2"


def test_the_cache_watches_every_file_that_kernels_import():
    watched = {path for pattern in SOURCES for path in PACKAGE.glob(pattern)}
    text = "".join(path.read_text() for path in PACKAGE.glob("kernels/*.py"))
    modules = set(re.findall(r"(?:from|import) whyglass\.([\w.]+)", text)) - {"caching"}
    assert len(modules) > 2
    assert {PACKAGE / (module.replace(".", "/") + ".py") for module in modules} <= watched
