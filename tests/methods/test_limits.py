import json
import subprocess
import sys

import pytest

from whyglass.methods import limits

linux = pytest.mark.skipif(sys.platform != "linux", reason="caps on memory are read from Linux")

# Each would fit a large machine, so only the process's own cap can be what refuses it.
REFUSED = {
    "ex.pdp(0, grid=np.linspace(0, 1, 2000))": "3.2 GB (200,000 rows × 2,000 grid points)",
    "ex.pdp((0, 1), grid=[range(4000)] * 2)": "(16,000,000 grid points)",
    "ex.pdp(0, grid=range(10**10), classes=True)": "(10,000,000,000 grid points)",
    "ex.permutation_importance(n_repeats=2000)": "3.2 GB (2,000 repeats × 200,000 rows)",
    "ex.lime(0, samples=3 * 10**7)": "3.6 GB (30,000,000 samples × 3 columns)",
    "wide.shap()": "3.2 GB (20,000 rows × 20,000 columns)",
    "wide.interactions(words[:1])": "3.2 GB (1 rows × 20,000 columns × 20,000 other columns)",
    "wg.explain_image(mean, pixels, segments=tiles, samples=10**7)": "× 64 segments)",
    "wg.explain_text(lengths, 'a b ' * 20, samples=10**7)": "(10,000,000 samples × 40 ",
}
ALLOWED = ["ex.pdp(0)", "ex.permutation_importance()"]
CAPPED = """
import json, resource, sys
import numpy as np, psutil
from scipy import sparse
import whyglass as wg

asked = []
def model(rows):
    asked.append(len(rows))
    return rows[:, 0] * rows[:, 1]
mean = lambda images: model(images.reshape(len(images), -1))
lengths = lambda texts: model(np.array([[len(text), 1] for text in texts]))

X = np.random.default_rng(0).random((200_000, 3))
ex = wg.Explainer(model, X, X[:, 0])
words = sparse.eye_array(20_000, format="csr")
wide = wg.Explainer(lambda rows: model(rows[:, :2].toarray()), words)
pixels, tiles = X[:64, 0].reshape(8, 8), np.arange(64).reshape(8, 8)
cap = psutil.Process().memory_info().vms + 1_500_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
found = {}
for call in sys.argv[1:]:
    asked.clear()
    try:
        eval(call)
        found[call] = None, sum(asked)
    except MemoryError as error:
        found[call] = str(error), sum(asked)
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def capped():
    """For each call under a cap on memory and time: its error, and the rows given to the model."""
    command = [sys.executable, "-c", CAPPED, *REFUSED, *ALLOWED]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@linux
def test_what_cannot_fit_is_refused_before_the_work_and_the_rest_is_done(capped):
    for call, size in REFUSED.items():
        message, rows = capped[call]
        assert size in message
        assert message.split(". ")[-1].startswith(("Pass", "Explain")), message
        assert rows <= 300, call
    for call in ALLOWED:
        message, rows = capped[call]
        assert message is None
        assert rows >= 200_000


@linux
@pytest.mark.parametrize(
    ("membership", "folder", "name"),
    [("0::/jobs/7", "", "memory.max"), ("4:memory:/jobs/7", "memory", "memory.limit_in_bytes")],
)
def test_the_cap_of_any_enclosing_control_group_counts(
    tmp_path, monkeypatch, membership, folder, name
):
    group = tmp_path / folder / "jobs" / "7"
    group.mkdir(parents=True)
    (tmp_path / "own").write_text(f"3:cpu:/\n{membership}\n")
    (group / name).write_text("max\n")
    monkeypatch.setattr(limits, "GROUPS", tmp_path)
    monkeypatch.setattr(limits, "MEMBERSHIP", tmp_path / "own")
    limits.require_room("This", "Do less.", rows=10**7)
    (group.parent / name).write_text("60000000\n")
    with pytest.raises(MemoryError, match=r"This would take 80 MB \(10,000,000 rows\).* Do less"):
        limits.require_room("This", "Do less.", rows=10**7)
