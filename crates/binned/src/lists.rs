/// Many short lists in one allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T: Clone> Lists<T> {
    /// Appends a list and returns its index.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> u32 {
        self.items.extend(list);
        self.ends.push(self.items.len());
        self.ends.len() as u32 - 1
    }

    /// The list at `index`.
    pub fn get(&self, index: usize) -> &[T] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start..self.ends[index]]
    }

    /// All the lists, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Removes every list, and keeps the allocation.
    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}
