from ._classifier import Classifier
from ._messages import EvenhandWarning
from ._native import __version__
from ._pages import Evaluation
from ._sampler import Sampler
from .classifiers import (
    AutoClassifier,
    BoostClassifier,
    C45Classifier,
    ForestClassifier,
    ID3Classifier,
    KNNClassifier,
    LogisticClassifier,
    NaiveBayesClassifier,
    RulesClassifier,
    SVMClassifier,
)
from .combine import DEC, SMOTEENN, SMOTETomek
from .comparison import Comparison, compare
from .loading import load
from .over_sampling import (
    ADASYN,
    ADASYNKNN,
    ADASYNN,
    DE,
    SMOTE,
    SMOTEN,
    SMOTENC,
    BorderlineSMOTE,
    RandomOverSampler,
    SafeLevelSMOTE,
)
from .under_sampling import (
    ClusterClean,
    EditedNearestNeighbours,
    NeighbourhoodCleaningRule,
    OneSidedSelection,
    RandomUnderSampler,
    TomekLinks,
)

__all__ = [
    "ADASYN",
    "ADASYNKNN",
    "ADASYNN",
    "DE",
    "DEC",
    "SMOTE",
    "SMOTEENN",
    "SMOTEN",
    "SMOTENC",
    "AutoClassifier",
    "BoostClassifier",
    "BorderlineSMOTE",
    "C45Classifier",
    "Classifier",
    "ClusterClean",
    "Comparison",
    "EditedNearestNeighbours",
    "Evaluation",
    "EvenhandWarning",
    "ForestClassifier",
    "ID3Classifier",
    "KNNClassifier",
    "LogisticClassifier",
    "NaiveBayesClassifier",
    "NeighbourhoodCleaningRule",
    "OneSidedSelection",
    "RandomOverSampler",
    "RandomUnderSampler",
    "RulesClassifier",
    "SMOTETomek",
    "SVMClassifier",
    "SafeLevelSMOTE",
    "Sampler",
    "TomekLinks",
    "__version__",
    "compare",
    "load",
]
