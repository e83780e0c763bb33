"""Samplers that remove rows. `evenhand.Sampler` describes the parameters that they share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from evenhand._estimator import key
from evenhand._sampler import Cleaner, Sampler, counts_key
from evenhand._strategy import Sizes, wanted_sizes


@dataclass(kw_only=True, eq=False, repr=False)
class RandomUnderSampler(Sampler):
    """Cuts classes down at random, by default to the size of the rarest.

    Parameters
    ----------
    replacement : {False}, default=False
    """

    _name = "random-under"
    _has_indices = True
    _fixed = ("replacement",)

    replacement: bool = False

    def _plan(
        self, strategy: Any, sizes: Sizes, classes: list[Any]
    ) -> tuple[dict[str, str], Sizes]:
        wanted = wanted_sizes(strategy, sizes, grows=False)
        return counts_key(sizes | wanted, classes), wanted


@dataclass(kw_only=True, eq=False, repr=False)
class TomekLinks(Cleaner):
    """Removes rows whose mutual nearest neighbour is of another class (Tomek, 1976)."""

    _name = "tomek"


@dataclass(kw_only=True, eq=False, repr=False)
class EditedNearestNeighbours(Cleaner):
    """Removes rows that have a neighbour of another class (Wilson, 1972).

    Parameters
    ----------
    n_neighbors : int, default=3
    kind_sel : {"all"}, default="all"
    """

    _name = "enn"
    _fixed = ("kind_sel",)

    n_neighbors: int = key("k", 3)
    kind_sel: str = "all"


@dataclass(kw_only=True, eq=False, repr=False)
class OneSidedSelection(Cleaner):
    """Removes rows far from the rarest class, then Tomek links (Kubat and Matwin, 1997).

    Parameters
    ----------
    n_neighbors : int, default=1
    """

    _name = "one-sided"

    n_neighbors: int = key("k", 1)


@dataclass(kw_only=True, eq=False, repr=False)
class NeighbourhoodCleaningRule(Cleaner):
    """Removes rows that their neighbours outvote, and rows that outvote a rare one (Laurikkala, 2001).

    Parameters
    ----------
    n_neighbors : int, default=3
    """

    _name = "ncr"

    n_neighbors: int = key("k", 3)


@dataclass(kw_only=True, eq=False, repr=False)
class _Clustering(Sampler):
    n_clusters: int = key("clusters", 30)
    similarity: float = key("similarity", 0.95)
    max_share: float = key("max-share", 0.5)


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterClean(_Clustering):
    """Thins out the k-means clusters that hold one class, whichever that is.

    Parameters
    ----------
    sampling_strategy : {"auto"}, default="auto"
    n_clusters : int, default=30
    similarity : float, default=0.95
        A row goes if its cosine similarity to its cluster's centre is above this.
    max_share : float, default=0.5
        The most of a cluster that may go.
    """

    _name = "cluster-clean"
    _has_indices = True
    _fixed = ("sampling_strategy",)

    def _plan(
        self, strategy: Any, sizes: Sizes, classes: list[Any]
    ) -> tuple[dict[str, str], Sizes]:
        return {}, sizes
