//! Draws rows with replacement, in proportion to their weights.

use nominal_core::Random;
use rand::Rng;

/// Walker's alias table: a draw picks an entry evenly, then the entry's own row or its alias.
pub(super) struct Bootstrap {
    entries: Vec<Entry>,
    draws: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The chance, out of 2³², of keeping the entry's own row.
    keep: u32,
    alias: u32,
}

impl Bootstrap {
    pub(super) fn new(mut weights: Vec<f64>, draws: usize) -> Bootstrap {
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);
        let rows = 0..weights.len() as u32;
        let mut entries: Vec<_> = rows.clone().map(|alias| Entry { keep: 0, alias }).collect();
        let (mut light, mut heavy): (Vec<u32>, Vec<u32>) =
            rows.partition(|&row| weights[row as usize] < 1.0);
        while let (Some(row), Some(&alias)) = (light.pop(), heavy.last()) {
            let share = weights[row as usize];
            entries[row as usize] = Entry { keep: (share * 2f64.powi(32)) as u32, alias };
            weights[alias as usize] -= 1.0 - share;
            if weights[alias as usize] < 1.0 {
                light.extend(heavy.pop());
            }
        }
        Bootstrap { entries, draws }
    }

    /// Adds to each row's count the number of times it is drawn.
    #[inline(always)]
    pub(super) fn draw(&self, random: &mut Random, counts: &mut [u32]) {
        for _ in 0..self.draws {
            // The high half of the product picks the entry, and the low half is evenly spread.
            let product = u128::from(random.next_u64()) * self.entries.len() as u128;
            let (row, chance) = ((product >> 64) as u32, (product >> 32) as u32);
            let Entry { keep, alias } = self.entries[row as usize];
            counts[std::hint::select_unpredictable(chance < keep, row, alias) as usize] += 1;
        }
    }
}
