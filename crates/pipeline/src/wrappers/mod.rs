//! Learners that wrap learners. Each takes any learner, and each is one itself.
//!
//! ```
//! use metrics::{Aim, Goal};
//! use nominal_core::{Learner, Seed, Table};
//! use oversample::Oversampler;
//! use pipeline::wrappers::{Calibrating, Deciding, Preparing};
//! use trees::forest::ForestLearner;
//!
//! let table = Table::builder()
//!     .numeric("debt", (0..100).map(f64::from))
//!     .target("loan", (0..100).map(|row| if row >= 85 { "bad" } else { "good" }))?;
//! let resampling = Preparing::resampling(Oversampler::random(), ForestLearner::default());
//! let goal = Goal::new(Aim::Recall(0.9), None, &table)?;
//! let learner = Deciding { learner: Calibrating(resampling), goal };
//! assert_eq!(learner.fit(&table, Seed(1))?.model.predict(&table)?.classes[99], goal.positive);
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod blending;
mod calibrating;
mod deciding;
pub(crate) mod preparing;

pub use blending::Blending;
pub use calibrating::Calibrating;
pub use deciding::Deciding;
pub use preparing::{EqualWeights, Preparing, Resample};
