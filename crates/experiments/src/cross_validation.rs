//! Runs every method and model on every fold. Only training rows ever reach a pipeline.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use nominal_core::split::{Folds, Split};
use nominal_core::{Code, Notice, Result, Seed, Table, Task};
use rayon::prelude::*;

use metrics::{Curves, Goal, Tally};
use pipeline::{Method, NamedLearner, Predictions, Trained, fit_each};

pub(crate) struct CrossValidation<'a> {
    pub(crate) methods: &'a [Method],
    pub(crate) learners: &'a [NamedLearner],
    pub(crate) goal: Goal,
    pub(crate) folds: usize,
    pub(crate) seed: Seed,
    /// Counts each method, model and fold.
    pub(crate) task: &'a Task<'a>,
}

/// One test fold, and what every pipeline made of it.
pub(crate) struct Fold {
    pub(crate) repeat: usize,
    pub(crate) labels: Vec<Code>,
    pub(crate) training_rows: usize,
    /// By method, then by learner.
    runs: Vec<Vec<Result<Run>>>,
}

impl Fold {
    pub(crate) fn run(&self, method: usize, learner: usize) -> Result<&Run> {
        self.runs[method][learner].as_ref().map_err(Clone::clone)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) predicted: Vec<Code>,
    pub(crate) curves: Option<Curves>,
    /// The rows that the learner saw.
    pub(crate) rows: usize,
    pub(crate) notices: Vec<Notice>,
}

impl Run {
    pub(crate) fn count_into(&self, labels: &[Code], tally: &mut Tally) {
        labels
            .iter()
            .zip(&self.predicted)
            .for_each(|(&label, &predicted)| tally.add(label, predicted));
    }
}

/// What a pipeline says about the test rows, before it is marked.
#[derive(Clone, Debug, PartialEq)]
struct Answer {
    predictions: Predictions,
    rows: usize,
    notices: Vec<Notice>,
}

impl CrossValidation<'_> {
    pub(crate) fn run(&self, table: &Table, repeats: Range<usize>) -> Vec<Fold> {
        let deal = |repeat| (repeat, Folds::new(table, self.folds, self.seed.derive(repeat)));
        let dealt: Vec<(usize, Folds)> = repeats.into_par_iter().map(deal).collect();
        let jobs =
            dealt.iter().flat_map(|dealt| (0..dealt.1.count()).map(move |fold| (dealt, fold)));
        let jobs: Vec<_> = jobs.map(|job| (job, OnceLock::new())).collect();
        // One fold at a time for each thread. With a parallel iterator, a thread that waits inside
        // one fold would start another, and memory would grow with the folds.
        let next = AtomicUsize::new(0);
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
            while let Some(&(((repeat, folds), fold), ref result)) =
                jobs.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let seed = self.seed.derive(*repeat).derive(fold);
                result.get_or_init(|| self.fold(table, &folds.split(table, fold), *repeat, seed));
            }
        });
        jobs.into_iter().filter_map(|(_, result)| result.into_inner()).collect()
    }

    fn fold(&self, table: &Table, split: &Split, repeat: usize, seed: Seed) -> Fold {
        let labels: Vec<Code> =
            split.test.iter().map(|&row| table.labels()[row as usize]).collect();
        let mark = |Answer { predictions: Predictions { scores, classes }, rows, notices }| {
            let positive = self.goal.positive;
            let ranked = scores
                .iter()
                .zip(&labels)
                .map(|(row, &label)| (row[usize::from(positive)], label == positive));
            Run { curves: Curves::new(ranked.collect()), predicted: classes, rows, notices }
        };
        let runs = self.answers(table, split, seed, mark);
        Fold { repeat, labels, training_rows: split.train.len(), runs }
    }

    fn answers<T>(
        &self,
        table: &Table,
        split: &Split,
        seed: Seed,
        mark: impl Fn(Answer) -> T,
    ) -> Vec<Vec<Result<T>>> {
        let (train, test) = (table.select(&split.train), table.select(&split.test));
        let pairs = self
            .methods
            .iter()
            .flat_map(|method| self.learners.iter().map(move |learner| (method, learner)));
        let mut marked = Vec::new();
        fit_each(&pairs.collect::<Vec<_>>(), self.goal, &train, seed, |at, trained| {
            let answer = trained.and_then(|Trained { fitted, rows }| {
                self.task.advance(1)?;
                Ok(Answer {
                    predictions: fitted.model.predict(&test)?,
                    rows,
                    notices: fitted.notices,
                })
            });
            marked.push((at, answer.map(&mark)));
        });
        marked.sort_by_key(|&(at, _)| at);
        let mut marked = marked.into_iter().map(|(_, answer)| answer);
        self.methods.iter().map(|_| marked.by_ref().take(self.learners.len()).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use nominal_core::Column;

    use super::*;
    use crate::Metric;

    /// Were a test row to reach a sampler, an encoder, a pruner or the threshold tuner, spoiling
    /// it would change what is learned, and so the scores of the test rows that were left alone.
    #[test]
    fn spoiling_test_rows_changes_nothing_that_is_learned() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets/abalone9-18.csv");
        let table = table_io::read_table(path).unwrap();
        let split = Folds::new(&table, 2, Seed(1)).split(&table, 0);
        let (intact, spoilt) = split.test.split_at(40);
        let spoil = |rows: &[u32]| {
            let (mut columns, mut labels) = (table.columns().to_vec(), table.labels().to_vec());
            for row in rows.iter().map(|&row| row as usize) {
                labels[row] = 1 - labels[row];
                columns.iter_mut().for_each(|column| match column {
                    Column::Nominal(codes) => codes[row] = 0,
                    Column::Numeric(values) => values[row] = values[row] * 3.000_000_1 - 0.5,
                });
            }
            Table::new(table.schema().clone(), columns, labels).unwrap()
        };

        let methods: Vec<Method> =
            Method::help().iter().map(|help| help.name.parse().unwrap()).collect();
        let learners = ["svm", "forest:trees=5", "c45:prune=rep"].map(|name| name.parse().unwrap());
        let goal = Goal::of(Metric::BalancedAccuracy, 1);
        let validation = CrossValidation {
            methods: &methods,
            learners: &learners,
            goal,
            folds: 2,
            seed: Seed(1),
            task: &table.progress().task("fits", 0),
        };
        let answers = |table: &Table| {
            let kept = |answer: Answer| {
                answer
                    .predictions
                    .scores
                    .iter()
                    .take(intact.len())
                    .flatten()
                    .copied()
                    .collect::<Vec<_>>()
            };
            let answers = validation.answers(table, &split, Seed(2), kept);
            answers.into_iter().flatten().map(Result::unwrap).collect::<Vec<_>>()
        };
        let before = answers(&table);
        assert!(before == answers(&spoil(spoilt)));
        // The check can fail: spoiling training rows does change every answer.
        assert!(before.iter().zip(answers(&spoil(&split.train[..120]))).all(|(a, b)| *a != b));
    }
}
