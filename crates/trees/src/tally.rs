//! The weight of each class in a set of rows.

use nominal_core::Code;
use serde::{Deserialize, Serialize};

use crate::tolerance::beats;

/// Class weights in class order, without the classes that are absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally(pub Vec<(Code, f64)>);

impl Tally {
    pub(crate) fn weight(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, &(_, weight)| sum + weight)
    }

    pub(crate) fn weight_of(&self, class: Code) -> f64 {
        self.0.binary_search_by_key(&class, |entry| entry.0).map_or(0.0, |at| self.0[at].1)
    }

    /// The weight outside the majority class.
    pub(crate) fn errors(&self) -> f64 {
        let heavier =
            |record, &(_, weight): &_| if beats(weight, record) { weight } else { record };
        self.weight() - self.0.iter().fold(0.0, heavier)
    }

    /// These weights, and `share` of `other`'s.
    pub(crate) fn plus(&self, other: &Tally, share: f64) -> Tally {
        let scaled = other.0.iter().map(|&(class, weight)| (class, weight * share));
        let mut sum = Vec::with_capacity(self.0.len() + other.0.len());
        sum.extend(self.0.iter().copied().chain(scaled.filter(|entry| entry.1 > 0.0)));
        sum.sort_by_key(|entry| entry.0);
        sum.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 += later.1;
            }
            is_same
        });
        Tally(sum)
    }
}
