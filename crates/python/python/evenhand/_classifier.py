"""The base of every classifier: scikit-learn's interface over a pipeline of the library."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted

from evenhand import _native
from evenhand._estimator import Estimator, spelled
from evenhand._frames import Frame
from evenhand._goal import goal_of
from evenhand._labels import Labels
from evenhand._messages import translated, warn
from evenhand._pages import Evaluation
from evenhand._tables import runner, seed_of

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A model, with what is done about the rare class. Every classifier takes these parameters.

    Parameters
    ----------
    method : str, default="none"
        A method or chain as on the command line, such as ``"smote+calibrate"``. Unlike a sampler
        in a pipeline, it never sees the rows that the model holds out to tune itself.
    metric : str, default=None
        What the decision is tuned for, where it is tuned. ``None`` is balanced accuracy.
    cost : dict, default=None
        Flag rows for the least cost, as in ``{"miss": 10, "alarm": 1}``.
    recall, precision, flag : float, default=None
        Find this share of the positive rows, be right about this share of the flagged rows, or
        flag this share of all rows. Give at most one of these, `metric` and `cost`.
    positive : class label, default=None
        The class to find. ``None`` is the rarest.
    copies : {"auto", "together", "free"}, default="auto"
        Which repeated rows stay on one side of inner splits.
    random_state : int, RandomState or None, default=1
        A whole number gives the model that the command line gives with that ``--seed``.
    categorical_features : "all", or names, positions or a mask of columns, default=None
        Columns of numbers that stand for categories. Text, categorical and boolean columns are
        categories anyway.
    reading : dict, default=None
        The command line's ``missing``, ``numeric``, ``ignore``, ``case`` and ``decimal``.
    n_jobs : int or None, default=None
        Threads. ``None`` uses every core. Results do not depend on it.

    Attributes
    ----------
    classes_ : ndarray
        The classes, in the order of the columns of `predict_proba`.
    """

    method: str = "none"
    metric: str | None = None
    cost: Mapping[str, float] | None = None
    recall: float | None = None
    precision: float | None = None
    flag: float | None = None
    positive: Any = None
    copies: str = "auto"
    random_state: Any = 1

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, time: Any = None
    ) -> Self:
        """Learns from `X` and `y`.

        Rows that share a value of `groups` stay on one side of inner splits, and with `time`
        those train on earlier rows only. Each is a value for every row, or a column's name.
        """
        with translated(self._keys()):
            labels = Labels(y)
            rows = {"sample_weight": sample_weight, "groups": groups, "time": time}
            source = self._read(X, labels, copies=self.copies, **rows)
            goal, seed = goal_of(vars(self), labels), seed_of(self.random_state)
            model, notices = _native.Model.train(
                source.table, self._spelling(), self.method, goal, seed
            )
        self._adopt(model, labels.classes, source.frame.names)
        warn(notices)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each row's score for each class. They are probabilities for `AutoClassifier`, and after
        the method ``calibrate``."""
        return self._predict(X)[0]

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class. Where the decision is tuned, it need not have the highest score."""
        codes = self._predict(X)[1]
        return self.classes_[codes]

    def reasons(self, X: Any, count: int = 3) -> list[list[str]]:
        """For each row, the cells that raise its score for the positive class most, such as
        ``"contract = monthly"``."""
        with translated({}):
            rows = self._rows(X)
            columns = self._model.reasons(runner(self.n_jobs), rows, count)
        return [[reason for reason in row if reason] for row in zip(*columns, strict=True)]

    def evaluate(self, X: Any, y: Any) -> Evaluation:
        """Tests the model on rows with known classes, with an interval for every metric."""
        rows, labels = self._rows(X), Labels(y)
        check_consistent_length(range(rows.shape[0]), labels.codes)
        known = {label: code for code, label in enumerate(self.classes_.tolist())}
        if unknown := [label for label in labels.classes.tolist() if label not in known]:
            raise ValueError(f"The model was not trained on these classes of y: {unknown}.")
        codes = np.array([known[label] for label in labels.classes.tolist()], dtype=np.uint16)
        with translated({}):
            (text, json, page), notices = self._model.evaluate(
                runner(self.n_jobs), rows, codes[labels.codes]
            )
        warn(notices)
        return Evaluation(text, json.decode(), page)

    def show(self, form: str | None = None) -> str:
        """The model as ``evenhand show`` prints it.

        `form` is ``"summary"``, ``"tree"``, ``"rules"``, ``"dot"``, ``"svg"`` or ``"card"``.
        """
        check_is_fitted(self)
        with translated({}):
            return self._model.show(form).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the command line's model file, which `evenhand.load` reads."""
        check_is_fitted(self)
        with translated({}):
            self._model.save(runner(self.n_jobs), path)

    def _spelling(self) -> str:
        return spelled(self._name, self._given_keys())

    def _adopt(
        self, model: _native.Model, classes: NDArray[Any], columns: list[str] | None
    ) -> None:
        """`columns` are those of the training rows. A model file knows only its features."""
        self._model, self._columns, self.classes_ = model, columns, classes

    def _predict(self, X: Any) -> tuple[NDArray[np.float64], NDArray[np.uint16]]:
        with translated({}):
            rows = self._rows(X)
            scores, codes, notices = self._model.predict(runner(self.n_jobs), rows)
        warn(notices)
        return scores, codes

    def _rows(self, X: Any) -> Any:
        """`X` for the library, under the names that the model has for its columns."""
        check_is_fitted(self)
        names = self._columns or self._model.features
        frame = Frame(X, needs_arrow=not self._model.takes_numbers or names != self._model.features)
        # Like the command line, a loaded model finds its columns by name among any others.
        if self._columns is None and frame.has_names:
            return frame.data
        self._check_columns(frame, reset=False)
        return frame.data.rename_columns(names) if isinstance(frame.data, pa.Table) else frame.data
