//! The one splitter, for outer and inner splits alike. The table says how it may be split: rows of
//! one group stay on one side, and rows with times are tested only after those that were trained on.
//! Otherwise splits are stratified. A synthetic row is on neither side, since it was built from
//! rows that may be tested.

mod copies;
mod periods;
mod stratified;

use std::borrow::Cow;

pub use copies::{keep_copies_together, originals};
use rustc_hash::FxHashSet;
use stratified::{NO_PART, Units};

use crate::text::counted;
use crate::{Code, Notice, Remedy, Result, Scores, Seed, Table, gather};

/// The unit of a fit's seed that its learner gets, beyond the small ones that samplers derive.
pub const LEARNER_SEED: usize = 1 << 20;
const HOLDOUT_SEED: usize = LEARNER_SEED + 1;
const INNER_FOLDS_SEED: usize = LEARNER_SEED + 2;

/// The rows on the two sides of a split, each in table order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<u32>,
    /// The rows held back.
    pub test: Vec<u32>,
}

/// The real rows of a table, divided into folds that are each tested once.
#[derive(Clone, Debug)]
pub struct Folds {
    part_of_row: Vec<u32>,
    /// The part that the first fold tests on. Those before it are only trained on.
    first_tested: u32,
    count: usize,
    seed: Seed,
}

impl Folds {
    /// Makes `count` folds, or [`most_folds`] if that is fewer.
    ///
    /// With times, the folds are consecutive periods. At least the first third of the rows is then
    /// never tested, since a model of fewer would say little about a model of all.
    pub fn new(table: &Table, count: usize, seed: Seed) -> Folds {
        if let Some(times) = table.times() {
            let first = 1.0 / (count.clamp(1, 2) + 1) as f64;
            let (part_of_row, count) = periods::cut(table, times, first, count);
            return Folds { part_of_row, first_tested: 1, count, seed };
        }
        let units = Units::shuffled(table, seed);
        let count = count.min(units.count()).max(1);
        let part_of_row = units.deal(table, &vec![1.0; count], false);
        Folds { part_of_row, first_tested: 0, count, seed }
    }

    /// The folds on which a fit with `seed` tunes itself. There are none if the table has too few
    /// rows, groups or times to be split.
    pub fn inner(table: &Table, count: usize, seed: Seed) -> Folds {
        let folds = Folds::new(table, count, seed.derive(INNER_FOLDS_SEED));
        // A lone fold has nothing to train on, nor has a period whose groups hold all earlier rows.
        let may_lack_rows =
            folds.count == 1 || (table.times().is_some() && table.groups().is_some());
        let trains = |&fold: &usize| !may_lack_rows || !folds.split(table, fold).train.is_empty();
        let usable = (0..folds.count).rev().take_while(trains).count();
        folds.only(usable)
    }

    /// Keeps the last `count` folds. The rows of the others are still trained on, so this spares
    /// work on a table that is large enough to be judged on a part.
    #[must_use]
    pub fn only(self, count: usize) -> Folds {
        let count = count.min(self.count);
        Folds { first_tested: self.first_tested + (self.count - count) as u32, count, ..self }
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The seed for the work on `fold`.
    pub fn seed(&self, fold: usize) -> Seed {
        self.seed.derive(fold)
    }

    /// The rows that some fold tests on, in table order.
    pub fn tested(&self) -> Vec<u32> {
        let rows = (0..).zip(&self.part_of_row);
        rows.filter(|(_, part)| (self.first_tested..NO_PART).contains(part)).map(|r| r.0).collect()
    }

    /// The split that tests on `fold`.
    pub fn split(&self, table: &Table, fold: usize) -> Split {
        let (parts, held) = (&self.part_of_row, self.first_tested + fold as u32);
        let test = table.rows_where(|row| parts[row] == held);
        if table.times().is_none() {
            let train = table.rows_where(|row| parts[row] != held && parts[row] != NO_PART);
            return Split { train, test };
        }
        // A group can span periods, so the earlier rows of a tested group are left out.
        let group = |row: usize| table.groups().map(|groups| groups[row]);
        let tested: FxHashSet<u32> = test.iter().filter_map(|&row| group(row as usize)).collect();
        let is_apart = |row| group(row).is_none_or(|group| !tested.contains(&group));
        Split { train: table.rows_where(|row| parts[row] < held && is_apart(row)), test }
    }

    /// Calls `score` with each fold's training rows, test rows and seed, and gathers the scores that
    /// it gives the test rows. Folds take turns, so only one copy of the table is held at a time.
    pub fn out_of_fold(
        &self,
        table: &Table,
        mut score: impl FnMut(&Table, &Table, Seed) -> Result<Scores>,
    ) -> Result<OutOfFold> {
        let by_fold = (0..self.count).map(|fold| {
            table.progress().check()?;
            let Split { train, test } = self.split(table, fold);
            score(&table.select(&train), &table.select(&test), self.seed(fold))
        });
        Ok(self.gathered(&by_fold.collect::<Result<Vec<_>>>()?, table.classes()))
    }

    /// Puts the scores of each fold's test rows into table order.
    pub fn gathered(&self, by_fold: &[Scores], classes: usize) -> OutOfFold {
        let rows = self.tested();
        let mut by_fold: Vec<_> = by_fold.iter().map(Scores::iter).collect();
        let values = rows.iter().flat_map(|&row| {
            let fold = self.part_of_row[row as usize] - self.first_tested;
            by_fold[fold as usize].next().expect("a fold scores each of its test rows")
        });
        let scores = Scores::new(classes, values.copied().collect());
        OutOfFold { rows, scores }
    }
}

/// The scores that real rows got from models that never saw them.
#[derive(Clone, Debug, PartialEq)]
pub struct OutOfFold {
    /// The rows, in table order.
    pub rows: Vec<u32>,
    /// Their scores.
    pub scores: Scores,
}

impl OutOfFold {
    /// The rows' classes in `table`, which they came from.
    pub fn labels(&self, table: &Table) -> Vec<Code> {
        gather(table.labels(), &self.rows)
    }

    /// The weight of the rows in each class of `table`.
    pub fn class_weights(&self, table: &Table) -> Vec<f64> {
        let mut totals = vec![0.0; table.classes()];
        for row in self.rows.iter().map(|&row| row as usize) {
            totals[usize::from(table.labels()[row])] += table.weight(row);
        }
        totals
    }

    /// The rows' weights in `table`, unless every row counts once.
    pub fn weights(&self, table: &Table) -> Option<Vec<f64>> {
        table.weights().map(|weights| gather(weights, &self.rows))
    }
}

/// The most folds that a table can give: its real rows, the groups that have one, or the times after
/// the first.
pub fn most_folds(table: &Table) -> usize {
    let real = (0..table.rows()).filter(|&row| !table.is_synthetic(row));
    match (table.times(), table.groups()) {
        (Some(times), _) => periods::moments(table, times).len().saturating_sub(1),
        (None, Some(groups)) => real.map(|row| groups[row]).collect::<FxHashSet<_>>().len(),
        (None, None) => real.count(),
    }
}

/// Holds back about `share` of each class's real rows, or the latest `share` of rows that have
/// times. The test side of a tiny table can be empty, since every class keeps a training row.
pub fn holdout(table: &Table, share: f64, seed: Seed) -> Split {
    let seed = seed.derive(HOLDOUT_SEED);
    let part_of_row = match table.times() {
        Some(times) => periods::cut(table, times, 1.0 - share, 1).0,
        None => Units::shuffled(table, seed).deal(table, &[1.0 - share, share], true),
    };
    let split = Folds { part_of_row, first_tested: 1, count: 1, seed }.split(table, 0);
    if !split.train.is_empty() {
        return split;
    }
    Split { train: table.rows_where(|row| !table.is_synthetic(row)), test: Vec::new() }
}

/// The table that a learner which holds rows out can use, with a notice if that is not all of it.
pub fn real_rows<'t>(table: &'t Table, notices: &mut Vec<Notice>) -> Cow<'t, Table> {
    let real = table.real();
    if real.rows() < table.rows() {
        let text = format!(
            "Dropped the {} marked as synthetic: this fit holds rows out to tune itself, and these \
             were built from them.",
            counted(table.rows() - real.rows(), "row")
        );
        let remedy = Remedy::new("To resample after rows are held out", "method");
        notices.push(Notice::new("synthetic-rows-dropped", text).remedy(remedy));
    }
    real
}
