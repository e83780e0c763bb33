//! The page's tables of figures.

use std::cmp::Reverse;

use experiments::{Comparison, Metric};
use maud::{Markup, html};
use nominal_core::Working;
use nominal_core::text::plain;

use super::{name, percent, section};
use crate::findings::{Findings, heading, rows_and_positives};
use crate::study::figure;

/// Of a long list of classes, this many are shown from each end.
const CLASSES_AT_EACH_END: usize = 15;

/// A table that scrolls sideways by itself on a narrow screen.
pub(super) fn scrolling(class: &str, head: Markup, body: Markup) -> Markup {
    html! { div.scroll { table class=(class) { thead { (head) } tbody { (body) } } } }
}

/// A table whose first `labels` columns are words and whose others are figures.
pub(crate) fn working(table: &Working, labels: usize) -> Markup {
    let head = html! {
        tr { @for (at, cell) in table.header.iter().enumerate() { th.words[at < labels] { (cell) } } }
    };
    let body = html! {
        @for row in &table.rows {
            tr {
                @for cell in &row[..labels] { th { (name(cell)) } }
                @for cell in &row[labels..] { td { (cell) } }
            }
        }
    };
    scrolling("", head, body)
}

/// A link to each table's results, with its winner for each model.
pub(super) fn contents(comparisons: &[Comparison]) -> Markup {
    let head = html! {
        tr {
            th.words { "table" } th { "rows" } th { "positive rows" }
            @for verdict in &comparisons[0].verdicts {
                th.words { "winner with " (name(&verdict.model)) }
            }
        }
    };
    let body = html! {
        @for (at, comparison) in comparisons.iter().enumerate() {
            @let (rows, positives) = rows_and_positives(comparison);
            tr {
                th { a href={ "#table-" (at + 1) } { (name(&comparison.data)) } }
                td { (rows) }
                td { (positives) }
                @for verdict in &comparison.verdicts {
                    td.words { (name(verdict.winner.as_deref().unwrap_or("no clear winner"))) }
                }
            }
        }
    };
    scrolling("", head, body)
}

/// The classes that have rows, from the largest to the smallest.
pub(super) fn classes_by_size(comparison: &Comparison) -> Vec<usize> {
    let sizes = &comparison.class_sizes;
    let mut classes: Vec<usize> = (0..sizes.len()).filter(|&class| sizes[class] > 0).collect();
    classes.sort_by_key(|&class| Reverse(sizes[class]));
    classes
}

/// The rows in each class, with the middle of a long list summed up.
pub(super) fn classes(comparison: &Comparison) -> Markup {
    let Comparison { classes, class_sizes, positive, .. } = comparison;
    let order = classes_by_size(comparison);
    let middle = CLASSES_AT_EACH_END..order.len().saturating_sub(CLASSES_AT_EACH_END);
    let (shown, others): (Vec<_>, Vec<_>) = order.iter().enumerate().partition(|&(at, &class)| {
        middle.len() < 3 || !middle.contains(&at) || classes[class] == *positive
    });
    let rows = rows_and_positives(comparison).0 as f64;
    let counts = |size: usize| html! { td { (size) } td { (percent(size as f64 / rows)) } };
    let head = html! { tr { th.words { "class" } th { "rows" } th { "share" } td {} } };
    let body = html! {
        @for (_, &class) in shown {
            @let is_positive = classes[class] == *positive;
            tr.chosen[is_positive] {
                th { bdi { (plain(&classes[class])) } @if is_positive { " " small { "(positive class)" } } }
                (counts(class_sizes[class]))
                td.bar {
                    @let share = class_sizes[class] as f64 / class_sizes[order[0]] as f64;
                    svg aria-hidden="true" { rect width=(percent(share)) height="100%" {} }
                }
            }
        }
        @if !others.is_empty() {
            tr {
                th { i { (others.len()) " other classes of middling size" } }
                (counts(others.iter().map(|&(_, &class)| class_sizes[class]).sum()))
                td {}
            }
        }
    };
    scrolling("classes", head, body)
}

/// Every metric of every method that ran.
pub(super) fn metrics(findings: &Findings) -> Markup {
    let Comparison { metric: tested, repeats, .. } = *findings.comparison;
    let spread = match repeats {
        1 => "One repeat, so there is no standard deviation.".into(),
        _ => format!("Mean ± standard deviation over {repeats} repeats."),
    };
    let note = format!(
        "{spread} Higher is better. The verdict rests on {}, which is shaded. \
         The last five columns are for the positive class against the rest.",
        tested.in_words()
    );
    let head = html! {
        tr {
            th.words { "method" }
            @for metric in Metric::ALL.into_iter().take(9) { th.tested[metric == tested] { (heading(metric)) } }
        }
    };
    let body = html! {
        @for outcome in findings.honest() {
            tr.chosen[findings.verdict.winner.as_ref() == Some(&outcome.method)] {
                th { (name(&outcome.method)) }
                @for (&metric, summary) in &outcome.metrics {
                    td.tested[metric == tested] {
                        (figure(summary.mean))
                        @if summary.sd.is_some() { " " small { "±" (figure(summary.sd)) } }
                    }
                }
            }
        }
    };
    section(findings, "Metrics", &note, scrolling("metrics", head, body))
}

/// What resampling before the split would have claimed, if that was asked for.
pub(super) fn inflation(findings: &Findings) -> Markup {
    let table = findings.inflation();
    if table.rows.is_empty() {
        return Markup::default();
    }
    section(
        findings,
        "Inflation from resampling before the split",
        &table.title,
        working(&table, 2),
    )
}
