//! Tells copies from rows that repeat by nature, and keeps the copies on one side of every split.
//!
//! A model that is tested on a copy of a training row only has to remember it. But in a table of a
//! few nominal columns new rows repeat old ones too, and remembering them is real skill. The two
//! differ in their near misses: where rows meet by chance, a row with a cell or a few taken from
//! another row is about as likely to be in the table as a twin of the row itself.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rand::seq::IndexedRandom;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::text::counted;
use crate::{Column, Copies, Notice, Remedy, Seed, Table, distinct_rows};

/// Among fewer different rows than this, repeats say nothing.
const FEWEST_PATTERNS: usize = 10;
/// Twins among less than this share of the rows cannot move a figure.
const LEAST_SHARE: f64 = 0.02;
/// Near misses are tried for at most this many rows of a class, with this many others, in this many columns.
const PROBES: usize = 400;
const DONORS: usize = 16;
const PROBED_COLUMNS: usize = 128;

/// The table with its copies in groups, merged with the groups that it has, and a notice if that
/// changes anything. [`Table::with_copies`] overrules what counts as a copy.
pub fn keep_copies_together<'t>(table: &'t Table, notices: &mut Vec<Notice>) -> Cow<'t, Table> {
    let Some(originals) = originals(table) else { return Cow::Borrowed(table) };
    let own = |row: u32| table.groups().map_or(row, |groups| groups[row as usize]);
    // Each group that was merged points to a lower one.
    let mut merged: FxHashMap<u32, u32> = FxHashMap::default();
    let root = |merged: &mut FxHashMap<u32, u32>, start: u32| {
        let root = std::iter::successors(Some(start), |group| merged.get(group).copied()).last();
        let root = root.unwrap_or(start);
        merged.entry(start).and_modify(|parent| *parent = root);
        root
    };
    for (row, &original) in (0..).zip(&originals) {
        let [a, b] = [row, original].map(|row| root(&mut merged, own(row)));
        if a != b {
            merged.insert(a.max(b), a.min(b));
        }
    }
    if merged.is_empty() {
        return Cow::Borrowed(table);
    }
    if table.copies() == Copies::Auto {
        let copies = (0..).zip(&originals).filter(|&(row, &original)| row != original).count();
        let text = format!(
            "Rows repeat more than chance explains, so copies stay on the same side of every split \
             as their originals. That holds for {}.",
            counted(copies, "repeated row")
        );
        let remedy = Remedy::new("If rows repeat by nature", "copies").to(["free"]);
        notices.push(Notice::new("copies-kept-together", text).remedy(remedy));
    }
    let groups = (0..table.rows() as u32).map(|row| root(&mut merged, own(row))).collect();
    let grouped = table.clone().with_groups(groups).expect("each row has a group");
    Cow::Owned(grouped.with_copies(Copies::Free))
}

/// For each row, the first row that it is a copy of, or itself, unless the table has no copies.
/// A copy has the cells and the class of its original, and neither is synthetic.
pub fn originals(table: &Table) -> Option<Vec<u32>> {
    if table.copies() == Copies::Free {
        return None;
    }
    let cells = distinct_rows(table.columns());
    if (0..).zip(&cells).all(|(row, &first)| row == first) {
        return None;
    }
    let mut seen = FxHashMap::default();
    let first = (0..).zip(cells.iter().zip(table.labels())).map(|(row, pattern)| {
        if table.is_synthetic(row as usize) { row } else { *seen.entry(pattern).or_insert(row) }
    });
    let mut first: Vec<u32> = first.collect();
    if table.copies() == Copies::Auto {
        let is_copied = Patterns::new(table, &first).copied();
        for (row, first) in (0..).zip(&mut first) {
            *first = if is_copied[*first as usize] { *first } else { row };
        }
    }
    (0..).zip(&first).any(|(row, &first)| row != first).then_some(first)
}

/// The different real rows of a table, each known by the first row that has it.
struct Patterns<'a> {
    table: &'a Table,
    real: Vec<u32>,
    first: &'a [u32],
    /// The rows that have each pattern.
    counts: Vec<u32>,
    /// The sum of a hash of each cell, so that a near miss's hash follows from its row's.
    hashes: Vec<u64>,
    /// The real rows with each hash, of any class.
    rows_with: FxHashMap<u64, u32>,
}

fn cell_hash(at: usize, column: &Column, row: u32) -> u64 {
    let hash = FxBuildHasher.hash_one((column.key(row as usize), at + 1));
    (hash ^ (hash >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

impl<'a> Patterns<'a> {
    fn new(table: &'a Table, first: &'a [u32]) -> Patterns<'a> {
        let real = table.rows_where(|row| !table.is_synthetic(row));
        let mut hashes = vec![0u64; table.rows()];
        for (at, column) in table.columns().iter().enumerate() {
            for (row, hash) in (0..).zip(&mut hashes) {
                *hash = hash.wrapping_add(cell_hash(at, column, row));
            }
        }
        let (mut counts, mut rows_with) = (vec![0; table.rows()], FxHashMap::default());
        for &row in &real {
            counts[first[row as usize] as usize] += 1;
            *rows_with.entry(hashes[row as usize]).or_default() += 1;
        }
        Patterns { table, real, first, counts, hashes, rows_with }
    }

    fn count(&self, row: u32) -> u32 {
        self.counts[self.first[row as usize] as usize]
    }

    fn patterns_of(&self, rows: &[u32]) -> Vec<u32> {
        rows.iter().copied().filter(|&row| self.counts[row as usize] > 0).collect()
    }

    /// For each pattern, whether its repeats are copies. Each class is judged alone too, since
    /// oversampling copies one.
    fn copied(&self) -> Vec<bool> {
        let (mut is_copied, patterns) =
            (vec![false; self.table.rows()], self.patterns_of(&self.real));
        if patterns.len() < FEWEST_PATTERNS {
            return is_copied;
        }
        let mut classes = self.table.rows_by_class();
        for rows in &mut classes {
            rows.retain(|&row| !self.table.is_synthetic(row as usize));
            let many = 10 * rows.len() / self.patterns_of(rows).len().max(1);
            let mut peaks = self.patterns_of(rows);
            peaks.retain(|&row| self.count(row) as usize > many && self.is_plain(row, &patterns));
            rows.retain(|&row| peaks.binary_search(&self.first[row as usize]).is_err());
        }
        let everywhere = self.repeat_too_often(&classes.concat());
        for rows in classes.iter().filter(|rows| everywhere || self.repeat_too_often(rows)) {
            rows.iter().for_each(|&row| is_copied[row as usize] = true);
        }
        is_copied
    }

    /// Whether each cell of `row` is common in other rows too, as in a row of zeros or blanks. Such
    /// a row can be far more frequent than any other by nature.
    fn is_plain(&self, row: u32, patterns: &[u32]) -> bool {
        let others = spaced(patterns).filter(|&other| other != row);
        self.table.columns().iter().all(|column| {
            let same = |&other: &u32| column.key(other as usize) == column.key(row as usize);
            20 * others.clone().filter(same).count() >= others.clone().count()
        })
    }

    fn repeat_too_often(&self, rows: &[u32]) -> bool {
        let twins = rows.iter().filter(|&&row| self.count(row) > 1).count() as f64;
        if twins == 0.0 || twins < LEAST_SHARE * rows.len() as f64 {
            return false;
        }
        // By chance, the patterns that occur n times never far outnumber both those that occur once
        // more and once less. That shows pasting even where near misses are common.
        let patterns = self.patterns_of(rows);
        let occurring = |times| patterns.iter().filter(|&&row| self.count(row) == times).count();
        let [once, twice, thrice, four] = [1, 2, 3, 4].map(|times| occurring(times) as f64);
        let stands_out =
            |less: f64, it: f64, more: f64| it * it > 6.0 * (less + 3.0) * (more + 3.0);
        if stands_out(once, twice, thrice) || stands_out(twice, thrice, four) {
            return true;
        }
        let expected = self.share_of_near_misses(rows) * rows.len() as f64;
        twins > 2.0 * expected + 3.0 * expected.sqrt()
    }

    /// The share of `rows` that the table also has with one change, for the change that gives most:
    /// another class, another row's cell in one column, or its cells up to some column. The last
    /// keeps columns that belong together, such as the 0s and 1s of a category, in one piece.
    fn share_of_near_misses(&self, rows: &[u32]) -> f64 {
        let columns = &self.table.columns()[..self.table.columns().len().min(PROBED_COLUMNS)];
        let rows_with = |hash: u64| self.rows_with.get(&hash).copied().unwrap_or(0);
        // For each change, the rows for which it was found and those for which it was tried.
        let (mut by_cells, mut by_class) = (vec![[0.0; 2]; 2 * columns.len()], [0.0; 2]);
        let random = &mut Seed::default().random();
        for row in spaced(rows) {
            let hash = self.hashes[row as usize];
            by_class =
                [by_class[0] + f64::from(rows_with(hash) > self.count(row)), by_class[1] + 1.0];
            let donors = [(); DONORS].map(|()| *self.real.choose(random).unwrap_or(&row));
            let mut up_to = [0u64; DONORS];
            for ((at, column), tallies) in columns.iter().enumerate().zip(by_cells.chunks_mut(2)) {
                let own = cell_hash(at, column, row);
                let in_one = donors.map(|donor| cell_hash(at, column, donor).wrapping_sub(own));
                up_to = std::array::from_fn(|donor| up_to[donor].wrapping_add(in_one[donor]));
                for (changes, [found, tried]) in [in_one, up_to].iter().zip(tallies) {
                    let Some(donor) = changes.iter().position(|&change| change != 0) else {
                        continue;
                    };
                    let near = hash.wrapping_add(changes[donor]);
                    // To find the donor itself, or its copies, shows nothing, unless there is one column
                    // and so nothing else to find.
                    let is_donor = near == self.hashes[donors[donor] as usize];
                    let trivial = if !is_donor {
                        0
                    } else if columns.len() > 1 {
                        u32::MAX
                    } else {
                        1
                    };
                    *found += f64::from(rows_with(near) > trivial);
                    *tried += 1.0;
                }
            }
        }
        let shares = by_cells.iter().chain([&by_class]).map(|[found, tried]| found / (tried + 2.0));
        shares.fold(0.0, f64::max)
    }
}

/// At most [`PROBES`] of `rows`, evenly spaced.
fn spaced(rows: &[u32]) -> impl Iterator<Item = u32> + Clone {
    rows.iter().copied().step_by(rows.len().div_ceil(PROBES).max(1))
}
