"""Writes libsvm's answers, through scikit-learn, to the JSON files beside this script.

Each model is trained on two rows of every three, and judged on all rows.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.svm import SVC

HERE = Path(__file__).resolve().parent
DATASETS = HERE.parents[3] / "datasets"


class Case(NamedTuple):
    table: str
    kernel: str
    c: float
    weighted: bool


CASES = [
    Case("pima", "rbf", 1, False),
    Case("pima", "rbf", 100, True),
    Case("pima", "linear", 1, True),
    Case("yeast4", "rbf", 1, True),
    Case("ionosphere", "linear", 1, False),
    Case("credit-g", "rbf", 1, False),
    Case("credit-g", "rbf", 10, True),
    Case("labor", "rbf", 1, False),
    Case("labor", "linear", 1, False),
    Case("vote", "rbf", 1, True),
    Case("glass", "rbf", 1, False),
    Case("glass", "rbf", 10, True),
    Case("glass", "linear", 1, False),
]


def encode(features: pd.DataFrame, training: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Standardises and one-hot encodes, learning from the training rows alone."""
    coordinates = []
    for name in features.columns:
        cells = features[name]
        if pd.api.types.is_numeric_dtype(cells):
            deviation = cells[training].std(ddof=0) or np.inf
            coordinates.append(((cells - cells[training].mean()) / deviation).fillna(0))
        else:
            seen = sorted(set(cells[training].fillna("?")))
            known = cells.where(cells.isin(seen), "?")
            coordinates += [known == category for category in seen]
    return np.column_stack(coordinates).astype(np.float64)


def answer(case: Case) -> dict[str, object]:
    """Trains one model, and returns its settings, decision values and predictions."""
    features = pd.read_csv(DATASETS / f"{case.table}.csv", na_values="?", keep_default_na=False)
    classes, labels = np.unique(features.pop("class").astype(str), return_inverse=True)
    training = np.arange(len(labels)) % 3 != 2
    points = encode(features, training)
    model = SVC(
        kernel=case.kernel,
        C=case.c,
        gamma="auto",
        class_weight="balanced" if case.weighted else None,
        decision_function_shape="ovo",
    ).fit(points[training], labels[training])
    # scikit-learn flips libsvm's sign when there are two classes.
    decisions = model.decision_function(points) * (-1 if len(classes) == 2 else 1)
    model.set_params(decision_function_shape="ovr", break_ties=True)
    return {
        **case._asdict(),
        "decisions": decisions.round(4).ravel().tolist(),
        "predicted": model.predict(points).tolist(),
    }


def main() -> None:
    for case in CASES:
        name = f"{case.table}-{case.kernel}{'-weighted' if case.weighted else ''}.json"
        (HERE / name).write_text(json.dumps(answer(case), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
