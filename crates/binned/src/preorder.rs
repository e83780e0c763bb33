//! The form in which a tree is saved, and the checks on loading it.

use crate::{Fault, Link, Scale, Test, Tree, require};

/// A tree in preorder, left before right. It has no links, so it cannot describe a cycle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preorder {
    /// A split's column, or -1 less a leaf's outcome.
    pub nodes: Vec<i32>,
    /// One for each split that is not on a wide column. An ordered test is twice its cut, plus 1 if
    /// missing cells go right. A narrow one has a bit for each bin that goes right.
    pub tests: Vec<u32>,
    /// For each split on a wide column, the ascending bins that go right.
    pub sets: Vec<Vec<u16>>,
}

impl Preorder {
    /// Flattens `tree`.
    pub fn new(tree: &Tree) -> Preorder {
        let mut flat = Preorder {
            nodes: Vec::with_capacity(2 * tree.splits() + 1),
            tests: Vec::with_capacity(tree.splits()),
            sets: Vec::new(),
        };
        let mut pending = vec![tree.root];
        while let Some(link) = pending.pop() {
            let Some(split) = tree.split(link) else {
                flat.nodes.push(-1 - link.outcome() as i32);
                continue;
            };
            let Test { set, column, cut, is_wide } = split.test;
            flat.nodes.push(column.into());
            if is_wide {
                flat.sets.push(tree.set(split.test).to_vec());
            } else {
                flat.tests.push(if split.test.is_ordered() {
                    2 * u32::from(cut) + set
                } else {
                    set
                });
            }
            pending.extend([split.children[1], split.children[0]]);
        }
        flat
    }

    /// The tree, if its tests fit columns of these `scales` and its leaves are below `outcomes`.
    pub fn load(self, scales: &[Scale], outcomes: usize) -> Result<Tree, Fault> {
        require(self.nodes.len() < Link::LEAF as usize, "has too large a tree")?;
        let mut tree = Tree { splits: Vec::with_capacity(self.nodes.len() / 2), ..Tree::default() };
        let (mut tests, mut sets) = (self.tests.into_iter(), self.sets.into_iter());
        let mut pending = vec![None];
        for node in self.nodes {
            let parent = pending.pop().ok_or("has nodes past the end of a tree")?;
            if node < 0 {
                let outcome = (-1 - node) as u32;
                require((outcome as usize) < outcomes, "has a leaf that names no outcome")?;
                tree.attach(parent, Link::leaf(outcome));
                continue;
            }
            let column = u16::try_from(node).ok().zip(scales.get(node as usize));
            let test = match column.ok_or("has a split that names no column")? {
                (column, &Scale::Ordered(bins)) => (tests.next())
                    .filter(|&test| test as usize / 2 < bins - 1)
                    .map(|test| Test::ordered(column, (test / 2) as u8, test % 2 == 1)),
                (column, &Scale::Narrow(bins)) => (tests.next())
                    .filter(|&subset| u64::from(subset) >> bins == 0)
                    .map(|subset| Test::narrow(column, subset)),
                (column, &Scale::Wide(bins)) => (sets.next())
                    .filter(|set| set.is_sorted_by(|a, b| a < b))
                    .filter(|set| set.last().is_some_and(|&last| usize::from(last) < bins))
                    .map(|set| tree.wide_test(column, set)),
            };
            let [left, right] =
                tree.add_split(parent, test.ok_or("has a split whose test does not fit")?);
            pending.extend([right, left]);
        }
        require(pending.is_empty(), "has a tree that stops short")?;
        require(tests.len() + sets.len() == 0, "has more tests than splits")?;
        Ok(tree)
    }
}
