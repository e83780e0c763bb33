//! Deciding which kernel rows to keep.

use super::problem::Change;

/// Where the kernel values of a changed row come from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Compute,
    /// Compute them, and keep them in this slot.
    Fill(usize),
    Read(usize),
}

/// The slots of a cache of kernel rows. The least recently used go first.
pub(super) struct Slots {
    capacity: usize,
    /// The slot of each place in the problem.
    slot_of: Vec<Option<u32>>,
    /// For each slot, the round of its last use and the place that it holds.
    uses: Vec<(usize, u32)>,
    round: usize,
}

impl Slots {
    pub(super) fn new(rows: usize, capacity: usize) -> Slots {
        Slots { capacity, slot_of: vec![None; rows], uses: Vec::new(), round: 0 }
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(super) fn clear(&mut self) {
        self.uses.drain(..).for_each(|(_, place)| self.slot_of[place as usize] = None);
    }

    /// Says where each change finds its row.
    pub(super) fn plan(&mut self, changes: &[Change]) -> Vec<Source> {
        self.round += 1;
        let mut wanted = 0;
        for change in changes {
            match self.slot_of[change.place as usize] {
                Some(slot) => self.uses[slot as usize].0 = self.round,
                None => wanted += 1,
            }
        }
        let mut vacant = self.vacate(wanted).into_iter();
        let source = |change: &Change| {
            if let Some(slot) = self.slot_of[change.place as usize] {
                return Source::Read(slot as usize);
            }
            let Some(slot) = vacant.next() else {
                return Source::Compute;
            };
            self.slot_of[change.place as usize] = Some(slot as u32);
            self.uses[slot] = (self.round, change.place);
            Source::Fill(slot)
        };
        changes.iter().map(source).collect()
    }

    /// Up to `wanted` slots: new ones, then the oldest that this round does not read.
    fn vacate(&mut self, wanted: usize) -> Vec<usize> {
        let used = self.uses.len();
        let mut vacant: Vec<usize> = (used..self.capacity).take(wanted).collect();
        self.uses.resize(used + vacant.len(), (self.round, 0));
        if vacant.len() < wanted {
            let mut old: Vec<usize> = (0..used).filter(|&s| self.uses[s].0 < self.round).collect();
            old.sort_unstable_by_key(|&slot| self.uses[slot]);
            old.truncate(wanted - vacant.len());
            old.iter().for_each(|&slot| self.slot_of[self.uses[slot].1 as usize] = None);
            vacant.append(&mut old);
        }
        vacant
    }
}
