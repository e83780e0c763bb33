use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use nominal_core::{Column, Notice, Resampled, Result, Sampler, Schema, Seed, Table, Working};

use crate::methods::METHODS;
use crate::spec::{self, Help, SpecError};

/// A remedy for a rare class: a chain of samplers, then perhaps `weights`, then perhaps `threshold`.
///
/// It parses from text such as `adasyn-n:k=5:beta=0.9` or `smote+enn`. As a [`Sampler`] it runs
/// the chain alone.
#[derive(Clone, Default)]
pub struct Method {
    name: String,
    samplers: Vec<Arc<dyn Sampler>>,
    pub(crate) weights: bool,
    pub(crate) threshold: bool,
    pub(crate) grows: bool,
    pub(crate) is_for_nominal_columns: bool,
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

    /// The methods that are worth trying on a table with these columns.
    pub fn usual(schema: &Schema) -> Vec<Method> {
        let synthetic = if schema.is_nominal() {
            ["smote-n", "adasyn-n", "adasyn-knn"]
        } else {
            ["smote", "adasyn", "dec"]
        };
        let names = ["none", "weights", "threshold", "random-over", "random-under"]
            .iter()
            .chain(&synthetic);
        names.map(|name| name.parse().expect("these names are listed")).collect()
    }

    /// Every method that has a name.
    pub fn help() -> Vec<Help> {
        METHODS.iter().map(spec::Entry::help).collect()
    }

    /// The method as it was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it adds or removes rows.
    pub fn resamples(&self) -> bool {
        !self.samplers.is_empty()
    }

    /// Whether it includes `weights` or `threshold`, which only mean something with a model.
    pub fn needs_model(&self) -> bool {
        self.weights || self.threshold
    }

    pub(crate) fn is_none(&self) -> bool {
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
    pub(crate) fn without_samplers(&self) -> Method {
        Method { samplers: Vec::new(), ..self.clone() }
    }

    pub(crate) fn push(&mut self, sampler: impl Sampler + 'static) -> Result<(), SpecError> {
        if self.needs_model() {
            return Err(SpecError::Malformed("weights and threshold come last in a chain".into()));
        }
        self.samplers.push(Arc::new(sampler));
        Ok(())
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
        if self.is_for_nominal_columns {
            resampled.notices.splice(0..0, codes_read_as_numbers(table));
        }
        Ok(resampled)
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<Working>> {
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

fn codes_read_as_numbers(table: &Table) -> Option<Notice> {
    let looks_coded = |column: &Column| {
        let Column::Numeric(values) = column else { return false };
        let mut seen = Vec::new();
        let all_fit = values.iter().filter(|value| !value.is_nan()).all(|value| {
            if !seen.contains(value) {
                seen.push(*value);
            }
            value.fract() == 0.0 && seen.len() <= 10
        });
        all_fit && seen.len() > 1
    };
    let columns = table.schema().features.iter().zip(table.columns());
    let names: Vec<&str> =
        columns.filter(|(_, column)| looks_coded(column)).map(|(f, _)| &*f.name).collect();
    (!names.is_empty()).then(|| {
        format!(
            "These columns hold a few whole numbers and are read as numeric: {}. If the numbers \
             stand for categories, name them in --nominal, or give --nominal all.",
            names.join(", ")
        )
    })
}

impl FromStr for Method {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Method, SpecError> {
        let mut method = Method { name: text.trim().into(), ..Method::default() };
        for step in steps(text) {
            let (entry, values) = spec::parse("method", step, METHODS)?;
            (entry.build)(&values, &mut method)?;
        }
        Ok(method)
    }
}

/// Splits a chain at each `+`, but not at the one in a number such as `1e+3`.
fn steps(text: &str) -> impl Iterator<Item = &str> {
    let is_joint =
        |&(at, _): &(usize, _)| !text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let ends = text.match_indices('+').filter(is_joint).map(|(at, _)| at).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Method").field(&self.name).finish()
    }
}
