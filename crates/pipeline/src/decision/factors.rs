//! Tunes a factor for each class's score, one class at a time.

use metrics::{Goal, Tally};
use nominal_core::{Code, Scores};

/// No factor is further than this from 1, either way.
const REACH: f64 = 1e4;

/// The factors that divide each probability by its class's prior, which is the best rule for balanced
/// accuracy. A class without rows is not favoured.
pub(super) fn against(priors: &[f64]) -> Vec<f64> {
    let largest = priors.iter().copied().fold(0.0, f64::max);
    priors
        .iter()
        .map(|&prior| if prior > 0.0 { (largest / prior).min(1e100) } else { 1.0 })
        .collect()
}

pub(super) fn tune(scores: &Scores, labels: &[Code], goal: Goal) -> Vec<f64> {
    let classes = scores.classes();
    let mut factors = vec![1.0; classes];
    // With two classes one factor says it all. With more, a second round settles their interplay.
    let turns: Vec<usize> = match classes {
        2 => vec![goal.positive.into()],
        _ => (0..classes).chain(0..classes).collect(),
    };
    for class in turns {
        factors[class] = best_factor(scores, labels, goal, &factors, class);
    }
    factors
}

/// Sweeps the factor of `class` upwards through every value at which a prediction changes.
fn best_factor(scores: &Scores, labels: &[Code], goal: Goal, factors: &[f64], class: usize) -> f64 {
    let mut tally = Tally::new(factors.len());
    // The factor at which a row turns to `class`, its label, and its prediction until then.
    let mut turns: Vec<(f64, Code, Code)> = Vec::new();
    for (row, &label) in scores.iter().zip(labels) {
        let others = (0..factors.len()).filter(|&other| other != class);
        let scaled = others.map(|other| (other as Code, row[other] * factors[other]));
        let (rival, lead) =
            scaled.fold((0, -1.0), |best, next| if next.1 > best.1 { next } else { best });
        let turn = lead / row[class];
        tally.add(label, if turn <= 1.0 / REACH { class as Code } else { rival });
        if turn > 1.0 / REACH && turn < REACH {
            turns.push((turn, label, rival));
        }
    }
    turns.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

    let current = factors[class];
    let (mut best, mut record) = (current, f64::MIN);
    let mut consider = |tally: &Tally, low: Option<f64>, high: Option<f64>| {
        let factor = match (low, high) {
            _ if low.is_none_or(|low| low * 1.001 < current)
                && high.is_none_or(|high| current * 1.001 < high) =>
            {
                current
            }
            (Some(low), Some(high)) => (low * high).sqrt(),
            (Some(low), None) => low * 2.0,
            (None, high) => high.unwrap_or(current) / 2.0,
        };
        let Some(figure) = tally.value_of(goal.metric(), goal) else { return };
        let figure = goal.metric().merit(figure);
        let change = |factor: f64| (factor / current).max(current / factor);
        // Of equally good factors, the smallest change is the safest.
        if figure > record + 1e-12 || (figure > record - 1e-12 && change(factor) < change(best)) {
            (best, record) = (factor, figure);
        }
    };
    let mut low = None;
    // Turns that differ only by rounding are one turn.
    for same in turns.chunk_by(|a, b| b.0 <= a.0 * (1.0 + 1e-9)) {
        consider(&tally, low, Some(same[0].0));
        same.iter().for_each(|&(_, label, rival)| tally.change(label, rival, class as Code));
        low = Some(same[same.len() - 1].0);
    }
    consider(&tally, low, None);
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use metrics::Metric;

    fn tuned(rare_scores: &[f64], labels: &[Code]) -> (Vec<f64>, Vec<Code>) {
        let scores = Scores::new(2, rare_scores.iter().flat_map(|&s| [1.0 - s, s]).collect());
        let factors = tune(&scores, labels, Goal::of(Metric::BalancedAccuracy, 1));
        let predicted = scores.rescaled(&factors).predicted();
        (factors, predicted)
    }

    #[test]
    fn the_cut_moves_to_between_the_classes() {
        // The rows turn at factors 9, 4, 1.5 and 1.5; the best range is 1.5 to 4.
        let (factors, predicted) = tuned(&[0.0, 0.1, 0.2, 0.4, 0.4], &[0, 0, 0, 1, 1]);
        assert!((factors[1] - 6f64.sqrt()).abs() < 1e-9, "{factors:?}");
        assert_eq!(predicted, [0, 0, 0, 1, 1]);
    }

    #[test]
    fn scores_that_are_already_best_stay() {
        assert_eq!(tuned(&[0.1, 0.3, 0.9], &[0, 0, 1]).0, [1.0, 1.0]);
    }

    #[test]
    fn each_of_several_classes_gets_a_factor() {
        let scores = Scores::new(3, vec![0.9, 0.05, 0.05, 0.6, 0.3, 0.1, 0.7, 0.1, 0.2]);
        let factors = tune(&scores, &[0, 1, 2], Goal::of(Metric::Accuracy, 2));
        assert_eq!(scores.rescaled(&factors).predicted(), [0, 1, 2]);
    }
}
