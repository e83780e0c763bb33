"""Pipelines, searches, pickles, processes, threads and Ctrl-C."""

import multiprocessing
import pickle
import signal
import sys
import threading

import evenhand
import joblib
import numpy as np
import pytest
from conftest import CLASSIFIERS, dataset
from dask.distributed import Client, LocalCluster
from evenhand import ADASYNN, ForestClassifier
from imblearn.pipeline import Pipeline
from sklearn.model_selection import GridSearchCV

pytestmark = pytest.mark.filterwarnings("ignore::evenhand.EvenhandWarning")


def searched(n_jobs=None):
    steps = [
        ("sampler", ADASYNN(random_state=0)),
        ("model", ForestClassifier(n_estimators=10, n_jobs=1)),
    ]
    grid = {"sampler__n_neighbors": [3, 7], "model__max_depth": [1, 6]}
    search = GridSearchCV(
        Pipeline(steps), grid, scoring="roc_auc", cv=3, n_jobs=n_jobs, error_score="raise"
    )
    return search.fit(*dataset("credit-g"))


def test_a_search_over_a_pipeline_survives_pickling():
    search, (X, _) = searched(), dataset("credit-g")
    assert len(set(search.cv_results_["mean_test_score"])) == 4 and search.best_score_ > 0.7
    assert np.array_equal(
        pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X)
    )


def test_a_search_on_a_dask_cluster_gives_the_same_scores():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        LocalCluster(**options) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        scores = searched(n_jobs=2).cv_results_["mean_test_score"]
    assert np.array_equal(scores, searched().cv_results_["mean_test_score"])


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_neither_threads_nor_pickling_change_the_scores(kind):
    X, y = dataset("vote")
    one, three = (kind(n_jobs=n_jobs).fit(X, y) for n_jobs in [1, 3])
    assert np.array_equal(one.predict_proba(X), pickle.loads(pickle.dumps(three)).predict_proba(X))


def first_scores():
    X, y = dataset("vote")
    return ForestClassifier(n_estimators=5).fit(X, y).predict_proba(X)[0].tolist()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_child_starts_threads_of_its_own():
    expected = first_scores()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(first_scores).get(timeout=60) == expected


@pytest.fixture
def ctrl_c():
    """A process that was started in the background ignores the signal until it is told otherwise."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_long_work_frees_the_gil_shows_progress_and_stops_at_ctrl_c(monkeypatch, ctrl_c):
    shown, has_shown = [], threading.Event()
    monkeypatch.setattr(
        "evenhand._tables.show_progress", lambda at: (shown.append(at), has_shown.set())
    )
    # This thread can only run while the fit has let go of the GIL.
    threading.Thread(
        target=lambda: has_shown.wait(60) and signal.raise_signal(signal.SIGINT)
    ).start()
    random = np.random.default_rng(0)
    with pytest.raises(KeyboardInterrupt):
        ForestClassifier(n_estimators=100_000, max_depth=8).fit(
            random.random((50_000, 9)), random.integers(2, size=50_000)
        )
    done, total, unit = shown[-2]
    assert done < total == 100_000 and unit == "trees" and shown[-1] is None


def test_a_weight_of_zero_is_an_absent_row():
    X, y = dataset("pima")
    weights = (np.arange(len(y)) % 3 > 0).astype(float)
    weighted = evenhand.C45Classifier().fit(X, y, sample_weight=weights)
    assert weighted.show() == evenhand.C45Classifier().fit(X[weights > 0], y[weights > 0]).show()
