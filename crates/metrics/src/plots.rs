//! The points of a reliability plot and of a gains chart.

use nominal_core::Code;
use serde::{Deserialize, Serialize};

use crate::curves::{corners, height_at};
use crate::{Interval, Mark};

/// The rows whose score for the positive class lies in one tenth of the range from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    /// The rows in it.
    pub rows: f64,
    /// Their mean score.
    pub score: f64,
    /// The share of them that are positive, with the interval of independent rows.
    pub rate: Interval,
}

impl Bin {
    /// The bins that have rows, from low scores to high. Each of `repeats` tests the same rows, so a
    /// bin's rows are its mean over them.
    pub fn each(repeats: &[&[Mark]], positive: Code) -> Vec<Bin> {
        let mut bins = [[0.0; 3]; 10];
        for mark in repeats.iter().copied().flatten() {
            let bin = (1..10).filter(|&edge| mark.score > f64::from(edge) * 0.1).count();
            let [rows, scores, positives] = bins[bin];
            bins[bin] =
                [rows + 1.0, scores + mark.score, positives + f64::from(mark.label == positive)];
        }
        let bin = |[count, scores, positives]: [f64; 3]| {
            let rows = count / repeats.len() as f64;
            Bin { rows, score: scores / count, rate: Interval::of_share(positives / count, rows) }
        };
        bins.into_iter().filter(|bin| bin[0] > 0.0).map(bin).collect()
    }
}

/// What flagging the rows with the highest scores would find.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gain {
    /// The share of the rows that is flagged.
    pub flagged: f64,
    /// The share of the positive rows that is among them. Tied rows are flagged in a random order.
    pub found: f64,
}

impl Gain {
    /// A point for each whole percent from 0 to 100, or none if no row is positive.
    pub fn each(marks: &[Mark], positive: Code) -> Vec<Gain> {
        let mut corners =
            corners(marks.iter().map(|it| (it.score, it.label == positive)).collect());
        corners.iter_mut().for_each(|(flagged, found)| *flagged += *found);
        let (all, positives) = corners[corners.len() - 1];
        let gain = |percent: u8| {
            let flagged = f64::from(percent) / 100.0;
            Gain { flagged, found: height_at(&corners, flagged * all) / positives }
        };
        (0..=100).filter(|_| positives > 0.0).map(gain).collect()
    }
}
