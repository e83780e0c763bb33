"""Reads `X` and `y` into one of the library's tables."""

from __future__ import annotations

import os
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length, check_random_state

from evenhand import _native
from evenhand._frames import Frame
from evenhand._labels import Labels
from evenhand._messages import show_progress, warn


def seed_of(random_state: Any) -> int:
    """A whole number is the command line's `--seed`. Anything else draws one, as in scikit-learn."""
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def runner(n_jobs: int | None) -> _native.Runner:
    """`None` is every core, and a negative number counts back from that, as in joblib."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}.")
    if n_jobs is None or n_jobs == -1:
        return _native.Runner(0, show_progress)
    threads = n_jobs if n_jobs > 0 else max(1, (os.cpu_count() or 1) + 1 + n_jobs)
    return _native.Runner(threads, show_progress)


class Source:
    """The user's rows, and `table`, which the library read from them."""

    def __init__(
        self,
        X: Any,
        labels: Labels,
        categorical_features: Any,
        reading: Mapping[str, Any] | None,
        n_jobs: int | None,
        *,
        sample_weight: Any = None,
        groups: Any = None,
        time: Any = None,
        copies: str = "auto",
        will_split: bool = True,
    ) -> None:
        options = dict(reading or {})
        options |= {k: v for k, v in [("group", groups), ("time", time)] if isinstance(v, str)}
        has_categories = categorical_features is not None
        self.frame = Frame(X, needs_arrow=has_categories or bool(options))
        self.labels, self.runner = labels, runner(n_jobs)
        if has_categories:
            options["nominal"] = _column_names(categorical_features, self.frame.names)
        per_row = {
            "weights": None if sample_weight is None else _weights(sample_weight),
            "groups": None if groups is None or "group" in options else _groups(groups),
            "times": None if time is None or "time" in options else _times(time),
        }
        check_consistent_length(range(self.frame.data.shape[0]), labels.codes, *per_row.values())
        target = labels.name or "class"
        while target in self.frame.names:
            target += "_"
        about = {
            "target": target,
            "classes": labels.names,
            "labels": labels.codes,
            "copies": copies,
        }
        data = self.frame.data
        if isinstance(data, pa.Table):
            # Stand-ins, which no rule for cells could merge, reorder or take for missing.
            stand_ins = [f"class {code:010}" for code in range(len(labels.classes))]
            classes = pa.DictionaryArray.from_arrays(labels.codes, stand_ins)
            data = data.append_column(target, classes)
        self.table = _native.Table(self.runner, data, about | per_row, options)
        # A sampler splits nothing, so it has no parameter for groups or times.
        lacking = () if will_split else ("group", "time")
        warn(
            (kind, text, [remedy for remedy in remedies if remedy[1] not in lacking])
            for kind, text, remedies in self.table.notices
        )


def _column_names(columns: Any, names: list[str]) -> list[str]:
    """From "all", names, positions or a mask. "auto" is imbalanced-learn's word for none."""
    if isinstance(columns, str):
        return [] if columns == "auto" else [columns]
    if np.asarray(columns).dtype.kind == "b":
        check_consistent_length(columns, names)
        columns = np.flatnonzero(columns)
    try:
        return [column if isinstance(column, str) else names[column] for column in columns]
    except IndexError:
        raise ValueError(f"categorical_features goes past the {len(names)} columns of X.") from None


def _weights(sample_weight: Any) -> NDArray[np.float64]:
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, order="C", input_name="sample_weight"
    )
    if weights.ndim != 1 or (weights < 0).any():
        raise ValueError("sample_weight must hold one number for each row, and none below zero.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return np.asarray(weights)


def _groups(groups: Any) -> NDArray[np.uint32]:
    column = pa.array(np.asarray(groups), from_pandas=True)
    if column.null_count:
        raise ValueError("groups has missing values.")
    return np.asarray(pc.index_in(column, value_set=column.unique())).astype(np.uint32)


def _times(time: Any) -> NDArray[np.float64]:
    """Only the order counts, and ranks keep it where nanoseconds would not fit a float."""
    column = pa.array(np.asarray(time), from_pandas=True)
    kinds = [pa.types.is_integer, pa.types.is_floating, pa.types.is_temporal]
    if column.null_count or not any(is_kind(column.type) for is_kind in kinds):
        raise ValueError("time must name a column, or hold a number or a date for every row.")
    return np.asarray(pc.rank(column, tiebreaker="dense")).astype(np.float64)
