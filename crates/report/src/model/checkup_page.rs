//! How a saved model does on labelled rows, as a page for a reader who does not build models.

use maud::{Markup, html};
use metrics::{Aim, Gain, Metric};
use nominal_core::text::plain;
use nominal_core::{Model, TextTable};
use pipeline::Assessment;

use super::checkup::Checkup;
use super::phrases::{self, amount, by_importance, percent, percent_of, percent_span};
use super::sheet::sheet;
use crate::{chart, wording};

/// The columns that are shown.
const MOST_COLUMNS: usize = 8;

impl Checkup<'_> {
    /// The whole page, in UTF-8. `importance` is each column's share in moving these rows' scores.
    pub fn page(&self, importance: Option<&[f64]>) -> String {
        let Assessment { counts, goal, notices, .. } = self.assessment;
        let schema = self.classifier.schema();
        let body = html! {
            p.about { (plain(&self.about())) }
            section.verdict {
                p { (plain(&self.findings().join(" "))) }
                @if let Some(verdict) = self.verdict() { p { (plain(&verdict)) } }
            }
            @if !notices.is_empty() {
                section.alert {
                    h2 { "Warnings" }
                    ul { @for notice in notices { li { (plain(&wording::notice(notice))) } } }
                }
            }
            section {
                h2 { "What is caught, and what it costs" }
                @if let Aim::Cost { miss, alarm } = goal.aim {
                    p.note { "A miss costs " (miss) ", and a false alarm " (alarm) "." }
                }
                (self.tiles())
                div.pair {
                    (table(&phrases::counts_table(*counts, schema, goal.positive)))
                    @if let Some(costs) = phrases::costs(*counts, *goal) { (table(&cost_table(costs))) }
                }
            }
            div.pair { (self.gains()) (self.reliability()) }
            @if let Some(shares) = importance { (columns(&by_importance(schema, shares))) }
            @if let Some(classes) = self.classes() { section { h2 { "Class by class" } (table(&classes)) } }
            section.whole {
                h2 { "All the figures" }
                p.note {
                    "An interval says how far a figure could move on other rows from the same source."
                    @if self.assessment.promise.is_some() { " The promised figures come from training rows that were held out." }
                }
                (table(&self.figures(Metric::in_words)))
            }
            footer {
                p.note {
                    "The model is " (phrases::size(self.classifier.model())) ". "
                    (plain(&phrases::decision(self.classifier).unwrap_or_default()))
                    " Tested by evenhand " (self.version) "."
                }
            }
        };
        sheet(
            &plain(&format!("Finding {} = {} in {}", schema.target, self.positive(), self.data)),
            body,
        )
    }

    fn tiles(&self) -> Markup {
        let Assessment { counts, evaluation, promise, .. } = self.assessment;
        let positive = plain(self.positive());
        let tile = |metric, meaning: String| {
            let promised = promise.as_ref().and_then(|promise| promise.value_of(metric));
            html! { @if let Some(found) = evaluation.metrics[&metric] {
                div {
                    b { (percent(found.value)) } (meaning)
                    small { "95% interval " (percent_span(found)) }
                    @if let Some(promised) = promised { small { "Promised " (percent(promised.value)) } }
                }
            } }
        };
        html! {
            div.tiles {
                (tile(Metric::Recall, format!("of the “{positive}” rows are caught")))
                (tile(Metric::Precision, format!("of the flagged rows are “{positive}”")))
                div {
                    b { (percent_of(counts.flagged(), counts.rows())) } "of all rows are flagged"
                    @if counts.found > 0 {
                        small { (format!("{:.1}", counts.flagged() as f64 / f64::from(counts.found))) " for each one caught" }
                    }
                }
            }
        }
    }

    fn gains(&self) -> Markup {
        let Assessment { counts, evaluation, .. } = self.assessment;
        let Some(tenth) = evaluation.gains.get(10) else { return Markup::default() };
        let flagged = counts.flagged() as f64 / counts.rows() as f64;
        let cut = Gain { flagged, found: f64::from(counts.found) / counts.positives() as f64 };
        html! {
            section {
                h2 { "Working down the list" }
                p.note {
                    "The top 10% of the rows by score hold " (percent(tenth.found)) " of the “" (plain(self.positive()))
                    "” rows. The dot is the model’s own cut, and the dashed line is chance."
                }
                figure { (chart::gains(&evaluation.gains, cut)) }
            }
        }
    }

    fn reliability(&self) -> Markup {
        html! {
            section {
                h2 { "Can the scores be believed?" }
                p.note {
                    "Each dot is the rows with one range of scores. On the dashed line, a score of 0.3 "
                    "means that 30% of them are “" (plain(self.positive())) "”."
                    @if !self.classifier.is_calibrated() { " This model’s scores were not fitted to be probabilities." }
                }
                figure { (chart::reliability(&self.assessment.evaluation.reliability)) }
            }
        }
    }
}

fn cost_table(costs: [f64; 3]) -> TextTable {
    let ways = ["by the model", "every row", "no row"].into_iter().zip(costs);
    let rows = ways.map(|(way, cost)| vec![way.into(), amount(cost)]).collect();
    TextTable { rows, ..TextTable::new("", ["flagging", "total cost"]) }
}

fn columns(ranked: &[(&str, f64)]) -> Markup {
    let shown: Vec<_> =
        ranked.iter().take(MOST_COLUMNS).filter(|(_, share)| *share > 0.0).collect();
    html! { @if let Some((_, largest)) = shown.first() {
        section.whole {
            h2 { "The columns that matter" }
            p.note {
                "Each column’s share of how far the scores move when its cells are swapped between rows. "
                "It shows what the model relies on, which need not be a cause."
            }
            table.shares { tbody { @for (name, share) in &shown {
                tr {
                    th { (plain(name)) } td { (percent(*share)) }
                    td.fill { svg aria-hidden="true" { rect width=(format!("{:.1}%", 100.0 * share / largest)) height="100%" {} } }
                }
            } } }
        }
    } }
}

fn table(table: &TextTable) -> Markup {
    crate::html::tables::working(table, 1)
}
