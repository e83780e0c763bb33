//! The trained model, its checks and its decision values.

use std::sync::Arc;

use nominal_core::encoding::{Encoding, LARGEST};
use nominal_core::vectors::vectorized;
use nominal_core::{Code, Column, Error, Model, Result, Schema, Scores, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernel::{BATCH, Kernel, Space, Stripe, TILE_ROWS};
use crate::pair::pairs;
use crate::scores::Ballot;

/// Bounds under which no decision value can overflow.
pub(crate) const LARGEST_COEFFICIENT: f64 = 1e100;
const LARGEST_BIAS: f64 = 1e200;

/// A trained support vector classifier: one machine for each pair of classes.
///
/// Its scores rank rows, and are not probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Svm(Parts);

/// A model as it is saved, before its checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub(crate) schema: Arc<Schema>,
    pub(crate) encoding: Encoding,
    pub(crate) kernel: Kernel,
    pub(crate) c: f64,
    pub(crate) gamma: f64,
    /// The classes that had training rows, ascending.
    pub(crate) classes: Vec<Code>,
    /// Compact rows, one after another.
    pub(crate) support_vectors: Vec<f32>,
    pub(crate) machines: Vec<Machine>,
}

/// Tells two classes apart. A positive decision value favours the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) classes: [Code; 2],
    pub(crate) bias: f64,
    /// Indices of support vectors.
    pub(crate) vectors: Vec<u32>,
    pub(crate) coefficients: Vec<f64>,
}

impl Machine {
    fn terms(&self) -> impl Iterator<Item = (u32, f64)> {
        self.vectors.iter().copied().zip(self.coefficients.iter().copied())
    }

    fn is_sound(&self, support_vectors: usize) -> bool {
        self.bias.abs() <= LARGEST_BIAS
            && self.vectors.len() == self.coefficients.len()
            && self.vectors.iter().all(|&vector| (vector as usize) < support_vectors)
            && self.coefficients.iter().all(|c| c.abs() <= LARGEST_COEFFICIENT)
    }
}

impl TryFrom<Parts> for Svm {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Svm> {
        let require = |holds: bool, fault: &str| {
            if holds { Ok(()) } else { Err(Error::DamagedModel(format!("the SVM's {fault}"))) }
        };
        let Parts { schema, encoding, classes, support_vectors, machines, .. } = &parts;
        schema.check()?;
        require(encoding.fits(schema), "encoding does not fit its columns")?;
        let positive = [parts.c, parts.gamma].iter().all(|value| value.is_finite() && *value > 0.0);
        require(positive, "c and gamma must be positive")?;

        let named = classes.last().is_some_and(|&last| usize::from(last) < schema.classes.len());
        require(named && classes.is_sorted_by(|a, b| a < b), "classes do not fit its schema")?;
        let paired = machines.iter().map(|machine| machine.classes).eq(pairs(classes));
        require(paired, "machines are not one for each pair of classes")?;

        let (numeric, width) = (encoding.numeric_columns(), encoding.width());
        let is_row = |row: &[f32]| {
            row.len() == encoding.columns()
                && row[..numeric].iter().all(|number| number.abs() <= LARGEST)
                && row[numeric..].iter().all(|one| (numeric as f32..width as f32).contains(one))
        };
        let mut rows = support_vectors.chunks(encoding.columns());
        let count = rows.len();
        require(rows.all(is_row), "support vectors do not fit its encoding")?;
        let sound = machines.iter().all(|machine| machine.is_sound(count));
        require(sound, "coefficients do not fit its support vectors")?;
        Ok(Svm(parts))
    }
}

impl Svm {
    /// The number of training rows that the model keeps.
    pub fn support_vectors(&self) -> usize {
        self.0.support_vectors.len() / self.0.encoding.columns()
    }

    /// The model's settings and size, as names and values to print.
    pub fn summary(&self) -> Vec<(String, String)> {
        let Parts { kernel, c, gamma, encoding, classes, machines, .. } = &self.0;
        let lines = [
            Some(("kernel", kernel.to_string())),
            Some(("C", c.to_string())),
            (*kernel == Kernel::Rbf).then(|| ("gamma", (*gamma as f32).to_string())),
            Some(("encoded columns", encoding.width().to_string())),
            Some(("classes", classes.len().to_string())),
            Some(("pairs of classes", machines.len().to_string())),
            Some(("support vectors", self.support_vectors().to_string())),
        ];
        lines.into_iter().flatten().map(|(name, value)| (name.into(), value)).collect()
    }

    /// For each row in turn, the decision value of each pair of the classes that had training
    /// rows, in the order (0, 1), (0, 2), …, (1, 2), …. A positive value favours the first.
    pub fn decision_values(&self, table: &Table) -> Result<Vec<f64>> {
        let columns = table.columns_as(self.schema())?;
        let record = |row: &mut [f64], machine: usize, decision| row[machine] = decision;
        Ok(self.fold_decisions(&columns, self.0.machines.len(), record))
    }

    /// Gives each row `width` zeros, and hands them to `record` with each machine's index and
    /// decision value.
    fn fold_decisions(
        &self,
        columns: &[Column],
        width: usize,
        record: impl Fn(&mut [f64], usize, f64) + Sync,
    ) -> Vec<f64> {
        let Parts { kernel, gamma, encoding, support_vectors, machines, .. } = &self.0;
        let cells = encoding.compact(columns);
        let rows = Space::new(*kernel, *gamma, encoding, &cells);
        let vectors = Space::new(*kernel, *gamma, encoding, support_vectors);
        let mut results = vec![0.0; rows.rows() * width];
        if machines.is_empty() {
            return results;
        }
        let record = |results: &mut [f64], machine: usize, decisions: &Stripe<f64>| {
            let rows = results.chunks_exact_mut(width).zip(decisions.iter());
            rows.for_each(|(row, &decision)| record(row, machine, decision));
        };
        // A job of the linear kernel sums the support vectors first, so it takes many rows.
        let job_rows = match kernel {
            Kernel::Rbf => TILE_ROWS,
            Kernel::Linear => vectors.rows().max(4096),
        };
        let jobs = results.par_chunks_mut(job_rows * width).enumerate();
        jobs.for_each_init(Vec::new, |values, (job, results)| {
            let first = (job * job_rows) as u32;
            let tiles = rows.tiles(first..first + (results.len() / width) as u32);
            match kernel {
                Kernel::Rbf => decide_rbf(&vectors, machines, &tiles, values, |machine, sums| {
                    record(results, machine, sums);
                }),
                Kernel::Linear => {
                    for (index, machine) in machines.iter().enumerate() {
                        let normal = vectors.combine(machine.terms());
                        let tiles = tiles.chunks_exact(rows.tile_length());
                        for (tile, results) in tiles.zip(results.chunks_mut(TILE_ROWS * width)) {
                            record(results, index, &decide_linear(&rows, machine, &normal, tile));
                        }
                    }
                }
            }
        });
        results
    }
}

/// Reports each machine's decision values for one tile. `values` is scratch space, through which
/// the machines share the kernel values of a support vector.
fn decide_rbf(
    vectors: &Space,
    machines: &[Machine],
    tile: &[Stripe],
    values: &mut Vec<Stripe>,
    mut report: impl FnMut(usize, &Stripe<f64>),
) {
    values.resize(vectors.rows(), Stripe::all(0.0));
    for (first, values) in (0..).step_by(BATCH).zip(values.chunks_mut(BATCH)) {
        let batch: [u32; BATCH] = std::array::from_fn(|at| first + at as u32);
        vectors.values(&batch[..values.len()], tile, values);
    }
    vectorized(
        #[inline(always)]
        || {
            for (index, machine) in machines.iter().enumerate() {
                let mut sums = Stripe::all(machine.bias);
                for (vector, coefficient) in machine.terms() {
                    sums.add_scaled(coefficient, &values[vector as usize]);
                }
                report(index, &sums);
            }
        },
    );
}

fn decide_linear(space: &Space, machine: &Machine, normal: &[f64], tile: &[Stripe]) -> Stripe<f64> {
    let mut sums = Stripe::all(machine.bias);
    vectorized(
        #[inline(always)]
        || space.add_dots(normal, tile, &mut sums),
    );
    sums
}

impl Model for Svm {
    fn schema(&self) -> &Schema {
        &self.0.schema
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let ballot = Ballot { classes: self.0.schema.classes.len(), running: &self.0.classes };
        let tallies = self.fold_decisions(columns, ballot.tally_length(), |tally, at, decision| {
            Ballot::count(tally, self.0.machines[at].classes, decision);
        });
        ballot.scores(&tallies)
    }
}
