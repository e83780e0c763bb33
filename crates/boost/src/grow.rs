//! Grows one tree, depth first, so that few histograms are held at a time and those are in the cache.

use binned::{Link, Matrix, Test, Tree};
use nominal_core::Seed;
use nominal_core::vectors::vectorized;

use crate::gradients::Pair;
use crate::histogram::{Histogram, Pool, RowMajor, Slot};
use crate::model::ValuedTree;
use crate::random::hash;
use crate::settings::Settings;
use crate::split::{Candidate, Objective, Search, better};

/// The most that one leaf may add to a margin. Where a class is rare the Hessians are tiny, and a
/// Newton step would overshoot by far.
pub(crate) const MAX_VALUE: f32 = 1.0;

/// The sums that repay handing work to another thread.
const JOB: usize = 40_000;

/// What all the nodes of a tree share.
pub(crate) struct Grower<'a> {
    pub matrix: &'a Matrix,
    /// The table's own columns, then the statistics of the tree's output.
    pub parts: [&'a RowMajor; 2],
    pub pairs: &'a [Pair],
    pub pool: &'a Pool,
    pub settings: &'a Settings,
    pub objective: Objective,
}

/// A node that has yet to be grown. A split moves its rows to the same places in `spare`.
struct Pending<'r> {
    rows: &'r mut [u32],
    spare: &'r mut [u32],
    histogram: Histogram<'r>,
    total: Pair,
    depth: usize,
    seed: Seed,
}

enum Node {
    Leaf(Pair),
    Split { test: Test, gain: f32, children: Box<[Node; 2]> },
}

impl Grower<'_> {
    /// The tree of `rows`, and the column and gain of each of its splits.
    pub(crate) fn grow(
        &self,
        rows: &mut [u32],
        spare: &mut [u32],
        seed: Seed,
    ) -> (ValuedTree, Vec<(usize, f32)>) {
        let histogram = self.histogram(rows);
        let first = self.slots().next().expect("a wide column has a statistic in its place");
        let total = histogram.of(first).iter().fold(Pair::default(), |total, &bin| total + bin);
        let spare = &mut spare[..rows.len()];
        let root = self.node(Pending { rows, spare, histogram, total, depth: 0, seed });

        let (mut tree, mut values, mut gains) = (Tree::default(), Vec::new(), Vec::new());
        let mut pending = vec![(None, &root)];
        while let Some((parent, node)) = pending.pop() {
            match node {
                &Node::Leaf(sums) => {
                    tree.attach(parent, Link::leaf(values.len() as u32));
                    let value = self.settings.rate * self.objective.step(sums);
                    values.push(value.clamp(-MAX_VALUE, MAX_VALUE));
                }
                Node::Split { test, gain, children } => {
                    gains.push((test.column(), *gain));
                    let [left, right] = tree.add_split(parent, *test);
                    pending.extend([(right, &children[1]), (left, &children[0])]);
                }
            }
        }
        (ValuedTree { tree, values }, gains)
    }

    fn node(&self, node: Pending) -> Node {
        let Some(Candidate { test, left, .. }) = self.best_split(&node) else {
            return Node::Leaf(node.total);
        };
        let (gain, totals) = (self.objective.gain(left, node.total), [left, node.total - left]);
        let children = if node.depth + 1 == self.settings.depth {
            totals.map(Node::Leaf)
        } else {
            let [left, right] = self.children(node, test, totals);
            let work = |child: &Pending| {
                child.rows.len() * self.width()
                    + (self.parts[1].end << (self.settings.depth - child.depth))
            };
            if work(&left).min(work(&right)) < JOB {
                [self.node(left), self.node(right)]
            } else {
                rayon::join(|| self.node(left), || self.node(right)).into()
            }
        };
        Node::Split { test, gain, children: Box::new(children) }
    }

    /// Only the smaller child's rows are summed. The other's sums are what is left of the parent's.
    fn children<'r>(
        &'r self,
        node: Pending<'r>,
        test: Test,
        totals: [Pair; 2],
    ) -> [Pending<'r>; 2] {
        let Pending { rows, spare, histogram: mut larger, depth, seed, .. } = node;
        let lefts = partition(rows, spare, self.matrix.bytes(test.column()), test);
        let ((left, right), spare) = (spare.split_at_mut(lefts), rows.split_at_mut(lefts));
        let is_left_smaller = left.len() < right.len();
        let smaller = self.histogram(if is_left_smaller { left } else { right });
        vectorized(
            #[inline(always)]
            || larger.subtract(&smaller),
        );
        let histograms = if is_left_smaller { (smaller, larger) } else { (larger, smaller) };
        let child = |side: usize, rows, spare, histogram| {
            let (total, seed) = (totals[side], seed.derive(side));
            Pending { rows, spare, histogram, total, depth: depth + 1, seed }
        };
        [child(0, left, spare.0, histograms.0), child(1, right, spare.1, histograms.1)]
    }

    fn histogram(&self, rows: &[u32]) -> Histogram<'_> {
        // Each job has a histogram of its own to clear and to merge.
        let jobs = rows.len() * self.width() / (JOB + 4 * self.parts[1].end);
        Histogram::new(
            self.pool,
            self.parts,
            rows,
            self.pairs,
            jobs.min(rayon::current_num_threads()),
        )
    }

    /// The best split on a random share of the columns, or on as many more as it takes to find one.
    fn best_split(&self, node: &Pending) -> Option<Candidate> {
        if self.objective.hessian(node.total) < 2.0 * self.objective.min_hessian {
            return None;
        }
        let mut slots: Vec<&Slot> = self.slots().collect();
        let wanted = (self.settings.column_share * slots.len() as f32).ceil() as usize;
        vectorized(
            #[inline(always)]
            || {
                let (mut search, mut best) = (Search::new(self.objective, node.total), None);
                for drawn in 0..slots.len() {
                    if drawn >= wanted && best.is_some() {
                        break;
                    }
                    let random = hash((node.seed.0 as u32).wrapping_add(drawn as u32));
                    let undrawn = (slots.len() - drawn) as u64;
                    slots.swap(drawn, drawn + ((u64::from(random) * undrawn) >> 32) as usize);
                    let slot = slots[drawn];
                    best = better(best, search.best(slot, node.histogram.of(slot), random));
                }
                best
            },
        )
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.parts[0].slots.iter().chain(&self.parts[1].slots)
    }

    fn width(&self) -> usize {
        self.parts[0].slots.len() + self.parts[1].slots.len()
    }
}

/// [`binned::partition`], on several threads if there are many rows.
fn partition(from: &[u32], to: &mut [u32], bins: &[u8], test: Test) -> usize {
    if from.len() > JOB {
        let half = from.len() / 2;
        let (first, second) = to.split_at_mut(half);
        let lefts = rayon::join(
            || partition(&from[..half], first, bins, test),
            || partition(&from[half..], second, bins, test),
        );
        // The first half's right rows trade places with the second half's left ones.
        let traded = (half - lefts.0).min(lefts.1);
        first[lefts.0..][..traded].swap_with_slice(&mut second[lefts.1 - traded..lefts.1]);
        return lefts.0 + lefts.1;
    }
    binned::partition(from, to, bins, test)
}
