//! Fits one table at one value of `c` after another.

use nominal_core::split::LEARNER_SEED;
use nominal_core::{Code, Result, Seed, Table};

use super::loss::{Loss, outputs};
use super::model::{LARGEST_COEFFICIENT, Logistic, Parts};
use super::newton::Newton;
use super::terms::{Shape, Terms};
use crate::limit::check_size;

pub(super) struct Path {
    /// The model at the latest `c`.
    pub(super) model: Logistic,
    /// There is nothing to fit if only one class has rows.
    newton: Option<Newton>,
    /// The rows' mean weight. The fit divides by it, to stay in the range of single precision.
    unit: f64,
}

impl Path {
    pub(super) fn new(table: &Table, shape: Shape, seed: Seed) -> Result<Path> {
        table.progress().check()?;
        let terms = Terms::fit(table, shape, seed.derive(LEARNER_SEED))?;
        let (classes, weights): (Vec<Code>, Vec<f64>) =
            (0..).zip(table.class_weights()).filter(|&(_, weight)| weight > 0.0).unzip();
        check_size(terms.count(), outputs(classes.len()))?;
        let unit = weights.iter().sum::<f64>() / table.rows() as f64;
        let logs: Vec<f64> = weights.into_iter().map(libm::log).collect();
        let intercepts = match logs[..] {
            [first, second] => vec![second - first],
            _ => logs.iter().map(|log| log - libm::log(unit)).collect(),
        };
        let newton = (classes.len() > 1)
            .then(|| Newton::new(Loss::new(table, &terms, &classes, unit)?, &intercepts));
        let schema = table.schema().clone();
        let model = Logistic(Parts { schema, terms, c: 1.0, classes, coefficients: Vec::new() });
        Ok(Path { model, newton: newton.transpose()?, unit })
    }

    /// Moves the model to `c`, and says whether the fit converged.
    pub(super) fn move_to(&mut self, c: f64, tolerance: f64) -> Result<bool> {
        self.model.0.c = c;
        let Some(newton) = &mut self.newton else { return Ok(true) };
        let has_converged =
            newton.minimise((1.0 / (c * self.unit)).clamp(1e-12, 1e12), tolerance)?;
        let rounded =
            |&value: &f64| (value as f32).clamp(-LARGEST_COEFFICIENT, LARGEST_COEFFICIENT);
        self.model.0.coefficients = newton.point.iter().map(rounded).collect();
        Ok(has_converged)
    }
}
