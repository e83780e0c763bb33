//! Times each job with evenhand and with its peers, and prints one table.

use anyhow::{Context, Result, ensure};

use super::answers::{Answer, Verdict};
use super::jobs::{JOBS, Job, Task};
use super::peers::Peers;
use super::process::{Cost, RESULT};
use super::tables::HeldOut;
use super::{Args, Bench, library, print_header, print_row, seconds};
use crate::workspace;

pub(super) fn run(args: &Args) -> Result<()> {
    let jobs = args.pick(JOBS, |job| job.name)?;
    let bench = Bench::start(args.runs.unwrap_or(3))?;
    let peers = Peers::new(&args.peers.clone().unwrap_or(workspace::target()?.join("peers")))?;
    let peers = (!args.no_peers).then_some(&peers);

    if jobs.iter().any(|job| !matches!(job.task, Task::Library)) {
        print_header(&["job", "program", "seconds", "ratio", "target", "peak MB", "answer"]);
    }
    let (mut skipped, mut failed) = (Vec::new(), Vec::new());
    for job in jobs {
        match (bench.table(&job.data, args.large.as_deref())?, job.task) {
            (None, _) => skipped.push(job.name),
            (Some(table), Task::Library) => library::run(&bench, &job.data, &table)?,
            (Some(table), _) => {
                if !run_job(&bench, peers, job, &table).context(job.name)? {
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

/// Prints the job's rows, and returns whether every answer passed.
fn run_job(bench: &Bench, peers: Option<&Peers>, job: &Job, table: &str) -> Result<bool> {
    let (ours, memory) = time_evenhand(bench, job.task, table)?;
    let answer = Answer::of(bench, job.task, table)?;
    let mut all_pass = true;
    let mut words = |(words, passes): Verdict| {
        all_pass &= passes;
        if passes { words } else { format!("{words}: **fails**") }
    };
    let title = format!("`{}`, {}", job.name, job.data);
    print_row(&[
        &title,
        "evenhand",
        &seconds(ours.seconds),
        "",
        "",
        &memory,
        &words(answer.verdict()?),
    ]);

    let Some(peers) = peers else { return Ok(all_pass) };
    'peers: for &(peer, target) in job.peers {
        let (mut theirs, mut lines) = (Cost::UNKNOWN, Vec::new());
        for _ in 0..bench.runs {
            let Some(run) = peers.run(bench, peer, job.task, table, None)? else {
                print_row(&["", peer.name(), "absent", "", &format!("{target}×"), "", ""]);
                continue 'peers;
            };
            theirs.include(run.0);
            lines = run.1;
        }
        if let Answer::Predictions(held_out, _) = &answer {
            let run = peers.run(bench, peer, job.task, HeldOut::BOTH, Some(held_out))?;
            lines = run.map_or_else(Vec::new, |run| run.1);
        }
        let ratio = theirs.seconds / ours.seconds;
        print_row(&[
            "",
            peer.name(),
            &seconds(theirs.seconds),
            &format!("{:.1}×", (ratio * 10.0).floor() / 10.0),
            &format!("{target}×{}", if ratio < target { ": **short**" } else { "" }),
            &format!("{:.0}", theirs.megabytes),
            &words(answer.against(job.task, peer, &lines)?),
        ]);
    }
    Ok(all_pass)
}

/// The cost, and the peak memory in words.
fn time_evenhand(bench: &Bench, task: Task, table: &str) -> Result<(Cost, String)> {
    let command = bench.evenhand(&match task {
        Task::Resample(method) | Task::Search(method) => {
            format!("resample {table} --method {method} -o {RESULT}")
        }
        Task::Train(model) => format!("train {table} --model {model} -o model.json"),
        Task::Compare { options, repeats, .. } => {
            format!("compare {table} {options} --repeats {repeats} --json")
        }
        Task::Library => unreachable!("the library's job runs no command"),
    });
    let cost = bench.best(&command, None)?;
    let mut memory = format!("{:.0}", cost.megabytes);
    if let Task::Resample(_) | Task::Search(_) = task {
        let files = bench.megabytes(table)? + bench.megabytes(RESULT)?;
        let bound = 3.0 * files + 20.0;
        let verdict = if cost.megabytes <= bound { "within" } else { "**over**" };
        memory += &format!(", {verdict} {bound:.0}");
    }
    Ok((cost, memory))
}
