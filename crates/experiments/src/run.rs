//! An experiment on one table, from its splits to its verdicts.

use metrics::{Goal, Mark};
use nominal_core::split::keep_copies_together;
use nominal_core::text::counted;
use nominal_core::{Code, Error, Notice, Result, Sampler, Table, gather};
use pipeline::{Method, NamedLearner};
use rayon::prelude::*;

use crate::comparison::Comparison;
use crate::cross_validation::{CrossValidation, Run, Runs};
use crate::experiment::Experiment;
use crate::guards;
use crate::judge::Judge;
use crate::outcome::{Measured, Measurer, Outcome, Protocol};
use crate::plan::{Plan, design};
use crate::standing::yardstick;

/// Every class's out-of-fold scores are kept up to this many in all, which is 256 MiB.
const MOST_SCORES: usize = 1 << 25;

impl Experiment {
    /// Runs on `table`, whose [`Progress`](nominal_core::Progress) counts the fits and can cancel
    /// them. A method that fails is reported in its [`Outcome`], and the others go on.
    pub fn run(&self, name: &str, table: &Table) -> Result<Comparison> {
        let (real, kept) = (table.real(), table.rows_where(|row| !table.is_synthetic(row)));
        let goal = Goal::new(self.aim, self.positive.as_deref(), &real)?;
        if real.class_sizes().iter().filter(|&&size| size > 0).count() < 2 {
            return Err(Error::Unsupported(
                "cross-validation needs real rows of two classes".into(),
            ));
        }
        let synthetic_rows = table.rows() - real.rows();
        let mut notices = Vec::from_iter(dropped(synthetic_rows));
        let bound = keep_copies_together(&real, &mut notices);
        let plan = match &self.splits {
            Some(splits) => {
                Plan::given(splits, &bound, (table.rows(), &kept), self.seed, &mut notices)
            }
            None => Plan::suited(&bound, [self.folds, self.repeats], self.seed, &mut notices),
        }?;
        notices.extend(guards::warnings(&real, goal.positive));

        let field = self.field(real.schema());
        let pairs = field.pairs();
        let leaky: Vec<&Method> =
            field.methods.iter().filter(|method| self.before_split && method.resamples()).collect();
        let fits = (pairs.len() + leaky.len() * field.learners.len()) * plan.count();
        let tested: usize = plan.repeats.iter().flatten().map(|fold| fold.test.len()).sum();
        let validation = CrossValidation {
            pairs: &pairs,
            goal,
            keeps_scores: tested.saturating_mul(real.classes() * pairs.len()) <= MOST_SCORES,
            task: &table.progress().task("fits", fits),
        };
        let runs = validation.run(&bound, &plan);
        let leaky = leaky
            .iter()
            .flat_map(|method| self.run_leaky(&validation, method, &field.learners, &real, &plan));
        let leaky: Vec<Outcome> = leaky.collect();
        table.progress().check()?;

        let design = design(&plan.repeats, bound.groups());
        let measurer = Measurer { design: &design, goal, classes: real.classes() };
        let measure = |(runs, (method, learner)): (Runs, &(&Method, &NamedLearner))| {
            measurer.measure([method.name(), learner.name()], runs)
        };
        let mut measured: Vec<Measured> = runs.into_par_iter().zip(&pairs).map(measure).collect();
        let trivial = trivial(measurer, &real, &plan);
        let same_model = |a: &Measured, b: &Measured| a.outcome.model == b.outcome.model;
        let judge = Judge {
            measurer,
            trivial: &trivial,
            methods: &field.methods,
            baseline: &field.baseline,
            models: measured.chunk_by(same_model).count(),
        };
        let verdicts: Vec<_> =
            measured.chunk_by_mut(same_model).map(|own| judge.verdict(own)).collect();
        let best = judge.choice(&measured, &verdicts);

        let outcomes = measured.into_iter().flat_map(|Measured { outcome, .. }| {
            let twin =
                leaky.iter().find(|it| it.model == outcome.model && it.method == outcome.method);
            [outcome].into_iter().chain(twin.cloned())
        });
        let tests = plan
            .repeats
            .iter()
            .map(|folds| folds.iter().map(|it| gather(&kept, &it.test)).collect());
        Ok(Comparison {
            data: name.into(),
            target: real.schema().target.clone(),
            classes: real.schema().classes.clone(),
            class_sizes: real.class_sizes(),
            synthetic_rows,
            positive: real.schema().classes[usize::from(goal.positive)].clone(),
            aim: goal.aim,
            metric: goal.metric(),
            yardstick: yardstick(goal),
            baseline: field.baseline.clone(),
            scheme: plan.scheme,
            folds: plan.folds(),
            repeats: plan.repeats.len(),
            seed: self.seed.0,
            tests: tests.collect(),
            outcomes: outcomes.collect(),
            trivial: trivial.map(|rule| Outcome { out_of_fold: Vec::new(), ..rule.outcome }),
            verdicts,
            best,
            notices,
        })
    }

    /// The papers' protocol, with each learner: resample the whole table, then treat every row as
    /// real and deal as many folds as the `honest` plan has.
    fn run_leaky(
        &self,
        validation: &CrossValidation,
        method: &Method,
        learners: &[NamedLearner],
        table: &Table,
        honest: &Plan,
    ) -> Vec<Outcome> {
        let rest = method.without_samplers();
        let pairs: Vec<_> = learners.iter().map(|learner| (&rest, learner)).collect();
        let validation = CrossValidation { pairs: &pairs, keeps_scores: false, ..*validation };
        let mut all: Vec<Runs> = learners.iter().map(|_| Ok(Vec::new())).collect();
        let mut repeats = Vec::new();
        let ran = (0..honest.repeats.len()).try_for_each(|repeat| {
            let resampled = method.resample(table, self.seed.derive(repeat))?.table;
            let unmarked = vec![false; resampled.rows()];
            let resampled = resampled.with_synthetic(unmarked)?;
            let plan =
                Plan::dealt(&resampled, honest.folds().max(2), repeat..repeat + 1, self.seed)?;
            for (runs, more) in all.iter_mut().zip(validation.run(&resampled, &plan)) {
                match (runs.as_mut(), more) {
                    (Ok(runs), Ok(more)) => runs.extend(more),
                    (Ok(_), Err(error)) => *runs = Err(error),
                    (Err(_), _) => {}
                }
            }
            repeats.extend(plan.repeats);
            Ok::<(), Error>(())
        });
        let design = design(if ran.is_ok() { &repeats } else { &honest.repeats }, None);
        let measurer =
            Measurer { design: &design, goal: validation.goal, classes: table.classes() };
        let outcome = |(learner, runs): (&NamedLearner, Runs)| Outcome {
            protocol: Protocol::BeforeSplit,
            out_of_fold: Vec::new(),
            ..measurer.measure([method.name(), learner.name()], ran.clone().and(runs)).outcome
        };
        learners.iter().zip(all).map(outcome).collect()
    }
}

/// Flagging everyone and flagging no one, on the same folds as the pipelines.
fn trivial(measurer: Measurer, table: &Table, plan: &Plan) -> [Measured; 2] {
    let (sizes, positive) = (table.class_sizes(), measurer.goal.positive);
    let shares: Vec<f64> = sizes.iter().map(|&size| size as f64 / table.rows() as f64).collect();
    let others = (0..sizes.len() as Code).filter(|&class| class != positive);
    let largest = others.max_by_key(|&class| sizes[usize::from(class)]).unwrap_or(positive);
    [("flag everyone", positive), ("flag no one", largest)].map(|(name, decided)| {
        let mark = |label| Mark::new(label, &shares, decided, positive);
        let of_class: Vec<Mark> = (0..sizes.len() as Code).map(mark).collect();
        let run = |rows: &[u32]| {
            let marks = rows.iter().map(|&row| of_class[usize::from(table.labels()[row as usize])]);
            Run { marks: marks.collect(), scores: None, rows: 0, notices: Vec::new() }
        };
        let runs = plan.repeats.iter().map(|folds| folds.iter().map(|it| run(&it.test)).collect());
        measurer.measure([name, ""], Ok(runs.collect()))
    })
}

fn dropped(rows: usize) -> Option<Notice> {
    let text = format!(
        "Dropped the {} marked as synthetic: each was built from rows that may land in a test fold.",
        counted(rows, "row")
    );
    (rows > 0).then(|| Notice::new("synthetic-rows-dropped", text))
}
