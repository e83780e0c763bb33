"""Samplers that add rows. `evenhand.Sampler` describes the parameters that they share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from evenhand._estimator import key
from evenhand._sampler import NeighbourSampler, OverSampler


@dataclass(kw_only=True, eq=False, repr=False)
class RandomOverSampler(OverSampler):
    """Copies the rows of the rare classes, each about equally often."""

    _name = "random-over"
    _has_indices = True


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTE(OverSampler, NeighbourSampler):
    """Makes rows between each rare row and its neighbours in its class (Chawla et al., 2002).

    Parameters
    ----------
    k_neighbors : int, default=5
        The neighbours to choose from.
    gap : {"row", "column"}, default="row"
        Whether a new row has one random step for all its columns, or one for each.
    """

    _name = "smote"

    k_neighbors: int = key("k", 5)
    gap: str = key("gap", "row")


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTENC(SMOTE):
    """`SMOTE`, with `categorical_features` as its first argument."""

    categorical_features: Any = field(default=None, kw_only=False)


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTEN(OverSampler, NeighbourSampler):
    """Makes each row by the vote of a rare row and its neighbours in its class.

    As in imbalanced-learn, every column is a category, unless `categorical_features` says otherwise.

    Parameters
    ----------
    k_neighbors : int, default=5
        The neighbours that vote.
    """

    _name = "smote-n"

    k_neighbors: int = key("k", 5)
    categorical_features: Any = "all"


@dataclass(kw_only=True, eq=False, repr=False)
class BorderlineSMOTE(SMOTE):
    """`SMOTE`, only from the rare rows on the border between classes (Han et al., 2005).

    Parameters
    ----------
    m_neighbors : int, default=10
        The neighbours that say whether a row is on the border.
    kind : {"borderline-1"}, default="borderline-1"
    """

    _name = "borderline-smote"
    _fixed = ("kind",)

    m_neighbors: int = key("m", 10)
    kind: str = "borderline-1"


@dataclass(kw_only=True, eq=False, repr=False)
class SafeLevelSMOTE(SMOTE):
    """`SMOTE`, nearer the end that lies among its own class (Bunkhumpornpat et al., 2009)."""

    _name = "safe-level-smote"


@dataclass(kw_only=True, eq=False, repr=False)
class _Adaptive(OverSampler, NeighbourSampler):
    n_neighbors: int = key("k", 5)


@dataclass(kw_only=True, eq=False, repr=False)
class ADASYN(_Adaptive):
    """`SMOTE`, most from the rare rows that lie among other classes (He et al., 2008).

    Parameters
    ----------
    n_neighbors : int, default=5
        The neighbours that say how hard a row is, and that new rows lie toward.
    gap : {"row", "column"}, default="row"
        Whether a new row has one random step for all its columns, or one for each.
    """

    _name = "adasyn"

    gap: str = key("gap", "row")


@dataclass(kw_only=True, eq=False, repr=False)
class ADASYNN(_Adaptive):
    """ADASYN-N: copies most the rare rows that lie among other classes.

    Parameters
    ----------
    n_neighbors : int, default=5
        The neighbours that say how hard a row is.
    """

    _name = "adasyn-n"


@dataclass(kw_only=True, eq=False, repr=False)
class ADASYNKNN(_Adaptive):
    """ADASYN-kNN: makes rows by the vote of the hardest rare rows' neighbours, of any class.

    Parameters
    ----------
    n_neighbors : int, default=5
        The neighbours that say how hard a row is, and that vote.
    """

    _name = "adasyn-knn"


@dataclass(kw_only=True, eq=False, repr=False)
class DE(OverSampler, NeighbourSampler):
    """Makes rows by the mutation and crossover of differential evolution.

    Parameters
    ----------
    k_neighbors : int, default=5
        The neighbours that a mutation draws from.
    crossover : float, default=0.6
        The chance that a cell comes from the mutant.
    """

    _name = "de"

    k_neighbors: int = key("k", 5)
    crossover: float = key("cr", 0.6)
