//! Measures how good evenhand's models are, beside the peers', on a folder of tables.

mod figures;
mod folds;
mod ours;
mod peers;

use std::fs;
use std::path::{PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use pipeline::{Method, NamedLearner};

use crate::bench::harness::Bench;
use crate::bench::install::{Locations, Programs};
use crate::bench::markdown::{print_header, print_row};
use figures::{Figures, HEADINGS};

#[derive(clap::Subcommand)]
pub(crate) enum Task {
    /// Cross-validate models beside CatBoost, LightGBM and scikit-learn, on a folder of tables
    Quality(Args),
    /// One of evenhand's runs for `quality`, in a process of its own so that its memory is known
    #[command(hide = true)]
    QualityRun(ours::Run),
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Holds NAME.csv or NAME.csv.gz for each table, with the class last. peers.csv is passed over
    folder: PathBuf,
    /// evenhand's models
    #[arg(long, value_delimiter = ',', default_value = "auto,boost,rules")]
    model: Vec<NamedLearner>,
    /// The methods to run each model with
    #[arg(long, value_delimiter = ',', default_value = "none")]
    method: Vec<Method>,
    /// The peers
    #[arg(long, value_delimiter = ',', default_values = peers::NAMES, value_parser = peers::NAMES)]
    peer: Vec<String>,
    /// Run evenhand alone
    #[arg(long)]
    no_peers: bool,
    /// Skip the fits for a cost and for a recall, which are two thirds of evenhand's work
    #[arg(long)]
    no_goals: bool,
    /// Run only the tables whose names start with one of these texts
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    locations: Locations,
}

pub(crate) fn run(task: Task) -> Result<()> {
    match task {
        Task::Quality(args) => compare(&args),
        Task::QualityRun(run) => Ok(serde_json::to_writer(std::io::stdout(), &run.answer()?)?),
    }
}

fn compare(args: &Args) -> Result<()> {
    let (tables, programs) = (tables(args)?, Programs::new(&args.locations)?);
    let bench = Bench::with_binary(std::env::current_exe()?, 1)?;
    println!("Seconds are for one fit, and megabytes for a whole process.");
    print_header(&[&["table", "model"], &HEADINGS[..]].concat());
    let mut results: Vec<(String, Vec<Figures>)> = Vec::new();
    for (name, file) in &tables {
        let table = table_io::read_table(file).with_context(|| file.display().to_string())?;
        let mut runs = ours::commands(&bench, file, &args.model, &args.method, !args.no_goals);
        if !args.no_peers {
            let python = programs.python().context("the peers need Python; or pass --no-peers")?;
            runs.extend(peers::commands(python, &args.peer, &table, &bench.folder)?);
        }
        results.resize_with(runs.len(), Default::default);
        for ((model, command), result) in runs.into_iter().zip(&mut results) {
            let cost = bench.measure(&command, None);
            let cost = cost.with_context(|| format!("{model} failed on {name}"))?;
            let figures =
                Figures::of(&table, &serde_json::from_str(&bench.output()?)?, cost.megabytes)?;
            print_figures(&[name, &model], &figures);
            result.0 = model;
            result.1.push(figures);
        }
    }
    println!("\nMeans over {} tables, with the largest of their peaks of memory:", tables.len());
    print_header(&[&["model"], &HEADINGS[..]].concat());
    results.iter().for_each(|(model, all)| print_figures(&[model], &Figures::overall(all)));
    Ok(())
}

/// Each table's name and file, in order.
fn tables(args: &Args) -> Result<Vec<(String, PathBuf)>> {
    let folder = || args.folder.display().to_string();
    let mut tables = Vec::new();
    for entry in fs::read_dir(&args.folder).with_context(folder)? {
        let entry = entry?;
        let file_name = entry.file_name().display().to_string();
        let Some(name) = file_name.trim_end_matches(".gz").strip_suffix(".csv") else { continue };
        let is_asked = args.only.is_empty() || args.only.iter().any(|text| name.starts_with(text));
        if is_asked && name != "peers" {
            tables.push((name.to_owned(), absolute(entry.path())?));
        }
    }
    ensure!(!tables.is_empty(), "{} holds no such table", folder());
    tables.sort();
    Ok(tables)
}

fn print_figures(names: &[&String], figures: &Figures) {
    let cells = figures.cells();
    print_row(&names.iter().copied().chain(&cells).map(String::as_str).collect::<Vec<_>>());
}
