//! Opens a saved model, for the commands that take one.

use std::path::Path;

use anyhow::Context;
use metrics::Goal;
use nominal_core::{Code, Error, Model};
use pipeline::Classifier;

pub(crate) fn load(path: &Path) -> anyhow::Result<Classifier> {
    Classifier::load(&table_io::read_file(path)?).with_context(|| path.display().to_string())
}

/// The code of the class that `--positive` names, if it is given.
pub(crate) fn class(classifier: &Classifier, name: Option<&str>) -> Result<Option<Code>, Error> {
    let classes = (0..).zip(&classifier.schema().classes);
    name.map(|name| Goal::positive_among(classes, name)).transpose()
}
