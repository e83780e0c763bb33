//! The two areas, with their leave-one-out jackknife in one pass over the sorted scores.

use nominal_core::Code;

use crate::{Mark, Metric};

/// The rows that share one score.
struct Level<'a> {
    rows: &'a [(f64, u32)],
    positives: f64,
    /// The rows with this score or a higher one.
    flagged: f64,
    /// The positive rows among those.
    found: f64,
}

impl Level<'_> {
    fn negatives(&self) -> f64 {
        self.rows.len() as f64 - self.positives
    }
}

/// ROC AUC or average precision, and how far it falls without each row. Both kinds of row are needed.
pub(crate) fn area_and_influence(
    metric: Metric,
    marks: &[Mark],
    positive: Code,
) -> Option<(f64, Vec<f64>)> {
    let is_positive = |row: u32| marks[row as usize].label == positive;
    let mut order: Vec<(f64, u32)> = marks.iter().map(|mark| mark.score).zip(0..).collect();
    order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let levels = order.chunk_by(|a, b| a.0 == b.0).scan((0.0, 0.0), |(flagged, found), rows| {
        let positives = rows.iter().filter(|row| is_positive(row.1)).count() as f64;
        (*flagged, *found) = (*flagged + rows.len() as f64, *found + positives);
        Some(Level { rows, positives, flagged: *flagged, found: *found })
    });
    let levels: Vec<Level> = levels.collect();
    let all = levels.last()?;
    let (positives, negatives) = (all.found, all.flagged - all.found);
    if positives == 0.0 || negatives == 0.0 {
        return None;
    }
    let (area, by_level) = match metric {
        Metric::RocAuc => roc(&levels, positives, negatives),
        _ => average_precision(&levels, positives),
    };
    let mut rows = vec![0.0; marks.len()];
    for (level, falls) in levels.iter().zip(by_level) {
        for &(_, row) in level.rows {
            rows[row as usize] = falls[usize::from(is_positive(row))];
        }
    }
    Some((area, rows))
}

/// The area, and at each level its fall without a negative row and without a positive one.
type Jackknife = (f64, Vec<[f64; 2]>);

/// A row's placement is the share of the other kind that it is ranked rightly against (DeLong).
fn roc(levels: &[Level], positives: f64, negatives: f64) -> Jackknife {
    let of_negative = |level: &Level| (level.found - level.positives / 2.0) / positives;
    let of_positive =
        |level: &Level| 1.0 - (level.flagged - level.found - level.negatives() / 2.0) / negatives;
    let area = levels.iter().map(|at| at.positives * of_positive(at)).sum::<f64>() / positives;
    let fall = |placement: f64, rows: f64| (placement - area) / (rows - 1.0).max(1.0);
    let falls = |level| [fall(of_negative(level), negatives), fall(of_positive(level), positives)];
    (area, levels.iter().map(falls).collect())
}

/// Leaving a row out changes the precision at its own level and at every lower one.
fn average_precision(levels: &[Level], positives: f64) -> Jackknife {
    let sum: f64 = levels.iter().map(|at| at.positives * at.found / at.flagged).sum();
    let area = sum / positives;
    let (mut falls, mut changes) = (vec![[0.0; 2]; levels.len()], [0.0; 2]);
    for (level, falls) in levels.iter().zip(&mut falls).rev() {
        let precision = level.found / level.flagged;
        let without = [0.0, 1.0].map(|lost| (level.found - lost) / (level.flagged - 1.0).max(1.0));
        changes = [0, 1].map(|kind| changes[kind] + level.positives * (without[kind] - precision));
        falls[0] = -changes[0] / positives;
        if positives > 1.0 {
            falls[1] = area - (sum + changes[1] - without[1]) / (positives - 1.0);
        }
    }
    (area, falls)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Curves;

    #[test]
    fn each_influence_is_what_leaving_the_row_out_changes() {
        let mark = |row: u16| {
            let score = f64::from(row * 7 % 11) / 10.0 + f64::from(row == 3) / 4.0;
            Mark::new(row.is_multiple_of(3).into(), &[1.0 - score, score], 0, 1)
        };
        let marks: Vec<Mark> = (0..25).map(mark).collect();
        for metric in [Metric::RocAuc, Metric::PrAuc] {
            let without = |left_out: usize| {
                let kept = marks.iter().enumerate().filter(|&(row, _)| row != left_out);
                let curves = Curves::new(kept.map(|(_, it)| (it.score, it.label == 1)).collect());
                curves.unwrap().area(metric)
            };
            let (area, rows) = area_and_influence(metric, &marks, 1).unwrap();
            assert!((area - without(usize::MAX)).abs() < 1e-12);
            for (row, fall) in rows.iter().enumerate() {
                assert!((area - without(row) - fall).abs() < 1e-12, "{metric}, row {row}");
            }
        }
    }
}
