//! What a column's bins stand for.

use nominal_core::Schema;

/// The most bins of a nominal column whose subsets fit in one `u32`.
pub const NARROW_BINS: usize = 32;

/// The kind of a binned column, and the number of its bins. Bin 0 always holds the missing cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Ranges of numbers, in ascending order.
    Ordered(usize),
    /// Categories, in at most [`NARROW_BINS`] bins. Category *i* is in bin *i* + 1.
    Narrow(usize),
    /// Categories, in more bins than that.
    Wide(usize),
}

impl Scale {
    /// The scale of each column of `schema`, given each one's `cuts`.
    pub fn all(schema: &Schema, cuts: &[Vec<f64>]) -> Vec<Scale> {
        let columns = schema.features.iter().zip(cuts);
        let scales = columns.map(|(feature, cuts)| match feature.categories().len() + 1 {
            _ if feature.is_numeric() => Scale::Ordered(cuts.len() + 2),
            bins @ ..=NARROW_BINS => Scale::Narrow(bins),
            bins => Scale::Wide(bins),
        });
        scales.collect()
    }

    /// The number of bins.
    #[inline]
    pub fn bins(self) -> usize {
        let (Scale::Ordered(bins) | Scale::Narrow(bins) | Scale::Wide(bins)) = self;
        bins
    }

    /// Whether it is [`Scale::Wide`].
    #[inline]
    pub fn is_wide(self) -> bool {
        matches!(self, Scale::Wide(_))
    }
}
