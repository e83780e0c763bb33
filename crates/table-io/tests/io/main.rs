//! The reader and the writer as a library. What a user sees of them is tested through the binary.

#[cfg(feature = "arrow")]
mod arrow;
mod chunks;
mod damage;
mod datasets;
mod models;
mod round_trip;
mod writing;

use std::path::PathBuf;

use nominal_core::{Column, Model, Reading, Schema, Scores};
use proptest::test_runner::{Config, RngSeed};
use table_io::{Dataset, Error, ReadOptions};
use tempfile::TempDir;

/// A model that knows only how its table was read.
struct Untrained(Schema, Reading);

impl Untrained {
    fn on(data: &Dataset) -> Untrained {
        Untrained((**data.table().schema()).clone(), data.reading().clone())
    }
}

impl Model for Untrained {
    fn schema(&self) -> &Schema {
        &self.0
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let classes = self.0.classes.len();
        Scores::new(classes, vec![1.0 / classes as f64; classes * columns[0].rows()])
    }

    fn reading(&self) -> Option<&Reading> {
        Some(&self.1)
    }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

/// A path in a folder that lasts as long as the first value does.
fn scratch(name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    (folder, path)
}

fn read(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Dataset, Error> {
    let (_folder, path) = scratch("table");
    std::fs::write(&path, bytes).unwrap();
    Dataset::read(&path, options)
}
