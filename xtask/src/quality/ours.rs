//! Runs one of evenhand's models on every fold.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cpu_time::ProcessTime;
use metrics::{Aim, Goal};
use nominal_core::{Learner, Seed};
use pipeline::{Method, NamedLearner, Pipeline};

use super::folds::{Answer, MISS, RECALL, splits};
use crate::bench::harness::Bench;

#[derive(clap::Args)]
pub(crate) struct Run {
    table: PathBuf,
    model: NamedLearner,
    method: Method,
    #[arg(long)]
    goals: bool,
}

/// A name and a command for each pair of a model and a method.
pub(super) fn commands(
    bench: &Bench,
    table: &Path,
    models: &[NamedLearner],
    methods: &[Method],
    with_goals: bool,
) -> Vec<(String, Command)> {
    let pairs = models.iter().flat_map(|model| methods.iter().map(|m| (model.name(), m.name())));
    let run = |(model, method): (&str, &str)| {
        let mut command = bench.evenhand("bench quality-run");
        command.arg(table).args([model, method]);
        command.args(with_goals.then_some("--goals"));
        (if method == "none" { model.into() } else { format!("{model} with {method}") }, command)
    };
    pairs.map(run).collect()
}

impl Run {
    /// Each goal has a fit of its own, as it would from `evenhand train`.
    pub(super) fn answer(&self) -> Result<Answer> {
        let table = table_io::read_table(&self.table)?;
        let mut answer = Answer::default();
        for split in splits(&table) {
            let test = table.select(&split.test);
            let fit = |aim: Aim| {
                let goal = Goal { aim, positive: table.rarest_class() };
                let pipeline = Pipeline { method: &self.method, learner: &self.model, goal };
                pipeline.fit(&table.select(&split.train), Seed::default()).map(|fit| fit.model)
            };
            let start = ProcessTime::try_now()?;
            let classifier = fit(Aim::default())?;
            answer.seconds.push(start.try_elapsed()?.as_secs_f64());
            let predictions = classifier.predict(&test)?;
            drop(classifier);
            answer.scores.extend(predictions.scores.into_values());
            answer.classes.extend(predictions.classes);
            if self.goals {
                let cost = Aim::Cost { miss: MISS, alarm: 1.0 };
                answer.for_cost.extend(fit(cost)?.predict(&test)?.classes);
                answer.for_recall.extend(fit(Aim::Recall(RECALL))?.predict(&test)?.classes);
            }
        }
        Ok(answer)
    }
}
