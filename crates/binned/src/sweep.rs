//! Adds a small tree's values to many rows, without walking it.
//!
//! Each row of a [`TILE`] has one byte that names the branch it is on. Each split in turn moves the
//! rows that are on its branch and pass its test to a new branch. That is a few vector instructions
//! for the whole tile, and no load depends on another. After the last split, a branch is a leaf.

use std::hint::select_unpredictable;

use nominal_core::vectors::vectorized;

use crate::matrix::{Matrix, TILE};
use crate::tree::{Test, Tree};

/// The branches that a byte can name.
const BRANCHES: usize = 256;

/// A tree of at most 256 leaves and no wide columns, made ready for scoring.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// Step *i* moves rows to branch *i* + 1.
    steps: Vec<Step>,
    /// The value of the leaf that each branch ends in.
    values: Box<[f32; BRANCHES]>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    test: Test,
    /// A narrow test's set. The compiler keeps to byte lanes only if it does not see where these
    /// came from.
    set: [u8; 4],
    branch: u8,
}

impl Sweep {
    /// The sweep of `tree`, whose outcomes index `values`, if it is small enough to have one.
    pub fn new(tree: &Tree, values: &[f32]) -> Option<Sweep> {
        if tree.splits() >= BRANCHES || !tree.sets.is_empty() {
            return None;
        }
        let mut sweep =
            Sweep { steps: Vec::with_capacity(tree.splits()), values: Box::new([0.0; BRANCHES]) };
        let mut pending = vec![(tree.root, 0)];
        while let Some((link, branch)) = pending.pop() {
            match tree.split(link) {
                None => sweep.values[usize::from(branch)] = values[link.outcome() as usize],
                Some(split) => {
                    sweep.steps.push(Step {
                        test: split.test,
                        set: split.test.set.to_le_bytes(),
                        branch,
                    });
                    pending
                        .extend(split.children.into_iter().zip([branch, sweep.steps.len() as u8]));
                }
            }
        }
        Some(sweep)
    }

    /// Adds its leaf's value to the sum of each row from `start` on, a multiple of [`TILE`].
    pub fn add(&self, matrix: &Matrix, start: usize, sums: &mut [f32]) {
        let values = &*self.values;
        vectorized(
            #[inline(always)]
            move || {
                for (tile, sums) in sums.chunks_mut(TILE).enumerate() {
                    let branches = self.branches(matrix, start + tile * TILE);
                    for (sum, &branch) in sums.iter_mut().zip(&branches) {
                        *sum += values[usize::from(branch)];
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn branches(&self, matrix: &Matrix, start: usize) -> [u8; TILE] {
        let mut branches = [0; TILE];
        for (index, Step { test, set, branch }) in self.steps.iter().enumerate() {
            let (bins, branch, new) = (matrix.tile(test.column(), start), *branch, index as u8 + 1);
            if test.is_ordered() {
                move_rows(&mut branches, bins, branch, new, test.above_cut());
            } else {
                let [a, b, c, d] = *set;
                move_rows(&mut branches, bins, branch, new, |bin| {
                    // The bin's high bits pick a byte of the set, and its low bits a bit of that.
                    let pick =
                        |bit: u8, set, clear| select_unpredictable(bin & bit != 0, set, clear);
                    let byte = pick(16, pick(8, d, c), pick(8, b, a));
                    byte & pick(4, 0xf0, 0x0f) & pick(2, 0xcc, 0x33) & pick(1, 0xaa, 0x55) != 0
                });
            }
        }
        branches
    }
}

#[inline(always)]
fn move_rows(
    branches: &mut [u8; TILE],
    bins: &[u8; TILE],
    from: u8,
    to: u8,
    goes_right: impl Fn(u8) -> bool,
) {
    for (branch, &bin) in branches.iter_mut().zip(bins) {
        *branch = select_unpredictable((*branch == from) & goes_right(bin), to, *branch);
    }
}
