//! One tree of a forest, in flat arrays.

use nominal_core::Code;

/// Rows that descend a tree together.
pub(super) const LANES: usize = 8;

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

/// Which cells of a column go right: those whose [`Mark`], under a mask, is above a cut. Numeric
/// and narrow columns share this form, so following a tree takes no branch on a column's type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Test {
    /// For a wide column, an index into [`Tree::sets`] instead.
    pub mask: u32,
    pub column: u16,
    pub cut: u8,
    pub is_wide: bool,
}

/// A bin as a [`Test`] reads it. That of a wide column is the bin itself.
pub(super) type Mark = u32;

const MISSING_NUMBER: Mark = 1 << 8;

/// The mark of each bin of a numeric column, then of a narrow one.
static MARKS: [[Mark; 256]; 2] = {
    let (mut marks, mut bin) = ([[0; 256]; 2], 0);
    while bin < 256 {
        marks[0][bin] = if bin == 0 { MISSING_NUMBER } else { bin as Mark };
        marks[1][bin] = 1 << (bin % 32);
        bin += 1;
    }
    marks
};

#[inline(always)]
pub(super) fn marks(is_nominal: bool) -> &'static [Mark; 256] {
    &MARKS[usize::from(is_nominal)]
}

impl Test {
    /// Bins above `cut` go right.
    #[inline(always)]
    pub(super) fn ordered(column: u16, cut: u8, missing_goes_right: bool) -> Test {
        let mask = 0xff | (MISSING_NUMBER * u32::from(missing_goes_right));
        Test { mask, column, cut, is_wide: false }
    }

    /// The bins whose bits are set in `subset` go right.
    #[inline(always)]
    pub(super) fn narrow(column: u16, subset: u32) -> Test {
        Test { mask: subset, column, cut: 0, is_wide: false }
    }

    #[inline(always)]
    pub(super) fn wide(column: u16, set: u32) -> Test {
        Test { mask: set, column, cut: 0, is_wide: true }
    }

    /// The test of a column that is not wide.
    #[inline(always)]
    pub(super) fn goes_right(self, mark: Mark) -> bool {
        mark & self.mask > self.cut.into()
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

    /// The outcomes of a group of rows, given each column's marks. The rows descend in step, so
    /// their waits for memory overlap.
    #[inline(always)]
    pub(super) fn outcomes(&self, columns: &[[Mark; LANES]]) -> [Link; LANES] {
        if self.sets.ends.is_empty() {
            return self.descend(columns, |test, mark| test.goes_right(mark));
        }
        self.descend(columns, |test, mark| match test.is_wide {
            true => self.sets.get(test.mask as usize).binary_search(&(mark as u16)).is_ok(),
            false => test.goes_right(mark),
        })
    }

    #[inline(always)]
    fn descend(
        &self,
        columns: &[[Mark; LANES]],
        goes_right: impl Fn(Test, Mark) -> bool,
    ) -> [Link; LANES] {
        let mut links = [self.root; LANES];
        if let Some(last) = self.splits.len().checked_sub(1) {
            let mut all = 0;
            while all < LEAF {
                all = LEAF;
                for (lane, link) in links.iter_mut().enumerate() {
                    // A row that has reached its leaf tries the last split, and stays where it is.
                    let Split { children, test } = &self.splits[last.min(*link as usize)];
                    let mark = columns[usize::from(test.column)][lane];
                    let child = children[usize::from(goes_right(*test, mark))];
                    *link = std::hint::select_unpredictable(*link < LEAF, child, *link);
                    all &= *link;
                }
            }
        }
        links.map(|link| link - LEAF)
    }
}
