//! What is to be compared, and how.

use std::sync::Arc;

use nominal_core::split::Split;
use nominal_core::{Error, Result, Schema, Seed};

use crate::{Aim, Method, Metric, NamedLearner};

/// Compares methods with a baseline, and models with each other, by repeated cross-validation.
///
/// By default it tries the usual methods with a forest, and `auto` with none, on balanced accuracy.
/// The table says how it may be split: see [`nominal_core::split`].
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    methods: Vec<Method>,
    learners: Vec<NamedLearner>,
    baseline: Option<Method>,
    pub(crate) folds: Option<usize>,
    pub(crate) repeats: Option<usize>,
    pub(crate) splits: Option<Arc<[Split]>>,
    pub(crate) aim: Aim,
    pub(crate) positive: Option<String>,
    pub(crate) before_split: bool,
    pub(crate) seed: Seed,
}

impl Experiment {
    /// Sets the methods. Doing nothing is always among them; with none given, [`Method::usual`] is used.
    pub fn methods(self, methods: Vec<Method>) -> Experiment {
        Experiment { methods, ..self }
    }

    /// Sets the models. With none given, a forest is used.
    pub fn models(self, learners: Vec<NamedLearner>) -> Experiment {
        Experiment { learners: first_of_each(learners, NamedLearner::name), ..self }
    }

    /// Tests the other methods against this one, in place of doing nothing.
    pub fn baseline(self, baseline: Method) -> Experiment {
        Experiment { baseline: Some(baseline).filter(|method| !method.is_none()), ..self }
    }

    /// Sets the number of folds. Otherwise there are 10, or fewer on a large table.
    pub fn folds(self, folds: usize) -> Result<Experiment> {
        let folds = Error::check("folds", folds, folds >= 2, "at least 2")?;
        Ok(Experiment { folds: Some(folds), ..self })
    }

    /// Sets the number of repeats. Otherwise there are 3, or fewer on a large table.
    pub fn repeats(self, repeats: usize) -> Result<Experiment> {
        let allowed = (1..=1000).contains(&repeats);
        let repeats = Error::check("repeats", repeats, allowed, "from 1 to 1000")?;
        Ok(Experiment { repeats: Some(repeats), ..self })
    }

    /// Uses these splits of the table's rows in place of dealing folds. A split that tests a row
    /// again starts a new repeat. Training rows that are copies of a test row, or in its group, are
    /// left out of that split.
    pub fn splits(self, splits: Vec<Split>) -> Experiment {
        Experiment { splits: Some(splits.into()), ..self }
    }

    /// Sets the metric that methods are tested on and `threshold` is tuned for.
    pub fn metric(self, metric: Metric) -> Experiment {
        self.aim(metric.into())
    }

    /// Sets what every pipeline's decision is tuned for, and what the verdict rests on.
    pub fn aim(self, aim: Aim) -> Experiment {
        Experiment { aim, ..self }
    }

    /// Names the positive class. Without a name it is the rarest.
    pub fn positive(self, positive: Option<String>) -> Experiment {
        Experiment { positive, ..self }
    }

    /// Also runs each sampler before the split, to show how far that inflates the figures.
    pub fn before_split(self, before_split: bool) -> Experiment {
        Experiment { before_split, ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: Seed) -> Experiment {
        Experiment { seed, ..self }
    }

    /// The methods and models for a table with these columns.
    pub(crate) fn field(&self, schema: &Schema) -> Field {
        let listed = |name: &str| name.parse().expect("the model is listed");
        let given = if self.methods.is_empty() { self.usual(schema) } else { self.methods.clone() };
        let (nothing, others): (Vec<_>, Vec<_>) = given.into_iter().partition(Method::is_none);
        let nothing = nothing.into_iter().next().unwrap_or_else(Method::none);
        let baseline = self.baseline.as_ref().unwrap_or(&nothing).name().to_owned();
        let methods = [nothing].into_iter().chain(self.baseline.clone()).chain(others);
        let is_bare = self.methods.is_empty() && self.learners.is_empty();
        Field {
            methods: first_of_each(methods.collect(), Method::name),
            learners: match self.learners.is_empty() {
                true => vec![listed("forest")],
                false => self.learners.clone(),
            },
            alone: is_bare.then(|| listed("auto")),
            baseline,
        }
    }

    fn usual(&self, schema: &Schema) -> Vec<Method> {
        let mut methods = Method::usual(schema);
        // Every pipeline then tunes a cut, so `threshold` would be `none` again.
        methods.retain(|method| !(self.aim.needs_cut() && method.name() == "threshold"));
        if matches!(self.aim.metric(), Metric::LogLoss | Metric::Brier) {
            methods.push("calibrate".parse().expect("the method is listed"));
        }
        methods
    }
}

/// What runs on one table.
pub(crate) struct Field {
    /// Doing nothing comes first.
    pub(crate) methods: Vec<Method>,
    pub(crate) learners: Vec<NamedLearner>,
    /// A learner that runs without a method.
    alone: Option<NamedLearner>,
    pub(crate) baseline: String,
}

impl Field {
    /// Every pipeline, model by model.
    pub(crate) fn pairs(&self) -> Vec<(&Method, &NamedLearner)> {
        let with = |learner| self.methods.iter().map(move |method| (method, learner));
        let alone = self.alone.iter().map(|learner| (&self.methods[0], learner));
        self.learners.iter().flat_map(with).chain(alone).collect()
    }
}

fn first_of_each<T>(items: Vec<T>, name: fn(&T) -> &str) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if kept.iter().all(|other| name(other) != name(&item)) {
            kept.push(item);
        }
        kept
    })
}
