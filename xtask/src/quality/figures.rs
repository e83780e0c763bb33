//! The figures of one model on one table, worked out in the same way for evenhand and the peers.

use anyhow::{Result, ensure};
use metrics::{Aim, Curves, Goal, Metric, Tally};
use nominal_core::{Code, Table, gather};

use super::folds::{Answer, MISS, splits};

pub(super) const HEADINGS: [&str; 8] = [
    "PR AUC",
    "ROC AUC",
    "log loss",
    "balanced accuracy",
    "cost",
    "recall, asked for 0.8",
    "CPU seconds",
    "peak MB",
];
const DECIMALS: [usize; 8] = [4, 4, 4, 4, 3, 3, 3, 0];
const MEMORY: usize = 7;

/// One figure for each of [`HEADINGS`], where it was measured.
pub(super) struct Figures([Option<f64>; 8]);

impl Figures {
    /// The areas are means over the folds, and the other figures are over all rows. All but log loss
    /// and balanced accuracy are for the rarest class against the rest.
    pub(super) fn of(table: &Table, answer: &Answer, megabytes: f64) -> Result<Figures> {
        let (rare, classes) = (table.rarest_class(), table.classes());
        ensure!(answer.scores.len() == table.rows() * classes, "some rows have no scores");
        let by_fold: Vec<Vec<Code>> =
            splits(table).iter().map(|split| gather(table.labels(), &split.test)).collect();
        let labels = by_fold.concat();

        let mut rows = answer.scores.chunks(classes);
        let curves = by_fold.iter().filter_map(|labels| {
            let scored = labels.iter().zip(&mut rows);
            Curves::new(
                scored.map(|(&label, row)| (row[usize::from(rare)], label == rare)).collect(),
            )
        });
        let curves: Vec<Curves> = curves.collect();
        let losses = answer.scores.chunks(classes).zip(&labels);
        let losses = losses.map(|(row, &label)| -row[usize::from(label)].clamp(1e-4, 0.9999).ln());

        let goal = Goal { aim: Aim::Cost { miss: MISS, alarm: 1.0 }, positive: rare };
        let figure = |metric: Metric, decisions: &[Code]| {
            let mut tally = Tally::new(classes);
            labels.iter().zip(decisions).for_each(|(&label, &class)| tally.add(label, class));
            tally.value_of(metric, goal)
        };
        let share = table.class_sizes()[usize::from(rare)] as f64 / table.rows() as f64;
        let cost_without_model = (MISS * share).min(1.0 - share);
        Ok(Figures([
            mean(curves.iter().map(|curves| curves.pr_auc)),
            mean(curves.iter().map(|curves| curves.roc_auc)),
            mean(losses),
            figure(Metric::BalancedAccuracy, &answer.classes),
            figure(Metric::Cost, &answer.for_cost).map(|cost| cost / cost_without_model),
            figure(Metric::Recall, &answer.for_recall),
            mean(answer.seconds.iter().copied()),
            Some(megabytes),
        ]))
    }

    /// The mean of each figure, but the largest peak of memory.
    pub(super) fn overall(tables: &[Figures]) -> Figures {
        Figures(std::array::from_fn(|at| {
            let figures = tables.iter().filter_map(|table| table.0[at]);
            if at == MEMORY { figures.reduce(f64::max) } else { mean(figures) }
        }))
    }

    pub(super) fn cells(&self) -> Vec<String> {
        let cell = |(figure, decimals): (&Option<f64>, usize)| {
            figure.map_or(String::new(), |figure| format!("{figure:.decimals$}"))
        };
        self.0.iter().zip(DECIMALS).map(cell).collect()
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
