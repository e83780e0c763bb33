//! Sends many rows down a tree of any size.
//!
//! A node with many rows partitions them, which reads its test once and one column only. A node with
//! few would spend more on ending that loop than in it, so its rows join a queue instead. A pass over
//! the queue moves every row one level down and drops those that have reached a leaf. No step
//! branches, and no row waits for another.

use std::ops::Range;

use crate::matrix::Matrix;
use crate::partition::{partition, partition_by};
use crate::tree::{Link, Test, Tree};

/// The fewest rows that a node partitions.
const MANY_ROWS: usize = 12;

/// The scratch space for routing one block of rows after another.
#[derive(Clone, Debug, Default)]
pub struct Router {
    /// A split moves its rows from one of these to the same places in the other.
    rows: [Vec<u32>; 2],
    queue: Vec<Walker>,
    /// Whether each bin is in the set of the current wide split. All false between splits.
    is_member: Vec<bool>,
    outcomes: Vec<u32>,
}

/// A row, and the node that it has come to.
#[derive(Clone, Copy, Debug)]
struct Walker {
    row: u32,
    link: Link,
}

impl Router {
    /// The outcome of each of `rows`.
    pub fn outcomes(&mut self, tree: &Tree, matrix: &Matrix, rows: Range<usize>) -> &[u32] {
        self.outcomes.resize(rows.len(), 0);
        self.partition_large_nodes(tree, matrix, rows.clone());
        let (bytes, stride) = (&matrix.bytes[rows.start..], matrix.stride);
        let on_bytes =
            |test: Test, row: usize| test.goes_right(bytes[test.column() * stride + row]);
        if tree.sets.is_empty() {
            self.walk_queue(tree, on_bytes);
        } else {
            self.walk_queue(tree, |test, row| match test.is_wide {
                true => tree
                    .set(test)
                    .binary_search(&matrix.wide(test.column())[rows.start + row])
                    .is_ok(),
                false => on_bytes(test, row),
            });
        }
        &self.outcomes
    }

    fn partition_large_nodes(&mut self, tree: &Tree, matrix: &Matrix, block: Range<usize>) {
        let [first, second] = &mut self.rows;
        first.clear();
        first.extend(0..block.len() as u32);
        second.resize(block.len(), 0);
        let mut pending = vec![(tree.root, &mut first[..], &mut second[..])];
        while let Some((link, rows, spare)) = pending.pop() {
            let Some(split) = tree.split(link) else {
                rows.iter().for_each(|&row| self.outcomes[row as usize] = link.outcome());
                continue;
            };
            let (test, column) = (split.test, split.test.column());
            // Flagging a wide split's bins must cost less than searching them for each row.
            if rows.len() < MANY_ROWS || test.is_wide && tree.set(test).len() > 8 * rows.len() {
                self.queue.extend(rows.iter().map(|&row| Walker { row, link }));
                continue;
            }
            let lefts = if test.is_wide {
                let bins = &matrix.wide(column)[block.start..];
                with_members(
                    &mut self.is_member,
                    tree.set(test),
                    matrix.scales()[column].bins(),
                    |is_member| partition_by(rows, spare, bins, |bin| is_member[usize::from(bin)]),
                )
            } else {
                partition(rows, spare, &matrix.bytes(column)[block.start..], test)
            };
            let ((left, right), spare) = (spare.split_at_mut(lefts), rows.split_at_mut(lefts));
            pending
                .extend([(split.children[1], right, spare.1), (split.children[0], left, spare.0)]);
        }
    }

    #[inline(always)]
    fn walk_queue(&mut self, tree: &Tree, goes_right: impl Fn(Test, usize) -> bool) {
        let (splits, outcomes) = (tree.splits.as_slice(), self.outcomes.as_mut_slice());
        // Rows that are close in the queue are close in the tree, so a short run stays in the cache.
        for mut queue in self.queue.chunks_mut(256) {
            while !queue.is_empty() {
                for Walker { row, link } in queue.iter_mut() {
                    let split = &splits[link.0 as usize];
                    *link = split.children[usize::from(goes_right(split.test, *row as usize))];
                }
                let mut waiting = 0;
                for at in 0..queue.len() {
                    let walker = queue[at];
                    outcomes[walker.row as usize] = walker.link.outcome();
                    queue[waiting] = walker;
                    waiting += usize::from(!walker.link.is_leaf());
                }
                queue = &mut queue[..waiting];
            }
        }
        self.queue.clear();
    }
}

/// Calls `work` with a flag for each of so many `bins`, which says whether it is in `set`. `flags`
/// is scratch space, all false before and after.
pub fn with_members<T>(
    flags: &mut Vec<bool>,
    set: &[u16],
    bins: usize,
    work: impl FnOnce(&[bool]) -> T,
) -> T {
    flags.resize(flags.len().max(bins), false);
    set.iter().for_each(|&bin| flags[usize::from(bin)] = true);
    let result = work(flags);
    set.iter().for_each(|&bin| flags[usize::from(bin)] = false);
    result
}
