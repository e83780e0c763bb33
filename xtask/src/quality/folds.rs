//! The folds that every model is given, and what it gives back.

use nominal_core::split::Split;
use nominal_core::{Code, Table};
use serde::{Deserialize, Serialize};

const FOLDS: usize = 5;
/// A miss costs this many false alarms.
pub(super) const MISS: f64 = 10.0;
/// The recall that is asked for.
pub(super) const RECALL: f64 = 0.8;

/// A class's i-th row, counted from 0, is tested in fold i mod 5.
pub(super) fn splits(table: &Table) -> Vec<Split> {
    let mut fold_of_row = vec![0; table.rows()];
    for (at, &row) in table.rows_by_class().iter().flat_map(|rows| rows.iter().enumerate()) {
        fold_of_row[row as usize] = at % FOLDS;
    }
    let split = |fold| Split {
        train: table.rows_where(|row| fold_of_row[row] != fold),
        test: table.rows_where(|row| fold_of_row[row] == fold),
    };
    (0..FOLDS).map(split).filter(|split| !split.test.is_empty()).collect()
}

/// What a model said of the test rows of the first fold, then of the second, and so on.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Answer {
    /// By row, then by class.
    pub scores: Vec<f64>,
    /// The decisions for balanced accuracy.
    pub classes: Vec<Code>,
    /// The decisions for the cost. It is empty if they were not made.
    pub for_cost: Vec<Code>,
    /// The same for the recall.
    pub for_recall: Vec<Code>,
    /// The CPU seconds of each fold's fit.
    pub seconds: Vec<f64>,
}
