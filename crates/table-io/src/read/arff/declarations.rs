//! The declarations above `@data`.

use nominal_core::limits;
use nominal_core::text::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Tokens, Until};
use crate::error::{Error, Result};
use crate::read::header::{Declared, Format, Header};
use crate::role::Role;

#[derive(Default)]
pub(super) struct Declarations {
    names: Vec<String>,
    types: Vec<Declared>,
    /// KEEL's lists of the features and of the class.
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl Declarations {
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

    /// KEEL's lists are followed only where they match its attributes, which they do not always.
    pub(super) fn into_header(self) -> Result<Header> {
        let positions: FxHashMap<_, usize> = self.names.iter().zip(0..).collect();
        let find = |name| positions.get(name).copied();
        let mut roles = vec![None; self.names.len()];
        if let Some(class) = self.outputs.last().and_then(find) {
            let inputs: Option<Vec<usize>> = self.inputs.iter().map(find).collect();
            if let Some(inputs @ [_, ..]) = inputs.as_deref() {
                roles.fill(Some(Role::Ignored));
                inputs.iter().for_each(|&input| roles[input] = None);
            }
            roles[class] = Some(Role::Target);
        }
        Ok(Header { declared: self.types, roles, ..Header::new(Format::Arff, self.names)? })
    }
}

/// Spaces separate the names if commas do not.
fn names(tokens: &mut Tokens) -> Result<Vec<String>> {
    let until =
        if { *tokens }.list(Until::Comma, drop)? { Until::Comma } else { Until::CommaOrSpace };
    let mut names = Vec::new();
    tokens.list(until, |name| names.push(name.text.into_owned()))?;
    nominal_core::Error::check_limit(names.len(), limits::CATEGORIES, "categories")?;
    Ok(names)
}

fn declared(mut tokens: Tokens) -> Result<Declared> {
    if tokens.take(b'{') {
        let categories = names(&mut tokens)?;
        tokens.expect(b'}')?;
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
        "date" => Ok(Declared::Date(tokens.value(Until::Comma)?.text.into_owned())),
        "relational" => Err(Error::data("a relational attribute holds whole tables, not cells")
            .advise("flatten it first, as Weka's MultiInstanceToPropositional filter does")),
        _ => Err(Error::data(format!("{} is not an attribute type", quoted(&word)))
            .advise("the types are numeric, string, date and a list such as {no, yes}")),
    }
}
