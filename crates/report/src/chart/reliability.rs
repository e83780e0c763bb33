use maud::html;
use metrics::Bin;

use super::canvas::Chart;
use super::plot::Plot;
use super::scale::Scale;

/// The share of positive rows in each bin, with its 95% interval, against the bin's mean score.
/// Scores that are probabilities lie along the dashed diagonal.
pub fn reliability(bins: &[Bin]) -> Chart {
    let plot = Plot::square(Scale::UNIT, Scale::UNIT);
    let points: Vec<_> = bins.iter().map(|bin| (bin.score, bin.rate)).collect();
    let body = html! { (plot.reference([(0.0, 0.0), (1.0, 1.0)])) (plot.intervals(&points)) };
    plot.chart(["mean score", "share that is positive"], body)
}
