//! Friedman's test of ranks over several tables, and Nemenyi's critical difference (Demšar, 2006).

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::significance::{LEVEL, normal_cdf, settled};

/// Whether some methods' ranks differ by more than chance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Friedman {
    /// The chi-squared statistic, corrected for ties.
    pub statistic: f64,
    /// Its p-value.
    pub p: f64,
    /// Two mean ranks that are this far apart differ at the 5% level, whichever pair is picked.
    pub critical_difference: f64,
}

impl Friedman {
    /// From each table's [ranks](crate::significance::ranks) of the methods, unless all are tied.
    pub fn test(ranks: &[Vec<f64>]) -> Option<Friedman> {
        let (tables, methods) = (ranks.len() as f64, ranks.first()?.len());
        let (count, middle) = (methods as f64, (methods + 1) as f64 / 2.0);
        let sums = (0..methods).map(|at| ranks.iter().map(|table| table[at] - middle).sum::<f64>());
        let within: f64 =
            ranks.iter().flatten().map(|rank| (rank - middle) * (rank - middle)).sum();
        let chi_squared = ChiSquared::new(count - 1.0).ok().filter(|_| within > 0.0)?;
        let statistic = (count - 1.0) * sums.map(|sum| sum * sum).sum::<f64>() / within;
        let critical_difference =
            critical_range(methods) * (count * (count + 1.0) / (12.0 * tables)).sqrt();
        Some(Friedman { statistic, p: settled(chi_squared.sf(statistic)), critical_difference })
    }

    /// Whether the ranks differ by more than chance.
    pub fn is_clear(&self) -> bool {
        self.p < LEVEL
    }
}

/// The range that so many standard normal values pass with a chance of [`LEVEL`], by bisection.
fn critical_range(count: usize) -> f64 {
    const STEP: f64 = 0.05;
    // The largest value is at z, and each other within `range` below it.
    let chance_within = |range: f64| {
        let density = |z: f64| {
            let others = libm::pow(normal_cdf(z) - normal_cdf(z - range), count as f64 - 1.0);
            count as f64 * libm::exp(-z * z / 2.0) / std::f64::consts::TAU.sqrt() * others
        };
        (-170..=170).map(|at| density(f64::from(at) * STEP)).sum::<f64>() * STEP
    };
    let halve = |(low, high): (f64, f64), _| match chance_within(low.midpoint(high)) < 1.0 - LEVEL {
        true => (low.midpoint(high), high),
        false => (low, low.midpoint(high)),
    };
    (0..40).fold((0.0, 16.0), halve).0
}
