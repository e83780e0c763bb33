//! Finds sets of nominal columns whose rows, when they agree in all of them, tend to agree in class.
//!
//! Such a set often names something that the table has no column for, such as a household or a
//! shop. It takes more splits than a tree has to single one out, but a statistic of the set does so
//! at once. A set is judged by the score test for a random effect: the products of the residuals of
//! all pairs of rows in one group, over their standard error.

use binned::{Matrix, Scale};
use nominal_core::{Random, Seed};
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::targets::Targets;

const MOST_SETS: usize = 3;
/// The rows and the columns that the search looks at, which bound its time.
const MOST_ROWS: usize = 10_000;
const MOST_COLUMNS: usize = 32;
/// The random orders of the columns in which a first set is sought.
const STARTS: usize = 4;
/// The standard errors that a set must reach, which is more than the best of many does by chance.
const SIGNIFICANT: f64 = 4.0;

/// Sets of two or more columns, each ascending.
pub(crate) fn find(matrix: &Matrix, targets: &Targets, seed: Seed) -> Vec<Vec<u16>> {
    let random = &mut seed.random();
    let is_nominal = |&column: &usize| !matches!(matrix.scales()[column], Scale::Ordered(_));
    let varies = |&column: &usize| {
        (1..matrix.rows()).any(|row| matrix.bin(row, column) != matrix.bin(0, column))
    };
    let mut columns = Vec::from_iter((0..matrix.scales().len()).filter(is_nominal).filter(varies));
    if columns.len() < 2 {
        return Vec::new();
    }
    columns.shuffle(random);
    columns.truncate(MOST_COLUMNS);
    columns.sort_unstable();
    let mut rows: Vec<u32> = targets.real_rows().map(|row| row as u32).collect();
    let mut rows = rows.partial_shuffle(random, MOST_ROWS).0.to_vec();
    rows.sort_unstable();

    let mut search = Search::new(&matrix.select(&rows), &columns, targets.rarest_marks(&rows));
    let mut sets = Vec::new();
    while sets.len() < MOST_SETS {
        let (score, set) = search.best_set(random);
        if score < SIGNIFICANT || set.count_ones() < 2 {
            break;
        }
        search.remove_effect(&search.keys(set));
        sets.push(members(set).map(|member| columns[member] as u16).collect());
    }
    sets
}

/// A bit for each of the search's columns.
type Set = u32;

fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..MOST_COLUMNS).filter(move |member| set >> member & 1 == 1)
}

struct Search {
    /// For each column, random bits for each row's bin. A row's key in a set is their exclusive or,
    /// so one pass adds a column to the set or takes it out.
    hashes: Vec<Vec<u32>>,
    /// Each row's class, less what the columns explain one by one.
    residuals: Vec<f64>,
    /// Each key's sums of residuals and of their squares.
    groups: FxHashMap<u32, [f64; 2]>,
}

impl Search {
    fn new(matrix: &Matrix, columns: &[usize], marks: Vec<f64>) -> Search {
        let rows = 0..matrix.rows();
        let hash =
            |column: usize, bin: u16| crate::random::hash((column as u32) << 16 | u32::from(bin));
        let of_column = |&column: &usize| {
            rows.clone().map(|row| hash(column, matrix.bin(row, column))).collect()
        };
        let hashes = columns.iter().map(of_column).collect();
        let mut search = Search { hashes, residuals: marks, groups: FxHashMap::default() };
        search.remove_effect(&vec![0; rows.len()]);
        for member in 0..columns.len() {
            search.remove_effect(&search.keys(1 << member));
        }
        search
    }

    fn keys(&self, set: Set) -> Vec<u32> {
        let mut keys = vec![0; self.residuals.len()];
        members(set).for_each(|member| self.toggle(&mut keys, member));
        keys
    }

    fn toggle(&self, keys: &mut [u32], member: usize) {
        keys.iter_mut().zip(&self.hashes[member]).for_each(|(key, hash)| *key ^= hash);
    }

    /// Takes from each residual the mean of its group.
    fn remove_effect(&mut self, keys: &[u32]) {
        self.groups.clear();
        for (&key, residual) in keys.iter().zip(&self.residuals) {
            let [sum, count] = self.groups.entry(key).or_default();
            (*sum, *count) = (*sum + residual, *count + 1.0);
        }
        for (key, residual) in keys.iter().zip(&mut self.residuals) {
            let [sum, count] = self.groups[key];
            *residual -= sum / count;
        }
    }

    /// The test's statistic, which is about standard normal if the groups have no effect.
    fn score(&mut self, keys: &[u32]) -> f64 {
        self.groups.clear();
        // The floor keeps residuals that are only rounding errors from counting.
        let (mut products, mut variance) = (0.0, 1e-6);
        for (&key, residual) in keys.iter().zip(&self.residuals) {
            // Each row pairs with the earlier rows of its group.
            let [sum, squares] = self.groups.entry(key).or_default();
            products += residual * *sum;
            variance += residual * residual * *squares;
            (*sum, *squares) = (*sum + residual, *squares + residual * residual);
        }
        products / variance.sqrt()
    }

    /// No column has an effect left by itself, so a search that adds one at a time would not start.
    /// This takes the best prefix of a few random orders, and then adds or drops columns while that helps.
    fn best_set(&mut self, random: &mut Random) -> (f64, Set) {
        let mut order: Vec<usize> = (0..self.hashes.len()).collect();
        let mut best = (f64::MIN, 0);
        for _ in 0..STARTS {
            order.shuffle(random);
            let (mut set, mut keys) = (0, self.keys(0));
            for &member in &order {
                set |= 1 << member;
                self.toggle(&mut keys, member);
                let score = self.score(&keys);
                best = if score > best.0 { (score, set) } else { best };
                if self.groups.len() > keys.len() / 2 {
                    break;
                }
            }
        }
        let mut keys = self.keys(best.1);
        for _pass in 0..2 {
            for &member in &order {
                self.toggle(&mut keys, member);
                let score = self.score(&keys);
                if score > best.0 {
                    best = (score, best.1 ^ 1 << member);
                } else {
                    self.toggle(&mut keys, member);
                }
            }
        }
        best
    }
}
