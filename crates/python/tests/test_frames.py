"""Arrays and frames of every kind go in, and the same kind comes out."""

from collections import Counter

import evenhand
import imblearn
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import dataset
from evenhand import SMOTE, EvenhandWarning, ForestClassifier

pytestmark = pytest.mark.filterwarnings("ignore::evenhand.EvenhandWarning")

ROWS = 60
Y = np.where(np.arange(ROWS) % 5 == 0, "rare", "usual")


def mixed():
    random = np.random.default_rng(0)
    pick = lambda *values: [values[at] for at in random.integers(len(values), size=ROWS)]
    columns = {
        "id": [f"row-{row}" for row in range(ROWS)],
        "text": pick("red", "green", None),
        "object": pd.Series(pick("a", "b"), dtype=object),
        "grade": pd.Categorical(
            pick("low", "high"), categories=["low", "unused", "high"], ordered=True
        ),
        "code": pd.Categorical(pick(10, 2, 33)),
        "truth": pick(True, False),
        "maybe": pd.array(pick(True, False, None), dtype="boolean"),
        "small": random.integers(100, size=ROWS, dtype=np.int8),
        "count": pd.array(pick(1, 5, 90, None), dtype="Int64"),
        "single": random.random(ROWS, dtype=np.float32),
        "double": pick(0.5, 1.25, np.nan, 7.0),
        "day": pd.Timestamp("2024-01-01", tz="UTC")
        + pd.to_timedelta(random.integers(900, size=ROWS), "D"),
    }
    return pd.DataFrame(columns).set_axis(range(100, 100 + ROWS))


def test_a_pandas_frame_keeps_its_types_and_its_real_rows():
    X = mixed()
    X_new, y_new = SMOTE(random_state=0).fit_resample(X, pd.Series(Y, name="y", dtype="category"))
    pd.testing.assert_frame_equal(X_new[:ROWS], X.reset_index(drop=True), check_exact=True)
    assert Counter(y_new) == {"rare": 48, "usual": 48}
    assert (y_new.name, y_new.dtype, list(y_new.index)) == ("y", "category", list(X_new.index))
    assert set(X_new["id"][ROWS:]) == set(X["id"][Y == "rare"])
    assert not set(X_new["single"][ROWS:]) <= set(X["single"])


def test_an_undersampler_keeps_the_index():
    X, sampler = mixed(), evenhand.RandomUnderSampler(random_state=0)
    X_new, y_new = sampler.fit_resample(X, pd.Series(Y, index=X.index))
    pd.testing.assert_frame_equal(X_new, X.iloc[sampler.sample_indices_])
    assert len(X_new) == 24 and X_new.index.equals(y_new.index)


class Stream:
    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def test_polars_and_arrow_give_the_rows_and_scores_of_pandas():
    X = mixed().drop(columns="code").reset_index(drop=True)
    expected, _ = SMOTE(random_state=0).fit_resample(X, Y)
    scores = ForestClassifier(n_estimators=5).fit(X, Y).predict_proba(X)
    table = pa.Table.from_pandas(X)
    polars = pl.from_arrow(table).cast({"object": pl.Enum(["b", "a"])})

    X_new, y_new = SMOTE(random_state=0).fit_resample(polars, pl.Series("y", Y))
    assert X_new.schema == polars.schema and y_new.name == "y"
    assert X_new.to_dicts() == pa.Table.from_pandas(expected).to_pylist()
    for given in [table, Stream(table), pa.concat_tables([table[:7], table[7:]])]:
        X_new, _ = SMOTE(random_state=0).fit_resample(given, pa.array(Y))
        assert X_new.to_pylist() == pa.Table.from_pandas(expected).to_pylist()
    for given in [polars, table, Stream(table)]:
        model = ForestClassifier(n_estimators=5).fit(given, Y)
        assert list(model.feature_names_in_) == list(X.columns)
        assert np.array_equal(model.predict_proba(given), scores)


@pytest.mark.parametrize("dtype", ["float32", "int64", "int32", "uint8", "bool", "object", "str"])
def test_an_array_keeps_its_type(dtype):
    X = np.random.default_rng(0).integers(9, size=(ROWS, 3)).astype(dtype)
    for sampler in [SMOTE(), evenhand.SMOTEN(), evenhand.SMOTENC([0])]:
        X_new, _ = sampler.fit_resample(X, Y)
        assert X_new.dtype.kind == X.dtype.kind and X_new.shape == (96, 3)
        assert np.array_equal(X_new[:ROWS], X)


def test_classes_are_taken_as_they_are_given():
    X = pd.DataFrame({"x": np.arange(ROWS) % 4 * 1.5})
    for classes in [["NA", "?", "Yes", "yes"], [2, 10, 33, -1], [True, False, True, False]]:
        y = np.array(classes)[np.arange(ROWS) % 4]
        assert evenhand.C45Classifier().fit(X, y).predict(X).tolist() == y.tolist()


def test_an_unseen_category_is_missing_with_a_warning():
    X, y = dataset("vote")
    model = evenhand.NaiveBayesClassifier().fit(X, y)
    with pytest.warns(EvenhandWarning, match="unseen category") as said:
        unseen = model.predict_proba(X.assign(**{X.columns[0]: "abstain"}))
    assert said[0].filename == __file__
    assert np.array_equal(unseen, model.predict_proba(X.assign(**{X.columns[0]: None})))


@pytest.mark.parametrize(
    ("name", "table", "strategies"),
    [
        ("SMOTE", "pima", ["auto", 0.8, {"tested_positive": 400}]),
        ("RandomOverSampler", "glass", ["auto", "minority", "not minority", "all"]),
        ("RandomUnderSampler", "glass", ["auto", "majority", "not majority"]),
        ("RandomUnderSampler", "pima", [0.7, lambda y: {"tested_negative": 300}]),
    ],
)
def test_a_sampling_strategy_gives_imbalanced_learns_counts(name, table, strategies):
    X, y = dataset(table)
    module = imblearn.under_sampling if "Under" in name else imblearn.over_sampling
    for strategy in strategies:
        ours, theirs = (
            getattr(side, name)(sampling_strategy=strategy) for side in [evenhand, module]
        )
        assert Counter(ours.fit_resample(X, y)[1]) == Counter(theirs.fit_resample(X, y)[1])
        assert ours.sampling_strategy_ == dict(theirs.sampling_strategy_)


@pytest.mark.parametrize("name", ["TomekLinks", "EditedNearestNeighbours"])
@pytest.mark.parametrize("strategy", ["auto", "all", "majority", [1]])
def test_unscaled_cleaners_keep_imbalanced_learns_rows(name, strategy):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(400, 3)) * [1, 3, 9], random.choice(3, 400, p=[0.6, 0.3, 0.1])
    X += 2 * y[:, None]
    ours = getattr(evenhand, name)(sampling_strategy=strategy, scale=False)
    theirs = getattr(imblearn.under_sampling, name)(sampling_strategy=strategy)
    for sampler in [ours, theirs]:
        sampler.fit_resample(X, y)
    assert ours.sample_indices_.tolist() == sorted(theirs.sample_indices_)


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda X, y: SMOTE(k_neighbors=0).fit_resample(X, y), "^k_neighbors must be"),
        (lambda X, y: SMOTE(sampling_strategy={"bad": 1}).fit_resample(X, y), "only adds rows"),
        (lambda X, y: evenhand.BorderlineSMOTE(kind="borderline-2").fit(X, y), "has only kind="),
        (lambda X, y: ForestClassifier(n_estimators=0).fit(X, y), "^n_estimators must be"),
        (lambda X, y: ForestClassifier(recall=0.9, flag=0.1).fit(X, y), "only one of"),
        (lambda X, y: ForestClassifier(cost={"hit": 1}).fit(X, y), "cost must be like"),
        (lambda X, y: ForestClassifier(positive="ugly").fit(X, y), "positive must be one of"),
        (lambda X, y: ForestClassifier(method="smoet").fit(X, y), 'did you mean "smote"'),
        (lambda X, y: ForestClassifier().fit(X, y.where(y == "bad")), "missing classes"),
        (lambda X, y: ForestClassifier().fit(X, y, time=X["purpose"]), "a number or a date"),
        (
            lambda X, y: evenhand.ID3Classifier(categorical_features=None).fit(X, y),
            "pass categorical_features='all'",
        ),
        (lambda X, y: evenhand.compare(X, y, cv=1), "^cv must be"),
    ],
)
def test_errors_name_pythons_parameters(job, message):
    with pytest.raises(ValueError, match=message) as raised:
        job(*dataset("credit-g"))
    assert "--" not in str(raised.value)


def test_only_what_splits_rows_is_told_to_take_dates_as_times():
    X = pd.DataFrame({"at": pd.date_range("2024-01-01", periods=40), "size": np.arange(40) % 7})
    y = np.arange(40) % 4 == 0
    with pytest.warns(EvenhandWarning, match="pass time='at'"):
        ForestClassifier().fit(X, y)
    with pytest.warns(EvenhandWarning, match="it holds dates. To read them as days"):
        SMOTE().fit_resample(X, y)
    assert len(ForestClassifier().fit(X, y, time="at").predict(X)) == 40
