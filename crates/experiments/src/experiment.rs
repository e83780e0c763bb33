use nominal_core::split::most_folds;
use nominal_core::text::quoted;
use nominal_core::{Error, Notice, Result, Sampler, Seed, Table};

use crate::cross_validation::{CrossValidation, Fold};
use crate::{
    Aim, Comparison, Goal, Method, Metric, NamedLearner, Outcome, Protocol, Verdict, guards,
};
use metrics::significance;

/// Compares methods with doing nothing, by stratified, repeated cross-validation.
#[derive(Clone, Debug)]
pub struct Experiment {
    methods: Vec<Method>,
    learners: Vec<NamedLearner>,
    folds: usize,
    repeats: usize,
    aim: Aim,
    positive: Option<String>,
    before_split: bool,
    seed: Seed,
}

impl Default for Experiment {
    /// The usual methods with a forest, on balanced accuracy, over 3 repeats of 10 folds.
    fn default() -> Experiment {
        Experiment {
            methods: Vec::new(),
            learners: vec!["forest".parse().expect("the forest is listed")],
            folds: 10,
            repeats: 3,
            aim: Aim::default(),
            positive: None,
            before_split: false,
            seed: Seed::default(),
        }
    }
}

impl Experiment {
    /// Sets the methods. Doing nothing is always among them; with none given, [`Method::usual`] is used.
    pub fn methods(self, methods: Vec<Method>) -> Experiment {
        Experiment { methods: first_of_each(methods, Method::name), ..self }
    }

    /// Sets the models, unless none is given.
    pub fn models(self, learners: Vec<NamedLearner>) -> Experiment {
        if learners.is_empty() {
            return self;
        }
        Experiment { learners: first_of_each(learners, NamedLearner::name), ..self }
    }

    /// Sets the number of folds.
    pub fn folds(self, folds: usize) -> Result<Experiment> {
        Ok(Experiment { folds: Error::check("folds", folds, folds >= 2, "at least 2")?, ..self })
    }

    /// Sets the number of repeats.
    pub fn repeats(self, repeats: usize) -> Result<Experiment> {
        let allowed = (1..=1000).contains(&repeats);
        Ok(Experiment {
            repeats: Error::check("repeats", repeats, allowed, "from 1 to 1000")?,
            ..self
        })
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

    /// The fits that it takes, at most.
    fn steps(&self, table: &Table) -> usize {
        let methods = self.methods_for(table);
        let leaky = methods.iter().filter(|method| self.before_split && method.resamples()).count();
        (methods.len() + leaky) * self.learners.len() * self.repeats * self.folds.min(table.rows())
    }

    fn methods_for(&self, table: &Table) -> Vec<Method> {
        if self.methods.is_empty() {
            return Method::usual(table.schema());
        }
        let (nothing, others): (Vec<_>, Vec<_>) =
            self.methods.iter().cloned().partition(Method::is_none);
        [nothing.into_iter().next().unwrap_or_else(Method::none)]
            .into_iter()
            .chain(others)
            .collect()
    }

    /// Runs on `table`. A method that fails is reported in its
    /// [`Outcome`], and the others go on.
    pub fn run(&self, name: &str, table: &Table) -> Result<Comparison> {
        let real = table.real();
        let goal = Goal::new(self.aim, self.positive.as_deref(), &real)?;
        let folds = self.folds_for(&real)?;
        let mut notices = self.split_notices(table.rows() - real.rows(), &real, folds);
        // With a group or a row to each fold there is only one way to split, and counting it once
        // for each repeat would make the test too sure.
        let repeats_are_alike = self.repeats > 1 && most_folds(&real) == folds;
        if repeats_are_alike {
            notices.push(Notice::new(
                "repeats-alike",
                "Every repeat has the same folds, so the test uses only the first.",
            ));
        }
        notices.extend(guards::warnings(&real, goal.positive));

        let methods = self.methods_for(&real);
        let validation = CrossValidation {
            methods: &methods,
            learners: &self.learners,
            goal,
            folds,
            seed: self.seed,
            task: &real.progress().task("fits", self.steps(&real)),
        };
        let honest = validation.run(&real, 0..self.repeats);
        let distinct_folds = if repeats_are_alike { &honest[..folds] } else { &honest[..] };
        let leaky: Vec<_> = methods
            .iter()
            .map(|method| {
                (self.before_split && method.resamples())
                    .then(|| self.run_leaky(&validation, method, &real))
            })
            .collect();

        table.progress().check()?;

        let (mut outcomes, mut verdicts) = (Vec::new(), Vec::new());
        for (learner, model) in self.learners.iter().map(NamedLearner::name).enumerate() {
            let outcome = |name: &str, protocol, folds: Result<&[Fold]>, method: usize| {
                let runs = folds.and_then(|folds| {
                    let run = |fold| Ok((fold, Fold::run(fold, method, learner)?));
                    folds.iter().map(run).collect()
                });
                Outcome::new([name, model], protocol, runs, goal, real.classes())
            };
            let own = methods
                .iter()
                .enumerate()
                .map(|(at, method)| outcome(method.name(), Protocol::InFold, Ok(&honest), at));
            let mut own: Vec<Outcome> = own.collect();
            test_against_first(&mut own, distinct_folds);
            verdicts.push(Verdict::new(&own, goal.metric()));
            for (honest, leaky) in own.into_iter().zip(&leaky) {
                let leaky = leaky.as_ref().map(|folds| folds.as_deref().map_err(Error::clone));
                let leaky =
                    leaky.map(|folds| outcome(&honest.method, Protocol::BeforeSplit, folds, 0));
                outcomes.extend([honest].into_iter().chain(leaky));
            }
        }
        Ok(Comparison {
            data: name.into(),
            target: real.schema().target.clone(),
            classes: real.schema().classes.clone(),
            class_sizes: real.class_sizes(),
            positive: real.schema().classes[usize::from(goal.positive)].clone(),
            metric: goal.metric(),
            folds,
            repeats: self.repeats,
            seed: self.seed.0,
            outcomes,
            verdicts,
            notices,
        })
    }

    /// The folds that `table` has enough rows and groups for.
    fn folds_for(&self, table: &Table) -> Result<usize> {
        let folds = self.folds.min(most_folds(table));
        if folds < 2 || table.class_sizes().iter().filter(|&&size| size > 0).count() < 2 {
            return Err(Error::Unsupported(
                "cross-validation needs real rows of two classes, in two groups or more".into(),
            ));
        }
        Ok(folds)
    }

    /// The papers' protocol: resample the whole table, then treat every row as real.
    fn run_leaky(
        &self,
        honest: &CrossValidation,
        method: &Method,
        table: &Table,
    ) -> Result<Vec<Fold>> {
        let validation = CrossValidation { methods: &[method.without_samplers()], ..*honest };
        let mut folds = Vec::new();
        for repeat in 0..self.repeats {
            let resampled = method.resample(table, self.seed.derive(repeat))?.table;
            let unmarked = vec![false; resampled.rows()];
            let resampled = resampled.with_synthetic(unmarked)?;
            // An undersampler may have removed whole groups.
            self.folds_for(&resampled)?;
            folds.extend(validation.run(&resampled, repeat..repeat + 1));
        }
        Ok(folds)
    }

    fn split_notices(&self, dropped: usize, table: &Table, folds: usize) -> Vec<Notice> {
        let mut notices = Vec::new();
        if dropped > 0 {
            notices.push(Notice::new("synthetic-rows-dropped", format!(
                "Dropped the {dropped} rows that _origin marks as synthetic: each was built from rows \
                 that may land in a test fold.")));
        }
        if folds < self.folds {
            let units = if table.groups().is_some() { "groups" } else { "rows" };
            notices.push(Notice::new(
                "fewer-folds",
                format!(
                    "There are only {folds} {units}, so the folds fall from {} to {folds}.",
                    self.folds
                ),
            ));
        }
        let classes = table.schema().classes.iter().zip(table.class_sizes());
        let small = classes.filter(|(_, size)| (1..folds).contains(size));
        let small: Vec<_> =
            small.map(|(name, size)| format!("{} has {size}", quoted(name))).collect();
        if !small.is_empty() {
            notices.push(Notice::new(
                "small-classes",
                format!(
                    "With {folds} folds, some have no test row of a class that has fewer rows: {}. \
                 Figures for such a class are rough.",
                    small.join(", ")
                ),
            ));
        }
        notices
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

/// Tests each outcome against the first, which does nothing, with Holm's correction among them.
/// `folds` are the leading folds that count.
fn test_against_first(outcomes: &mut [Outcome], folds: &[Fold]) {
    let Some((nothing, others)) = outcomes.split_first_mut() else { return };
    let rows = |count: fn(&Fold) -> usize| folds.iter().map(count).sum::<usize>() as f64;
    let ratio = rows(|fold| fold.labels.len()) / rows(|fold| fold.training_rows);
    for outcome in &mut *others {
        let pairs = outcome.by_fold.iter().zip(&nothing.by_fold).take(folds.len());
        let differences: Vec<f64> =
            pairs.filter_map(|(&with, &without)| Some(with? - without?)).collect();
        outcome.difference = significance::corrected_t_test(&differences, ratio);
    }
    let tests: Vec<_> =
        others.iter_mut().filter_map(|outcome| outcome.difference.as_mut()).collect();
    let corrected = significance::holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
    tests.into_iter().zip(corrected).for_each(|(test, p)| test.p_holm = p);
}
