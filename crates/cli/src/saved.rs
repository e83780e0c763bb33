//! Opens a saved model, for the commands that take one.

use std::path::Path;

use anyhow::Context;
use nominal_core::text::{listed, quoted};
use nominal_core::{Code, Error, Model};
use pipeline::Classifier;

pub(crate) fn load(path: &Path) -> anyhow::Result<Classifier> {
    Classifier::load(&table_io::read_file(path)?).with_context(|| path.display().to_string())
}

/// The code of the class that `--positive` names, if it is given.
pub(crate) fn class(classifier: &Classifier, name: Option<&str>) -> Result<Option<Code>, Error> {
    let classes = &classifier.schema().classes;
    let code = |name| {
        let code = (0..).zip(classes).find_map(|(code, class)| (class == name).then_some(code));
        code.ok_or_else(|| Error::Parameter {
            name: "positive",
            value: quoted(name),
            expected: format!("one of {}", listed(classes.iter().map(String::as_str))),
        })
    };
    name.map(code).transpose()
}
