//! Minimises the penalised loss by Newton's method, with each step from conjugate gradients.

use nominal_core::Result;

use super::algebra::{add_scaled, dot};
use super::loss::{Expansion, Loss};
use super::preconditioner::{Curvature, Preconditioner};

const MOST_STEPS: usize = 100;
const MOST_PRODUCTS: usize = 200;
const MOST_HALVINGS: i32 = 30;
/// Conjugate gradients stop when the squared residual has fallen to this share.
const RESIDUAL_SHARE: f64 = 0.01;

/// A fit in progress. It can go on from one penalty to the next, which takes few steps.
pub(super) struct Newton {
    loss: Loss,
    pub(super) point: Vec<f64>,
    here: Expansion,
    curvatures: Vec<Curvature>,
    /// Products with the Hessian since `curvatures` were measured.
    products: usize,
}

impl Newton {
    /// Starts where every coefficient is zero, except for each output's intercept.
    pub(super) fn new(loss: Loss, intercepts: &[f64]) -> Result<Newton> {
        let mut point = vec![0.0; loss.outputs * loss.terms];
        point.iter_mut().step_by(loss.terms).zip(intercepts).for_each(|(at, value)| *at = *value);
        let here = loss.expand(&point)?;
        Ok(Newton { loss, point, here, curvatures: Vec::new(), products: 0 })
    }

    /// Minimises loss + `penalty` × ‖coefficients‖² / 2, where intercepts go free. It stops after a
    /// step that promised less than `tolerance` of that sum, and says whether it came so far.
    pub(super) fn minimise(&mut self, penalty: f64, tolerance: f64) -> Result<bool> {
        for _ in 0..MOST_STEPS {
            let mut gradient = self.pull(penalty, &self.point);
            let objective = self.here.loss + dot(&gradient, &self.point) / 2.0;
            add_scaled(&mut gradient, 1.0, &self.here.gradient);
            let step = self.step(penalty, &gradient)?;
            let promise = -dot(&gradient, &step) / 2.0;
            let is_last = promise <= tolerance * objective;
            // A last step is too small for the rounded loss to judge.
            let ceiling = if is_last { objective * (1.0 + tolerance) } else { objective };
            if !self.descend(penalty, &step, ceiling)? || is_last {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The penalty's gradient at `point`.
    fn pull(&self, penalty: f64, point: &[f64]) -> Vec<f64> {
        let mut pull: Vec<f64> = point.iter().map(|value| penalty * value).collect();
        pull.iter_mut().step_by(self.loss.terms).for_each(|intercept| *intercept = 0.0);
        pull
    }

    /// Takes `step`, halved until the objective is below `ceiling`. Says whether it ever was.
    fn descend(&mut self, penalty: f64, step: &[f64], ceiling: f64) -> Result<bool> {
        for halvings in 0..MOST_HALVINGS {
            let mut next = self.point.clone();
            add_scaled(&mut next, libm::scalbn(1.0, -halvings), step);
            let there = self.loss.expand(&next)?;
            if there.loss + dot(&self.pull(penalty, &next), &next) / 2.0 < ceiling {
                (self.point, self.here) = (next, there);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Roughly solves Hessian × step = −`gradient`.
    fn step(&mut self, penalty: f64, gradient: &[f64]) -> Result<Vec<f64>> {
        // Measuring again once the products have cost as much keeps both within half of the work.
        if self.curvatures.is_empty() || self.products >= 2 * Curvature::cost(&self.loss) {
            (self.curvatures, self.products) = (Curvature::measure(&self.loss, &self.here)?, 0);
        }
        let preconditioner = Preconditioner::new(&self.curvatures, penalty);
        let mut step = vec![0.0; gradient.len()];
        let mut residual: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
        let mut direction = preconditioner.solve(&self.loss, &residual);
        let mut size = dot(&residual, &direction);
        let enough = RESIDUAL_SHARE * size;
        for _ in 0..MOST_PRODUCTS {
            let mut change = self.loss.hessian_times(&self.here, &direction)?;
            self.products += 1;
            add_scaled(&mut change, 1.0, &self.pull(penalty, &direction));
            let length = size / dot(&direction, &change);
            if !(length.is_finite() && length > 0.0) {
                break;
            }
            add_scaled(&mut step, length, &direction);
            add_scaled(&mut residual, -length, &change);
            let mut next = preconditioner.solve(&self.loss, &residual);
            let next_size = dot(&residual, &next);
            if next_size <= enough {
                break;
            }
            add_scaled(&mut next, next_size / size, &direction);
            (direction, size) = (next, next_size);
        }
        Ok(step)
    }
}
