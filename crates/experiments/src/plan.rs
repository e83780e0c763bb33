//! The splits that every pipeline is tested on.

use std::borrow::Cow;
use std::ops::Range;

use metrics::Design;
use nominal_core::split::{Folds, Split, most_folds};
use nominal_core::text::{counted, quoted};
use nominal_core::{Error, Notice, Remedy, Result, Seed, Table};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// The folds and repeats for a table of up to so many rows. A large table gives a sure figure with
/// fewer, and each fit takes longer.
const EFFORT: [(usize, (usize, usize)); 4] =
    [(20_000, (10, 3)), (50_000, (5, 2)), (200_000, (5, 1)), (usize::MAX, (3, 1))];

/// How a table was split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scheme {
    /// Rows were dealt so that each fold has its share of each class.
    Stratified,
    /// The same, with each group of rows or set of copies in one fold.
    Grouped,
    /// Each fold is a period, and is tested by a model of the earlier rows.
    Forward,
    /// The caller gave the splits.
    Given,
}

pub(crate) struct Plan {
    pub(crate) scheme: Scheme,
    /// The folds of each repeat.
    pub(crate) repeats: Vec<Vec<Fold>>,
    /// What each repeat's training rows follow from, unless they were given.
    deals: Vec<Folds>,
}

pub(crate) struct Fold {
    pub(crate) test: Vec<u32>,
    pub(crate) seed: Seed,
    /// The training rows, if they were given.
    given: Option<Vec<u32>>,
    training_rows: usize,
}

impl Plan {
    /// Deals the `folds` and `repeats` that were asked for, or those that suit `table`.
    pub(crate) fn suited(
        table: &Table,
        [folds, repeats]: [Option<usize>; 2],
        seed: Seed,
        notices: &mut Vec<Notice>,
    ) -> Result<Plan> {
        let effort = EFFORT.iter().find(|effort| table.rows() <= effort.0);
        let (usual, suited) = (EFFORT[0].1, effort.expect("the last has no bound").1);
        let (wanted, most) = (folds.unwrap_or(suited.0), most_folds(table));
        let count = wanted.min(most);
        // Periods, or a fold for each group or row, can be dealt in only one way.
        let are_alike = table.times().is_some() || count == most;
        let times = repeats.unwrap_or(if are_alike { 1 } else { suited.1 });
        if suited != usual && (folds.is_none() || (repeats.is_none() && !are_alike)) {
            let text = format!(
                "To save time on a table this large, there are {count} folds and {}.",
                counted(times, "repeat")
            );
            let remedy = |setting, usual: usize| {
                Remedy::new(format!("For more {setting}"), setting).to([usual.to_string()])
            };
            let remedies = [("folds", folds, usual.0), ("repeats", repeats, usual.1)];
            let remedies = remedies.into_iter().filter(|(_, given, _)| given.is_none());
            let remedies = remedies.map(|(setting, _, usual)| remedy(setting, usual)).collect();
            notices.push(Notice { kind: "less-effort", text, remedies });
        }
        if count < wanted {
            let units = match (table.times(), table.groups()) {
                (Some(_), _) => "times after the first",
                (None, Some(_)) => "groups",
                (None, None) => "rows",
            };
            let text = format!(
                "There are only {count} {units}, so the folds fall from {wanted} to {count}."
            );
            notices.push(Notice::new("fewer-folds", text));
        }
        if are_alike && times > 1 {
            let text =
                "Every repeat has the same folds, so together they count as one in the tests.";
            notices.push(Notice::new("repeats-alike", text));
        }
        notices.extend(small_classes(table, count));
        Plan::dealt(table, count, 0..times, seed)
    }

    pub(crate) fn dealt(
        table: &Table,
        folds: usize,
        repeats: Range<usize>,
        seed: Seed,
    ) -> Result<Plan> {
        let is_timed = table.times().is_some();
        if most_folds(table) < if is_timed { 1 } else { 2 } {
            let units = if is_timed { "at two times" } else { "in two groups" };
            return Err(Error::Unsupported(format!(
                "cross-validation needs real rows {units} or more"
            )));
        }
        let deal = |repeat| Folds::new(table, folds, seed.derive(repeat));
        let deals: Vec<Folds> = repeats.into_par_iter().map(deal).collect();
        let folds_of = |deal: &Folds| {
            let fold = |at| {
                let Split { train, test } = deal.split(table, at);
                Fold { test, seed: deal.seed(at), given: None, training_rows: train.len() }
            };
            (0..deal.count()).map(fold).collect()
        };
        let scheme = match (is_timed, table.groups()) {
            (true, _) => Scheme::Forward,
            (false, Some(_)) => Scheme::Grouped,
            (false, None) => Scheme::Stratified,
        };
        Plan { scheme, repeats: deals.par_iter().map(folds_of).collect(), deals }.checked()
    }

    /// `splits` count the rows of a table of `rows`, of which `table` holds those that were `kept`.
    pub(crate) fn given(
        splits: &[Split],
        table: &Table,
        (rows, kept): (usize, &[u32]),
        seed: Seed,
        notices: &mut Vec<Notice>,
    ) -> Result<Plan> {
        let (mut repeats, mut left_out) = (Vec::<Vec<Fold>>::new(), 0);
        let mut tested = FxHashSet::default();
        let group = |&row: &u32| table.groups().map_or(row, |groups| groups[row as usize]);
        for (at, split) in splits.iter().enumerate() {
            if let Some(row) =
                split.train.iter().chain(&split.test).find(|&&it| it as usize >= rows)
            {
                return Err(Error::Shape(format!("a split names row {row} of a table of {rows}")));
            }
            let [mut train, mut test] = [&split.train, &split.test].map(|side| {
                let places = side.iter().filter_map(|row| kept.binary_search(row).ok());
                places.map(|place| place as u32).collect::<Vec<u32>>()
            });
            test.sort_unstable();
            test.dedup();
            if train.iter().any(|row| test.binary_search(row).is_ok()) {
                return Err(Error::Shape("a split trains on a row that it also tests".into()));
            }
            let (held, before) = (test.iter().map(group).collect::<FxHashSet<u32>>(), train.len());
            train.retain(|row| !held.contains(&group(row)));
            left_out += before - train.len();
            if repeats.is_empty() || test.iter().any(|row| tested.contains(row)) {
                repeats.push(Vec::new());
                tested.clear();
            }
            tested.extend(test.iter().copied());
            let fold = Fold {
                test,
                seed: seed.derive(at),
                training_rows: train.len(),
                given: Some(train),
            };
            repeats.last_mut().expect("one was pushed").push(fold);
        }
        if left_out > 0 {
            let text = format!(
                "The splits train on copies of their test rows, or on rows of the same groups. Those \
                 were left out of training: {} for each split, on average.",
                counted(left_out.div_ceil(splits.len()), "row")
            );
            notices.push(Notice::new("training-rows-left-out", text));
        }
        Plan { scheme: Scheme::Given, repeats, deals: Vec::new() }.checked()
    }

    fn checked(self) -> Result<Plan> {
        let is_whole = |fold: &Fold| fold.training_rows > 0 && !fold.test.is_empty();
        if self.repeats.is_empty() || !self.repeats.iter().flatten().all(is_whole) {
            return Err(Error::Unsupported(
                "each split needs real rows to test, and rows outside their groups to train on"
                    .into(),
            ));
        }
        Ok(self)
    }

    /// The folds of all repeats.
    pub(crate) fn count(&self) -> usize {
        self.repeats.iter().map(Vec::len).sum()
    }

    /// The folds in a repeat, at most.
    pub(crate) fn folds(&self) -> usize {
        self.repeats.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub(crate) fn training_rows(
        &self,
        table: &Table,
        repeat: usize,
        fold: usize,
    ) -> Cow<'_, [u32]> {
        match &self.repeats[repeat][fold].given {
            Some(rows) => Cow::Borrowed(rows),
            None => Cow::Owned(self.deals[repeat].split(table, fold).train),
        }
    }
}

/// What the tests and intervals need to know of these repeats.
pub(crate) fn design(repeats: &[Vec<Fold>], groups: Option<&[u32]>) -> Design {
    let tests = repeats.iter().map(|folds| folds.iter().map(|fold| &fold.test[..]).collect());
    let sizes = repeats.iter().flatten().map(|fold| fold.training_rows as f64);
    let training_rows = metrics::significance::mean(sizes).expect("a plan has a fold");
    Design::resampled(&tests.collect::<Vec<_>>(), groups, training_rows)
}

fn small_classes(table: &Table, folds: usize) -> Option<Notice> {
    let classes = table.schema().classes.iter().zip(table.class_sizes());
    let small = classes.filter(|(_, size)| (1..folds).contains(size));
    let small: Vec<_> = small.map(|(name, size)| format!("{} has {size}", quoted(name))).collect();
    let text = format!(
        "With {folds} folds, some have no test row of a class that has fewer rows: {}. Figures for \
         such a class are rough.",
        small.join(", ")
    );
    (!small.is_empty()).then(|| Notice::new("small-classes", text))
}
