//! The best split of a nominal column with many categories, in time that follows the node's rows.

use binned::with_members;

use super::node::{Best, Node, add, size};

#[derive(Default)]
pub(super) struct WideSearch {
    /// Each bin's draws in the two teams of classes. All zero between searches.
    counts: Vec<[i32; 2]>,
    /// The filled bins, each in the low bits of its sort key.
    keys: Vec<u64>,
    /// Scratch space for [`with_members`].
    pub flags: Vec<bool>,
    /// The lighter side of the last split that was found.
    pub subset: Vec<u16>,
}

impl WideSearch {
    /// Finds the subset that best parts two teams of classes, which the bits of `teams` pick.
    /// Returns its gain over all classes, less what so many categories would gain by chance:
    /// without that, a column of identifiers would win every node and teach nothing.
    pub(super) fn best_subset<const W: usize>(
        &mut self,
        node: &Node<W>,
        column: &[u16],
        bins: usize,
        teams: u32,
    ) -> Option<f32> {
        self.counts.resize(self.counts.len().max(bins), [0; 2]);
        // The first two classes are on different teams, so neither team is empty.
        let teams = teams & !1 | 2;
        let mut totals = [0; 2];
        self.keys.clear();
        for sample in node.samples {
            let bin = column[sample.row()];
            let counts = &mut self.counts[usize::from(bin)];
            if *counts == [0; 2] {
                self.keys.push(bin.into());
            }
            let team = (teams >> (sample.slot() % W) & 1) as usize;
            counts[team] += sample.draws();
            totals[team] += sample.draws();
        }
        let two_teams = Node {
            samples: &[],
            rules: node.rules,
            size: node.size,
            totals: totals.map(f64::from),
        };
        self.choose(&two_teams);
        if self.subset.is_empty() {
            return None;
        }

        let mut part = [0; W];
        with_members(&mut self.flags, &self.subset, bins, |is_member| {
            for sample in node.samples {
                let is_member = is_member[usize::from(column[sample.row()])];
                part[sample.slot() % W] += sample.draws() * i32::from(is_member);
            }
        });
        let chance = chance_share(self.keys.len() as f64, node.samples.len() as f64);
        let gini_gain = node.gini_gain(&part, size(&part));
        let beyond_chance = gini_gain - chance * node.gini_impurity();
        // Chance is known for Gini's gain, and another gain loses the same share.
        let ratio = if gini_gain > 0.0 { node.gain(&part, size(&part)) / gini_gain } else { 1.0 };
        Some((beyond_chance * ratio) as f32)
    }

    /// Sets `subset` from `counts`, and empties those.
    fn choose(&mut self, node: &Node<2>) {
        for key in &mut self.keys {
            let counts = self.counts[*key as usize];
            *key |= u64::from((counts[0] as f32 / size(&counts) as f32).to_bits()) << 16;
        }
        self.keys.sort_unstable();
        let (mut left, mut best) = ([0; 2], Best::NONE);
        for (place, &key) in self.keys.iter().enumerate() {
            if place > 0 {
                best.offer(node, &left, place);
            }
            left = add(left, &self.counts[usize::from(key as u16)]);
        }
        let (low, high) = self.keys.split_at(best.get().map_or(0, |(_, place)| place));
        let mut empty = |keys: &[u64]| -> i32 {
            let counts = keys.iter().map(|&key| usize::from(key as u16));
            counts.map(|bin| size(&std::mem::take(&mut self.counts[bin]))).sum()
        };
        let lighter = if empty(low) < empty(high) { low } else { high };
        self.subset.clear();
        self.subset.extend(lighter.iter().map(|&key| key as u16));
    }
}

/// The share of a node's impurity that so many `categories` could explain in random classes: the
/// mean of that share, which follows a beta distribution, plus three standard deviations.
fn chance_share(categories: f64, rows: f64) -> f64 {
    let mean = (categories - 1.0) / (rows - 1.0);
    // The margin keeps a category for every row, which explains everything, below chance.
    mean + 3.0 * (2.0 * mean * (1.0 - mean) / (rows + 1.0)).sqrt() + 1e-6
}
