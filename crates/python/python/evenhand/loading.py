"""Opens the command line's model file as a fitted classifier."""

from __future__ import annotations

import ast
import os
from typing import Any

import numpy as np

from evenhand import _native, classifiers
from evenhand._classifier import Classifier
from evenhand._labels import classes_named
from evenhand._messages import translated
from evenhand._tables import runner


def load(path: str | os.PathLike[str]) -> Classifier:
    """The model that `Classifier.save` or ``evenhand train`` wrote, with its parameters.

    A file holds its classes as text. They come back as numbers or booleans if they all spell such.
    """
    with translated({}):
        model = _native.Model.load(runner(None), path)
    learner, method, seed = model.recipe
    name, *pairs = (part.strip() for part in learner.split(":"))
    kinds = {getattr(kind, "_name", None): kind for kind in vars(classifiers).values()}
    kind: type[Classifier] = kinds.get(name, classifiers.AutoClassifier)
    given = {key.strip(): _value(text) for key, _, text in (pair.partition("=") for pair in pairs)}
    parameters = {name: given[key] for name, key in kind._keys().items() if key in given}

    classes = classes_named(model.classes)
    if goal := model.goal:
        cost = goal["cost"] and dict(zip(["miss", "alarm"], goal["cost"], strict=True))
        positive = classes.tolist()[model.classes.index(goal["positive"])]
        parameters |= goal | {"cost": cost, "positive": positive}
    classifier = kind(method=method, random_state=seed, **parameters)
    classifier._adopt(model, classes, None)
    classifier.n_features_in_ = len(model.features)
    if model.features != [f"x{at}" for at in range(len(model.features))]:
        classifier.feature_names_in_ = np.array(model.features, dtype=object)
    return classifier


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text.strip().capitalize())
    except (ValueError, SyntaxError):
        return text.strip()
