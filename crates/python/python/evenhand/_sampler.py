"""The base of every sampler: imbalanced-learn's interface over a method of the library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import OneToOneFeatureMixin
from sklearn.utils import InputTags, Tags

from evenhand._estimator import Estimator, key, spelled
from evenhand._labels import Labels
from evenhand._messages import translated, warn
from evenhand._strategy import Sizes, cleaned_classes, wanted_sizes
from evenhand._tables import Source, seed_of

if TYPE_CHECKING:
    from typing_extensions import Self


# imbalanced-learn's checks and pipelines look for these tags, beyond scikit-learn's.
@dataclass
class _InputTags(InputTags):  # type: ignore[misc]
    dataframe: bool = True


@dataclass
class _SamplerTags:
    sample_indices: bool = False


@dataclass
class _Tags(Tags):  # type: ignore[misc]
    sampler_tags: _SamplerTags = field(default_factory=_SamplerTags)


@dataclass(kw_only=True, eq=False, repr=False)
class Sampler(OneToOneFeatureMixin, Estimator):  # type: ignore[misc]
    """Changes the balance of a table's classes. Every sampler takes these parameters.

    Parameters
    ----------
    sampling_strategy : str, float, dict, list or callable, default="auto"
        Which classes to resample and how far, as in imbalanced-learn.
    random_state : int, RandomState or None, default=None
        A whole number gives the rows that the command line gives with that ``--seed``.
    categorical_features : "all", or names, positions or a mask of columns, default=None
        Columns of numbers that stand for categories. Text, categorical and boolean columns are
        categories anyway.
    reading : dict, default=None
        The command line's ``missing``, ``numeric``, ``ignore``, ``case`` and ``decimal``.
    n_jobs : int or None, default=None
        Threads. ``None`` uses every core. Results do not depend on it.

    Attributes
    ----------
    sampling_strategy_ : dict
        For each class that is resampled, the rows that an oversampler adds or an undersampler keeps.
    sample_indices_ : ndarray
        The input row behind each output row, for samplers that only copy or remove rows.
    """

    _has_indices: ClassVar[bool] = False
    # Parameters of imbalanced-learn's that have only its default here.
    _fixed: ClassVar[tuple[str, ...]] = ()
    # The keys under which the library's method does what "auto" means here.
    _auto_keys: ClassVar[Mapping[str, Any]] = {}

    sampling_strategy: Any = "auto"
    random_state: Any = None

    def fit(self, X: Any, y: Any) -> Self:
        """Checks the rows and the parameters, and sets the attributes, but resamples nothing."""
        with translated(self._keys()):
            self._fit(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Returns the real rows that are kept, unchanged and in order, and then any new rows.

        Both results are the kind of array or frame that was given, with its types.
        """
        with translated(self._keys()):
            source, method = self._fit(X, y)
            table, seed = source.table, seed_of(self.random_state)
            kept, sources, cells, notices = table.resample(method, seed)
        warn(notices)
        rows = np.concatenate([kept, sources], dtype=np.intp)
        if self._has_indices:
            self.sample_indices_ = rows
        X_new = source.frame.resampled(rows, len(kept), table.positions, cells)
        return X_new, source.labels.take(rows, like=X_new)

    def _fit(self, X: Any, y: Any) -> tuple[Source, str]:
        labels = Labels(y, is_for_sampler=True)
        source = self._read(X, labels, will_split=False)
        if len(labels.classes) < 2:
            raise ValueError("y has only one class, and resampling needs two or more.")
        counts = np.bincount(labels.codes).tolist()
        method, self.sampling_strategy_ = self._method(labels.classes, counts)
        return source, method

    def _method(self, classes: NDArray[Any], counts: Sequence[int]) -> tuple[str, Sizes]:
        """The library's method for rows with these class sizes, and `sampling_strategy_`."""
        self._check_fixed()
        strategy = self.sampling_strategy
        if callable(strategy):
            strategy = strategy(np.repeat(classes, counts))
        sizes = {
            label: count for label, count in zip(classes.tolist(), counts, strict=True) if count
        }
        keys, plan = self._plan(strategy, sizes, classes.tolist())
        return spelled(self._name, self._given_keys() | keys), plan

    def _spelling(self) -> str | None:
        """The library's method for rows of any class sizes, if there is one."""
        is_plain = self.sampling_strategy == "auto" and hasattr(self, "_name")
        self._check_fixed()
        return spelled(self._name, self._given_keys() | dict(self._auto_keys)) if is_plain else None

    def _check_fixed(self) -> None:
        for name in self._fixed:
            if getattr(self, name) != (only := getattr(type(self), name)):
                raise ValueError(f"evenhand's {type(self).__name__} has only {name}={only!r}.")

    def _plan(
        self, strategy: Any, sizes: Sizes, classes: list[Any]
    ) -> tuple[dict[str, str], Sizes]:
        """The keys that carry out `strategy`, and `sampling_strategy_`."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        return _Tags(
            estimator_type="sampler",
            target_tags=tags.target_tags,
            input_tags=_InputTags(allow_nan=True, sparse=True, string=True),
            sampler_tags=_SamplerTags(self._has_indices),
        )


def counts_key(sizes: Sizes, classes: list[Any]) -> dict[str, str]:
    """The key that asks for `sizes`."""
    return {"counts": "/".join(str(sizes.get(label, 0)) for label in classes)}


@dataclass(kw_only=True, eq=False, repr=False)
class OverSampler(Sampler):
    """A sampler that adds rows."""

    _auto_keys: ClassVar[Mapping[str, Any]] = {"threshold": 1}

    def _plan(
        self, strategy: Any, sizes: Sizes, classes: list[Any]
    ) -> tuple[dict[str, str], Sizes]:
        wanted = wanted_sizes(strategy, sizes, grows=True)
        added = {label: size - sizes[label] for label, size in wanted.items()}
        return counts_key(sizes | wanted, classes), added


@dataclass(kw_only=True, eq=False, repr=False)
class NeighbourSampler(Sampler):
    """A sampler that measures distances between rows.

    Parameters
    ----------
    scale : bool, default=True
        Whether numeric columns are scaled to one spread. imbalanced-learn does not scale them.
    q : float, default=1
        The exponent of the value difference metric, by which categories are compared.
    """

    scale: bool = key("scale", True)
    q: float = key("q", 1)


@dataclass(kw_only=True, eq=False, repr=False)
class Cleaner(NeighbourSampler):
    """A sampler that removes the rows which a rule picks, however many those are."""

    _has_indices = True

    def _plan(
        self, strategy: Any, sizes: Sizes, classes: list[Any]
    ) -> tuple[dict[str, str], Sizes]:
        chosen = cleaned_classes(strategy, sizes)
        keys = {"classes": "/".join(str(classes.index(label)) for label in chosen)}
        return keys, {label: sizes[label] for label in chosen}
