//! The verdicts, in plain words.

use experiments::{
    Aim, Among, Attainment, Comparison, Metric, Outcome, Pick, Ranking, Skill, Standing,
};
use metrics::Difference;

use crate::findings::{Findings, in_a_sentence, span};
use crate::study::{Study, cause, figure, p_value};

const TRIVIAL: &str = "flagging everyone or no one";

/// A paragraph of a verdict, and the command that trains what it names.
pub(crate) struct Ruling {
    pub(crate) text: String,
    pub(crate) command: Option<String>,
}

impl Study {
    /// The verdict alone, in paragraphs: the one over all tables if there are several, or else that
    /// of each model and then the overall choice.
    pub fn verdict(&self) -> String {
        let mut paragraphs: Vec<String> = self.contests().map(over_tables).collect();
        if paragraphs.is_empty() {
            let rulings = self.comparisons.iter().flat_map(|table| self.rulings(table));
            paragraphs = rulings.map(|ruling| ruling.text).collect();
        }
        paragraphs.join("\n\n")
    }

    /// The rankings in which there is something to compare.
    pub(crate) fn contests(&self) -> impl Iterator<Item = &Ranking> {
        self.rankings.iter().filter(|ranking| ranking.ranks.len() > 1)
    }

    /// One for each model, and then the overall choice if there are several.
    pub(crate) fn rulings(&self, table: &Comparison) -> Vec<Ruling> {
        let has_choice = table.verdicts.len() > 1;
        let of_model = Findings::of(table).map(|findings| Ruling {
            text: of_model(&findings),
            command: self
                .train_command(table, findings.verdict.pick.as_ref())
                .filter(|_| !has_choice),
        });
        let command = self.train_command(table, table.best.as_ref().map(|best| &best.pick));
        of_model.chain(has_choice.then(|| Ruling { text: overall(table), command })).collect()
    }
}

fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn listing(opening: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{opening}: {}.", names.join(", ")))
}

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
            (_, Some(fault), _) => Some(format!("It {fault}, so it is not recommended.")),
            (_, None, Some(fault)) => Some(format!(
                "It is the one to use, as {} {fault}.",
                in_a_sentence(&baseline.method)
            )),
            (_, None, None) => None,
        };
    sentences([Some(format!("{name} has {}.", figures(comparison, picked))), caveat])
}

/// Why none of `outcomes` is recommended, and how near one came to the goal.
fn nothing_of_use(comparison: &Comparison, outcomes: Vec<&Outcome>, scope: &str) -> String {
    let words = comparison.metric.in_words();
    if outcomes.iter().all(|outcome| outcome.mean(comparison.metric).is_none()) {
        return format!(
            "Nothing is recommended {scope}, since {words} is undefined on these folds."
        );
    }
    let is_missed = |it: &&Outcome| it.standing.is_some_and(|it| it.goal == Attainment::Missed);
    let nearness = |it: &&Outcome| match comparison.aim {
        Aim::Recall(_) => it.mean(Metric::Recall).unwrap_or(0.0),
        Aim::Precision(_) => it.mean(Metric::Precision).unwrap_or(0.0),
        _ => -it.flagged.unwrap_or(1.0),
    };
    let nearest = outcomes.iter().copied().min_by(|a, b| nearness(b).total_cmp(&nearness(a)));
    match nearest.filter(|_| outcomes.iter().all(is_missed)) {
        Some(nearest) => format!(
            "Nothing meets the goal {scope}. The nearest is {}, which has {}.",
            pipeline(nearest),
            figures(comparison, nearest)
        ),
        None if outcomes.iter().any(is_missed) => {
            format!(
                "Nothing is recommended {scope}: what meets the goal is not clearly better than {TRIVIAL}."
            )
        }
        None => {
            format!("Nothing is recommended {scope}: nothing is clearly better than {TRIVIAL}.")
        }
    }
}

/// What keeps a pipeline from winning, as a predicate.
fn shortcoming(comparison: &Comparison, outcome: &Outcome) -> Option<String> {
    let Standing { skill, goal, .. } = outcome.standing?;
    match (skill, goal, comparison.aim) {
        (Skill::None, ..) => Some(format!("is no better than {TRIVIAL}")),
        (Skill::Unclear, ..) => Some(format!("is not clearly better than {TRIVIAL}")),
        (_, Attainment::Met, _) => None,
        (_, _, aim) => {
            let found = match aim {
                Aim::Recall(_) => format!("a recall of {}", figure(outcome.mean(Metric::Recall))),
                Aim::Precision(_) => {
                    format!("a precision of {}", figure(outcome.mean(Metric::Precision)))
                }
                _ => format!("{:.1}% of the rows flagged", 100.0 * outcome.flagged?),
            };
            let doubt = if goal == Attainment::Near { ", though that may be chance" } else { "" };
            Some(format!("misses the goal with {found}{doubt}"))
        }
    }
}

/// The one choice among all models.
pub(crate) fn overall(comparison: &Comparison) -> String {
    let chosen = comparison
        .best
        .as_ref()
        .and_then(|best| Some((best, comparison.outcome(&best.pick.model, &best.pick.method)?)));
    let Some((best, outcome)) = chosen else {
        let ran = Findings::of(comparison).flat_map(|findings| findings.honest());
        return nothing_of_use(comparison, ran.collect(), "with any model");
    };
    let others =
        best.as_good.iter().filter_map(|(model, method)| comparison.outcome(model, method));
    sentences([
        Some(format!(
            "Overall, the choice is {}, which has {}.",
            pipeline(outcome),
            figures(comparison, outcome)
        )),
        shortcoming(comparison, outcome).map(|fault| format!("It {fault}.")),
        listing("As good within the noise", &others.map(pipeline).collect::<Vec<_>>()),
    ])
}

fn pipeline(Outcome { model, method, .. }: &Outcome) -> String {
    if method == "none" { format!("{model} alone") } else { format!("{model} with {method}") }
}

/// The tested figure with its interval, then the positive class's recall and precision.
fn figures(comparison: &Comparison, outcome: &Outcome) -> String {
    let (tested, interval) = (comparison.metric, span(outcome.interval(comparison.metric)));
    let one = |metric: Metric| match outcome.mean(metric) {
        Some(mean) => format!("{} {mean:.3}", metric.in_words()),
        None => format!("no {}", metric.in_words()),
    };
    let others =
        [Metric::Recall, Metric::Precision].into_iter().filter(|&it| it != tested).map(one);
    let flagged = outcome.flagged.filter(|_| matches!(comparison.aim, Aim::Flag(_)));
    let others: Vec<_> =
        others.chain(flagged.map(|it| format!("{:.1}% flagged", 100.0 * it))).collect();
    format!("{} (95% interval {interval}), with {}", one(tested), others.join(" and "))
}

fn size(gain: &Difference) -> String {
    let p =
        if gain.p_holm < 0.001 { "< 0.001".into() } else { format!("= {}", p_value(gain.p_holm)) };
    let [low, high] = if gain.mean < 0.0 { [-gain.high, -gain.low] } else { [gain.low, gain.high] };
    format!(
        "{:.3} (95% interval {low:+.3} to {high:+.3}; p {p} after Holm's correction)",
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

/// What holds over several tables.
pub(crate) fn over_tables(ranking: &Ranking) -> String {
    let Ranking { tables, ranks, .. } = ranking;
    let (start, noun) = match &ranking.among {
        Among::Methods(model) => (format!("Over {tables} tables with {model},"), "method"),
        Among::Models(_) => (format!("Over {tables} tables,"), "model"),
    };
    let (words, rival) = (ranking.metric.in_words(), in_a_sentence(&ranking.baseline));
    let clearly =
        |sign: f64| ranks.iter().filter(move |it| it.is_clear() && sign * it.signed_rank_sum > 0.0);
    let useless: Vec<_> =
        clearly(1.0).filter(|it| !it.is_of_use).map(|it| it.name.clone()).collect();
    let worse: Vec<_> = clearly(-1.0).map(|rank| rank.name.clone()).collect();
    let finding = match ranks.iter().find(|rank| ranking.winner.as_ref() == Some(&rank.name)) {
        Some(best) => format!(
            "{start} {} ranks best of the {noun}s that clearly beat {rival} on {words}: it wins on {} of them.",
            in_a_sentence(&best.name),
            best.wins
        ),
        None if useless.is_empty() => {
            format!("{start} no {noun} clearly beats {rival} on {words}.")
        }
        None => format!("{start} no {noun} can be recommended over {rival} on {words}."),
    };
    sentences([
        Some(finding),
        (!ranking.could_be_clear())
            .then(|| "So few tables could not show it, whatever the figures.".into()),
        listing(
            &format!(
                "Better on {words}, but short of the goal or not clearly better than {TRIVIAL}"
            ),
            &useless,
        ),
        listing(&format!("Clearly worse than {rival}"), &worse),
    ])
}
