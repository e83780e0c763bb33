use std::sync::Arc;

use neighbours::Search;
use nominal_core::distance::Distance;
use nominal_core::{Changes, Error, Resampled, Result, Sampler, Seed, Table, TextTable};

use crate::allocation::Allocation;
use crate::amount::{Amount, Growth};
use crate::{Duplicate, Gap, Interpolate, Maker, Shares, Vote, explain, one_hot};

/// Adds rows to every rare class, with exact totals.
#[derive(Clone, Debug)]
pub struct Oversampler {
    amount: Amount,
    shares: Shares,
    maker: Arc<dyn Maker>,
    search: Search,
}

impl Oversampler {
    /// Pairs a way to share out the new rows with a way to make them.
    pub fn new(shares: Shares, maker: impl Maker + 'static) -> Result<Oversampler> {
        if let Shares::Borderline { m } = shares {
            Error::check("m", m, Search::default().k(m).is_ok(), "from 1 to 1000")?;
        }
        Ok(Oversampler::pair(shares, maker))
    }

    fn pair(shares: Shares, maker: impl Maker + 'static) -> Oversampler {
        let amount = Amount { threshold: 0.75, growth: Growth::Beta(1.0) };
        Oversampler { amount, shares, maker: Arc::new(maker), search: Search::default() }
    }

    /// Even shares of rows from `maker`.
    pub fn even(maker: impl Maker + 'static) -> Oversampler {
        Oversampler::pair(Shares::Even, maker)
    }

    /// ADASYN-N: copies, most of them of the rows that lie among other classes.
    pub fn adasyn_n() -> Oversampler {
        Oversampler::pair(Shares::Adasyn, Duplicate)
    }

    /// ADASYN-kNN: the vote of each row's neighbours of any class, with ADASYN's shares.
    pub fn adasyn_knn() -> Oversampler {
        Oversampler::pair(Shares::Adasyn, Vote::WholeTable)
    }

    /// SMOTE-N: the vote of each row and its neighbours in its own class.
    pub fn smote_n() -> Oversampler {
        Oversampler::even(Vote::OwnClass)
    }

    /// SMOTE: rows between each row and its neighbours in its own class.
    pub fn smote(gap: Gap) -> Oversampler {
        Oversampler::even(Interpolate { gap, safe_level: false })
    }

    /// ADASYN: SMOTE's rows with ADASYN's shares.
    pub fn adasyn(gap: Gap) -> Oversampler {
        Oversampler::pair(Shares::Adasyn, Interpolate { gap, safe_level: false })
    }

    /// Borderline-SMOTE: SMOTE from the rows whose `m` neighbours are mostly, but not all, of
    /// other classes.
    pub fn borderline_smote(gap: Gap, m: usize) -> Result<Oversampler> {
        Oversampler::new(Shares::Borderline { m }, Interpolate { gap, safe_level: false })
    }

    /// Safe-Level-SMOTE: SMOTE that stays nearer the safer end.
    pub fn safe_level_smote(gap: Gap) -> Oversampler {
        Oversampler::even(Interpolate { gap, safe_level: true })
    }

    /// Random oversampling: even copies.
    pub fn random() -> Oversampler {
        Oversampler::even(Duplicate)
    }

    /// Sets the number of neighbours. The default is 5.
    pub fn k(mut self, k: usize) -> Result<Oversampler> {
        self.search = self.search.k(k)?;
        Ok(self)
    }

    /// Sets the distance between rows.
    pub fn distance(mut self, distance: Distance) -> Oversampler {
        self.search = self.search.distance(distance);
        self
    }

    /// Sets the ratio to the largest class below which a class grows. The default is 0.75.
    pub fn threshold(mut self, threshold: f64) -> Result<Oversampler> {
        let allowed = threshold > 0.0 && threshold <= 1.0;
        self.amount.threshold =
            Error::check("threshold", threshold, allowed, "above 0 and at most 1")?;
        Ok(self)
    }

    /// Sets the share of its gap to the largest class that a rare class closes. The default is 1.
    pub fn beta(mut self, beta: f64) -> Result<Oversampler> {
        let allowed = (0.0..=1.0).contains(&beta);
        self.amount.growth = Growth::Beta(Error::check("beta", beta, allowed, "from 0 to 1")?);
        Ok(self)
    }

    /// Grows each rare class by this percentage of its size, in place of `beta`.
    pub fn percent(mut self, percent: f64) -> Result<Oversampler> {
        let allowed = percent > 0.0 && percent.is_finite();
        self.amount.growth = Growth::Percent(Error::check("percent", percent, allowed, "above 0")?);
        Ok(self)
    }

    /// Grows each class to its count of rows, in the order of the classes, in place of `beta`. The
    /// threshold plays no part. A count below its class's size is an error when the sampler runs.
    pub fn counts(mut self, counts: impl Into<Vec<usize>>) -> Oversampler {
        self.amount.growth = Growth::Counts(counts.into());
        self
    }

    fn allocate<'a>(&self, table: &'a Table, seed: Seed) -> Result<Allocation<'a>> {
        Allocation::new(table, &self.amount, self.shares, self.search, seed)
    }
}

impl Sampler for Oversampler {
    fn resample(&self, table: &Table, seed: Seed) -> Result<Resampled> {
        Resampled::from_changes(table, self.changes(table, seed)?)
    }

    fn changes(&self, table: &Table, seed: Seed) -> Result<Changes> {
        let Allocation { plan, mut notices, .. } = self.allocate(table, seed)?;
        if plan.rows.is_empty() {
            return Ok(Changes::keeping(table, |_| true, notices));
        }
        let made = self.maker.make(&plan, &mut notices);
        table.progress().check()?;
        let mut changes = Changes::adding(table, made, plan.sources(), notices)?;
        one_hot::repair(table, &mut changes.made, &changes.sources);
        Ok(changes)
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<TextTable>> {
        explain::tables(&self.allocate(table, seed)?, self.maker.uses_own_class())
    }
}
