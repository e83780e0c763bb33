//! Naive Bayes, with add-one counts for categories and normal densities for numbers.

use std::sync::Arc;

use nominal_core::{
    Code, Column, Error, Feature, Fitted, Learner, Model, Result, Schema, Scores, Seed, Spread,
    Table,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::limit::check_size;

/// The share of a column's variance that is added to each class's, so that none is zero.
const SMOOTHING: f64 = 1e-9;
/// Standardised numbers stop here, so that sums of their squares stay finite.
const LARGEST: f64 = 1e100;
/// Rows that are scored together, column by column.
const BLOCK: usize = 1024;

/// Learns a [`NaiveBayes`] model. It has no parameters.
#[derive(Clone, Copy, Debug, Default)]
pub struct NaiveBayesLearner;

/// Scores a row as if its columns were independent within each class. A missing cell, or a
/// category that no training row held, plays no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct NaiveBayes(Parts);

/// A model as it is saved, before its checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    schema: Arc<Schema>,
    /// Each class's share of the training weight.
    priors: Vec<f64>,
    likelihoods: Vec<Likelihood>,
}

/// How one column's cells are spread in each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Likelihood {
    /// The logarithm of each category's chance, by category and then by class.
    Counts(Vec<f64>),
    /// Each class's mean and variance of (cell − centre) / scale.
    Normal { centre: f64, scale: f64, means: Vec<f64>, variances: Vec<f64> },
    /// A numeric column with one value, which says nothing.
    Constant,
}

impl Learner for NaiveBayesLearner {
    type Model = NaiveBayes;

    fn fit(&self, table: &Table, _: Seed) -> Result<Fitted<NaiveBayes>> {
        table.check_has_rows()?;
        let schema = table.schema().clone();
        let terms = schema.features.iter().map(|feature| feature.categories().len().max(2));
        check_size(terms.sum(), table.classes())?;
        let task = table.progress().task("columns", schema.features.len());
        let columns = table.columns().par_iter().zip(&schema.features);
        let likelihoods = columns.map(|(column, feature)| {
            task.advance(1)?;
            Ok(match column {
                Column::Nominal(codes) => counts(table, codes, feature.categories().len()),
                Column::Numeric(values) => normal(table, values),
            })
        });
        let likelihoods = likelihoods.collect::<Result<_>>()?;
        let weights = table.class_weights();
        let total: f64 = weights.iter().sum();
        let priors = weights.iter().map(|weight| weight / total).collect();
        Ok(Fitted { model: NaiveBayes(Parts { schema, priors, likelihoods }), notices: Vec::new() })
    }
}

fn counts(table: &Table, codes: &[Code], categories: usize) -> Likelihood {
    let classes = table.classes();
    let mut cells = vec![0.0; categories * classes];
    for (row, (&code, &label)) in codes.iter().zip(table.labels()).enumerate() {
        if let Some(count) = cells.get_mut(usize::from(code) * classes + usize::from(label)) {
            *count += table.weight(row);
        }
    }
    let occurs = |counts: &&mut [f64]| counts.iter().any(|&count| count > 0.0);
    let mut totals = vec![0.0; classes];
    for counts in cells.chunks_mut(classes).filter(occurs) {
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += *count + 1.0);
    }
    for counts in cells.chunks_mut(classes).filter(occurs) {
        let counts = counts.iter_mut().zip(&totals);
        counts.for_each(|(count, total)| *count = libm::log((*count + 1.0) / total));
    }
    Likelihood::Counts(cells)
}

fn normal(table: &Table, values: &[f64]) -> Likelihood {
    let Spread { mean: centre, deviation: scale, .. } = Spread::of(values);
    if scale == 0.0 {
        return Likelihood::Constant;
    }
    // A class with no known cell gets `otherwise`: the whole column's figure.
    let by_class = |figure: &dyn Fn(f64, usize) -> f64, otherwise: f64| -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); table.classes()];
        for (row, (&value, &label)) in values.iter().zip(table.labels()).enumerate() {
            if !value.is_nan() {
                let (class, weight) = (usize::from(label), table.weight(row));
                sums[class].0 += weight * figure(standardise(value, centre, scale), class);
                sums[class].1 += weight;
            }
        }
        let mean =
            |&(sum, weight): &(f64, f64)| if weight > 0.0 { sum / weight } else { otherwise };
        sums.iter().map(mean).collect()
    };
    let means = by_class(&|value, _| value, 0.0);
    let variances = by_class(&|value, class| (value - means[class]) * (value - means[class]), 1.0);
    let variances = variances.iter().map(|variance| variance + SMOOTHING).collect();
    Likelihood::Normal { centre, scale, means, variances }
}

/// Halving keeps the difference of two huge values finite.
fn standardise(value: f64, centre: f64, scale: f64) -> f64 {
    ((value * 0.5 - centre * 0.5) / scale * 2.0).clamp(-LARGEST, LARGEST)
}

impl Likelihood {
    /// Adds the logarithm of each cell's likelihood in each class, for the rows from `first` on.
    fn add_logs(&self, column: &Column, first: usize, classes: usize, logs: &mut [f64]) {
        let rows = logs.chunks_exact_mut(classes);
        match (self, column) {
            (Likelihood::Counts(cells), Column::Nominal(codes)) => {
                for (logs, &code) in rows.zip(&codes[first..]) {
                    let own = cells.get(usize::from(code) * classes..).unwrap_or(&[]);
                    logs.iter_mut().zip(own).for_each(|(sum, log)| *sum += log);
                }
            }
            (Likelihood::Normal { centre, scale, means, variances }, Column::Numeric(values)) => {
                let widths: Vec<f64> = variances.iter().copied().map(libm::log).collect();
                for (logs, &value) in rows.zip(&values[first..]).filter(|row| !row.1.is_nan()) {
                    let value = standardise(value, *centre, *scale);
                    for (class, sum) in logs.iter_mut().enumerate() {
                        let gap = value - means[class];
                        *sum -= 0.5 * (widths[class] + gap * gap / variances[class]);
                    }
                }
            }
            _ => {}
        }
    }

    fn fits(&self, feature: &Feature, classes: usize) -> bool {
        let within = |values: &[f64], count: usize, least: f64, most: f64| {
            values.len() == count && values.iter().all(|value| (least..=most).contains(value))
        };
        match self {
            Likelihood::Counts(cells) => {
                let count = feature.categories().len() * classes;
                !feature.is_numeric() && within(cells, count, -LARGEST, 0.0)
            }
            Likelihood::Normal { scale, means, variances, .. } => {
                feature.is_numeric()
                    && *scale > 0.0
                    && within(means, classes, -LARGEST, LARGEST)
                    && within(variances, classes, SMOOTHING, LARGEST)
            }
            Likelihood::Constant => feature.is_numeric(),
        }
    }
}

impl TryFrom<Parts> for NaiveBayes {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<NaiveBayes> {
        let Parts { schema, priors, likelihoods } = &parts;
        schema.check()?;
        let classes = schema.classes.len();
        let is_sound = priors.len() == classes
            && priors.iter().all(|prior| (0.0..=1.0).contains(prior))
            && priors.iter().any(|&prior| prior > 0.0)
            && likelihoods.len() == schema.features.len()
            && likelihoods.iter().zip(&schema.features).all(|(own, f)| own.fits(f, classes));
        if !is_sound {
            return Err(Error::DamagedModel("naive Bayes's figures do not fit its columns".into()));
        }
        Ok(NaiveBayes(parts))
    }
}

impl Model for NaiveBayes {
    fn schema(&self) -> &Schema {
        &self.0.schema
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let priors: Vec<f64> = self.0.priors.iter().copied().map(libm::log).collect();
        let (classes, mut values) = (priors.len(), priors.repeat(columns[0].rows()));
        values.par_chunks_mut(BLOCK * classes).enumerate().for_each(|(block, logs)| {
            for (likelihood, column) in self.0.likelihoods.iter().zip(columns) {
                likelihood.add_logs(column, block * BLOCK, classes, logs);
            }
            logs.chunks_exact_mut(classes).for_each(Scores::softmax_row);
        });
        Scores::new(classes, values)
    }
}
