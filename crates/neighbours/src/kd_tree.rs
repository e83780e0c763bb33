//! Sorts places into leaves of nearby ones, under a tree of bounding boxes.

use std::ops::Range;

use crate::grid::Grid;

/// Places in a leaf. Every leaf but the last is full.
pub(crate) const LEAF: usize = 128;

/// Nodes are stored depth first, so a node is known by its index and its range of leaves.
pub(crate) struct KdTree {
    /// Places, leaf by leaf.
    pub(crate) order: Vec<u32>,
    /// The low and then the high corner of each node's box.
    boxes: Vec<i16>,
    /// Each inner node's axis, and the lowest coordinate of its second child.
    cuts: Vec<(usize, i16)>,
    width: usize,
}

#[derive(Clone)]
pub(crate) struct Node {
    index: usize,
    pub(crate) leaves: Range<usize>,
}

impl Node {
    pub(crate) fn children(&self) -> Option<[Node; 2]> {
        let half = self.leaves.len() / 2;
        let middle = self.leaves.start + half;
        (half > 0).then(|| {
            let first = Node { index: self.index + 1, leaves: self.leaves.start..middle };
            [first, Node { index: self.index + 2 * half, leaves: middle..self.leaves.end }]
        })
    }
}

impl KdTree {
    /// Builds the tree over the first `places` of `grid`, of which there is at least one.
    pub(crate) fn new(grid: &Grid, places: usize) -> KdTree {
        let nodes = 2 * places.div_ceil(LEAF) - 1;
        let mut keys: Vec<(i16, u32)> = (0..places as u32).map(|place| (0, place)).collect();
        let (mut boxes, mut cuts) = (vec![0; nodes * 2 * grid.width], vec![(0, 0); nodes]);
        build(grid, &mut keys, &mut boxes, &mut cuts);
        KdTree { order: keys.iter().map(|key| key.1).collect(), boxes, cuts, width: grid.width }
    }

    pub(crate) fn root(&self) -> Node {
        Node { index: 0, leaves: 0..self.order.len().div_ceil(LEAF) }
    }

    #[inline]
    pub(crate) fn corners(&self, node: &Node) -> (&[i16], &[i16]) {
        self.boxes[node.index * 2 * self.width..][..2 * self.width].split_at(self.width)
    }

    /// The children of an inner node, the one on the side of `coordinates` first.
    pub(crate) fn nearer_first(&self, node: &Node, coordinates: &[i16]) -> Option<[Node; 2]> {
        let [first, second] = node.children()?;
        let (axis, cut) = self.cuts[node.index];
        Some(if coordinates[axis] < cut { [first, second] } else { [second, first] })
    }

    /// The leaf that `coordinates` fall in.
    pub(crate) fn home(&self, coordinates: &[i16]) -> usize {
        let mut node = self.root();
        while let Some([nearer, _]) = self.nearer_first(&node, coordinates) {
            node = nearer;
        }
        node.leaves.start
    }
}

fn build(grid: &Grid, keys: &mut [(i16, u32)], boxes: &mut [i16], cuts: &mut [(usize, i16)]) {
    let (own, below) = boxes.split_at_mut(2 * grid.width);
    let (low, high) = own.split_at_mut(grid.width);
    low.fill(i16::MAX);
    high.fill(i16::MIN);
    let mut cover = |coordinates: &[i16]| {
        for ((low, high), &coordinate) in low.iter_mut().zip(&mut *high).zip(coordinates) {
            (*low, *high) = (coordinate.min(*low), coordinate.max(*high));
        }
    };
    let half = keys.len().div_ceil(LEAF) / 2;
    if half == 0 {
        return keys.iter().for_each(|key| cover(grid.of(key.1)));
    }

    let axis = widest_axis(grid, keys);
    keys.iter_mut().for_each(|key| key.0 = grid.of(key.1)[axis]);
    cuts[0] = (axis, keys.select_nth_unstable_by_key(half * LEAF, |key| key.0).1.0);
    let (first, second) = keys.split_at_mut(half * LEAF);
    let (first_boxes, second_boxes) = below.split_at_mut((2 * half - 1) * 2 * grid.width);
    let (first_cuts, second_cuts) = cuts[1..].split_at_mut(2 * half - 1);
    rayon::join(
        || build(grid, first, first_boxes, first_cuts),
        || build(grid, second, second_boxes, second_cuts),
    );
    for child in [first_boxes, second_boxes] {
        child.chunks_exact(grid.width).take(2).for_each(&mut cover);
    }
}

/// The axis with the most variance in a sample.
fn widest_axis(grid: &Grid, keys: &[(i16, u32)]) -> usize {
    let (mut sums, mut squares) = (vec![0.0f32; grid.width], vec![0.0f32; grid.width]);
    let sample = keys.iter().step_by(keys.len() / 64);
    let (count, origin) = (sample.len() as f32, grid.of(keys[0].1));
    for key in sample {
        let offsets = grid.of(key.1).iter().zip(origin).map(|(a, b)| f32::from(a - b));
        for ((sum, square), offset) in sums.iter_mut().zip(&mut squares).zip(offsets) {
            *sum += offset;
            *square += offset * offset;
        }
    }
    let variance = |axis: usize| squares[axis] - sums[axis] * sums[axis] / count;
    (0..grid.width).max_by(|&a, &b| variance(a).total_cmp(&variance(b))).unwrap_or(0)
}
