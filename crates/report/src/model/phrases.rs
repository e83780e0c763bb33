//! The sentences and tables that the texts and pages about one model share.

use metrics::{Aim, Goal, Interval};
use nominal_core::text::{counted, quoted};
use nominal_core::{Code, Model, Schema, TextTable};
use pipeline::{AnyModel, Classifier, Counts, Decision};

use crate::findings::span;

/// The model's kind and size, as part of a sentence.
pub fn size(model: &AnyModel) -> String {
    match model {
        AnyModel::Tree(tree) if tree.size() == 1 => "a tree that is a single leaf".into(),
        AnyModel::Tree(tree) => {
            format!("a tree with {} leaves and {} nodes", tree.leaves(), tree.size())
        }
        AnyModel::Rules(list) => format!("a list of {}", counted(list.rules().len(), "rule")),
        AnyModel::Forest(forest) => {
            format!("a forest of {} trees with {} nodes", forest.trees(), forest.nodes())
        }
        AnyModel::Boost(boost) => {
            format!("a model of boosted trees in {}", counted(boost.rounds(), "round"))
        }
        AnyModel::Svm(svm) => format!("an SVM with {} support vectors", svm.support_vectors()),
        AnyModel::Logistic(model) => {
            format!("a logistic regression with {} coefficients", model.coefficients())
        }
        AnyModel::NaiveBayes(_) => "a naive Bayes model".into(),
        AnyModel::Knn(knn) => format!("a vote of the {} nearest of {} rows", knn.k(), knn.rows()),
        AnyModel::Blend(blend) => format!("a blend of {}", counted(blend.members().len(), "model")),
        _ => "a model".into(),
    }
}

pub(super) fn class_name(schema: &Schema, class: Code) -> &str {
    &schema.classes[usize::from(class)]
}

/// A share as a percentage, with a decimal where a whole number would hide that it is near an end.
pub(super) fn percent(share: f64) -> String {
    let is_near_an_end = (share > 0.0 && share < 0.0995) || (share > 0.99 && share < 1.0);
    format!("{:.*}%", usize::from(is_near_an_end), 100.0 * share)
}

/// `part` as a percentage of `whole`, which may be nothing.
pub(super) fn percent_of(part: u64, whole: u64) -> String {
    percent(part as f64 / whole.max(1) as f64)
}

/// The interval of a share, as in "67% to 77%".
pub(super) fn percent_span(interval: Interval) -> String {
    format!("{} to {}", percent(interval.low), percent(interval.high))
}

/// A cost, to three digits or the whole number.
pub(super) fn amount(cost: f64) -> String {
    let decimals =
        if cost.fract() == 0.0 { 0.0 } else { (2.0 - libm::log10(cost).floor()).max(0.0) };
    format!("{cost:.*}", decimals as usize)
}

/// What a goal asks for, as in "a recall of 90%".
pub(super) fn aim(aim: Aim) -> String {
    match aim {
        Aim::Metric(metric) => format!("the best {}", metric.in_words()),
        Aim::Cost { miss, alarm } => {
            format!("the least cost, at {miss} for a miss and {alarm} for a false alarm")
        }
        Aim::Recall(share) => format!("a recall of {}", percent(share)),
        Aim::Precision(share) => format!("a precision of {}", percent(share)),
        Aim::Flag(share) => format!("flagging {} of the rows", percent(share)),
    }
}

/// When the classifier flags a row, if one cut says it all.
pub(super) fn decision(classifier: &Classifier) -> Option<String> {
    let positive = classifier.goal()?.positive;
    let above = match *classifier.decision() {
        Decision::Cut { above, .. } => above,
        Decision::Factors(ref factors) if factors.len() == 2 => {
            1.0 - factors[usize::from(positive)] / (factors[0] + factors[1])
        }
        _ => return None,
    };
    let class = quoted(class_name(classifier.schema(), positive));
    let score = if classifier.is_calibrated() { "probability" } else { "score" };
    Some(match classifier.model() {
        AnyModel::Rules(_) => format!("It flags a row as {class} when one of its rules applies."),
        _ if above < 0.0 => format!("It flags every row as {class}."),
        _ if above >= 1.0 => format!("It flags no row as {class}."),
        _ => format!("It flags a row as {class} when its {score} is above {}.", amount(above)),
    })
}

/// The total cost of the classifier, of flagging every row and of flagging none, if there are costs.
pub(super) fn costs(counts: Counts, goal: Goal) -> Option<[f64; 3]> {
    let Aim::Cost { miss, alarm } = goal.aim else { return None };
    let own = miss * f64::from(counts.missed) + alarm * f64::from(counts.false_alarms);
    Some([
        own,
        alarm * (counts.rows() - counts.positives()) as f64,
        miss * counts.positives() as f64,
    ])
}

/// The same in a sentence, for each row.
pub(super) fn cost_sentence(counts: Counts, goal: Goal) -> Option<String> {
    let [own, all, none] = costs(counts, goal)?.map(|cost| amount(cost / counts.rows() as f64));
    Some(format!(
        "Its cost for each row is {own}, against {all} for flagging every row and {none} for flagging none."
    ))
}

/// Each column with its share, from the largest.
pub(super) fn by_importance<'a>(schema: &'a Schema, shares: &[f64]) -> Vec<(&'a str, f64)> {
    let columns = schema.features.iter().zip(shares).map(|(column, &share)| (&*column.name, share));
    let mut columns: Vec<_> = columns.collect();
    columns.sort_by(|a, b| b.1.total_cmp(&a.1));
    columns
}

/// The positive rows and the others, by whether they are flagged.
pub(super) fn counts_table(counts: Counts, schema: &Schema, positive: Code) -> TextTable {
    let mut table = TextTable::new("", ["true class", "flagged", "not flagged"]);
    let others =
        if schema.classes.len() == 2 { class_name(schema, 1 - positive) } else { "any other" };
    let row = |class: &str, a: u32, b: u32| vec![class.into(), a.to_string(), b.to_string()];
    table.rows.push(row(class_name(schema, positive), counts.found, counts.missed));
    table.rows.push(row(others, counts.false_alarms, counts.cleared));
    table
}

/// A figure and its interval, as two cells.
pub(super) fn figure_cells(interval: Option<Interval>) -> [String; 2] {
    let span = interval.is_some().then(|| span(interval));
    [crate::study::figure(interval.map(|interval| interval.value)), span.unwrap_or_default()]
}
