//! Maintenance tasks, run as `cargo xtask TASK`.

mod bench;
mod catalogue;
mod cross;
mod dist;
mod quality;
mod reproduce;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Time evenhand beside its peers
    #[command(args_conflicts_with_subcommands = true)]
    Bench {
        #[command(subcommand)]
        quality: Option<quality::Task>,
        #[command(flatten)]
        args: Box<bench::Args>,
    },
    /// Rerun an experiment
    #[command(subcommand)]
    Reproduce(reproduce::Experiments),
    /// Check other platforms, and the oldest Rust
    Cross(cross::Args),
    /// Pack the binary, man pages, completions and licences into target/dist
    Dist,
    /// Time the reading of a table in a fresh process, for `bench`
    #[command(hide = true)]
    Read { table: std::path::PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench { quality: Some(task), .. } => quality::run(task),
        Task::Bench { args, .. } => bench::run(&args),
        Task::Reproduce(experiment) => reproduce::run(experiment),
        Task::Cross(args) => cross::run(&args),
        Task::Dist => dist::run(),
        Task::Read { table } => bench::read(&table),
    }
}
