//! The verdict on the methods that ran with one model.

use experiments::{Aim, Comparison, Metric, Outcome, Pick, Skill};
use metrics::Difference;

use super::phrases::{figures, listing, nothing_of_use, pipeline, sentences, shortcoming};
use crate::findings::{Findings, in_a_sentence};
use crate::study::{cause, p_in_a_sentence};

/// Which method to use with one model.
pub(crate) fn of_model(findings: &Findings) -> String {
    let Findings { comparison, verdict } = *findings;
    let (model, words, baseline) =
        (&verdict.model, comparison.metric.in_words(), findings.baseline());
    let rival = in_a_sentence(&baseline.method);
    if let Some(error) = &baseline.error {
        let what = if baseline.method == "none" { "which".into() } else { format!("as {rival}") };
        return format!(
            "No verdict for {model}, {what} failed: {}.",
            cause(error).trim_end_matches('.')
        );
    }
    let winner = verdict.winner.as_ref().and_then(|winner| findings.named(winner));
    let finding = if let Some((winner, Some(gain))) = winner.map(|it| (it, it.difference)) {
        let moves = if comparison.metric.is_loss() { "lowers" } else { "raises" };
        let beside =
            if baseline.method == "none" { String::new() } else { format!("beside {rival}, ") };
        let method = in_a_sentence(&winner.method);
        sentences([
            Some(format!(
                "With {model}, {method} is best: {beside}it {moves} {words} by {}.",
                size(&gain)
            )),
            Some(trade_off(baseline, winner)),
            listing(
                &format!("Also clearly better than {rival}, and perhaps as good"),
                &verdict.also_better,
            ),
        ])
    } else {
        sentences([without_winner(findings), Some(fallback(findings))])
    };
    let passed_over = verdict.passed_over.iter().filter_map(|it| findings.named(it));
    let passed_over = passed_over.map(|outcome| {
        let (method, fault) = (&outcome.method, shortcoming(comparison, outcome)?);
        Some(format!("{method} scores better than {rival}, but {fault}."))
    });
    let calibration = verdict.pick.as_ref().and_then(calibration);
    sentences(
        [Some(finding)].into_iter().chain(passed_over).chain([calibration, one_sided(comparison)]),
    )
}

fn without_winner(findings: &Findings) -> Option<String> {
    let (model, metric) = (&findings.verdict.model, findings.comparison.metric);
    let (words, rival) = (metric.in_words(), in_a_sentence(&findings.baseline().method));
    let gains = findings.tested().filter(|(_, change)| metric.merit(change.mean) > 0.0);
    let largest = gains.reduce(|a, b| if b.1.mean.abs() > a.1.mean.abs() { b } else { a });
    let none = format!("With {model}, no method clearly beats {rival} on {words}");
    match largest {
        _ if !findings.verdict.passed_over.is_empty() => {
            Some(format!("With {model}, no method can be recommended over {rival} on {words}."))
        }
        Some((nearest, gain)) => Some(format!(
            "{none}. The largest gain, from {}, is {}, which may be chance.",
            in_a_sentence(&nearest.method),
            size(&gain)
        )),
        None if findings.tested().next().is_some() => Some(format!("{none}: none scored better.")),
        None if findings.honest().count() > 1 && findings.baseline().mean(metric).is_none() => {
            Some(format!(
                "With {model}, no method can be tested, since {rival} has no {words} here."
            ))
        }
        None => None,
    }
}

/// What to train, if anything, where no method won.
fn fallback(findings: &Findings) -> String {
    let Findings { comparison, verdict } = *findings;
    let (model, baseline) = (&verdict.model, findings.baseline());
    let Some(picked) = verdict.pick.as_ref().and_then(|pick| findings.named(&pick.method)) else {
        return nothing_of_use(comparison, findings.honest().collect(), &format!("with {model}"));
    };
    let name = pipeline(picked);
    let instead = shortcoming(comparison, baseline).filter(|_| picked.method != baseline.method);
    let caveat =
        match (picked.standing.map(|it| it.skill), shortcoming(comparison, picked), instead) {
            (Some(Skill::Clear), Some(fault), _) => Some(format!("It {fault}.")),
            (_, Some(fault), _) => {
                Some(format!("It {fault}, so it is not recommended, except to try on new rows."))
            }
            (_, None, Some(fault)) => Some(format!(
                "It is the one to use, as {} {fault}.",
                in_a_sentence(&baseline.method)
            )),
            (_, None, None) => None,
        };
    sentences([Some(format!("{name} has {}.", figures(comparison, picked))), caveat])
}

fn size(gain: &Difference) -> String {
    let p = p_in_a_sentence(gain.p_holm);
    let [low, high] = if gain.mean < 0.0 { [-gain.high, -gain.low] } else { [gain.low, gain.high] };
    format!(
        "{:.3} (95% interval {low:+.3} to {high:+.3}; {p} after Holm's correction)",
        gain.mean.abs()
    )
}

/// A remedy usually buys recall with precision, which one metric can hide.
fn trade_off(baseline: &Outcome, best: &Outcome) -> String {
    let change = |metric| match [baseline, best].map(|outcome| outcome.mean(metric)) {
        [Some(before), Some(after)] => format!("goes from {before:.2} to {after:.2}"),
        [None, Some(after)] => {
            format!("is {after:.2}, where {} flags no row", in_a_sentence(&baseline.method))
        }
        [_, None] => "is undefined".into(),
    };
    let [recall, precision] = [Metric::Recall, Metric::Precision].map(change);
    format!("The positive class's recall {recall}, and its precision {precision}.")
}

fn calibration(pick: &Pick) -> Option<String> {
    let (method, calibrated) = (&pick.method, pick.calibrated.as_ref()?);
    Some(match pick.calibrates {
        true => format!(
            "Scores after {method} are not probabilities, so train it as {calibrated}, which decides as well."
        ),
        false => format!(
            "Scores after {method} are not probabilities. Those of {calibrated} are, but it decides differently."
        ),
    })
}

fn one_sided(comparison: &Comparison) -> Option<String> {
    let rule = match comparison.aim {
        Aim::Metric(Metric::Recall) => "everyone",
        Aim::Metric(Metric::Specificity) => "no one",
        _ => return None,
    };
    Some(format!(
        "Flagging {rule} has a {} of 1, so a pipeline counts as better than that only if its {} is.",
        comparison.metric.in_words(),
        comparison.yardstick.in_words()
    ))
}
