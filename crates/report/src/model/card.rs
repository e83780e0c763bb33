//! A list of short rules as one sheet to print.

use maud::{Markup, html};
use metrics::{Interval, Metric};
use nominal_core::Model;
use nominal_core::text::plain;
use pipeline::{Classifier, Promise};
use trees::rules::RuleList;
use unicode_width::UnicodeWidthStr;

use super::phrases::{self, class_name, percent, percent_of, percent_span};
use super::rules::{Line, counts, lines};
use super::sheet::sheet;
use super::summary::promise;

/// Conditions that need more printed lines than this, of about this many letters, get smaller type.
const LINES_ON_A_SHEET: usize = 16;
const LINE_WIDTH: usize = 65;

/// The page for `list`, which is the model of `classifier`.
pub fn card(classifier: &Classifier, list: &RuleList) -> String {
    let schema = list.schema();
    let positive = &*plain(class_name(schema, list.positive()));
    let (mut rules, rest) = lines(classifier, list, "≤");
    let is_flagged = |line: &Line| line.class == list.positive();
    // A cut that was tuned afterwards can pass over the weakest rules.
    let mut sides = [[0; 2]; 2];
    let firsts = list.rules().iter().map(|rule| counts(list, &rule.first)).chain([rest.counts]);
    for (line, [found, rows]) in rules.iter().chain([&rest]).zip(firsts) {
        let side = &mut sides[usize::from(is_flagged(line))];
        *side = [side[0] + found, side[1] + rows];
    }
    rules.retain(is_flagged);
    let [others, flagged] = sides;
    let (positives, rows) = (others[0] + flagged[0], others[1] + flagged[1]);
    let conditions = rules.iter().flat_map(|rule| &rule.conditions);
    let printed_lines: usize = conditions.map(|words| words.width().div_ceil(LINE_WIDTH)).sum();
    let body = html! {
        p.about {
            "Learned from " (rows) " rows, of which " (positives) " (" (percent_of(positives, rows)) ") are positive: “" (positive) "”."
            @if let Some(goal) = classifier.goal() { " The rules are tuned for " (phrases::aim(goal.aim)) "." }
        }
        section.verdict {
            @if is_flagged(&rest) { p { "Flag every case. No short rule clears any." } }
            @else if rules.is_empty() { p { "Flag no case. No short rule does better." } }
            @else { p { "Flag a case if " b { "any one" } " of these rules applies." } }
        }
        table.rules.crowded[printed_lines > LINES_ON_A_SHEET] {
            thead { tr { th.words colspan="2" { "Rule" } th.words.right colspan="2" { "Positive cases" } } }
            tbody {
                @for (at, rule) in rules.iter().enumerate() {
                    tr { th.number { (at + 1) } td.words { (premise(&rule.conditions)) } (rate(rule.counts)) }
                }
                tr.total { th.words colspan="2" { "Flagged" } (rate(flagged)) }
                tr { th.words colspan="2" { "Not flagged" } (rate(others)) }
            }
        }
        p.note {
            "A case can meet several rules, and counts under each. A blank cell, or a category that was not "
            "in the table, meets a condition only where it says “is missing”. These counts are of the "
            "rows that the rules were learned from, so they flatter them."
        }
        section {
            h2 { "What to expect on new cases" }
            @if let Some((promise, _)) = promise(classifier) { (expected(promise)) }
            @else { p { "The rules were not cross-validated, so this is not known." } }
        }
    };
    sheet(&format!("Rules for {} = {positive}", plain(&schema.target)), body)
}

fn premise(conditions: &[String]) -> Markup {
    html! {
        @if conditions.is_empty() { "every case" }
        @for (at, condition) in conditions.iter().enumerate() {
            div { @if at > 0 { b { "and " } } (condition) }
        }
    }
}

fn rate([found, rows]: [u64; 2]) -> Markup {
    html! { td { (found) " of " (rows) } td { @if rows > 0 { (percent_of(found, rows)) } } }
}

fn expected(promise: &Promise) -> Markup {
    let figures: [(_, _, Option<Interval>); 4] = [
        (
            "Sensitivity",
            "Of the positive cases, the share that is flagged",
            promise.value_of(Metric::Recall),
        ),
        (
            "Specificity",
            "Of the other cases, the share that is not flagged",
            promise.value_of(Metric::Specificity),
        ),
        (
            "Positive predictive value",
            "Of the flagged cases, the share that is positive",
            promise.value_of(Metric::Precision),
        ),
        (
            "Negative predictive value",
            "Of the cases not flagged, the share that is not positive",
            promise.counts.negative_predictive_value(),
        ),
    ];
    html! {
        table.rules {
            thead { tr { th.words { "Cross-validated" } th { "Figure" } th { "95% interval" } } }
            tbody {
                @for (name, meaning, figure) in figures {
                    tr {
                        th.words { (name) small { (meaning) } }
                        td { b { (figure.map_or("undefined".into(), |figure| percent(figure.value))) } }
                        td { (figure.map(percent_span).unwrap_or_default()) }
                    }
                }
            }
        }
        p.note {
            "Each of " (promise.counts.rows()) " rows was judged by rules that were learned without it. "
            "The predictive values hold only where positive cases are about as common as they were here. "
            "Test the rules on your own cases before you rely on them."
        }
    }
}
