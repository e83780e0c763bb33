"""scikit-learn's and imbalanced-learn's own checks, on every class."""

import re
import sys
from pathlib import Path

import evenhand
import imblearn.utils.estimator_checks as imblearn_checks
import pytest
from conftest import CLASSIFIERS, SAMPLERS
from evenhand import _native
from sklearn.utils import estimator_checks as sklearn_checks

pytestmark = pytest.mark.filterwarnings("ignore")

ESTIMATORS = [kind(random_state=0) for kind in SAMPLERS + CLASSIFIERS]

WEIGHTS = [
    "check_sample_weight_equivalence_on_dense_data",
    "check_sample_weight_equivalence_on_sparse_data",
]
RANDOM_ROWS = dict.fromkeys(
    WEIGHTS, "rows are drawn at random, so a weight of 3 is not three copies"
)
SCALED = dict.fromkeys(
    WEIGHTS, "columns are scaled without weights, so a weight of 3 is not three copies"
)
EXPECTED_FAILURES = {
    "AutoClassifier": RANDOM_ROWS,
    "BoostClassifier": RANDOM_ROWS,
    "ForestClassifier": RANDOM_ROWS,
    "KNNClassifier": dict.fromkeys(
        WEIGHTS, "three copies are three neighbours, and a weighted row is one"
    ),
    "LogisticClassifier": SCALED,
    "SVMClassifier": SCALED,
    "RulesClassifier": {
        **dict.fromkeys(
            WEIGHTS, "thresholds and the charge for a condition count rows, not weights"
        ),
        "check_classifiers_with_encoded_labels": "rules flag one class, so two of three are predicted",
    },
}


def expected_failures(estimator):
    return EXPECTED_FAILURES.get(type(estimator).__name__, {})


@sklearn_checks.parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_scikit_learn(estimator, check):
    check(estimator)


@imblearn_checks.parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_imbalanced_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda one: type(one).__name__)
def test_few_checks_are_expected_to_fail(estimator):
    checks = [
        *sklearn_checks.estimator_checks_generator(estimator),
        *imblearn_checks.estimator_checks_generator(estimator),
    ]
    failing = [
        c for _, c in checks if getattr(c, "func", c).__name__ in expected_failures(estimator)
    ]
    assert len(failing) < 0.05 * len(checks)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_feature_names_are_kept_and_checked(kind):
    sklearn_checks.check_dataframe_column_names_consistency(kind.__name__, kind())


def test_the_package_imports_only_what_it_declares():
    declared = {"lazy_loader", "numpy", "pyarrow", "scipy", "sklearn", "evenhand"}
    for file in Path(evenhand.__file__).parent.glob("*.py"):
        imported = re.findall(r"^(?:from|import) (\w+)", file.read_text(), flags=re.MULTILINE)
        assert set(imported) <= declared | sys.stdlib_module_names, file


def test_every_method_and_model_has_a_class_with_its_defaults():
    listed = {name: dict(keys) for name, keys in _native.keys()}
    named = [kind for kind in SAMPLERS + CLASSIFIERS if hasattr(kind, "_name")]
    assert listed.keys() - {kind._name for kind in named} == {
        "none",
        "weights",
        "calibrate",
        "threshold",
    }
    for kind in named:
        for parameter, key in kind._keys().items():
            default, theirs = getattr(kind, parameter), listed[kind._name][key]
            assert default is None or str(default).lower() == theirs, (kind, parameter)
    assert evenhand.__version__.count(".") == 2
