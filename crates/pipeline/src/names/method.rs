use std::fmt;
use std::sync::Arc;

use nominal_core::{
    AsIs, Changes, Error, Notice, Preparation, Prepared, Resampled, Result, Sampler, Seed, Table,
    TextTable,
};

use super::advice;
use crate::wrappers::EqualWeights;

/// A remedy for a rare class: a chain of samplers, then perhaps `weights`, `calibrate` and
/// `threshold`, in that order.
///
/// It parses from text such as `adasyn-n:k=5:beta=0.9` or `smote+enn`. As a [`Sampler`] it runs
/// the samplers alone, and as a [`Preparation`] the weights too.
#[derive(Clone, Default)]
pub struct Method {
    name: String,
    samplers: Vec<Arc<dyn Sampler>>,
    pub(crate) weights: bool,
    pub(crate) calibrate: bool,
    pub(crate) threshold: bool,
    pub(crate) grows: bool,
    /// If it is made for categories, the method that does the like for measurements.
    pub(crate) numeric_counterpart: Option<&'static str>,
}

impl Method {
    /// Doing nothing.
    pub fn none() -> Method {
        Method { name: "none".into(), ..Method::default() }
    }

    /// A sampler of your own, under a name.
    pub fn from_sampler(name: &str, sampler: impl Sampler + 'static) -> Method {
        Method { name: name.into(), samplers: vec![Arc::new(sampler)], ..Method::default() }
    }

    /// The same method under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Method {
        Method { name: name.into(), ..self }
    }

    /// The method as it was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it adds or removes rows.
    pub fn resamples(&self) -> bool {
        !self.samplers.is_empty()
    }

    /// Whether it includes `weights`, `calibrate` or `threshold`, which only mean something with a model.
    pub fn needs_model(&self) -> bool {
        self.weights || self.calibrate || self.threshold
    }

    /// Whether it includes `calibrate`.
    pub fn calibrates(&self) -> bool {
        self.calibrate
    }

    /// The same method, followed by `calibrate`, and by `threshold` if it had that or `decides`.
    #[must_use]
    pub fn calibrated(&self, decides: bool) -> Method {
        let steps =
            self.name.split('+').filter(|it| !matches!(it.trim(), "calibrate" | "threshold"));
        let threshold = self.threshold || decides;
        let steps: Vec<_> =
            steps.chain(["calibrate"]).chain(threshold.then_some("threshold")).collect();
        Method { name: steps.join("+"), calibrate: true, threshold, ..self.clone() }
    }

    /// Whether it does nothing.
    pub fn is_none(&self) -> bool {
        !self.resamples() && !self.needs_model()
    }

    /// Whether the two hand a learner the same table.
    pub(crate) fn prepares_as(&self, other: &Method) -> bool {
        let same = |(a, b)| Arc::ptr_eq(a, b);
        self.weights == other.weights
            && self.samplers.len() == other.samplers.len()
            && self.samplers.iter().zip(&other.samplers).all(same)
    }

    /// What is left to do once the table has been resampled.
    #[must_use]
    pub fn without_samplers(&self) -> Method {
        Method { samplers: Vec::new(), ..self.clone() }
    }

    pub(crate) fn push(&mut self, sampler: impl Sampler + 'static) -> Result<()> {
        if self.needs_model() {
            return Err(Error::Conflict(
                "weights, calibrate and threshold come last in a chain".into(),
            ));
        }
        self.samplers.push(Arc::new(sampler));
        Ok(())
    }

    fn advice(&self, table: &Table) -> Vec<Notice> {
        self.numeric_counterpart
            .map_or_else(Vec::new, |name| advice::on_numeric_columns(table, name))
    }

    /// Runs the chain, showing each step's input to `observe` first.
    fn run(
        &self,
        table: &Table,
        seed: Seed,
        mut observe: impl FnMut(&dyn Sampler, &Table, Seed) -> Result<()>,
    ) -> Result<Resampled> {
        let mut result: Option<Resampled> = None;
        for (step, sampler) in self.samplers.iter().enumerate() {
            table.progress().check()?;
            let seed = seed.derive(step);
            observe(&**sampler, result.as_ref().map_or(table, |result| &result.table), seed)?;
            result = Some(match result {
                None => sampler.resample(table, seed)?,
                Some(earlier) => earlier.then(&**sampler, seed)?,
            });
        }
        Ok(result.unwrap_or_else(|| Resampled::keeping(table, |_| true, Vec::new())))
    }
}

impl Sampler for Method {
    fn resample(&self, table: &Table, seed: Seed) -> Result<Resampled> {
        let mut resampled = self.run(table, seed, |_, _, _| Ok(()))?;
        resampled.notices.splice(0..0, self.advice(table));
        Ok(resampled)
    }

    fn changes(&self, table: &Table, seed: Seed) -> Result<Changes> {
        table.progress().check()?;
        let mut changes = match &self.samplers[..] {
            [] => Changes::keeping(table, |_| true, Vec::new()),
            [sampler] => sampler.changes(table, seed.derive(0))?,
            // Each later step needs the whole table that the one before it gave.
            _ => self.run(table, seed, |_, _, _| Ok(()))?.changes(),
        };
        changes.notices.splice(0..0, self.advice(table));
        Ok(changes)
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<TextTable>> {
        let (mut tables, mut step) = (Vec::new(), 0);
        self.run(table, seed, |sampler, table, seed| {
            step += 1;
            for mut working in sampler.explain(table, seed)? {
                if step > 1 {
                    working.title +=
                        &format!(" (step {step}, on the rows that step {} gave)", step - 1);
                }
                tables.push(working);
            }
            Ok(())
        })?;
        Ok(tables)
    }
}

impl Preparation for Method {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        let mut prepared = if self.resamples() {
            self.resample(table, seed)?.into()
        } else {
            AsIs.apply(table, seed)?
        };
        if self.weights {
            prepared.table = EqualWeights::weigh(prepared.table)?;
        }
        Ok(prepared)
    }

    fn changes_nothing(&self) -> bool {
        !self.resamples() && !self.weights
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Method").field(&self.name).finish()
    }
}
