"""Runs one job with one Python peer, for `cargo xtask bench`.

    python driver.py PEER JOB TABLE.csv [TRAINING_ROWS]

The first line printed is the seconds that the job took. A sampler then prints `class,rows` for
each class. Given TRAINING_ROWS, a model learns from that many rows and prints its class for each
of the others. The exit code is 3 if the peer is not installed.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

NOT_INSTALLED = 3
NEIGHBOURS = 5

# The peers publish no types.
Array = Any
Estimator = Any


@dataclass
class Table:
    cells: Array
    labels: Array
    classes: list[str]

    def rows(self, rows: slice) -> "Table":
        return Table(self.cells[rows], self.labels[rows], self.classes)


def read(path: str) -> Table:
    """Reads on all cores, with categories as codes."""
    import numpy as np
    from pyarrow import csv, types

    options = csv.ConvertOptions(auto_dict_encode=True)
    columns = [c.combine_chunks() for c in csv.read_csv(path, convert_options=options).columns]
    arrays = [(c.indices if types.is_dictionary(c.type) else c).to_numpy() for c in columns]
    return Table(np.column_stack(arrays[:-1]), arrays[-1], columns[-1].dictionary.to_pylist())


def neighbour_search(peer: str, neighbours: int) -> Estimator:
    if peer == "intelex":
        from sklearnex.neighbors import NearestNeighbors
    else:
        from sklearn.neighbors import NearestNeighbors  # type: ignore[no-redef,unused-ignore]
    return NearestNeighbors(n_neighbors=neighbours, algorithm="brute", n_jobs=-1)


def resample(peer: str, method: str, table: Table) -> list[str]:
    import numpy as np
    from imblearn.over_sampling import ADASYN, SMOTE, SMOTEN

    if method == "smote-n":
        sampler = SMOTEN(k_neighbors=NEIGHBOURS, random_state=1)
    elif method == "smote":
        sampler = SMOTE(k_neighbors=neighbour_search(peer, NEIGHBOURS + 1), random_state=1)
    else:
        sampler = ADASYN(n_neighbors=neighbour_search(peer, NEIGHBOURS + 1), random_state=1)
    # The neighbour searches are up to twice as fast in single precision.
    cells = table.cells if method == "smote-n" else table.cells.astype(np.float32)
    sizes = np.bincount(sampler.fit_resample(cells, table.labels)[1])
    return [f"{name},{size}" for name, size in zip(table.classes, sizes, strict=True)]


def vdm_points(table: Table) -> Table:
    """With two classes, VDM is the Euclidean distance between each category's class share."""
    import numpy as np

    shares = [(np.bincount(c, table.labels) / np.bincount(c))[c] for c in table.cells.T]
    return Table(np.column_stack(shares).astype(np.float32), table.labels, table.classes)


def search(peer: str, table: Table) -> list[str]:
    """Finds the rare rows' neighbours among all rows."""
    import numpy as np

    queries = table.cells[table.labels == np.bincount(table.labels).argmin()]
    if peer == "faiss":
        import faiss

        faiss.knn(queries, table.cells, NEIGHBOURS + 1)
    else:
        neighbour_search(peer, NEIGHBOURS + 1).fit(table.cells).kneighbors(queries)
    return []


def classify(peer: str, model: str, training_rows: int | None, table: Table) -> list[str]:
    import numpy as np

    if peer == "intelex":
        from sklearnex import ensemble, svm
    else:
        from sklearn import ensemble, svm  # type: ignore[no-redef,unused-ignore]

    cells = table.cells
    if model == "forest":
        learner = ensemble.RandomForestClassifier(100, n_jobs=-1, random_state=1)
    else:
        learner = svm.SVC(C=float(model.removeprefix("svm:c=")), gamma="auto")
        cells = (cells - cells[:training_rows].mean(0)) / cells[:training_rows].std(0)
    # Single precision is faster wherever it is taken, and libsvm widens it again.
    cells = cells.astype(np.float32)
    learner.fit(cells[:training_rows], table.labels[:training_rows])
    if training_rows is None:
        return []
    return [table.classes[label] for label in learner.predict(cells[training_rows:])]


def main(peer: str, name: str, path: str, training_rows: str | None = None) -> None:
    load: Callable[[], Table] = partial(read, path)
    job: Callable[[Table], list[str]]
    table = load()
    if name == "search":
        # Only the search is timed: neither the reading nor the distances' tables.
        table = vdm_points(table)
        load, job = partial(table.rows, slice(None)), partial(search, peer)
    elif name in ("smote-n", "smote", "adasyn"):
        job = partial(resample, peer, name)
    else:
        job = partial(classify, peer, name, int(training_rows) if training_rows else None)

    # A small run first, so that imports and thread pools are not timed.
    if training_rows is None:
        job(table.rows(slice(None, None, max(1, len(table.labels) // 500))))
    del table
    start = time.perf_counter()
    answer = job(load())
    print(time.perf_counter() - start, *answer, sep="\n")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except ModuleNotFoundError:
        sys.exit(NOT_INSTALLED)
