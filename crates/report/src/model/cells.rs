//! A row's cells in words, as the reasons for its score.

use chrono::DateTime;
use nominal_core::text::{exact, plain};
use nominal_core::{Column, Measure, Model};
use pipeline::Reason;

/// The columns `reason_1` to `reason_<count>`, with a text for each of `rows`, such as
/// `contract = monthly`. `reasons` are those rows', and a row with fewer gets empty texts.
pub fn reasons(
    model: &dyn Model,
    columns: &[Column],
    rows: &[u32],
    reasons: &[Vec<Reason>],
    count: usize,
) -> Vec<Vec<String>> {
    let text = |row: u32, Reason { column, .. }: Reason| {
        let feature = &model.schema().features[column];
        let name = plain(&feature.name);
        match &columns[column] {
            Column::Numeric(values) if values[row as usize].is_nan() => {
                format!("{name} is missing")
            }
            Column::Numeric(values) => {
                format!("{name} = {}", number(model, column, values[row as usize]))
            }
            Column::Nominal(codes) => {
                match feature.categories().get(usize::from(codes[row as usize])) {
                    Some(category) => format!("{name} = {}", plain(category)),
                    None => format!("{name} is missing or new"),
                }
            }
        }
    };
    let column = |place: usize| {
        let cells = rows.iter().zip(reasons);
        cells
            .map(|(&row, reasons)| reasons.get(place).map(|&it| text(row, it)).unwrap_or_default())
            .collect()
    };
    (0..count).map(column).collect()
}

/// A number of `column` as its training file would spell it: as a date, or with its unit.
pub(super) fn number(model: &dyn Model, column: usize, value: f64) -> String {
    let name = &model.schema().features[column].name;
    match model.reading().and_then(|reading| reading.measures.get(name)) {
        Some(Measure::Unit(unit)) => {
            plain(&format!("{}{}{}", unit.before, exact(value), unit.after)).into()
        }
        Some(Measure::Days(_)) => {
            match DateTime::from_timestamp((value * 86_400.0).round() as i64, 0) {
                Some(time) if value.fract() == 0.0 => time.date_naive().to_string(),
                Some(time) => time.naive_utc().to_string(),
                None => exact(value),
            }
        }
        None => exact(value),
    }
}
