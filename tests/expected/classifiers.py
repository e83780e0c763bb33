"""Writes the probabilities of scikit-learn's classifiers that tests/library/classifiers.rs checks.

Each model learns from the rows whose position is not a multiple of 7, and scores the others. With
weights, a row weighs 0.5 plus its position modulo 3.
"""

import numpy as np
import pandas as pd
from imblearn.metrics.pairwise import ValueDifferenceMetric
from make import ROOT, Array, Case, write
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

CASES = [
    ("pima", "logistic", False),
    ("pima", "logistic:c=0.01", True),
    ("credit-g", "logistic:c=10", True),
    ("labor", "logistic", False),
    ("vehicle1", "logistic:c=1000", False),
    ("glass", "logistic", True),
    ("glass", "logistic:c=100", False),
    ("soybean", "logistic:c=0.5", False),
    ("pima", "naive-bayes", False),
    ("credit-g", "naive-bayes", True),
    ("glass", "naive-bayes", True),
    ("car", "naive-bayes", False),
    ("pima", "knn", False),
    ("glass", "knn:k=3", False),
    ("credit-g", "knn:k=9", False),
]


class Data:
    """A table's standardised numbers and category codes, with a missing cell as a category."""

    def __init__(self, name: str, is_weighted: bool) -> None:
        table = pd.read_csv(ROOT / "datasets" / f"{name}.csv", na_values="?", keep_default_na=False)
        positions = np.arange(len(table))
        self.train, self.test = positions % 7 != 0, positions % 7 == 0
        self.labels = np.unique(table.pop("class").astype(str), return_inverse=True)[1][self.train]
        self.weights = (0.5 + positions % 3)[self.train] if is_weighted else None
        self.numbers = table.select_dtypes("number").to_numpy(float)
        if self.numbers.size:
            scaler = StandardScaler().fit(self.numbers[self.train])
            self.numbers = np.nan_to_num(scaler.transform(self.numbers))
        nominal = table.select_dtypes(exclude="number").fillna("?")
        self.codes = np.zeros(nominal.shape, int)
        for at, (_, cells) in enumerate(nominal.items()):
            assert set(cells) == set(cells[self.train])
            self.codes[:, at] = pd.factorize(cells)[0]


def logistic(data: Data, c: float) -> Array:
    points = np.hstack([data.numbers, *(np.eye(own.max() + 1)[own] for own in data.codes.T)])
    model = LogisticRegression(C=c, solver="newton-cg", tol=1e-10, max_iter=1000)
    model.fit(points[data.train], data.labels, data.weights)
    return np.asarray(model.predict_proba(points[data.test]))


def naive_bayes(data: Data) -> Array:
    """scikit-learn has one model for each kind of column. Their product holds the priors twice."""
    priors = np.log(np.bincount(data.labels, data.weights))
    logs = priors
    for model, cells in [(GaussianNB(), data.numbers), (CategoricalNB(), data.codes)]:
        if cells.size:
            model.fit(cells[data.train], data.labels, data.weights)
            logs = logs + model.predict_joint_log_proba(cells[data.test]) - priors
    return np.asarray(softmax(logs, axis=1))


def knn(data: Data, k: int) -> Array:
    squares = cdist(data.numbers / 4, data.numbers[data.train] / 4, "sqeuclidean")
    if data.codes.size:
        metric = ValueDifferenceMetric(k=1, r=2).fit(data.codes[data.train], data.labels)
        squares += metric.pairwise(data.codes, data.codes[data.train])
    model = KNeighborsClassifier(k, metric="precomputed").fit(squares[data.train], data.labels)
    return np.asarray(model.predict_proba(squares[data.test]))


def answer(table: str, model: str, is_weighted: bool) -> Case:
    data, value = Data(table, is_weighted), model.partition("=")[2]
    if model.startswith("logistic"):
        scores = logistic(data, float(value or 1))
    else:
        scores = knn(data, int(value or 5)) if model.startswith("knn") else naive_bayes(data)
    rounded = scores.round(6).ravel().tolist()
    return {"table": table, "model": model, "is_weighted": is_weighted, "scores": rounded}


if __name__ == "__main__":
    write("classifiers.json", [answer(*case) for case in CASES])
