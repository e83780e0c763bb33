use std::sync::Arc;

use neighbours::{Neighbours, Search};
use nominal_core::distance::Distance;
use nominal_core::text::quoted;
use nominal_core::{Error, Notice, Resampled, Result, Sampler, Seed, Table, Working};

use crate::amount::{Amount, Growth};
use crate::shares::Hardness;
use crate::{Duplicate, Gap, Interpolate, Maker, Plan, Shares, Vote, explain};

/// Adds rows to every rare class, with exact totals.
#[derive(Clone, Debug)]
pub struct Oversampler {
    amount: Amount,
    shares: Shares,
    maker: Arc<dyn Maker>,
    search: Search,
}

/// A plan with the figures that led to it.
pub(crate) struct Allocation<'a> {
    pub(crate) plan: Plan<'a>,
    pub(crate) amounts: Vec<usize>,
    /// The neighbours that gave r, where the shares need it.
    pub(crate) neighbours: Option<Arc<Neighbours>>,
    pub(crate) hardness: Vec<Hardness>,
    notices: Vec<Notice>,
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
        let mut notices = Vec::new();
        let amounts = self.amount.per_class(table, &mut notices)?;
        let growing: Vec<_> =
            table.rows_by_class().into_iter().enumerate().filter(|c| amounts[c.0] > 0).collect();
        let rows: Vec<u32> = growing.iter().flat_map(|(_, rows)| rows).copied().collect();

        let search = match self.shares {
            Shares::Even => None,
            Shares::Adasyn => Some(("k", self.search)),
            Shares::Borderline { m } => Some(("m", self.search.k(m)?)),
        };
        let neighbours = search.map(|(key, search)| {
            let (k, others) = (search.parameters().0, table.rows().saturating_sub(1));
            if k > others && !rows.is_empty() {
                notices.push(Notice::new(
                    "small-table",
                    format!(
                        "The table has only {} rows, so {key} falls from {k} to {others}.",
                        others + 1
                    ),
                ));
            }
            search.in_table(table, &rows)
        });
        let class_of = |row: &u32| table.labels()[*row as usize];
        let hardness = rows.iter().enumerate().map(|(at, row)| {
            let near = neighbours.as_ref().map_or(&[][..], |neighbours| neighbours.of(at));
            let others = near.iter().filter(|other| class_of(other) != class_of(row)).count();
            Hardness { others, neighbours: near.len() }
        });
        let hardness: Vec<Hardness> = hardness.collect();

        let mut counts = Vec::with_capacity(rows.len());
        for (class, rows) in growing {
            let own = &hardness[counts.len()..][..rows.len()];
            let random = &mut seed.derive(0).derive(class).random();
            let shared = self.shares.allocate(own, amounts[class], random).or_else(|| {
                let (name, why) = (
                    &table.schema().classes[class],
                    match self.shares {
                        Shares::Adasyn => "has a neighbour of another class",
                        _ => "is on the borderline",
                    },
                );
                notices.push(Notice::new(
                    "even-shares",
                    format!(
                        "No row of class {} {why}, so its rows seed even shares.",
                        quoted(name)
                    ),
                ));
                Shares::Even.allocate(own, amounts[class], random)
            });
            counts.extend(shared.into_iter().flatten());
        }
        let plan = Plan { table, rows, counts, seed: seed.derive(1), search: self.search };
        Ok(Allocation { plan, amounts, neighbours, hardness, notices })
    }
}

impl Sampler for Oversampler {
    fn resample(&self, table: &Table, seed: Seed) -> Result<Resampled> {
        let Allocation { plan, mut notices, .. } = self.allocate(table, seed)?;
        if plan.rows.is_empty() {
            return Ok(Resampled::keeping(table, |_| true, notices));
        }
        let made = self.maker.make(&plan, &mut notices);
        Resampled::adding(table, made, &plan.sources(), notices)
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<Working>> {
        Ok(explain::tables(&self.allocate(table, seed)?, self.maker.uses_own_class()))
    }
}
