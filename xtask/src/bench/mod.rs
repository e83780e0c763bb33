//! Times evenhand beside its peers, or alone on tables of many shapes.

mod answers;
mod jobs;
mod library;
mod peers;
mod process;
mod synthetic;
mod tables;
mod versus;
mod wide;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};

use crate::workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The jobs to run, or with --wide the shapes, by name or by the start of it [default: all]
    names: Vec<String>,
    /// Keep the best of this many runs, on both sides [default: 3, or 1 with --wide]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Time evenhand alone
    #[arg(long)]
    no_peers: bool,
    /// Where the peers are, or are to be installed [default: target/peers]
    #[arg(long, value_name = "DIR", env = "EVENHAND_PEERS")]
    peers: Option<PathBuf>,
    /// Where fars, letter and magic are, each as NAME.csv or NAME.csv.gz
    #[arg(long, value_name = "DIR", env = "EVENHAND_LARGE")]
    large: Option<PathBuf>,
    /// Time every command, method and model on tables of many shapes, each at two sizes
    #[arg(long)]
    wide: bool,
    /// With --wide, run only the commands that contain one of these texts
    #[arg(long, value_name = "TEXT", value_delimiter = ',', requires = "wide")]
    only: Vec<String>,
    /// With --wide, stop a command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30, requires = "wide")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    cap: u32,
}

impl Args {
    /// The items that the user named. A whole name picks one, and any other text those it begins.
    fn pick<'a, T>(&self, items: &'a [T], name: impl Fn(&T) -> &str) -> Result<Vec<&'a T>> {
        let names: Vec<&str> = items.iter().map(&name).collect();
        let picks = |text: &str, name: &str| {
            if names.contains(&text) { name == text } else { name.starts_with(text) }
        };
        if let Some(text) = self.names.iter().find(|text| !names.iter().any(|n| picks(text, n))) {
            bail!("{text:?} is none of: {}", names.join(", "));
        }
        let is_named = |item: &T| self.names.iter().any(|text| picks(text, name(item)));
        Ok(items.iter().filter(|item| self.names.is_empty() || is_named(item)).collect())
    }
}

/// What every part of the benchmark needs.
struct Bench {
    binary: PathBuf,
    /// Holds the generated tables, and what the commands write.
    folder: PathBuf,
    runs: u32,
}

impl Bench {
    /// Builds the release binary, and prints the hardware.
    fn start(runs: u32) -> Result<Bench> {
        let (binary, folder) = (workspace::build_release()?, workspace::target()?.join("bench"));
        fs::create_dir_all(&folder)?;
        println!("{}. Each time is the best of {runs}.", hardware());
        Ok(Bench { binary, folder, runs })
    }

    /// The binary, with arguments that hold no spaces. It runs in [`Bench::folder`].
    fn evenhand(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split_whitespace());
        command
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.wide { wide::run(args) } else { versus::run(args) }
}

fn hardware() -> String {
    let cpu = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or(std::env::consts::ARCH, |(_, model)| model);
    let vectors = [(" avx512f", " with AVX-512"), (" avx2", " with AVX2")];
    let vectors = vectors.iter().find(|(flag, _)| cpu.contains(flag)).map_or("", |pair| pair.1);
    format!("{model}{vectors}, {} threads", rayon::current_num_threads())
}

/// Starts a Markdown table.
fn print_header(names: &[&str]) {
    println!("\n| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
}

fn print_row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// Seconds, to three significant digits.
fn seconds(seconds: f64) -> String {
    let decimals = (2.0 - seconds.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{seconds:.decimals$}")
}
