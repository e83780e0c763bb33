//! Reruns the experiments of the three source texts, and measures how often the verdict is right.

mod adasyn;
mod common;
mod dec;
mod trees;
mod verdict;
mod worlds;

use anyhow::Result;

#[derive(Clone, Copy, clap::Subcommand)]
pub(crate) enum Experiments {
    /// The worked example of ADASYN-N and ADASYN-kNN, then Balance-Scale under both protocols
    Adasyn,
    /// ID3 and C4.5 on weather, then each tree and pruning across the tables
    Trees,
    /// DEC-SVM and four other SVMs on twelve two-class tables
    Dec,
    /// How often verdicts and intervals are right, on tables from known distributions
    Verdict {
        /// The number of tables of each kind
        #[arg(long, default_value_t = 200)]
        tables: usize,
    },
}

pub(crate) fn run(experiment: Experiments) -> Result<()> {
    match experiment {
        Experiments::Adasyn => adasyn::run(),
        Experiments::Trees => trees::run(),
        Experiments::Dec => dec::run(),
        Experiments::Verdict { tables } => verdict::run(tables),
    }
}
