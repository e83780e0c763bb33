//! A figure on one set of rows, and how much each row moves it: the stuff of every interval.

use nominal_core::Code;
use rustc_hash::FxHashMap;

use crate::areas::area_and_influence;
use crate::mark::log_loss;
use crate::significance::mean;
use crate::{Goal, Mark, Metric, Tally};

/// A sample can lack a kind of case that is not very rare, and then shows no variance at all. So an
/// interval also allows for this many unseen cases, as Wilson's does for a share of 0 or 1.
const UNSEEN_CASES: f64 = 4.0;
/// Past this many classes, the mistakes of one class are taken to weigh alike, since trying each
/// pair of classes would take time in the cube of their number.
const CLASSES_TO_PAIR: usize = 50;

/// The rows that were tested in one pass over a table.
pub(crate) struct Tested<'a> {
    pub(crate) marks: &'a [Mark],
    /// Where each fold's rows end.
    pub(crate) ends: &'a [usize],
    pub(crate) tally: Tally,
    /// The rows that make one independent case, which is 1 without groups.
    pub(crate) case_rows: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Influence {
    pub(crate) value: f64,
    /// The figure of all the folds' rows together, which differs only for average precision.
    pub(crate) pooled: f64,
    /// For each row, how far the figure falls without it. They sum to zero.
    pub(crate) rows: Vec<f64>,
    /// How far [`UNSEEN_CASES`] could lower the figure, and raise it.
    pub(crate) room: [f64; 2],
}

impl Tested<'_> {
    pub(crate) fn influence(&self, metric: Metric, goal: Goal) -> Option<Influence> {
        let mut influence = match metric {
            Metric::RocAuc | Metric::PrAuc => self.of_area(metric, goal.positive),
            Metric::LogLoss => self.of_mean(|mark| mark.log_loss, log_loss(0.1)),
            Metric::Brier => self.of_mean(|mark| mark.brier, 1.0),
            _ => self.of_decisions(metric, goal),
        }?;
        let centre = mean(influence.rows.iter().copied())?;
        influence.rows.iter_mut().for_each(|row| *row -= centre);
        Some(influence)
    }

    /// The rows of the positive class or of the rest, whichever are fewer.
    pub(crate) fn scarce_rows(&self, positive: Code) -> f64 {
        let positives = f64::from(self.tally.sizes()[usize::from(positive)]);
        positives.min(self.marks.len() as f64 - positives)
    }

    /// The share that the unseen cases would have, beside so many `rows`.
    fn unseen_share(&self, rows: f64) -> f64 {
        UNSEEN_CASES / (UNSEEN_CASES + rows / self.case_rows)
    }

    /// An unseen row may have the worst loss that was seen, or `bad_loss` if that is worse.
    fn of_mean(&self, loss: fn(&Mark) -> f64, bad_loss: f64) -> Option<Influence> {
        let (value, rows) = (mean(self.marks.iter().map(loss))?, self.marks.len() as f64);
        let worst = self.marks.iter().map(loss).fold(bad_loss, f64::max);
        let share = self.unseen_share(rows);
        Some(Influence {
            value,
            pooled: value,
            rows: self
                .marks
                .iter()
                .map(|row| (loss(row) - value) / (rows - 1.0).max(1.0))
                .collect(),
            room: [share * value, share * (worst - value)],
        })
    }

    fn of_decisions(&self, metric: Metric, goal: Goal) -> Option<Influence> {
        let (value, mut tally) = (self.tally.value_of(metric, goal)?, self.tally.clone());
        let mut change = |label, decided, rows| {
            tally.shift(label, decided, rows);
            let figure = tally.value_of(metric, goal);
            tally.shift(label, decided, -rows);
            figure.map_or(0.0, |figure| figure - value)
        };
        let sizes = self.tally.sizes();
        let mut known = FxHashMap::default();
        let rows = self.marks.iter().map(|&Mark { label, decided, .. }| {
            let is_paired =
                sizes.len() <= CLASSES_TO_PAIR || [label, goal.positive].contains(&decided);
            let kind = (label, is_paired.then_some(decided));
            *known.entry(kind).or_insert_with(|| -change(label, decided, -1))
        });
        let rows = rows.collect();

        // Rows of these classes move a figure most.
        let others = (0..).zip(sizes).filter(|&(class, &size)| class != goal.positive && size > 0);
        let extremes = [others.clone().min_by_key(|c| c.1), others.max_by_key(|c| c.1)];
        let telling = extremes.map(|class| class.map_or(goal.positive, |class| class.0));
        let telling = [goal.positive, telling[0], telling[1]];
        let (unseen, mut room) = ((UNSEEN_CASES * self.case_rows).round() as i32, [0.0f64; 2]);
        for (label, decided) in telling.into_iter().flat_map(|a| telling.map(|b| (a, b))) {
            let change = change(label, decided, unseen);
            room = [room[0].max(-change), room[1].max(change)];
        }
        // G-mean stays at zero until a row is found in every class.
        if metric == Metric::GMean && value == 0.0 {
            let classes = (0..).zip(sizes).filter(|&(_, &size)| size > 0);
            classes.for_each(|(class, _)| tally.shift(class, class, unseen));
            room[1] = tally.value_of(metric, goal)?;
        }
        Some(Influence { value, pooled: value, rows, room })
    }

    /// An area is averaged over the folds that have one, since the scores of different models need
    /// not be on one scale.
    fn of_area(&self, metric: Metric, positive: Code) -> Option<Influence> {
        let starts = [0].iter().chain(self.ends);
        let folds = starts.zip(self.ends).filter_map(|(&start, &end)| {
            Some((start..end, area_and_influence(metric, &self.marks[start..end], positive)?))
        });
        let folds: Vec<_> = folds.collect();
        let value = mean(folds.iter().map(|(_, (area, _))| *area))?;
        let mut rows = vec![0.0; self.marks.len()];
        for (range, (area, within)) in &folds {
            let marks = &self.marks[range.clone()];
            // What sets a fold apart from the others is put down to its scarcer rows.
            let positives = marks.iter().filter(|mark| mark.label == positive).count();
            let scarce = positives.min(marks.len() - positives);
            for ((row, mark), within) in rows[range.clone()].iter_mut().zip(marks).zip(within) {
                let is_scarce = (mark.label == positive) == (scarce == positives);
                let between = if is_scarce { (area - value) / scarce as f64 } else { 0.0 };
                *row = (within + between) / folds.len() as f64;
            }
        }
        let pooled = match metric {
            Metric::PrAuc if self.ends.len() > 1 => {
                area_and_influence(metric, self.marks, positive)?.0
            }
            _ => value,
        };
        let share = self.unseen_share(self.scarce_rows(positive));
        // A row that a model cannot place still outranks half of the others.
        let loss = if metric == Metric::RocAuc { value / 2.0 } else { value };
        Some(Influence { value, pooled, rows, room: [share * loss, share * (1.0 - value)] })
    }
}
