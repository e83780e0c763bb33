"""The peers' classifiers. Each imports its library only when it is asked for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from tables import Array, Estimator, Table

# The keys of a model's spelling: `svm:c=100` has {"c": "100"}.
Keys = dict[str, str]


@dataclass
class Model:
    """A classifier in scikit-learn's manner, and how it is given a table's cells."""

    classifier: Estimator
    cells: Callable[[Table], Array] = Table.single_precision


def forest(library: str, _keys: Keys, _training: Table) -> Model:
    ensemble = import_module(f"{library}.ensemble")
    return Model(ensemble.RandomForestClassifier(100, n_jobs=-1, random_state=1))


def svm(library: str, keys: Keys, training: Table) -> Model:
    mean, deviation = training.cells.mean(0), training.cells.std(0)
    classifier = import_module(f"{library}.svm").SVC(C=float(keys["c"]), gamma="auto")
    return Model(classifier, lambda table: ((table.cells - mean) / deviation).astype("float32"))


def logistic(library: str, _keys: Keys, training: Table) -> Model:
    """The table's columns must be all numeric or all nominal."""
    scalers = import_module("sklearn.preprocessing")
    encoder = scalers.OneHotEncoder() if all(training.is_nominal) else scalers.StandardScaler()
    classifier = import_module(f"{library}.linear_model").LogisticRegression()
    return Model(import_module("sklearn.pipeline").make_pipeline(encoder, classifier))


def boosting_settings(keys: Keys) -> dict[str, float]:
    """What both boosters call alike. The penalty is evenhand's default."""
    return {
        "n_estimators": int(keys["trees"]),
        "max_depth": int(keys["depth"]),
        "learning_rate": float(keys["rate"]),
        "reg_lambda": 3,
        "n_jobs": -1,
    }


def xgboost(keys: Keys, training: Table) -> Model:
    kinds = ["c" if is_nominal else "q" for is_nominal in training.is_nominal]
    booster = import_module("xgboost").XGBClassifier
    return Model(booster(**boosting_settings(keys), feature_types=kinds, enable_categorical=True))


def lightgbm(keys: Keys, training: Table) -> Model:
    nominal = [column for column, is_nominal in enumerate(training.is_nominal) if is_nominal]
    booster = import_module("lightgbm").LGBMClassifier(
        **boosting_settings(keys), num_leaves=2 ** int(keys["depth"]), verbose=-1
    )
    booster.fit = partial(booster.fit, categorical_feature=nominal)
    return Model(booster)


def evenhand(name: str, keys: Keys, training: Table) -> Model:
    kind = getattr(import_module("evenhand"), name)
    given = {parameter: keys[key] for parameter, key in kind._keys().items() if key in keys}
    nominal = training.is_nominal if any(training.is_nominal) else None
    return Model(kind(**given, categorical_features=nominal))


# For each peer and model's name, what makes the model from its keys and the training table.
MODELS: dict[tuple[str, str], Callable[[Keys, Table], Model]] = {
    ("scikit-learn", "forest"): partial(forest, "sklearn"),
    ("scikit-learn", "logistic"): partial(logistic, "sklearn"),
    ("scikit-learn-intelex", "logistic"): partial(logistic, "sklearnex"),
    ("scikit-learn", "svm"): partial(svm, "sklearn"),
    ("scikit-learn-intelex", "forest"): partial(forest, "sklearnex"),
    ("scikit-learn-intelex", "svm"): partial(svm, "sklearnex"),
    ("evenhand", "forest"): partial(evenhand, "ForestClassifier"),
    ("evenhand", "boost"): partial(evenhand, "BoostClassifier"),
    ("XGBoost", "boost"): xgboost,
    ("LightGBM", "boost"): lightgbm,
}


def fit(peer: str, spec: str, table: Table) -> Model:
    name, *pairs = spec.split(":")
    model = MODELS[peer, name](dict(pair.split("=") for pair in pairs), table)
    model.classifier.fit(model.cells(table), table.labels)
    return model


def training(peer: str, spec: str) -> Callable[[Table], Iterable[str]]:
    def train(table: Table) -> Iterable[str]:
        fit(peer, spec, table)
        return []

    return train


def scoring(peer: str, spec: str, training_table: Table) -> Callable[[Table], Iterable[str]]:
    model = fit(peer, spec, training_table)

    def score(table: Table) -> Iterable[str]:
        model.classifier.predict_proba(model.cells(table))
        return []

    return score


def holding_out(peer: str, spec: str, training_rows: int) -> Callable[[Table], Iterable[str]]:
    def predict(table: Table) -> Iterable[str]:
        model = fit(peer, spec, table.rows(slice(training_rows)))
        classifier, cells = model.classifier, model.cells(table.rows(slice(training_rows, None)))
        columns = {"predicted": [table.classes[int(c)] for c in classifier.predict(cells).ravel()]}
        if hasattr(classifier, "predict_proba"):
            names = [f"score_{table.classes[int(label)]}" for label in classifier.classes_]
            columns.update(zip(names, classifier.predict_proba(cells).T, strict=True))
        rows = [columns, *zip(*columns.values(), strict=True)]
        return (",".join(map(str, row)) for row in rows)

    return predict
