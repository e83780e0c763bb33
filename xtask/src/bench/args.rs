//! The benchmark's command line.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::install::Locations;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The jobs to run, or with --wide the shapes, by name or by the start of it [default: all]
    names: Vec<String>,
    /// Keep the best of this many runs, on both sides [default: 3, or 1 with --wide]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) runs: Option<u32>,
    /// Time evenhand alone
    #[arg(long)]
    pub(super) no_peers: bool,
    #[command(flatten)]
    pub(super) locations: Locations,
    /// Where fars, letter and magic are, each as NAME.csv or NAME.csv.gz
    #[arg(long, value_name = "DIR", env = "EVENHAND_LARGE")]
    pub(super) large: Option<PathBuf>,
    /// Time every command, method and model on tables of many shapes, each at two sizes
    #[arg(long)]
    pub(super) wide: bool,
    /// With --wide, run only the commands that contain one of these texts
    #[arg(long, value_name = "TEXT", value_delimiter = ',', requires = "wide")]
    pub(super) only: Vec<String>,
    /// With --wide, stop a command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30, requires = "wide")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) cap: u32,
}

impl Args {
    /// The items that the user named. A whole name picks one, and any other text those it begins.
    pub(super) fn pick<'a, T>(
        &self,
        items: &'a [T],
        name: impl Fn(&T) -> &str,
    ) -> Result<Vec<&'a T>> {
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
