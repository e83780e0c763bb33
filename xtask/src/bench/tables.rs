//! Puts each job's table into the benchmark's folder, as plain CSV.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use flate2::read::GzDecoder;
use nominal_core::Seed;
use rand::seq::SliceRandom;

use super::harness::Bench;
use super::synthetic::Shape;
use crate::workspace;

pub(super) enum Data {
    /// A table in datasets/.
    Bundled(&'static str),
    /// A table from KEEL that is too large for the repository.
    Large(&'static str),
    Generated(Shape),
}

impl std::fmt::Display for Data {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Data::Bundled(name) | Data::Large(name) => f.write_str(name),
            Data::Generated(Shape { rows, numeric, nominal, .. }) => match (numeric, nominal) {
                (0, _) => write!(f, "nominal {rows} × {nominal}"),
                (_, 0) => write!(f, "numeric {rows} × {numeric}"),
                _ => write!(f, "mixed {rows} × {}", numeric + nominal),
            },
        }
    }
}

/// A shuffled table, cut in two. The parts are in [`HeldOut::TRAIN`] and [`HeldOut::TEST`], and
/// one after the other in [`HeldOut::BOTH`].
pub(super) struct HeldOut {
    pub training_rows: usize,
    /// The class of each test row.
    pub truth: Vec<String>,
}

impl HeldOut {
    pub(super) const TRAIN: &str = "train.csv";
    pub(super) const TEST: &str = "test.csv";
    pub(super) const BOTH: &str = "both.csv";
    pub(super) const TRAINING_PERCENT: usize = 80;
}

impl Bench {
    /// The table's file name, unless it is a large one that `large` does not hold.
    pub(super) fn table(&self, data: &Data, large: Option<&Path>) -> Result<Option<String>> {
        let source = match (data, large) {
            (Data::Generated(shape), _) => return self.generate(shape).map(Some),
            (Data::Bundled(_), _) => workspace::root().join("datasets"),
            (Data::Large(_), Some(large)) => large.into(),
            (Data::Large(_), None) => return Ok(None),
        };
        let name = format!("{data}.csv");
        let text = if let Ok(packed) = File::open(source.join(format!("{name}.gz"))) {
            io::read_to_string(GzDecoder::new(packed))?
        } else if let Ok(plain) = File::open(source.join(&name)) {
            io::read_to_string(plain)?
        } else {
            return Ok(None);
        };
        fs::write(self.folder.join(&name), text)?;
        Ok(Some(name))
    }

    /// Writes the table unless an earlier run did, and returns its file name.
    pub(super) fn generate(&self, shape: &Shape) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        (shape, include_str!("synthetic.rs")).hash(&mut hasher);
        let name = format!(
            "{}x{}-{:08x}.csv",
            shape.rows,
            shape.numeric + shape.nominal,
            hasher.finish() as u32
        );
        if !self.folder.join(&name).exists() {
            let partial = self.folder.join("partial.csv");
            let mut out = BufWriter::new(File::create(&partial)?);
            shape.write_csv(&mut out)?;
            out.flush()?;
            fs::rename(partial, self.folder.join(&name))?;
        }
        Ok(name)
    }

    /// Cuts a table that has no quoted cells.
    pub(super) fn hold_out(&self, table: &str) -> Result<HeldOut> {
        let text = fs::read_to_string(self.folder.join(table))?;
        let mut lines = text.lines();
        let (header, mut rows) = (lines.next().unwrap_or_default(), Vec::from_iter(lines));
        rows.shuffle(&mut Seed(1).random());
        // Weka takes a percentage, and rounds it to the nearest row.
        let (train, test) = rows.split_at((rows.len() * HeldOut::TRAINING_PERCENT + 50) / 100);
        for (name, rows) in [(HeldOut::TRAIN, train), (HeldOut::TEST, test), (HeldOut::BOTH, &rows)]
        {
            fs::write(self.folder.join(name), format!("{header}\n{}\n", rows.join("\n")))?;
        }
        let truth = test.iter().map(|row| last_cell(row).into()).collect();
        Ok(HeldOut { training_rows: train.len(), truth })
    }

    pub(super) fn megabytes(&self, file: &str) -> Result<f64> {
        Ok(fs::metadata(self.folder.join(file))?.len() as f64 / 1e6)
    }
}

pub(super) fn last_cell(line: &str) -> &str {
    line.rsplit_once(',').map_or(line, |(_, cell)| cell)
}

/// The cells under `name`, in unquoted CSV whose header is the first line to begin with `start`.
pub(super) fn column<'a>(
    text: &'a str,
    start: &str,
    name: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let mut lines = text.lines();
    let header = lines.find(|line| line.starts_with(start)).unwrap_or_default();
    let place = header.split(',').position(|cell| cell == name);
    lines.filter_map(move |line| line.split(',').nth(place?))
}
