use nominal_core::{Code, Notice, Origin, Resampled, Table, distinct_rows};
use rustc_hash::FxHashMap;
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
            let (made, sources) = resampled.added();
            rejoined = Resampled::adding(original, made, &sources, Vec::new())?.table;
            &rejoined
        };

        let first = distinct_rows(table.columns());
        let rows = || first.iter().copied().zip(table.labels().iter().copied());
        // For each distinct new row and class: how often it was added, and whether it is real too.
        let mut added: FxHashMap<(u32, Code), (usize, bool)> = FxHashMap::default();
        let mut audit = Audit::default();
        for row in rows().skip(original.rows()) {
            audit.synthetic += 1;
            added.entry(row).or_default().0 += 1;
        }
        let mut is_mixed = vec![false; original.rows()];
        for (first, label) in rows().take(original.rows()) {
            is_mixed[first as usize] |= label != table.labels()[first as usize];
            if let Some((_, is_real)) = added.get_mut(&(first, label)) {
                *is_real = true;
            }
        }
        audit.distinct = added.len();
        for ((first, label), (count, is_real)) in added {
            let Some(&is_mixed) = is_mixed.get(first as usize) else { continue };
            let has_other_class = is_mixed || table.labels()[first as usize] != label;
            audit.repeat_real_row += if is_real { count } else { 0 };
            audit.equal_other_class += if has_other_class { count } else { 0 };
        }
        Ok(audit)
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
