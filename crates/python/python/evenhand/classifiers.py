"""The models. `evenhand.Classifier` describes the parameters that they share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from evenhand._classifier import Classifier
from evenhand._estimator import key


@dataclass(kw_only=True, eq=False, repr=False)
class AutoClassifier(Classifier):
    """A blend of boosting, a forest and logistic regressions, weighted by their out-of-fold scores.

    Its scores are probabilities, and its decision is tuned for the goal. Start with this one.
    """

    _name = "auto"


@dataclass(kw_only=True, eq=False, repr=False)
class BoostClassifier(Classifier):
    """Gradient-boosted trees. ``None`` leaves a parameter to the library, as docs/boost.md describes.

    Parameters
    ----------
    n_estimators : int, default=None
        The rounds. Otherwise inner folds choose them.
    max_depth : int, default=None
    learning_rate : float, default=None
    l2_regularization : float, default=None
        The penalty on a leaf's value.
    min_child_weight : float, default=None
        The least sum of Hessians in a leaf.
    subsample, max_features : float, default=None
        The share of the rows that a tree sees, and of the columns that a split sees.
    """

    _name = "boost"

    n_estimators: int | None = key("trees", None)
    max_depth: int | None = key("depth", None)
    learning_rate: float | None = key("rate", None)
    l2_regularization: float | None = key("l2", None)
    min_child_weight: float | None = key("min-hessian", None)
    subsample: float | None = key("rows", None)
    max_features: float | None = key("columns", None)


@dataclass(kw_only=True, eq=False, repr=False)
class ForestClassifier(Classifier):
    """A random forest, which splits categories into subsets.

    Parameters
    ----------
    n_estimators : int, default=100
    max_features : int, default=None
        The columns drawn at each split. ``None`` is the square root of their number.
    min_samples_leaf : int, default=1
    max_depth : int, default=None
    criterion : {"gini", "entropy"}, default="gini"
    balanced : bool, default=False
        Whether each tree's bootstrap has as many rows of every class.
    """

    _name = "forest"

    n_estimators: int = key("trees", 100)
    max_features: int | None = key("mtry", None)
    min_samples_leaf: int = key("min-leaf", 1)
    max_depth: int | None = key("max-depth", None)
    criterion: str = key("criterion", "gini")
    balanced: bool = key("balanced", False)


@dataclass(kw_only=True, eq=False, repr=False)
class _Tree(Classifier):
    max_depth: int | None = key("max-depth", None)
    confidence: float = key("confidence", 0.25)
    raising: bool = key("raising", True)
    holdout: float | None = key("holdout", None)
    strict: bool = key("strict", False)
    z: float = key("z", 1.645)
    level: float | None = key("level", None)


@dataclass(kw_only=True, eq=False, repr=False)
class C45Classifier(_Tree):
    """A C4.5 tree, the same as Weka's J48.

    Parameters
    ----------
    prune : {"pessimistic", "none", "rep", "pre"}, default="pessimistic"
    min_samples_leaf : float, default=2
        The weight that two branches of every test must have.
    max_depth : int, default=None
    confidence, raising : default=0.25 and True
        For pessimistic pruning: lower prunes more, and a branch may replace its parent.
    holdout, strict : default=None and False
        For reduced-error pruning: the share held out, a third if ``None``, and whether a tie keeps a test.
    z, level : default=1.645 and None
        For pre-pruning: how significant a split must be, as a z-score or as a level.
    """

    _name = "c45"

    prune: str = key("prune", "pessimistic")
    min_samples_leaf: float = key("min-leaf", 2)


@dataclass(kw_only=True, eq=False, repr=False)
class ID3Classifier(_Tree):
    """An ID3 tree. It takes the parameters of `C45Classifier`, and by default is not pruned.

    ID3 knows only categories, so `categorical_features` defaults to ``"all"``.
    """

    _name = "id3"

    prune: str = key("prune", "none")
    min_samples_leaf: float | None = key("min-leaf", None)
    categorical_features: Any = "all"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # To it, each measured number is a category that it never meets again.
        tags.classifier_tags.poor_score = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class RulesClassifier(Classifier):
    """A few short rules that flag the positive class, tuned to the goal. `show` prints them.

    Parameters
    ----------
    max_rules : int, default=5
    max_conditions : int, default=3
    """

    _name = "rules"

    max_rules: int = key("max", 5)
    max_conditions: int = key("conditions", 3)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # With several classes, it tells only one of them from the rest.
        tags.classifier_tags.poor_score = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class SVMClassifier(Classifier):
    """A support vector classifier, on standardised numbers and one-hot categories.

    Parameters
    ----------
    C : float, default=1
    kernel : {"rbf", "linear"}, default="rbf"
    gamma : float, default=None
        The RBF kernel's width. ``None`` works it out from the columns.
    cache_size : int, default=200
        Megabytes of kernel rows.
    max_iterations : int, default=None
    """

    _name = "svm"

    C: float = key("c", 1)
    kernel: str = key("kernel", "rbf")
    gamma: float | None = key("gamma", None)
    cache_size: int = key("cache", 200)
    max_iterations: int | None = key("max-iterations", None)


@dataclass(kw_only=True, eq=False, repr=False)
class LogisticClassifier(Classifier):
    """Logistic regression with an L2 penalty, on standardised numbers and one-hot categories.

    Parameters
    ----------
    C : float or "auto", default=1
        As in scikit-learn. With ``"auto"``, inner folds choose it.
    shape : {"linear", "smooth", "kernel"}, default="linear"
        The form of the terms, as docs/models.md describes.
    """

    _name = "logistic"

    C: float | str = key("c", 1)
    shape: str = key("shape", "linear")


@dataclass(kw_only=True, eq=False, repr=False)
class NaiveBayesClassifier(Classifier):
    """Naive Bayes, with add-one counts for categories and normal densities for numbers."""

    _name = "naive-bayes"


@dataclass(kw_only=True, eq=False, repr=False)
class KNNClassifier(Classifier):
    """The vote of the nearest training rows, with categories compared by the value difference metric.

    Parameters
    ----------
    n_neighbors : int, default=5
    """

    _name = "knn"

    n_neighbors: int = key("k", 5)
