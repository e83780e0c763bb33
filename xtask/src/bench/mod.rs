//! Times evenhand beside its peers, or alone on tables of many shapes.
//!
//! A new job is a line in `jobs.rs`. A new Python peer is a constant in `peer.rs`, a line in
//! `xtask/peers/requirements.txt`, and an entry in `models.py` or `samplers.py` beside that file.

mod answers;
mod args;
mod driver;
pub(crate) mod harness;
pub(crate) mod install;
mod job;
mod jobs;
mod library;
pub(crate) mod markdown;
mod peer;
mod predictions;
mod search;
mod synthetic;
mod tables;
mod verdict;
mod versus;
mod weka;
mod wide;

pub(crate) use args::Args;
pub(crate) use library::read;

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if args.wide { wide::run(args) } else { versus::run(args) }
}
