//! Columns that name the rows, and so can teach a model nothing.

use super::{Aside, Interpreter};
use crate::read::Words;

/// Below this many rows, values that are merely nearly all different mean little.
const MANY_ROWS: usize = 20;

impl Interpreter<'_> {
    /// Whether nearly every row has a text of its own, among those that are `known`.
    pub(super) fn is_distinct(&self, words: &Words, known: &[(usize, &str)]) -> bool {
        self.are_distinct(known.len(), known.iter().map(|&(id, _)| words.counts[id]).sum())
    }

    fn are_distinct(&self, values: usize, cells: usize) -> bool {
        if cells >= MANY_ROWS {
            return values * 10 >= cells * 9;
        }
        // Any two rows differ, and so do the only few cells of a column that is mostly empty.
        values == cells && cells > 2 && cells * 2 >= self.rows.real
    }

    /// Why these numbers identify the rows, if they do.
    pub(super) fn identifier_of_numbers(&self, values: &[f64]) -> Option<Aside> {
        let known = || values.iter().copied().filter(|value| !value.is_nan());
        let first = known().next().filter(|first| first.fract() == 0.0)?;
        // Synthetic rows leave such a column empty, and rows without a class leave gaps in it.
        let counts = |row_of: &dyn Fn(usize) -> usize| {
            let mut steps = values.iter().enumerate().filter(|(_, value)| !value.is_nan());
            steps.all(|(row, value)| value - first == (row_of(row) - row_of(0)) as f64)
        };
        if counts(&|row| self.rows.in_file(row)) || counts(&|row| row) {
            let cells = known().count();
            let starts_low = first == 0.0 || first == 1.0;
            if self.are_distinct(cells, cells) && (cells >= MANY_ROWS || starts_low) {
                return Some(Aside::RowNumber);
            }
        }
        let heading = &self.rows.source.headings[self.index];
        if !names_identifier(heading) || known().any(|value| value.fract() != 0.0) {
            return None;
        }
        let mut distinct: Vec<f64> = known().collect();
        let cells = distinct.len();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        self.are_distinct(distinct.len(), cells).then_some(Aside::Identifier)
    }
}

/// Whether a heading is like `id`, `patient_id` or `PatientId`, or is one that pandas, R or a
/// spreadsheet gives to row numbers.
fn names_identifier(heading: &str) -> bool {
    const NAMES: [&str; 14] = [
        "",
        "#",
        "...1",
        "unnamed: 0",
        "index",
        "idx",
        "key",
        "no",
        "nr",
        "nomor",
        "stt",
        "row",
        "rowid",
        "identifier",
    ];
    let lower = heading.to_lowercase();
    let before_id = heading.strip_suffix("Id").or(heading.strip_suffix("ID"));
    NAMES.contains(&lower.trim_end_matches('.'))
        || lower.split(|c: char| !c.is_alphanumeric()).any(|word| word == "id")
        || before_id.is_some_and(|before| before.ends_with(char::is_lowercase))
}
