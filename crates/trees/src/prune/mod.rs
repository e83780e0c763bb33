//! The ways to keep a tree from fitting noise.

mod pessimistic;
mod reduced_error;

use nominal_core::{Error, Result, Working};

pub(crate) use self::pessimistic::prune_pessimistically;
pub(crate) use self::reduced_error::prune_on_held_out;
use crate::draft::Draft;
use crate::explain::figure;
use crate::tally::Tally;
use crate::tolerance::beats;

/// How a tree is pruned. Each kind works with ID3 and with C4.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pruning {
    /// The tree stays as grown. For C4.5 this is J48's `-U`.
    None,
    /// C4.5's own pruning, by an upper confidence limit on each leaf's training errors.
    Pessimistic {
        /// Above 0 and at most 0.5. Less prunes more; C4.5's default is 0.25.
        confidence: f64,
    },
    /// A subtree becomes a leaf when that makes no more errors on held-out rows.
    ReducedError {
        /// The share of the real rows to hold out, between 0 and 1.
        holdout: f64,
        /// Whether the leaf must make fewer errors.
        strict: bool,
    },
    /// A node is not split when that would raise the upper confidence limit of its error rate.
    Pre {
        /// The limit's distance in standard deviations, from 0 to 100.
        z: f64,
    },
}

impl Pruning {
    /// Pre-pruning at a one-sided confidence `level`: 0.95 gives z = 1.645.
    pub fn pre_at_level(level: f64) -> Result<Pruning> {
        Error::check("level", level, (0.5..1.0).contains(&level), "at least 0.5 and below 1")?;
        Ok(Pruning::Pre { z: normal_deviate(1.0 - level) })
    }

    pub(crate) fn checked(self) -> Result<Pruning> {
        match self {
            Pruning::None => Ok(0.0),
            Pruning::Pessimistic { confidence: c } => {
                Error::check("confidence", c, c > 0.0 && c <= 0.5, "above 0 and at most 0.5")
            }
            Pruning::ReducedError { holdout: h, .. } => {
                Error::check("holdout", h, h > 0.0 && h < 1.0, "above 0 and below 1")
            }
            Pruning::Pre { z } => Error::check("z", z, (0.0..=100.0).contains(&z), "from 0 to 100"),
        }?;
        Ok(self)
    }
}

/// The z that a standard normal variable exceeds with probability `tail`, at most a half.
/// Bisection on `libm` gives the same bits on every system.
fn normal_deviate(tail: f64) -> f64 {
    let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
        z if libm::erfc(z / std::f64::consts::SQRT_2) / 2.0 > tail => (z, high),
        z => (low, z),
    };
    (0..60).fold((0.0, 40.0), halve).0
}

/// Wilson's upper limit for an error `rate` seen in `n` rows.
fn upper_limit(rate: f64, n: f64, z: f64) -> f64 {
    let spread = (rate / n - rate * rate / n + z * z / (4.0 * n * n)).max(0.0).sqrt();
    (rate + z * z / (2.0 * n) + z * spread) / (1.0 + z * z / n)
}

/// What pre-pruning compares: the upper limit of the error rate without and with a split.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub as_leaf: f64,
    pub as_split: f64,
    weight: f64,
}

impl Forecast {
    pub(crate) fn new<'a>(
        node: &Tally,
        branches: impl Iterator<Item = &'a Tally>,
        z: f64,
    ) -> Forecast {
        let limit = |set: &Tally| upper_limit(set.errors() / set.weight(), set.weight(), z);
        let weight = node.weight();
        let branches = branches.filter(|branch| beats(branch.weight(), 0.0));
        let as_split = branches.map(|branch| branch.weight() / weight * limit(branch)).sum();
        Forecast { as_leaf: limit(node), as_split, weight }
    }

    pub(crate) fn is_worse(self) -> bool {
        beats(self.as_split * self.weight, self.as_leaf * self.weight)
    }
}

/// C4.5's first step after growing: drops each subtree that saves no training errors.
pub(crate) fn collapse(root: &mut Draft, working: Option<&mut Vec<Working>>) {
    let order = root.breadth_first();
    let mut errors = vec![0.0; order.len()];
    for (at, (node, children)) in order.into_iter().enumerate().rev() {
        errors[at] =
            if node.is_leaf() { node.tally.errors() } else { errors[children].iter().sum() };
    }
    let header = ["node", "errors as a leaf", "errors of its leaves", "decision"];
    let mut table = Working::new("Collapsing, by training errors", header);
    root.cut(|node, at| {
        let as_leaf = node.tally.errors();
        let is_cut = errors[at] >= as_leaf - 1e-3;
        if working.is_some() {
            table.rows.push(decision(node, [as_leaf, errors[at]], is_cut));
        }
        is_cut
    });
    crate::explain::add(working, table);
}

/// A row of the explanation, for a choice between a leaf and a subtree.
pub(crate) fn decision(node: &Draft, [as_leaf, as_subtree]: [f64; 2], is_cut: bool) -> Vec<String> {
    let verdict = if is_cut { "make a leaf" } else { "keep" };
    vec![node.number.to_string(), figure(as_leaf), figure(as_subtree), verdict.into()]
}
