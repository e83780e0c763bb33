//! Signs that a table leaks its classes in ways that cross-validation cannot undo.

use neighbours::Search;
use nominal_core::split::originals;
use nominal_core::text::quoted;
use nominal_core::{Code, Column, Notice, Remedy, Table, distinct_rows};
use oversample::Precision;
use rayon::prelude::*;

use metrics::{Goal, Metric, Tally};

/// Below this many rows, a pattern in a class or a table is as likely to be chance.
const FEWEST_ROWS: usize = 20;

pub(crate) fn warnings(table: &Table, positive: Code) -> Vec<Notice> {
    let classes: Vec<_> = table.schema().classes.iter().zip(table.rows_by_class()).collect();
    let classes: Vec<_> =
        classes.into_iter().filter(|(_, rows)| rows.len() >= FEWEST_ROWS).collect();
    let sign = copies(table, &classes).or_else(|| interpolations(table, &classes));
    let oversampled = sign.map(|sign| {
        Notice::new("already-oversampled", format!(
            "The table looks as if it was already oversampled: {sign}. If so, the class shares are not the \
             real ones, test rows may have relatives in training, and the figures mislead; compare the original table instead."
        ))
    });
    // A row's copy would vouch for each of its cells.
    let originals =
        originals(table).map(|of| table.select(&table.rows_where(|it| of[it] as usize == it)));
    let table = originals.as_ref().unwrap_or(table);
    let columns = table.schema().features.par_iter().zip(table.columns());
    let giveaways = columns.filter(|(_, column)| gives_away(column, table.labels(), positive)).map(
        |(feature, _)| {
            let text =
                format!("Column {} alone all but gives the class away.", quoted(&feature.name));
            let remedy =
                Remedy::new("If it is only known once the class is", "ignore").to([&feature.name]);
            Notice::new("column-gives-class-away", text).remedy(remedy)
        },
    );
    oversampled.into_iter().chain(giveaways.collect::<Vec<_>>()).collect()
}

type Class<'a> = (&'a String, Vec<u32>);

/// The classes with the most and the least of some share, as their positions.
fn extremes(shares: &[f64]) -> Option<(usize, usize)> {
    let order = |a: &usize, b: &usize| shares[*a].total_cmp(&shares[*b]);
    Some(((0..shares.len()).max_by(order)?, (0..shares.len()).min_by(order)?))
}

/// Nominal tables repeat rows by nature, so a class must repeat far more than another does.
fn copies(table: &Table, classes: &[Class]) -> Option<String> {
    let first = distinct_rows(table.columns());
    let repeated = |(_, rows): &Class| {
        let mut distinct: Vec<u32> = rows.iter().map(|&row| first[row as usize]).collect();
        distinct.sort_unstable();
        distinct.dedup();
        1.0 - distinct.len() as f64 / rows.len() as f64
    };
    let shares: Vec<f64> = classes.iter().map(repeated).collect();
    let (most, least) = extremes(&shares)?;
    let sizes = [most, least].map(|class| classes[class].1.len() as f64);
    let is_balanced = (sizes[0] - sizes[1]).abs() <= 0.1 * sizes[1];
    let stands_out = if is_balanced {
        1.0 - shares[most] < 0.7 * (1.0 - shares[least])
    } else {
        // A larger class repeats more by nature too.
        sizes[0] < sizes[1] && shares[most] > 0.3 && shares[least] < 0.1
    };
    stands_out.then(|| contrast("repeat another", classes, &shares, most, least))
}

/// SMOTE's rows lie on straight lines between real ones, which real rows seldom do.
fn interpolations(table: &Table, classes: &[Class]) -> Option<String> {
    let numeric = table.columns().iter().filter_map(|column| match column {
        Column::Numeric(values) => {
            let sample: Vec<f64> = sample(values).collect();
            Some((&values[..], Precision::of(&sample).step()))
        }
        Column::Nominal(_) => None,
    });
    let numeric: Vec<(&[f64], f64)> = numeric.collect();
    if numeric.len() < 3 {
        return None;
    }
    let search = Search::default().k(20).ok()?;
    let in_line = |(_, rows): &Class| {
        let sample: Vec<u32> = sample(rows).collect();
        let near = search.among(table, &sample, rows);
        let lies_in_line = |&(&row, near): &(&u32, &[u32])| {
            let mut pairs = (0..near.len()).flat_map(|a| (0..a).map(move |b| (near[a], near[b])));
            pairs.any(|(a, b)| lies_between(&numeric, [row, a, b]))
        };
        sample.iter().zip(near.iter()).filter(lies_in_line).count() as f64 / sample.len() as f64
    };
    let shares: Vec<f64> = classes.iter().map(in_line).collect();
    let (most, least) = extremes(&shares)?;
    let stands_out = classes[most].1.len() >= 50 && shares[most] > 0.15 + 2.0 * shares[least];
    stands_out.then(|| contrast("lie in line with two others", classes, &shares, most, least))
}

/// At most 200 of `items`, evenly spaced.
fn sample<T: Copy>(items: &[T]) -> impl Iterator<Item = T> {
    items.iter().copied().step_by(items.len().div_ceil(200))
}

/// Whether the first row is a point between the other two, rounded to each column's step, and so
/// many steps from both that this is no accident.
fn lies_between(columns: &[(&[f64], f64)], rows: [u32; 3]) -> bool {
    // The shares of the way from one end to the other that fit every column so far.
    let (mut least, mut most) = (0.0f64, 1.0f64);
    // Roughly, the odds against a row fitting by chance.
    let (mut odds, mut longest) = (1.0, 1.0f64);
    for &(values, step) in columns {
        let [x, a, b] = rows.map(|row| values[row as usize]);
        if (x + a + b).is_nan() || (x == a && x == b) {
            continue;
        }
        // Rounding moves a cell by half a step at most. The rest allows for single precision.
        let slack = 0.501 * step + 1e-5 * (b - a).abs();
        let [first, second] = [-slack, slack].map(|slack| (x + slack - a) / (b - a));
        (least, most) = (least.max(first.min(second)), most.min(first.max(second)));
        if least > most {
            return false;
        }
        let room = 1.0 + (x - a).abs().min((x - b).abs()) / slack;
        (odds, longest) = (odds * room, longest.max(room));
    }
    // One column only says how far along the row lies.
    odds / longest >= 25.0
}

fn contrast(what: &str, classes: &[Class], shares: &[f64], most: usize, least: usize) -> String {
    let [(most, high), (least, low)] =
        [most, least].map(|class| (quoted(classes[class].0), 100.0 * shares[class]));
    format!("{high:.0}% of the rows of class {most} {what}, against {low:.0}% in class {least}")
}

/// Guesses whether each row is positive from the other rows with its value, or from the next
/// nearest number if there are none, and asks whether that is almost always right.
fn gives_away(column: &Column, labels: &[Code], positive: Code) -> bool {
    let value = |row: usize| match column {
        Column::Nominal(codes) => f64::from(codes[row]),
        Column::Numeric(values) if values[row].is_nan() => f64::INFINITY,
        Column::Numeric(values) => values[row],
    };
    let mut cells: Vec<(f64, bool)> =
        labels.iter().enumerate().map(|(row, &label)| (value(row), label == positive)).collect();
    cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    // Each value, with its rows and how many of them are positive.
    let runs = cells.chunk_by(|a, b| a.0 == b.0);
    let runs: Vec<_> =
        runs.map(|run| (run[0].0, run.len(), run.iter().filter(|cell| cell.1).count())).collect();

    let mut tally = Tally::new(2);
    for (at, &(value, rows, positives)) in runs.iter().enumerate() {
        let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| runs.get(other));
        let nearest = beside.min_by(|a, b| (a.0 - value).abs().total_cmp(&(b.0 - value).abs()));
        for is_positive in (0..rows).map(|row| row < positives) {
            let (voters, yes) = match nearest {
                Some(&(_, voters, yes)) if rows == 1 && matches!(column, Column::Numeric(_)) => {
                    (voters, yes)
                }
                _ => (rows - 1, positives - usize::from(is_positive)),
            };
            tally.add(is_positive.into(), (2 * yes > voters).into());
        }
    }
    let figure = tally.value_of(Metric::BalancedAccuracy, Goal::of(Metric::BalancedAccuracy, 1));
    labels.len() >= FEWEST_ROWS && figure.is_some_and(|figure| figure >= 0.97)
}
