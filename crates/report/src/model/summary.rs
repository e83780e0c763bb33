//! A classifier summed up for a terminal.

use metrics::{Goal, Metric};
use nominal_core::text::quoted;
use nominal_core::{Model, TextTable};
use pipeline::{AnyModel, Calibrator, Classifier, Decision, Promise};

use super::phrases::{self, by_importance, class_name, percent, percent_of, percent_span, size};
use crate::terminal::{paragraph, table};

/// What the user gets from a classifier that was just trained on so many `rows`.
pub fn trained(classifier: &Classifier, rows: usize) -> String {
    let (model, target) = (size(classifier.model()), quoted(&classifier.schema().target));
    let mut sentences = vec![format!("Trained {model} on {rows} rows, to predict {target}.")];
    sentences.extend(phrases::decision(classifier));
    if let Some((promise, goal)) = promise(classifier) {
        let class = quoted(class_name(classifier.schema(), goal.positive));
        let flagged = percent_of(promise.counts.flagged(), promise.counts.rows());
        sentences.push(format!("On held-out rows it flags {flagged}."));
        let figures = [
            (Metric::Recall, format!("of the {class} rows are found")),
            (Metric::Precision, format!("of the flagged rows are {class}")),
        ];
        sentences.extend(figures.into_iter().filter_map(|(metric, meaning)| {
            let figure = promise.value_of(metric)?;
            let (value, span) = (percent(figure.value), percent_span(figure));
            Some(format!("  {metric}: {value} {meaning} (95% interval {span})"))
        }));
        sentences.extend(phrases::cost_sentence(promise.counts, goal));
    }
    sentences.iter().map(|sentence| paragraph(sentence, "") + "\n").collect()
}

/// The classifier's settings, and whatever it knows of its members, its figures and its columns.
pub fn summary(classifier: &Classifier) -> String {
    let tables = [
        Some(settings(classifier)),
        members(classifier),
        figures(classifier),
        importance(classifier),
    ];
    tables.iter().flatten().map(table).collect::<Vec<_>>().join("\n")
}

pub(super) fn promise(classifier: &Classifier) -> Option<(&Promise, Goal)> {
    classifier.training()?.promise.as_ref().zip(classifier.goal())
}

fn settings(classifier: &Classifier) -> TextTable {
    let schema = classifier.schema();
    let title = format!("This is {}.", size(classifier.model()));
    let mut facts = TextTable::new(title, ["model", classifier.learner()]);
    let mut add = |name: &str, value: String| facts.rows.push(vec![name.into(), value]);
    add("method", classifier.method().into());
    add("target", schema.target.clone());
    add("classes", schema.classes.join(", "));
    add("columns", schema.features.len().to_string());
    if let Some(Goal { aim, positive }) = classifier.goal() {
        add("positive class", class_name(schema, positive).into());
        if *classifier.decision() != Decision::Highest {
            add("goal", phrases::aim(aim));
        }
    }
    if classifier.is_calibrated() {
        add("scores", "probabilities".into());
    }
    match (classifier.calibrator(), classifier.decision()) {
        (Some(Calibrator::Factors(factors)), _) | (_, Decision::Factors(factors)) => {
            for (class, factor) in schema.classes.iter().zip(factors) {
                add(&format!("factor for {class}"), format!("{factor:.4}"));
            }
        }
        (_, &Decision::Cut { class, above }) => {
            add(&format!("cut for {}", class_name(schema, class)), format!("{above:.4}"));
        }
        _ => {}
    }
    match classifier.model() {
        AnyModel::Svm(svm) => svm.summary().into_iter().for_each(|(name, value)| add(&name, value)),
        AnyModel::Logistic(model) => add("c", model.c().to_string()),
        _ => {}
    }
    facts
}

fn members(classifier: &Classifier) -> Option<TextTable> {
    let AnyModel::Blend(blend) = classifier.model() else { return None };
    let title = "Members: the weight of each one's log-odds in the blend's";
    let row = |(name, model, weight): (&str, _, f64)| {
        vec![name.into(), format!("{weight:.2}"), size(model)]
    };
    let rows = blend.members().map(row).collect();
    Some(TextTable { rows, ..TextTable::new(title, ["member", "weight", "model"]) })
}

fn figures(classifier: &Classifier) -> Option<TextTable> {
    let (promise, _) = promise(classifier)?;
    let title = format!("Figures on {} held-out training rows", promise.counts.rows());
    let row = |(metric, &figure): (&Metric, _)| {
        [metric.to_string()].into_iter().chain(phrases::figure_cells(figure)).collect()
    };
    let rows = promise.metrics.iter().map(row).collect();
    Some(TextTable { rows, ..TextTable::new(title, ["metric", "figure", "95% interval"]) })
}

fn importance(classifier: &Classifier) -> Option<TextTable> {
    let (shares, of_what) = match classifier.model() {
        AnyModel::Forest(forest) => (forest.importance(), "the fall in impurity"),
        AnyModel::Boost(boost) => (boost.importance(), "the fall in training loss"),
        _ => (classifier.training()?.importance.as_deref()?, "the movement in the scores"),
    };
    let title = format!("Column importance: each column's share of {of_what}");
    let columns = by_importance(classifier.schema(), shares).into_iter();
    let rows = columns.map(|(name, share)| vec![name.into(), format!("{share:.4}")]).collect();
    Some(TextTable { rows, ..TextTable::new(title, ["column", "importance"]) })
}
