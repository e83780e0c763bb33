"""Prints XGBoost's scores for every tenth row: crates/boost/tests/boost/xgboost.csv.

Every column of these tables has few enough values for a bin each, so both programs weigh the same splits.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from xgboost import XGBClassifier

DATASETS = Path(__file__).parents[2] / "datasets"

for name in ["haberman", "yeast3", "ecoli3"]:
    table = pd.read_csv(DATASETS / f"{name}.csv")
    classes = table.pop(table.columns[-1])
    is_second = np.asarray(classes == max(classes))
    model = XGBClassifier(
        n_estimators=20,
        max_depth=2,
        learning_rate=0.1,
        reg_lambda=3,
        base_score=is_second.mean(),
        tree_method="exact",
    )
    scores = model.fit(table, is_second).predict_proba(table)[::10, 1]
    print(name, *(f"{score:.6f}" for score in scores), sep=",")
