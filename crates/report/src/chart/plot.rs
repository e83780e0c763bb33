//! The frame, ticks and titles around a plot of one quantity against another.

use maud::{Markup, html};

use super::canvas::{self, BLUE, Chart, QUIET, RULE, place, text, width_of};
use super::scale::Scale;
use metrics::Interval;

/// The room to the left of the frame and above it.
const LEFT: f64 = 46.0;
const TOP: f64 = 8.0;
const HEIGHT: f64 = 150.0;

pub(crate) struct Plot {
    width: f64,
    across: Scale,
    up: Scale,
    /// Where each tick along the bottom is, and its label.
    ticks: Vec<(f64, String)>,
}

impl Plot {
    pub(crate) fn square(across: Scale, up: Scale) -> Plot {
        Plot { width: HEIGHT, across, up, ticks: across.ticks().collect() }
    }

    /// A plot whose `ticks` are evenly spaced between 0 and 1. Those that would overlap are left out.
    pub(crate) fn with_ticks(ticks: Vec<(f64, String)>, up: Scale) -> Plot {
        let widest = ticks.iter().map(|tick| width_of(&tick.1) + 4.0).fold(0.0, f64::max);
        let width = (widest * ticks.len() as f64).clamp(HEIGHT, 2.0 * HEIGHT);
        let step = (widest * ticks.len() as f64 / width).ceil().max(1.0) as usize;
        Plot { width, across: Scale::UNIT, up, ticks: ticks.into_iter().step_by(step).collect() }
    }

    fn at(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (LEFT + self.width * self.across.share(x), TOP + HEIGHT * (1.0 - self.up.share(y)))
    }

    pub(crate) fn line(&self, points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        canvas::line(points.into_iter().map(|point| self.at(point)))
    }

    /// The dashed line of what chance, or a perfect model, would give.
    pub(crate) fn reference(&self, points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        html! { g.chance stroke=(QUIET) stroke-width="0.9" stroke-dasharray="3 3" { (self.line(points)) } }
    }

    /// The line that the plot is about.
    pub(crate) fn curve(&self, points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        html! { g.curve stroke=(BLUE) stroke-width="1.4" stroke-linejoin="round" { (self.line(points)) } }
    }

    /// A curve with a dot and an upright interval at each point.
    pub(crate) fn intervals(&self, points: &[(f64, Interval)]) -> Markup {
        html! {
            (self.curve(points.iter().map(|(x, figure)| (*x, figure.value))))
            @for &(x, Interval { value, low, high }) in points {
                g stroke=(BLUE) stroke-opacity="0.5" { (self.line([(x, low), (x, high)])) }
                @let (x, y) = self.at((x, value));
                circle cx=(place(x)) cy=(place(y)) r="2.4" fill=(BLUE) {}
            }
        }
    }

    /// The chart of `body`, with what is measured `across` and `up`.
    pub(crate) fn chart(&self, [across, up]: [&str; 2], body: Markup) -> Chart {
        let (right, bottom) = (LEFT + self.width, TOP + HEIGHT);
        let body = html! {
            @for (tick, label) in &self.ticks {
                @let x = self.at((*tick, 0.0)).0;
                g stroke=(RULE) stroke-width="0.7" { (canvas::line([(x, TOP), (x, bottom)])) }
                (text(x, bottom + 10.0, "middle", label))
            }
            @for (tick, label) in self.up.ticks() {
                @let y = self.at((0.0, tick)).1;
                g stroke=(RULE) stroke-width="0.7" { (canvas::line([(LEFT, y), (right, y)])) }
                (text(LEFT - 5.0, y, "end", &label))
            }
            (text(LEFT.midpoint(right), bottom + 24.0, "middle", across))
            g transform="rotate(-90)" { (text(-TOP.midpoint(bottom), 7.0, "middle", up)) }
            (body)
        };
        let label = format!("{up} against {across}");
        Chart { width: right + 14.0, height: bottom + 32.0, label, body }
    }
}
