//! The sentences and tables about one table that the terminal, the page and the export share.

use std::cmp::Reverse;

use experiments::{Aim, Comparison, Metric, Outcome, Protocol, Scheme, Verdict};
use metrics::{Difference, Interval};
use nominal_core::TextTable;
use nominal_core::text::{counted, quoted};

use crate::study::{figure, p_value};

/// What one model did on one table.
pub(crate) struct Findings<'a> {
    pub(crate) comparison: &'a Comparison,
    pub(crate) verdict: &'a Verdict,
}

impl<'a> Findings<'a> {
    /// One for each model.
    pub(crate) fn of(comparison: &'a Comparison) -> impl Iterator<Item = Findings<'a>> {
        comparison.verdicts.iter().map(move |verdict| Findings { comparison, verdict })
    }

    /// Every outcome, of which the first does nothing.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = &'a Outcome> + use<'a> {
        let model = &self.verdict.model;
        self.comparison.outcomes.iter().filter(move |outcome| outcome.model == *model)
    }

    fn finished(&self, protocol: Protocol) -> impl Iterator<Item = &'a Outcome> + use<'a> {
        self.outcomes().filter(move |o| o.protocol == protocol && o.error.is_none())
    }

    /// The methods that ran inside the training folds.
    pub(crate) fn honest(&self) -> impl Iterator<Item = &'a Outcome> + use<'a> {
        self.finished(Protocol::InFold)
    }

    pub(crate) fn named(&self, method: &str) -> Option<&'a Outcome> {
        self.comparison.outcome(&self.verdict.model, method)
    }

    /// The baseline, or the only method of a model that ran without the others.
    pub(crate) fn baseline(&self) -> &'a Outcome {
        let first = || self.outcomes().next().expect("a model has an outcome");
        self.named(&self.comparison.baseline).unwrap_or_else(first)
    }

    pub(crate) fn is_winner(&self, outcome: &Outcome) -> bool {
        self.verdict.winner.as_ref() == Some(&outcome.method)
    }

    /// The baseline, and the method to train if that is another.
    pub(crate) fn leading(&self) -> impl Iterator<Item = &'a Outcome> + use<'a> {
        let names =
            [Some(&self.baseline().method), self.verdict.pick.as_ref().map(|it| &it.method)];
        self.honest().filter(move |outcome| names.contains(&Some(&outcome.method)))
    }

    /// The methods that could be tested against the baseline.
    pub(crate) fn tested(&self) -> impl Iterator<Item = (&'a Outcome, Difference)> + use<'a> {
        self.honest().filter_map(|outcome| Some((outcome, outcome.difference?)))
    }

    /// What the test says of a difference, in a word.
    pub(crate) fn reading(&self, change: &Difference) -> &'static str {
        match (change.is_clear(), self.comparison.metric.merit(change.mean) > 0.0) {
            (true, true) => "better",
            (true, false) => "worse",
            (false, _) => "unclear",
        }
    }

    /// A row for each of [`Findings::tested`].
    pub(crate) fn differences(&self) -> TextTable {
        let Comparison { metric, baseline, .. } = self.comparison;
        let title = format!("Change in {} from {}", metric.in_words(), in_a_sentence(baseline));
        let mut table = TextTable::new(title, ["method", "change", "95% interval", "p (Holm)", ""]);
        for (outcome, change) in self.tested() {
            table.rows.push(vec![
                outcome.method.clone(),
                format!("{:+.3}", change.mean),
                format!("{:+.3} to {:+.3}", change.low, change.high),
                p_value(change.p_holm),
                self.reading(&change).into(),
            ]);
        }
        table
    }

    /// The precision, recall and F1 of each of `classes`, with each of `outcomes`.
    pub(crate) fn per_class(&self, classes: &[usize], outcomes: &[&Outcome]) -> TextTable {
        let header = ["class", "method", "rows", "precision", "recall", "F1"];
        let mut table = TextTable::new("Each class against the rest", header);
        for &class in classes {
            for outcome in outcomes {
                let (name, own) = (&self.comparison.classes[class], outcome.per_class[class]);
                let rows = self.comparison.class_sizes[class].to_string();
                let figures = [own.precision, own.recall, own.f1].map(figure);
                table.rows.push([[name.clone(), outcome.method.clone(), rows], figures].concat());
            }
        }
        table
    }

    /// Each figure from resampling before the split, beside the honest one.
    pub(crate) fn inflation(&self) -> TextTable {
        let title = "Resampling before the split leaks test rows, so those figures are inflated. Do not report them.";
        let header = ["method", "metric", "in-fold", "before-split (inflated)", "inflation"];
        let mut table = TextTable::new(title, header);
        let shown = [Metric::Accuracy, self.comparison.metric];
        for leaky in self.finished(Protocol::BeforeSplit) {
            let honest = self.honest().find(|honest| honest.method == leaky.method);
            for metric in self.comparison.aim.metrics().filter(|metric| shown.contains(metric)) {
                let (inside, before) =
                    (honest.and_then(|honest| honest.mean(metric)), leaky.mean(metric));
                let gap = inside
                    .zip(before)
                    .map_or(figure(None), |(inside, before)| format!("{:+.3}", before - inside));
                table.rows.push(vec![
                    leaky.method.clone(),
                    metric.in_words().into(),
                    figure(inside),
                    figure(before),
                    gap,
                ]);
            }
        }
        table
    }
}

/// A method's name, or the words for `none`.
pub(crate) fn in_a_sentence(method: &str) -> &str {
    if method == "none" { "doing nothing" } else { method }
}

/// The ends of an interval.
pub(crate) fn span(interval: Option<Interval>) -> String {
    interval.map_or_else(|| figure(None), |it| format!("{:.3} to {:.3}", it.low, it.high))
}

/// The metric's name at the head of a column.
pub(crate) fn heading(metric: Metric) -> &'static str {
    match metric {
        Metric::BalancedAccuracy => "bal. acc.",
        Metric::Brier => "Brier",
        metric => metric.in_words(),
    }
}

/// The metric that the verdict rests on, then the four others that say most.
pub(crate) fn headline(comparison: &Comparison) -> Vec<Metric> {
    use Metric::{BalancedAccuracy, PrAuc, Precision, Recall, RocAuc};
    let others = [Recall, Precision, RocAuc, PrAuc, BalancedAccuracy].into_iter();
    let others = others.filter(|&metric| metric != comparison.metric).take(4);
    [comparison.metric].into_iter().chain(others).collect()
}

/// The classes that have rows, from the largest to the smallest.
pub(crate) fn classes_by_size(comparison: &Comparison) -> Vec<usize> {
    let sizes = &comparison.class_sizes;
    let mut classes: Vec<usize> = (0..sizes.len()).filter(|&class| sizes[class] > 0).collect();
    classes.sort_by_key(|&class| Reverse(sizes[class]));
    classes
}

/// The same, but of a long list only this many from each end, and the positive class.
pub(crate) fn classes_to_show(comparison: &Comparison, at_each_end: usize) -> Vec<usize> {
    let order = classes_by_size(comparison);
    let middle = at_each_end..order.len().saturating_sub(at_each_end);
    let is_shown = |&(at, class): &(usize, usize)| {
        middle.len() < 3
            || !middle.contains(&at)
            || comparison.classes[class] == comparison.positive
    };
    order.into_iter().enumerate().filter(is_shown).map(|(_, class)| class).collect()
}

/// The real rows in the table, and those of the positive class.
pub(crate) fn rows_and_positives(comparison: &Comparison) -> (usize, usize) {
    let Comparison { classes, class_sizes, positive, .. } = comparison;
    let found = classes.iter().zip(class_sizes).find(|(class, _)| *class == positive);
    (class_sizes.iter().sum(), found.map_or(0, |(_, &size)| size))
}

/// A sentence on the table's classes, and one on its positive class.
pub(crate) fn about_table(comparison: &Comparison) -> [String; 2] {
    let (rows, positives) = rows_and_positives(comparison);
    let classes = comparison.class_sizes.iter().filter(|&&size| size > 0).count();
    let (target, positive) = (quoted(&comparison.target), quoted(&comparison.positive));
    let share = 100.0 * positives as f64 / rows as f64;
    [
        format!("{rows} rows, with {classes} classes in column {target}."),
        format!("The positive class is {positive}, with {positives} rows ({share:.1}%)."),
    ]
}

/// How the table was split.
pub(crate) fn about_folds(comparison: &Comparison) -> String {
    let (splits, seed) = (splits(comparison), comparison.seed);
    format!("{splits} with seed {seed}. Methods see the training folds only.")
}

pub(crate) fn splits(&Comparison { repeats, folds, scheme, ref tests, .. }: &Comparison) -> String {
    match scheme {
        Scheme::Stratified => format!("{repeats} × {folds}-fold cross-validation"),
        Scheme::Grouped => format!("{repeats} × {folds}-fold grouped cross-validation"),
        Scheme::Forward => format!("{repeats} × {folds}-period forward validation"),
        Scheme::Given => counted(tests.iter().map(Vec::len).sum(), "given split"),
    }
}

/// What a goal other than a metric asks for.
pub(crate) fn goal(aim: Aim) -> Option<String> {
    match aim {
        Aim::Metric(_) => None,
        Aim::Cost { miss, alarm } => Some(format!(
            "the least cost for each row, at {miss} for a miss and {alarm} for a false alarm"
        )),
        Aim::Recall(share) => Some(format!("the best precision at a recall of {share}")),
        Aim::Precision(share) => Some(format!("the best recall at a precision of {share}")),
        Aim::Flag(share) => Some(format!(
            "the best recall from flagging {}% of the rows",
            (1e8 * share).round() / 1e6
        )),
    }
}
