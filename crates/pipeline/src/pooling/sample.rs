//! The rows that a pooling is fitted to.

use nominal_core::{Code, Scores};

/// A fit reads about this many of each member's scores at most. Its few parameters need no more.
const MOST_SCORES: usize = 60_000;
/// With many classes, it still reads this many rows for each.
const ROWS_PER_CLASS: usize = 100;

pub(super) struct Sample {
    pub(super) rows: Vec<u32>,
    pub(super) labels: Vec<Code>,
    /// Each row stands for those like it that were passed over.
    pub(super) weights: Vec<f64>,
}

impl Sample {
    /// Takes every row, if they are few. Otherwise half of the draws go to rows in proportion to how
    /// wrong the members are about them, which keeps a rare class, and the other half go evenly.
    pub(super) fn draw(members: &[&Scores], labels: &[Code], weights: Option<&[f64]>) -> Sample {
        let classes = members[0].classes();
        let most = (MOST_SCORES / classes).max(ROWS_PER_CLASS * classes);
        let error = |row: usize| -> f64 {
            members.iter().map(|scores| 1.0 - scores.row(row)[usize::from(labels[row])]).sum()
        };
        let errors = (0..labels.len()).map(error).sum::<f64>().max(f64::MIN_POSITIVE);
        let chance = |row| match labels.len() <= most {
            true => 1.0,
            false => most as f64 * (1.0 / labels.len() as f64 + error(row).max(0.0) / errors) / 2.0,
        };
        let mut sample = Sample { rows: Vec::new(), labels: Vec::new(), weights: Vec::new() };
        // A row is taken whenever the chances of its class's rows add up to another whole one.
        let mut owed = vec![0.5; classes];
        for (row, &label) in labels.iter().enumerate() {
            let (chance, owed) = (chance(row).min(1.0), &mut owed[usize::from(label)]);
            *owed += chance;
            if *owed >= 1.0 {
                *owed -= 1.0;
                sample.rows.push(row as u32);
                sample.labels.push(label);
                sample.weights.push(weights.map_or(1.0, |weights| weights[row]) / chance);
            }
        }
        // Only the ratios of the rows' own weights count, or their unit would set the pulls' strength.
        let total: f64 = sample.weights.iter().sum();
        sample
            .weights
            .iter_mut()
            .for_each(|weight| *weight = *weight / total * labels.len() as f64);
        sample
    }
}
