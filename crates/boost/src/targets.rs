//! The classes and weights of some rows, apart from their cells.

use nominal_core::{Code, Seed, Table, gather};
use rand::seq::SliceRandom;

pub(crate) struct Targets {
    pub labels: Vec<Code>,
    /// Their mean is 1.
    pub weights: Vec<f32>,
    pub classes: usize,
    pub is_synthetic: Vec<bool>,
    groups: Option<Vec<u32>>,
}

impl Targets {
    pub(crate) fn new(table: &Table, rows: &[u32]) -> Targets {
        let each = || rows.iter().map(|&row| row as usize);
        // Scaling keeps the sum of huge weights finite.
        let heaviest = each().map(|row| table.weight(row)).fold(0.0, f64::max);
        let mean = each().map(|row| table.weight(row) / heaviest).sum::<f64>() / rows.len() as f64;
        Targets {
            labels: gather(table.labels(), rows),
            weights: each().map(|row| (table.weight(row) / heaviest / mean) as f32).collect(),
            classes: table.classes(),
            is_synthetic: each().map(|row| table.is_synthetic(row)).collect(),
            groups: table.groups().map(|groups| gather(groups, rows)),
        }
    }

    pub(crate) fn class_weights(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes];
        for (&label, &weight) in self.labels.iter().zip(&self.weights) {
            totals[usize::from(label)] += f64::from(weight);
        }
        totals
    }

    /// The rows that no sampler made.
    pub(crate) fn real_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(|&row| !self.is_synthetic[row])
    }

    /// For each of `rows`, 1 if it is in the class that is rarest among them, and otherwise 0.
    pub(crate) fn rarest_marks(&self, rows: &[u32]) -> Vec<f64> {
        let (labels, mut sizes) = (gather(&self.labels, rows), vec![0; self.classes]);
        labels.iter().for_each(|&label| sizes[usize::from(label)] += 1);
        let rarest = labels.iter().min_by_key(|&&label| sizes[usize::from(label)]);
        labels.iter().map(|label| f64::from(Some(label) == rarest)).collect()
    }

    /// The rows in random order, with those of a group side by side.
    pub(crate) fn shuffled(&self, seed: Seed) -> Vec<u32> {
        let mut rows: Vec<u32> = (0..self.labels.len() as u32).collect();
        match &self.groups {
            Some(groups) => {
                rows.sort_by_cached_key(|&row| seed.derive(groups[row as usize] as usize).0)
            }
            None => rows.shuffle(&mut seed.random()),
        }
        rows
    }

    pub(crate) fn are_related(&self, a: u32, b: u32) -> bool {
        self.groups.as_ref().is_some_and(|groups| groups[a as usize] == groups[b as usize])
    }
}
