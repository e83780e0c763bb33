//! How a saved model does on labelled rows, as sentences, text and JSON.

use std::io;

use metrics::Metric;
use nominal_core::text::{counted, quoted};
use nominal_core::{Model, TextTable};
use pipeline::{Assessment, Classifier};
use serde_json::json;

use super::phrases::{self, class_name, figure_cells, percent_of};
use crate::study::figure;
use crate::terminal::{paragraph, table};
use crate::wording;

/// One run of `evaluate`.
#[derive(Clone, Copy, Debug)]
pub struct Checkup<'a> {
    /// The classifier that was tested.
    pub classifier: &'a Classifier,
    /// What was found.
    pub assessment: &'a Assessment,
    /// The name of the table that it was tested on.
    pub data: &'a str,
    /// The version of evenhand that tested it.
    pub version: &'a str,
}

impl Checkup<'_> {
    /// The counts and the figures, ending with how they compare with the promise.
    pub fn text(&self) -> String {
        let Assessment { counts, goal, .. } = *self.assessment;
        let lines =
            |sentences: &[String]| sentences.iter().map(|it| paragraph(it, "") + "\n").collect();
        let counts = phrases::counts_table(counts, self.classifier.schema(), goal.positive);
        let mut blocks: Vec<String> =
            vec![lines(&[vec![self.about()], self.findings()].concat()), table(&counts)];
        blocks.extend(self.classes().iter().chain([&self.figures(Metric::name)]).map(table));
        blocks.extend(self.verdict().map(|verdict| lines(&[format!("Verdict: {verdict}")])));
        blocks.join("\n")
    }

    /// Writes everything as JSON, with `null` for an undefined figure.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let Assessment { goal, counts, evaluation, promise, overlap, notices, .. } =
            self.assessment;
        let document = json!({
            "data": self.data,
            "rows": counts.rows(),
            "classes": self.classifier.schema().classes,
            "positive": self.positive(),
            "counts": counts,
            "metrics": evaluation.metrics,
            "per_class": evaluation.per_class,
            "confusion": evaluation.confusion,
            "reliability": evaluation.reliability,
            "gains": evaluation.gains,
            "goal": goal.aim,
            "promised": promise,
            "short_of_promise": self.assessment.shortfalls(),
            "share_trained_on": overlap,
            "notices": wording::notices(notices),
            "version": self.version,
        });
        crate::write_json(&document, out)
    }

    pub(super) fn positive(&self) -> &str {
        class_name(self.classifier.schema(), self.assessment.goal.positive)
    }

    pub(super) fn about(&self) -> String {
        let (counts, class) = (self.assessment.counts, quoted(self.positive()));
        let (rows, positives) = (counts.rows(), counts.positives());
        let then = self.classifier.training().map(|training| {
            let positives = training.class_sizes[usize::from(self.assessment.goal.positive)];
            format!(
                ", against {} in training",
                percent_of(positives as u64, training.rows() as u64)
            )
        });
        format!(
            "{}: {}, {positives} of them {class} ({}{}).",
            self.data,
            counted(rows as usize, "row"),
            percent_of(positives, rows),
            then.unwrap_or_default()
        )
    }

    /// What is caught, and what it costs.
    pub(super) fn findings(&self) -> Vec<String> {
        let Assessment { counts, goal, .. } = *self.assessment;
        let caught = format!(
            "The model flags {} ({}). It finds {} of the {} {} rows, with {}.",
            counted(counts.flagged() as usize, "row"),
            percent_of(counts.flagged(), counts.rows()),
            counts.found,
            counts.positives(),
            quoted(self.positive()),
            counted(counts.false_alarms as usize, "false alarm")
        );
        [caught].into_iter().chain(phrases::cost_sentence(counts, goal)).collect()
    }

    /// Whether the promise is kept, if there is one.
    pub(super) fn verdict(&self) -> Option<String> {
        let Assessment { promise, evaluation, overlap, counts, .. } = self.assessment;
        if overlap.is_some() {
            return Some(
                "The model has seen some or all of these rows, so they cannot test it.".into(),
            );
        }
        let promise = promise.as_ref()?;
        let short = |metric: Metric| {
            let [now, then] = [evaluation.metrics[&metric], promise.value_of(metric)]
                .map(|it| figure(it.map(|it| it.value)));
            format!("{} is {now} against {then}", metric.in_words())
        };
        let shortfalls: Vec<String> = self.assessment.shortfalls().into_iter().map(short).collect();
        Some(match counts.positives() {
            _ if !shortfalls.is_empty() => format!(
                "The model does clearly worse than it promised in training: {}. Consider training it again on newer rows.",
                shortfalls.join(", and ")
            ),
            0..10 => format!("There are too few {} rows to say whether the model keeps its promise.", quoted(self.positive())),
            _ => "The model does no worse than it promised in training, as far as these rows can tell.".into(),
        })
    }

    /// Every metric, beside its promised figure if there is one.
    pub(super) fn figures(&self, name: fn(Metric) -> &'static str) -> TextTable {
        let Assessment { evaluation, promise, .. } = self.assessment;
        let promised = promise.iter().flat_map(|_| ["promised", "95% interval"]);
        let mut table =
            TextTable::new("", ["metric", "figure", "95% interval"].into_iter().chain(promised));
        for (&metric, &found) in &evaluation.metrics {
            let promised = promise.iter().flat_map(|promise| match promise.metrics.get(&metric) {
                Some(&figure) => figure_cells(figure),
                None => Default::default(),
            });
            table.rows.push(
                [name(metric).into()]
                    .into_iter()
                    .chain(figure_cells(found))
                    .chain(promised)
                    .collect(),
            );
        }
        table
    }

    /// Each class against the rest, if there are more than two.
    pub(super) fn classes(&self) -> Option<TextTable> {
        let (classes, evaluation) =
            (&self.classifier.schema().classes, &self.assessment.evaluation);
        let mut table = TextTable::new("", ["class", "rows", "recall", "precision", "f1"]);
        for ((class, own), decided) in
            classes.iter().zip(&evaluation.per_class).zip(&evaluation.confusion)
        {
            let rows = decided.iter().sum::<u64>().to_string();
            table.rows.push(
                [class.clone(), rows]
                    .into_iter()
                    .chain([own.recall, own.precision, own.f1].map(figure))
                    .collect(),
            );
        }
        (classes.len() > 2).then_some(table)
    }
}
