//! A few hashes of training rows, by which those rows are known again in any order and in part.
//!
//! The hashes that are kept are the smallest, so they are a fair sample of the different rows. Any
//! other table's hashes up to the same limit are the same sample of its rows.

use std::collections::BTreeMap;

use nominal_core::{Code, Column, stir};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const SIZE: usize = 512;
/// A smaller share of training rows changes no figure by much.
const SMALLEST_OVERLAP: f64 = 0.05;

/// The smallest hashes in order, each with the number of rows that have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sketch(Vec<(u32, u32)>);

impl Sketch {
    pub(super) fn new(columns: &[Column], labels: &[Code]) -> Sketch {
        Sketch::of_hashes(&hashes(columns, labels))
    }

    fn of_hashes(hashes: &[u32]) -> Sketch {
        let (mut counts, mut limit) = (BTreeMap::new(), u32::MAX);
        for &hash in hashes {
            if hash <= limit {
                *counts.entry(hash).or_insert(0) += 1;
                if counts.len() > SIZE {
                    limit = counts.pop_last().map_or(limit, |(largest, _)| largest - 1);
                }
            }
        }
        Sketch(counts.into_iter().collect())
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0)
    }

    /// About what share of these rows are among the `trained_on` rows that were sketched.
    pub(super) fn overlap(
        &self,
        trained_on: usize,
        columns: &[Column],
        labels: &[Code],
    ) -> Option<f64> {
        let hashes = hashes(columns, labels);
        if hashes.len() == trained_on && Sketch::of_hashes(&hashes) == *self {
            return Some(1.0);
        }
        // In a table of few columns, new rows equal old ones by chance. By Good and Turing's
        // estimates, new rows that match a row seen once are to those that match none as twice the
        // rows seen twice are to the rows seen once. A training row never matches none.
        let seen = |times| self.0.iter().filter(|&&(_, count)| count == times).count() as f64;
        let (once, twice) = (seen(1), 2.0 * seen(2));
        let limit = self.0.get(SIZE - 1).map_or(u32::MAX, |&(hash, _)| hash);
        let (mut matches, mut tried) = (0.0, 0.0);
        for hash in hashes.into_iter().filter(|&hash| hash <= limit) {
            match self.0.binary_search_by_key(&hash, |&(hash, _)| hash) {
                Ok(at) if self.0[at].1 > 1 => {}
                Ok(_) => (matches, tried) = (matches + 1.0, tried + 1.0),
                Err(_) => tried += 1.0,
            }
        }
        let (rate, by_chance) = (matches / tried, twice / (once + twice));
        // As if one more row had been seen twice, since none having been does not prove that none can.
        let doubt = (twice + 2.0) / (once + twice + 2.0);
        let error = (doubt * (1.0 - doubt) * (1.0 / tried + 2.0 / (once + twice))).sqrt();
        let overlap = (rate - by_chance) / (1.0 - by_chance);
        (matches >= 2.0 && rate - by_chance > 3.5 * error && overlap >= SMALLEST_OVERLAP)
            .then_some(overlap)
    }
}

/// A hash of each row's cells and class. Saved models hold these, so the function must never change.
fn hashes(columns: &[Column], labels: &[Code]) -> Vec<u32> {
    const BLOCK: usize = 4096;
    let blocks = labels.par_chunks(BLOCK).enumerate().with_min_len(4);
    let hashes = blocks.flat_map_iter(|(block, labels)| {
        let mut states: Vec<u64> = labels.iter().map(|&label| stir(1, label.into())).collect();
        columns.iter().for_each(|column| column.hash_into(block * BLOCK, &mut states));
        states.into_iter().map(|state| (stir(state, 0) >> 32) as u32)
    });
    hashes.collect()
}
