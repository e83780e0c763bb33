//! Each method's difference from doing nothing: a table with a chart in one column.

use maud::{Markup, html};
use metrics::significance::Difference;

use super::tables::scrolling;
use super::{name, percent, section};
use crate::findings::{Findings, reading};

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
            tr.(reading(&change)).chosen[findings.verdict.winner.as_ref() == Some(&outcome.method)] {
                th { (name(&outcome.method)) }
                td.plot { (axis.interval(&change)) }
                @for cell in &cells[1..] { td { (cell) } }
            }
        }
    };
    let note = "The dot is the mean change and the line its 95% interval. Right of zero is better \
                than doing nothing. A dot is filled if the change is clear after Holm's correction.";
    section(findings, &table.title, note, scrolling("differences", head, body))
}

/// A scale with round ticks, of which one is zero.
struct Axis {
    /// The distance between ticks, in thousandths.
    step: i32,
    /// The first and last tick, in steps from zero.
    first: i32,
    last: i32,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>) -> Axis {
        let (low, high) = values
            .map(|value| 1000.0 * value)
            .fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if high - low < 1.0 { (-1.0, 1.0) } else { (low, high) };
        let mut steps = (0..6).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i32.pow(power)));
        let step = steps.find(|&step| high - low <= f64::from(4 * step)).unwrap_or(1_000_000);
        let (first, last) = ((low / f64::from(step)).floor(), (high / f64::from(step)).ceil());
        Axis { step, first: first as i32, last: last as i32 }
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.first..=self.last).map(|tick| f64::from(tick * self.step) / 1000.0)
    }

    fn x(&self, value: f64) -> String {
        let steps = 1000.0 * value / f64::from(self.step) - f64::from(self.first);
        percent(steps / f64::from(self.last - self.first))
    }

    fn labels(&self) -> Markup {
        let decimals = 3usize.saturating_sub(self.step.ilog10() as usize);
        html! {
            svg aria-hidden="true" {
                @for tick in self.ticks() {
                    text x=(self.x(tick)) y="70%" {
                        @if tick == 0.0 { "0" } @else { (format!("{tick:+.decimals$}")) }
                    }
                }
            }
        }
    }

    /// The figures are in the same row, so a screen reader may skip the drawing.
    fn interval(&self, change: &Difference) -> Markup {
        html! {
            svg aria-hidden="true" {
                @for tick in self.ticks() {
                    line.grid.zero[tick == 0.0] x1=(self.x(tick)) x2=(self.x(tick)) y2="100%" {}
                }
                line.interval x1=(self.x(change.low)) x2=(self.x(change.high)) y1="50%" y2="50%" {}
                circle cx=(self.x(change.mean)) cy="50%" r="4" {}
            }
        }
    }
}
