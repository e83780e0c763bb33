use maud::html;
use metrics::{Curves, Metric};

use super::canvas::Chart;
use super::plot::Plot;
use super::scale::Scale;

/// The ROC or the precision-recall curve, whichever has `area`, over that of a baseline and the line
/// of chance. `share` is that of the positive rows.
pub(crate) fn curve(
    area: Metric,
    own: Option<&Curves>,
    baseline: Option<&Curves>,
    share: f64,
) -> Chart {
    let (plot, is_roc) = (Plot::square(Scale::UNIT, Scale::UNIT), area == Metric::RocAuc);
    let points = |curves: &Curves| {
        let heights = if is_roc { &curves.roc } else { &curves.precision }.iter().enumerate();
        let points = heights.map(|(step, &height)| (step as f64 / Curves::STEPS as f64, height));
        is_roc.then_some((0.0, 0.0)).into_iter().chain(points).collect::<Vec<_>>()
    };
    let body = html! {
        @if let Some(baseline) = baseline {
            g.nothing stroke="#c3c8ce" stroke-width="4.5" stroke-linejoin="round" { (plot.line(points(baseline))) }
        }
        @if let Some(own) = own { (plot.curve(points(own))) }
        (plot.reference(if is_roc { [(0.0, 0.0), (1.0, 1.0)] } else { [(0.0, share), (1.0, share)] }))
    };
    plot.chart(
        if is_roc { ["false positive rate", "recall"] } else { ["recall", "precision"] },
        body,
    )
}
