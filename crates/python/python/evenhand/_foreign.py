"""Samplers and classifiers as candidates for a comparison. `foreign.rs` is the other half."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import scipy.special
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from evenhand._classifier import Classifier
from evenhand._frames import Frame
from evenhand._goal import NAMES
from evenhand._labels import Labels
from evenhand._sampler import Sampler
from evenhand._tables import Source


def candidates(
    given: Any, source: Source, kind: type[ForeignSampler | ForeignClassifier]
) -> list[Any]:
    """From a name, an object, a list of those, or a dict that names them."""
    if given is None:
        return []
    if isinstance(given, dict):
        named = list(given.items())
    else:
        named = [(None, one) for one in (given if isinstance(given, list | tuple) else [given])]
    result: list[Any] = []
    taken: set[str] = set()
    for name, one in named:
        if isinstance(one, str):
            result.append(one if name is None else (name, one))
            continue
        name = name or _name_for(one, taken)
        taken.add(name)
        result.append((name, kind.spelling(one) or kind(one, source)))
    return result


def _name_for(one: Any, taken: set[str]) -> str:
    spelled = " ".join(repr(one).split()) if hasattr(one, "get_params") else ""
    base = spelled.removesuffix("()") if 0 < len(spelled) <= 40 else type(one).__name__
    names = (base if number == 1 else f"{base} {number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


class _Foreign:
    """An object that is given each fold's rows in the form that `X` had."""

    def __init__(self, prototype: Any, source: Source) -> None:
        self.prototype, self.source = prototype, source

    def _fresh(self, seed: int) -> Any:
        """A copy for one fold, with the fold's seed where its own is left to chance."""
        fresh = clone(self.prototype, safe=False)
        for name, value in getattr(fresh, "get_params", dict)().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                fresh.set_params(**{name: seed % 2**31})
        return fresh

    def _rows(self, cells: Any) -> Any:
        return self.source.frame.features(self.source.table.positions, cells)

    def _codes(self, classes: NDArray[Any]) -> NDArray[np.uint16]:
        known = self.source.labels.classes.tolist()
        return np.array([known.index(label) for label in classes.tolist()], dtype=np.uint16)


class ForeignSampler(_Foreign):
    """Anything with `fit_resample`."""

    @staticmethod
    def spelling(sampler: Any) -> str | None:
        """The library's own name for it, if it has one."""
        if not hasattr(sampler, "fit_resample"):
            raise TypeError(f"A method must be a name or have fit_resample, unlike {sampler!r}.")
        return sampler._spelling() if isinstance(sampler, Sampler) else None

    def method(self, counts: list[int]) -> str | None:
        """The library's method for a fold with these class sizes, if the sampler is evenhand's."""
        if isinstance(self.prototype, Sampler):
            return self.prototype._method(self.source.labels.classes, counts)[0]
        return None

    def resample(self, cells: Any, codes: NDArray[np.uint16], seed: int) -> tuple[Any, Any]:
        """The resampled rows, under the names of the features, and their classes' codes."""
        source = self.source
        X, y = self._fresh(seed).fit_resample(self._rows(cells), source.labels.classes[codes])
        labels, rows = Labels(y), Frame(X, needs_arrow=isinstance(source.frame.data, pa.Table)).data
        if isinstance(rows, pa.Table):
            rows = rows.rename_columns([source.frame.names[at] for at in source.table.positions])
        return rows, self._codes(labels.classes)[labels.codes]


class ForeignClassifier(_Foreign):
    """Anything with `fit`, and `predict_proba`, `decision_function` or `predict`."""

    @staticmethod
    def spelling(model: Any) -> str | None:
        """The library's own name for it, if it has one."""
        if not hasattr(model, "fit"):
            raise TypeError(f"A model must be a name or have fit, unlike {model!r}.")
        if not isinstance(model, Classifier):
            return None
        if model.method != "none" or any(getattr(model, name) is not None for name in NAMES):
            raise ValueError(f"Give the method and the goal of {model!r} to compare itself.")
        return model._spelling()

    def fit(
        self, cells: Any, codes: NDArray[np.uint16], weights: NDArray[Any] | None, seed: int
    ) -> Callable[[Any], NDArray[np.float64]]:
        """Fits a copy, and returns the function that scores rows with it."""
        model, classes = self._fresh(seed), self.source.labels.classes
        step = f"{model.steps[-1][0]}__" if isinstance(model, Pipeline) else ""
        extra = {} if weights is None else {f"{step}sample_weight": weights}
        model.fit(self._rows(cells), classes[codes], **extra)
        # A fold may lack a class.
        seen = np.asarray(getattr(model, "classes_", classes[np.unique(codes)]))

        def score(cells: Any) -> NDArray[np.float64]:
            rows = self._rows(cells)
            scores = np.zeros((np.shape(rows)[0], len(classes)))
            scores[:, self._codes(seen)] = _scores(model, rows, seen)
            if not (np.isfinite(scores).all() and (scores >= 0).all()):
                raise ValueError(f"{self.prototype!r} gave scores that are not probabilities.")
            return scores

        return score


def _scores(model: Any, rows: Any, classes: NDArray[Any]) -> Any:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(rows)
    if hasattr(model, "decision_function"):
        margins = np.asarray(model.decision_function(rows))
        both = margins if margins.ndim == 2 else np.stack([np.zeros_like(margins), margins], axis=1)
        return scipy.special.softmax(both, axis=1)
    return np.asarray(model.predict(rows)).reshape(-1, 1) == classes
