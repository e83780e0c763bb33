//! The `evenhand` command: arguments, files, progress and exit codes. It holds no algorithm.

mod compare;
mod console;
mod evaluate;
mod exit;
mod goal;
mod help;
mod inspect;
mod manual;
mod predict;
mod reading;
mod resample;
mod saved;
mod show;
mod train;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use nominal_core::Seed;

use crate::console::Console;

#[derive(Parser)]
#[command(version, about, after_help = help::MAIN, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Seed for everything random; the same seed gives the same output
    #[arg(long, global = true, default_value_t = Seed::default().0, value_name = "N", help_heading = "Everywhere")]
    seed: u64,
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print no notices, summaries or progress
    #[arg(short, long, global = true, help_heading = "Everywhere")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show how a file is read: its columns, classes and duplicates
    #[command(after_help = help::INSPECT)]
    Inspect(inspect::Args),
    /// Find out by cross-validation which method and model are best
    #[command(after_help = help::compare())]
    Compare(compare::Args),
    /// Write a table with its classes balanced
    #[command(after_help = help::resample())]
    Resample(resample::Args),
    /// Learn a model and save it
    #[command(after_help = help::train())]
    Train(train::Args),
    /// Print a saved model as a summary, a tree, rules, a picture or a card
    #[command(after_help = help::SHOW)]
    Show(show::Args),
    /// Classify rows with a saved model
    #[command(after_help = help::PREDICT)]
    Predict(predict::Args),
    /// Test a saved model on rows whose classes are known
    #[command(after_help = help::EVALUATE)]
    Evaluate(evaluate::Args),
    /// Write the man pages and shell completions to a folder
    #[command(after_help = help::MANUAL)]
    Manual(manual::Args),
}

/// Runs the command with these `arguments`, of which the first is its own name, and returns its
/// exit status. The binary and the Python package's script both call it, once.
pub fn main(arguments: Vec<OsString>) -> u8 {
    exit::code(run(Cli::parse_from(&arguments), &arguments))
}

fn run(cli: Cli, arguments: &[OsString]) -> anyhow::Result<()> {
    #[cfg(unix)]
    exit::clean_up_at_signals()?;
    // The main thread is one of the pool's, so small jobs never wait to be handed over.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    pool.use_current_thread().build_global()?;
    let (console, seed) = (&Console::new(cli.quiet), Seed(cli.seed));
    match &cli.command {
        Command::Inspect(args) => inspect::run(args, console),
        Command::Compare(args) => compare::run(args, arguments, seed, console),
        Command::Resample(args) => resample::run(args, seed, console),
        Command::Train(args) => train::run(args, seed, console),
        Command::Show(args) => show::run(args),
        Command::Predict(args) => predict::run(args, console),
        Command::Evaluate(args) => evaluate::run(args, console),
        Command::Manual(args) => manual::run(args),
    }
}
