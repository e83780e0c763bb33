"""Runs one peer, with its default settings, on the folds that `cargo xtask bench quality` gives it.

Usage: quality.py PEER JOB.json. It prints the `Answer` of xtask/src/quality/folds.rs. Each peer is
imported only when it is run, so that it is not charged for another's memory.
"""

import json
import sys
import time
from pathlib import Path
from typing import Protocol, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class Classifier(Protocol):
    def fit(self, rows: pd.DataFrame, labels: NDArray[np.int64], /) -> object: ...
    def predict_proba(self, rows: pd.DataFrame, /) -> NDArray[np.float64]: ...


def scikit_learn(peer: str, nominal: list[str]) -> object:
    """The model, after one-hot encoding the categories and filling and scaling the numbers."""
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    encoding = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), nominal),
        remainder=make_pipeline(SimpleImputer(), StandardScaler()),
    )
    if peer == "sklearn-forest":
        return make_pipeline(encoding, RandomForestClassifier(n_jobs=-1, random_state=0))
    return make_pipeline(encoding, LogisticRegression(max_iter=1000))


def untrained(peer: str, nominal: list[str]) -> object:
    if peer == "catboost":
        from catboost import CatBoostClassifier

        return CatBoostClassifier(cat_features=nominal, verbose=False, allow_writing_files=False)
    if peer == "lightgbm":
        from lightgbm import LGBMClassifier

        return LGBMClassifier(verbose=-1)
    return scikit_learn(peer, nominal)


def main() -> None:
    peer, job = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
    rows = pd.DataFrame(
        {
            f"x{at}": pd.Series(own["cells"], dtype="category" if own["is_nominal"] else float)
            for at, own in enumerate(job.pop("columns"))
        }
    )
    nominal = list(rows.select_dtypes("category").columns)
    labels, rare = np.array(job["labels"]), job["rare"]
    answer: dict[str, list[float]] = {
        key: [] for key in ("scores", "classes", "for_cost", "for_recall", "seconds")
    }
    for test in job["tests"]:
        train = np.setdiff1d(np.arange(len(labels)), test)
        model = cast(Classifier, untrained(peer, nominal))
        start = time.process_time()
        model.fit(rows.iloc[train], labels[train])
        answer["seconds"].append(time.process_time() - start)

        sizes = np.bincount(labels[train], minlength=job["classes"])
        scores = np.zeros((len(test), job["classes"]))
        scores[:, sizes > 0] = model.predict_proba(rows.iloc[test])
        answer["scores"] += scores.ravel().tolist()
        # With two classes, this calls a row rare when its score passes the rare class's share.
        answer["classes"] += (scores / np.maximum(sizes, 1)).argmax(axis=1).tolist()
        is_flagged = scores[:, rare] > 1 / (1 + job["miss"])
        answer["for_cost"] += np.where(is_flagged, rare, int(rare == 0)).tolist()
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
