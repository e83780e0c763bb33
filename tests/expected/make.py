"""Writes the answers of imbalanced-learn, scikit-learn and SciPy that tests/library checks."""

import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from imblearn import under_sampling
from imblearn.metrics import geometric_mean_score
from numpy.typing import ArrayLike, NDArray
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
Array: TypeAlias = NDArray[Any]
Case = dict[str, Any]


def write(name: str, cases: list[Case]) -> None:
    lines = (json.dumps(case, separators=(",", ":"), allow_nan=False) for case in cases)
    (HERE / name).write_text("[\n" + ",\n".join(lines) + "\n]\n")


def defined(figure: float) -> float | None:
    return None if np.isnan(figure) else float(figure)


def four_classes() -> Path:
    """Overlapping clouds, in columns of very different scales."""
    random = np.random.default_rng(1)
    labels = random.permutation(np.repeat(list("abcd"), [120, 25, 70, 45]))
    centres = {"a": [0, 0, 0], "b": [2, 1, 0], "c": [0, 2, 1], "d": [1, 0, 2]}
    cells = np.array([centres[label] for label in labels]) + random.normal(0, 0.8, (260, 3))
    table = pd.DataFrame((cells * [1, 30, 900]).round(3), columns=["x", "y", "z"])
    path = HERE / "undersample" / "four-classes.csv"
    table.assign(**{"class": labels}).to_csv(path, index=False)
    return path


def removals(path: Path) -> list[Case]:
    table = pd.read_csv(path)
    labels = np.unique(table.pop("class"), return_inverse=True)[1]
    cells = StandardScaler().fit_transform(table)
    distances = NearestNeighbors(n_neighbors=7).fit(cells).kneighbors(cells)[0]
    assert np.diff(distances).min() > 1e-9, f"{path} has tied neighbours"
    # With beta=0 SMOTE adds nothing, which leaves only the cleaning that follows it.
    samplers = {
        "tomek": under_sampling.TomekLinks(),
        "enn": under_sampling.EditedNearestNeighbours(),
        "enn:k=5": under_sampling.EditedNearestNeighbours(n_neighbors=5),
        "ncr": under_sampling.NeighbourhoodCleaningRule(),
        "ncr:k=4": under_sampling.NeighbourhoodCleaningRule(n_neighbors=4),
        "smote:beta=0+tomek": under_sampling.TomekLinks(sampling_strategy="all"),
        "smote:beta=0+enn": under_sampling.EditedNearestNeighbours(sampling_strategy="all"),
    }
    cases = []
    for method, sampler in samplers.items():
        sampler.fit_resample(cells, labels)
        removed = np.setdiff1d(np.arange(len(labels)), sampler.sample_indices_).tolist()
        name = path.relative_to(ROOT).as_posix()
        cases.append({"table": name, "method": method, "removed": removed})
    return cases


def wilson(rows: Array) -> list[float]:
    interval = stats.binomtest(int(rows.sum()), len(rows)).proportion_ci(method="wilson")
    return [float(end) for end in interval]


def figures(name: str, labels: Array, scores: Array, positive: int) -> Case:
    predicted = scores.argmax(axis=1)
    present, classes = np.unique(labels), np.arange(scores.shape[1])
    actual, called, ranked = labels == positive, predicted == positive, scores[:, positive]
    has_both = len(set(actual)) == 2
    answers = {
        "accuracy": metrics.accuracy_score(labels, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(labels, predicted),
        "g_mean": geometric_mean_score(labels, predicted, labels=present),
        # scikit-learn writes 0 for the correlation with a truth that never varies.
        "mcc": metrics.matthews_corrcoef(labels, predicted) if len(present) > 1 else np.nan,
        "recall": metrics.recall_score(actual, called, zero_division=np.nan),
        "precision": metrics.precision_score(actual, called, zero_division=np.nan),
        "f1": metrics.f1_score(actual, called, zero_division=np.nan),
        "roc_auc": metrics.roc_auc_score(actual, ranked) if has_both else np.nan,
        "pr_auc": metrics.average_precision_score(actual, ranked) if has_both else np.nan,
        "specificity": metrics.recall_score(~actual, ~called, zero_division=np.nan),
        "macro_f1": metrics.f1_score(labels, predicted, average="macro"),
        "log_loss": metrics.log_loss(labels, scores.clip(1e-4, 1 - 1e-4), labels=classes),
        "brier": metrics.brier_score_loss(labels, scores, labels=classes),
    }
    per_class = metrics.precision_recall_fscore_support(
        labels, predicted, labels=classes, zero_division=np.nan
    )
    rates, means = calibration_curve(actual, ranked, n_bins=10, pos_label=True)
    shares = {
        "accuracy": labels == predicted,
        "recall": called[actual],
        "precision": actual[called],
        "specificity": ~called[~actual],
    }
    return {
        "name": name,
        "classes": scores.shape[1],
        "positive": positive,
        "labels": labels.tolist(),
        "predicted": predicted.tolist(),
        "scores": scores.ravel().tolist(),
        "figures": {metric: defined(figure) for metric, figure in answers.items()},
        "per_class": [[defined(figure) for figure in row] for row in np.transpose(per_class[:3])],
        "reliability": np.transpose([means, rates]).tolist(),
        "wilson": {metric: wilson(rows) for metric, rows in shares.items() if len(rows)},
    }


def metric_cases() -> list[Case]:
    random = np.random.default_rng(2)

    def draw(shares: list[float], decimals: int, lift: ArrayLike = 0) -> tuple[Array, Array]:
        labels = random.choice(len(shares), 60, p=shares)
        scores = random.random((60, len(shares))) + 0.4 * np.eye(len(shares))[labels]
        scores += np.asarray(lift)
        return labels, (scores / scores.sum(axis=1, keepdims=True)).round(decimals)

    return [
        figures("two classes", *draw([0.8, 0.2], 4), 1),
        figures("tied scores", *draw([0.7, 0.3], 1), 1),
        figures("every score tied", *draw([0.7, 0.3], 0, [50, 0]), 1),
        figures("four classes", *draw([0.4, 0.15, 0.25, 0.2], 2), 1),
        figures("the positive class never predicted", *draw([0.5, 0.3, 0.2], 2, [2, 2, 0]), 2),
        figures("another class never predicted", *draw([0.5, 0.3, 0.2], 2, [2, 0, 2]), 2),
        figures("no positive row", *draw([0.6, 0.4, 0.0], 2), 2),
        figures("no positive row or prediction", *draw([0.6, 0.4, 0.0], 2, [2, 2, 0]), 2),
        figures("only positive rows", *draw([0.0, 1.0], 2), 1),
    ]


def friedman(figures: Array) -> Case:
    tables, methods = figures.shape
    test = stats.friedmanchisquare(*figures.T)
    spread = np.sqrt(methods * (methods + 1) / (12 * tables))
    critical = stats.studentized_range.ppf(0.95, methods, np.inf) * spread
    answer = [float(figure) for figure in (test.statistic, test.pvalue, critical)]
    values = figures.ravel().tolist()
    return {"test": "friedman", "values": values, "methods": methods, "answer": answer}


def significance_cases() -> list[Case]:
    random = np.random.default_rng(3)
    shapes = [(2, 3, 3), (12, 8, 3), (12, 8, 0), (30, 4, 1), (5, 40, 2)]
    cases = [
        friedman(random.normal(np.linspace(0, 1, methods), 1, (tables, methods)).round(decimals))
        for tables, methods, decimals in shapes
    ]
    # Either side of each size at which SciPy changes its method, with and without ties and zeros.
    for size in [2, 6, 12, 13, 14, 25, 50, 51, 80]:
        plain = random.normal(0.4, 1, size).round(5)
        tied = np.ceil(abs(plain) * 2) * np.sign(plain)
        for values in [plain, tied, np.append(plain[1:], 0.0)]:
            answers = {
                "wilcoxon": [float(stats.wilcoxon(values).pvalue)],
                "ranks": stats.rankdata(values).tolist() if size == 12 else None,
            }
            for test, answer in answers.items():
                if answer:
                    cases.append({"test": test, "values": values.tolist(), "answer": answer})
    return cases


if __name__ == "__main__":
    tables = [ROOT / "datasets/pima.csv", ROOT / "datasets/vehicle1.csv", four_classes()]
    write("undersample/removed.json", [case for path in tables for case in removals(path)])
    write("metrics.json", metric_cases())
    write("significance.json", significance_cases())
