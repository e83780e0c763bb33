"""One comparison of our names, our objects and other people's."""

import evenhand
import imblearn
import numpy as np
import pandas as pd
import pytest
from conftest import dataset
from evenhand import EvenhandWarning, compare
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

pytestmark = pytest.mark.filterwarnings("ignore::evenhand.EvenhandWarning")


def encoded(model):
    words = (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number"))
    return make_pipeline(make_column_transformer(words, remainder=StandardScaler()), model)


class Spy:
    """A sampler that is no estimator, and notes the rows that it is shown."""

    seen = []

    def fit_resample(self, X, y):
        Spy.seen.append(X)
        return X, y


def test_another_classifier_gets_the_scores_that_scikit_learn_gives_it():
    X, y = dataset("credit-g")
    model, cv = encoded(LogisticRegression()), StratifiedKFold(4, shuffle=True, random_state=0)
    result = compare(X, y, models={"theirs": model, "ours": "c45"}, methods=["weights"], cv=cv)
    rows = result.out_of_fold().query("model == 'theirs' and method == 'none'").sort_values("row")
    expected = cross_val_predict(model, X, y, cv=cv, method="predict_proba")
    np.testing.assert_allclose(rows[["score_bad", "score_good"]], expected, atol=1e-9)

    figures = result.to_frame().set_index(["model", "method"])
    assert figures["error"].isna().all() and len(figures) == 4
    figure = figures.loc["theirs", "none"]
    assert figure["balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(y, rows["predicted"])
    )
    assert (
        figure["balanced_accuracy_low"]
        < figure["balanced_accuracy"]
        < figure["balanced_accuracy_high"]
    )
    assert figures.loc[("theirs", "weights"), "recall"] > figure["recall"] + 0.1
    assert result.best["model"] == "theirs" and "theirs" in result.verdict


@pytest.mark.parametrize("as_given", [lambda X: X, np.asarray], ids=["frame", "array"])
def test_names_and_objects_share_folds(as_given):
    X, y = dataset("pima")
    methods = {
        "name": "smote:k=3",
        "object": evenhand.SMOTE(k_neighbors=3),
        "half": evenhand.RandomUnderSampler(sampling_strategy=0.8),
        "theirs": imblearn.over_sampling.RandomOverSampler(),
        "spy": Spy(),
    }
    nested = make_pipeline(StandardScaler(), evenhand.NaiveBayesClassifier())
    models = [
        "c45",
        evenhand.ForestClassifier(n_estimators=5),
        encoded(LinearSVC()) if as_given(X) is X else LinearSVC(),
        nested,
    ]
    Spy.seen.clear()
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)
    result = compare(as_given(X), y, methods=methods, models=models, cv=cv)
    results = pd.DataFrame(result.to_dict()["results"]).set_index(["method", "model"]).sort_index()
    assert "error" not in results and len(results) == 6 * 4
    assert results.loc["name"]["metrics"].tolist() == results.loc["object"]["metrics"].tolist()
    assert results.loc["spy"]["confusion"].tolist() == results.loc["none"]["confusion"].tolist()
    rows = results["training_rows"].xs("c45", level="model")
    assert rows["theirs"] == rows["name"] > rows["none"] == 512 > rows["half"]
    assert [(type(rows), len(rows)) for rows in Spy.seen] == [(type(as_given(X)), 512)] * 6


def test_groups_and_times_bind_the_folds():
    X, y = dataset("pima")
    week = np.arange(len(y)) // 64
    for given, values in [(X.assign(week=week), "week"), (X.to_numpy(), week)]:
        rows = compare(
            given, y, methods="none", models="c45", groups=values, cv=4, repeats=1
        ).out_of_fold()
        assert rows.groupby(week[rows["row"]])["fold"].nunique().tolist() == [1] * 12
        rows = compare(given, y, methods="none", models="c45", time=values, cv=4).out_of_fold()
        assert sorted(set(zip(week[rows["row"]], rows["fold"], strict=True))) == [
            (w, w // 2 - 2) for w in range(4, 12)
        ]


class Broken(LogisticRegression):
    def predict_proba(self, X):
        raise ZeroDivisionError("it broke")


def test_a_pipeline_that_cannot_fit_is_reported_and_one_that_cannot_score_raises():
    with pytest.warns(EvenhandWarning, match="LogisticRegression failed.*could not convert"):
        result = compare(
            *dataset("credit-g"), models=["c45", LogisticRegression()], methods="none", cv=2
        )
    assert result.to_frame()["error"].notna().tolist() == [False, True]
    with pytest.raises(ZeroDivisionError, match="it broke"):
        compare(*dataset("haberman"), models=Broken(), methods="none", cv=2)


def test_a_notebook_shows_the_report_and_names_stay_text():
    X, y = dataset("haberman")
    tables = {"<b>one</b>": (X, y), "two": dataset("vote")}
    result = compare(tables, methods=["weights"], models="c45", baseline=evenhand.SMOTE(), cv=3)
    page = result._repr_html_()
    assert page.startswith("<iframe sandbox") and page.count("<") == 2
    assert "<b>one" not in result.to_html() and "&lt;b&gt;one" in result.to_html()
    assert len(result.to_dict()["rankings"]) == 1 and set(result.out_of_fold()["data"]) == set(
        tables
    )
