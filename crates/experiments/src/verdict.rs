use serde::Serialize;

use crate::{Metric, Outcome};
use metrics::significance::Difference;

/// Which method to use with one model on one table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The model, as typed.
    pub model: String,
    /// Of the methods that clearly beat doing nothing, the one that gains most.
    pub winner: Option<String>,
    /// The verdict in plain words.
    pub text: String,
    /// The command that trains the recommended model, for a caller to fill in.
    pub command: Option<String>,
}

impl Verdict {
    /// From one model's honest outcomes, of which the first does nothing.
    pub(crate) fn new(outcomes: &[Outcome], metric: Metric) -> Verdict {
        let (model, words) = (&outcomes[0].model, metric.in_words());
        let mut tested: Vec<(&Outcome, Difference)> =
            outcomes.iter().filter_map(|outcome| Some((outcome, outcome.difference?))).collect();
        tested.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        let (clear, unclear): (Vec<_>, Vec<_>) = tested
            .iter()
            .filter(|(_, gain)| gain.mean > 0.0)
            .partition(|(_, gain)| gain.is_clear());
        let figures = |gain: &Difference| {
            let p = if gain.p_holm < 0.001 {
                "p < 0.001".into()
            } else {
                format!("p = {:.3}", gain.p_holm)
            };
            format!(
                "{:.3} (95% interval {:+.3} to {:+.3}; {p} after Holm's correction)",
                gain.mean, gain.low, gain.high
            )
        };

        let text = if let Some(error) = &outcomes[0].error {
            format!("No verdict for {model}, which failed: {error}.")
        } else if let Some(((best, gain), others)) = clear.split_first() {
            let mut text = format!(
                "With {model}, {} is best: it raises {words} by {}.",
                best.method,
                figures(gain)
            );
            text += &trade_off(&outcomes[0], best).unwrap_or_default();
            if !others.is_empty() {
                let names: Vec<&str> = others.iter().map(|(outcome, _)| &*outcome.method).collect();
                text += &format!(
                    " Also clearly better than doing nothing, and perhaps as good: {}.",
                    names.join(", ")
                );
            }
            text
        } else if let Some((nearest, gain)) = unclear.first() {
            format!(
                "With {model}, no method clearly beats doing nothing on {words}. The largest gain, from {}, \
                 is {}, which may be chance.",
                nearest.method,
                figures(gain)
            )
        } else if !tested.is_empty() {
            format!(
                "With {model}, no method clearly beats doing nothing on {words}: none scored higher."
            )
        } else if outcomes[1..].iter().all(|outcome| outcome.error.is_some()) {
            format!("No verdict for {model}: no method ran beside doing nothing.")
        } else {
            format!(
                "No verdict for {model}: {words} is defined on too few folds. Try another --metric."
            )
        };
        let winner = clear.first().map(|(outcome, _)| outcome.method.clone());
        Verdict { model: model.clone(), winner, text, command: None }
    }
}

/// A remedy usually buys recall with precision, which one metric can hide.
fn trade_off(nothing: &Outcome, best: &Outcome) -> Option<String> {
    let change =
        |metric| Some(format!("from {:.2} to {:.2}", nothing.mean(metric)?, best.mean(metric)?));
    let precision = change(Metric::Precision).map(|change| format!(", and its precision {change}"));
    Some(format!(
        " The positive class's recall goes {}{}.",
        change(Metric::Recall)?,
        precision.unwrap_or_default()
    ))
}
