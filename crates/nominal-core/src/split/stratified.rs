//! Deals rows, or whole groups, into parts with about the same share of each class.

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::{Seed, Table};

/// The part of a synthetic row.
pub(super) const NO_PART: u32 = u32::MAX;

/// What is dealt: groups, or single rows. Each unit is a run of `rows`.
pub(super) struct Units {
    rows: Vec<u32>,
    ends: Vec<u32>,
}

impl Units {
    pub(super) fn count(&self) -> usize {
        self.ends.len()
    }

    /// Large groups come first, while there is still room to even out what they upset.
    pub(super) fn shuffled(table: &Table, seed: Seed) -> Units {
        let Some(groups) = table.groups() else {
            let mut rows = table.rows_where(|row| !table.is_synthetic(row));
            rows.shuffle(&mut seed.random());
            // Class by class, the odd rows of each go to the parts that the earlier ones left short.
            rows.sort_by_key(|&row| table.labels()[row as usize]);
            return Units { ends: (1..=rows.len() as u32).collect(), rows };
        };
        let mut index = FxHashMap::default();
        let mut members: Vec<Vec<u32>> = Vec::new();
        for (row, group) in (0..).zip(groups).filter(|&(row, _)| !table.is_synthetic(row as usize))
        {
            let next = members.len();
            let unit = *index.entry(group).or_insert(next);
            members.resize_with(next.max(unit + 1), Vec::new);
            members[unit].push(row);
        }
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
    pub(super) fn deal(&self, table: &Table, shares: &[f64], is_holdout: bool) -> Vec<u32> {
        let (parts, sizes) = (shares.len(), table.class_sizes());
        let class_of = |&row: &u32| usize::from(table.labels()[row as usize]);
        let mut dealt = vec![0.0; table.classes() * parts];
        let mut totals = vec![0usize; parts];
        let mut empty = parts;
        let mut part_of_row = vec![NO_PART; table.rows()];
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
