use nominal_core::{Code, Notice, Origin, Resampled, Table, distinct_rows};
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

impl Audit {
    /// Audits `resampled` against `original`, the table that it came from.
    pub fn of(original: &Table, resampled: &Resampled) -> nominal_core::Result<Audit> {
        let kept = resampled.origins.partition_point(|origin| matches!(origin, Origin::Real(_)));
        if kept == resampled.table.rows() {
            return Ok(Audit::default());
        }
        // Real rows that a later step removed still count as real.
        let rejoined;
        let table = if kept == original.rows() {
            &resampled.table
        } else {
            let added = resampled.table.rows_where(|row| row >= kept);
            let made =
                resampled.table.columns().iter().map(|column| column.select(&added)).collect();
            let sources: Vec<u32> =
                resampled.origins[kept..].iter().map(|origin| origin.row() as u32).collect();
            rejoined = Resampled::adding(original, made, &sources, Vec::new())?.table;
            &rejoined
        };

        let first = distinct_rows(table.columns());
        let mut has_synthetic = vec![false; table.rows()];
        first[original.rows()..].iter().for_each(|&first| has_synthetic[first as usize] = true);
        let rows = first
            .iter()
            .zip(table.labels())
            .enumerate()
            .filter(|(_, (first, _))| has_synthetic[**first as usize]);
        let mut rows: Vec<(u32, Code, bool)> =
            rows.map(|(row, (&first, &label))| (first, label, row >= original.rows())).collect();
        rows.sort_unstable();

        let mut audit = Audit::default();
        for equal in rows.chunk_by(|a, b| a.0 == b.0) {
            let real = equal.iter().filter(|row| !row.2).count();
            for class in equal.chunk_by(|a, b| a.1 == b.1) {
                let added = class.iter().filter(|row| row.2).count();
                let own = class.len() - added;
                audit.synthetic += added;
                audit.distinct += usize::from(added > 0);
                audit.repeat_real_row += if own > 0 { added } else { 0 };
                audit.equal_other_class += if real > own { added } else { 0 };
            }
        }
        Ok(audit)
    }

    /// A warning, if many of the new rows contradict real ones.
    pub fn warning(&self) -> Option<Notice> {
        (4 * self.equal_other_class > self.synthetic).then(|| {
            format!(
                "{:.0}% of the new rows equal a real row of another class, so a model will be taught both \
                 answers for them. Check with `evenhand compare` that this method helps.",
                100.0 * self.equal_other_class as f64 / self.synthetic as f64
            )
        })
    }
}
