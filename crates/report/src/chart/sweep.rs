use maud::html;
use metrics::Interval;

use super::canvas::Chart;
use super::plot::Plot;
use super::scale::Scale;

/// A figure at each value of a key, evenly spaced, with a dashed line at the `baseline`.
pub(crate) fn sweep(
    points: &[(&str, Interval)],
    baseline: Option<f64>,
    titles: [&str; 2],
) -> Chart {
    let up = Scale::around(points.iter().flat_map(|(_, it)| [it.low, it.high]).chain(baseline));
    let place = |at: usize| (at as f64 + 0.5) / points.len() as f64;
    let ticks = points.iter().enumerate().map(|(at, point)| (place(at), point.0.to_owned()));
    let plot = Plot::with_ticks(ticks.collect(), up);
    let figures: Vec<_> =
        points.iter().enumerate().map(|(at, point)| (place(at), point.1)).collect();
    let body = html! {
        @if let Some(baseline) = baseline { (plot.reference([(0.0, baseline), (1.0, baseline)])) }
        (plot.intervals(&figures))
    };
    plot.chart(titles, body)
}
