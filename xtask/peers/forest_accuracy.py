"""Prints the cross-validated accuracy of scikit-learn's forest, with one-hot columns.

Row i of a table is tested in fold i mod 5, and the figure is the mean over the seeds. This made
crates/trees/tests/forest/scikit-learn.csv:

    python xtask/peers/forest_accuracy.py datasets/{car,vote,pima,hypothyroid,soybean,credit-g}.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict

FOLDS = 5
SEEDS = 3


def accuracy(path: Path) -> float:
    table = pd.read_csv(path, na_values=["?"], keep_default_na=False)
    labels = table.pop(table.columns[-1]).to_numpy(str)
    cells = pd.get_dummies(table).to_numpy(float)
    folds = PredefinedSplit(np.arange(len(labels)) % FOLDS)
    forests = [RandomForestClassifier(random_state=seed) for seed in range(SEEDS)]
    hits = [cross_val_predict(forest, cells, labels, cv=folds) == labels for forest in forests]
    return float(np.mean(hits))


if __name__ == "__main__":
    print("table,accuracy")
    for path in map(Path, sys.argv[1:]):
        print(f"{path.stem},{accuracy(path):.4f}")
