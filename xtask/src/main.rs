//! Maintenance tasks, run as `cargo xtask TASK`.

mod bench;
mod dist;
mod reproduce;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Time evenhand beside its peers
    Bench(bench::Args),
    /// Rerun an experiment
    #[command(subcommand)]
    Reproduce(reproduce::Experiments),
    /// Pack the binary, man pages, completions and licences into target/dist
    Dist,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::Reproduce(experiment) => reproduce::run(experiment),
        Task::Dist => dist::run(),
    }
}
