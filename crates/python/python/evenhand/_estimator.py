"""What samplers and classifiers share: parameters that spell a method or model, and reading."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from evenhand._frames import Frame
from evenhand._labels import Labels
from evenhand._tables import Source

T = TypeVar("T")


def key(name: str, default: T) -> T:
    """A parameter that is the key `name` of the library's method or model."""
    return field(default=default, metadata={"key": name})


def spelled(name: str, keys: Mapping[str, Any]) -> str:
    """A method or model as the command line spells it, such as ``smote:k=3``."""

    def text(value: Any) -> str:
        return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)

    return ":".join([name, *(f"{key}={text(value)}" for key, value in keys.items())])


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """A method or model of the library, with its keys as scikit-learn parameters."""

    _name: ClassVar[str]

    categorical_features: Any = None
    reading: Mapping[str, Any] | None = None
    n_jobs: int | None = None

    @classmethod
    def _keys(cls) -> dict[str, str]:
        """The library's key for each parameter that has one."""
        return {f.name: f.metadata["key"] for f in fields(cls) if "key" in f.metadata}

    def _given_keys(self) -> dict[str, Any]:
        """Defaults are left out, so that they are the library's and a model's name stays short."""
        defaults = {f.name: f.default for f in fields(self)}
        values = {name: getattr(self, name) for name in self._keys()}
        return {
            self._keys()[name]: value
            for name, value in values.items()
            if value is not None and value != defaults[name]
        }

    def _read(self, X: Any, labels: Labels, **rows: Any) -> Source:
        source = Source(X, labels, self.categorical_features, self.reading, self.n_jobs, **rows)
        self._check_columns(source.frame, reset=True)
        return source

    def _check_columns(self, frame: Frame, *, reset: bool) -> None:
        """Sets or checks `n_features_in_` and `feature_names_in_`."""
        like = frame.data if frame.has_names else np.empty((1, len(frame.names)))
        validate_data(self, like, reset=reset, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags
