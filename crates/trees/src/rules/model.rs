//! A list of rules, with the real rows behind each.

use std::sync::Arc;

use nominal_core::{Code, Column, Error, Model, Result, Schema, Scores, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::condition::Condition;

/// The most rules in a list, and the most conditions in a rule.
pub(super) const MOST: usize = 20;
/// Rows are tested in blocks of this many, whose marks stay in the cache.
const BLOCK: usize = 4096;

/// Conditions that must all hold, and the real training rows for which they did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The conditions. A rule without any applies to every row.
    pub conditions: Vec<Condition>,
    /// The rows of each class that satisfy it.
    pub rows: Vec<u32>,
    /// Those of them that satisfy no earlier rule.
    pub first: Vec<u32>,
}

/// The rules from a [`RulesLearner`](super::RulesLearner), surest first. A row is flagged if it
/// satisfies any of them. It can be saved with serde, and is checked when loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct RuleList {
    schema: Arc<Schema>,
    positive: Code,
    rules: Vec<Rule>,
    rest: Vec<u32>,
}

#[derive(Deserialize)]
struct Saved {
    schema: Arc<Schema>,
    positive: Code,
    rules: Vec<Rule>,
    rest: Vec<u32>,
}

impl TryFrom<Saved> for RuleList {
    type Error = Error;

    fn try_from(Saved { schema, positive, rules, rest }: Saved) -> Result<RuleList> {
        let list = RuleList { schema, positive, rules, rest };
        list.check().map(|()| list)
    }
}

impl RuleList {
    /// Orders and counts `premises` on the rows of `real`. A rule is dropped if the rows that it
    /// adds are no likelier to be positive than those that are left.
    pub(super) fn counted(
        mut premises: Vec<Vec<Condition>>,
        positive: Code,
        real: &Table,
    ) -> RuleList {
        let count = |marks: &mut dyn Iterator<Item = bool>| {
            let mut counts = vec![0; real.classes()];
            marks
                .zip(real.labels())
                .for_each(|(mark, &label)| counts[usize::from(label)] += u32::from(mark));
            counts
        };
        let class = usize::from(positive);
        loop {
            let marked = |conditions: Vec<Condition>| {
                let mut marks = vec![true; real.rows()];
                conditions
                    .iter()
                    .for_each(|condition| condition.narrow(real.columns(), 0, &mut marks));
                (conditions, marks)
            };
            let mut waiting: Vec<_> = premises.into_par_iter().map(marked).collect();
            let (mut is_left, mut rules) = (vec![true; real.rows()], Vec::new());
            let all = count(&mut is_left.iter().copied());
            while !waiting.is_empty() {
                let firsts = waiting
                    .iter()
                    .map(|(_, marks)| count(&mut marks.iter().zip(&is_left).map(|(a, b)| a & b)));
                let rate = |counts: &[u32]| smoothed(counts, &all)[class];
                let surest = firsts.enumerate().min_by(|a, b| rate(&b.1).total_cmp(&rate(&a.1)));
                let (at, first) = surest.expect("a rule is waiting");
                let (conditions, marks) = waiting.remove(at);
                is_left.iter_mut().zip(&marks).for_each(|(is_left, mark)| *is_left &= !mark);
                rules.push(Rule { conditions, rows: count(&mut marks.into_iter()), first });
            }
            let rest = count(&mut is_left.into_iter());
            let mut list = RuleList { schema: real.schema().clone(), positive, rules, rest };
            let rates: Vec<f64> = list.outcomes().of_class(positive).collect();
            let is_idle = |&at: &usize| {
                list.rules[at].first[class] == 0 || rates[at] <= rates[list.rules.len()]
            };
            let Some(idle) = (0..list.rules.len()).rfind(is_idle) else { return list };
            list.rules.remove(idle);
            premises = list.rules.into_iter().map(|rule| rule.conditions).collect();
        }
    }

    /// The class that the rules flag.
    pub fn positive(&self) -> Code {
        self.positive
    }

    /// The rules, surest first.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The real training rows of each class that satisfy no rule.
    pub fn rest(&self) -> &[u32] {
        &self.rest
    }

    /// The scores of a row for which each rule in turn is the first that it satisfies, and last those
    /// of a row that satisfies none. They are the classes' shares of such rows in training.
    pub fn outcomes(&self) -> Scores {
        let groups = || self.rules.iter().map(|rule| &rule.first).chain([&self.rest]);
        let total =
            |class: usize| groups().fold(0u32, |sum, counts| sum.saturating_add(counts[class]));
        let all: Vec<u32> = (0..self.rest.len()).map(total).collect();
        // If the rules took every training row, a row that escapes them must still score below them.
        let mut others = all.clone();
        others[usize::from(self.positive)] = 0;
        let scores = groups()
            .flat_map(|counts| smoothed(if is_empty(counts) { &others } else { counts }, &all));
        Scores::new(all.len(), scores.collect())
    }

    fn check(&self) -> Result<()> {
        self.schema.check()?;
        let classes = self.schema.classes.len();
        let mut counts =
            self.rules.iter().flat_map(|rule| [&rule.rows, &rule.first]).chain([&self.rest]);
        let mut conditions = self.rules.iter().flat_map(|rule| &rule.conditions);
        let fault = if self.rules.len() > MOST
            || self.rules.iter().any(|rule| rule.conditions.len() > MOST)
        {
            "are too many or too long"
        } else if usize::from(self.positive) >= classes {
            "flag a class that is unknown"
        } else if counts.any(|counts| counts.len() != classes)
            || (is_empty(&self.rest) && self.rules.iter().all(|rule| is_empty(&rule.first)))
        {
            "have faulty counts of rows"
        } else if conditions.any(|condition| !condition.fits(&self.schema)) {
            "have a condition that does not fit its column"
        } else {
            return Ok(());
        };
        Err(Error::DamagedModel(format!("the rules {fault}")))
    }
}

fn is_empty(counts: &[u32]) -> bool {
    counts.iter().all(|&count| count == 0)
}

/// The classes' shares of `counts`, with one more row that is spread as `all` are, so that a handful
/// of rows never gives certainty.
fn smoothed(counts: &[u32], all: &[u32]) -> Vec<f64> {
    let sum = |counts: &[u32]| counts.iter().copied().map(f64::from).sum::<f64>();
    let (rows, all_rows) = (sum(counts), sum(all));
    let share =
        |(&count, &of_all)| (f64::from(count) + f64::from(of_all) / all_rows) / (rows + 1.0);
    counts.iter().zip(all).map(share).collect()
}

impl Model for RuleList {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn used_features(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.schema.features.len()];
        let conditions = self.rules.iter().flat_map(|rule| &rule.conditions);
        conditions.for_each(|condition| is_used[condition.column] = true);
        is_used
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let (outcomes, classes) = (self.outcomes(), self.rest.len());
        let mut scores = vec![0.0; columns[0].rows() * classes];
        let blocks = scores.par_chunks_mut(BLOCK * classes).with_min_len(4).enumerate();
        blocks.for_each(|(block, scores)| {
            let mut firsts = vec![self.rules.len() as u8; scores.len() / classes];
            for (at, rule) in self.rules.iter().enumerate().rev() {
                let mut marks = vec![true; firsts.len()];
                rule.conditions.iter().for_each(|c| c.narrow(columns, block * BLOCK, &mut marks));
                firsts
                    .iter_mut()
                    .zip(marks)
                    .for_each(|(first, mark)| *first = if mark { at as u8 } else { *first });
            }
            for (row, first) in scores.chunks_exact_mut(classes).zip(firsts) {
                row.copy_from_slice(outcomes.row(first.into()));
            }
        });
        Scores::new(classes, scores)
    }
}
