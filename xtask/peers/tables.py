"""A table as the peers like it best."""

import io
import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet, types

# The peers publish no types.
Array = Any
Estimator = Any


@dataclass
class Table:
    """One matrix of cells, with categories and classes as codes."""

    cells: Array
    is_nominal: list[bool]
    labels: Array
    classes: list[str]

    def rows(self, rows: slice) -> "Table":
        return replace(self, cells=self.cells[rows], labels=self.labels[rows])

    def single_precision(self) -> Array:
        """The cells in the precision that is fastest wherever it is taken."""
        return self.cells.astype(np.float32, copy=False)


def read(path: str) -> Table:
    """Reads on all cores."""
    options = csv.ConvertOptions(auto_dict_encode=True)
    columns = [c.combine_chunks() for c in csv.read_csv(path, convert_options=options).columns]
    is_nominal = [types.is_dictionary(column.type) for column in columns]
    arrays = [(c.indices if n else c).to_numpy() for c, n in zip(columns, is_nominal, strict=True)]
    classes = columns[-1].dictionary.to_pylist()
    return Table(np.column_stack(arrays[:-1]), is_nominal[:-1], arrays[-1], classes)


def time_parquet(path: str) -> list[str]:
    """The seconds that reading takes, and then `class,rows` for each class."""
    # A small file first, so that imports and thread pools are not timed.
    small = io.BytesIO()
    parquet.write_table(pa.table({"a": [1.0], "b": ["b"]}), small)
    parquet.read_table(small)
    start = time.perf_counter()
    table = parquet.read_table(path)
    seconds = time.perf_counter() - start
    sizes = table.columns[-1].value_counts().to_pylist()
    return [str(seconds), *(f"{size['values']},{size['counts']}" for size in sizes)]
