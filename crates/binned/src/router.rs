//! Sends many rows down a tree together.
//!
//! The top of the tree, its *crown*, is not walked at all. Each row of a [`TILE`] has one byte that
//! names the branch it is on, and each split of the crown in turn moves the rows that are on its
//! branch and pass its test to a new one. That is a few vector instructions for all the rows, and no
//! load depends on another. A tree of depth 6 is all crown.
//!
//! Below the crown, a queue holds each row with its node. A pass moves every row one level down, and
//! drops those that have reached a leaf. No step branches, and no row waits for another.

use std::hint::select_unpredictable;

use crate::{Link, Matrix, TILE, Test, Tree};

/// The most branches that leave the crown.
const EXITS: usize = 64;

/// A tree made ready for scoring.
#[derive(Clone, Debug)]
pub struct Router<'t> {
    tree: &'t Tree,
    /// Step *i* moves rows to branch *i* + 1.
    crown: Vec<Step>,
    /// Where each branch leaves the crown.
    exits: [Link; EXITS],
}

#[derive(Clone, Copy, Debug)]
struct Step {
    test: Test,
    branch: u8,
}

/// A row of the block, and the split that it has come to.
#[derive(Clone, Copy, Default)]
struct Walker {
    row: u32,
    split: u32,
}

impl<'t> Router<'t> {
    /// Takes the crown level by level, and stops at splits on wide columns.
    pub fn new(tree: &'t Tree) -> Router<'t> {
        let mut crown: Vec<Step> = Vec::with_capacity(tree.splits().min(EXITS));
        let mut exits = [Link::default(); EXITS];
        exits[0] = tree.root;
        loop {
            let branches = crown.len() + 1;
            for branch in 0..branches {
                let split = tree.splits.get(exits[branch].0 as usize);
                if let Some(split) = split.filter(|s| !s.test.is_wide && crown.len() + 1 < EXITS) {
                    crown.push(Step { test: split.test, branch: branch as u8 });
                    [exits[branch], exits[crown.len()]] = split.children;
                }
            }
            if crown.len() + 1 == branches {
                return Router { tree, crown, exits };
            }
        }
    }

    /// Writes the outcome of each row from `start` on, which is a multiple of [`TILE`].
    pub fn outcomes(&self, matrix: &Matrix, start: usize, outcomes: &mut [u32]) {
        let mut queue = vec![Walker::default(); outcomes.len()];
        let mut waiting = 0;
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for (tile, outcomes) in outcomes.chunks_mut(TILE).enumerate() {
                    let branches = self.branches(matrix, start + tile * TILE);
                    let rows = ((tile * TILE) as u32..).zip(outcomes);
                    for ((row, outcome), branch) in rows.zip(branches) {
                        let exit = self.exits[usize::from(branch) % EXITS];
                        *outcome = exit.outcome();
                        queue[waiting] = Walker { row, split: exit.0 };
                        waiting += usize::from(!exit.is_leaf());
                    }
                }
            },
        );
        let (bytes, stride) = (&matrix.bytes[start..], matrix.stride);
        let on_bytes =
            |test: Test, row: usize| test.goes_right(bytes[test.column() * stride + row]);
        if self.tree.sets.is_empty() {
            return self.walk(&mut queue[..waiting], outcomes, on_bytes);
        }
        self.walk(&mut queue[..waiting], outcomes, |test, row| {
            if !test.is_wide {
                return on_bytes(test, row);
            }
            let bin = matrix.wide(test.column())[start + row];
            self.tree.sets.get(test.set as usize).binary_search(&bin).is_ok()
        });
    }

    /// Adds the value of each row's outcome to its sum. The rows are as in [`Router::outcomes`].
    pub fn add_values(&self, matrix: &Matrix, start: usize, values: &[f32], sums: &mut [f32]) {
        if self.crown.len() < self.tree.splits() {
            let mut outcomes = vec![0; sums.len()];
            self.outcomes(matrix, start, &mut outcomes);
            return sums.iter_mut().zip(outcomes).for_each(|(sum, at)| *sum += values[at as usize]);
        }
        let values = self.exits.map(|exit| values[exit.outcome() as usize]);
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for (tile, sums) in sums.chunks_mut(TILE).enumerate() {
                    let branches = self.branches(matrix, start + tile * TILE);
                    for (sum, &branch) in sums.iter_mut().zip(&branches) {
                        *sum += values[usize::from(branch) % EXITS];
                    }
                }
            },
        );
    }

    /// The branch on which each row of the tile at `start` leaves the crown.
    #[inline(always)]
    fn branches(&self, matrix: &Matrix, start: usize) -> [u8; TILE] {
        let mut branches = [0; TILE];
        for (&Step { test, branch: from }, to) in self.crown.iter().zip(1..) {
            let bins = matrix.bytes[test.column() * matrix.stride + start..].first_chunk();
            let bins: &[u8; TILE] = bins.expect("columns are padded to whole tiles");
            if test.is_ordered() {
                // Taking 1 from every bin makes that of the missing cells the highest.
                let shift = test.set as u8;
                let lowest = test.cut + 1 - shift;
                move_rows(&mut branches, bins, from, to, |bin| bin.wrapping_sub(shift) >= lowest);
            } else {
                move_rows(&mut branches, bins, from, to, |bin| test.set >> (bin % 32) & 1 == 1);
            }
        }
        branches
    }

    #[inline(always)]
    fn walk(
        &self,
        mut queue: &mut [Walker],
        outcomes: &mut [u32],
        goes_right: impl Fn(Test, usize) -> bool,
    ) {
        let splits = self.tree.splits.as_slice();
        while !queue.is_empty() {
            let mut waiting = 0;
            for at in 0..queue.len() {
                let Walker { row, split } = queue[at];
                let split = &splits[split as usize];
                let child = split.children[usize::from(goes_right(split.test, row as usize))];
                outcomes[row as usize] = child.outcome();
                queue[waiting] = Walker { row, split: child.0 };
                waiting += usize::from(!child.is_leaf());
            }
            queue = &mut queue[..waiting];
        }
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
