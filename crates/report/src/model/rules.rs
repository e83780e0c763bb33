//! A list of short rules in words.

use nominal_core::text::plain;
use nominal_core::{Code, Model};
use pipeline::Classifier;
use trees::rules::{Condition, RuleList, Test};

use super::cells::number;
use super::phrases::{class_name, percent_of};

/// A rule, or the rows that no rule takes.
pub(super) struct Line {
    pub conditions: Vec<String>,
    /// What the classifier decides for a row that ends here.
    pub class: Code,
    /// The real training rows of the positive class here, and all of them.
    pub counts: [u64; 2],
}

/// The positive rows among those of each class, and all of them.
pub(super) fn counts(list: &RuleList, by_class: &[u32]) -> [u64; 2] {
    [by_class[usize::from(list.positive())].into(), by_class.iter().copied().map(u64::from).sum()]
}

/// A line for each rule, and one for the other rows. `at_most` is the sign for that comparison.
pub(super) fn lines(classifier: &Classifier, list: &RuleList, at_most: &str) -> (Vec<Line>, Line) {
    let outcomes = list.outcomes();
    let line = |at: usize, conditions, rows: &[u32]| Line {
        conditions,
        class: classifier.class_for(outcomes.row(at)),
        counts: counts(list, rows),
    };
    let words = |condition: &Condition| {
        let words =
            condition.describe_with(list.schema(), |x| number(classifier, condition.column, x));
        match (&condition.test, words.rsplit_once(" <= ")) {
            (Test::AtMost(_), Some((name, threshold))) => format!("{name} {at_most} {threshold}"),
            _ => words,
        }
    };
    let rules = list.rules().iter().enumerate();
    let rules =
        rules.map(|(at, rule)| line(at, rule.conditions.iter().map(words).collect(), &rule.rows));
    (rules.collect(), line(list.rules().len(), Vec::new(), list.rest()))
}

/// One line for each rule of `list`, which is the model of `classifier`, such as
/// `IF age > 80 AND home = alone THEN outcome = fall (38 of 166 rows are fall, 23%)`.
pub fn rules(classifier: &Classifier, list: &RuleList) -> String {
    let schema = list.schema();
    let name = |class| plain(class_name(schema, class));
    let outcome = |&Line { class, counts: [found, rows], .. }: &Line| {
        let (target, positive, share) =
            (plain(&schema.target), name(list.positive()), percent_of(found, rows));
        format!("{target} = {} ({found} of {rows} rows are {positive}, {share})", name(class))
    };
    let (rules, rest) = lines(classifier, list, "<=");
    let rule = |line: &Line| {
        // Brackets keep an "or" apart from the "AND"s around it.
        let bracketed = |words: &String| match words.contains(" or ") && line.conditions.len() > 1 {
            true => format!("({words})"),
            false => words.clone(),
        };
        let premise = line.conditions.iter().map(bracketed).collect::<Vec<_>>().join(" AND ");
        format!(
            "IF {} THEN {}\n",
            if premise.is_empty() { "TRUE" } else { &premise },
            outcome(line)
        )
    };
    rules.iter().map(rule).chain([format!("OTHERWISE {}\n", outcome(&rest))]).collect()
}
