//! Learners that wrap learners, the names of methods and models, and the model file.
//!
//! A [`Classifier`] works in three stages: a model gives scores, a calibrator may turn them into
//! probabilities, and a [`Decision`] picks a class. A [`Pipeline`] learns all three.
//!
//! ```
//! use metrics::{Aim, Goal};
//! use nominal_core::{Learner, Seed, Table};
//! use pipeline::{Classifier, Pipeline};
//!
//! let table = Table::builder()
//!     .numeric("debt", (0..100).map(f64::from))
//!     .target("loan", (0..100).map(|row| if row >= 85 { "bad" } else { "good" }))?;
//! let goal = Goal::new(Aim::Cost { miss: 10.0, alarm: 1.0 }, Some("bad"), &table)?;
//! let pipeline = Pipeline { method: &"smote+calibrate".parse()?, learner: &"forest".parse()?, goal };
//! let mut file = Vec::new();
//! pipeline.fit(&table, Seed(1))?.model.save(&mut file)?;
//!
//! let predictions = Classifier::load(&file)?.predict(&table)?;
//! assert_eq!(predictions.classes[99], goal.positive);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_model;
mod assessment;
mod audit;
mod auto;
mod blend;
mod calibrator;
mod classifier;
mod decision;
mod file;
mod influence;
mod names;
mod pipeline;
mod pooling;
mod sharing;
mod training;
pub mod wrappers;

pub use any_model::AnyModel;
pub use assessment::Assessment;
pub use audit::Audit;
pub use auto::AutoLearner;
pub use blend::{Blend, Member};
pub use calibrator::Calibrator;
pub use classifier::{Classifier, Predictions};
pub use decision::Decision;
pub use influence::Reason;
pub use names::{Help, Method, NamedLearner, Sweep};
pub use pipeline::Pipeline;
pub use pooling::Pooling;
pub use sharing::{Trained, fit_each};
pub use training::{Counts, Profile, Promise, Training};
