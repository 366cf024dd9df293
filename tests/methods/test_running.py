import threading

import numpy as np
import pytest
from joblib import effective_n_jobs, parallel_config

import whyglass as wg
from whyglass.methods.running import in_threads


@pytest.mark.parametrize(
    "settings", [{"n_jobs": 1}, {"backend": "sequential"}, {"backend": "loky", "n_jobs": 1}]
)
def test_one_job_means_the_calling_thread(settings):
    with parallel_config(**settings):
        used = set(in_threads(lambda _: threading.get_ident(), range(20)))
    assert used == {threading.get_ident()}


def test_n_jobs_is_the_number_of_threads():
    meeting = threading.Barrier(5, timeout=60)
    with parallel_config(n_jobs=5):
        used = set(in_threads(lambda _: (meeting.wait(), threading.get_ident())[1], range(20)))
    assert len(used) == 5


def test_threads_run_only_a_little_ahead_of_the_caller():
    started = []
    with parallel_config(n_jobs=64):
        for k, item in enumerate(in_threads(lambda k: (started.append(k), k)[1], range(2000))):
            assert item == k
            assert len(started) <= k + 128


def test_the_model_does_not_see_the_jobs_that_are_meant_for_blocks():
    seen = set()
    ex = wg.Explainer(lambda rows: (seen.add(effective_n_jobs(None)), rows[:, 0])[1], np.eye(3))
    with parallel_config(n_jobs=5):
        ex.shap()
    assert seen == {1}
