use maud::html;
use metrics::{Gain, Interval};

use super::canvas::Chart;
use super::plot::Plot;
use super::scale::Scale;

/// The percentage of the positive rows that is found by flagging each percentage of the rows, with a
/// dot at `cut`. Flagging rows at random gives the dashed diagonal.
pub fn gains(points: &[Gain], cut: Gain) -> Chart {
    let scale = Scale::around([0.0, 100.0]);
    let plot = Plot::square(scale, scale);
    let found = 100.0 * cut.found;
    let body = html! {
        (plot.reference([(0.0, 0.0), (100.0, 100.0)]))
        (plot.curve(points.iter().map(|gain| (100.0 * gain.flagged, 100.0 * gain.found))))
        (plot.intervals(&[(100.0 * cut.flagged, Interval { value: found, low: found, high: found })]))
    };
    plot.chart(["% of all rows flagged", "% of positive rows caught"], body)
}
