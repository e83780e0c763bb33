//! `evenhand manual`: the man pages and shell completions.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder to make `man` and `completions` in
    folder: PathBuf,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (man, completions) = (args.folder.join("man"), args.folder.join("completions"));
    let write = || {
        fs::create_dir_all(&man)?;
        fs::create_dir_all(&completions)?;
        clap_mangen::generate_to(crate::Cli::command(), &man)?;
        Shell::value_variants().iter().try_for_each(|&shell| {
            clap_complete::generate_to(shell, &mut crate::Cli::command(), "evenhand", &completions)
                .map(drop)
        })
    };
    write().with_context(|| format!("cannot write to {}", args.folder.display()))
}
