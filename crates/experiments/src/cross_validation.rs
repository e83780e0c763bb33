//! Runs every pipeline on every fold. Only training rows ever reach a pipeline.

use metrics::{Goal, Mark};
use nominal_core::{Notice, Result, Scores, Seed, Table, Task, map_at_most};
use pipeline::{Method, NamedLearner, Predictions, Trained, fit_each};

use crate::plan::Plan;

pub(crate) struct CrossValidation<'a> {
    pub(crate) pairs: &'a [(&'a Method, &'a NamedLearner)],
    pub(crate) goal: Goal,
    /// Whether to keep every class's scores, beside the marks.
    pub(crate) keeps_scores: bool,
    /// Counts each pipeline on each fold.
    pub(crate) task: &'a Task<'a>,
}

/// What one pipeline made of one fold.
pub(crate) struct Run {
    pub(crate) marks: Vec<Mark>,
    pub(crate) scores: Option<Scores>,
    /// The rows that the learner saw.
    pub(crate) rows: usize,
    pub(crate) notices: Vec<Notice>,
}

/// One pipeline's runs, by repeat and then by fold, or its first failure.
pub(crate) type Runs = Result<Vec<Vec<Run>>>;

impl CrossValidation<'_> {
    /// The runs of each pipeline.
    pub(crate) fn run(&self, table: &Table, plan: &Plan) -> Vec<Runs> {
        let repeats = plan.repeats.iter().enumerate();
        let jobs = repeats.flat_map(|(repeat, folds)| (0..folds.len()).map(move |at| (repeat, at)));
        // One fold at a time for each thread, so that memory does not grow with the folds.
        let folds = map_at_most(
            rayon::current_num_threads(),
            &jobs.collect::<Vec<_>>(),
            |&(repeat, at)| {
                table.progress().check()?;
                let train = table.select(&plan.training_rows(table, repeat, at));
                let fold = &plan.repeats[repeat][at];
                Ok(self.fold(&train, &table.select(&fold.test), fold.seed))
            },
        );
        let mut folds = match folds {
            Ok(folds) => folds.into_iter().map(Vec::into_iter),
            Err(cancelled) => return self.pairs.iter().map(|_| Err(cancelled.clone())).collect(),
        };
        let mut repeats: Vec<Vec<_>> =
            plan.repeats.iter().map(|repeat| folds.by_ref().take(repeat.len()).collect()).collect();
        let next_pipeline = |_| {
            // Every fold gives up its run before any failure is looked at, to stay in step.
            let runs =
                repeats.iter_mut().map(|it| it.iter_mut().filter_map(Iterator::next).collect());
            runs.collect::<Vec<Vec<_>>>().into_iter().map(Result::from_iter).collect()
        };
        self.pairs.iter().map(next_pipeline).collect()
    }

    fn fold(&self, train: &Table, test: &Table, seed: Seed) -> Vec<Result<Run>> {
        let mut runs = Vec::new();
        fit_each(self.pairs, self.goal, train, seed, |at, trained| {
            let run = trained.and_then(|Trained { fitted, rows }| {
                self.task.advance(1)?;
                let Predictions { scores, classes } = fitted.model.predict(test)?;
                let marks = Mark::each(test.labels(), &scores, &classes, self.goal.positive);
                let scores = self.keeps_scores.then_some(scores);
                Ok(Run { marks, scores, rows, notices: fitted.notices })
            });
            runs.push((at, run));
        });
        runs.sort_by_key(|&(at, _)| at);
        runs.into_iter().map(|(_, run)| run).collect()
    }
}

#[cfg(test)]
mod tests {
    use nominal_core::Column;
    use nominal_core::split::Folds;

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
        let pairs: Vec<_> =
            methods.iter().flat_map(|method| learners.iter().map(move |it| (method, it))).collect();
        let task = &table.progress().task("fits", 0);
        let validation = CrossValidation { pairs: &pairs, goal, keeps_scores: true, task };
        let answers = |table: &Table| {
            let given = (table.rows(), &table.rows_where(|_| true)[..]);
            let plan =
                Plan::given(std::slice::from_ref(&split), table, given, Seed(2), &mut Vec::new());
            let kept = |runs: Runs| runs.unwrap()[0][0].marks[..intact.len()].to_vec();
            validation.run(table, &plan.unwrap()).into_iter().map(kept).collect::<Vec<_>>()
        };
        let before = answers(&table);
        assert!(before == answers(&spoil(spoilt)));
        // The check can fail: spoiling training rows does change every answer.
        assert!(before.iter().zip(answers(&spoil(&split.train[..120]))).all(|(a, b)| *a != b));
    }
}
