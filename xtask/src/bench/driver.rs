//! Runs a job with a peer.

use std::process::Command;

use anyhow::{Context, Result};

use super::harness::{Bench, Cost, Failure, PARQUET};
use super::install::{Programs, drivers};
use super::job::{Job, Task};
use super::peer::{Peer, Runtime};
use super::tables::HeldOut;
use super::weka;

/// The drivers' exit code when a package is missing.
const NOT_INSTALLED: i32 = 3;

/// One run of a peer.
pub(super) struct Run {
    pub cost: Cost,
    /// What it made of the job, in the form that driver.py describes.
    pub answer: String,
}

impl Peer {
    /// Runs the job, or returns `None` if the peer is absent. With `held_out`, a model learns from
    /// the training rows, and the answer is its predictions for the others.
    pub(super) fn run(
        self,
        bench: &Bench,
        programs: &Programs,
        job: &Job,
        table: &str,
        held_out: Option<&HeldOut>,
    ) -> Result<Option<Run>> {
        let command = match self.runtime {
            Runtime::Python => programs.python().map(|python| (python, "driver.py")),
            Runtime::R => programs.r().map(|r| (r, "driver.R")),
            Runtime::Java => return run_weka(bench, programs, job.task, table, held_out.is_some()),
        };
        let Some((program, driver)) = command else { return Ok(None) };
        let mut command = Command::new(program);
        command
            .arg(drivers().join(driver))
            .arg(self.name)
            .args(task_arguments(job.task))
            .arg(table);
        if let Some(held_out) = held_out {
            command.args(["--training-rows", &held_out.training_rows.to_string()]);
        }
        command.args(job.is_in_python.then_some("--in-memory"));
        let cost = match bench.measure(&command, None) {
            Err(error) if is_not_installed(&error) => return Ok(None),
            cost => cost.with_context(|| format!("{} failed", self.name))?,
        };
        Run::reported(bench, cost).map(Some)
    }
}

impl Run {
    /// The run that has just ended, which printed its own time and then its answer.
    pub(super) fn reported(bench: &Bench, cost: Cost) -> Result<Run> {
        let output = bench.output()?;
        let (seconds, answer) = output.split_once('\n').unwrap_or_default();
        let seconds = seconds.parse().context("a driver gave no time")?;
        Ok(Run { cost: Cost { seconds, ..cost }, answer: answer.into() })
    }
}

fn task_arguments(task: Task) -> [String; 2] {
    let (task, spec) = match task {
        Task::Resample(method) => ("resample", method.into()),
        Task::Search(method) => ("search", method.into()),
        Task::Train(model) => ("train", model.into()),
        Task::Predict(model) => ("predict", model.into()),
        Task::Compare { repeats, kinds, .. } => {
            ("compare", format!("{repeats}:{}", kinds.join(",")))
        }
        Task::Read => ("read", PARQUET.into()),
        Task::Library => unreachable!("the library's job has no peer"),
    };
    [task.into(), spec]
}

fn run_weka(
    bench: &Bench,
    programs: &Programs,
    task: Task,
    table: &str,
    is_held_out: bool,
) -> Result<Option<Run>> {
    let Some(jars) = programs.weka().and_then(|jar| jar.parent()) else { return Ok(None) };
    let (cost, answer) = match task {
        Task::Compare { repeats, kinds, .. } => {
            weka::cross_validate(bench, jars, table, repeats * kinds.len())
        }
        _ => weka::j48(bench, jars, table, is_held_out),
    }?;
    Ok(Some(Run { cost, answer }))
}

fn is_not_installed(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|failure: &Failure| failure.code == Some(NOT_INSTALLED))
}
