//! Draws rows with replacement, in proportion to their weights.

use nominal_core::Random;
use rand::Rng;

use super::training::Training;

/// The merged rows in strata, which are runs that each get the same number of draws.
pub(super) struct Bootstrap {
    strata: Vec<AliasTable>,
    draws_per_stratum: usize,
}

impl Bootstrap {
    /// So many `draws` from all the rows.
    pub(super) fn plain(training: &Training, draws: usize) -> Bootstrap {
        Bootstrap {
            strata: vec![AliasTable::new(training.weights.clone())],
            draws_per_stratum: draws,
        }
    }

    /// So many `draws` from each class that has rows.
    pub(super) fn balanced(training: &Training, draws: usize) -> Bootstrap {
        let mut weights = training.weights.iter().copied();
        let classes = training.labels.chunk_by(|a, b| a == b);
        let strata =
            classes.map(|class| AliasTable::new(weights.by_ref().take(class.len()).collect()));
        Bootstrap { strata: strata.collect(), draws_per_stratum: draws }
    }

    /// The draws for one tree.
    pub(super) fn draws(&self) -> usize {
        self.strata.len() * self.draws_per_stratum
    }

    /// Adds to each row's count the number of times it is drawn.
    #[inline(always)]
    pub(super) fn draw(&self, random: &mut Random, mut counts: &mut [u32]) {
        // Picking a run of rows before counting them lets many loads miss the cache at once.
        const RUN: usize = 128;
        let mut rows = [0; RUN];
        for table in &self.strata {
            for done in (0..self.draws_per_stratum).step_by(RUN) {
                let rows = &mut rows[..(self.draws_per_stratum - done).min(RUN)];
                rows.fill_with(|| table.pick(random));
                rows.iter().for_each(|&row| counts[row as usize] += 1);
            }
            counts = &mut counts[table.0.len()..];
        }
    }
}

/// Walker's alias table: a draw picks an entry evenly, then the entry's own row or its alias.
struct AliasTable(Vec<Entry>);

#[derive(Clone, Copy)]
struct Entry {
    /// The chance, out of 2³², of keeping the entry's own row.
    keep: u32,
    alias: u32,
}

impl AliasTable {
    fn new(mut weights: Vec<f64>) -> AliasTable {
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
        AliasTable(entries)
    }

    #[inline(always)]
    fn pick(&self, random: &mut Random) -> u32 {
        // The high half of the product picks the entry, and the low half is evenly spread.
        let product = u128::from(random.next_u64()) * self.0.len() as u128;
        let (row, chance) = ((product >> 64) as u32, (product >> 32) as u32);
        let Entry { keep, alias } = self.0[row as usize];
        std::hint::select_unpredictable(chance < keep, row, alias)
    }
}
