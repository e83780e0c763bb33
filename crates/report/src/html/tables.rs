//! The page's tables of figures.

use experiments::{Comparison, Metric, Outcome};
use maud::{Markup, html};
use nominal_core::TextTable;
use nominal_core::text::plain;

use super::parts::{name, percent, scrolling, section};
use crate::findings::{
    Findings, classes_by_size, classes_to_show, heading, headline, rows_and_positives, span,
};
use crate::study::figure;

/// Of a long list of classes, this many are shown from each end.
const CLASSES_AT_EACH_END: usize = 15;
/// Up to this many classes, each method gets its figures for each.
const FEW_CLASSES: usize = 3;

/// A table whose first `labels` columns are words and whose others are figures.
pub(crate) fn working(table: &TextTable, labels: usize) -> Markup {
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

/// The rows in each class, with the middle of a long list summed up.
pub(super) fn classes(comparison: &Comparison) -> Markup {
    let Comparison { classes, class_sizes, positive, .. } = comparison;
    let order = classes_by_size(comparison);
    let shown = classes_to_show(comparison, CLASSES_AT_EACH_END);
    let others: Vec<_> = order.iter().filter(|class| !shown.contains(class)).collect();
    let rows = rows_and_positives(comparison).0 as f64;
    let counts = |size: usize| html! { td { (size) } td { (percent(size as f64 / rows)) } };
    let head = html! { tr { th.words { "class" } th { "rows" } th { "share" } td {} } };
    let body = html! {
        @for class in shown {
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
                (counts(others.iter().map(|&&class| class_sizes[class]).sum()))
                td {}
            }
        }
    };
    scrolling("classes", head, body)
}

/// Every metric of every method that ran, and of the two trivial rules.
pub(super) fn metrics(findings: &Findings) -> Markup {
    let Comparison { metric: tested, aim, ref trivial, .. } = *findings.comparison;
    let headline = headline(findings.comparison);
    let others: Vec<Metric> = aim.metrics().filter(|metric| !headline.contains(metric)).collect();
    let losses = aim.metrics().filter(|metric| metric.is_loss()).map(Metric::in_words);
    let note = format!(
        "Means, with their 95% intervals. The verdict rests on {}, which is shaded. Higher is better, \
         except for these: {}.",
        tested.in_words(),
        losses.collect::<Vec<_>>().join(", ")
    );
    let table = |metrics: &[Metric]| {
        let head = html! {
            tr {
                th.words { "method" }
                @for &metric in metrics { th.tested[metric == tested] { (heading(metric)) } }
            }
        };
        let row = |outcome: &Outcome, is_trivial: bool| {
            html! {
                tr.chosen[findings.is_winner(outcome)].trivial[is_trivial] {
                    th { (name(&outcome.method)) }
                    @for &metric in metrics {
                        @let interval = outcome.interval(metric).filter(|_| !is_trivial);
                        td.tested[metric == tested] {
                            (figure(outcome.mean(metric)))
                            @if interval.is_some() { " " small { (span(interval)) } }
                        }
                    }
                }
            }
        };
        let body = html! {
            @for outcome in findings.honest() { (row(outcome, false)) }
            @for rule in trivial { (row(rule, true)) }
        };
        scrolling("metrics", head, body)
    };
    let body = html! { (table(&headline)) div.others { (table(&others)) } };
    section(findings, "Metrics", &note, body)
}

/// The precision, recall and F1 of each class.
pub(super) fn per_class(findings: &Findings) -> Markup {
    let Comparison { classes: names, class_sizes, .. } = findings.comparison;
    let classes = classes_to_show(findings.comparison, CLASSES_AT_EACH_END);
    if classes.len() > FEW_CLASSES {
        let table = findings.per_class(&classes, &findings.leading().collect::<Vec<_>>());
        let note = "For the baseline and the method to train. The JSON and the export have every method and class.";
        return section(findings, "Each class", note, working(&table, 2));
    }
    let head = html! {
        tr.over {
            td {}
            @for &class in &classes {
                th colspan="3" { bdi { (plain(&names[class])) } " " small { (class_sizes[class]) " rows" } }
            }
        }
        tr { th.words { "method" } @for _ in &classes { th { "precision" } th { "recall" } th { "F1" } } }
    };
    let body = html! {
        @for outcome in findings.honest() {
            tr.chosen[findings.is_winner(outcome)] {
                th { (name(&outcome.method)) }
                @for own in classes.iter().map(|&class| outcome.per_class[class]) {
                    @for mean in [own.precision, own.recall, own.f1] { td { (figure(mean)) } }
                }
            }
        }
    };
    section(
        findings,
        "Each class",
        "Each class against the rest.",
        scrolling("per-class", head, body),
    )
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
