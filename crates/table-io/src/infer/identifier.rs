//! Columns that name the rows, and so can teach a model nothing.

use super::interpreter::{FEW_VALUES, Interpreter};
use crate::role::Aside;

/// Below this many rows, values that are merely nearly all different mean little.
const MANY_ROWS: usize = 20;

/// How strongly a heading says that its column is an identifier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    None,
    /// Such as `Account No`, which may also be a count or a code for a category.
    Weak,
    /// Such as `patient_id`, which may repeat, since a patient may have several rows.
    Strong,
}

impl Interpreter<'_> {
    /// Whether nearly every row has a value of its own, given the numbers of known ones.
    pub(super) fn are_distinct(&self, values: usize, cells: usize) -> bool {
        if cells >= MANY_ROWS {
            return values * 10 >= cells * 9;
        }
        // Any two rows differ, and so do the only few cells of a column that is mostly empty.
        values == cells && cells > 2 && cells * 2 >= self.rows.real
    }

    pub(super) fn hint(&self) -> Hint {
        let headings = &self.rows.source.header.headings;
        // These are what pandas' `reset_index` and R's `read.csv` make of row labels.
        match (self.index, &*headings[self.index]) {
            (0, "index" | "level_0") => Hint::Strong,
            (0, "X") if headings.len() > 2 && !headings.iter().any(|other| other == "Y") => {
                Hint::Weak
            }
            (_, heading) => hint(heading),
        }
    }

    /// Whether the heading and the number of values together make an identifier. One with few values
    /// and many rows for each, such as `store_id`, is a category.
    pub(super) fn is_named_identifier(&self, values: usize, cells: usize) -> bool {
        match self.hint() {
            Hint::Strong if values > FEW_VALUES && values * values >= cells => true,
            hint => hint > Hint::None && self.are_distinct(values, cells),
        }
    }

    /// Why these numbers identify the rows, if they do, and whether some of them repeat.
    pub(super) fn identifier_of_numbers(&self, values: &[f64]) -> Option<(Aside, bool)> {
        let known = || values.iter().copied().filter(|value| !value.is_nan());
        known().next().filter(|first| first.fract() == 0.0)?;
        if self.counts_rows(values) {
            return Some((Aside::RowNumber, false));
        }
        if self.hint() == Hint::None || known().any(|value| value.fract() != 0.0) {
            return None;
        }
        let mut distinct: Vec<f64> = known().collect();
        let cells = distinct.len();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        self.is_named_identifier(distinct.len(), cells)
            .then_some((Aside::Identifier, distinct.len() < cells))
    }

    /// Synthetic rows leave such a column empty, and rows without a class leave gaps in it.
    fn counts_rows(&self, values: &[f64]) -> bool {
        let known = || values.iter().copied().enumerate().filter(|(_, value)| !value.is_nan());
        let Some((_, first)) = known().next() else { return false };
        let counts = |row_of: &dyn Fn(usize) -> usize| {
            known().all(|(row, value)| value - first == (row_of(row) - row_of(0)) as f64)
        };
        if !counts(&|row| self.rows.in_file(row)) && !counts(&|row| row) {
            return false;
        }
        let cells = known().count();
        self.are_distinct(cells, cells) && (cells >= MANY_ROWS || first == 0.0 || first == 1.0)
    }
}

/// Whether a heading is one that pandas or R gives to row labels, or gives them on reading them back.
pub(super) fn names_row_labels(heading: &str) -> bool {
    let stem = heading.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '_'));
    heading.starts_with("Unnamed: 0") && stem == "Unnamed: "
        || stem == "__index_level"
        || ["...1", "rownames", "row.names", "Row.names", "rowname"].contains(&heading)
}

/// The lower-case words of a heading such as `patient_id`, `PatientID` or `Patient no.`.
pub(super) fn words_of(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in heading.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn hint(heading: &str) -> Hint {
    const IDS: [&str; 6] = ["id", "identifier", "uid", "uuid", "rowid", "mrn"];
    const NUMBERS: [&str; 9] = ["number", "num", "no", "nr", "nbr", "nomor", "code", "key", "ref"];
    const ROWS: [&str; 6] = ["", "index", "idx", "row", "stt", "serial"];
    const SUBJECTS: [&str; 18] = [
        "patient",
        "subject",
        "participant",
        "respondent",
        "person",
        "customer",
        "client",
        "user",
        "member",
        "employee",
        "emp",
        "staff",
        "student",
        "account",
        "policy",
        "case",
        "record",
        "passenger",
    ];
    let words = words_of(heading);
    let joined = words.concat();
    let mut endings = SUBJECTS.iter().filter_map(|subject| joined.strip_prefix(subject));
    if words.iter().any(|word| IDS.contains(&&**word))
        || endings.any(|ending| ending == "id" || NUMBERS.contains(&ending))
        || SUBJECTS[..4].contains(&&*joined)
    {
        Hint::Strong
    } else if ROWS.contains(&&*joined)
        || words.last().is_some_and(|last| NUMBERS.contains(&&**last))
    {
        Hint::Weak
    } else {
        Hint::None
    }
}
