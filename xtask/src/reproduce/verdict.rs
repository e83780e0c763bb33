//! Holds verdicts and intervals against the truth: what each pipeline, trained on the whole table,
//! scores on a large fresh sample.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use experiments::{Comparison, Experiment, Goal, Method, Metric, NamedLearner};
use metrics::significance::mean;
use metrics::{Curves, Mark, Tally};
use nominal_core::{Learner, Seed, Table, TextTable};
use pipeline::Pipeline;
use rayon::prelude::*;

use super::common::{compare, print_table, row};
use super::worlds::{Kind, World};

const FRESH_ROWS: usize = 20_000;
/// Tables take turns at these. The two lists have no common factor, so every pairing comes up.
const MODELS: [&str; 5] = ["c45", "naive-bayes", "forest:trees=15", "logistic:c=1", "svm"];
const TESTED: [Metric; 8] = {
    use Metric::*;
    [BalancedAccuracy, F1, BalancedAccuracy, RocAuc, BalancedAccuracy, PrAuc, Mcc, LogLoss]
};
const METHODS: &str = "none,weights,threshold,random-under,smote";
const COVERED: [Metric; 6] = {
    use Metric::*;
    [BalancedAccuracy, Recall, Precision, F1, RocAuc, PrAuc]
};
/// For each gain in balanced accuracy from weighting the classes, the two separations that give it in
/// theory when a tenth of the rows are rare: one where the classes overlap much, and one where little.
const GAINS: [(f64, [f64; 2]); 3] =
    [(0.02, [0.10, 3.85]), (0.05, [0.25, 3.01]), (0.10, [0.51, 2.24])];
const RARE_ROWS: [usize; 3] = [30, 100, 500];

pub(super) fn run(tables: usize) -> Result<()> {
    let is_sound = errors(tables)?;
    power(tables.div_ceil(4))?;
    ensure!(is_sound, "a kind of table has over 5% of false winners, or a coverage under 90%");
    Ok(())
}

/// A comparison, and the true figures of each of its outcomes.
struct Trial {
    comparison: Comparison,
    truths: Vec<BTreeMap<Metric, f64>>,
    is_noise: bool,
}

impl Trial {
    fn run(world: World, [methods, model]: [&str; 2], metric: Metric, seed: Seed) -> Result<Trial> {
        let random = &mut seed.random();
        let (table, fresh) = (world.table(random)?, world.fresh(FRESH_ROWS, random)?);
        let (methods, learner): (_, NamedLearner) = (Method::list(methods)?, model.parse()?);
        let experiment =
            Experiment::default().methods(methods.clone()).models(vec![learner.clone()]);
        let experiment = experiment.metric(metric).positive(Some("rare".into())).seed(seed);
        let goal = Goal::new(metric, Some("rare"), &table)?;
        let truth =
            |method| truth(Pipeline { method, learner: &learner, goal }, &table, &fresh, seed);
        Ok(Trial {
            comparison: compare(&experiment, "drawn", &table)?,
            truths: methods.iter().map(truth).collect::<Result<_>>()?,
            is_noise: world.separation == 0.0,
        })
    }

    /// The true change from doing nothing.
    fn change(&self, outcome: usize) -> Option<f64> {
        let figure = |outcome: usize| self.truths[outcome].get(&self.comparison.metric);
        Some(figure(outcome)? - figure(0)?)
    }

    fn winner(&self) -> Option<usize> {
        let winner = self.comparison.verdicts[0].winner.as_ref()?;
        self.comparison.outcomes.iter().position(|outcome| outcome.method == *winner)
    }

    /// Whether it names a winner that gains nothing, or recommends anything at all on noise.
    fn is_false(&self) -> bool {
        let gains =
            |at| self.change(at).is_some_and(|change| self.comparison.metric.merit(change) > 0.0);
        self.winner().is_some_and(|at| !gains(at))
            || (self.is_noise && self.comparison.best.is_some())
    }

    fn changes_covered(&self) -> impl Iterator<Item = bool> {
        self.comparison.outcomes.iter().enumerate().filter_map(|(at, outcome)| {
            let interval = outcome.difference?;
            Some((interval.low..=interval.high).contains(&self.change(at)?))
        })
    }

    fn figures_covered(&self, metric: Metric) -> impl Iterator<Item = bool> {
        self.comparison.outcomes.iter().zip(&self.truths).filter_map(move |(outcome, truth)| {
            let interval = outcome.interval(metric)?;
            Some((interval.low..=interval.high).contains(truth.get(&metric)?))
        })
    }
}

fn truth(
    pipeline: Pipeline,
    table: &Table,
    fresh: &Table,
    seed: Seed,
) -> Result<BTreeMap<Metric, f64>> {
    let said = pipeline.fit(table, seed)?.model.predict(fresh)?;
    let labels = fresh.labels_as(table.schema())?;
    let goal = pipeline.goal;
    let marks = Mark::each(&labels, &said.scores, &said.classes, goal.positive);
    let (tally, curves) = (Tally::of(&marks, 2), Curves::of(&marks, goal.positive));
    let figure = |metric| match metric {
        Metric::RocAuc | Metric::PrAuc => curves.as_ref().map(|curves| curves.area(metric)),
        Metric::LogLoss => mean(marks.iter().map(|mark| mark.log_loss)),
        _ => tally.value_of(metric, goal),
    };
    Ok(Metric::ALL.into_iter().filter_map(|metric| Some((metric, figure(metric)?))).collect())
}

fn share(flags: impl Iterator<Item = bool>) -> f64 {
    mean(flags.map(f64::from)).unwrap_or(f64::NAN)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Prints the false winners and the coverage, and says whether they keep to their bounds.
fn errors(tables: usize) -> Result<bool> {
    let title = format!(
        "Winners in {tables} tables of each kind, and how often a 95% interval covers the truth"
    );
    let header =
        ["kind", "a winner", "a false one", "change"].into_iter().chain(COVERED.map(Metric::name));
    let (mut results, mut is_sound) = (TextTable::new(title, header), true);
    for (at, (kind, name)) in Kind::ALL.into_iter().enumerate() {
        let trial = |case: usize| {
            let seed = Seed::default().derive(at).derive(case);
            let world = World::random(kind, &mut seed.derive(0).random());
            Trial::run(
                world,
                [METHODS, MODELS[case % MODELS.len()]],
                TESTED[case % TESTED.len()],
                seed.derive(1),
            )
        };
        let trials: Vec<Trial> = (0..tables).into_par_iter().map(trial).collect::<Result<_>>()?;
        let winners = share(trials.iter().map(|trial| trial.winner().is_some()));
        let false_ones = share(trials.iter().map(Trial::is_false));
        let figures =
            COVERED.map(|metric| share(trials.iter().flat_map(|it| it.figures_covered(metric))));
        let coverage =
            [&[share(trials.iter().flat_map(Trial::changes_covered))], &figures[..]].concat();
        is_sound &= false_ones <= 0.05 && coverage.iter().all(|&coverage| coverage >= 0.9);
        results
            .rows
            .push(row(name, [winners, false_ones].into_iter().chain(coverage).map(percent)));
        eprintln!("{}", results.rows[at].join("  "));
    }
    print_table(&results);
    Ok(is_sound)
}

/// Prints how often a real gain is found.
fn power(tables: usize) -> Result<()> {
    let title =
        format!("How often a real gain is found in {tables} tables, and in brackets its true mean");
    let header = ["gain".into(), "overlap".into()]
        .into_iter()
        .chain(RARE_ROWS.map(|rows| format!("{rows} rare rows")));
    let mut results = TextTable::new(title, header);
    for (gain, separations) in GAINS {
        for (overlap, separation) in ["much", "little"].into_iter().zip(separations) {
            let mut cells = vec![overlap.to_owned()];
            for rare in RARE_ROWS {
                let world = World {
                    kind: Kind::Plain,
                    cases: 10 * rare,
                    rare_share: 0.1,
                    separation,
                    columns: 2,
                };
                let trial = |case| {
                    let pipelines = ["none,weights,random-over,random-under", "naive-bayes"];
                    Trial::run(
                        world,
                        pipelines,
                        Metric::BalancedAccuracy,
                        Seed(2).derive(rare).derive(case),
                    )
                };
                let trials: Vec<Trial> =
                    (0..tables).into_par_iter().map(trial).collect::<Result<_>>()?;
                let found = share(trials.iter().map(|it| it.winner().is_some() && !it.is_false()));
                let truth =
                    mean(trials.iter().filter_map(|trial| trial.change(1))).unwrap_or(f64::NAN);
                cells.push(format!("{:.0}% ({truth:.3})", 100.0 * found));
            }
            results.rows.push(row(&format!("{gain:.2}"), cells));
        }
    }
    print_table(&results);
    Ok(())
}
