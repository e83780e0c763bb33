use std::hash::BuildHasher;

use hashbrown::HashTable;
use nominal_core::{Changes, Code, Column, Error, Notice, Result, Table};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// How much the synthetic rows of a resampled table really add. Rows are compared by their
/// feature columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The rows that were added.
    pub synthetic: usize,
    /// How many different rows are among them, counted within each class.
    pub distinct: usize,
    /// Those that equal a real row of their own class.
    pub repeat_real_row: usize,
    /// Those that equal a real row of another class.
    pub equal_other_class: usize,
}

/// The new rows that have the same cells and class.
struct Alike {
    hash: u32,
    first: u32,
    count: u32,
    class: Code,
    repeats_real_row: bool,
    equals_other_class: bool,
}

impl Audit {
    /// Audits a sampler's `changes` to `table`. Real rows that it removed still count as real.
    pub fn of(table: &Table, changes: &Changes) -> Result<Audit> {
        let (Changes { made, sources, .. }, labels) = (changes, table.labels());
        if sources.is_empty() {
            return Ok(Audit::default());
        }
        // A hash table may be under half full, and holds its old entries too while it grows.
        let most_bytes = 4 * size_of::<Alike>() * sources.len();
        Error::check_memory(most_bytes, format_args!("the audit of {} rows", sources.len()))?;
        let spread = |hash: u32| FxBuildHasher.hash_one(hash);
        let has_cells = |alike: &Alike, hash: u32, columns: &[Column], row: usize| {
            let mut pairs = made.iter().zip(columns);
            alike.hash == hash && pairs.all(|(a, b)| a.key(alike.first as usize) == b.key(row))
        };

        let mut added = HashTable::<Alike>::new();
        for_each_hash(made, |row, hash| {
            let class = labels[sources[row] as usize];
            let is_same = |alike: &Alike| alike.class == class && has_cells(alike, hash, made, row);
            let new = Alike {
                hash,
                first: row as u32,
                count: 0,
                class,
                repeats_real_row: false,
                equals_other_class: false,
            };
            added
                .entry(spread(hash), is_same, |alike| spread(alike.hash))
                .or_insert(new)
                .get_mut()
                .count += 1;
        });
        for_each_hash(table.columns(), |row, hash| {
            for alike in added.iter_hash_mut(spread(hash)) {
                let is_own = alike.class == labels[row];
                let is_known =
                    if is_own { alike.repeats_real_row } else { alike.equals_other_class };
                if !is_known && has_cells(alike, hash, table.columns(), row) {
                    alike.repeats_real_row |= is_own;
                    alike.equals_other_class |= !is_own;
                }
            }
        });
        let count = |test: fn(&&Alike) -> bool| {
            added.iter().filter(test).map(|alike| alike.count as usize).sum()
        };
        Ok(Audit {
            synthetic: sources.len(),
            distinct: added.len(),
            repeat_real_row: count(|alike| alike.repeats_real_row),
            equal_other_class: count(|alike| alike.equals_other_class),
        })
    }

    /// A warning, if many of the new rows contradict real ones.
    pub fn warning(&self) -> Option<Notice> {
        (4 * self.equal_other_class > self.synthetic).then(|| {
            let text = format!(
                "{:.0}% of the new rows equal a real row of another class, so a model will be taught both \
                 answers for them. Check by cross-validation that this method helps.",
                100.0 * self.equal_other_class as f64 / self.synthetic as f64
            );
            Notice::new("contradicting-rows", text)
        })
    }
}

/// Hands `visit` each row with the hash of its cells. A block of rows is hashed column by column.
fn for_each_hash(columns: &[Column], mut visit: impl FnMut(usize, u32)) {
    const BLOCK: usize = 1024;
    let rows = columns.first().map_or(0, Column::rows);
    for start in (0..rows).step_by(BLOCK) {
        let hashes = &mut [1; BLOCK][..BLOCK.min(rows - start)];
        columns.iter().for_each(|column| column.hash_into(start, hashes));
        (start..).zip(hashes).for_each(|(row, hash)| visit(row, *hash as u32));
    }
}
