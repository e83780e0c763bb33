//! What became of each column of a file.

use std::fmt;

use nominal_core::{Decimal, Feature, Measure, Schema};

/// The column that says whether a row is `real` or `synthetic`.
pub(crate) const ORIGIN: &str = "_origin";
/// The column that says which data row a row is, or grew from.
pub(crate) const SOURCE_ROW: &str = "_source_row";
/// The column of decided classes.
pub(crate) const PREDICTED: &str = "predicted";
/// What stands before a class, in the name of its scores.
pub(crate) const SCORE: &str = "score_";
/// What stands before a number, in the name of a column of reasons.
pub(crate) const REASON: &str = "reason_";

/// One column of a file, and the part that it plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileColumn {
    /// Its heading, or `column3` and the like where it has none.
    pub name: String,
    /// What became of it.
    pub role: Role,
    pub(crate) style: Style,
}

impl FileColumn {
    pub(crate) fn feature<'a>(&self, schema: &'a Schema) -> Option<&'a Feature> {
        if let Role::Feature(at) = self.role { Some(&schema.features[at]) } else { None }
    }
}

/// How a column spells its cells, so that new rows can be spelled alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub(crate) decimal: Decimal,
    /// How it first spells a missing cell.
    pub(crate) missing: Option<String>,
    pub(crate) measure: Option<Measure>,
}

impl Style {
    pub(crate) fn plain(decimal: Decimal) -> Style {
        Style { decimal, missing: None, measure: None }
    }
}

/// What became of a column. Whatever its role, it is carried into the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is the table's feature at this position.
    Feature(usize),
    /// It holds the classes.
    Target,
    /// It gives each row its group.
    Group,
    /// It gives each row its time.
    Time,
    /// An option left it out, or the file's own header did, or the model has no such feature.
    Ignored,
    /// It was left out for this reason.
    Aside(Aside),
    /// It is `_origin`, which marks the synthetic rows.
    Origin,
    /// It is `_source_row`.
    SourceRow,
}

/// Why a column takes no part in learning, though no option left it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aside {
    /// Its values name the rows, or the people or things that the rows are about.
    Identifier,
    /// Its whole numbers count the rows.
    RowNumber,
    /// It holds the row labels of pandas or R.
    RowLabel,
    /// The file declares it a string.
    Text,
    /// It holds dates.
    Date,
    /// It holds many different times of day.
    TimeOfDay,
    /// Every cell is missing.
    Empty,
    /// Its sheet hides it.
    Hidden,
    /// It was written by [`Unlabelled::write_predictions`](crate::Unlabelled::write_predictions).
    Prediction,
    /// It is past the limit on categories, which only [`Dataset::survey`](crate::Dataset::survey)
    /// lets pass.
    TooManyCategories,
}

impl fmt::Display for Aside {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Aside::Identifier => "it looks like an identifier",
            Aside::RowNumber => "it counts the rows",
            Aside::RowLabel => "it labels the rows",
            Aside::Text => "it is free text",
            Aside::Date => "it holds dates",
            Aside::TimeOfDay => "it holds times of day",
            Aside::Empty => "it has no values",
            Aside::Hidden => "it is hidden",
            Aside::Prediction => "it holds a model's output",
            Aside::TooManyCategories => "it has too many categories to learn from",
        })
    }
}
