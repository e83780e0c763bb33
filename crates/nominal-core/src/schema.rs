use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::text::quoted;
use crate::{Error, Result, limits};

/// The names behind a table's codes. Tables cut or grown from one another share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    /// The feature columns, in order.
    pub features: Vec<Feature>,
    /// The name of the class column.
    pub target: String,
    /// The classes; a label is an index into them.
    pub classes: Vec<String>,
}

/// The name and type of one feature column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    /// The column's name.
    pub name: String,
    /// What its cells hold.
    pub kind: Kind,
}

/// What a column's cells hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// One of these categories; a code is an index into them.
    Nominal(Vec<String>),
    /// A finite number.
    Numeric,
}

impl Feature {
    /// The column's categories. A numeric column has none.
    pub fn categories(&self) -> &[String] {
        match &self.kind {
            Kind::Nominal(categories) => categories,
            Kind::Numeric => &[],
        }
    }

    /// Whether the column holds numbers.
    pub fn is_numeric(&self) -> bool {
        self.kind == Kind::Numeric
    }
}

impl Schema {
    /// Checks that there are features and classes, that no name repeats, and the limits.
    pub fn check(&self) -> Result<()> {
        if self.features.is_empty() || self.classes.is_empty() {
            return Err(Error::Shape("a table needs a feature column and a class".into()));
        }
        Error::check_limit(self.features.len(), limits::COLUMNS, "columns")?;
        Error::check_limit(self.classes.len(), limits::CLASSES, "classes")?;
        distinct(self.features.iter().map(|f| &f.name).chain([&self.target]), "column")?;
        distinct(&self.classes, "class")?;
        for feature in &self.features {
            let things = format!("categories in column {}", quoted(&feature.name));
            Error::check_limit(feature.categories().len(), limits::CATEGORIES, &things)?;
            distinct(feature.categories(), "category")?;
        }
        Ok(())
    }

    /// Whether every feature column is nominal.
    pub fn is_nominal(&self) -> bool {
        !self.features.iter().any(Feature::is_numeric)
    }
}

fn distinct<'a>(names: impl IntoIterator<Item = &'a String>, what: &str) -> Result<()> {
    let mut seen = FxHashSet::default();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(Error::Shape(format!("the {what} {} appears twice", quoted(name)))),
        None => Ok(()),
    }
}
