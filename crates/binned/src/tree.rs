//! A binary tree over bins, in flat arrays.

use crate::Lists;

/// A tree's splits are in preorder, and its leaves exist only as links. Each leaf holds a number
/// called its outcome, whose meaning is up to the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub(crate) root: Link,
    pub(crate) splits: Vec<Split>,
    /// For each split on a wide column, the ascending bins that go right.
    pub(crate) sets: Lists<u16>,
}

/// The index of a split, or a leaf's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(pub(crate) u32);

impl Link {
    /// The bit that marks a leaf.
    pub(crate) const LEAF: u32 = 1 << 31;

    /// A leaf with an `outcome` below 2³¹.
    #[inline(always)]
    pub fn leaf(outcome: u32) -> Link {
        Link(Link::LEAF | outcome)
    }

    #[inline(always)]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 >= Link::LEAF
    }

    #[inline(always)]
    pub(crate) fn outcome(self) -> u32 {
        self.0 & !Link::LEAF
    }
}

impl Default for Link {
    fn default() -> Link {
        Link::leaf(0)
    }
}

/// A node that is not a leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Split {
    /// The left and the right child.
    pub(crate) children: [Link; 2],
    pub(crate) test: Test,
}

/// Which bins of a column go right: those above a cut, and those in a set. Ordered and narrow
/// columns share this form, so following a tree takes no branch on a column's kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Test {
    /// A bit for each bin. For a wide column, an index into [`Tree::sets`] instead.
    pub(crate) set: u32,
    pub(crate) column: u16,
    pub(crate) cut: u8,
    pub(crate) is_wide: bool,
}

impl Test {
    /// Bins above `cut`, which is below 255, go right.
    #[inline(always)]
    pub fn ordered(column: u16, cut: u8, missing_goes_right: bool) -> Test {
        Test { set: missing_goes_right.into(), column, cut, is_wide: false }
    }

    /// The bins whose bits are set in `subset` go right.
    #[inline(always)]
    pub fn narrow(column: u16, subset: u32) -> Test {
        Test { set: subset, column, cut: u8::MAX, is_wide: false }
    }

    /// The column that it reads.
    #[inline(always)]
    pub fn column(self) -> usize {
        self.column.into()
    }

    /// The answer for a column that is not wide.
    #[inline(always)]
    pub fn goes_right(self, bin: u8) -> bool {
        (bin > self.cut) | (self.set & BITS[usize::from(bin)] != 0)
    }

    #[inline(always)]
    pub(crate) fn is_ordered(self) -> bool {
        self.cut < u8::MAX
    }

    /// [`Test::goes_right`] for an ordered test, in one comparison. Taking 1 from every bin makes
    /// that of the missing cells the highest.
    #[inline(always)]
    pub(crate) fn above_cut(self) -> impl Fn(u8) -> bool {
        let shift = self.set as u8;
        let lowest = self.cut + 1 - shift;
        move |bin| bin.wrapping_sub(shift) >= lowest
    }
}

/// Each bin's bit in a set. Looking it up costs less than a shift that may overflow.
static BITS: [u32; 256] = {
    let (mut bits, mut bin) = ([0; 256], 0);
    while bin < 32 {
        bits[bin] = 1 << bin;
        bin += 1;
    }
    bits
};

/// The side of a split, as twice its index plus 1 for the right; `None` stands for the root.
pub type Parent = Option<u32>;

impl Tree {
    /// The number of splits. There is one more leaf.
    pub fn splits(&self) -> usize {
        self.splits.len()
    }

    /// The column of each split.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.splits.iter().map(|split| split.test.column())
    }

    /// The split at `link`, unless that is a leaf.
    #[inline(always)]
    pub(crate) fn split(&self, link: Link) -> Option<&Split> {
        self.splits.get(link.0 as usize)
    }

    /// The bins that a wide `test` sends right.
    #[inline(always)]
    pub(crate) fn set(&self, test: Test) -> &[u16] {
        self.sets.get(test.set as usize)
    }

    /// Hangs a node from `parent`.
    #[inline(always)]
    pub fn attach(&mut self, parent: Parent, link: Link) {
        match parent {
            Some(side) => self.splits[side as usize / 2].children[side as usize % 2] = link,
            None => self.root = link,
        }
    }

    /// Adds a split under `parent`, and returns its left and right side.
    #[inline(always)]
    pub fn add_split(&mut self, parent: Parent, test: Test) -> [Parent; 2] {
        let index = self.splits.len() as u32;
        self.attach(parent, Link(index));
        self.splits.push(Split { children: [Link::default(); 2], test });
        [Some(2 * index), Some(2 * index + 1)]
    }

    /// The test for this tree that sends the ascending `bins` of a wide `column` right.
    pub fn wide_test(&mut self, column: u16, bins: impl IntoIterator<Item = u16>) -> Test {
        Test { set: self.sets.push(bins), column, cut: u8::MAX, is_wide: true }
    }

    /// Makes it one leaf again, and keeps the allocations.
    pub fn clear(&mut self) {
        self.root = Link::default();
        self.splits.clear();
        self.sets.clear();
    }
}
