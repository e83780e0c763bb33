"""The goal that classifiers and `compare` share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from evenhand._labels import Labels

NAMES = ("metric", "cost", "recall", "precision", "flag", "positive")


def goal_of(parameters: Mapping[str, Any], labels: Labels) -> dict[str, Any]:
    """The goal among `parameters`, as the library takes it. A cost that is left out is 1."""
    goal = {name: parameters[name] for name in NAMES}
    if (cost := goal["cost"]) is not None:
        if not isinstance(cost, Mapping) or not cost or cost.keys() - {"miss", "alarm"}:
            raise ValueError(f"cost must be like {{'miss': 10, 'alarm': 1}}, not {cost!r}.")
        goal["cost"] = (cost.get("miss", 1), cost.get("alarm", 1))
    if goal["positive"] is not None:
        goal["positive"] = labels.name_of(goal["positive"])
    return goal
