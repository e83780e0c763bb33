//! Chooses the score above which a row is flagged, for a cost, a recall, a precision or a share.

use metrics::{Aim, Goal};
use nominal_core::{Code, Notice, Scores};

use crate::pooling::Pooling;

/// With this many positive rows, their labels and a smooth curve through them count equally. The
/// cut that happens to be best on a few dozen labels is mostly noise.
const POSITIVES_TO_TRUST: f64 = 100.0;
/// A precision counted on fewer flagged rows than this says little.
const FEWEST_FLAGGED: f64 = 10.0;

/// What one cut does to the rows.
#[derive(Clone, Copy)]
struct Cut {
    above: f64,
    flagged: f64,
    found: f64,
    /// `found`, drawn toward what the rows' probabilities would have.
    expected: f64,
}

/// Both kinds of row must be among `labels`.
pub(super) fn choose(
    goal: Goal,
    scores: &Scores,
    labels: &[Code],
    are_probabilities: bool,
    notices: &mut Vec<Notice>,
) -> f64 {
    if let (Aim::Cost { miss, alarm }, true) = (goal.aim, are_probabilities) {
        return alarm / (alarm + miss);
    }
    let cuts = every_cut(scores, labels, goal.positive);
    let all = cuts[cuts.len() - 1];
    let least = |cuts: &[Cut], loss: &dyn Fn(&Cut) -> f64| {
        *cuts.iter().min_by(|a, b| loss(a).total_cmp(&loss(b))).expect("there is a cut")
    };
    let mut falls_short = |wanted: String, cut: Cut| {
        let text = format!(
            "No cut {wanted} on held-out rows. The nearest flags {:.1}% of them, with a precision of \
             {:.2} and a recall of {:.2}, and is the one used.",
            100.0 * cut.flagged / all.flagged,
            cut.found / cut.flagged,
            cut.found / all.found
        );
        notices.push(Notice::new("goal-not-met", text));
    };
    let cut = match goal.aim {
        Aim::Cost { miss, alarm } => {
            least(&cuts, &|cut| alarm * (cut.flagged - cut.expected) - miss * cut.expected)
        }
        Aim::Recall(recall) => {
            // A new positive row outscores the k-th best of n with a chance of k / (n + 1).
            let needed = (recall * (all.found + 1.0) - 1e-9).min(all.found);
            let cut = *cuts[1..].iter().find(|cut| cut.found >= needed).unwrap_or(&all);
            if cut.flagged == all.flagged {
                falls_short(
                    format!("short of flagging every row finds {recall} of the positive rows"),
                    cut,
                );
            }
            cut
        }
        Aim::Precision(precision) => {
            let fewest = FEWEST_FLAGGED.min(all.found);
            let cuts = &cuts[cuts.partition_point(|cut| cut.flagged < fewest)..];
            let reaches =
                |cut: &&Cut| cut.found.min(cut.expected) >= precision * cut.flagged - 1e-9;
            let by_count = || cuts.iter().rfind(|cut| cut.found >= precision * cut.flagged - 1e-9);
            cuts.iter().rfind(reaches).or_else(by_count).copied().unwrap_or_else(|| {
                let cut = least(cuts, &|cut| -cut.found / cut.flagged);
                falls_short(format!("reaches a precision of {precision}"), cut);
                cut
            })
        }
        Aim::Flag(share) => {
            let miss = |cut: &Cut| (cut.flagged - share * all.flagged).abs();
            let cut = least(&cuts[1..], &miss);
            // Rows with one score are flagged together, and a tree has few scores.
            if miss(&cut) > 1.0 + 0.1 * share * all.flagged {
                falls_short(format!("flags {:.1}% of the rows", 100.0 * share), cut);
            }
            cut
        }
        Aim::Metric(_) => unreachable!("a metric is met by factors"),
    };
    cut.above
}

/// The cuts between each two different scores, from flagging no row to flagging all.
fn every_cut(scores: &Scores, labels: &[Code], positive: Code) -> Vec<Cut> {
    let against_rest = scores.of_class(positive).flat_map(|score| [(1.0 - score).max(0.0), score]);
    let against_rest = Scores::new(2, against_rest.collect());
    let labels: Vec<Code> = labels.iter().map(|&label| (label == positive).into()).collect();
    let chances = Pooling::fit(&[&against_rest], &labels, None).apply(&[&against_rest]);
    let rows = against_rest.of_class(1).zip(chances.of_class(1)).zip(&labels);
    let mut rows: Vec<_> =
        rows.map(|((score, chance), &label)| (score, chance, f64::from(label))).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));

    let positives: f64 = rows.iter().map(|row| row.2).sum();
    let trust = positives / (positives + POSITIVES_TO_TRUST);
    // No score is above 2, and every score is above -1.
    let mut cut = Cut { above: 2.0, flagged: 0.0, found: 0.0, expected: 0.0 };
    let mut cuts = vec![cut];
    for (at, &(score, chance, label)) in rows.iter().enumerate() {
        cut.flagged += 1.0;
        cut.found += label;
        cut.expected += trust * label + (1.0 - trust) * chance;
        match rows.get(at + 1) {
            // Scores that differ only by rounding are one score.
            Some(next) if score - next.0 <= 1e-12 * score => {}
            Some(next) => cuts.push(Cut { above: score.midpoint(next.0), ..cut }),
            None => cuts.push(Cut { above: -1.0, ..cut }),
        }
    }
    cuts
}
