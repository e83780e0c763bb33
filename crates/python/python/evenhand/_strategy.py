"""imbalanced-learn's `sampling_strategy`, as the rows or classes that it stands for."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from numbers import Real
from typing import Any

# The rows of each class that has any, in class order.
Sizes = dict[Any, int]


def _chosen(strategy: Any, sizes: Sizes, auto: str) -> list[Any]:
    """The classes that a strategy's name stands for."""
    smallest, largest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    names = {
        "minority": [smallest],
        "majority": [largest],
        "not minority": [label for label in sizes if label != smallest],
        "not majority": [label for label in sizes if label != largest],
        "all": list(sizes),
    }
    if not isinstance(strategy, str) or strategy not in [*names, "auto"]:
        raise ValueError(f"This sampler cannot take {strategy!r} as its sampling_strategy.")
    return names[auto if strategy == "auto" else strategy]


def _check_known(labels: Any, sizes: Sizes) -> None:
    if unknown := [label for label in labels if label not in sizes]:
        raise ValueError(f"sampling_strategy names classes that y lacks: {unknown}.")


def wanted_sizes(strategy: Any, sizes: Sizes, *, grows: bool) -> Sizes:
    """The rows that each class which is resampled should end with."""
    smallest, largest = min(sizes.values()), max(sizes.values())
    auto = "not majority" if grows else "not minority"
    if isinstance(strategy, Mapping):
        _check_known(strategy, sizes)
        wanted = dict(strategy)
    elif isinstance(strategy, Real):
        ratio = float(strategy)
        if len(sizes) != 2 or not 0 < ratio <= 1:
            raise ValueError("A ratio as sampling_strategy must be in (0, 1], with two classes.")
        size = int(largest * ratio if grows else smallest / ratio)
        wanted = dict.fromkeys(_chosen("auto", sizes, auto), size)
    else:
        wanted = dict.fromkeys(_chosen(strategy, sizes, auto), largest if grows else smallest)
    wanted = {label: operator.index(size) for label, size in wanted.items()}
    for label, size in wanted.items():
        if size < sizes[label] if grows else size > sizes[label]:
            raise ValueError(
                f"sampling_strategy asks for {size} rows of class {label!r}, which has "
                f"{sizes[label]}, but this sampler only {'adds' if grows else 'removes'} rows."
            )
    return wanted


def cleaned_classes(strategy: Any, sizes: Sizes) -> list[Any]:
    """The classes that may lose rows."""
    if isinstance(strategy, list):
        _check_known(strategy, sizes)
        return strategy
    return _chosen(strategy, sizes, "not minority")
