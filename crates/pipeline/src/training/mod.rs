//! What a classifier remembers of its training rows, so that new rows can be set beside them.

mod drift;
mod profile;
mod promise;
mod sketch;

use nominal_core::{Column, Error, Model, Notice, Result, Schema, Table};
use serde::{Deserialize, Serialize};

pub use self::profile::Profile;
pub(crate) use self::profile::spread_rows;
pub use self::promise::{Counts, Promise};
use self::sketch::Sketch;

/// What [`Pipeline::fit`](nominal_core::Learner::fit) records beside the model. It counts real rows
/// only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// The rows of each class.
    pub class_sizes: Vec<usize>,
    /// How the classifier did on held-out rows, if its fit held any out.
    pub promise: Option<Promise>,
    /// A summary of each column.
    pub profiles: Vec<Profile>,
    /// Each column's share in moving the scores, unless there were too many columns to measure it.
    pub importance: Option<Vec<f64>>,
    sketch: Sketch,
}

impl Training {
    pub(crate) fn new(
        real: &Table,
        promise: Option<Promise>,
        importance: Option<Vec<f64>>,
    ) -> Training {
        Training {
            class_sizes: real.class_sizes(),
            promise,
            profiles: Profile::each(real.columns()),
            importance,
            sketch: Sketch::new(real.columns(), real.labels()),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.class_sizes.iter().sum()
    }

    /// A notice for each column that `model` uses and that is far from what it was.
    pub(crate) fn drift(&self, model: &dyn Model, columns: &[Column]) -> Vec<Notice> {
        drift::notices(model, &self.profiles, self.rows(), columns)
    }

    /// About what share of these rows are training rows, if clearly more are than chance explains.
    pub(crate) fn overlap(&self, columns: &[Column], labels: &[nominal_core::Code]) -> Option<f64> {
        self.sketch.overlap(self.rows(), columns, labels)
    }

    pub(crate) fn check(&self, schema: &Schema) -> Result<()> {
        let Training { class_sizes, profiles, importance, .. } = self;
        let is_share = |share: &f64| (0.0..=1.0).contains(share);
        let is_sound = class_sizes.len() == schema.classes.len()
            && class_sizes.iter().all(|&size| size <= nominal_core::limits::ROWS)
            && self.rows() > 0
            && profiles.len() == schema.features.len()
            && profiles
                .iter()
                .zip(&schema.features)
                .all(|(profile, feature)| profile.fits(feature))
            && importance
                .iter()
                .all(|shares| shares.len() == profiles.len() && shares.iter().all(is_share))
            && self.promise.iter().all(Promise::is_sound)
            && self.sketch.is_sound();
        if is_sound { Ok(()) } else { Err(Error::Shape("its record of training is faulty".into())) }
    }
}
