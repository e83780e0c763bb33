//! One tree of a forest, in flat arrays.

use nominal_core::Code;

/// A tree's splits are in preorder, and its leaves exist only as links.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tree {
    pub root: Link,
    pub splits: Vec<Split>,
    /// For each split on a wide column, the ascending bins that go right.
    pub sets: Lists<u16>,
    /// For each leaf of several classes, those classes and their counts.
    pub mixed: Lists<(Code, u32)>,
}

/// The index of a split, or [`LEAF`] plus an outcome. An outcome below the number of classes is
/// that class, and the later ones are the lists of [`Tree::mixed`].
pub(super) type Link = u32;

pub(super) const LEAF: Link = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Split {
    /// The left and the right child.
    pub children: [Link; 2],
    pub test: Test,
}

/// Which bins of a column go right. Numeric and narrow columns share one form, so that following
/// a tree takes no branch on the column's type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Test {
    /// A bit for each bin that goes right, or for a wide column an index into [`Tree::sets`].
    pub subset: u32,
    pub column: u16,
    /// Bins above this one go right too.
    pub cut: u8,
    pub is_wide: bool,
}

impl Test {
    #[inline(always)]
    pub(super) fn ordered(column: u16, cut: u8, missing_goes_right: bool) -> Test {
        Test { subset: missing_goes_right.into(), column, cut, is_wide: false }
    }

    #[inline(always)]
    pub(super) fn narrow(column: u16, subset: u32) -> Test {
        Test { subset, column, cut: u8::MAX, is_wide: false }
    }

    #[inline(always)]
    pub(super) fn wide(column: u16, set: u32) -> Test {
        Test { subset: set, column, cut: u8::MAX, is_wide: true }
    }

    /// The test of a column that is not wide.
    #[inline(always)]
    pub(super) fn goes_right(self, bin: u8) -> bool {
        (bin > self.cut) | (self.subset >> bin.min(31) & 1 == 1)
    }
}

/// Many short lists in one allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T: Clone> Lists<T> {
    /// Appends a list and returns its index.
    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) -> u32 {
        self.items.extend(list);
        self.ends.push(self.items.len());
        self.ends.len() as u32 - 1
    }

    pub(super) fn get(&self, index: usize) -> &[T] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start..self.ends[index]]
    }

    pub(super) fn to_vecs(&self) -> Vec<Vec<T>> {
        (0..self.ends.len()).map(|index| self.get(index).to_vec()).collect()
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}

/// The side of a split, as twice its index plus 1 for the right; `None` stands for the root.
pub(super) type Parent = Option<u32>;

impl Tree {
    /// Hangs a node from `parent`.
    #[inline(always)]
    pub(super) fn attach(&mut self, parent: Parent, link: Link) {
        match parent {
            Some(side) => self.splits[side as usize / 2].children[side as usize % 2] = link,
            None => self.root = link,
        }
    }

    /// Adds a split under `parent`, and returns its left and right side.
    #[inline(always)]
    pub(super) fn add_split(&mut self, parent: Parent, test: Test) -> [Parent; 2] {
        let index = self.splits.len() as u32;
        self.attach(parent, index);
        self.splits.push(Split { children: [LEAF; 2], test });
        [Some(2 * index), Some(2 * index + 1)]
    }

    /// The outcome of each row of bins. The rows descend in step, so their waits for memory overlap.
    #[inline(always)]
    pub(super) fn outcomes<const N: usize>(&self, rows: [&[u16]; N]) -> [usize; N] {
        let mut links = [self.root; N];
        while links.iter().fold(LEAF, |all, link| all & link) == 0 {
            for (link, row) in links.iter_mut().zip(rows) {
                let Split { children, test } =
                    &self.splits[(*link as usize).min(self.splits.len() - 1)];
                let bin = row[usize::from(test.column)];
                let goes_right = if test.is_wide {
                    self.sets.get(test.subset as usize).binary_search(&bin).is_ok()
                } else {
                    test.goes_right(bin as u8)
                };
                let child = children[usize::from(goes_right)];
                *link = std::hint::select_unpredictable(*link < LEAF, child, *link);
            }
        }
        links.map(|link| (link - LEAF) as usize)
    }
}
