//! The charts of which each method has a panel. In one shared chart the curves would hide each other,
//! and there would be too many to tell apart by colour.

use experiments::{Metric, Outcome};

use crate::chart::{self, Chart};
use crate::findings::{Findings, in_a_sentence, rows_and_positives};
use crate::study::figure;

/// One kind of chart, for each method of a model.
pub(crate) struct Panels<'a> {
    pub(crate) title: &'static str,
    /// What its file is called.
    pub(crate) slug: &'static str,
    pub(crate) note: String,
    /// Each method, the figure that sums its chart up, and the chart.
    pub(crate) panels: Vec<(&'a str, String, Chart)>,
}

impl<'a> Panels<'a> {
    pub(crate) fn of(findings: &Findings<'a>) -> [Panels<'a>; 3] {
        let each = |metric: Metric, chart: &dyn Fn(&Outcome) -> Chart| {
            let outcomes = findings.honest().filter(|outcome| outcome.mean(metric).is_some());
            let summary =
                |it: &Outcome| format!("{} {}", metric.in_words(), figure(it.mean(metric)));
            outcomes.map(|it| (&*it.method, summary(it), chart(it))).collect::<Vec<_>>()
        };
        let (rows, positives) = rows_and_positives(findings.comparison);
        // Only folds with a positive row have a curve, so its share in them is at least one row's.
        let share = positives.max(findings.comparison.folds) as f64 / rows as f64;
        let curves = |title, slug, area| {
            let baseline = findings.baseline();
            let panels = each(area, &|it| {
                chart::curve(area, it.curves.as_ref(), baseline.curves.as_ref(), share)
            });
            let note = match panels.is_empty() {
                true => "Undefined: no test fold has both positive and other rows.".into(),
                false => format!(
                    "The positive class against the rest, averaged over the folds. The wide grey line is \
                     {}, and the dashed line is chance.",
                    in_a_sentence(&baseline.method)
                ),
            };
            Panels { title, slug, note, panels }
        };
        let reliability = Panels {
            title: "Reliability plots",
            slug: "reliability",
            note: "Rows are binned by their score for the positive class. If the scores are probabilities, \
                   the share that is positive follows the dashed line. Upright lines are 95% intervals."
                .into(),
            panels: each(Metric::LogLoss, &|outcome| chart::reliability(&outcome.reliability)),
        };
        [
            curves("ROC curves", "roc", Metric::RocAuc),
            curves("Precision-recall curves", "precision-recall", Metric::PrAuc),
            reliability,
        ]
    }
}
