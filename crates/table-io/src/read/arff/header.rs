//! The declarations above `@data`.

use rustc_hash::FxHashSet;

use super::tokens::Tokens;
use crate::{Error, Result};
use nominal_core::limits;
use nominal_core::text::quoted;

/// The type that an ARFF file gives a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    Numeric,
    Nominal(Vec<String>),
    Text,
    /// With its pattern, which is empty for ARFF's default.
    Date(String),
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) names: Vec<String>,
    pub(super) types: Vec<Declared>,
    /// KEEL's lists of the features and of the class.
    pub(super) inputs: Vec<String>,
    pub(super) outputs: Vec<String>,
}

impl Header {
    /// Takes in one line, and says whether it was `@data`.
    pub(super) fn add(&mut self, line: &str) -> Result<bool> {
        let mut tokens = Tokens::new(line);
        let keyword = tokens.word()?.text;
        match keyword.to_ascii_lowercase().as_str() {
            "@relation" => {}
            "@attribute" => self.add_attribute(tokens)?,
            "@input" | "@inputs" => self.inputs.extend(names(&mut tokens)?),
            "@output" | "@outputs" => self.outputs.extend(names(&mut tokens)?),
            "@data" if self.names.is_empty() => {
                return Err(Error::data("no @attribute comes before @data"));
            }
            "@data" => return tokens.expect_end().map(|()| true),
            _ => {
                let found = quoted(line.trim());
                return Err(Error::data(format!(
                    "expected @attribute or @data, but found {found}"
                )));
            }
        }
        Ok(false)
    }

    fn add_attribute(&mut self, mut tokens: Tokens) -> Result<()> {
        let name = tokens.word()?.text.into_owned();
        let declared = declared(tokens).map_err(|error| error.in_column(&name))?;
        self.names.push(name);
        self.types.push(declared);
        Ok(nominal_core::Error::check_limit(self.names.len(), limits::COLUMNS, "columns")?)
    }
}

fn names(tokens: &mut Tokens) -> Result<Vec<String>> {
    let mut names = Vec::new();
    tokens.list(|name| {
        names.push(name.text.into_owned());
        Ok(nominal_core::Error::check_limit(names.len(), limits::CATEGORIES, "categories")?)
    })?;
    Ok(names)
}

fn declared(mut tokens: Tokens) -> Result<Declared> {
    if tokens.take('{') {
        let categories = names(&mut tokens)?;
        tokens.expect('}')?;
        let mut seen = FxHashSet::default();
        if let Some(name) = categories.iter().find(|name| !seen.insert(*name)) {
            return Err(Error::data(format!("the category {} is declared twice", quoted(name))));
        }
        return Ok(Declared::Nominal(categories));
    }
    // KEEL follows a number's type with its range, as in `real[0, 1]`.
    let word = tokens.word()?.text;
    match word.split('[').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "numeric" | "real" | "integer" => Ok(Declared::Numeric),
        "string" => Ok(Declared::Text),
        "date" => Ok(Declared::Date(tokens.value(false)?.text.into_owned())),
        "relational" => Err(Error::data("a relational attribute holds whole tables, not cells")
            .advise("flatten it first, as Weka's MultiInstanceToPropositional filter does")),
        _ => Err(Error::data(format!("{} is not an attribute type", quoted(&word)))
            .advise("the types are numeric, string, date and a list such as {no, yes}")),
    }
}
