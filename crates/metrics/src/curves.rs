use nominal_core::Code;

use crate::{Mark, Metric};

/// The ROC and precision-recall curves of one class against the rest, and their areas.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    /// The area under the ROC curve. Tied scores count as half right.
    pub roc_auc: f64,
    /// Average precision.
    pub pr_auc: f64,
    /// The true positive rate at each of [`Curves::STEPS`] + 1 even steps of the false positive rate.
    pub roc: Vec<f64>,
    /// Precision at the same steps of recall.
    pub precision: Vec<f64>,
}

impl Curves {
    /// The steps from 0 to 1 at which a curve is kept.
    pub const STEPS: usize = 100;

    /// The curves of the `positive` class among `marks`.
    pub fn of(marks: &[Mark], positive: Code) -> Option<Curves> {
        Curves::new(marks.iter().map(|mark| (mark.score, mark.label == positive)).collect())
    }

    /// From each row's score and whether it is positive. Both kinds of row are needed.
    pub fn new(rows: Vec<(f64, bool)>) -> Option<Curves> {
        let corners = corners(rows);
        let (negatives, positives) = corners[corners.len() - 1];
        if negatives == 0.0 || positives == 0.0 {
            return None;
        }
        let sides = || corners.iter().zip(&corners[1..]);
        let precision = |&(wrong, right): &(f64, f64)| right / (right + wrong);
        let steps = |whole: f64| {
            (0..=Curves::STEPS).map(move |step| whole * step as f64 / Curves::STEPS as f64)
        };
        let roc = steps(negatives).map(|wrong| height_at(&corners, wrong) / positives);
        let reaching =
            |right: f64| &corners[corners.partition_point(|corner| corner.1 < right.max(1.0))];
        Some(Curves {
            roc_auc: sides().map(|(a, b)| (b.0 - a.0) * (a.1 + b.1)).sum::<f64>()
                / (2.0 * negatives * positives),
            pr_auc: sides().map(|(a, b)| (b.1 - a.1) * precision(b)).sum::<f64>() / positives,
            roc: roc.collect(),
            precision: steps(positives).map(reaching).map(precision).collect(),
        })
    }

    /// One of the two areas.
    pub fn area(&self, metric: Metric) -> f64 {
        if metric == Metric::RocAuc { self.roc_auc } else { self.pr_auc }
    }

    /// The mean of each figure.
    pub fn mean(all: &[Curves]) -> Option<Curves> {
        let mean = |figure: &dyn Fn(&Curves) -> f64| {
            all.iter().map(figure).sum::<f64>() / all.len() as f64
        };
        (!all.is_empty()).then(|| Curves {
            roc_auc: mean(&|one| one.roc_auc),
            pr_auc: mean(&|one| one.pr_auc),
            roc: (0..=Curves::STEPS).map(|step| mean(&|one| one.roc[step])).collect(),
            precision: (0..=Curves::STEPS).map(|step| mean(&|one| one.precision[step])).collect(),
        })
    }
}

/// The false and true positives so far, from none, after each run of equal scores from the highest.
pub(crate) fn corners(mut rows: Vec<(f64, bool)>) -> Vec<(f64, f64)> {
    rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut corners = vec![(0.0, 0.0)];
    for same in rows.chunk_by(|a, b| a.0 == b.0) {
        let found = same.iter().filter(|row| row.1).count();
        let (wrong, right) = corners[corners.len() - 1];
        corners.push((wrong + (same.len() - found) as f64, right + found as f64));
    }
    corners
}

/// The height at `x` of the line through `corners`, which start at zero. Where it rises straight
/// up, this is the top.
pub(crate) fn height_at(corners: &[(f64, f64)], x: f64) -> f64 {
    let next = corners.partition_point(|corner| corner.0 <= x);
    let a = corners[next - 1];
    corners.get(next).map_or(a.1, |b| a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0))
}
