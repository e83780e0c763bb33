"""Writes evaluate.json: what scikit-learn and SciPy say of naive Bayes on held-out rows."""

import csv
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder

HERE = Path(__file__).parent


def wilson(part: int, whole: int) -> list[float]:
    interval = binomtest(part, whole).proportion_ci(method="wilson")
    return [interval.low, interval.high]


def case(name: str, positive: str, is_nominal: bool) -> dict[str, Any]:
    """Trains on the rows 0, 2, 4 and so on, and tests on the others."""
    with (HERE / f"../../datasets/{name}.csv").open() as file:
        rows = np.array(list(csv.reader(file))[1:])
    cells, labels = rows[:, :-1], rows[:, -1]
    x = OrdinalEncoder().fit_transform(cells) if is_nominal else cells.astype(float)
    model = (CategoricalNB() if is_nominal else GaussianNB()).fit(x[::2], labels[::2])
    truth, decided, scores = labels[1::2], model.predict(x[1::2]), model.predict_proba(x[1::2])
    classes = list(model.classes_)
    is_positive, is_flagged = truth == positive, decided == positive
    score = scores[:, classes.index(positive)]
    own = scores[np.arange(len(truth)), [classes.index(label) for label in truth]]
    cleared, alarms, missed, found = metrics.confusion_matrix(is_positive, is_flagged).ravel()
    return {
        "table": name,
        "positive": positive,
        "confusion": metrics.confusion_matrix(truth, decided).tolist(),
        "metrics": {
            "accuracy": metrics.accuracy_score(truth, decided),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, decided),
            "mcc": metrics.matthews_corrcoef(truth, decided),
            "recall": metrics.recall_score(is_positive, is_flagged),
            "precision": metrics.precision_score(is_positive, is_flagged),
            "specificity": metrics.recall_score(~is_positive, ~is_flagged),
            "f1": metrics.f1_score(is_positive, is_flagged),
            "macro_f1": metrics.f1_score(truth, decided, average="macro"),
            "roc_auc": metrics.roc_auc_score(is_positive, score),
            "pr_auc": metrics.average_precision_score(is_positive, score),
            "log_loss": -np.log(own.clip(1e-4, 1 - 1e-4)).mean(),
            "brier": metrics.brier_score_loss(truth, scores, labels=classes),
            "cost": (10 * missed + alarms) / len(truth),
        },
        "intervals": {
            "recall": wilson(found, found + missed),
            "precision": wilson(found, found + alarms),
            "specificity": wilson(cleared, cleared + alarms),
        },
    }


if __name__ == "__main__":
    cases = [case("pima", "tested_positive", is_nominal=False), case("car", "acc", is_nominal=True)]
    (HERE / "evaluate.json").write_text(json.dumps(cases, indent=1) + "\n")
