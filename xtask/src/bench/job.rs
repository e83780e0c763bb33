//! What a job is.

use super::peer::Peer;
use super::tables::Data;

pub(super) struct Job {
    pub name: &'static str,
    pub data: Data,
    pub task: Task,
    /// Each peer, and how many times faster evenhand aims to be.
    pub peers: &'static [(Peer, f64)],
    /// Whether evenhand runs as its Python package, with the table already in memory on both
    /// sides. Otherwise it runs as a command, and both sides read the file.
    pub is_in_python: bool,
}

/// Methods and models are spelled as on evenhand's command line, for the peers too.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Resample(&'static str),
    /// A method that no peer has. They only search for the rare rows' neighbours.
    Search(&'static str),
    Train(&'static str),
    /// Scores the table with a model that was trained on it beforehand.
    Predict(&'static str),
    /// Ten-fold cross-validation, with one forest of each of `kinds` on every fold (see driver.R).
    Compare {
        options: &'static str,
        repeats: usize,
        kinds: &'static [&'static str],
    },
    /// Reads the table from Parquet. No command stops there, so both sides time one call.
    Read,
    /// The crates' own calls, without the binary.
    Library,
}
