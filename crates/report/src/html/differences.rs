//! Each method's difference from the baseline: a table with a chart in one column.

use maud::{Markup, html};
use metrics::Difference;

use super::parts::{name, percent, scrolling, section};
use crate::chart::scale::Scale;
use crate::findings::Findings;

/// The differences and their intervals, if any method could be tested.
pub(super) fn chart(findings: &Findings) -> Markup {
    let table = findings.differences();
    if table.rows.is_empty() {
        return Markup::default();
    }
    let axis = Axis::around(findings.tested().flat_map(|(_, change)| [change.low, change.high]));
    let head = html! {
        tr {
            th.words { (table.header[0]) }
            td.plot { (axis.labels()) }
            @for cell in &table.header[1..] { th { (cell) } }
        }
    };
    let body = html! {
        @for ((outcome, change), cells) in findings.tested().zip(&table.rows) {
            tr.(findings.reading(&change)).chosen[findings.is_winner(outcome)] {
                th { (name(&outcome.method)) }
                td.plot { (axis.interval(&change)) }
                @for cell in &cells[1..] { td { (cell) } }
            }
        }
    };
    let note = format!(
        "The dot is the change in the mean, and the line its 95% interval. {} of zero is better. A dot \
         is filled if the change is clear after Holm's correction.",
        if findings.comparison.metric.is_loss() { "Left" } else { "Right" }
    );
    section(findings, &table.title, &note, scrolling("differences", head, body))
}

/// The scale along which the changes are drawn.
struct Axis(Scale);

impl Axis {
    fn around(values: impl Iterator<Item = f64>) -> Axis {
        Axis(Scale::around(values.chain([0.0])))
    }

    fn x(&self, value: f64) -> String {
        percent(self.0.share(value))
    }

    fn labels(&self) -> Markup {
        html! {
            svg aria-hidden="true" {
                @for (tick, label) in self.0.ticks() {
                    text x=(self.x(tick)) y="70%" { @if tick > 0.0 { "+" } (label) }
                }
            }
        }
    }

    /// The figures are in the same row, so a screen reader may skip the drawing.
    fn interval(&self, change: &Difference) -> Markup {
        html! {
            svg aria-hidden="true" {
                @for (tick, _) in self.0.ticks() {
                    line.grid.zero[tick == 0.0] x1=(self.x(tick)) x2=(self.x(tick)) y2="100%" {}
                }
                line.interval x1=(self.x(change.low)) x2=(self.x(change.high)) y1="50%" y2="50%" {}
                circle cx=(self.x(change.mean)) cy="50%" r="4" {}
            }
        }
    }
}
