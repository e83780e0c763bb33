//! What to say when a method for categories meets numeric columns.

use nominal_core::text::listed;
use nominal_core::{Column, Notice, Remedy, Table};

/// A column with more values than this holds measurements, not codes.
const MOST_CODES: usize = 10;

/// `counterpart` is the method that does for measurements what the chosen one does for categories.
pub(crate) fn on_numeric_columns(table: &Table, counterpart: &str) -> Vec<Notice> {
    let (mut coded, mut measured) = (Vec::new(), Vec::new());
    for (feature, column) in table.schema().features.iter().zip(table.columns()) {
        let Column::Numeric(values) = column else { continue };
        match count_codes(values) {
            Some(0 | 1) => {}
            Some(_) => coded.push(&*feature.name),
            None => measured.push(&*feature.name),
        }
    }
    let mut notices = Vec::new();
    if !coded.is_empty() {
        let text = format!(
            "These columns hold a few whole numbers and are read as numeric: {}.",
            listed(coded.iter().copied())
        );
        let remedy = Remedy::new("If the numbers stand for categories", "nominal");
        let names = if coded.len() == table.columns().len() { vec!["all"] } else { coded };
        notices.push(Notice::new("codes-read-as-numbers", text).remedy(remedy.to(names)));
    }
    if !measured.is_empty() {
        let text = format!(
            "This method is made for categories, so its new rows only repeat the numbers that these \
             columns already hold: {}.",
            listed(measured.iter().copied())
        );
        let remedy = Remedy::new("For new numbers between them", "method").to([counterpart]);
        notices.push(Notice::new("measurements-repeated", text).remedy(remedy));
    }
    notices
}

/// The number of different values, if they are a few whole numbers.
fn count_codes(values: &[f64]) -> Option<usize> {
    let mut seen = Vec::new();
    for value in values.iter().filter(|value| !value.is_nan()) {
        if !seen.contains(value) {
            if value.fract() != 0.0 || seen.len() == MOST_CODES {
                return None;
            }
            seen.push(*value);
        }
    }
    Some(seen.len())
}
