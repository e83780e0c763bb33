//! Stratified splits of a table's rows. Rows of one group always stay together.

use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Seed, Table};

/// The rows on the two sides of a split, each in table order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<u32>,
    /// The rows held back. None is synthetic.
    pub test: Vec<u32>,
}

/// The real rows of a table, dealt into folds with about the same share of each class.
#[derive(Clone, Debug)]
pub struct Folds {
    /// Each row's fold. A synthetic row without a real row in its group has none.
    fold_of_row: Vec<u32>,
    count: usize,
}

const NO_FOLD: u32 = u32::MAX;

impl Folds {
    /// Deals `count` folds, or as many as there are groups or rows if that is fewer.
    pub fn new(table: &Table, count: usize, seed: Seed) -> Folds {
        let units = Units::shuffled(table, seed);
        let count = count.min(units.ends.len()).max(1);
        Folds { fold_of_row: units.deal(table, &vec![1.0; count], false), count }
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The split that tests on `fold`.
    pub fn split(&self, table: &Table, fold: usize) -> Split {
        let held = |row: usize| self.fold_of_row[row] as usize == fold;
        Split {
            train: table.rows_where(|row| !held(row)),
            test: table.rows_where(|row| held(row) && !table.is_synthetic(row)),
        }
    }
}

/// The most folds that a table can be dealt into: its real rows, or the groups that have one.
pub fn most_folds(table: &Table) -> usize {
    let real = (0..table.rows()).filter(|&row| !table.is_synthetic(row));
    match table.groups() {
        None => real.count(),
        Some(groups) => real.map(|row| groups[row]).collect::<FxHashSet<_>>().len(),
    }
}

/// Holds back about `share` of each class's real rows. Every class keeps a training row, so the
/// test side of a tiny table can be empty.
pub fn holdout(table: &Table, share: f64, seed: Seed) -> Split {
    let fold_of_row = Units::shuffled(table, seed).deal(table, &[1.0 - share, share], true);
    Folds { fold_of_row, count: 2 }.split(table, 1)
}

/// What is dealt: groups, or single rows. Each unit is a run of `rows`.
struct Units {
    rows: Vec<u32>,
    ends: Vec<u32>,
}

impl Units {
    /// Large groups come first, while there is still room to even out what they upset.
    fn shuffled(table: &Table, seed: Seed) -> Units {
        let Some(groups) = table.groups() else {
            let mut rows = table.rows_where(|row| !table.is_synthetic(row));
            rows.shuffle(&mut seed.random());
            // Class by class, the odd rows of each go to the parts that the earlier ones left short.
            rows.sort_by_key(|&row| table.labels()[row as usize]);
            return Units { ends: (1..=rows.len() as u32).collect(), rows };
        };
        let mut index = FxHashMap::default();
        let mut members: Vec<Vec<u32>> = Vec::new();
        for (row, group) in (0..).zip(groups) {
            let next = members.len();
            let unit = *index.entry(group).or_insert(next);
            members.resize_with(next.max(unit + 1), Vec::new);
            members[unit].push(row);
        }
        members.retain(|rows| rows.iter().any(|&row| !table.is_synthetic(row as usize)));
        members.shuffle(&mut seed.random());
        // Only the order of magnitude counts, so that repeats differ in their folds.
        members.sort_by_key(|rows| std::cmp::Reverse(rows.len().ilog2()));
        let ends = members.iter().scan(0, |end, rows| {
            *end += rows.len() as u32;
            Some(*end)
        });
        Units { ends: ends.collect(), rows: members.concat() }
    }

    /// Gives each unit to the part that has the least of its classes, for that part's share.
    /// No fold stays empty, and a holdout's first part gets a row of every class.
    fn deal(&self, table: &Table, shares: &[f64], is_holdout: bool) -> Vec<u32> {
        let (parts, sizes) = (shares.len(), table.class_sizes());
        let class_of = |&row: &u32| usize::from(table.labels()[row as usize]);
        let mut dealt = vec![0.0; table.classes() * parts];
        let mut totals = vec![0usize; parts];
        let mut empty = parts;
        let mut part_of_row = vec![NO_FOLD; table.rows()];
        let mut load = vec![0.0; parts];
        let mut start = 0;
        for (unit, &end) in self.ends.iter().enumerate() {
            let rows = &self.rows[start..end as usize];
            start = end as usize;
            load.fill(0.0);
            for class in rows.iter().map(class_of) {
                let scale = 1.0 / (sizes[class] as f64 * sizes[class] as f64);
                for part in 0..parts {
                    load[part] += (dealt[class * parts + part] + 0.5) / shares[part] * scale;
                }
            }
            let is_needed_to_train = rows.iter().any(|row| dealt[class_of(row) * parts] == 0.0);
            let must_fill = !is_holdout && self.ends.len() - unit <= empty;
            let open = (0..parts).filter(|&part| !must_fill || totals[part] == 0);
            let lightest = open
                .min_by(|&a, &b| load[a].total_cmp(&load[b]).then(totals[a].cmp(&totals[b])))
                .filter(|_| !(is_holdout && is_needed_to_train));
            let part = lightest.unwrap_or(0);
            empty -= usize::from(totals[part] == 0);
            totals[part] += rows.len();
            for row in rows {
                dealt[class_of(row) * parts + part] += 1.0;
                part_of_row[*row as usize] = part as u32;
            }
        }
        part_of_row
    }
}
