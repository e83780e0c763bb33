"""Cross-validation of methods and models on the same folds, with one verdict."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.model_selection import check_cv

from evenhand import _native
from evenhand._foreign import ForeignClassifier, ForeignSampler, candidates
from evenhand._goal import goal_of
from evenhand._labels import Labels
from evenhand._messages import translated, warn
from evenhand._pages import framed
from evenhand._tables import Source, runner, seed_of


def compare(
    X: Any,
    y: Any = None,
    *,
    methods: Any = None,
    models: Any = None,
    baseline: Any = None,
    metric: str | None = None,
    cost: Mapping[str, float] | None = None,
    recall: float | None = None,
    precision: float | None = None,
    flag: float | None = None,
    positive: Any = None,
    cv: Any = None,
    repeats: int | None = None,
    groups: Any = None,
    time: Any = None,
    copies: str = "auto",
    resample_before_split: bool = False,
    categorical_features: Any = None,
    reading: Mapping[str, Any] | None = None,
    random_state: Any = 1,
    n_jobs: int | None = None,
) -> Comparison:
    """Finds out by cross-validation which method and model are best, as ``evenhand compare`` does.

    Parameters
    ----------
    X, y
        The rows and their classes. For a study over several tables, `X` is a dict from each table's
        name to its ``(X, y)``.
    methods, models : list or dict, default=None
        Names such as ``"smote-n"`` or ``"adasyn-n:k=3,5,7"``, evenhand's objects, and any other
        samplers or classifiers. A dict names them. Others' objects are cloned for each fold, get the
        features in the form that `X` has, and decide by their highest score.
    baseline : str or sampler, default=None
        The method that the others are tested against, in place of doing nothing.
    metric, cost, recall, precision, flag, positive
        The goal, as for `Classifier`. The verdict rests on it.
    cv : int, splitter or iterable of splits, default=None
        The number of folds, or scikit-learn's splits. ``None`` is 10, or fewer on a large table.
    repeats : int, default=None
        How often the folds are dealt afresh. ``None`` is 3, or fewer on a large table.
    groups, time : array or column name, default=None
        Rows of one group stay on one side of every split. With times, every split trains on earlier
        rows and tests on later ones.
    resample_before_split : bool, default=False
        Also run the leaky protocol of many papers, to see how far it inflates the figures.
    copies, categorical_features, reading, random_state, n_jobs
        As for `Classifier`.
    """
    if time is not None and not (cv is None or isinstance(cv, Integral)):
        raise ValueError("Give time or a splitter as cv, not both: each decides the splits.")
    goal = {"metric": metric, "cost": cost, "recall": recall, "precision": precision}
    goal |= {"flag": flag, "positive": positive}
    tables = X if isinstance(X, Mapping) and y is None else {"X": (X, y)}
    seed, studies, classes = seed_of(random_state), [], {}
    for name, (rows, labels) in tables.items():
        with translated({}):
            about = {"groups": groups, "time": time, "copies": copies}
            source = Source(rows, Labels(labels), categorical_features, reading, n_jobs, **about)
            design = {
                "methods": candidates(methods, source, ForeignSampler),
                "models": candidates(models, source, ForeignClassifier),
                "baseline": candidates(baseline, source, ForeignSampler),
                "goal": goal_of(goal, source.labels),
                "folds": cv if isinstance(cv, Integral) else None,
                "repeats": repeats,
                "splits": _splits(cv, source, groups),
                "before_split": resample_before_split,
                "seed": seed,
            }
            study, notices = _native.Study.run(str(name), source.table, design)
        warn([*notices, *(("pipeline-failed", fault, []) for fault in study.faults())])
        studies.append(study)
        classes[str(name)] = source.labels.classes
    return Comparison(studies[0] if len(studies) == 1 else _native.Study.joined(studies), classes)


def _splits(cv: Any, source: Source, groups: Any) -> list[list[NDArray[np.uint32]]] | None:
    if cv is None or isinstance(cv, Integral):
        return None
    groups = np.asarray(source.frame.data[groups]) if isinstance(groups, str) else groups
    splits = check_cv(cv).split(source.frame.given, source.labels.codes, groups)
    # Indexing turns a mask into positions, and refuses a position that is no row.
    rows = np.arange(len(source.labels.codes), dtype=np.uint32)
    return [[np.sort(rows[side]) for side in split] for split in splits]


class Comparison:
    """What `compare` found. It prints as the command's text, and a notebook shows its report."""

    def __init__(self, study: _native.Study, classes: Mapping[str, NDArray[Any]]) -> None:
        self._study, self._classes = study, classes

    @property
    def verdict(self) -> str:
        """Which method and model to use, in plain words."""
        return self._study.verdict()

    @property
    def best(self) -> dict[str, Any] | None:
        """The ``model`` and ``method`` of the first table's overall choice, unless none is fit."""
        best: dict[str, Any] | None = self.to_dict()["tables"][0]["best"]
        return best

    def to_dict(self) -> dict[str, Any]:
        """Everything that ``evenhand compare --json`` prints."""
        return dict(json.loads(self._study.json()))

    def to_html(self) -> str:
        """The report, as one page that needs no network."""
        return self._study.html()

    def to_frame(self) -> Any:
        """A pandas frame with a row for each pipeline.

        Each metric has a column for its mean, and ``_low`` and ``_high`` for its 95% interval.
        ``change``, its interval and ``p`` are the test against the baseline, after Holm's correction.
        """
        rows = []
        for result in self.to_dict()["results"]:
            row = {key: result.get(key) for key in ["data", "model", "method", "protocol", "error"]}
            change = result["difference"] or {}
            for name, figure in [*result["metrics"].items(), ("change", change)]:
                row[name] = figure.get("mean")
                row |= {f"{name}_{end}": figure.get(end) for end in ["low", "high"]}
            rows.append(row | {"p": change.get("p_holm")})
        return _stacked([pa.Table.from_pylist([row]) for row in rows])

    def out_of_fold(self) -> Any:
        """A pandas frame with a row for each time that a pipeline was tested on a row of `X`.

        ``row`` is its position in `X`, ``score`` is for the positive class, and ``score_<class>`` for
        each class, unless the study is too large to keep those.
        """
        parts = []
        for (data, model, method), places, positive, scores in self._study.tested():
            classes, count = self._classes[data], len(positive)
            names = {"data": data, "model": model, "method": method}
            columns = {key: pa.repeat(name, count) for key, name in names.items()}
            columns |= dict(
                zip(["repeat", "fold", "row"], places.T[:3].astype(np.int64), strict=True)
            )
            spelled = classes if len(self._classes) == 1 else classes.astype(str)
            columns |= {"class": spelled[places[:, 3]], "predicted": spelled[places[:, 4]]}
            columns["score"] = positive
            if len(scores):
                columns |= zip(
                    (f"score_{label}" for label in classes),
                    scores.reshape(count, -1).T,
                    strict=True,
                )
            parts.append(pa.table(columns))
        return _stacked([part for part in parts if len(part)] or parts[:1])

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Writes the tables, charts, scores and methods paragraph of ``compare --export``."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, contents in self._study.export(runner(None)):
            Path(folder, name).write_bytes(contents)

    def __repr__(self) -> str:
        return self._study.text()

    def _repr_html_(self) -> str:
        return framed(self.to_html())


def _stacked(tables: list[Any]) -> Any:
    return pa.concat_tables(tables, promote_options="permissive").to_pandas()
