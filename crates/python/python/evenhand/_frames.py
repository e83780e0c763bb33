"""Hands arrays and frames to the library, and builds new ones of the same kind and types."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
import pyarrow as pa
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils import check_array

_READ_IN_PLACE = [np.float64, np.float32, np.int64, np.int32]


def is_from(library: str, value: object, *classes: str) -> bool:
    """Whether `value` is one of a library's classes, without importing the library."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, c) for c in classes))


class Frame:
    """Rows as the user gave them, and as `data` for the library: numbers in NumPy, or Arrow."""

    data: Any
    names: list[str]
    has_names: bool

    def __init__(self, X: Any, *, needs_arrow: bool = False) -> None:
        self.given = X
        if is_from("pandas", X, "DataFrame"):
            self.has_names = all(isinstance(name, str) for name in X.columns)
            self.data = _pandas_to_arrow(X, self.has_names)
        elif hasattr(X, "__arrow_c_stream__") and not is_from("pandas", X, "Series"):
            self.has_names, self.data = True, pa.table(X)
        else:
            self.has_names, self.data = False, self._from_array(X, needs_arrow)
        if 0 in self.data.shape:
            raise ValueError(f"X needs a row and a column, but its shape is {self.data.shape}.")
        self.names = self.data.column_names if self.has_names else _numbered(self.data.shape[1])

    def _from_array(self, X: Any, needs_arrow: bool) -> Any:
        # Left to NumPy, a list that mixes words and numbers would become all words.
        if isinstance(X, list) and np.asarray(X).dtype.kind in "US":
            X = np.array(X, dtype=object)
        array = check_array(X, dtype=None, accept_sparse=True, ensure_all_finite=False)
        array = array.toarray() if scipy.sparse.issparse(array) else array
        self._dtype = array.dtype
        if array.dtype.kind in "fiub" and not needs_arrow:
            is_readable = array.dtype in _READ_IN_PLACE and array.flags.aligned
            return array if is_readable else array.astype(np.float64)
        names = _numbered(array.shape[1])
        return pa.table(
            [_to_arrow(*pair) for pair in zip(array.T, names, strict=True)], names=names
        )

    def resampled(self, rows: NDArray[np.intp], real: int, positions: list[int], cells: Any) -> Any:
        """The input's `rows`, of which those after the first `real` have `cells` as their features.

        A column that is not a feature, such as an identifier, keeps the cell of the source row.
        """
        if isinstance(cells, np.ndarray):
            return self._like_array(cells)
        columns = []
        for at, column in enumerate(self.data.columns):
            if at in positions and real < len(rows):
                new = cells.column(at).cast(column.type, safe=False)
                columns.append(pa.chunked_array([*_take(column, rows[:real]).chunks, new]))
            else:
                columns.append(_take(column, rows))
        result = self._like_frame(columns, list(range(len(columns))))
        if real == len(rows) and is_from("pandas", result, "DataFrame"):
            result.index = self.given.index[rows]
        return result

    def features(self, positions: list[int], cells: Any) -> Any:
        """The library's `cells`, in the form that the input had, with only its features."""
        if isinstance(cells, np.ndarray):
            return self._like_array(cells)
        types = self.data.schema.types
        columns = [cells.column(at).cast(types[at], safe=False) for at in positions]
        return self._like_frame(columns, positions)

    def _like_array(self, array: NDArray[Any]) -> Any:
        if isinstance(self.given, list):
            return array.tolist()
        # Text is given the width that it now needs.
        array = array.astype(
            self._dtype.kind if self._dtype.kind in "US" else self._dtype, copy=False
        )
        if scipy.sparse.issparse(self.given):
            return type(self.given)(array)
        return array

    def _like_frame(self, columns: list[Any], positions: list[int]) -> Any:
        given, table = self.given, pa.table(columns, names=[self.names[at] for at in positions])
        if is_from("pandas", given, "DataFrame"):
            dtypes = given.dtypes.iloc[positions]
            frame = sys.modules["pandas"].concat(map(_to_pandas, columns, dtypes), axis=1)
            return frame.set_axis(given.columns[positions], axis=1)
        if is_from("polars", given, "DataFrame"):
            types = {name: given.schema[name] for name in table.column_names}
            return sys.modules["polars"].from_arrow(table).cast(types)
        if self.has_names:
            return table
        arrays = [column.to_numpy(zero_copy_only=False) for column in columns]
        is_numeric = self._dtype.kind in "fiub"
        return self._like_array(np.stack(arrays, axis=1, dtype=None if is_numeric else object))


def _numbered(count: int) -> list[str]:
    return [f"x{at}" for at in range(count)]


def _to_arrow(cells: Any, name: str) -> Any:
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise TypeError(
            f"Column {name!r} mixes types. Each argument must be a string or a number throughout "
            f"its column: {error}"
        ) from None


def _pandas_to_arrow(frame: Any, has_names: bool) -> Any:
    """Leaves out the index, which labels rows and says nothing about them."""
    names = list(frame.columns) if has_names else _numbered(frame.shape[1])
    columns = (column for _, column in frame.items())
    dense = (c.sparse.to_dense() if hasattr(c, "sparse") else c for c in columns)
    return pa.table([_to_arrow(*pair) for pair in zip(dense, names, strict=True)], names=names)


def _to_pandas(column: Any, dtype: Any) -> Any:
    # A nullable integer would lose digits on its way through floats.
    is_exact = pa.types.is_integer(column.type) and hasattr(dtype, "__from_arrow__")
    return column.to_pandas(types_mapper=lambda _: dtype if is_exact else None).astype(dtype)


def _take(column: Any, rows: Any) -> Any:
    """pyarrow cannot take from the string views that polars gives, alone or as categories."""
    if pa.types.is_string_view(column.type):
        return column.cast(pa.large_string()).take(rows).cast(column.type)
    return column.take(rows)
