"""The peers' samplers and neighbour searches. Each imports its library only when it is asked for."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module

import numpy as np
from tables import Array, Estimator, Table

# A row finds itself too.
NEAREST = 5 + 1
# The queries whose neighbours are printed.
CHECKED = 1000


def nearest_neighbours(library: str) -> Estimator:
    search = import_module(f"{library}.neighbors").NearestNeighbors
    return search(n_neighbors=NEAREST, algorithm="brute", n_jobs=-1)


def imblearn(method: str, library: str) -> Estimator:
    from imblearn.over_sampling import ADASYN, SMOTE, SMOTEN

    if method == "smote-n":
        return SMOTEN(k_neighbors=NEAREST - 1, random_state=1)
    if method == "smote":
        return SMOTE(k_neighbors=nearest_neighbours(library), random_state=1)
    return ADASYN(n_neighbors=nearest_neighbours(library), random_state=1)


# For each peer, its sampler for a method's name.
SAMPLERS: dict[str, Callable[[str], Estimator]] = {
    "evenhand": lambda method: getattr(import_module("evenhand"), method.upper())(random_state=1),
    "imbalanced-learn": lambda method: imblearn(method, "sklearn"),
    "imbalanced-learn on intelex": lambda method: imblearn(method, "sklearnex"),
}


def resampling(peer: str, method: str) -> Callable[[Table], Iterable[str]]:
    def resample(table: Table) -> Iterable[str]:
        # The neighbour searches are up to twice as fast in single precision.
        cells = table.cells if all(table.is_nominal) else table.single_precision()
        sizes = np.bincount(SAMPLERS[peer](method).fit_resample(cells, table.labels)[1])
        return (f"{name},{size}" for name, size in zip(table.classes, sizes, strict=True))

    return resample


def vdm_points(table: Table) -> Table:
    """Puts each category at its class shares, in as few coordinates as hold them.

    With two classes the Euclidean distance is then VDM. With more, VDM sums absolute differences,
    which no peer's fast search does, so they get this near copy of it.
    """
    points = []
    for codes in table.cells.T:
        counts = np.zeros((codes.max() + 1, len(table.classes)))
        np.add.at(counts, (codes, table.labels), 1)
        shares = counts / counts.sum(axis=1, keepdims=True)
        axes, lengths, _ = np.linalg.svd(shares - shares.mean(axis=0), full_matrices=False)
        points.append((axes * lengths)[:, : min(counts.shape) - 1].astype(np.float32)[codes])
    return replace(table, cells=np.column_stack(points))


def scikit_search(library: str, queries: Array, cells: Array) -> Array:
    return nearest_neighbours(library).fit(cells).kneighbors(queries)[1]


# For each peer, the rows of `cells` that are nearest to each of `queries`.
SEARCHES: dict[str, Callable[[Array, Array], Array]] = {
    "scikit-learn": lambda queries, cells: scikit_search("sklearn", queries, cells),
    "scikit-learn-intelex": lambda queries, cells: scikit_search("sklearnex", queries, cells),
    "faiss": lambda queries, cells: import_module("faiss").knn(queries, cells, NEAREST)[1],
}


def searching(peer: str) -> Callable[[Table], Iterable[str]]:
    def search(table: Table) -> Iterable[str]:
        rare = np.flatnonzero(table.labels == np.bincount(table.labels).argmin())
        found = SEARCHES[peer](table.cells[rare], table.cells)
        return (",".join(map(str, line)) for line in np.column_stack([rare, found])[:CHECKED])

    return search
