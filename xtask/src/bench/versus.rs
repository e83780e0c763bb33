//! Times each job with evenhand and with its peers, and prints one table.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::answers::Judge;
use super::args::Args;
use super::driver::Run;
use super::harness::{Bench, Cost, PARQUET, RESULT};
use super::install::Programs;
use super::job::{Job, Task};
use super::jobs::JOBS;
use super::library;
use super::markdown::{print_header, print_row, seconds};
use super::peer::{EVENHAND, Peer};
use super::tables::HeldOut;

/// A peer that takes more seconds than this is not run again. Noise hardly moves such a time.
const LONG_RUN: f64 = 3.0;

pub(super) fn run(args: &Args) -> Result<()> {
    let jobs = args.pick(JOBS, |job| job.name)?;
    let (bench, programs) =
        (Bench::start(args.runs.unwrap_or(3))?, Programs::new(&args.locations)?);

    if jobs.iter().any(|job| !matches!(job.task, Task::Library)) {
        print_header(&["job", "program", "seconds", "ratio", "target", "peak MB", "answer"]);
    }
    let (mut skipped, mut failed) = (Vec::new(), Vec::new());
    for job in jobs {
        match (bench.table(&job.data, args.large.as_deref())?, job.task) {
            (None, _) => skipped.push(job.name),
            (Some(table), Task::Library) => library::run(&bench, &job.data, &table)?,
            (Some(table), task) => {
                let race =
                    Race { programs: &programs, job, judge: Judge::new(&bench, task, &table)? };
                if !race.run(if args.no_peers { &[] } else { job.peers }).context(job.name)? {
                    failed.push(job.name);
                }
            }
        }
    }
    if !skipped.is_empty() {
        println!(
            "\nSkipped: {}. They need fars, letter and magic from the KEEL data set repository, as \
             CSV with a header and the class last, in the folder that --large names.",
            skipped.join(", ")
        );
    }
    ensure!(
        failed.is_empty(),
        "the answers of these jobs fail their checks: {}",
        failed.join(", ")
    );
    Ok(())
}

/// One job, on its table.
struct Race<'a> {
    programs: &'a Programs,
    job: &'a Job,
    judge: Judge<'a>,
}

impl Race<'_> {
    /// Prints the job's rows, and returns whether no answer failed.
    fn run(&self, peers: &[(Peer, f64)]) -> Result<bool> {
        let title = format!("`{}`, {}", self.job.name, self.job.data);
        let ours = if self.job.is_in_python {
            self.time_peer(EVENHAND)?
        } else {
            Some(self.time_command()?)
        };
        let Some(ours) = ours else {
            print_row(&[&title, EVENHAND.name, "absent", "", "", "", ""]);
            return Ok(true);
        };
        let (time, memory) = (seconds(ours.cost.seconds), self.memory(ours.cost)?);
        let verdict = self.judge.alone(&ours.answer)?;
        print_row(&[&title, EVENHAND.name, &time, "", "", &memory, &verdict.to_string()]);

        let mut passes = verdict.passes != Some(false);
        for &(peer, target) in peers {
            let Some(theirs) = self.time_peer(peer)? else {
                print_row(&["", peer.name, "absent", "", &format!("{target}×"), "", ""]);
                continue;
            };
            let ratio = theirs.cost.seconds / ours.cost.seconds;
            let verdict = self.judge.against(&ours.answer, peer, &theirs.answer)?;
            passes &= verdict.passes != Some(false);
            print_row(&[
                "",
                peer.name,
                &seconds(theirs.cost.seconds),
                &format!("{:.1}×", (ratio * 10.0).floor() / 10.0),
                &format!("{target}×{}", if ratio < target { ": **short**" } else { "" }),
                &format!("{:.0}", theirs.cost.megabytes),
                &verdict.to_string(),
            ]);
        }
        Ok(passes)
    }

    fn time_command(&self) -> Result<Run> {
        let Judge { bench, table, .. } = self.judge;
        let train = |model| format!("train {table} --model {model} -o model.json");
        let arguments = match self.job.task {
            Task::Resample(method) | Task::Search(method) => {
                format!("resample {table} --method {method} -o {RESULT}")
            }
            Task::Train(model) => train(model),
            Task::Predict(model) => {
                bench.measure(&bench.evenhand(&train(model)), None)?;
                format!("predict model.json {table} -o {RESULT}")
            }
            Task::Compare { options, repeats, .. } => {
                format!(
                    "compare {table} --model forest {options} --folds 10 --repeats {repeats} --json"
                )
            }
            Task::Read => return self.time_reading(),
            Task::Library => unreachable!("the library's job runs no command"),
        };
        let cost = bench.best(&bench.evenhand(&arguments), None)?;
        Ok(Run { cost, answer: self.judge.answer_of_command()? })
    }

    fn time_reading(&self) -> Result<Run> {
        let Judge { bench, table, .. } = self.judge;
        bench.measure(
            &bench.evenhand(&format!("resample {table} --method none -o {PARQUET}")),
            None,
        )?;
        let mut read = Command::new(std::env::current_exe()?);
        read.args(["read", PARQUET]);
        let run = || Run::reported(bench, bench.measure(&read, None)?);
        let mut best = run()?;
        for _ in 1..bench.runs {
            best.cost.include(run()?.cost);
        }
        Ok(best)
    }

    /// Returns `None` if the peer is absent.
    fn time_peer(&self, peer: Peer) -> Result<Option<Run>> {
        let Judge { bench, table, held_out, .. } = &self.judge;
        let run = |table, held_out| peer.run(bench, self.programs, self.job, table, held_out);
        let Some(mut best) = run(table, None)? else { return Ok(None) };
        for _ in 1..if best.cost.seconds > LONG_RUN { 1 } else { bench.runs } {
            best.cost.include(run(table, None)?.map_or(Cost::UNKNOWN, |run| run.cost));
        }
        if held_out.is_some() {
            let run = run(HeldOut::BOTH, held_out.as_ref())?;
            best.answer = run.map(|run| run.answer).unwrap_or_default();
        }
        Ok(Some(best))
    }

    /// The peak in words. That of `resample` stands beside its documented bound.
    fn memory(&self, cost: Cost) -> Result<String> {
        let Judge { bench, table, task, .. } = self.judge;
        let peak = format!("{:.0}", cost.megabytes);
        if self.job.is_in_python || !matches!(task, Task::Resample(_) | Task::Search(_)) {
            return Ok(peak);
        }
        let bound = 3.0 * (bench.megabytes(table)? + bench.megabytes(RESULT)?) + 20.0;
        let verdict = if cost.megabytes <= bound { "within" } else { "**over**" };
        Ok(format!("{peak}, {verdict} {bound:.0}"))
    }
}
