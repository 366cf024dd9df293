"""SHAP on real worker processes. The models are local to functions, so they travel by value."""

import os
import threading
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from distributed import Client, KilledWorker, LocalCluster
from joblib import parallel_config
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whyglass as wg
from whyglass.methods.shapley import agnostic, linear, tree

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(1200, 4)), columns=list("abcd"))
X["kind"] = pd.Categorical(RNG.choice(["p", "q", "r"], len(X)))
Y = np.where(X.a * X.b + (X.kind == "q") > 0.3, "yes", "no")
HERE = os.getpid()


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(tree, "BLOCK_ROWS", 150)
    monkeypatch.setattr(linear, "BATCH_ROWS", 150)
    monkeypatch.setattr(agnostic, "BLOCK_ROWS", (4, 4))


@pytest.fixture(scope="module")
def cluster():
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as own, Client(own) as client:
        yield client


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(2, timeout=120)
    return cluster


def piped(final):
    encoder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    return make_pipeline(encoder, final).fit(X, Y)


def boosted():
    return piped(GradientBoostingClassifier(n_estimators=10, random_state=0))


def function(on_worker=lambda: None):
    def predict(rows):
        if os.getpid() != HERE:
            on_worker()
        return rows.a * rows.b * rows.c + rows.d * (rows.kind == "q")

    return predict


def assert_same(found, expected):
    assert (found.method, found.base) == (expected.method, expected.base)
    for name in {"values", "prediction", "stderr"} & set(vars(expected)):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))


def sparse_call():
    rows = sparse.random_array((40, 3000), density=0.004, format="csr", rng=0)
    ex = wg.Explainer(lambda part: np.asarray(part.sum(axis=1)) ** 2, rows, background=rows[:5])
    return lambda: ex.shap(budget=400)


CALLS = {
    "tree": lambda: wg.Explainer(boosted(), X, target="no").shap,
    "tree, path-dependent": lambda: wg.Explainer(boosted(), X, background="tree_path").interactions,
    "linear": lambda: wg.Explainer(piped(LogisticRegression()), X).shap,
    "model-agnostic, enumerated": lambda: wg.Explainer(boosted(), X[:20], scale="prediction").shap,
    "model-agnostic, sampled": sparse_call,
}


@pytest.mark.parametrize("backend", ["dask", "loky"])
@pytest.mark.parametrize("method", CALLS)
def test_workers_give_the_same_bits(client, backend, method):
    call = CALLS[method]()
    with parallel_config(backend, n_jobs=2):
        found = call()
    assert found.method == method
    assert_same(found, call())


def test_every_worker_is_used_and_gets_and_reads_the_model_once(client, tmp_path):
    log = tmp_path / "log"

    def note(event):
        with log.open("a") as file:
            print(event, os.getpid(), file=file)

    def watch():
        from whyglass import trees
        from whyglass.methods.shapley import forest_game
        from whyglass.methods.workers import parcels

        def noting(event, call):
            return lambda *args: (note(event), call(*args))[1]

        parcels.arrived = type("", (dict,), {"__setitem__": noting("sent", dict.__setitem__)})()
        trees.read = noting("read", trees.read)
        forest_game.ForestGame = noting("tabled", forest_game.ForestGame)

    class Witness:
        def __reduce__(self):
            return note, ("unpickled",)

    model = boosted()
    model.witness = Witness()
    ex, pids = wg.Explainer(model, X), client.run(os.getpid).values()
    client.run(watch)
    with parallel_config("dask"):
        ex.shap()
        first = Counter(log.read_text().splitlines())
        ex.interactions()
    events = ("sent", "unpickled", "read", "tabled")
    assert first == {f"{event} {pid}": 1 for event in events for pid in pids}
    assert Counter(log.read_text().splitlines()) - first == {f"sent {pid}": 1 for pid in pids}
    left = client.run(lambda dask_worker: [name for name in dask_worker.plugins if "why" in name])
    assert not any(left.values())


def test_workers_check_the_fast_route_against_the_model(client):
    class Odd(RandomForestRegressor):
        def predict(self, rows):
            return super().predict(rows) + (np.asarray(rows)[:, 0] > 99)

    rows = X[["a", "b"]].to_numpy()[:200].copy()
    model = Odd(3, max_depth=3, random_state=0).fit(rows, rows[:, 0] * rows[:, 1])
    ex = wg.Explainer(model, rows, background=rows[:4])
    assert ex.shap().method == "tree"
    rows[-1, 0] = 100
    with parallel_config("dask"):
        found = ex.shap(rows)
    assert "did not match" in found.method
    np.testing.assert_allclose(found.output, model.predict(rows), atol=1e-12)


def test_a_model_that_cannot_travel_or_fails_there_says_so(client):
    lock = threading.Lock()
    cases = [
        (function(lambda: lock.locked()), TypeError, "can be pickled"),
        (function(lambda: 1 / 0), ZeroDivisionError, "division"),
        (lambda rows: rows.a + (os.getpid() != HERE), ValueError, "differently on a worker"),
    ]
    for model, kind, message in cases:
        with parallel_config("dask"), pytest.raises(kind, match=message):
            wg.Explainer(model, X[:20]).shap()


def test_one_job_or_another_thread_stays_in_this_process(client):
    ex = wg.Explainer(function(lambda: 1 / 0), X[:20])
    found = []
    with parallel_config("dask", n_jobs=1):
        found.append(ex.shap())
    with parallel_config("dask"):
        thread = threading.Thread(target=lambda: found.append(ex.shap()))
        thread.start()
        thread.join()
    assert_same(*found)


def test_a_worker_lost_midway_changes_nothing(client, tmp_path):
    calls = []

    def die_once():
        calls.append(None)
        if len(calls) == 15:
            try:
                (tmp_path / "lost").touch(exist_ok=False)
            except FileExistsError:
                return
            os._exit(1)

    ex = wg.Explainer(function(die_once), X[:120], background=X[:9])
    with parallel_config("dask"):
        found = ex.shap()
    assert (tmp_path / "lost").exists()
    assert_same(found, ex.shap())


def test_a_block_that_kills_every_worker_ends_in_an_error(client):
    client.cluster.scheduler.allowed_failures = 0  # Dask gives up at once, not at the fourth death
    with parallel_config("dask"), pytest.raises(KilledWorker):
        wg.Explainer(function(lambda: os._exit(1)), X[:8]).shap()
