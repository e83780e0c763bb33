use std::borrow::Cow;

use crate::{Notice, Resampled, Result, Seed, Table};

/// What is done to training rows just before a model learns from them: resampling or weighting.
pub trait Preparation: Sync {
    /// The rows to learn from in place of `table`.
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>>;

    /// Whether [`Preparation::apply`] always returns the table that it is given. A learner may then
    /// share work between its inner folds, or use out-of-bag rows in their place.
    fn changes_nothing(&self) -> bool {
        false
    }
}

impl<P: Preparation + ?Sized> Preparation for &P {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        P::apply(self, table, seed)
    }

    fn changes_nothing(&self) -> bool {
        P::changes_nothing(self)
    }
}

/// What a [`Preparation`] returns.
#[derive(Clone, Debug)]
pub struct Prepared<'t> {
    /// The rows to learn from.
    pub table: Cow<'t, Table>,
    /// What the user should hear about the run.
    pub notices: Vec<Notice>,
}

impl From<Resampled> for Prepared<'_> {
    fn from(resampled: Resampled) -> Self {
        Prepared { table: Cow::Owned(resampled.table), notices: resampled.notices }
    }
}

/// The [`Preparation`] that leaves a table as it is.
#[derive(Clone, Copy, Debug)]
pub struct AsIs;

impl Preparation for AsIs {
    fn apply<'t>(&'t self, table: &'t Table, _: Seed) -> Result<Prepared<'t>> {
        Ok(Prepared { table: Cow::Borrowed(table), notices: Vec::new() })
    }

    fn changes_nothing(&self) -> bool {
        true
    }
}
