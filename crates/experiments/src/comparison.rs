//! What an experiment found on one table.

use metrics::{Aim, Mark, Metric};
use nominal_core::Notice;

use crate::outcome::{Outcome, Protocol};
use crate::plan::Scheme;
use crate::verdict::{Choice, Verdict};

/// What an [`Experiment`](crate::Experiment) found on one table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The table's name.
    pub data: String,
    /// The name of the class column.
    pub target: String,
    /// The classes.
    pub classes: Vec<String>,
    /// The real rows in each.
    pub class_sizes: Vec<usize>,
    /// The rows that were left out for being synthetic.
    pub synthetic_rows: usize,
    /// The class that recall, precision, F1 and the areas refer to.
    pub positive: String,
    /// What was wanted.
    pub aim: Aim,
    /// The metric that the methods were tested on.
    pub metric: Metric,
    /// The metric on which a pipeline must beat flagging everyone or no one. It is balanced accuracy
    /// where one of those would be perfect on [`Comparison::metric`], and otherwise that metric.
    pub yardstick: Metric,
    /// The method that the others were tested against.
    pub baseline: String,
    /// How the table was split.
    pub scheme: Scheme,
    /// The folds in each repeat.
    pub folds: usize,
    /// The repeats.
    pub repeats: usize,
    /// The seed.
    pub seed: u64,
    /// The rows that were tested, counted from 0 in the table as given: by repeat, then by fold.
    pub tests: Vec<Vec<Vec<u32>>>,
    /// By model, then by method with doing nothing first, then by protocol.
    pub outcomes: Vec<Outcome>,
    /// What flagging everyone would score, and flagging no one. Each class's score is its share of the
    /// rows, and a row that is not flagged gets the largest other class.
    pub trivial: [Outcome; 2],
    /// One for each model.
    pub verdicts: Vec<Verdict>,
    /// The overall choice, if any pipeline is fit to be recommended.
    pub best: Option<Choice>,
    /// Warnings about the table.
    pub notices: Vec<Notice>,
}

/// What one pipeline said of one row that it never saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestedRow<'a> {
    /// The repeat, from 0.
    pub repeat: usize,
    /// The fold in that repeat, from 0.
    pub fold: usize,
    /// The row of the table, from 0.
    pub row: usize,
    /// Its true class, decided class and score for the positive class.
    pub mark: &'a Mark,
    /// Its score for every class, if those were kept.
    pub scores: Option<&'a [f64]>,
}

impl Comparison {
    /// The outcome of a model and a method, with resampling inside the folds.
    pub fn outcome(&self, model: &str, method: &str) -> Option<&Outcome> {
        let mut honest = self.outcomes.iter().filter(|it| it.protocol == Protocol::InFold);
        honest.find(|outcome| outcome.model == model && outcome.method == method)
    }

    /// The out-of-fold scores of one of its outcomes, by repeat and then by fold.
    pub fn tested_rows<'a>(&'a self, outcome: &'a Outcome) -> impl Iterator<Item = TestedRow<'a>> {
        let repeats = self.tests.iter().zip(&outcome.out_of_fold).enumerate();
        repeats.flat_map(|(repeat, (folds, said))| {
            let rows = folds.iter().enumerate();
            let rows =
                rows.flat_map(|(fold, rows)| rows.iter().map(move |&row| (fold, row as usize)));
            rows.zip(&said.marks).enumerate().map(move |(at, ((fold, row), mark))| {
                let scores = said.scores.as_ref().map(|scores| scores.row(at));
                TestedRow { repeat, fold, row, mark, scores }
            })
        })
    }

    /// The notices of every outcome, each once, after the methods that gave it.
    pub fn method_notices(&self) -> Vec<Notice> {
        let mut given: Vec<(&Notice, Vec<&str>)> = Vec::new();
        for outcome in &self.outcomes {
            for notice in &outcome.notices {
                match given.iter_mut().find(|(other, _)| *other == notice) {
                    Some((_, methods)) if methods.contains(&&*outcome.method) => {}
                    Some((_, methods)) => methods.push(&outcome.method),
                    None => given.push((notice, vec![&outcome.method])),
                }
            }
        }
        given
            .iter()
            .map(|&(notice, ref methods)| Notice {
                text: format!("{}: {}", methods.join(", "), notice.text),
                ..notice.clone()
            })
            .collect()
    }
}
