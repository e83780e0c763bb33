//! The weight of each class in a set of rows.

use nominal_core::Code;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::tolerance::beats;

/// Class weights in class order, without the classes that are absent. Most nodes have few,
/// which then need no allocation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally(pub SmallVec<[(Code, f64); 4]>);

impl Tally {
    pub(crate) fn weight(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, &(_, weight)| sum + weight)
    }

    pub(crate) fn weight_of(&self, class: Code) -> f64 {
        self.0.binary_search_by_key(&class, |entry| entry.0).map_or(0.0, |at| self.0[at].1)
    }

    /// The heaviest class and its weight. Near ties go to the earliest class.
    pub(crate) fn majority(&self) -> (Code, f64) {
        let none = (self.0.first().map_or(0, |first| first.0), 0.0);
        self.0.iter().fold(none, |best, &next| if beats(next.1, best.1) { next } else { best })
    }

    /// The weight outside the majority class.
    pub(crate) fn errors(&self) -> f64 {
        self.weight() - self.majority().1
    }

    /// These weights, and `share` of `other`'s.
    pub(crate) fn plus(&self, other: &Tally, share: f64) -> Tally {
        let (mut ours, mut sum) =
            (&self.0[..], SmallVec::with_capacity(self.0.len().max(other.0.len())));
        for &(class, weight) in other.0.iter().filter(|&&(_, weight)| weight * share > 0.0) {
            while let Some(&earlier) = ours.first().filter(|entry| entry.0 < class) {
                sum.push(earlier);
                ours = &ours[1..];
            }
            let own = ours.first().filter(|entry| entry.0 == class);
            sum.push((class, own.map_or(0.0, |entry| entry.1) + weight * share));
            ours = &ours[usize::from(own.is_some())..];
        }
        sum.extend_from_slice(ours);
        Tally(sum)
    }
}
