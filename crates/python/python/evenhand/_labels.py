"""Turns `y` into class codes and names, and back."""

from __future__ import annotations

import ast
import sys
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from evenhand._frames import is_from


class Labels:
    """Each row's class as a code into `classes`, which are sorted as in scikit-learn."""

    classes: NDArray[Any]
    codes: NDArray[np.uint32]

    def __init__(self, y: Any, *, is_for_sampler: bool = False) -> None:
        if y is None:
            raise ValueError("evenhand requires y to be passed, but the target y is None.")
        self.given = y
        names = [getattr(y, "name", None), *getattr(y, "columns", [])]
        self.name = next((name for name in names if isinstance(name, str) and name), None)
        # Turning a column of text into Python strings would cost more than many a fit.
        if is_from("pandas", y, "Series") and y.dtype.kind == "O" or is_from("polars", y, "Series"):
            self._encode(pa.chunked_array(y) if hasattr(y, "n_chunks") else _text(y))
            return
        array = np.asarray(y)
        if array.ndim == 2 and array.shape[1] > 1:
            is_one_hot = np.isin(array, [0, 1]).all() and (array.sum(axis=1) == 1).all()
            if not (is_for_sampler and is_one_hot):
                raise ValueError("Multilabel and multioutput targets are not supported.")
            array = array.argmax(axis=1)
        array = column_or_1d(array, warn=not is_for_sampler)
        self._encode(_text(array) if array.dtype.kind in "OU" else pa.array(array), array.dtype)

    def _encode(self, column: Any, dtype: Any = None) -> None:
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if column.null_count:
            raise ValueError("y has missing classes. Drop those rows first.")
        distinct = column.unique()
        classes = distinct.to_numpy(zero_copy_only=False)
        order = np.argsort(classes)
        self.classes = classes[order] if dtype is None else classes[order].astype(dtype)
        check_classification_targets(self.classes)
        if pa.types.is_string_view(column.type):
            column, distinct = column.cast(pa.large_string()), distinct.cast(pa.large_string())
        codes = pc.index_in(column, value_set=distinct.take(order))
        self.codes = np.asarray(codes).astype(np.uint32)

    @property
    def names(self) -> list[str]:
        """The classes as a model file spells them."""
        return [str(value) for value in self.classes]

    def name_of(self, value: Any) -> str:
        """A class's name, or for a value that is no class, its own spelling."""
        pairs = zip(self.classes, self.names, strict=True)
        return next((name for other, name in pairs if other == value), str(value))

    def take(self, rows: NDArray[Any], like: Any) -> Any:
        """The classes of `rows`, as the kind of thing that was given, with the index of `like`."""
        y = self.given
        if is_from("pandas", y, "Series", "DataFrame"):
            taken = y.take(rows).reset_index(drop=True)
            return taken.set_axis(like.index) if is_from("pandas", like, "DataFrame") else taken
        if is_from("polars", y, "Series", "DataFrame"):
            return y[sys.modules["polars"].Series(rows)]
        if isinstance(y, pa.Array | pa.ChunkedArray):
            return y.take(rows)
        array = np.asarray(y)
        taken = array[rows] if array.ndim == 2 and array.shape[1] > 1 else array.ravel()[rows]
        return taken.tolist() if isinstance(y, list) else taken


def _text(values: Any) -> Any:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise ValueError(f"Unknown label type: y mixes types: {error}") from None


def classes_named(names: list[str]) -> NDArray[Any]:
    """The classes behind a model file's names: numbers or booleans if they all spell such."""
    try:
        values = np.array([ast.literal_eval(name) for name in names])
    except (ValueError, SyntaxError):
        values = np.array([])
    is_exact = values.dtype.kind in "bif" and [str(value) for value in values] == names
    return values if is_exact else np.array(names, dtype=object)
