use nominal_core::{Code, Scores};

/// Log loss clips scores to this far from 0 and 1, so that one sure mistake is not infinite.
const CLIP: f64 = 1e-4;

/// All that the metrics need to know of one tested row, however many classes there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// Its true class.
    pub label: Code,
    /// The class that was decided.
    pub decided: Code,
    /// Its score for the positive class.
    pub score: f64,
    /// Its term of the log loss.
    pub log_loss: f64,
    /// Its term of the Brier score.
    pub brier: f64,
}

impl Mark {
    /// Marks a row that has these `scores`, one for each class.
    pub fn new(label: Code, scores: &[f64], decided: Code, positive: Code) -> Mark {
        let errors = (0..).zip(scores).map(|(class, score)| score - f64::from(class == label));
        let squares: f64 = errors.map(|error| error * error).sum();
        Mark {
            label,
            decided,
            score: scores[usize::from(positive)],
            log_loss: log_loss(scores[usize::from(label)]),
            brier: if scores.len() == 2 { squares / 2.0 } else { squares },
        }
    }

    /// Marks each row.
    pub fn each(labels: &[Code], scores: &Scores, decided: &[Code], positive: Code) -> Vec<Mark> {
        let rows = labels.iter().zip(scores.iter()).zip(decided);
        rows.map(|((&label, row), &decided)| Mark::new(label, row, decided, positive)).collect()
    }
}

/// The loss of a row whose true class has this score.
pub(crate) fn log_loss(score: f64) -> f64 {
    -libm::log(score.clamp(CLIP, 1.0 - CLIP))
}
