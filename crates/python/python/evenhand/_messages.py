"""Notices, errors and progress from the Rust library, in Python's words."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from evenhand import _native

Remedy = tuple[str, str, list[str]]
Notice = tuple[str, str, list[Remedy]]

_READING = {"numeric", "ignore", "missing", "case", "decimal"}
_LISTS = {"nominal", "numeric", "ignore", "missing"}
_PARAMETERS = {"nominal": "categorical_features", "group": "groups", "folds": "cv"}


class EvenhandWarning(UserWarning):
    """Something to know about a job that still succeeded.

    Attributes
    ----------
    kind : str
        What it is about, such as ``"small-class"``.
    """

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


def _argument(setting: str, values: list[str]) -> str:
    """Spells a setting as the argument that gives it."""
    if not values:
        value = "..."
    elif setting in _LISTS and values != ["all"]:
        value = repr(values)
    elif setting in {"recall", "precision", "flag", "folds", "repeats"}:
        value = values[0]
    else:
        value = repr(values[0])
    if setting in _READING:
        return f"reading={{{setting!r}: {value}}}"
    return f"{_PARAMETERS.get(setting, setting)}={value}"


def _worded(text: str, remedies: list[Remedy]) -> str:
    for purpose, setting, values in remedies:
        if setting == "model" and values:
            advice = f"use the model {values[0]!r}"
        else:
            advice = f"pass {_argument(setting, values)}"
        text = f"{text.rstrip('.')}. {purpose}, {advice}."
    return text


def warn(notices: Iterable[Notice]) -> None:
    """Issues each notice as a warning that points at the caller's own code."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("evenhand."):
        frame, level = frame.f_back, level + 1
    for kind, text, remedies in notices:
        warnings.warn(EvenhandWarning(_worded(text, remedies), kind), stacklevel=level)


@contextmanager
def translated(keys: Mapping[str, str]) -> Iterator[None]:
    """Raises the library's errors as fitting exceptions. `keys` maps parameters to its keys."""
    try:
        yield
    except _native.Error as error:
        kind, text, remedies = error.args
        if kind == "parameter":
            key, _, rest = text.partition(" ")
            names = _PARAMETERS | {key: name for name, key in keys.items()}
            text = f"{names.get(key, key)} {rest}"
        raise ValueError(_worded(text, remedies)) from None


def show_progress(position: tuple[int, int, str] | None) -> None:
    """Rewrites one line on a terminal or in a notebook, or clears it for `None`."""
    if sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules):
        line = "evenhand: {}/{} {}".format(*position) if position else ""
        print(f"\r{line:50}\r", end="", file=sys.stderr, flush=True)
