//! The charts of a metric against a key that was swept.

use experiments::{Among, Comparison};
use metrics::Interval;
use metrics::significance::mean;
use pipeline::Sweep;

use crate::chart::{self, Chart};

/// A caption and a chart for each sweep of a method or a model: of one table with its intervals, or
/// of the mean over several.
pub(crate) fn charts(tables: &[Comparison]) -> Vec<(String, Chart)> {
    let Some(first) = tables.first() else { return Vec::new() };
    let methods = first.verdicts.iter().map(|verdict| Among::Methods(verdict.model.clone()));
    let methods: Vec<Among> = methods.collect();
    let models =
        first.outcomes.iter().filter_map(|it| Some(Among::Models(methods[0].name(it)?.into())));
    let mut charts = Vec::new();
    for among in methods.iter().cloned().chain(models) {
        let figure = |name: &str| {
            let each = tables.iter().map(|it| among.outcome(it, name)?.interval(first.metric));
            match each.collect::<Option<Vec<_>>>()?[..] {
                [only] => Some(only),
                ref all => mean(all.iter().map(|it| it.value)).map(|it| Interval {
                    value: it,
                    low: it,
                    high: it,
                }),
            }
        };
        for Sweep { pattern, key, members } in
            Sweep::among(first.outcomes.iter().filter_map(|it| among.name(it)))
        {
            let points = members.iter().filter_map(|(value, name)| Some((&**value, figure(name)?)));
            let mut points: Vec<_> = points.collect();
            if points.iter().all(|point| point.0.parse::<f64>().is_ok()) {
                let number = |point: &(&str, _)| point.0.parse().unwrap_or(0.0);
                points.sort_by(|a, b| f64::total_cmp(&number(a), &number(b)));
            }
            let (Among::Methods(shared) | Among::Models(shared)) = &among;
            let baseline = figure(&first.baseline).map(|baseline| baseline.value);
            if points.len() > 1 {
                let chart = chart::sweep(&points, baseline, [&key, first.metric.in_words()]);
                charts.push((format!("{pattern} with {shared}"), chart));
            }
        }
    }
    charts
}
