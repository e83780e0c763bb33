"""The same table and seed give the same rows, scores, files and reports as the command does."""

import json

import evenhand
import numpy as np
import pandas as pd
import pytest
from conftest import CLASSIFIERS, ROOT, SAMPLERS, dataset, path_of, read

pytestmark = pytest.mark.filterwarnings("ignore::evenhand.EvenhandWarning")

CHAINS = {evenhand.SMOTEENN: "smote+enn", evenhand.SMOTETomek: "smote+tomek"}


@pytest.mark.parametrize("table", ["credit-g", "labor"])
@pytest.mark.parametrize("kind", SAMPLERS)
def test_a_sampler_gives_the_commands_rows(kind, table, command, tmp_path):
    reading = ["--nominal", "all"] if kind is evenhand.SMOTEN else []
    method = CHAINS.get(kind) or kind._name
    command("resample", path_of(table), "-m", method, "--seed", 7, "-o", "out.csv", *reading)
    X, y = kind(random_state=7).fit_resample(*dataset(table))
    expected_X, expected_y = read(tmp_path / "out.csv")
    # pandas reads a column as whole numbers once its missing cells are gone.
    pd.testing.assert_frame_equal(
        X.reset_index(drop=True), expected_X, check_exact=True, check_dtype=False
    )
    assert y.tolist() == expected_y.tolist()


def test_an_array_gives_the_rows_of_its_frame():
    X, y = dataset("pima")
    from_frame, _ = evenhand.ADASYN(random_state=0).fit_resample(X, y)
    for array in [np.ascontiguousarray(X), np.asfortranarray(X), np.repeat(X, 2, axis=1)[:, ::2]]:
        assert np.array_equal(evenhand.ADASYN(random_state=0).fit_resample(array, y)[0], from_frame)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_classifier_gives_the_commands_file_and_scores(kind, command, tmp_path):
    table = "vote" if kind is evenhand.ID3Classifier else "credit-g"
    command(
        "train",
        path_of(table),
        "--model",
        kind._name,
        "-m",
        "weights",
        "--recall",
        0.8,
        "-o",
        "theirs.json",
    )
    command("predict", "theirs.json", path_of(table), "-o", "out.csv")
    expected = pd.read_csv(tmp_path / "out.csv", float_precision="round_trip")

    X, y = dataset(table)
    model = kind(method="weights", recall=0.8).fit(X, y)
    model.save(tmp_path / "ours.json")
    assert (tmp_path / "ours.json").read_bytes() == (tmp_path / "theirs.json").read_bytes()
    loaded = evenhand.load(tmp_path / "theirs.json")
    assert type(loaded) is kind and (loaded.method, loaded.recall) == ("weights", 0.8)
    # A loaded model finds its columns among others, in any order.
    for one, rows in [(model, X), (loaded, expected.iloc[:, ::-1])]:
        assert np.array_equal(one.predict_proba(rows), expected.filter(like="score_"))
        assert one.predict(rows).tolist() == expected["predicted"].tolist()
    assert model.show() == command("show", "theirs.json")


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/saved-models/*/*.json")), ids=str)
def test_models_of_every_format_version_open(path):
    expected = pd.read_csv(path.with_suffix(".csv"), na_values="?", float_precision="round_trip")
    scores = evenhand.load(path).predict_proba(expected)
    assert np.array_equal(scores, expected.filter(like="score_"))


def test_evaluate_and_reasons_are_the_commands(command, tmp_path):
    X, y = dataset("credit-g")
    model = evenhand.LogisticClassifier(cost={"miss": 5, "alarm": 1}).fit(X[:700], y[:700])
    model.save(tmp_path / "model.json.gz")
    X[700:].assign(**{y.name: y[700:]}).to_csv(tmp_path / "next.csv", index=False)
    printed = json.loads(command("evaluate", "model.json.gz", "next.csv", "--json"))
    assert model.evaluate(X[700:], y[700:]).metrics == printed["metrics"]
    command("predict", "model.json.gz", "next.csv", "--reasons", 2, "-o", "out.csv")
    written = pd.read_csv(tmp_path / "out.csv").filter(like="reason_")
    assert model.reasons(X[700:], 2) == [row.dropna().tolist() for _, row in written.iterrows()]


def test_a_comparison_is_the_commands(command, tmp_path):
    options = [
        "--model",
        "c45,naive-bayes",
        "-m",
        "weights,smote:k=3,5",
        "--folds",
        4,
        "--repeats",
        2,
    ]
    printed = json.loads(
        command("compare", path_of("glass"), *options, "--json", "--export", "theirs")
    )
    result = evenhand.compare(
        {str(path_of("glass")): dataset("glass")},
        models=["c45", "naive-bayes"],
        methods="weights,smote:k=3,5",
        cv=4,
        repeats=2,
    )
    assert result.to_dict()["results"] == printed["results"]
    result.export(tmp_path / "ours")
    ours, theirs = (
        {f.name: f.read_bytes() for f in (tmp_path / side).iterdir()} for side in ["ours", "theirs"]
    )
    assert ours.keys() == theirs.keys() and len(ours) > 5
    assert all(ours[name] == theirs[name] for name in ours if name.endswith((".csv", ".svg")))
