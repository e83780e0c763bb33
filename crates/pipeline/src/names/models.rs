//! The list of models. A new model needs an entry here and a line in `any_model.rs`.

use std::str::FromStr;

use additive::{LogisticLearner, NaiveBayesLearner, Shape};
use boost::BoostLearner;
use neighbours::KnnLearner;
use nominal_core::{Error, Learner, Result};
use svm::{Kernel, Solver, SvmLearner};
use trees::forest::{Criterion, ForestLearner};
use trees::rules::RulesLearner;
use trees::{Pruning, TreeLearner};

use super::NamedLearner;
use super::spec::{self, Entry, Fraction, Help, Key, OrAuto, Values};
use crate::{AnyModel, AutoLearner};

type Build = fn(&Values) -> Result<NamedLearner>;

const PRUNING: &[Key] = &[
    ("confidence", "0.25"),
    ("raising", "true"),
    ("holdout", "1/3"),
    ("strict", "false"),
    ("z", "1.645"),
    ("level", ""),
];

const MODELS: &[Entry<Build>] = &[
    Entry {
        name: "auto",
        summary: "a calibrated blend of boosting, a forest and logistic regressions",
        keys: &[],
        build: |_| Ok(listed(AutoLearner).deciding()),
    },
    Entry {
        name: "c45",
        summary: "C4.5, as Weka's J48; prune is pessimistic, none, rep or pre",
        keys: &[&[("prune", "pessimistic"), ("min-leaf", "2"), ("max-depth", "")], PRUNING],
        build: |values| tree(TreeLearner::c45(), values),
    },
    Entry {
        name: "id3",
        summary: "ID3, for nominal columns; it takes the same prunings",
        keys: &[&[("prune", "none"), ("min-leaf", ""), ("max-depth", "")], PRUNING],
        build: |values| tree(TreeLearner::id3(), values),
    },
    Entry {
        name: "rules",
        summary: "a few short rules that flag the positive class, tuned to the goal",
        keys: &[&[("max", "5"), ("conditions", "3")]],
        build: |values| {
            let rules = values.apply("max", RulesLearner::default(), RulesLearner::max)?;
            let rules = values.apply("conditions", rules, RulesLearner::conditions)?;
            Ok(listed(rules).aimed(move |goal| listed(rules.goal(goal))))
        },
    },
    Entry {
        name: "forest",
        summary: "random forest; mtry is the square root of the columns unless given",
        keys: &[
            &[("trees", "100"), ("mtry", ""), ("min-leaf", "1"), ("max-depth", "")],
            &[("criterion", "gini"), ("balanced", "false")],
        ],
        build: forest,
    },
    Entry {
        name: "boost",
        summary: "gradient-boosted trees; inner folds choose how many unless trees is given",
        keys: &[
            &[("trees", ""), ("depth", "5"), ("rate", ""), ("l2", "3"), ("min-hessian", "0.1")],
            &[("rows", "0.8"), ("columns", "0.5"), ("noise", "6"), ("thinning", "0.5")],
        ],
        build: boost,
    },
    Entry {
        name: "svm",
        summary: "support vector classifier; kernel is rbf or linear, solver smo or linfa",
        keys: &[
            &[("kernel", "rbf"), ("c", "1"), ("gamma", ""), ("solver", "smo")],
            &[("cache", "200"), ("max-iterations", "100000000")],
        ],
        build: svm,
    },
    Entry {
        name: "logistic",
        summary: "logistic regression; c may be auto, and shape is linear, smooth or kernel",
        keys: &[&[("c", "1"), ("shape", "linear")]],
        build: logistic,
    },
    Entry {
        name: "naive-bayes",
        summary: "naive Bayes, with add-one counts and normal densities",
        keys: &[],
        build: |_| Ok(listed(NaiveBayesLearner)),
    },
    Entry {
        name: "knn",
        summary: "the k nearest training rows vote",
        keys: &[&[("k", "5")]],
        build: |values| Ok(listed(values.apply("k", KnnLearner::default(), KnnLearner::k)?)),
    },
];

fn tree(learner: TreeLearner, values: &Values) -> Result<NamedLearner> {
    values.refuse_both("z", "level")?;
    let Fraction(holdout) = values.get("holdout")?;
    let pre = match values.has("level") {
        true => Pruning::pre_at_level(values.get("level")?)?,
        false => Pruning::Pre { z: values.get("z")? },
    };
    let prunings: [(_, (_, &[&str])); 4] = [
        (
            "pessimistic",
            (
                Pruning::Pessimistic { confidence: values.get("confidence")? },
                &["confidence", "raising"],
            ),
        ),
        ("none", (Pruning::None, &[])),
        (
            "rep",
            (
                Pruning::ReducedError { holdout, strict: values.get("strict")? },
                &["holdout", "strict"],
            ),
        ),
        ("pre", (pre, &["z", "level"])),
    ];
    let (pruning, own_keys) = values.choice("prune", &prunings)?;
    for (name, (_, keys)) in prunings {
        if let Some(key) = keys.iter().find(|key| values.has(key) && !own_keys.contains(key)) {
            return Err(Error::Conflict(format!("{key} only applies with prune={name}")));
        }
    }
    let learner = learner.pruning(pruning)?.raising(values.get("raising")?);
    let learner = values.apply("max-depth", learner, TreeLearner::max_depth)?;
    let splits = matches!(pruning, Pruning::ReducedError { .. });
    Ok(listed(values.apply("min-leaf", learner, TreeLearner::min_leaf)?).splitting(splits))
}

fn forest(values: &Values) -> Result<NamedLearner> {
    let criteria = [("gini", Criterion::Gini), ("entropy", Criterion::Entropy)];
    let forest = ForestLearner::default()
        .criterion(values.choice("criterion", &criteria)?)
        .balanced(values.get("balanced")?);
    let forest = values.apply("trees", forest, ForestLearner::trees)?;
    let forest = values.apply("mtry", forest, ForestLearner::mtry)?;
    let forest = values.apply("min-leaf", forest, ForestLearner::min_leaf)?;
    Ok(listed(values.apply("max-depth", forest, ForestLearner::max_depth)?).splitting(false))
}

fn boost(values: &Values) -> Result<NamedLearner> {
    let boost = values.apply("trees", BoostLearner::default(), BoostLearner::trees)?;
    let boost = values.apply("depth", boost, BoostLearner::depth)?;
    let boost = values.apply("rate", boost, BoostLearner::rate)?;
    let boost = values.apply("l2", boost, BoostLearner::l2)?;
    let boost = values.apply("min-hessian", boost, BoostLearner::min_hessian)?;
    let boost = values.apply("rows", boost, BoostLearner::row_share)?;
    let boost = values.apply("columns", boost, BoostLearner::column_share)?;
    let boost = values.apply("noise", boost, BoostLearner::noise)?;
    Ok(listed(values.apply("thinning", boost, BoostLearner::thinning)?))
}

fn logistic(values: &Values) -> Result<NamedLearner> {
    let shapes = [("linear", Shape::Linear), ("smooth", Shape::Smooth), ("kernel", Shape::Kernel)];
    let logistic = LogisticLearner::default().shape(values.choice("shape", &shapes)?);
    Ok(listed(match values.get("c")? {
        OrAuto(Some(c)) => logistic.c(c)?,
        OrAuto(None) => logistic.choosing_c(),
    }))
}

fn svm(values: &Values) -> Result<NamedLearner> {
    let kernel = values.choice("kernel", &[("rbf", Kernel::Rbf), ("linear", Kernel::Linear)])?;
    let solver = values.choice("solver", &[("smo", Solver::Smo), ("linfa", Solver::Linfa)])?;
    let svm =
        values.apply("c", SvmLearner::default().kernel(kernel).solver(solver), SvmLearner::c)?;
    let svm = values.apply("gamma", svm, SvmLearner::gamma)?;
    let svm = values.apply("cache", svm, SvmLearner::cache_megabytes)?;
    Ok(listed(values.apply("max-iterations", svm, SvmLearner::max_iterations)?).splitting(false))
}

/// A learner whose model the model file can hold.
fn listed(learner: impl Learner<Model: Into<AnyModel>> + 'static) -> NamedLearner {
    NamedLearner::new(learner, Into::into)
}

impl NamedLearner {
    /// Parses a list such as `forest,svm:c=1,10`, which is three models.
    pub fn list(text: &str) -> Result<Vec<NamedLearner>> {
        super::list::expand(text, &NamedLearner::help())?.iter().map(|name| name.parse()).collect()
    }

    /// Every model that has a name.
    pub fn help() -> Vec<Help> {
        MODELS.iter().map(Entry::help).collect()
    }
}

impl FromStr for NamedLearner {
    type Err = Error;

    fn from_str(text: &str) -> Result<NamedLearner> {
        let (entry, values) = spec::parse("model", text, MODELS)?;
        Ok((entry.build)(&values)?.named(text.trim()))
    }
}
