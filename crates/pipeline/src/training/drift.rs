//! Notices about columns that are far from what they were in training.

use nominal_core::text::{counted, exact, listed, quoted};
use nominal_core::vectors::vectorized;
use nominal_core::{Column, Measure, Model, Notice, Range};
use rayon::prelude::*;

use super::profile::Profile;

/// Further columns are only named.
const DESCRIBED: usize = 5;
/// A change must be this many standard errors, so that none of hundreds of columns shows one by chance.
const CLEAR: f64 = 4.0;
/// It must also be this large a share of the rows.
const LARGE: f64 = 0.1;
/// One number is enough if it lies this many times the training range beyond that range.
const WILD: f64 = 10.0;

pub(super) fn notices(
    model: &dyn Model,
    profiles: &[Profile],
    trained_on: usize,
    columns: &[Column],
) -> Vec<Notice> {
    let columns = model.schema().features.par_iter().zip(profiles).zip(columns);
    let used = columns.zip(model.used_features()).filter(|(_, is_used)| *is_used);
    let changes = used.filter_map(|(((feature, profile), column), _)| {
        let measure = model.reading().and_then(|reading| reading.measures.get(&feature.name));
        let holds_dates = matches!(measure, Some(Measure::Days(_)));
        let change = match column {
            Column::Numeric(values) => range_change(profile, trained_on, values, holds_dates),
            Column::Nominal(_) => None,
        };
        Some((feature.name.as_str(), missing_change(profile, trained_on, column).or(change)?))
    });
    let changes: Vec<(&str, String)> = changes.collect();
    let (first, others) = changes.split_at(changes.len().min(DESCRIBED));
    let described = first.iter().map(|(name, change)| {
        format!("Column {} {change}, so the scores may not hold.", quoted(name))
    });
    let named = (!others.is_empty()).then(|| {
        let names = listed(others.iter().map(|&(name, _)| name));
        format!("Also far from training: {}, {names}.", counted(others.len(), "more column"))
    });
    described.chain(named).map(|text| Notice::new("drift", text)).collect()
}

/// Whether two shares, each with its number of rows, differ by much and beyond doubt.
fn is_far((then, rows_then): (f64, f64), (now, rows_now): (f64, f64), by: f64) -> bool {
    // One row of each kind is added, so that a share of 0 among few rows is not taken for certain.
    let pooled = (then * rows_then + now * rows_now + 1.0) / (rows_then + rows_now + 2.0);
    let error = (pooled * (1.0 - pooled) * (1.0 / rows_then + 1.0 / rows_now)).sqrt();
    (now - then).abs() > by.max(CLEAR * error)
}

fn missing_change(profile: &Profile, trained_on: usize, column: &Column) -> Option<String> {
    let (missing, rows) = (column.missing() as f64, column.rows() as f64);
    let what =
        if let Column::Numeric(_) = column { "is missing" } else { "is missing or a new category" };
    // A gap or two in a short file is no trend.
    let is_enough = missing >= 3.0 || missing / rows < profile.missing;
    (is_enough && is_far((profile.missing, trained_on as f64), (missing / rows, rows), LARGE)).then(
        || {
            let (now, then) = (100.0 * missing / rows, 100.0 * profile.missing);
            format!("{what} in {now:.0}% of the rows, against {then:.0}% in training")
        },
    )
}

fn range_change(
    profile: &Profile,
    trained_on: usize,
    values: &[f64],
    holds_dates: bool,
) -> Option<String> {
    let (then, now) = (profile.range?, Range::of(values)?);
    let (low, high) = (profile.typical.first()?.0, profile.typical.last()?.0);
    let (known, known_then) =
        (count(values, |value| !value.is_nan()), trained_on as f64 * (1.0 - profile.missing));
    let exceeds = |count: f64, expected: f64, by: f64| {
        count >= 3.0
            && count / known > expected
            && is_far((expected, known_then), (count / known, known), by)
    };
    let reach = WILD * (then.max - then.min);
    let has_moved = (reach > 0.0 && (now.min < then.min - reach || now.max > then.max + reach))
        || exceeds(count(values, |value| (value < then.min) | (value > then.max)), 2.0 / (known_then + 1.0), LARGE)
        // A change of unit can also crowd the numbers into one end of the old range, where at most
        // a tenth of them were.
        || exceeds(count(values, |value| value < low).max(count(values, |value| value > high)), 0.1, 0.5);
    has_moved.then(|| match holds_dates {
        true => "holds other dates than in training".into(),
        false => format!(
            "runs from {} to {}, against {} to {} in training",
            short(now.min),
            short(now.max),
            short(then.min),
            short(then.max)
        ),
    })
}

fn count(values: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    vectorized(
        #[inline(always)]
        || values.iter().filter(|&&value| test(value)).count() as f64,
    )
}

/// A number to six digits.
fn short(number: f64) -> String {
    exact(format!("{number:.5e}").parse().unwrap_or(number))
}
