"""Samplers that add rows and then clean. `evenhand.Sampler` describes their shared parameters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from evenhand._sampler import Cleaner, Sampler
from evenhand._strategy import Sizes
from evenhand.over_sampling import DE, SMOTE
from evenhand.under_sampling import EditedNearestNeighbours, TomekLinks, _Clustering


@dataclass(kw_only=True, eq=False, repr=False)
class DEC(DE, _Clustering):
    """`DE`, then `ClusterClean`: the resampling of DEC-SVM. It takes the parameters of both."""

    _name = "dec"


@dataclass(kw_only=True, eq=False, repr=False)
class _SmoteThenClean(Sampler):
    smote: SMOTE | None = None

    def _cleaner(self) -> Cleaner:
        raise NotImplementedError

    def _method(self, classes: NDArray[Any], counts: Sequence[int]) -> tuple[str, Sizes]:
        smote = (
            SMOTE(sampling_strategy=self.sampling_strategy) if self.smote is None else self.smote
        )
        cleaner = self._cleaner()
        if not (isinstance(smote, SMOTE) and isinstance(cleaner, Cleaner)):
            raise TypeError(f"The steps of {type(self).__name__} must be evenhand's own samplers.")
        first, plan = smote._method(classes, counts)
        grown = [
            count + plan.get(label, 0)
            for label, count in zip(classes.tolist(), counts, strict=True)
        ]
        return f"{first}+{cleaner._method(classes, grown)[0]}", plan


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTEENN(_SmoteThenClean):
    """`SMOTE`, then `EditedNearestNeighbours` on every class (Batista et al., 2004).

    Parameters
    ----------
    smote : SMOTE, default=None
    enn : EditedNearestNeighbours, default=None
    """

    enn: EditedNearestNeighbours | None = None

    def _cleaner(self) -> Cleaner:
        return EditedNearestNeighbours(sampling_strategy="all") if self.enn is None else self.enn


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTETomek(_SmoteThenClean):
    """`SMOTE`, then `TomekLinks` on every class (Batista et al., 2003).

    Parameters
    ----------
    smote : SMOTE, default=None
    tomek : TomekLinks, default=None
    """

    tomek: TomekLinks | None = None

    def _cleaner(self) -> Cleaner:
        return TomekLinks(sampling_strategy="all") if self.tomek is None else self.tomek
